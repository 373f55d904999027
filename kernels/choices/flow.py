"""A rule with decisions as a flat list of operations, and the fields that matter before each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any, TypeAlias, cast

from blastodds.kernels.choices.batches import plain_ints
from blastodds.kernels.choices.declared import Choices, options_of, sides_of
from blastodds.kernels.errors import RuleError
from blastodds.kernels.model import steps
from blastodds.kernels.model.expressions import Expression
from blastodds.kernels.model.plan_nodes import Call, Names, Passes, Planned, calls_in, live_fields, loops_in
from blastodds.kernels.plan import Plan


def pass_field(depth: int) -> str:
    """The field in which a played rule counts, from 1, the passes of the loop at this depth."""
    return f"_decide_pass{depth}"


@dataclass(frozen=True, eq=False)
class Point:
    """A decision in its place, which `call` holds in the plan. `loops` are those round it, outermost first."""

    decision: steps.Decision
    call: Call
    options: Mapping[int, str]
    sides: tuple[str, ...]
    by_field: str | None  # the field that says whose turn it is, if any
    allowed: Call | None
    habit: Call | int | None
    loops: tuple[Passes, ...]

    @property
    def field(self) -> str:
        return self.decision.name

    @property
    def tests(self) -> list[Call]:
        return [call for call in (self.allowed, self.habit) if isinstance(call, Call)]

    @property
    def counted_loops(self) -> dict[str, Passes]:
        """Those round it in which a side sees which pass it is, by their `pass_field`."""
        return {pass_field(loop.depth): loop for loop in self.loops if not loop.endless and loop.kind != "when"}

    @property
    def reads(self) -> Names:
        return frozenset(filter(None, [self.by_field])).union(*(call.reads for call in self.tests))

    @property
    def has_habit(self) -> bool:
        return isinstance(self.habit, Call) or self.habit in self.options

    @property
    def is_forced(self) -> bool:
        """Whether a habit settles it in every situation, so that nothing need be worked out."""
        return self.allowed is None and self.has_habit


@dataclass(eq=False)
class Head:
    """The top of a loop. `exit` is the operation after it."""

    loop: Passes
    exit: int = 0


@dataclass(frozen=True)
class Back:
    loop: Passes


Operation: TypeAlias = Call | Point | Head | Back | None  # None does nothing, but gives the states a place to be


class Flow:
    """`points` has every decision, in use or not. `operations` ends with a None, at which the trial is over."""

    def __init__(self, plan: Plan, body: Sequence[steps.Node], choices: Choices) -> None:
        if plan.fire:
            raise RuleError("A rule with a spreading fire cannot hold decisions. Give its players picks instead.")
        self.plan, self._choices = plan, choices
        self.points: list[Point] = []
        self.operations: list[Operation] = [None]
        self._lay(body, plan.body, ())
        self.operations.append(None)
        self.calls = calls_in(plan.body, idle=True) + [call for point in self.points for call in point.tests]
        self.read = frozenset[str]().union(*(call.reads for call in self.calls), *(one.reads for one in self.points))

    def _lay(self, body: Sequence[steps.Node], planned: Sequence[Planned], loops: tuple[Passes, ...]) -> None:
        """A decision is followed by a place of its own, and a loop's body starts with one."""
        operations = self.operations
        for place, (node, made) in enumerate(zip(body, planned, strict=True)):
            if isinstance(node, steps.Decision) and isinstance(made, Call):
                self.points.append(self._point(node, made, loops))
                operations.append(self.points[-1])
                if place + 1 == len(body) or type(body[place + 1]) is not steps.Step:
                    operations.append(None)
            elif isinstance(node, steps.Loop) and isinstance(made, Passes):
                head = Head(made)
                operations += [head, None] if isinstance(node.body[0], steps.Loop) else [head]
                self._lay(node.body, made.body, (*loops, made))
                operations.append(Back(made))
                head.exit = len(operations)
            elif isinstance(made, Call):
                operations.append(made)

    def _point(self, decision: steps.Decision, call: Call, loops: tuple[Passes, ...]) -> Point:
        """Inside an `each`, `allowed` and a habit take its rows last, if they need them."""
        plan, items = self.plan, call.items
        habit: Any = self._choices.habits.get(decision.name)
        sides = sides_of(decision, plan.state)
        may = cast(FunctionType | None, decision.allowed)
        allowed = may and plan.test(may, items if may.__code__.co_argcount > 3 else (), "option")
        if isinstance(habit, FunctionType):
            habit = plan.test(habit, items if habit.__code__.co_argcount > 2 else ())
        by_field = None if sides == [decision.by] else decision.by
        return Point(decision, call, options_of(decision, plan.state), tuple(sides), by_field, allowed, habit, loops)

    def scores(self, aims: Mapping[str, Expression]) -> list[str]:
        """The running scores: whole numbers that are only ever added to, and on which every aim depends linearly."""
        touched = self.read.union(*(call.writes - call.counters for call in self.calls))
        only_added = plain_ints(self.plan.state) - touched - {point.field for point in self.points}
        linear = {name for name in only_added if all(aim.slope(name) is not None for aim in aims.values())}
        return [name for name in self.plan.slots if name in linear]

    def overwritten(self) -> dict[Call, Names]:
        """For each step, the fields that it may well set afresh on every path. Running it shows whether it does."""
        floats = {name for name, slot in self.plan.slots.items() if slot.type == "float" and not slot.per}
        return {call: (call.writes - call.reads - call.counters) | (call.writes & floats) for call in self.calls}

    def live(self, at_end: Names, overwritten: Mapping[Call, Names]) -> list[list[str]]:
        """Before each operation, the fields whose values may yet matter."""
        points, body = {point.call: point for point in self.points}, self.plan.body

        def needs(call: Call, later: Names) -> Names:
            if point := points.get(call):
                return (later - {point.field}) | point.reads
            return (later | call.reads) - overwritten[call]

        before = dict(zip(body, live_fields(body, at_end, needs), strict=False))
        for loop in loops_in(body, idle=True):
            before.update(zip(loop.body, live_fields(loop.body, before[loop], needs), strict=False))
        live, fields = [], at_end
        for one in reversed(self.operations):
            if one:
                fields = before[one if isinstance(one, Call) else one.call if isinstance(one, Point) else one.loop]
            live.append([name for name in self.plan.slots if name in fields])
        return live[::-1]
