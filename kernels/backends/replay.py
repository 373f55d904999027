"""The third way to run a rule: one trial in Python, with the simulation's own dice, noting every roll."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, TypeVar

from blastodds.kernels import job, limits
from blastodds.kernels.backends.outside import Guard
from blastodds.kernels.dice.deck import Deck
from blastodds.kernels.dice.joint_roll import JointRoll
from blastodds.kernels.dice.rolls import Drawn, Table
from blastodds.kernels.dice.stream import Dice, block_key, mix, path_into, stream
from blastodds.kernels.errors import counted
from blastodds.kernels.fire.pieces import Blaze, Piece
from blastodds.kernels.fire.reference import CATCHES, TRIES, Fire, position
from blastodds.kernels.fire.steps import FireCall
from blastodds.kernels.inputs.values import Choice, simplest
from blastodds.kernels.model.plan_nodes import Call, Passes, Planned
from blastodds.kernels.model.step_errors import blamed_on, fault
from blastodds.kernels.plan import Plan

T = TypeVar("T")


def words(value: object) -> str:
    if isinstance(value, Choice):
        return value.word
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{round(value, 4) + 0:g}" if isinstance(value, float) else str(value)


class Telling(Dice):
    """Dice that say what they rolled."""

    def __init__(self, key: int, trial: int) -> None:
        super().__init__(key, trial)
        self.told: list[str] = []
        self._faces: list[int] = []

    def _tell(self, roll: Callable[[], T], said: Callable[[T], str]) -> T:
        """Roll, and say it once, in place of what the rolls inside it said."""
        before, self._faces = len(self.told), []
        result = roll()
        self.told[before:] = [said(result)]
        return result

    def _die(self, sides: int) -> int:
        self._faces.append(super()._die(sides))
        return self._faces[-1]

    def _thrown(self, count: int, sides: int) -> str:
        total = f" = {sum(self._faces)}" if count != 1 else ""
        return f"{count if count != 1 else ''}D{sides} rolls {' + '.join(map(str, self._faces))}{total}"

    def _check(self, count: int, sides: int, need: str) -> Callable[[bool], str]:
        return lambda passed: f"{self._thrown(count, sides)}, needing {need}: {'passes' if passed else 'fails'}"

    def d(self, sides: int) -> int:
        return self._tell(lambda: Dice.d(self, sides), lambda _: self._thrown(1, sides))

    def roll(self, count: int, sides: int) -> int:
        return self._tell(lambda: Dice.roll(self, count, sides), lambda _: self._thrown(count, sides))

    def pool(self, count: int, sides: int) -> list[int]:
        return self._tell(lambda: Dice.pool(self, count, sides), lambda _: self._listed(count, sides))

    def successes(self, count: int, sides: int, need: int) -> int:
        return self._tell(
            lambda: Dice.successes(self, count, sides, need),
            lambda passed: f"{self._listed(count, sides)}, needing {need} or more: {passed} of {count}",
        )

    def _listed(self, count: int, sides: int) -> str:
        return f"{count}D{sides} rolls {', '.join(map(str, sorted(self._faces, reverse=True))) or 'nothing'}"

    def at_most(self, count: int, sides: int, need: int) -> bool:
        return self._tell(lambda: Dice.at_most(self, count, sides, need), self._check(count, sides, f"{need} or less"))

    def at_least(self, count: int, sides: int, need: int) -> bool:
        return self._tell(lambda: Dice.at_least(self, count, sides, need), self._check(count, sides, f"{need} or more"))

    def chance(self, chance: float) -> bool:
        if chance in (0, 1):
            self._bits()
            return bool(chance)
        return self._tell(
            lambda: Dice.chance(self, chance),
            lambda passed: f"a chance of {simplest(chance)} {'comes up' if passed else 'does not come up'}",
        )

    def binomial(self, count: int, chance: float) -> int:
        return self._tell(
            lambda: Dice.binomial(self, count, chance),
            lambda passed: f"a chance of {simplest(chance)} comes up in {passed} of {count}",
        )

    def draw(self, roll: Drawn[T]) -> T:
        name = f"{roll.roll} on {roll.name.partition(',')[0]}" if isinstance(roll, Table) else str(roll)
        said: Callable[[Any], str] = roll.row_in_words if isinstance(roll, JointRoll) else words
        return self._tell(lambda: Dice.draw(self, roll), lambda result: f"{name} gives {said(result)}")

    def draw_at_most(self, roll: Drawn[int], need: int) -> bool:
        passed = self.draw(roll) <= need
        is_sure = need > max(total for total, _ in roll.odds[0])
        self.told[-1] += f"{'' if is_sure else f', needing {need} or less'}: {'passes' if passed else 'fails'}"
        return passed

    def deal(self, deck: Deck, dealt: int) -> tuple[int, int]:
        left = deck.left(dealt)
        source = f"the {counted(left, 'card')} left" if left else "the deck, shuffled afresh"
        return self._tell(lambda: Dice.deal(self, deck, dealt), lambda taken: f"{taken[0]} is dealt from {source}")

    def uniform(self) -> float:
        return self._tell(super().uniform, lambda drawn: f"a draw from 0 to 1 gives {drawn:.4f}")

    def scatter(self, distance: float, directions: int = 0) -> tuple[float, float]:
        def said(move: tuple[float, float]) -> str:
            way = f"direction {self._faces[0]} of {directions}" if directions else "a random direction"
            return f"it scatters {words(float(distance))} in {way}, by ({words(move[0])}, {words(move[1])})"

        return self._tell(lambda: Dice.scatter(self, distance, directions), said)


@dataclass(frozen=True)
class Moment:
    """One run of one step: where in the loops, what it rolled, and the fields that it changed."""

    where: tuple[str, ...]
    step: str
    rolls: tuple[str, ...]
    changes: dict[str, Any]


class _Unfinished(Exception):
    pass


class Replay:
    """Plays a trial. An open-ended loop is given up after `passes`, and `finished` is then False.

    Several replays may share a `guard`, whose owner then checks it at the end.
    """

    def __init__(
        self,
        plan: Plan,
        trial: int,
        seed: int,
        *,
        passes: int | None = None,
        telling: bool = True,
        guard: Guard | None = None,
    ) -> None:
        self._guard = guard or Guard(plan)
        self.plan, self._passes, self._telling = plan, passes, telling
        self._trial, self._key = trial, block_key(seed, trial)
        self._state = plan.holding(plan.start())
        self.moments: list[Moment] = []
        self.fires: list[Fire] = []  # of a rule that spreads: as each turn begins, and at the end
        try:
            with job.interruptible():
                self._run(plan.body, 0, (), ())
            self.finished = True
        except _Unfinished:
            self.finished = False
        if guard is None:
            self._guard.check_unchanged()
        self.fields: dict[str, Any] = self._state.__dict__
        if plan.fire:
            self.fires.append(plan.fire.burning.fires[self.fields["_fire"]])
            self.fields["_fire"] = 0  # it means nothing outside this plan

    def _run(self, body: Sequence[Planned], path: int, items: tuple[Any, ...], where: tuple[str, ...]) -> None:
        for node in body:
            if isinstance(node, FireCall) and node.rolls:
                self._spread(node, path, where)
            elif isinstance(node, Call):
                self._step(node, path, items, where)
            else:
                self._loop(node, path, items, where)

    def _call(self, call: Call, dice: Dice, items: tuple[Any, ...]) -> None:
        try:
            call.run(dice, self.plan.n, self._state, *items)
        except Exception as error:
            raise fault(call.what, error) from error

    def _step(self, call: Call, path: int, items: tuple[Any, ...], where: tuple[str, ...]) -> None:
        key = self._key + mix(call.key + path)
        if call in self._guard.foreign:

            @blamed_on(call.what)
            def on_a_copy() -> object:
                return self.plan.after(call, Dice(key, self._trial), vars(self._state), list(items))

            self._guard.check_repeats(call, on_a_copy(), on_a_copy)
        if not self._telling:
            self._call(call, Dice(key, self._trial), items)
            return
        dice, before = Telling(key, self._trial), self._cells(call)
        self._call(call, dice, items)
        self._note(call, where, dice.told, before)

    def _note(self, call: Call, where: tuple[str, ...], told: Sequence[str], before: dict[str, Any]) -> None:
        changes = {name: value for name, value in self._cells(call).items() if value != before[name]}
        if isinstance(call, FireCall):
            changes = {name: value for name, value in changes.items() if self.plan.slots[name].is_outcome}
        if told or changes:
            self.moments.append(Moment(where, call.function.__name__, tuple(told), changes))

    def _spread(self, call: FireCall, path: int, where: tuple[str, ...]) -> None:
        assert self.plan.fire and isinstance(self._state, Blaze)
        fire, ground, key, before = self.plan.fire, self.plan.fire.ground, mix(call.key + path), self._cells(call)

        def ask(roll: int, *pieces: Piece) -> int:
            source, target = (int(ground.keys[pieces[end].index]) for end in (0, -1))
            its_key = self._key + stream(key, position(roll, source, target))
            dice = (Telling if self._telling else Dice)(its_key, self._trial)
            result = fire.roll(call.rolls, dice, roll, *pieces)
            if call.rolls[roll] in self._guard.foreign:
                self._guard.check_repeats(
                    call.rolls[roll], result, lambda: fire.roll(call.rolls, Dice(its_key, self._trial), roll, *pieces)
                )
            if isinstance(dice, Telling) and (dice.told or roll != TRIES or result):
                labels = [ground.label(piece.index) for piece in pieces]
                step = " ".join([labels[0], ("tries", "is reached", "burns")[roll], *labels[1:]])
                self.moments.append(Moment(where, step, (*dice.told, _verdict(roll, result, pieces[0])), {}))
            return result

        fire.burning.turn(self._state, ask)
        self._note(call, where, (), before)

    def _cells(self, call: Call) -> dict[str, Any]:
        cells: dict[str, Any] = {}
        for name, value in self._state.__dict__.items():
            if name in call.writes and isinstance(value, list):
                cells |= {f"{name}[{row}]": cell for row, cell in zip(self._row_names(name), value, strict=True)}
            elif name in call.writes:
                cells[name] = dict(self.plan.slots[name].words).get(value, value)
        return cells

    def _row_names(self, field: str) -> Sequence[object]:
        """The names of a per-row field's rows, if each has one of its own, or else their indices."""
        rows = vars(self.plan.n).get(self.plan.slots[field].per or "")
        names = [getattr(row, "name", "") for row in rows] if isinstance(rows, tuple) else []
        return names if len(set(names) - {""}) == self.plan.rows[field] else range(self.plan.rows[field])

    def _loop(self, loop: Passes, path: int, items: tuple[Any, ...], where: tuple[str, ...]) -> None:
        count = min(loop.count, self._passes or loop.count) if loop.endless else loop.count
        for index in range(count + loop.endless):
            if loop.until and self._guard.tested(loop.until, vars(self._state), items) != loop.stays_if:
                return
            if index == count:
                raise _Unfinished
            if self.plan.fire and loop is self.plan.turns:
                self.fires.append(self.plan.fire.burning.fires[self._state.__dict__["_fire"]])
            if loop.counts:
                self._state.__dict__[loop.counts] += 1
            inside = items if loop.items is None else (*items, loop.items[index])
            place = where if loop.kind == "when" else (*where, _label(loop, index))
            self._run(loop.body, path_into(path, loop.count, index), inside, place)


def _verdict(roll: int, result: int, piece: Piece) -> str:
    if roll == TRIES:
        return "it gets there" if result else "it falls short"
    if roll == CATCHES:
        return f"it catches at strength {result}" if result >= 0 else "it does not catch"
    return "its fuel is spent" if piece.fuel == 1 else f"strength {result}" if result >= 0 else "it goes out"


def _label(loop: Passes, index: int) -> str:
    name = getattr(loop.items[index], "name", "") if loop.items else ""
    return str(name) or f"{(loop.over or loop.counts or 'rounds').removesuffix('s')} {index + 1}"


def final_fields(plan: Plan, trials: Iterable[int], seed: int, passes: int) -> list[dict[str, Any]]:
    """The state at the end of each trial."""
    guard = Guard(plan)
    ends = [Replay(plan, trial, seed, passes=passes, telling=False, guard=guard).fields for trial in trials]
    guard.check_unchanged()
    return ends


def rehearse(plan: Plan, trials: int, seconds: float) -> None:
    """Play some trials in Python, and raise any mistake that they run into. The first is always played."""
    if plan.fire and len(plan.fire.ground) > limits.ROWS:
        return
    deadline = time.perf_counter() + seconds
    final_fields(plan, takewhile(lambda trial: trial == 0 or time.perf_counter() < deadline, range(trials)), 0, 20)
