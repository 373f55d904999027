"""A rule to start from: a mortar fires several shells, and then the unit under them tests its morale.

A rule is three things: its numbers, the state of one trial, and the steps of that trial. Change any of them.
"""

import blastodds as bo


class Effect(bo.Choice):
    """Words to whoever sets a number; whole numbers, mildest first, to the steps."""

    UNHURT, PINNED, KILLED = range(3)


class Mortar(bo.Numbers):
    """Each of these can be set, swept and solved for without touching this file."""

    unit = "in"

    distance: bo.Length = bo.assumed("24in", "From the mortar to the aim", low=0)
    aim_x: bo.Length = bo.assumed(0, "The point aimed at, east")
    aim_y: bo.Length = bo.assumed(0, "The point aimed at, north")
    shots: int = bo.assumed(3, "Shells fired", low=1, high=20)
    accuracy: int = bo.assumed(5, "A shell is on target on a D6 at or over this", low=1, high=7, plausible=[4, 6])
    drift: bo.Roll = bo.assumed("2d6", "How far a miss scatters")
    directions: bo.Directions = bo.assumed("any", "Which ways it can scatter")
    radius: bo.Length = bo.assumed("4cm", "The blast radius", low=0)
    effect: bo.Table[Effect] = bo.assumed(
        bo.table("d6", {"1-3": Effect.UNHURT, "4-5": Effect.PINNED, "6": Effect.KILLED}), "What a hit does"
    )
    morale: int = bo.assumed(8, "The unit holds on 2D6 at or under this, less its losses", plausible=[7, 9])
    figures: bo.Figures = bo.assumed(bo.ranks(10, spacing=1.5, base="25mm"), "Who stands where")

    def prepare(self) -> None:
        """Plain Python, run once for each set of numbers. Refuse here what the game forbids."""
        if self.distance < 12:
            raise bo.RuleError(f"distance is {self.distance:g} in, under the mortar's minimum of 12 in.")


class Barrage(bo.State):
    """Whole numbers and yes-or-no fields are the outcomes that you can ask about."""

    enemy_casualties: int = bo.outcome(0, "Enemies killed")
    enemy_pinned: int = bo.outcome(0, "Enemies pinned and not killed")
    friendly_casualties: int = bo.outcome(0, "Friends killed")
    friendly_pinned: int = bo.outcome(0, "Friends pinned and not killed")
    broken: bool = bo.outcome(False, "The enemy unit fails its morale test")

    x: bo.Length = 0  # where the latest shell landed
    y: bo.Length = 0
    worst: list[Effect] = bo.per("figures", Effect.UNHURT)


def land(dice: bo.Dice, n: Mortar, s: Barrage, shell: int) -> None:
    drift = 0 if dice.at_least(1, 6, n.accuracy) else dice.draw(n.drift)
    east, north = dice.scatter(drift, n.directions)
    s.x, s.y = n.aim_x + east, n.aim_y + north


def hit(dice: bo.Dice, n: Mortar, s: Barrage, shell: int, figure: bo.Figure) -> None:
    if bo.caught(figure, s.x, s.y, n.radius):
        s.worst[figure.index] = max(s.worst[figure.index], dice.draw(n.effect))


def count(dice: bo.Dice, n: Mortar, s: Barrage, figure: bo.Figure) -> None:
    """A figure counts once, however many shells caught it."""
    killed, pinned = s.worst[figure.index] == Effect.KILLED, s.worst[figure.index] == Effect.PINNED
    if figure.side == bo.Side.ENEMY:
        s.enemy_casualties += killed
        s.enemy_pinned += pinned
    else:
        s.friendly_casualties += killed
        s.friendly_pinned += pinned


def check_morale(dice: bo.Dice, n: Mortar, s: Barrage) -> None:
    holds = dice.at_most(2, 6, n.morale - s.enemy_casualties)
    s.broken = s.enemy_casualties + s.enemy_pinned > 0 and not holds


# The steps in order. One inside `each` is run for each shell or figure, and takes that as a further argument.
mortar = bo.Rule(
    Mortar,
    Barrage,
    bo.each("shots", land, bo.each("figures", hit)),
    bo.each("figures", count),
    check_morale,
    about="A mortar fires several shells at one point, and a unit that is pinned or takes losses tests its morale.",
)
