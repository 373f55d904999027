"""The steps and loops of a plan, and the fields that they touch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from types import FunctionType
from typing import Any, TypeAlias

from blastodds.kernels.model.numbers import lending_state


@dataclass(frozen=True, eq=False)
class Call:
    """A step, or the test of a loop, in its place. `items` names the table of each `each` round it, or has None."""

    function: FunctionType
    name: str
    key: int
    items: tuple[str | None, ...]
    fingerprint: str
    reads: frozenset[str]
    writes: frozenset[str]
    counters: frozenset[str]  # whole numbers that it adds to without looking
    uses_rows: bool = False  # whether it may read a field that has a value for each row

    @cached_property
    def run(self) -> Callable[..., Any]:
        """What Python calls for a step or a test, so that rows can reach its state."""
        return lending_state(self.function, 2 if self.name else 1) if self.uses_rows else self.function

    @property
    def what(self) -> str:
        return f'the step "{self.function.__name__}"'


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


def reads(body: Sequence[Planned]) -> frozenset[str]:
    return frozenset().union(*(node.reads for node in walk(body) if isinstance(node, Call)))


def writes(body: Sequence[Planned]) -> frozenset[str]:
    found = (node.writes if isinstance(node, Call) else {node.counts or ""} for node in walk(body))
    return frozenset().union(*found) - {""}


def bearing_on(loop: Passes) -> tuple[tuple[Planned, ...], frozenset[str]]:
    """The steps of a loop that can affect whether it ends, and the fields through which they do."""
    fields = reads([node.until for node in walk([loop]) if isinstance(node, Passes) and node.until])
    while True:
        body = _writing(loop.body, fields)
        if reads(body) <= fields:
            return body, fields
        fields |= reads(body)


def _writing(body: Sequence[Planned], fields: frozenset[str]) -> tuple[Planned, ...]:
    kept = [node for node in body if writes([node]) & fields]
    return tuple(node if isinstance(node, Call) else replace(node, body=_writing(node.body, fields)) for node in kept)
