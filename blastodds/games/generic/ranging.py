"""Shots that depend on earlier ones: ranging in over several turns, and a barrage that follows its first shot."""

from collections.abc import Iterator

import blastodds as bo
from blastodds.games.generic.drifting import Drift, Landing, drift_by, is_on_aim


class Ranging(Drift):
    turns: int = bo.set_up(
        1, "Turns of firing at figures that stay where they are", low=1, high=100, says="it fires for {} turn{s}"
    )
    hit_by_turn: list[bo.Chance] = bo.set_up(
        [],
        "In place of hit, turn by turn; the last entry goes on",
        label="chance to hit by turn",
        says="turn by turn it needs {}",
    )
    stays_on: bool = bo.set_up(
        False,
        "A turn after one on target cannot miss",
        label="staying on target",
        says={True: "once on target it stays so", False: "every turn can miss"},
    )
    barrage: bool = bo.set_up(
        False,
        "A turn's later shots scatter from where its first landed",
        says={True: "later shots follow the first", False: "each shot is aimed by itself"},
    )
    barrage_hit: bo.Chance | None = bo.set_up(None, "Chance that a later shot lands on the first; with none, as hit")
    barrage_drift: bo.Roll | None = bo.set_up(None, "How far a later shot scatters, not reduced; with none, as drift")

    chances: list[bo.Chance] = bo.derived()  # of staying on the aim, by turn
    later_chances: list[bo.Chance] = bo.derived()  # the same for a turn's later shots
    locks_later_shots: bool = bo.derived()
    drifts: list[bo.Roll] = bo.derived()  # of a turn's first shot, and of its later ones
    later_reduce: float = bo.derived()
    linked: bool = bo.derived()
    unlinked: bool = bo.derived()

    def prepare(self) -> None:
        super().prepare()
        self.barrage = self.barrage and self.shots > 1
        self.linked = self.barrage or self.turns > 1
        self.unlinked = not self.linked
        listed = self.hit_by_turn or [self.hit]
        self.hit = listed[0]
        self.chances = [listed[min(turn, len(listed) - 1)] for turn in range(self.turns)]
        self.later_chances, self.locks_later_shots = self.chances, True
        self.drifts, self.later_reduce = [self.drift] if self.linked else [], self.reduce
        if self.barrage and self.barrage_hit is not None:
            self.later_chances, self.locks_later_shots = [self.barrage_hit] * self.turns, False
        if self.barrage and self.barrage_drift is not None:
            self.drifts, self.later_reduce = [self.drift, self.barrage_drift], 0.0

    def cannot_matter(self) -> Iterator[str]:
        yield from super().cannot_matter()
        yield "hit" if self.hit_by_turn else "hit_by_turn"
        if self.turns == 1:
            yield "stays_on"
        if self.shots == 1:
            yield "barrage"
        if not self.barrage:
            yield from ("barrage_hit", "barrage_drift")
        later_shots_miss = self.barrage and min(self.later_chances) < 1
        if min(self.chances) == 1 and not (later_shots_miss and self.barrage_drift is None):
            yield from ("drift", "reduce")
        if min(self.chances) == 1 and not later_shots_miss:
            yield from ("drift_step", "directions", "scatters", "max_drift", "max_drift_share", "distance")

    def furthest(self) -> float:
        """How far from the aim a shot can land."""
        first = self.scatters * max(self.drift.totals[-1] * self.drift_step - self.reduce, 0)
        if not self.barrage:
            return min(first, self.cap)
        later = self.scatters * max(self.drifts[-1].totals[-1] * self.drift_step - self.later_reduce, 0)
        return min(first, self.cap) + min(later, self.cap)


class Salvo(Landing):
    turn: int = bo.scratch(0)
    found_range: bool = bo.scratch(False)
    ranged_in: bool = bo.scratch(False)  # found in an earlier turn
    first_x: float = 0  # a barrage's first shot, from the aim
    first_y: float = 0


def fire_linked(dice: bo.Dice, n: Ranging, s: Salvo, shot: int) -> None:
    if shot == 0:
        s.turn, s.ranged_in, s.first_x, s.first_y = s.turn + 1, s.found_range, 0.0, 0.0
    stays = dice.chance(n.chances[s.turn - 1] if shot == 0 else n.later_chances[s.turn - 1])
    s.missed = not (stays | (s.ranged_in & ((shot == 0) | n.locks_later_shots)))
    s.x, s.y, s.moved, s.off_x, s.off_y = n.aim_x, n.aim_y, 0.0, s.first_x, s.first_y


def roll_linked_drift(dice: bo.Dice, n: Ranging, s: Salvo, shot: int, scatter: int) -> None:
    drift_by(dice, n, s, n.drifts[min(shot, len(n.drifts) - 1)], n.reduce if shot == 0 else n.later_reduce)


def spot(dice: bo.Dice, n: Ranging, s: Salvo, shot: int) -> None:
    """Only the first shot of a barrage finds the range, as the rest are not aimed."""
    if n.stays_on & is_on_aim(s) & ((shot == 0) | (not n.barrage)):
        s.found_range = True
    if n.barrage & (shot == 0):
        s.first_x, s.first_y = s.off_x, s.off_y
