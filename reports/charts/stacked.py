"""Several variants as one bar each, divided by the chance of each result: 0, 1, 2, and 3 or more."""

from collections.abc import Sequence
from itertools import accumulate

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.results.distribution import Distribution, Range, endings, in_digits, values_in
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.model.expressions import Value
from blastodds.reports.charts import distribution, style
from blastodds.reports.charts.fonts import inches
from blastodds.reports.charts.rows import named_rows

_BANDS = 4
_WORDS = 7  # that can be told apart by colour
_CROWDED = 0.6  # if this share of all trials give 3 or more, the bands move up
_WORD_COLOURS = style.ORANGE, style.RULE, *style.COLOURS[2:6], style.MUTED
_SIDES = {"red": style.RED, "blue": style.BLUE}  # a word that is a colour is drawn in it


def shown(comparison: Comparison, measure: str | Measure | None) -> Measure:
    """For `winner == red`, all of the winners; and for `sd(hits)`, the hits."""
    read = comparison.measure_named(measure)
    if comparison.own_measures:
        return read
    whole = distribution.counted(comparison, measure)
    return whole if read.inside_sd or comparison.results[comparison.baseline].reader(whole).words else read


def is_of_winner(comparison: Comparison, measure: Measure | None) -> bool:
    """Whether it shows the outcome that the rules declare to be the winner."""
    name = shown(comparison, measure).of
    return all(rule.roles.renamed.get("winner") == name for rule in comparison.rules.values())


def suits(comparison: Comparison, measure: Measure | None = None) -> bool:
    """Whether it shows more than each variant's one figure would. Who wins is worth a bar even for a lone result."""
    if comparison.measure_named(measure).inside_sd:
        return False
    if len(comparison.results) == 1 and not is_of_winner(comparison, measure):
        return False
    every = list(comparison.distributions(shown(comparison, measure)).values())
    words = every[0].reader.words
    if any(one.reader.words != words or one.reader.is_event or not one.values for one in every):
        return False
    return len(words) <= _WORDS if words else len(values_in(every)) > 2


def _bands(every: Sequence[Distribution]) -> list[Range]:
    """Each word; or 0, 1, 2 and the rest; or for larger numbers, bands that are about equally likely overall."""
    values = values_in(every)
    if every[0].is_worded or len(values) <= _BANDS:
        return [Range(every[0].label(value).replace("_", " "), value, value) for value in values]
    shares = (sum(one.share(value) for one in every) / len(every) for value in values)
    up_to = list(accumulate(shares))
    if values[:_BANDS] == list(range(_BANDS)) and up_to[-1] - up_to[_BANDS - 2] < _CROWDED:
        ends = list(range(_BANDS - 1))
    else:
        places = range(len(values) - 1)
        ends = sorted({min(places, key=lambda k: abs(up_to[k] / up_to[-1] - n / _BANDS)) for n in range(1, _BANDS)})
    pairs = zip([0, *(end + 1 for end in ends)], [*ends, len(values) - 1], strict=True)
    return [_band(values, low, high) for low, high in pairs]


def _band(values: Sequence[Value], first: int, last: int) -> Range:
    low, high = in_digits(values[first]), in_digits(values[last])
    label = f"{low} or more" if last == len(values) - 1 else f"{low} to {high}" if first else f"{high} or less"
    return Range(low if first == last else label, values[first], values[last])


def stacked(comparison: Comparison, ax: Axes, *, measure: str | Measure | None = None) -> None:
    read = shown(comparison, measure)
    found = distribution.drawable(comparison, read)
    every = list(found.values())
    bands, is_worded = _bands(every), bool(every[0].reader.words)
    colours = [
        _SIDES.get(band.label, _WORD_COLOURS[k % _WORDS])
        if is_worded
        else style.BLUES(0.1 + 0.8 * k / max(len(bands) - 1, 1))
        for k, band in enumerate(bands)
    ]
    bands += endings(every)
    colours += [style.RED, style.MUTED, style.INK][: len(bands) - len(colours)]
    named_rows(ax, list(found), 0.42)
    for row, (label, one) in enumerate(found.items()):
        left = 0.0
        for band, colour in zip(bands, colours, strict=True):
            chance = one.between(band.low, band.high)
            ax.barh(row, chance.value, 0.66, left, color=colour, edgecolor="white", linewidth=0.8)
            text = phrases.whole(chance)
            if inches(text, style.SMALL) + 0.04 < 0.6 * style.room(ax) * chance.value:
                middle = left + chance.value / 2, row
                style.write(ax, text, middle, (0, 0), ha="center", va="center", color=style.ink_on(colour))
            left += chance.value
        if one.is_ordered and not (mean := comparison.mean(label, read)).is_missing:
            style.write(ax, f"average {mean.short}", (1, row), (6, 0), va="center", annotation_clip=False)
    ax.set(xlim=(0, 1), xticks=[])
    ax.spines["bottom"].set_visible(False)
    keys = [(Patch(color=colour), band.label) for band, colour in zip(bands, colours, strict=True)]
    style.key_below(ax, keys, 0.05, across=_BANDS + 1 if style.room_by_labels(ax) > 4 else 3)
    name = distribution.subject(comparison, read)
    style.heading(ax, f"{name}: the chance of each result, by variant", style.method(comparison.run, ""))
