"""How likely each value is, and how likely it is to get at least that."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.results.distribution import Distribution, Range, endings, heading, in_digits, values_in
from blastodds.analysis.results.odds import Result
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import Counts
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.errors import RuleError
from blastodds.kernels.model.expressions import Value
from blastodds.reports.charts import style
from blastodds.reports.charts.fonts import inches, letters
from blastodds.reports.scene.labels import wrapped

_FEW, _MOST = 16, 64  # columns: few enough to show them all, and the most before values are grouped
_TAIL = 0.002  # of a long distribution, gathered into one column at each end


class _Tail(Range):
    """A column that gathers several rare values at one end."""


def _of(thing: Result | Comparison, measure: str | Measure | None) -> dict[str, Distribution]:
    """Each variant's distribution, by its label."""
    if isinstance(thing, Result):
        return {thing.rule.name: Distribution(thing, measure)}
    return thing.distributions(thing.measure_named(measure))


def subject(thing: Result | Comparison, measure: str | Measure | None) -> str:
    """What is measured, in words."""
    read = thing.reader(measure).measure if isinstance(thing, Result) else thing.measure_named(measure)
    return thing.heading_of(read)


def counted(comparison: Comparison, measure: str | Measure | None = None) -> Measure:
    """For a yes or no about one outcome, that outcome, which has more to show; and for `sd(hits)`, the hits."""
    read, result = comparison.measure_named(measure), comparison.results[comparison.baseline]
    reader = result.reader(comparison.measure_for(comparison.baseline, read))
    names = [name for name in reader.expression.outcomes if name in result.rule.outcomes]
    if reader.is_event and len(names) == 1 and names != [read.of] and not comparison.own_measures:
        return Measure(names[0], read.given)
    return read.inside_sd or read


def drawable(thing: Result | Comparison, measure: str | Measure | None) -> dict[str, Distribution]:
    found = _of(thing, measure)
    for label, one in found.items():
        if not one.counts:
            raise RuleError(f'"{one.reader.measure.given}" never happens in "{label}", so there is nothing to draw.')
    return found


def is_ordered(thing: Result | Comparison, measure: str | Measure | None = None) -> bool:
    """Whether "at least" means anything: the values are numbers, and all are known."""
    return all(one.is_ordered for one in _of(thing, measure).values())


def _body(counts: Counts) -> list[Value]:
    """The values that are in neither tail."""
    values, total = sorted(filter(math.isfinite, counts)), sum(n for v, n in counts.items() if math.isfinite(v))
    below = accumulate(counts[value] for value in values)
    return [v for v, n in zip(values, below, strict=True) if n / total > _TAIL and (n - counts[v]) / total < 1 - _TAIL]


def _alone(value: Value) -> Range:
    return Range(in_digits(value), value, value)


def _evenly(values: Sequence[Value]) -> list[Range]:
    """Columns of equal width that cover the values: one for each where that fits, or else for round groups."""
    exact = [Fraction(value) for value in values]
    scale = math.lcm(*(value.denominator for value in exact))
    step = Fraction(math.gcd(*(int((value - exact[0]) * scale) for value in exact)) or 1, scale)
    span = exact[-1] - exact[0]
    if span / step < _MOST:
        return [_alone(exact[0] + k * step) for k in range(int(span / step) + 1)]
    if len(values) <= _FEW:
        return list(map(_alone, values))
    decade = Fraction(10) ** math.floor(math.log10(span / _MOST))
    width = next(k * decade for k in (1, 2, 5, 10, 20) if span / (k * decade) < _MOST * 0.75)
    width = math.ceil(width / step) * step  # or else some columns would hold one value more than others
    starts = (k * width for k in range(exact[0] // width, exact[-1] // width + 1))
    return [Range(in_digits(start), start, start + width - min(step, width) / 10**6) for start in starts]


def _columns(every: Sequence[Distribution]) -> list[Range]:
    """Columns for the finite values."""
    if all(one.reader.is_event for one in every):
        return [Range("no", 0, 0), Range("yes", 1, 1)]
    if (words := every[0].reader.words) and all(one.reader.words == words for one in every):
        return [Range(word.replace("_", " "), code, code) for code, word in sorted(words.items())]
    if len(values := values_in(every)) <= _FEW + 5:
        return _evenly(values) if values else []
    body = [value for one in every for value in _body(one.counts)]
    least, most = min(body), max(body)
    columns = _evenly([value for value in values if least <= value <= most])
    if under := [value for value in values if value < columns[0].low]:
        columns.insert(0, _Tail(f"≤{in_digits(under[-1])}", under[0], under[-1]) if under[1:] else _alone(under[0]))
    if over := [value for value in values if value > columns[-1].high]:
        columns.append(_Tail(f"≥{in_digits(over[0])}", over[0], over[-1]) if over[1:] else _alone(over[0]))
    return columns


def _bars(ax: Axes, places: Sequence[float], chances: Sequence[Estimate], number: int, width: float) -> Artist:
    look = {"color": style.COLOURS[number], "hatch": style.HATCHES[number], "edgecolor": "white", "linewidth": 0}
    bars = ax.bar(places, [chance.value for chance in chances], width, **look)  # type: ignore[arg-type]
    style.whiskers(ax, places, chances)
    first: Artist = bars[0]
    return first


def _label_bars(ax: Axes, places: Sequence[float], chances: Sequence[Estimate], space: float) -> None:
    """Each bar's figure, where there is space: level if it fits, or else upright."""
    tallest = max(chance.high for chance in chances)
    level = all(inches(style.terse(c), style.SMALL) < 0.9 * space for c in chances if c.high > tallest / 2)
    for place, chance in zip(places, chances, strict=True):
        if chance.value and space > 0.2:
            text = style.terse(chance)
            turn = 0 if level and inches(text, style.SMALL) < 0.9 * space else 90
            style.write(ax, text, (place, chance.high), (0, 2.5), ha="center", va="bottom", rotation=turn)
    ax.set_ymargin(max(ax.get_ymargin(), 0.1 if level else 0.22))


def _ticks(ax: Axes, places: Sequence[float], columns: Sequence[Range], ordered: int, space: float) -> None:
    """A tick for every column that has room. The first `ordered` are numbers, which may be thinned out."""
    widest = max((inches(column.label, style.TEXT) for column in columns[:ordered]), default=0) + 0.1
    every = next(k for k in (1, 2, 5, 10, 20, 50, 10**9) if k * space > widest or k > _MOST)
    step = (columns[2].low - columns[1].low) * every if ordered > 2 else 1
    first = next((k for k in range(ordered) if columns[k].low % step == 0), 0)  # so that those kept are round
    kept = [k for k in range(len(columns)) if k >= ordered or (k - first) % every == 0]
    ends = [k for k in (0, ordered - 1) if ordered and isinstance(columns[k], _Tail)]
    kept = sorted({k for k in kept if k >= ordered or all(abs(k - end) >= every for end in ends)} | set(ends))
    width = max(letters(space, style.TEXT), 8)
    labels = [columns[k].label if k < ordered else wrapped(columns[k].label, width) for k in kept]
    ax.set_xticks([places[k] for k in kept], labels)


def _draw(
    ax: Axes, columns: Sequence[Range], ordered: int, chances: Mapping[str, Sequence[Estimate]], *, bars: bool
) -> None:
    gap = len(columns) / 11 if ordered else 0
    places = [k + gap * (k >= ordered) for k in range(len(columns))]
    space = (style.room(ax) - (0.8 if len(chances) == 1 else 2.3)) / max(places[-1] + 1, 3)
    entries = []
    for number, (label, figures) in enumerate(chances.items()):
        if bars:
            width = 0.82 / len(chances)
            shifted = [place + (number - (len(chances) - 1) / 2) * width for place in places]
            entries.append((_bars(ax, shifted, figures, number, width), label))
            _label_bars(ax, shifted, figures, space if len(chances) == 1 else space * width)
        else:
            apart = style.line(ax, places[ordered:], figures[ordered:], number, joined=False)
            entries.append((style.line(ax, places[:ordered], figures[:ordered], number) if ordered else apart, label))
    _ticks(ax, places, columns, ordered, space)
    spare = 0.6 + max(3 - len(places), 0) / 2
    ax.set_xlim(-spare, places[-1] + spare + gap * (ordered < len(columns)) / 2)
    ax.set_ylim(bottom=0)
    style.value_axis(ax.yaxis, "", style.CHANCE)
    if ax.get_ylim()[1] > 1:
        ax.set_yticks([0, 0.25, 0.5, 0.75, 1])
    if len(entries) > 1:
        style.key(ax, entries)


def distribution(thing: Result | Comparison, ax: Axes, *, measure: str | Measure | None = None) -> None:
    found = drawable(thing, measure)
    every, name = list(found.values()), subject(thing, measure)
    numbers = _columns(every)
    columns = numbers + endings(every)
    chances = {label: [one.between(c.low, c.high) for c in columns] for label, one in found.items()}
    bars = len(found) == 1 or (len(found) <= len(style.HATCHES) and len(found) * len(columns) <= 36)
    _draw(ax, columns, 0 if every[0].is_worded else len(numbers), chances, bars=bars)
    grouped = len(numbers) > 2 and numbers[1].low != numbers[1].high
    groups = f", in groups of {in_digits(numbers[2].low - numbers[1].low)} from the value shown" if grouped else ""
    style.name_axis(ax.xaxis, heading(every, name) + groups)
    style.heading(ax, f"{name}: the chance of each result", style.method(thing.run, "Whiskers" if bars else "Bands"))


def at_least(thing: Result | Comparison, ax: Axes, *, measure: str | Measure | None = None) -> None:
    found = drawable(thing, measure)
    every, name = list(found.values()), subject(thing, measure)
    if not is_ordered(thing, measure):
        raise RuleError(f'"{name}" is not always a number, so it has no "at_least" chart. Draw its "distribution".')
    reaching(ax, found)
    style.name_axis(ax.xaxis, f"{heading(every, name)}, at least")
    note = style.method(thing.run, "Whiskers" if len(found) == 1 else "Bands")
    style.heading(ax, f"{name}: the chance of this or more", note)


def reaching(ax: Axes, found: Mapping[str, Distribution]) -> None:
    """The chance of each result or more: as bars, or as a line for each of several."""
    every = list(found.values())
    numbers = [
        _alone(column.low if place else column.high) if isinstance(column, _Tail) else column
        for place, column in enumerate(_columns(every))
    ]
    if len(numbers) > 1 and numbers[0].low == min(min(one.counts) for one in every) == 0:
        del numbers[0]  # nobody asks the chance of at least nothing
    columns = numbers + endings(every)
    chances = {label: [one.between(c.low, math.inf) for c in columns] for label, one in found.items()}
    _draw(ax, columns, len(numbers), chances, bars=len(found) == 1)
