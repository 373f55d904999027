"""The steps and loops of a plan, and the fields that they touch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from types import FunctionType
from typing import Any, TypeAlias

from blastodds.kernels.model.bytecode.reach import Reach
from blastodds.kernels.model.numbers import lending_state

Names: TypeAlias = frozenset[str]
_NOT_READ = Reach("", Names(), Names(), Names(), opaque=True, mutable=False, foreign=False)


@dataclass(frozen=True, eq=False)
class Call:
    """A step in its place, or a test, which has no `name`. `items` names the table of each `each` round it, or None."""

    function: FunctionType
    reads: Names
    writes: Names = frozenset()
    counters: Names = frozenset()  # whole numbers that it adds to without looking
    name: str = ""
    key: int = 0  # which chooses its dice
    items: tuple[str | None, ...] = ()
    reach: Reach = _NOT_READ  # the engine's own steps declare their fields, so their code is not read
    uses_rows: bool = False  # whether it may read a field that has a value for each row

    @property
    def fingerprint(self) -> str:
        return self.reach.fingerprint

    @cached_property
    def run(self) -> Callable[..., Any]:
        """What Python calls for a step or a test, so that rows can reach its state."""
        return lending_state(self.function, 2 if self.name else 1) if self.uses_rows else self.function

    @property
    def what(self) -> str:
        return f'the step "{self.function.__name__}"'

    @property
    def subject(self) -> str:
        """The same at the start of a sentence."""
        return f'The step "{self.function.__name__}"'


@dataclass(frozen=True, eq=False)
class Passes:
    """A loop in its place. `items` is what an `each` hands its steps; an `endless` loop stops only by its test."""

    kind: str
    over: str | None
    count: int
    items: Sequence[Any] | None
    depth: int
    body: tuple["Planned", ...]
    until: Call | None
    counts: str | None
    endless: bool

    @property
    def stays_if(self) -> bool:
        """The result of its test that lets a trial make the pass."""
        return self.kind == "when"

    @property
    def outline(self) -> object:
        """All that it does to a trial, apart from its test and its steps, which come after it in `walk`."""
        return self.kind, self.count, self.depth, self.counts, self.endless, self.until is None, len(self.body)

    @cached_property
    def inside(self) -> list["Planned"]:
        """What `walk` finds in it."""
        return [*filter(None, [self.until]), *walk(self.body)] if self.count else []


Planned: TypeAlias = Call | Passes


def walk(body: Sequence[Planned], *, idle: bool = False) -> Iterator[Planned]:
    """Every loop, test and step in order, but for the insides of loops with no passes unless `idle`."""
    for node in body:
        yield node
        if isinstance(node, Passes):
            yield from (*filter(None, [node.until]), *walk(node.body, idle=True)) if idle else node.inside


def calls_in(body: Sequence[Planned], *, idle: bool = False) -> list[Call]:
    return [node for node in walk(body, idle=idle) if isinstance(node, Call)]


def loops_in(body: Sequence[Planned], *, idle: bool = False) -> list[Passes]:
    return [node for node in walk(body, idle=idle) if isinstance(node, Passes)]


def reads(body: Sequence[Planned]) -> Names:
    return frozenset().union(*(call.reads for call in calls_in(body)))


def writes(body: Sequence[Planned]) -> Names:
    found = (node.writes if isinstance(node, Call) else {node.counts or ""} for node in walk(body))
    return frozenset().union(*found) - {""}


def live_fields(
    body: Sequence[Planned], later: Names, needs: Callable[[Call, Names], Names] = lambda call, live: live | call.reads
) -> list[Names]:
    """The fields whose values may yet matter before each node; and last those that matter `later`, after them all.

    `needs` gives those before a step from those after it. What matters before a loop also does after each pass.
    """
    live = [later]
    for node in reversed(body):
        if isinstance(node, Call):
            later = needs(node, later)
        elif node.count:
            later = later.union(live_fields(node.body, Names(), needs)[0], node.until.reads if node.until else ())
        live.append(later)
    return live[::-1]


def bearing_on(loop: Passes) -> tuple[tuple[Planned, ...], Names]:
    """The steps of a loop that can affect whether it ends, and the fields through which they do."""
    fields = reads([inner.until for inner in loops_in([loop]) if inner.until])
    while True:
        body = _writing(loop.body, fields)
        if reads(body) <= fields:
            return body, fields
        fields |= reads(body)


def _writing(body: Sequence[Planned], fields: Names) -> tuple[Planned, ...]:
    kept = [node for node in body if writes([node]) & fields]
    return tuple(node if isinstance(node, Call) else replace(node, body=_writing(node.body, fields)) for node in kept)
