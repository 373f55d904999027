"""A rule with decisions as a flat list of operations, and the fields that matter before each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any, TypeAlias, cast

from blastodds.kernels.choices.declared import Choices, options_of, sides_of
from blastodds.kernels.errors import RuleError
from blastodds.kernels.model import steps
from blastodds.kernels.model.expressions import Expression
from blastodds.kernels.model.plan_nodes import Call, Passes, Planned, walk
from blastodds.kernels.plan import Plan


@dataclass(frozen=True, eq=False)
class Point:
    """A decision in its place. `loops` are those round it, outermost first."""

    decision: steps.Decision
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
    def reads(self) -> frozenset[str]:
        return frozenset(filter(None, [self.by_field])).union(*(call.reads for call in self.tests))

    @property
    def is_forced(self) -> bool:
        """Whether a habit settles it in every situation, so that nothing need be worked out."""
        return self.allowed is None and (isinstance(self.habit, Call) or self.habit in self.options)


@dataclass(eq=False)
class Head:
    """The top of a loop. `exit` is the operation after it."""

    loop: Passes
    exit: int = 0


@dataclass(frozen=True)
class Back:
    head: int


Operation: TypeAlias = Call | Point | Head | Back | None  # None does nothing, but gives the states a place to be


class Flow:
    """`points` has every decision, in use or not. `operations` ends with a None, at which the trial is over."""

    def __init__(self, plan: Plan, body: Sequence[steps.Node], choices: Choices) -> None:
        if plan.fire:
            raise RuleError("A rule with a spreading fire cannot hold decisions. Give its players picks instead.")
        self.plan, self._choices = plan, choices
        self.points: list[Point] = []
        self.operations: list[Operation] = [None]
        self._lay(body, plan.body, (), ())
        self.operations.append(None)
        tests = [call for point in self.points for call in point.tests]
        self.calls = [node for node in walk(plan.body, idle=True) if isinstance(node, Call)] + tests
        self.read = frozenset[str]().union(*(call.reads for call in self.calls), *(one.reads for one in self.points))

    def _lay(
        self,
        body: Sequence[steps.Node],
        planned: Sequence[Planned],
        loops: tuple[Passes, ...],
        items: tuple[str | None, ...],
    ) -> None:
        """A decision is followed by a place of its own, and a loop's body starts with one."""
        operations = self.operations
        for place, (node, made) in enumerate(zip(body, planned, strict=True)):
            if isinstance(node, steps.Decision):
                self.points.append(self._point(node, loops, items))
                operations.append(self.points[-1])
                if place + 1 == len(body) or type(body[place + 1]) is not steps.Step:
                    operations.append(None)
            elif isinstance(node, steps.Loop) and isinstance(made, Passes):
                top, head = len(operations), Head(made)
                operations += [head, None] if isinstance(node.body[0], steps.Loop) else [head]
                table = made.over if isinstance(made.items, tuple) else None
                self._lay(node.body, made.body, (*loops, made), items if made.items is None else (*items, table))
                operations.append(Back(top))
                head.exit = len(operations)
            elif isinstance(made, Call):
                operations.append(made)

    def _point(self, decision: steps.Decision, loops: tuple[Passes, ...], items: tuple[str | None, ...]) -> Point:
        """Inside an `each`, `allowed` and a habit take its rows last, if they need them."""
        plan = self.plan
        habit: Any = self._choices.habits.get(decision.name)
        sides = sides_of(decision, plan.state)
        may = cast(FunctionType | None, decision.allowed)
        allowed = may and plan.test(may, items if may.__code__.co_argcount > 3 else (), "option")
        if isinstance(habit, FunctionType):
            habit = plan.test(habit, items if habit.__code__.co_argcount > 2 else ())
        by_field = None if sides == [decision.by] else decision.by
        return Point(decision, options_of(decision, plan.state), tuple(sides), by_field, allowed, habit, loops)

    def scores(self, aims: Mapping[str, Expression]) -> list[str]:
        """The running scores: whole numbers that are only ever added to, and on which every aim depends linearly."""
        touched = self.read.union(*(call.writes - call.counters for call in self.calls))
        touched |= {point.field for point in self.points}
        return [
            name
            for name, slot in self.plan.slots.items()
            if slot.type == "int" and not slot.per and not slot.words and name not in touched
            if all(aim.slope(name) is not None for aim in aims.values())
        ]

    def overwritten(self) -> dict[Call, frozenset[str]]:
        """For each step, the fields that it may well set afresh on every path. Running it shows whether it does."""
        floats = {name for name, slot in self.plan.slots.items() if slot.type == "float" and not slot.per}
        return {call: (call.writes - call.reads - call.counters) | (call.writes & floats) for call in self.calls}

    def live(self, at_end: frozenset[str], overwritten: Mapping[Call, frozenset[str]]) -> list[list[str]]:
        """Before each operation, the fields whose values may yet matter."""
        live = [frozenset[str]()] * (len(self.operations) - 1) + [at_end]
        while True:
            before = list(live)
            for place in reversed(range(len(live) - 1)):
                match operation := self.operations[place]:
                    case Call():
                        live[place] = (live[place + 1] | operation.reads) - overwritten[operation]
                    case Point():
                        live[place] = (live[place + 1] - {operation.field}) | operation.reads
                    case Head(loop, exit) if loop.count:
                        live[place] = live[place + 1] | live[exit] | (loop.until.reads if loop.until else set())
                    case Head(_, exit):
                        live[place] = live[exit]
                    case Back(head):
                        live[place] = live[head]
                    case None:
                        live[place] = live[place + 1]
            if live == before:
                return [[name for name in self.plan.slots if name in fields] for fields in live]
