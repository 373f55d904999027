"""The hits that a figure takes from a turn's blasts."""

import math
from collections.abc import Iterator

import blastodds as bo
from blastodds.games.generic.boards import steps_apart
from blastodds.games.generic.effects import Effect, Effects, suffer
from blastodds.games.generic.harm import UNROLLED, Defence, harm, refuse_own
from blastodds.games.generic.targets import Target
from blastodds.games.generic.templates import Catch, Templates

MOST_PAIRS = 10_000  # of a shot and a figure
MISSED = -1


class Hits(Defence, Effects, Templates):
    by_shot: bool = bo.derived()  # whether it matters which shots caught a figure, and not only how many
    plain_catch: bool = bo.derived()
    full_catch: bool = bo.derived()
    plain_hit: bool = bo.derived()
    full_hit: bool = bo.derived()
    traced_pairs: int = bo.derived()
    shared_rolls_made: int = bo.derived()
    bands: int = bo.derived()
    remembered: int = bo.derived()  # figures whose fate is carried from turn to turn
    has_lesser_harm: bool = bo.derived()
    all_or_nothing: bool = bo.derived()

    def prepare(self) -> None:
        super().prepare()
        self.settle_effects(self.extent + max((math.hypot(one.base, one.depth) / 2 for one in self.figures), default=0))
        for number, roll in self.shared_rolls():
            refuse_own(number, roll, self, self.figures)
        self.aim_at(self.figures)
        self.by_shot = bool(self.damages) or self.half_walls or self.pins is not None
        self.plain_catch = self.in_open and self.is_plain_circle() and not (self.by_shot or self.walls)
        self.full_catch, self.full_hit = not self.plain_catch, self.by_shot or bool(self.effect)
        self.plain_hit = not self.full_hit
        self.traced_pairs = self.by_shot * self.most_shots * len(self.figures)
        self.bands = len(self.damages)
        self.shared_rolls_made = self.shares_damage * self.most_shots * self.bands
        self.remembered = self.several_turns * len(self.figures)
        self.has_lesser_harm = bool(self.effect) or self.several_turns or any(one.wounds > 1 for one in self.figures)
        self.all_or_nothing = not self.has_lesser_harm
        if self.traced_pairs > MOST_PAIRS:
            raise bo.RuleError(
                f"With damage rolled once or by distance, half walls or pins, shots times figures may be at most "
                f"{MOST_PAIRS:,}. Here it is {self.most_shots} times {len(self.figures):,}."
            )

    def cannot_matter(self) -> Iterator[str]:
        yield from super().cannot_matter()
        yield from self.idle_against(self.figures, any_cover=self.half_walls)


class Harmed(Catch):
    exposures: list[int] = bo.per("traced_pairs", MISSED)  # twice the band of distance, and 1 more in cover
    shared_damage: list[int] = bo.per("shared_rolls_made", 0)  # by shot and band
    caught_enemy: bool = bo.scratch(False)  # of the shot in hand
    caught_friend: bool = bo.scratch(False)
    band: int = bo.scratch(0)  # of the figure in hand
    hits: int = bo.scratch(0)
    worst: Effect = bo.scratch(Effect.UNHURT)  # short of being killed
    wounds_lost: int = bo.scratch(0)
    exposure: int = bo.scratch(MISSED)  # of the hit in hand
    rolled: int = bo.scratch(UNROLLED)


def measure(dice: bo.Dice, n: Hits, s: Harmed, shot: int, figure: Target, edge: float) -> None:
    east, north = figure.x - s.x, figure.y - s.y
    s.band += (steps_apart(n.board, east, north) if n.on_grid else math.sqrt(east * east + north * north)) > edge


def trace(dice: bo.Dice, n: Hits, s: Harmed, shot: int, figure: Target) -> None:
    s.exposures[figure.index * n.most_shots + shot] = 2 * s.band + s.behind_cover if s.under else MISSED
    s.caught_enemy = s.caught_enemy | (s.under & (figure.side == bo.Side.ENEMY))
    s.caught_friend = s.caught_friend | (s.under & (figure.side == bo.Side.FRIEND))
    s.behind_cover, s.band = False, 0


def roll_for_all(dice: bo.Dice, n: Hits, s: Harmed, shot: int, band: int) -> None:
    caught = s.caught_enemy | s.caught_friend
    s.shared_damage[shot * n.bands + band] = max(dice.draw(n.damages[band]), 0) if caught else 0


def take_hits(dice: bo.Dice, n: Hits, s: Harmed, figure: Target) -> None:
    s.hits, s.times_caught[figure.index] = s.times_caught[figure.index], 0


def take_hit(dice: bo.Dice, n: Hits, s: Harmed, figure: Target, hit: int) -> None:
    if (hit < s.hits) & (s.wounds_lost < figure.wounds):
        s.wounds_lost = min(s.wounds_lost + harm(dice, figure), figure.wounds)


def take_shot(dice: bo.Dice, n: Hits, s: Harmed, figure: Target, hit: int) -> None:
    pair = figure.index * n.most_shots + hit
    s.exposure, s.exposures[pair] = s.exposures[pair], MISSED


def roll_damage(dice: bo.Dice, n: Hits, s: Harmed, figure: Target, hit: int, band: int) -> None:
    if (s.exposure // 2 == band) & (s.wounds_lost < figure.wounds):
        if n.shares_damage:
            s.rolled = s.shared_damage[hit * n.bands + band]
        else:
            s.rolled = max(dice.draw(n.damages[band]), 0)


def take_effect(dice: bo.Dice, n: Hits, s: Harmed, figure: Target, hit: int) -> None:
    if (s.exposure != MISSED if n.by_shot else hit < s.hits) & (s.wounds_lost < figure.wounds):
        wounds, effect = suffer(dice, n, figure, n.by_shot & (s.exposure % 2 == 1), s.rolled)
        s.wounds_lost, s.worst = min(s.wounds_lost + wounds, figure.wounds), max(s.worst, effect)
    s.exposure, s.rolled = MISSED, UNROLLED
