"""Work that is shared, while one question is answered, among plans that differ only in what no step reads.

A study's sweep, search and checks often ask for the same run, and so do many combinations of picks. Nothing here
outlives the question, and nothing is shared if a step reaches anything that could change.
"""

import hashlib
import io
import pickle
import threading
from collections.abc import Callable, Iterable, Sized
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeVar

from cachetools import LRUCache

from blastodds.kernels import job
from blastodds.kernels.dice.deck import Deck
from blastodds.kernels.dice.joint_roll import JointRoll
from blastodds.kernels.dice.rolls import Roll
from blastodds.kernels.model.bytecode.reach import reach
from blastodds.kernels.model.numbers import Row
from blastodds.kernels.model.plan_nodes import Call, walk
from blastodds.kernels.plan import Plan

T = TypeVar("T")

_KEPT = 200_000  # rows of tallies, and paths through steps
_SMALLEST = 20  # what anything counts as
_lock = threading.Lock()


@dataclass(frozen=True)
class _Contents:
    """Equal for values that no step could tell apart. Those that go by their ids are `held`, so no id comes twice."""

    digest: bytes
    held: list[object] = field(compare=False)


class _Describer(pickle.Pickler):
    """What it writes is only ever hashed."""

    held: list[object]

    def reducer_override(self, value: Any) -> Any:
        if value is tuple:
            return NotImplemented
        if isinstance(value, Row):
            return tuple, (type(value), [(name, _unlinked(cell)) for name, cell in vars(value).items()])
        if type(value) in (Fraction, Roll, JointRoll, Deck):
            return tuple, (repr(value),)
        self.held.append(value)
        return tuple, (id(value),)


def _unlinked(cell: object) -> object:
    """A cell with each row of a table that it names as that row's place, since rows may name one another."""
    if isinstance(cell, Row) and vars(cell).get("_table"):
        return vars(cell)["_table"], cell.index
    return tuple(map(_unlinked, cell)) if type(cell) is tuple else cell


def _contents(value: object) -> _Contents:
    describer = _Describer(file := io.BytesIO())
    describer.fast, describer.held = True, []  # or it would note which equal values are the same object
    describer.dump(value)
    return _Contents(hashlib.sha256(file.getvalue()).digest(), describer.held)


def _numbers_read(plan: Plan, calls: Iterable[Call]) -> dict[str, Any] | None:
    """None if nothing may be shared."""
    if job.question_cache() is None or plan.fire or plan.variant.objects:
        return None
    found = [reach(call.function) for call in calls]
    if any(one.mutable or one.foreign for one in found):
        return None
    names = frozenset(plan.variant.linked).union(*(one.loaded for one in found))
    reads_any = any(one.opaque for one in found) or not names.isdisjoint(plan.methods)
    return {name: value for name, value in vars(plan.n).items() if reads_any or name in names}


def of_plan(plan: Plan) -> object | None:
    """A key that is equal for plans that play every trial alike, or None."""
    nodes = list(walk(plan.body))
    if (read := _numbers_read(plan, (node for node in nodes if isinstance(node, Call)))) is None:
        return None
    shape = [
        node
        if isinstance(node, Call)
        else (node.kind, node.count, node.depth, node.counts, node.endless, node.until is None, len(node.body))
        for node in nodes
    ]
    handed = {table: vars(plan.n)[table] for node in nodes if isinstance(node, Call) for table in node.items if table}
    return plan.state, *plan.rows.items(), *shape, _contents(read | handed)


def of_step(plan: Plan, call: Call, items: list[Any]) -> object | None:
    """A key that is equal wherever this step, handed these items, does the same to the same state; or None."""
    read = _numbers_read(plan, [call])
    return None if read is None else (call, *plan.rows.items(), _contents((read, items)))


def _kept() -> LRUCache[object, tuple[Any, int]]:
    cache = job.question_cache()
    assert cache is not None
    if __name__ not in cache:
        cache[__name__] = LRUCache(_KEPT, lambda entry: entry[1])
    kept: LRUCache[object, tuple[Any, int]] = cache[__name__]
    return kept


def recalled(key: object) -> Any:
    with _lock:
        return _kept().get(key, (None,))[0]


def keep(key: object, found: object, size: int) -> None:
    if size <= _KEPT:
        with _lock:
            _kept()[key] = found, max(size, _SMALLEST)


def once(key: tuple[object, ...], work: Callable[[], T], rows: Callable[[T], Sized]) -> T:
    """What `work` gives, or gave before under this key. With None among its parts, it is always done afresh."""
    if any(part is None for part in key):
        return work()
    found: T | None = recalled(key)
    if found is None:
        keep(key, found := work(), len(rows(found)))
    return found
