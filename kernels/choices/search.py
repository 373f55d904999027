"""Finding the graph of a rule with decisions, a batch of states at a time."""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np
from scipy.sparse import csr_array

from blastodds.kernels import limits
from blastodds.kernels.choices.batches import (
    UNSET,
    BatchRunner,
    Columns,
    Needs,
    SearchTooLarge,
    Unplannable,
    distinct,
    joined,
    rows_of,
)
from blastodds.kernels.choices.declared import word_of
from blastodds.kernels.choices.flow import Back, Flow, Head, Point
from blastodds.kernels.choices.graph import Floats, Graph, Stage
from blastodds.kernels.choices.lanes import Ints
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.model.expressions import ENDINGS, Expression
from blastodds.kernels.model.plan_nodes import Call

Passing = tuple[tuple[int, int], ...]  # for each loop that a place is in: the place of its head, and which pass
_BATCH = 100_000  # states moved at once
_SAMPLE = 200_000  # states looked at, to say which fields make them many


@dataclass(eq=False)
class _Place:
    at: int
    passing: Passing
    known: dict[bytes, int] = field(default_factory=dict)
    waiting: list[tuple[Ints, Columns]] = field(default_factory=list)
    done: list[tuple[Any, ...]] = field(default_factory=list)


class Search:
    """Finds the graph a few passes at a time. It raises `Needs` if a field was wrongly taken to be overwritten."""

    def __init__(self, flow: Flow, aims: Mapping[str, Expression], overwritten: dict[Call, frozenset[str]]) -> None:
        self.flow, self.plan, self.aims, self._overwritten = flow, flow.plan, aims, overwritten
        self.runner, self._scores = BatchRunner(flow.plan), flow.scores(aims)
        self.codes = self.runner.codes
        self._slopes = {name: np.array([float(aim.slope(name) or 0) for aim in aims.values()]) for name in self._scores}
        counted = {name for aim in aims.values() for name in aim.outcomes} - {*self._scores, *ENDINGS}
        self.live = flow.live(frozenset(counted), overwritten)
        self._places: dict[tuple[int, ...], _Place] = {}
        self._queue: list[tuple[int, ...]] = []  # the places with states waiting, earliest in the trial first
        self._next: list[tuple[int, ...]] = []  # those that wait for the next pass of an open-ended loop
        self._now: tuple[int, ...] = ()
        self._size = self._situations = self._moves = self._passes = 0
        self._ends: list[tuple[Ints, Floats]] = []
        self.is_cyclic = False
        self._total: float | None = None  # of the aims, at the first end found
        self._must_oppose = any(loop.endless for point in flow.points if not point.is_forced for loop in point.loops)
        self._check_opposite(len(aims) <= 2 and not any(slopes.sum() for slopes in self._slopes.values()))
        start = self.plan.start()
        self._arrive(0, (), {name: np.array([self.codes.code(name, start[name])]) for name in self.live[0]}, 1)

    def run(self, passes: int) -> Graph:
        """Go on until every state is found, or an open-ended loop has been gone round so many times."""
        try:
            while self._queue or (self._next and self._passes < passes):
                if not self._queue:
                    self._queue, self._next, self._passes = sorted(self._next), [], self._passes + 1
                self._now = heapq.heappop(self._queue)
                self._follow(self._places[self._now])
        except SearchTooLarge as error:
            raise self.refusal(str(error)) from None
        return self._graph()

    def _follow(self, place: _Place) -> None:
        waiting, place.waiting = place.waiting, []
        ids = np.concatenate([some for some, _ in waiting])
        columns = joined([some for _, some in waiting], self.live[place.at])
        operation = self.flow.operations[place.at]
        for batch in (slice(start, start + _BATCH) for start in range(0, len(ids), _BATCH)):
            if isinstance(operation, Point):
                self._decide(place, operation, ids[batch], rows_of(columns, batch))
            else:
                assert not isinstance(operation, Head | Back)  # states pass straight through those
                self._step(place, operation, ids[batch], rows_of(columns, batch))

    def _rows(self, passing: Passing) -> list[int]:
        """The index in each `each` round a place."""
        heads = [(self.flow.operations[head], index) for head, index in passing]
        return [index for head, index in heads if isinstance(head, Head) and head.loop.items is not None]

    def _step(self, place: _Place, call: Call | None, ids: Ints, columns: Columns) -> None:
        count, later = len(ids), self.live[place.at + 1]
        source, chance, gains = np.arange(count), np.ones(count), np.zeros((count, len(self.aims)))
        scores = [name for name in self._scores if call and name in call.counters and self._slopes[name].any()]
        if call and (fields := [name for name in later if name in call.writes] + scores):
            given = {name: cells for name, cells in columns.items() if name in call.reads}
            given |= {name: np.zeros(count, np.int64) for name in call.counters}
            try:
                source, chance, codes = self.runner.step(call, self._rows(place.passing), given, count, fields)
            except Needs as needs:
                self._keep(call, needs.args)
            columns, gains = rows_of(columns, source), np.zeros((len(source), len(self.aims)))
            written = dict(zip(fields, codes.T, strict=True))
            if kept := [name for name in written.keys() - {*columns, *scores} if (written[name] == UNSET).any()]:
                self._keep(call, kept)
            for name, cells in written.items():
                if name in scores:
                    gains += np.outer(cells, self._slopes[name])
                elif name in call.counters:
                    columns[name] = columns[name] + cells
                else:
                    columns[name] = np.where(cells == UNSET, columns.get(name, cells), cells)
        self._moves += len(source)
        if self._moves > limits.PLAN_MOVES:
            raise SearchTooLarge(f"there are over {limits.PLAN_MOVES:,} moves from one state to the next")
        targets = self._arrive(place.at + 1, place.passing, columns, len(source), gains)
        means = np.array([np.bincount(source, chance * gain, count) for gain in gains.T]).reshape(-1, count)
        place.done.append((ids, np.bincount(source, minlength=count), targets.astype(np.int32), chance, means))

    def _keep(self, call: Call, fields: Sequence[str]) -> NoReturn:
        """Start the search again, with the states before this step holding these fields."""
        if self._overwritten[call].isdisjoint(fields):
            raise Unplannable(
                f'It cannot be told how {call.what} uses "{fields[0]}". Read it plainly, as s.{fields[0]}.'
            )
        self._overwritten[call] -= set(fields)
        raise Needs

    def _decide(self, place: _Place, point: Point, ids: Ints, columns: Columns) -> None:
        count, slot, at = len(ids), self.plan.slots[point.field], self._rows(place.passing)
        options = np.array(list(point.options))
        is_open = np.ones((count, len(options)), bool)
        if point.allowed:
            for column, option in enumerate(point.options):
                is_open[:, column] = self.runner.test(point.allowed, at, columns, count, bool, slot.checked(option))
        if not is_open.any(axis=1).all():
            where = self.words(rows_of(columns, is_open.sum(axis=1) == 0))
            raise RuleError(f'No option of "{point.field}" is allowed{where}. Allow at least one in every situation.')
        if point.habit is not None:
            habit: Any = point.habit
            if isinstance(habit, Call):
                habit = self.runner.test(habit, at, columns, count, lambda option: _as_option(point, option))[:, None]
            usual = is_open & (options == habit)
            is_open = np.where(usual.any(axis=1, keepdims=True), usual, is_open)
        rows, chosen = np.nonzero(is_open)
        after = rows_of(columns, rows) | {point.field: options[chosen]}
        menu = np.full(is_open.shape, -1)
        menu[rows, chosen] = self._added(self._place(place.at + 1, place.passing), after, len(rows))
        numbers = {name: number for number, name in enumerate(self.aims)}
        side = np.full(count, numbers.get(point.sides[0], 0))
        if point.by_field:
            for value, name in self.plan.slots[point.by_field].words:
                side[columns[point.by_field] == value] = numbers.get(name, 0)
        place.done.append((ids, columns, menu, side))

    def _arrive(self, at: int, passing: Passing, columns: Columns, count: int, gains: Floats | None = None) -> Ints:
        """The nodes that states come to, through any loops' tests. What loops add to scores is added to `gains`."""
        ids, rows = np.empty(count, np.int64), np.arange(count)
        going = [(at, passing, columns, rows)]
        while going:
            at, passing, columns, rows = going.pop()
            operation, index = self.flow.operations[at], 0
            if isinstance(operation, Back):
                (at, index), passing = passing[-1], passing[:-1]
                operation, index = self.flow.operations[at], index + 1
            if not isinstance(operation, Head):
                ids[rows] = self._found(self._place(at, passing), columns, len(rows))
                continue
            loop = operation.loop
            over = np.full(len(rows), index >= loop.count and not loop.endless)
            if loop.until and not over.all():
                where = self._rows((*passing, (at, index)))
                over = self.runner.test(loop.until, where, columns, len(rows), bool) != loop.stays_if
            if over.any():
                going.append((operation.exit, passing, rows_of(columns, over), rows[over]))
            if not over.all():
                columns, rows = rows_of(columns, ~over), rows[~over]
                if loop.counts in self._scores and gains is not None:
                    gains[rows] += self._slopes[loop.counts]
                elif loop.counts and loop.counts in columns:
                    columns[loop.counts] += 1
                self.is_cyclic |= loop.endless
                going.append((at + 1, (*passing, (at, 0 if loop.endless else index)), columns, rows))
        return ids

    def _place(self, at: int, passing: Passing) -> _Place:
        if (key := _order(at, passing)) not in self._places:
            self._places[key] = _Place(at, passing)
        return self._places[key]

    def _found(self, place: _Place, columns: Columns, count: int) -> Ints:
        """Each state's node, which is new unless the state has been here before."""
        fields = self.live[place.at]
        first, which = distinct([columns[name] for name in fields], count)
        rows = np.stack([columns[name][first] for name in fields] or [first], axis=1)
        keys = rows.view(f"V{rows.shape[1] * 8}").ravel().tolist()
        ids = np.array([place.known.get(key, -1) for key in keys])
        if len(new := np.flatnonzero(ids < 0)):
            ids[new] = self._added(place, {name: columns[name][first[new]] for name in fields}, len(new))
            place.known.update(zip(map(keys.__getitem__, new.tolist()), ids[new].tolist(), strict=True))
        return ids[which]

    def _added(self, place: _Place, columns: Columns, count: int) -> Ints:
        ids, self._size = np.arange(self._size, self._size + count), self._size + count
        if place.at == len(self.flow.operations) - 1:
            self._ends.append((ids, self._payoffs(columns, count)))
        else:
            if not place.waiting:
                key = _order(place.at, place.passing)
                heapq.heappush(self._queue if key > self._now else self._next, key)
            place.waiting.append((ids, columns))
            self._situations += count if isinstance(self.flow.operations[place.at], Point) else 0
            if self._situations > limits.SITUATIONS:
                raise SearchTooLarge(f"there are over {limits.SITUATIONS:,} situations to decide in")
        if self._size > limits.PLAN_STATES:
            raise SearchTooLarge(f"there are over {limits.PLAN_STATES:,} states")
        return ids

    def _payoffs(self, columns: Columns, count: int) -> Floats:
        slots, payoffs = self.plan.slots, np.empty((len(self.aims), count))
        row: dict[str, Any] = dict.fromkeys(ENDINGS, False) | {name: slots[name].default for name in self._scores}
        for place in range(count):
            for name, cells in columns.items():
                row[name] = slots[name].value(slots[name].code(self.codes.value(name, int(cells[place]))))
            payoffs[:, place] = [aim(row) for aim in self.aims.values()]
        self._total = payoffs[:, 0].sum() if self._total is None else self._total
        self._check_opposite(np.allclose(payoffs.sum(axis=0), self._total, rtol=0, atol=1e-13 * np.abs(payoffs).max()))
        return payoffs

    def _check_opposite(self, are_opposite: bool) -> None:
        if self._must_oppose and len(self.aims) > 1 and not are_opposite:
            wanted = listed(f'{side} wants "{aim.text}"' for side, aim in self.aims.items())
            raise Unplannable(
                f"Decisions in an open-ended loop need one side, or two with opposite measures, but {wanted}. Make "
                "the second measure minus the first, or give the loop a limit with times=…."
            )

    def _graph(self) -> Graph:
        stages, gains = [], np.zeros((len(self.aims), self._size))
        for _, place in sorted(self._places.items()):
            if not place.done:
                continue
            ids, *parts = zip(*place.done, strict=True)
            stage, operation = Stage(np.concatenate(ids)), self.flow.operations[place.at]
            if isinstance(operation, Point):
                stage.point, stage.columns = operation, joined(parts[0], self.live[place.at])
                stage.passes = {name: place.passing[one.depth][1] + 1 for name, one in operation.counted_loops.items()}
                stage.menu, stage.side = np.concatenate(parts[1]), np.concatenate(parts[2])
            else:
                widths, targets, chances = map(np.concatenate, parts[:3])
                starts = np.concatenate([[0], np.cumsum(widths)]).astype(np.int32)
                stage.moves = csr_array((chances, targets, starts), shape=(len(stage.ids), self._size))
                gains[:, stage.ids] = np.concatenate(parts[3], axis=1)
            stages.append(stage)
        none = np.zeros(0, np.int64)
        ends = np.concatenate([none, *(ids for ids, _ in self._ends)])
        payoffs = np.concatenate([np.zeros((len(self.aims), 0)), *(some for _, some in self._ends)], axis=1)
        frontier = np.concatenate([none, *(ids for place in self._places.values() for ids, _ in place.waiting)])
        return Graph(self._size, stages, ends, payoffs, gains, frontier, self.is_cyclic)

    def words(self, columns: Columns) -> str:
        """The first of some states, as in " when pot is 0 and mover is first"."""
        slots = self.plan.slots
        told = [f"{name} is {word_of(slots[name], self.codes.value(name, int(c[0])))}" for name, c in columns.items()]
        return f" when {listed(told)}" if told else ""

    def refusal(self, why: str) -> Unplannable:
        """It names the fields that take most values."""
        counts: dict[str, int] = {}
        for place in sorted(self._places.values(), key=lambda place: -len(place.known))[:3]:
            keys = list(place.known)[:: 1 + len(place.known) // _SAMPLE]
            if keys and (fields := self.live[place.at]):
                rows = np.frombuffer(b"".join(keys), np.int64).reshape(len(keys), -1)
                for name, cells in zip(fields, rows.T, strict=True):
                    counts[name] = max(counts.get(name, 0), len(np.unique(cells)))
        most = sorted((name for name in counts if counts[name] > 2), key=lambda name: -counts[name])[:4]
        named = listed(f'"{name}" ({counts[name]:,} values or more)' for name in most)
        cure = f"What makes them many is {named}. Cap these, count in coarser steps" if most else "Split it up"
        return Unplannable(
            f"Best play cannot be worked out: {why}. {cure}, or set a field back to 0 once it is done with."
        )


def _order(at: int, passing: Passing) -> tuple[int, ...]:
    """Sorts places into the order in which a trial meets them."""
    return *(number for pair in passing for number in pair), at


def _as_option(point: Point, given: Any) -> int:
    if not isinstance(given, int | np.integer | np.bool_) or int(given) not in point.options:
        raise RuleError(f'it gives {shown(given)}, which is no option of "{point.field}". Return one, as in Act.HOLD')
    return int(given)
