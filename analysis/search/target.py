"""Searching one or two numbers for a target, with no assumption that more of a number gives more of anything.

Whole numbers in a short range are all tried. Other ranges are tried at round values, and then gaps are halved wherever
the target is crossed, and on each side of the nearest value so far.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any

from blastodds.analysis.search.refine import Gap, grain_for, refine
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.vary.axis import Axis, round_values
from blastodds.analysis.vary.default_ranges import usual_span, usual_values
from blastodds.analysis.vary.grid import Cell, Cells
from blastodds.kernels import limits
from blastodds.kernels.rule import Rule

_ALL = 200, 30  # whole numbers that are all tried, of one number and of each of a pair
_STEPS = 40, 12  # across any other range
_FINEST = 500, 50  # parts into which halving may cut it
_CROSSINGS = 8  # that are narrowed down


def to_search(rule: Rule, name: str, given: Any, numbers: int) -> Axis:
    """Listed values are taken as they are. A range with no step, or none at all, may be searched between."""
    axis = Axis(rule, name)
    axis.is_ours = given is None
    if given is None and not axis.is_quantity:
        return usual_values(rule, axis)
    span = (*usual_span(rule, axis), None) if given is None else axis.span(given) if axis.is_quantity else None
    if span is None or span[2] is not None:
        return axis.take(given).sort()
    (low, high, _), whole = span, axis.kind == "whole"
    steps = int(high - low) if whole and high - low <= _ALL[numbers - 1] else _STEPS[numbers - 1]
    axis.take(round_values(low, high, steps, whole))
    axis.grain = grain_for(axis, _FINEST[numbers - 1])
    axis.doublings = 0 if given is not None else 12 if whole and axis.now is None else 3
    if axis.now is not None and low <= axis.amount(axis.now) <= high:
        axis.add(axis.now)
    return axis.sort()


class Search:
    """With `to_the_edge`, a value that meets the target is not enough: it finds the nearest one that does."""

    def __init__(self, cells: Cells, target: Estimate, *, to_the_edge: bool = False) -> None:
        self.cells, self.target, self._to_the_edge = cells, target, to_the_edge
        self._gap_before: Fraction | float = math.inf  # when the range was last widened

    def means(self) -> dict[Cell, Estimate]:
        """Of the cells that have one."""
        found = ((cell, self.cells.estimate(cell)) for cell in self.cells.grid())
        return {cell: mean for cell, mean in found if not mean.is_missing}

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
        means = self.means()
        return sorted(means, key=lambda cell: (self.gap(means[cell]), self.cells.change(cell)))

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

    def run(self) -> None:
        refine(self._look, self._open_gaps)

    def _look(self) -> dict[Cell, Estimate]:
        """Run the new values, and any wider range. Gives the means, or none if there is no room for more values."""
        self.cells.screen(self.cells.grid(), self._may_be_nearest)
        means = self.means() if len(self.cells.found) < limits.SWEEP_CELLS // 2 else {}
        return self._look() if means and self._widen() else means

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
        for place, axis in enumerate(self.cells.axes):
            if not axis.doublings:
                continue
            axis.doublings -= 1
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

    def _open_gaps(self, means: dict[Cell, Estimate]) -> list[Gap]:
        """Those beside the nearest value and at crossings, unless the figure is level across them."""
        if not means:
            return []
        axes, best = self.cells.axes, self.ranked()[0]
        in_full = [axis.kind == "whole" or self._to_the_edge for axis in axes]  # down to the grain, whatever the noise
        gaps = [(place, best, other) for place, other in self.beside(best) if in_full[place] or self.side(means[best])]
        if self._is_a_line:
            crossed = [(0, a, b) for a, b in pairwise(means) if self.side(means[a]) * self.side(means[b]) < 0]
            gaps += crossed[:_CROSSINGS]
        return [
            (axes[place], a[place], b[place])
            for place, a, b in gaps
            if b not in means or abs(means[a].value - means[b].value) > (0 if in_full[place] else means[a].margin)
        ]

    @property
    def _is_a_line(self) -> bool:
        return len(self.cells.axes) == 1 and self.cells.axes[0].is_ordered

    def crossings(self) -> list[tuple[Cell, Cell]]:
        """For one number, the ends of each stretch in which the target is met or passed."""
        if not self._is_a_line:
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
        if not self._is_a_line:
            return False
        rises = falls = False
        least, most = math.inf, -math.inf
        for mean in self.means().values():
            rises, falls = rises or mean.low > least, falls or mean.high < most
            least, most = min(least, mean.high), max(most, mean.low)
        return rises and falls
