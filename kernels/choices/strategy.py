"""Best play for one variant: what each side does in each situation, and what that is worth."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress, product
from typing import Any

import numpy as np

from blastodds.kernels import limits
from blastodds.kernels.choices import values
from blastodds.kernels.choices.batches import Columns, Needs, joined
from blastodds.kernels.choices.flow import Flow, Point
from blastodds.kernels.choices.graph import Graph, Stage
from blastodds.kernels.choices.lanes import Ints
from blastodds.kernels.choices.search import Search
from blastodds.kernels.choices.values import Solved
from blastodds.kernels.model.expressions import Expression
from blastodds.kernels.model.paths import Codes

_FIRST_PASSES = 256
_HABITS, _HABIT_NODES = 256, 5_000_000  # the most that are played, and their nodes in all
_NEGLIGIBLE = 1e-13  # what the states that are not followed may add to a value


@dataclass(eq=False)
class Strategy:
    """`solved` has the values and the plan, in which the fields go by their `codes`."""

    flow: Flow
    aims: Mapping[str, Expression]
    solved: Solved
    codes: Codes
    is_rounded: bool  # it was planned with fixed directions, in place of a scatter in any direction

    def value(self, side: str) -> float:
        return float(self.solved.values[list(self.aims).index(side), 0])

    def value_keeping_to(self, side: str, wanted: Mapping[Point, Any], *, unaided: bool = False) -> float:
        """What a side gets by keeping to the wanted options wherever one is open, if the others know that it will.

        Each decision has a flag for each option, or a row of them for each situation. NaN if it would never finish;
        or if it is to be `unaided`, and comes to a real choice in which no wanted option is open.
        """
        number, graph = list(self.aims).index(side), self.solved.graph
        menus = values.open_menus(graph)
        for point, flags in wanted.items():
            start = 0
            for stage in self.stages(point):
                own, start = flags[start : start + len(stage.ids)] if flags.ndim > 1 else flags, start + len(stage.ids)
                kept = (stage.menu >= 0) & own
                binds = kept.any(axis=1) & (stage.side == number)
                menus[stage] = np.where(binds[:, None] & ~kept, -1, stage.menu)
        try:
            solved = values.solve(graph, menus)
        except values.Stalls:
            return math.nan
        for stage in (stage for point in wanted for stage in self.stages(point) if unaided):
            matters = ((solved.menus[stage] >= 0) & ~solved.best(stage)).any(axis=1) & (stage.side == number)
            if matters.any() and solved.visits[stage.ids[matters]].sum() > _NEGLIGIBLE:
                return math.nan
        return float(solved.values[number, 0])

    def habits(self, side: str) -> list[dict[str, int]]:
        """Every plain habit of a side: an option for each field that it decides. None, if there are too many."""
        number, options = list(self.aims).index(side), dict[str, dict[int, None]]()
        for stage in self.solved.graph.stages:
            if stage.point:
                is_open = stage.menu[stage.side == number] >= 0
                offered = is_open[is_open.sum(axis=1) > 1].any(axis=0)
                for option in compress(stage.point.options, offered):
                    options.setdefault(stage.point.field, {})[option] = None
        count = math.prod(map(len, options.values()))
        if not options or (len(options) > 1 and (count > _HABITS or count * self.solved.graph.size > _HABIT_NODES)):
            return []
        return [dict(zip(options, habit, strict=True)) for habit in product(*options.values())]

    def stages(self, point: Point) -> list[Stage]:
        return [stage for stage in self.solved.graph.stages if stage.point is point]

    def situations(self, point: Point) -> Columns:
        """The codes of what is seen at a decision: the fields, and the pass of each of its counted loops."""
        stages = self.stages(point)
        columns = joined([stage.columns for stage in stages], stages[0].columns)
        for name in point.counted_loops:
            columns[name] = np.concatenate([np.full(len(stage.ids), stage.passes[name]) for stage in stages])
        return columns

    def decoded(self, name: str, codes: Ints) -> Any:
        """A field's value in each situation; or for a per-row field, a row of them."""
        distinct, which = np.unique(codes, return_inverse=True)
        return np.array([self.codes.value(name, code) for code in distinct.tolist()])[which]

    def worths(self, point: Point, fields: Mapping[str, Any]) -> dict[str, float]:
        """What each open option is worth in one situation. Empty if the plan has never met it."""
        for stage in self.stages(point):
            if stage.passes.items() <= fields.items():
                alike = np.ones(len(stage.ids), bool)
                for name, cells in stage.columns.items():
                    alike &= cells == self.codes.code(name, fields[name])
                for row in np.flatnonzero(alike)[:1]:
                    menu, values = self.solved.menus[stage][row], self.solved.values[stage.side[row]]
                    return {
                        word: values[node] for word, node in zip(point.options.values(), menu, strict=True) if node >= 0
                    }
        return {}


def best(flow: Flow, aims: Mapping[str, Expression]) -> Strategy:
    overwritten = flow.overwritten()
    while True:
        with suppress(Needs):
            search = Search(flow, aims, overwritten)
            solved = values.solve(graph := _whole(search), values.open_menus(graph))
            return Strategy(flow, aims, solved, search.codes, search.runner.rounded)


def _whole(search: Search) -> Graph:
    """Where new states never stop arising, it is enough that no plan has a chance worth counting of getting further."""
    passes = _FIRST_PASSES
    while True:
        graph = search.run(passes)
        if not len(graph.frontier):
            return graph
        largest = max(1, np.abs(graph.payoffs).max(initial=0), np.abs(graph.gains).max())
        if values.farthest(graph, passes - 1) * largest < _NEGLIGIBLE:
            return graph
        if passes >= limits.PLAN_PASSES:
            raise search.refusal(f"after {passes:,} passes of a loop, the state can still grow, perhaps for ever")
        passes *= 2
