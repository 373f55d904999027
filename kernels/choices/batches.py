"""Running a step in Python on many states at once, down every path of its dice."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from blastodds.kernels import limits
from blastodds.kernels.choices.lanes import Ints, Lanes, Split, lanes_of
from blastodds.kernels.dice.branching import Branching
from blastodds.kernels.errors import NotExact, RuleError
from blastodds.kernels.model.paths import Codes, on_path
from blastodds.kernels.model.plan_nodes import Call
from blastodds.kernels.model.state import State
from blastodds.kernels.plan import Fields, Plan

Columns = dict[str, Ints]
UNSET = -(2**63)  # the code of a field that a path leaves alone
DIRECTIONS = 72  # stand in for a scatter in any direction
_FEW = 4  # states, which are quicker one by one
_PATHS = 200_000  # through one step, from one state


class Unplannable(RuleError):
    """Best play cannot be worked out, though the rule could be played by habit."""


class Needs(BaseException):
    """A step reads these fields, or leaves them as they were, so the states before it must hold them."""


class SearchTooLarge(BaseException):
    """A limit on the size of the search has been passed. Its text says which."""


@lru_cache(maxsize=64)
def _batched(state: Any) -> type[State]:
    """The state's class, able to hold `Lanes`, and to say when a field that it was not given is read."""
    slots, whole = state._slots, plain_ints(state)

    def get(self: State, name: str) -> Any:
        if name in slots:
            raise Needs(name)
        return state.__getattr__(self, name)

    def put(self: State, name: str, value: Any) -> None:
        if type(value) is not Lanes:
            state.__setattr__(self, name, value)
        elif name in whole:
            self.__dict__[name] = value
        else:
            value.split()

    return type(state.__name__, (state,), {"__getattr__": get, "__setattr__": put})


def plain_ints(state: type[State]) -> set[str]:
    """The fields that hold one whole number, which is no Choice."""
    return {name for name, slot in state._slots.items() if slot.type == "int" and not slot.words and not slot.per}


class _Dice(Branching):
    rounded = False

    def scatter(self, distance: float, directions: int = 0) -> tuple[float, float]:
        self.rounded |= bool(distance) and not directions
        return super().scatter(distance, directions or DIRECTIONS)


class Moves(NamedTuple):
    """Each way that a step can go: from which state, with what chance, and the codes that it leaves in the fields."""

    source: Ints
    chance: NDArray[np.float64]
    codes: Ints


class _Task(NamedTuple):
    """`play` runs the step or test from one state with some dice, and gives what it left in each of the `fields`."""

    call: Call
    play: Callable[[Fields, Branching], tuple[Any, ...]]
    fields: Sequence[str]

    def too_large(self) -> SearchTooLarge:
        return SearchTooLarge(f"there are too many ways through {self.call.what}")


class BatchRunner:
    """Runs a plan's steps and tests on columns of `codes`. `rounded` says whether it met a scatter in any direction."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.rounded, self._paths = plan, False, 0
        state: type = plan.state
        self.codes, self._state, self._whole = Codes(plan.slots), _batched(state), plain_ints(plan.state)

    def step(self, call: Call, at: Sequence[int], given: Columns, count: int, fields: Sequence[str]) -> Moves:
        """Where a step leads from each of `count` states. It is told what `fields` then hold."""
        items = self.plan.handed(call, at)

        def play(start: Fields, dice: Branching) -> tuple[Any, ...]:
            return tuple(map(self.plan.after(call, dice, start, items, self._state).get, fields))

        return self._shared(_Task(call, play, fields), given, count)

    def test(
        self, call: Call, at: Sequence[int], given: Columns, count: int, read: Callable[[Any], int], *own: Any
    ) -> Ints:
        """What a function of the state gives in each of `count` states, as `read` turns it into a whole number."""
        items = self.plan.handed(call, at)

        def play(start: Fields, _: Branching) -> tuple[int]:
            return (read(call.run(self.plan.n, self.plan.holding(start, self._state), *own, *items)),)

        moves = self._shared(_Task(call, play, [""]), {name: given[name] for name in call.reads & given.keys()}, count)
        results = np.empty(count, np.int64)
        results[moves.source] = moves.codes[:, 0]
        return results

    def _shared(self, task: _Task, given: Columns, count: int) -> Moves:
        """States that agree on all that the step reads share one run of it."""
        first, which = distinct(list(given.values()), count)
        moves = self._moves(task, rows_of(given, first), len(first))
        widths = np.bincount(moves.source, minlength=len(first))
        each = widths[which]
        if each.sum() > limits.PLAN_MOVES:
            raise task.too_large()
        source = np.repeat(np.arange(count), each)
        starts = (np.cumsum(widths) - widths)[which] - (np.cumsum(each) - each)
        taken = np.argsort(moves.source, kind="stable")[np.arange(len(source)) + starts[source]]
        return Moves(source, moves.chance[taken], moves.codes[taken])

    def _moves(self, task: _Task, given: Columns, count: int) -> Moves:
        definite = [cells for name, cells in given.items() if name not in self._whole]
        waiting = _groups(np.arange(count), distinct(definite, count)[1])
        singles: list[tuple[int, ...]] = []
        chances: list[float] = []
        blocks: list[Moves] = []
        made = 0
        while waiting:
            group = waiting.pop()
            if 1 < len(group) <= _FEW:
                waiting += list(group[:, None])
                continue
            splits: list[Any] = []
            try:
                paths = self._paths_of(task, given, group, splits)
            except Split:
                paths = []
            except RuleError:
                if len(group) == 1:
                    raise
                splits.append(np.arange(len(group)) * 2 // len(group))
            if splits:
                waiting += _groups(group, splits[0])
                continue
            if (made := made + len(group) * len(paths)) > limits.PLAN_MOVES:
                raise task.too_large()
            for codes, chance in paths:
                if len(group) == 1:
                    singles.append((group[0], *codes))
                    chances.append(chance)
                else:
                    cells = np.empty((len(group), len(task.fields)), np.int64)
                    for place, code in enumerate(codes):
                        cells[:, place] = code
                    blocks.append(Moves(group, np.full(len(group), chance), cells))
        rows = np.array(singles, np.int64).reshape(len(singles), 1 + len(task.fields))
        blocks.append(Moves(rows[:, 0], np.array(chances), rows[:, 1:]))
        return Moves(*(np.concatenate(part) for part in zip(*blocks, strict=True)))

    def _paths_of(self, task: _Task, given: Columns, group: Ints, splits: list[Any]) -> list[tuple[Any, float]]:
        """The codes that each path leaves, and its chance."""
        start = {
            name: lanes_of(cells[group], splits)
            if name in self._whole and len(group) > 1
            else self.codes.value(name, int(cells[group[0]]))
            for name, cells in given.items()
        }
        play, alike = partial(task.play, start), defaultdict[tuple[Any, ...], float](float)
        unlike, dice, most = [], _Dice(), min(self._paths + _PATHS, limits.PLAN_PATHS)
        for _ in dice.paths():
            self._paths += 1
            if self._paths > most:
                raise task.too_large()
            try:
                left = on_path(task.call, play, dice)
            except NotExact:
                raise Unplannable(
                    f"Best play needs rolls that can be counted, and {task.call.what} has one that cannot, such as "
                    "dice.uniform(). Roll a die with many sides in its place, or use dice.scatter."
                ) from None
            if left is None:
                continue
            codes = tuple(
                UNSET if value is None else value.cells if type(value) is Lanes else self.codes.code(name, value)
                for name, value in zip(task.fields, left, strict=True)
            )
            if any(type(value) is Lanes for value in left):
                unlike.append((codes, dice.weight / dice.total))
            else:
                alike[codes] += dice.weight / dice.total
        self.rounded |= dice.rounded
        return [*alike.items(), *unlike]


def distinct(columns: Sequence[Ints], count: int) -> tuple[Ints, Ints]:
    """The first row of each kind, and each row's kind."""
    code, size = np.zeros(count, np.int64), 1
    for cells in columns if count > 1 else ():
        low, span = int(cells.min()), int(cells.max()) - int(cells.min()) + 1
        if size * span >= 2**62:
            code, cells = (np.unique(part, return_inverse=True)[1] for part in (code, cells))
            size, low, span = count, 0, count
        if span > 1:
            code, size = code * span + (cells - low), size * span
    if size == 1:
        return np.zeros(min(count, 1), np.int64), code
    _, first, which = np.unique(code, return_index=True, return_inverse=True)
    return first, which


def _groups(members: Ints, by: NDArray[Any]) -> list[Ints]:
    if len(members) < 2:
        return [members]
    order = np.argsort(by, kind="stable")
    return np.split(members[order], np.flatnonzero(by[order][1:] != by[order][:-1]) + 1)


def rows_of(columns: Mapping[str, Ints], wanted: NDArray[Any] | slice) -> Columns:
    return {name: cells[wanted] for name, cells in columns.items()}


def joined(parts: Sequence[Columns], names: Iterable[str]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in names}
