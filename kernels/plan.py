"""A rule made ready to run: its loops given counts, and each step its dice and the fields that it touches."""

import hashlib
import inspect
from collections import Counter
from collections.abc import Collection, Sequence
from copy import copy
from functools import cache, cached_property, lru_cache
from types import FunctionType
from typing import Any, Self, cast

from blastodds.kernels import limits
from blastodds.kernels.dice.stream import name_key
from blastodds.kernels.errors import RuleError, refuse_unknown, shown, suggestion
from blastodds.kernels.fire.steps import FireSteps
from blastodds.kernels.model import steps
from blastodds.kernels.model.bytecode.reach import Reach, reach
from blastodds.kernels.model.numbers import Row
from blastodds.kernels.model.plan_nodes import Call, Passes, Planned, calls_in, loops_in, writes
from blastodds.kernels.model.state import Slot, State, per_row
from blastodds.kernels.model.variant import Variant

Fields = dict[str, Any]


class Plan:
    """Made afresh for each run, so that it sees the helpers as they are now."""

    def __init__(self, variant: Variant, state: type[State], body: Sequence[steps.Node]) -> None:
        self.variant, self.state = variant.current(), state
        self.n = self.variant.prepared
        self.slots = state._slots
        self.outcomes = tuple(slot for slot in self.slots.values() if slot.is_outcome)
        self.rows = {slot.name: self.count(slot.per) for slot in self.slots.values() if slot.per}
        self._seen: Counter[str] = Counter()
        self._reach = cache(reach)  # a step may stand in several places
        self.fire = FireSteps(self.n, state) if steps.spreads(body) else None
        self.body = (*([self.fire.begin()] if self.fire else []), *self._planned(body, (), 0))
        limits.at_most("The number of steps run in one trial", step_runs(self.body), limits.STEP_RUNS)

    def only(self, outcomes: Collection[str]) -> Self:
        """The same with just these outcomes to follow, which is sooner done."""
        fewer = copy(self)
        fewer.outcomes = tuple(slot for slot in self.outcomes if slot.name in outcomes)
        return fewer

    def up_to(self, fields: Collection[str]) -> Self:
        """The same without the steps that come after these fields are settled."""
        short = copy(self)
        while short.body and writes(short.body[-1:]).isdisjoint(fields):
            short.body = short.body[:-1]
        return short

    def count(self, over: str | int) -> int:
        if isinstance(over, int):
            return over
        if over not in vars(self.n):
            raise RuleError(f"A loop names {shown(over)}, which is no number. {suggestion(over, self.n._fields)}")
        value = vars(self.n)[over]
        if isinstance(value, tuple):
            return len(value)
        if not isinstance(value, int) or not 0 <= value <= limits.PASSES:
            raise RuleError(f"{over} is {shown(value)}. A loop needs a table, or a count from 0 to {limits.PASSES:,}.")
        return value

    def _planned(self, body: Sequence[steps.Node], items: tuple[str | None, ...], depth: int) -> tuple[Planned, ...]:
        limits.at_most("The depth of nested loops", depth, limits.NESTING)
        planned: list[Planned] = []
        for node in body:
            if isinstance(node, steps.Step):
                planned.append(self._call(node.function, node.name, items, ("dice", "n", "s")))
            elif self.fire and node.kind == "spread":
                self._seen["spread"] += 1
                planned.append(self.fire.turn(self._rolls(node), items, name_key("spread", self._seen["spread"])))
            elif self.fire and node.kind == "at_piece":
                (read, write), inside = self.fire.at_piece(items), self._planned(node.body, items, depth)
                planned += [read, *inside, write] if "strength" in writes(inside) else [read, *inside]
            else:
                planned.append(self._passes(node, items, depth))
        return tuple(planned)

    def _rolls(self, spread: steps.Loop) -> tuple[Call, ...]:
        rolls = [roll for roll in spread.body if isinstance(roll, steps.Step)]
        if len(rolls) != 3 or len(spread.body) != 3:
            raise RuleError("spread has three rolls: tries, catches and burns. Replace each by one function.")
        pieces = ("source", "target"), ("piece",), ("piece",)
        return tuple(
            self._call(roll.function, roll.name, (), ("dice", "n", *given))
            for roll, given in zip(rolls, pieces, strict=True)
        )

    def _passes(self, loop: steps.Loop, items: tuple[str | None, ...], depth: int) -> Passes:
        name = loop.over if isinstance(loop.over, str) else None
        value = vars(self.n).get(name or "")
        if loop.kind == "when" and name in vars(self.n):
            count = int(bool(value))
        else:
            count = limits.PASSES if loop.over is None else self.count(loop.over)
        handed = None
        if loop.kind == "each":
            handed = value if isinstance(value, tuple) else range(count)
            items = (*items, name if isinstance(value, tuple) else None)
        until = loop.until and self.test(cast(FunctionType, loop.until), items)
        body = self._planned(loop.body, items, depth + 1)
        return Passes(loop.kind, name, count, handed, depth, body, until, loop.counts, loop.over is None)

    def test(self, function: FunctionType, items: tuple[str | None, ...], *more: str) -> Call:
        """A function that only reads the state, such as a loop's test. `more` names any arguments of its own."""
        return self._call(function, "", items, ("n", "s", *more))

    def _call(self, function: FunctionType, name: str, items: tuple[str | None, ...], first: tuple[str, ...]) -> Call:
        self._seen[name] += 1
        state: type = self.state
        return _placed(function, self._reach(function), name, self._seen[name], first, items, state, self.methods)

    @cached_property
    def methods(self) -> frozenset[str]:
        """The designer's own methods and properties, through which a step could reach any field."""
        rows = [value[0] for value in vars(self.n).values() if isinstance(value, tuple) and value]
        classes = [self.state, type(self.n), *(type(row) for row in rows if isinstance(row, Row))]
        members = (vars(base) for cls in classes for base in cls.__mro__[:-1])
        return frozenset(name for name, value in vars(self.n).items() if callable(value)).union(*members)

    @cached_property
    def fingerprint(self) -> str:
        """Changes when any step or `prepare`, or anything that one calls or reads, is edited."""
        prints = (call.fingerprint for call in calls_in(self.body, idle=True))
        return hashlib.sha256(" ".join([self.variant.fingerprint or "", *prints]).encode()).hexdigest()

    @cached_property
    def unsettled(self) -> frozenset[str]:
        """The fields that have no final value in a trial that does not end."""
        for place, node in enumerate(self.body):
            if any(loop.endless for loop in loops_in([node])):
                return writes(self.body[place:])
        return frozenset()

    @cached_property
    def turns(self) -> Passes | None:
        """The loop whose passes are the rule's turns: the first outermost `repeat`, preferring one that is so named."""
        loops = [node for node in self.body if isinstance(node, Passes) and node.kind == "repeat"]
        return next((loop for loop in loops if "turns" in (loop.over, loop.counts)), loops[0] if loops else None)

    @cached_property
    def infinite(self) -> str | None:
        """The outcome that counts the passes of the only open-ended loop, and so is infinite if that never ends."""
        counts = [loop.counts for loop in loops_in(self.body) if loop.endless]
        is_alone = len(counts) == 1 and not any(counts[0] in call.writes for call in calls_in(self.body))
        return counts[0] if is_alone else None

    def over(self, table: str) -> list[Passes]:
        """The loops over a table's rows, but for any inside another."""
        loops = [loop for loop in loops_in(self.body) if loop.items and loop.over == table]
        return [loop for loop in loops if not any(loop in outer.inside for outer in loops)]

    def start(self) -> Fields:
        """Each field's value at the start of a trial."""
        return {
            name: per_row(slot, [slot.default] * self.rows[name]) if slot.per else slot.default
            for name, slot in self.slots.items()
        }

    def holding(self, fields: Fields, cls: type[State] | None = None) -> State:
        """A state for a step to run on, with its own copy of each per-row field."""
        state = object.__new__(cls or self.state)
        state.__dict__.update(fields)
        for name in self.rows:
            if name in fields:
                state.__dict__[name] = per_row(self.slots[name], fields[name])
        return state

    def after(self, call: Call, dice: Any, fields: Fields, items: list[Any], cls: type[State] | None = None) -> Fields:
        """What a step leaves of a copy of these fields."""
        call.run(dice, self.n, state := self.holding(fields, cls), *items)
        return state.__dict__

    def handed(self, call: Call, at: Sequence[int]) -> list[Any]:
        """The row or the index that each `each` round a step hands it, in these passes."""
        return [vars(self.n)[table][index] if table else index for table, index in zip(call.items, at, strict=False)]

    def slot(self, name: str) -> Slot:
        refuse_unknown("The state has no field", name, among=self.slots)
        return self.slots[name]


@lru_cache(maxsize=1024)
def _placed(
    function: FunctionType,
    found: Reach,
    name: str,
    occurrence: int,
    first: tuple[str, ...],
    items: tuple[str | None, ...],
    state: Any,
    methods: frozenset[str],
) -> Call:
    """A step in its place. It owes nothing to the numbers' values, so the cells of a sweep share it."""
    wanted = [*first, *((item or "index").removesuffix("s") for item in items)]
    if function.__code__.co_argcount != len(wanted):
        try:
            inspect.signature(function).bind(*wanted)
        except TypeError:
            raise RuleError(f'"{function.__name__}" must take ({", ".join(wanted)}) where it stands.') from None
    fields = frozenset(state._slots)
    if found.opaque or not methods.isdisjoint(found.loaded):
        read, written, counters = fields, fields, frozenset[str]()
    else:
        by_row = {slot.name for slot in state._slots.values() if slot.per}
        whole = {slot.name for slot in state._slots.values() if slot.type == "int"} - by_row
        counters = (found.added & whole) - found.loaded - found.stored
        read = (((found.loaded | found.added) & fields) - counters) | (found.stored & by_row)
        written = ((found.stored | found.added) & fields) | (read & by_row)
    written, uses_rows = written if name else frozenset(), any(state._slots[field].per for field in read)
    return Call(function, read, written, counters, name, name_key(name, occurrence), items, found, uses_rows)


def step_runs(body: Sequence[Planned], open_passes: int = 1) -> int:
    """In one trial, with so many passes of any open-ended loop."""
    return sum(
        1 if isinstance(one, Call) else (open_passes if one.endless else one.count) * step_runs(one.body, open_passes)
        for one in body
    )
