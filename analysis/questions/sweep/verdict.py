"""A sweep in sentences: what each number does while the others stay as the rule has them.

The far corners of a grid are settings that nobody would choose, so they come last.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from blastodds.analysis.questions.sweep.names import circumstances
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.vary.axis import Axis
from blastodds.analysis.vary.grid import Cell, Cells
from blastodds.kernels.errors import listed

_TOLD = 3  # numbers that get a sentence each


def usual_cell(cells: Cells, among: Sequence[Cell]) -> Cell:
    """The cell nearest the rule's own values, or nearest the middle of a range that lacks the rule's value."""

    def usual(axis: Axis) -> int:
        now = meaning.amount(cells.rule, axis.name) if axis.now is None and axis.name in cells.rule.numbers else None
        value = now.value if isinstance(now, Estimate) else axis.now
        return axis.keys.index(value) if value in axis.keys else (len(axis.keys) - 1) // 2 if axis.is_ordered else 0

    steps = []
    for axis in cells.axes:
        start = usual(axis)
        steps.append({key: abs(place - start) for place, key in enumerate(axis.keys)})
    return min(among, key=lambda cell: sum(away[key] for away, key in zip(steps, cell, strict=True)))


def sentences(cells: Cells, found: Mapping[Cell, Result | str]) -> list[str]:
    ran = {cell: cells.estimate(cell) for cell, result in found.items() if isinstance(result, Result)}
    means = {cell: mean for cell, mean in ran.items() if not mean.is_missing}
    told = _effects(cells, means) if means else []
    if lacking := [cell for cell in ran if cell not in means]:
        notes = listed(sorted({ran[cell].note for cell in lacking}), "or")
        where = f"in {len(lacking):,} of {len(ran):,} cases" if lacking[1:] else circumstances(cells, lacking[0])
        told.append(f"there is no average {where}: {notes}.")
    heading = meaning.heading(cells.measures[0], cells.rule)
    return [meaning.capital(text) if place else meaning.headed(f"{heading}:", text) for place, text in enumerate(told)]


def _effects(cells: Cells, means: Mapping[Cell, Estimate]) -> list[str]:
    least, most = (end(means.values(), key=float) for end in (min, max))
    if len(means) == 1:
        return [f"{least.stated} {circumstances(cells, next(iter(means)))}."]
    if least.value == most.value:
        return [f"{least.stated} in every case{', as far as the trials show' * any(m.margin for m in means.values())}."]
    span = " to ".join(phrases.side_by_side(least, most))
    if least.high >= most.low:
        return [f"it runs from {span}, which is within the noise."]
    usual = usual_cell(cells, list(means))
    lines = {
        place: {cell: mean for cell, mean in means.items() if _but(cell, place) == _but(usual, place)}
        for place in range(len(cells.axes))
    }
    moving = [place for place, line in lines.items() if len(line) > 1]
    moving.sort(key=lambda place: min(map(float, lines[place].values())) - max(map(float, lines[place].values())))
    told = []
    for place in moving[:_TOLD]:
        held = circumstances(cells, usual, [k for k in lines if k != place and len(cells.axes[k].keys) > 1])
        effect = _along(cells, place, lines[place])
        told.append(f"{held}, {effect}." if held else f"{effect}.")
    seen = {mean.value for place in moving[:_TOLD] for mean in lines[place].values()}
    return told if {least.value, most.value} <= seen else [*told, f"over the whole table it runs from {span}."]


def _but(cell: Cell, place: int) -> Cell:
    return cell[:place] + cell[place + 1 :]


def _along(cells: Cells, place: int, line: Mapping[Cell, Estimate]) -> str:
    axis = cells.axes[place]
    name, (low, high) = axis.called, (end(line, key=lambda cell: line[cell].value) for end in (min, max))
    what = "the chance" if line[low].is_chance else "the swing" if line[low].is_sd else "the average"
    if line[low].high >= line[high].low:
        return f"{name} makes no difference{' that shows' * any(mean.margin for mean in line.values())} to {what}"
    order = sorted(line, key=lambda cell: cell[place]) if axis.is_ordered else []  # type: ignore[arg-type, return-value]
    rises = any(line[a].high < line[b].low for k, a in enumerate(order) for b in order[k + 1 : k + 2] + order[-1:])
    falls = any(line[a].low > line[b].high for a, b in pairwise(order))
    ends = {order[0], order[-1]} if order else set()
    spans_all = all(
        any(line[end].low <= line[one].high and line[one].low <= line[end].high for end in ends) for one in (low, high)
    )
    if spans_all and not (rises and falls):
        first, last = phrases.side_by_side(line[order[0]], line[order[-1]])
        start, end = (axis.spoken(cell[place]) for cell in (order[0], order[-1]))
        way = "rises" if line[order[-1]].value > line[order[0]].value else "falls"
        return f"{what} {way} from {first} to {last} as {name} goes from {start} to {end}"
    top, bottom = phrases.side_by_side(line[high], line[low])
    best, worst = (circumstances(cells, cell, [place]) for cell in (high, low))
    if len(line) == 2:
        return f"{what} is {top} {best}, and {bottom} {worst}"
    rivals = (
        [mean.high >= line[high].low for mean in line.values()],
        [mean.low <= line[low].high for mean in line.values()],
    )
    if max(map(sum, rivals)) > 1:  # an end is shared, or may be
        return f"{what} runs from {bottom} {worst} to {top} {best}"
    return f"{what} is highest ({top}) {best}, and lowest ({bottom}) {worst}"
