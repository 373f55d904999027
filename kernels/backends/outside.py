"""Refusing a step that changes something outside the trial, or takes its luck from anywhere but its dice.

All that a step can reach is compared before and after a run. A step that calls code which cannot be read is also run
again with the same dice, and must do the same. A step that reaches neither, as most do, costs nothing here.
"""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from blastodds.kernels.errors import RuleError
from blastodds.kernels.fire.steps import FireCall
from blastodds.kernels.model.bytecode import opens
from blastodds.kernels.model.bytecode.prepare_inputs import row_classes
from blastodds.kernels.model.bytecode.walk import CodeWalk, own_members
from blastodds.kernels.model.paths import unrepeatable
from blastodds.kernels.model.plan_nodes import Call, Planned, calls_in
from blastodds.kernels.model.state import written_by_test
from blastodds.kernels.model.step_errors import fault
from blastodds.kernels.plan import Fields, Plan

_FIRST_REPLAYS = 1_000  # of a new step's first run; its k-th gets this many over k squared
_EARLY_RUNS, _EARLY_REPLAYS = 2_000, 6  # after these, one run in four is replayed once
_PATIENCE = 0.05  # seconds spent in replaying any one run

_runs: Counter[str] = Counter()  # by fingerprint
_refused: dict[str, str] = {}  # a change may have run its course, as when hit points reach 0, so refusals are kept


def designers_calls(body: Sequence[Planned], *, idle: bool = False) -> list[Call]:
    """The steps and tests, with the game's three rolls in place of a fire's own steps."""
    return [own for call in calls_in(body, idle=idle) for own in (call.rolls if isinstance(call, FireCall) else [call])]


class Guard:
    """Watches one run of a plan. `foreign` holds the steps to replay."""

    def __init__(self, plan: Plan) -> None:
        calls, classes = designers_calls(plan.body), [plan.state, plan.variant.cls, *row_classes(plan.variant.cls)]
        self._plan = plan
        self._held: dict[str, object] = {**own_members(classes), **plan.variant.objects}  # reached through n or s
        self._before: dict[Call, dict[str, str]] = {}
        self._replayed: set[Call] = set()
        self.foreign: set[Call] = set()
        named = {name.rpartition(".")[2] for name in self._held}
        for call in calls:
            if call.reach.mutable or call.reach.foreign or not named.isdisjoint(call.reach.loaded):
                reached = self._reached(call)
                self._before[call] = reached.digests()
                if words := _refused.get(repr(self._before[call])):
                    raise RuleError(words)
                if reached.foreign:
                    self.foreign.add(call)
                    opens.add_audit_hook()

    def _reached(self, call: Call) -> CodeWalk:
        """What the step reaches, by itself or through the methods and objects that the numbers and the state hold."""
        roots: dict[str, object] = {"": call.function}
        while True:
            found = CodeWalk(call.subject, roots)
            names = frozenset().union(*(code.names for code in found.codes))
            more = {name: held for name, held in self._held.items() if name.rpartition(".")[2] in names}
            if more.keys() <= roots.keys():
                return found
            roots |= more

    def check_unchanged(self) -> None:
        for call, before in self._before.items():
            if (after := self._reached(call).digests()) != before:
                name = next(name for name in (*before, *after) if before.get(name) != after.get(name))
                _refused[repr(after)] = words = (
                    f'{call.subject} uses "{name}", which changes as the rule runs. It is outside the trial, so one '
                    "trial could affect the next. Keep what changes in the state, and roll only with the step's dice."
                )
                raise RuleError(words)

    def check_repeats(self, call: Call, result: object, again: Callable[[], object]) -> None:
        """`again` runs a foreign step from the same state with the same dice."""
        _runs[call.fingerprint] += 1
        run, deadline = _runs[call.fingerprint], time.perf_counter() + _PATIENCE
        replays = _FIRST_REPLAYS // run**2 + (_EARLY_REPLAYS if run <= _EARLY_RUNS else run % 4 == 0)
        if call not in self._replayed:
            self._replayed.add(call)
            replays += _EARLY_REPLAYS
        for done in range(replays):
            try:
                is_alike = repr(again()) == repr(result)  # a NaN is not equal to itself
            except Exception:
                is_alike = False
            if not is_alike:
                raise self.unrepeatable(call)
            if done >= _EARLY_REPLAYS and time.perf_counter() > deadline:
                return

    def unrepeatable(self, call: Call) -> RuleError:
        self.check_unchanged()  # that names the cause, if it can
        error = unrepeatable(call)
        if call in self._before:
            _refused[repr(self._before[call])] = str(error)
        return error

    def tested(self, test: Call, fields: Fields, items: Sequence[Any]) -> bool:
        """Whether a loop's test holds for a state with these fields."""
        result = _holds(self._plan, test, fields, items)
        if test in self.foreign:
            self.check_repeats(test, result, lambda: _holds(self._plan, test, fields, items))
        return result


def _holds(plan: Plan, test: Call, fields: Fields, items: Sequence[Any]) -> bool:
    """Run a loop's test, which may look at the state but not change it."""
    state = plan.holding(fields)
    try:
        result = bool(test.run(plan.n, state, *items))
    except Exception as error:
        raise fault(test.what, error) from error
    for name, value in vars(state).items():
        was = fields.get(name)
        if value is not was and (list(was) if name in plan.rows and was is not None else was) != value:
            raise RuleError(f"In {test.what}: {written_by_test(name)}")
    return result
