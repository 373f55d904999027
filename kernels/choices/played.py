"""A rule with decisions as a plan that every engine can run."""

import hashlib
import threading
from collections.abc import Sequence

from cachetools import LRUCache, cached

from blastodds.kernels.choices.batches import Unplannable
from blastodds.kernels.choices.declared import Choices
from blastodds.kernels.choices.flow import Flow
from blastodds.kernels.choices.lookup import Lookups
from blastodds.kernels.choices.strategy import Strategy, best
from blastodds.kernels.choices.tables import table_of
from blastodds.kernels.model import steps
from blastodds.kernels.model.plan_nodes import calls_in
from blastodds.kernels.plan import Plan

_KEPT = 5_000_000  # nodes, over all the strategies that are remembered
_SMALLEST = 20_000  # nodes, that any one counts as


class Played(Plan):
    """`strategy` is None if habits settle every decision.

    `added` has the steps that the designer did not write, and `points` the decision of each one that takes one.
    """

    def __init__(self, written: Plan, body: Sequence[steps.Node], choices: Choices) -> None:
        self.strategy, lookups = _solve(flow := Flow(written, body, choices), body, choices)
        super().__init__(lookups.variant, lookups.state, lookups.body)
        self.fingerprint = _fingerprint(flow)
        self.added = [call for call in calls_in(self.body, idle=True) if call.function in lookups.added]
        deciding = [call for call in self.added if lookups.added[call.function]]
        self.points = dict(zip(deciding, (self.strategy.flow if self.strategy else flow).points, strict=True))


def _fingerprint(flow: Flow) -> str:
    prints = [flow.plan.fingerprint, *(call.fingerprint for point in flow.points for call in point.tests)]
    return hashlib.sha256(" ".join(prints).encode()).hexdigest()


def _key(flow: Flow, body: Sequence[steps.Node], choices: Choices) -> tuple[object, ...]:
    variant, play = flow.plan.variant, (*choices.wants.items(), *choices.habits.items())
    numbers = repr([(number.value, number.files) for number in variant.numbers.values()])
    return _fingerprint(flow), variant.cls, flow.plan.state, tuple(body), numbers, play


def _size(entry: tuple[Strategy | None, Lookups]) -> int:
    return min(max(entry[0].solved.graph.size if entry[0] else 0, _SMALLEST), _KEPT)


@cached(LRUCache(_KEPT, _size), _key, threading.Lock())
def _solve(flow: Flow, body: Sequence[steps.Node], choices: Choices) -> tuple[Strategy | None, Lookups]:
    plan, unforced = flow.plan, [point for point in flow.points if not point.is_forced]
    deciding = {side for point in unforced for side in point.sides}
    by_habit = all(point.has_habit for point in unforced)
    sides = [side for side in choices.sides(plan.state) if side in deciding and (side in choices.wants or not by_habit)]
    aims = choices.aims(plan.variant, plan.state, sides)
    try:
        if aims and deciding <= aims.keys():
            strategy = best(flow, aims)
            tables = {point: table_of(strategy, point) for point in unforced}
            counted = {name for aim in aims.values() for name in aim.outcomes} - set(flow.scores(aims))
            return strategy, Lookups(flow, body, tables, flow.read | counted, checked=strategy.is_rounded)
    except Unplannable:
        # With habits for all, the plan was needed only where a habit's option is not open, and that is then refused.
        if not by_habit:
            raise
    return None, Lookups(flow, body, {}, frozenset(), checked=False)
