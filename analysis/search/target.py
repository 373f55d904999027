"""Searching one or two numbers for a target, with no assumption that more of a number gives more of anything.

Whole numbers in a short range are all tried. Other ranges are tried at round values, and then gaps are halved wherever
the target is crossed, and on each side of the nearest value so far.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.vary.axis import Axis, round_values
from blastodds.analysis.vary.default_ranges import usual_span, usual_values
from blastodds.analysis.vary.grid import Cell, Cells
from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.rule import Rule

_ALL = 200, 30  # whole numbers that are all tried, of one number and of each of a pair
_STEPS = 40, 12  # across any other range
_FINEST = 500, 50  # parts into which halving may cut it
_CROSSINGS = 8  # that are narrowed down


@dataclass
class Freedom:
    """How a search may add values to an axis: down to what `grain`, and how often it may double an open end.

    With `to_the_edge`, a value that meets the target is not enough: it finds the nearest one that does.
    """

    grain: Fraction | None = None
    doublings: int = 0
    to_the_edge: bool = False


def to_search(rule: Rule, name: str, given: Any, numbers: int) -> tuple[Axis, Freedom]:
    """Listed values are taken as they are. A range with no step, or none at all, may be searched between."""
    axis = Axis(rule, name)
    if given is None and not axis.is_quantity:
        return usual_values(rule, axis), Freedom()
    span = (*usual_span(rule, axis), None) if given is None else axis.span(given) if axis.is_quantity else None
    if span is None or span[2] is not None:
        axis.take(given).sort()
        return axis, Freedom()
    (low, high, _), whole = span, axis.kind == "whole"
    steps = int(high - low) if whole and high - low <= _ALL[numbers - 1] else _STEPS[numbers - 1]
    axis.take(round_values(low, high, steps, whole))
    if axis.now is not None and low <= axis.amount(axis.now) <= high:
        axis.add(axis.now)
        axis.sort()
    grain = Fraction(10) ** (0 if whole else math.floor(math.log10((high - low or 1) / _FINEST[numbers - 1])))
    return axis, Freedom(grain, 0 if given is not None else 12 if whole and axis.now is None else 3)


def ends_as_range(between: Any) -> str:
    if isinstance(between, str):
        return between
    if not isinstance(between, tuple | list) or len(between) != 2:
        raise RuleError(f"between is {shown(between)}. Give the two ends of the range, as in between=(0, 6).")
    return f"{between[0]}..{between[1]}"


class Search:
    def __init__(self, cells: Cells, freedoms: list[Freedom], target: Estimate) -> None:
        self.cells, self.freedoms, self.target = cells, freedoms, target
        self._gap_before: Fraction | float = math.inf  # when the range was last widened

    def means(self) -> dict[Cell, Estimate]:
        """Of the cells that have one."""
        found = ((cell, self.cells.estimate(cell)) for cell in self.cells.grid())
        return {cell: mean for cell, mean in found if not math.isnan(mean.value)}

    def miss(self, mean: Estimate) -> Fraction | float:
        """Above the target is positive. Exact figures are compared exactly."""
        if mean.fraction is not None and self.target.fraction is not None:
            return mean.fraction - self.target.fraction
        return mean.value - self.target.value

    def gap(self, mean: Estimate) -> Fraction | float:
        return max(self.miss(mean), -self.miss(mean))

    def side(self, mean: Estimate) -> int:
        """1 above the target and -1 below; 0 on it, or within noise of it."""
        if not mean.margin and not self.target.margin:
            return (self.miss(mean) > 0) - (self.miss(mean) < 0)
        return (mean.low > self.target.high) - (mean.high < self.target.low)

    def ranked(self) -> list[Cell]:
        """Nearest the target first. Of equals, the one that changes the rule least."""

        def change(cell: Cell) -> float:
            each = zip(self.cells.axes, cell, strict=True)
            return sum(axis.change(key) for axis, key in each)

        means = self.means()
        return sorted(means, key=lambda cell: (self.gap(means[cell]), change(cell)))

    def brackets(self) -> bool:
        sides = set(map(self.side, self.means().values()))
        return 0 in sides or len(sides) > 1

    def beside(self, cell: Cell) -> Iterator[tuple[int, Cell]]:
        """The cells next to this one, each with the number along which it lies."""
        for place, axis in enumerate(self.cells.axes):
            at = axis.keys.index(cell[place])
            for key in axis.keys[max(at - 1, 0) : at + 2] if axis.is_ordered else ():
                if key != cell[place]:
                    yield place, (*cell[:place], key, *cell[place + 1 :])

    def at_open_end(self, cell: Cell) -> bool:
        """Whether the cell is at the end of a range that its number's limits would let go further."""
        ends = (
            (key, end, limit)
            for axis, key in zip(self.cells.axes, cell, strict=True)
            if axis.is_ordered
            for end, limit in ((axis.keys[0], axis.low or 0), (axis.keys[-1], axis.high))
        )
        return any(key == end != limit for key, end, limit in ends)

    def run(self, *, screening: bool = False) -> None:
        """With `screening`, a value that is clearly not the nearest gets few trials."""
        fill = partial(self.cells.screen, in_doubt=self._may_be_nearest) if screening else self.cells.fill
        fill(self.cells.grid())
        while len(self.cells.found) < limits.SWEEP_CELLS // 2 and self.means() and (self._widen() or self._narrow()):
            fill(self.cells.grid())

    def _may_be_nearest(self) -> list[Cell]:
        means = self.means()
        least = min((self.gap(mean) + mean.margin for mean in means.values()), default=0) + 2 * self.target.margin
        return [cell for cell, mean in means.items() if self.gap(mean) - 2 * mean.margin <= least]

    def _widen(self) -> bool:
        """While the target is out of reach, double each open end that the rule still allows, unless it leads away."""
        if self.brackets():
            return False
        means, grew = self.means(), False
        nearest, before = means[self.ranked()[0]], self._gap_before
        self._gap_before = self.gap(nearest)
        moves = len({mean.value for mean in means.values()}) > 1
        if moves and before - self.gap(nearest) <= nearest.margin:
            return False  # it has levelled off
        for place, (axis, freedom) in enumerate(zip(self.cells.axes, self.freedoms, strict=True)):
            if freedom.doublings <= 0:
                continue
            freedom.doublings -= 1
            first, last = axis.keys[0], axis.keys[-1]
            low, high = axis.amount(first), axis.amount(last)
            for end, start, reach, limit in ((first, low, low - high, axis.low), (last, high, high - low, axis.high)):
                edge = (mean for cell, mean in means.items() if cell[place] == end)
                hopeful = any(self.gap(mean) - self.gap(nearest) <= 2 * mean.margin for mean in edge)
                # It goes below 0 only where that is seen to help, as with a modifier, and never for a size.
                sensible = reach > 0 or start < 0 or (moves and axis.kind != "length")
                if hopeful and sensible and start != limit:
                    far = start + reach if limit is None else sorted([start, start + reach, axis.amount(limit)])[1]
                    count = len(axis.keys)
                    axis.take(round_values(min(start, far), max(start, far), 4, axis.kind == "whole")).sort()
                    grew |= len(axis.keys) > count
        return grew

    def _narrow(self) -> bool:
        means, best = self.means(), self.ranked()[0]
        each = zip(self.cells.axes, self.freedoms, strict=True)
        wholes = [axis.kind == "whole" or free.to_the_edge for axis, free in each]  # whose true neighbours are sought
        gaps = [(place, best, other) for place, other in self.beside(best) if wholes[place] or self.side(means[best])]
        if len(best) == 1:
            crossed = [(0, a, b) for a, b in pairwise(means) if self.side(means[a]) * self.side(means[b]) < 0]
            gaps += crossed[:_CROSSINGS]
        grew = False
        for place, one, other in gaps:
            axis, grain = self.cells.axes[place], self.freedoms[place].grain
            noise = 0 if wholes[place] else means[one].margin
            level = other in means and abs(means[one].value - means[other].value) <= noise
            if grain and not level:
                low, high = sorted(axis.amount(cell[place]) for cell in (one, other))
                middle = round((low + high) / 2 / grain) * grain
                before = len(axis.keys)
                if low < middle < high:
                    axis.take([middle]).sort()
                grew |= len(axis.keys) > before
        return grew

    def crossings(self) -> list[tuple[Cell, Cell]]:
        """For one number, the ends of each stretch in which the target is met or passed."""
        if len(self.cells.axes) > 1 or not self.cells.axes[0].is_ordered:
            return []
        sides = [(cell, self.side(mean)) for cell, mean in self.means().items()]
        found: list[tuple[Cell, Cell]] = []
        for (before, was), (cell, side) in pairwise([(sides[0][0], 2), *sides]):
            if side == 0:
                found.append((found.pop()[0] if was == 0 else cell, cell))
            elif side == -was:
                found.append((before, cell))
        if self.cells.method == "exact":
            return found
        # Noise can make a curve that runs along the target seem to leave it and return, so only clear passes count.
        clear = [(cell, side) for cell, side in sides if side]
        return [(a, b) for (a, was), (b, side) in pairwise(clear) if side != was] or found[:1]

    def turns(self) -> bool:
        """For one number, whether the measure both rises and falls, by more than noise."""
        if len(self.cells.axes) > 1 or not self.cells.axes[0].is_ordered:
            return False
        rises = falls = False
        least, most = math.inf, -math.inf
        for mean in self.means().values():
            rises, falls = rises or mean.low > least, falls or mean.high < most
            least, most = min(least, mean.high), max(most, mean.low)
        return rises and falls
