"""A sweep as lines or as a heat map. Cells with no figure are marked, never drawn as zero."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from blastodds.analysis.questions.sweep.sweep import Sweep
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.errors import RuleError, listed, refuse_unknown
from blastodds.reports.charts import style
from blastodds.reports.charts.fonts import inches, letters
from blastodds.reports.charts.heat_map import hatch, shade, width
from blastodds.reports.scene.labels import wrapped

MOST_LINES = 12
FORBIDDEN, NOT_RUN = "Forbidden by the rules", "Not run"
_HATCHES = {FORBIDDEN: "xxx", NOT_RUN: ""}


def is_numeric(sweep: Sweep, name: str) -> bool:
    return all(type(value) in (int, float) for value in sweep.over[name])


def along(sweep: Sweep) -> str:
    """The number that suits the x axis: the one with the most values, and one that counts before one that names."""
    return max(
        sweep.over, key=lambda name: (is_numeric(sweep, name) and len(sweep.over[name]) > 1, len(sweep.over[name]))
    )


def line_count(sweep: Sweep, x: str) -> int:
    return math.prod(len(values) for name, values in sweep.over.items() if name != x)


def _named(sweep: Sweep, name: str) -> str:
    refuse_unknown("The sweep is not over", name, among=sweep.over)
    return name


def _title(sweep: Sweep, name: str, *, unit: bool = True) -> str:
    number = sweep.rule.numbers.get(name)
    is_length = number is not None and number.kind == "length"
    label = meaning.capital(meaning.label(sweep.rule, name))
    return f"{label} ({sweep.rule.unit})" if unit and is_length else label


def _groups(sweep: Sweep, x: str, values: Sequence[Any]) -> list[tuple[str, list[tuple[Any, ...]]]]:
    """Each combination of the other numbers: its label, and its cell for each of these values of `x`."""
    others, place = [name for name in sweep.over if name != x], list(sweep.over).index(x)
    return [
        (", ".join(map(sweep.label, others, keys)), [(*keys[:place], value, *keys[place:]) for value in values])
        for keys in product(*(sweep.over[name] for name in others))
    ]


def _why(sweep: Sweep, cell: tuple[Any, ...], mean: Estimate) -> str:
    """Why a cell has no figure."""
    if cell not in sweep.found:
        return NOT_RUN
    return FORBIDDEN if isinstance(sweep.found[cell], str) else f"No average: {mean.note}"


def _like(means: Sequence[Estimate]) -> Estimate:
    return next((mean for mean in means if not mean.is_missing), means[0])


def small_print(sweep: Sweep, intervals: str) -> str:
    trials = {found.trials for found in sweep.found.values() if not isinstance(found, str)}
    note = style.method(sweep.run, intervals, count=f"{'up to ' * (len(trials) > 1)}{sweep.run.trials:,} trials a cell")
    return "Partial: the sweep was stopped. " * sweep.partial + note


def heading(sweep: Sweep, measure: str | Measure | None) -> str:
    return sweep.heading_of(sweep.measure_named(measure))


def _label_ticks(ax: Axes, sweep: Sweep, x: str, length: float) -> None:
    """A number's values at 0, 1, 2… along an x axis so many inches long, less some if they would collide."""
    space = length / len(sweep.over[x])
    labels = [wrapped(sweep.label(x, value), max(letters(space, style.TEXT), 8)) for value in sweep.over[x]]
    every = math.ceil((max(inches(label, style.TEXT) for label in labels) + 0.04) / space)
    ax.set_xticks(range(0, len(labels), every), labels[::every])
    style.name_axis(ax.xaxis, _title(sweep, x, unit=False))


def curves(
    sweep: Sweep, ax: Axes, measure: str | Measure | None, x: str, also: Sequence[float] = ()
) -> list[tuple[Artist, str]]:
    """Draw the lines and their axes, which `also` reach these figures. Gives the entries for the key."""
    if (count := line_count(sweep, x)) > MOST_LINES:
        raise RuleError(f'That would be {count:,} lines, and a chart can hold {MOST_LINES}. Draw a "heat_map".')
    numeric = is_numeric(sweep, x)
    values: list[Any] = sorted(sweep.over[x]) if numeric else list(sweep.over[x])
    places = values if numeric else list(range(len(values)))
    entries, drawn = [], []
    gaps: dict[int, list[tuple[float, str]]] = {}
    for number, (label, cells) in enumerate(_groups(sweep, x, values)):
        means = [sweep.estimate(cell, measure) for cell in cells]
        apart = [place + (0 if numeric else 0.6 * ((number + 0.5) / count - 0.5)) for place in places]
        entries.append((style.line(ax, apart, means, number, joined=numeric), label))
        drawn += means
        for place, cell, mean in zip(apart, cells, means, strict=True):
            if mean.is_missing:
                gaps.setdefault(number, []).append((place, _why(sweep, cell, mean)))
    spare = 0.03 * (places[-1] - places[0]) if numeric and len(places) > 1 else 0.5
    ax.set_xlim(places[0] - spare, places[-1] + spare)
    lows, highs = [0, *also, *(m.low for m in drawn if m.low < 0)], [*also, *(m.high for m in drawn if m.high > 0)]
    ax.set_ylim(1.08 * min(lows), 1.08 * max(0, 0, *highs) or 1)
    if numeric:
        style.number_axis(ax.xaxis, _title(sweep, x), whole=all(type(value) is int for value in values))
    else:
        _label_ticks(ax, sweep, x, style.room(ax) - 2.2)
    style.value_axis(ax.yaxis, heading(sweep, measure), _like(drawn))
    return [entry for entry in entries if entry[1]] + _mark_gaps(ax, gaps)


def _mark_gaps(ax: Axes, gaps: Mapping[int, Sequence[tuple[float, str]]]) -> list[tuple[Artist, str]]:
    """Mark each line's missing figures in a strip below the scale, where they cannot be taken for small ones."""
    if not gaps:
        return []
    low, high = ax.get_ylim()
    ax.set_yticks([tick for tick in ax.get_yticks() if low <= tick <= high])
    row, markers = 0.055 * (high - low), {}
    for place, (number, missing) in enumerate(gaps.items(), 1):
        for x, why in missing:
            markers[why] = {FORBIDDEN: "x", NOT_RUN: "."}.get(why, "2")
            ax.plot(x, low - place * row, markers[why], color=style.series(number)["color"], markeredgewidth=1.5)
    bottom = low - (len(gaps) + 0.7) * row
    ax.axhspan(bottom, low - 0.3 * row, color=style.FAINT, linewidth=0, zorder=0)
    ax.set_ylim(bottom, high)
    return [(Line2D([], [], color=style.MUTED, marker=mark, ls="", mew=1.5), why) for why, mark in markers.items()]


def other_names(sweep: Sweep, x: str) -> str:
    return ", ".join(_title(sweep, name, unit=False) for name in sweep.over if name != x)


def _by(sweep: Sweep, measure: str | Measure | None) -> str:
    return f"{heading(sweep, measure)}, by {listed(sweep.labels)}"


def lines(sweep: Sweep, ax: Axes, *, measure: str | Measure | None = None, x: str | None = None) -> None:
    """`x` is the number along the bottom. Each combination of the others has a line."""
    x = _named(sweep, x or along(sweep))
    if entries := curves(sweep, ax, measure, x):
        style.key(ax, entries, other_names(sweep, x))
    style.heading(ax, _by(sweep, measure), small_print(sweep, "Bands" if is_numeric(sweep, x) else "Whiskers"))


def squares(sweep: Sweep, ax: Axes, measure: str | Measure | None, x: str) -> list[tuple[Artist, str]]:
    """Draw the heat map and its axes: cell (column, row) is centred on those numbers. Gives the entries for the key."""
    names, cells = zip(*_groups(sweep, x, sweep.over[x]), strict=True)
    means = [[sweep.estimate(cell, measure) for cell in row] for row in cells]
    labels = [wrapped(name, letters(style.room(ax) / 4, style.TEXT), 2) for name in names]
    gaps: dict[str, list[tuple[int, int]]] = {}
    for column, row in shade(ax, means, labels, heading(sweep, measure)):
        gaps.setdefault(_why(sweep, cells[row][column], means[row][column]), []).append((column, row))
    _label_ticks(ax, sweep, x, width(ax))
    if {*list(sweep.over)[-2:]} == {*_aim(sweep)} and x == _aim(sweep)[0]:
        ax.invert_yaxis()  # north is up
    style.name_axis(ax.yaxis, other_names(sweep, x))
    return [(hatch(ax, places, _HATCHES.get(why, "...")), why) for why, places in gaps.items()]


def _aim(sweep: Sweep) -> tuple[str, str]:
    return sweep.rule.roles["aim_x"], sweep.rule.roles["aim_y"]


def across(sweep: Sweep) -> str:
    """The number along the bottom of a heat map: the last, as in the table."""
    return _aim(sweep)[0] if sweep.over.keys() == {*_aim(sweep)} else list(sweep.over)[-1]


def heat_map(sweep: Sweep, ax: Axes, *, measure: str | Measure | None = None, x: str | None = None) -> None:
    """`x` is the number along the bottom. Each combination of the others has a row."""
    if entries := squares(sweep, ax, measure, _named(sweep, x or across(sweep))):
        style.key_below(ax, entries)
    doubt = " The last digit of each may be a little out." * (sweep.method != "exact")  # it cannot show intervals
    style.heading(ax, _by(sweep, measure), small_print(sweep, "") + doubt)
