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
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from blastodds.kernels import job
from blastodds.kernels.dice.deck import Deck
from blastodds.kernels.dice.joint_roll import JointRoll
from blastodds.kernels.dice.rolls import Roll
from blastodds.kernels.inputs.values import Choice
from blastodds.kernels.model.numbers import Row
from blastodds.kernels.model.paths import Codes
from blastodds.kernels.model.plan_nodes import Call, calls_in, walk
from blastodds.kernels.model.variant import Variant
from blastodds.kernels.plan import Plan

T = TypeVar("T")

_KEPT = 200_000  # rows of tallies, and paths through steps
_SMALLEST = 20  # what anything counts as
_lock = threading.Lock()
_contents_by_id: "WeakKeyDictionary[Variant, dict[int, _Contents]]" = WeakKeyDictionary()


@dataclass(frozen=True)
class _Contents:
    """Equal for values that no step could tell apart. Those that go by their ids are `held`, so no id comes twice."""

    digest: bytes
    held: list[object] = field(compare=False)


class _Describer(pickle.Pickler):
    """What it writes is only ever hashed. It notes which equal values are one object, which can only cost a match."""

    held: list[object]

    def reducer_override(self, value: Any) -> Any:
        if value is tuple:
            return NotImplemented
        if isinstance(value, Row):
            cells = vars(value)
            if any(issubclass(kind, Row | tuple) for kind in set(map(type, cells.values()))):
                cells = {name: _unlinked(cell) for name, cell in cells.items()}
            return tuple, (type(value), cells)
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
    describer.held = []
    describer.dump(value)
    return _Contents(hashlib.sha256(file.getvalue()).digest(), describer.held)


def _described(plan: Plan, value: object) -> object:
    """A number or a row of the plan's, as part of a key. Each of a variant's tables is gone through once."""
    if value is None or type(value) in (int, float, bool, Fraction):
        return repr(value)
    if isinstance(value, Choice):
        return type(value), value
    known = _contents_by_id.setdefault(plan.variant, {})
    if id(value) not in known:
        known[id(value)] = _contents(value)
    return known[id(value)]


def _numbers_read(plan: Plan, calls: Iterable[Call], also: Iterable[str | None] = ()) -> tuple[object, ...] | None:
    """None if nothing may be shared."""
    if job.question_cache() is None or plan.fire or plan.variant.objects:
        return None
    found = [call.reach for call in calls]
    if any(one.mutable or one.foreign for one in found):
        return None
    names = frozenset(plan.variant.linked).union(*(one.loaded for one in found))
    reads_any = any(one.opaque for one in found) or not names.isdisjoint(plan.methods)
    read = vars(plan.n).keys() if reads_any else vars(plan.n).keys() & names.union(also)
    return *plan.rows.items(), *((name, _described(plan, vars(plan.n)[name])) for name in sorted(read))


def of_plan(plan: Plan) -> object | None:
    """A key that is equal for plans that play every trial alike, or None."""
    calls = calls_in(plan.body)
    if (read := _numbers_read(plan, calls, (table for call in calls for table in call.items))) is None:
        return None
    shape = [node if isinstance(node, Call) else node.outline for node in walk(plan.body)]
    return plan.state, *((slot.name, slot.resolution) for slot in plan.outcomes), *shape, read


def of_step(plan: Plan, call: Call) -> Callable[[list[Any]], object] | None:
    """For the items that this step is handed, a key that is equal wherever it does the same to the same state."""
    if (read := _numbers_read(plan, [call])) is None:
        return None
    return lambda items: (call, read, *(_described(plan, item) for item in items))


def codes(plan: Plan) -> Codes:
    """One for a thread's plans of the same state, so that they pack a state alike. One that grows large is replaced."""
    by_state: dict[type, Codes] = job.once((Codes, threading.get_ident()), dict)
    if plan.state not in by_state or len(by_state[plan.state].listed) > _KEPT:
        by_state[plan.state] = Codes(plan.slots)
    return by_state[plan.state]


def _kept() -> LRUCache[object, tuple[Any, int]]:
    return job.once(__name__, lambda: LRUCache(_KEPT, lambda entry: entry[1]))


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
