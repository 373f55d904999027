"""Counting what happened. A figure counts once, by the worst that happened to it in any turn."""

import blastodds as bo
from blastodds.games.generic.effects import Effect
from blastodds.games.generic.hits import Harmed, Hits
from blastodds.games.generic.targets import Target


class Barrage(Harmed):
    enemy_hit: int = bo.outcome(0, "Enemies caught at least once")
    enemy_casualties: int = bo.outcome(0, "Enemies killed")
    enemy_wounded: int = bo.outcome(0, "Enemies whose worst effect is wounded")
    enemy_pinned: int = bo.outcome(0, "Enemies whose worst effect is pinned")
    friendly_hit: int = bo.outcome(0, "Friends caught at least once")
    friendly_casualties: int = bo.outcome(0, "Friends killed")
    friendly_wounded: int = bo.outcome(0, "Friends whose worst effect is wounded")
    friendly_pinned: int = bo.outcome(0, "Friends whose worst effect is pinned")
    enemy_damage: int = bo.outcome(0, "Wounds that enemies lost, not counting overkill")
    friendly_damage: int = bo.outcome(0, "Wounds that friends lost, not counting overkill")
    enemy_pins: int = bo.outcome(0, "Pin markers on the enemy")
    friendly_pins: int = bo.outcome(0, "Pin markers on friends")

    # One number for each figure, since a step that stores into several lists does not vectorise.
    carried: list[int] = bo.per("remembered", 0)  # 8 × wounds lost + 2 × worst effect + whether it was ever caught


def pin(dice: bo.Dice, n: Hits, s: Barrage, shot: int) -> None:
    if n.pins is not None:
        s.enemy_pins += max(dice.draw(n.pins), 0) if s.caught_enemy else 0
        s.friendly_pins += max(dice.draw(n.pins), 0) if s.caught_friend else 0
    s.caught_enemy, s.caught_friend = False, False


def add_fallen(s: Barrage, figure: Target, hit: bool, sign: int) -> None:
    if figure.side == bo.Side.ENEMY:
        s.enemy_hit += sign * hit
        s.enemy_casualties += sign * (s.wounds_lost == figure.wounds)
    else:
        s.friendly_hit += sign * hit
        s.friendly_casualties += sign * (s.wounds_lost == figure.wounds)


def add_lesser_harm(s: Barrage, figure: Target, sign: int) -> None:
    wounded = (s.wounds_lost < figure.wounds) & ((s.wounds_lost > 0) | (s.worst == Effect.WOUNDED))
    pinned = (s.wounds_lost == 0) & (s.worst == Effect.PINNED)
    if figure.side == bo.Side.ENEMY:
        s.enemy_wounded += sign * wounded
        s.enemy_pinned += sign * pinned
        s.enemy_damage += sign * s.wounds_lost
    else:
        s.friendly_wounded += sign * wounded
        s.friendly_pinned += sign * pinned
        s.friendly_damage += sign * s.wounds_lost


def recall(dice: bo.Dice, n: Hits, s: Barrage, figure: Target) -> None:
    """Take up the figure as the last turn left it, and take it out of the totals until it is counted again."""
    carried = s.carried[figure.index]
    s.wounds_lost, s.worst = carried // 8, carried // 2 % 4  # type: ignore[assignment]
    add_fallen(s, figure, (carried % 2 == 1) & (s.hits > 0), -1)
    add_lesser_harm(s, figure, -1)


def remember(dice: bo.Dice, n: Hits, s: Barrage, figure: Target) -> None:
    """After the last turn it is forgotten, which keeps an exact answer small."""
    caught = s.carried[figure.index] % 2 | (s.hits > 0)
    worst = s.worst if s.wounds_lost == 0 else Effect.UNHURT
    s.carried[figure.index] = 8 * s.wounds_lost + 2 * worst + caught if s.turn + 1 < n.turns else 0


def count_lesser_harm(dice: bo.Dice, n: Hits, s: Barrage, figure: Target) -> None:
    add_lesser_harm(s, figure, 1)
    s.worst = Effect.UNHURT


def count(dice: bo.Dice, n: Hits, s: Barrage, figure: Target) -> None:
    add_fallen(s, figure, s.hits > 0, 1)
    s.hits, s.wounds_lost = 0, 0


def count_one_wound_each(dice: bo.Dice, n: Hits, s: Barrage) -> None:
    s.enemy_damage, s.friendly_damage = s.enemy_casualties, s.friendly_casualties
