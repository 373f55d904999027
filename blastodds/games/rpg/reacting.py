"""The thrower chooses whether to cook an explosive. Given a fuse, its targets see where it lands and run or dive."""

import blastodds as bo
from blastodds.games._compass import Compass
from blastodds.games.rpg import detonation
from blastodds.games.rpg.detonation import Blast, Creature
from blastodds.games.rpg.throwing import roll_throw

GAIN = "enemy_casualties - friendly_casualties - thrower_worth * thrower_down + run_cost * ran + dive_cost * dived"


class Reaction(bo.Choice):
    STAND, DIVE, RUN = range(3)


class Numbers(detonation.Numbers):
    evade: bo.Length = bo.assumed(
        3,
        "How far an enemy can run in each turn of fuse",
        low=0,
        plausible=[2, 6],
        label="distance run",
        says="enemies can run {}",
    )
    dive: bool = bo.set_up(
        True,
        "An enemy with no cover can dive for half cover",
        label="dive for cover",
        says={True: "enemies can dive for cover", False: "there is no cover to dive for"},
    )
    cook_risk: bo.Chance = bo.assumed(
        0,
        "The chance that a cooked explosive goes off in the hand",
        plausible=["1/10"],
        label="risk of cooking",
        says="the chance that cooking sets it off in the hand is {}",
    )
    thrower_hp: int = bo.set_up(12, "The damage that puts the thrower down", low=1)
    thrower_worth: float = bo.assumed(
        5,
        "Enemies that the thrower is worth",
        low=0,
        plausible=[2, 10],
        label="worth of the thrower",
        says="the thrower is worth {} enemies",
    )
    run_cost: float = bo.assumed(
        1,
        "What running costs the enemy, in creatures",
        low=0,
        plausible=[0.5, 2],
        label="cost of running",
        says="running is as bad as losing {} creature{s}",
    )
    dive_cost: float = bo.assumed(
        0.25,
        "What diving costs the enemy, in creatures",
        low=0,
        plausible=[0.1, 0.5],
        label="cost of diving",
        says="diving is as bad as losing {} creature{s}",
    )

    may_dive: bool = bo.derived()

    def prepare(self) -> None:
        super().prepare()
        self.may_dive = any(figure.stops != figure.stops_upright for figure in self.figures)


class Standoff(Blast):
    thrower_down: bool = bo.outcome(False, "It goes off in the thrower's hand and puts them down")
    ran: bool = bo.outcome(False, "The enemy runs")
    dived: bool = bo.outcome(False, "The enemy dives for cover")
    cover_damage: int = bo.scratch(0)
    object_damage: int = bo.scratch(0)

    scatter_cm: int = bo.scratch(0)  # A plan is a table of whole numbers, so this stands for the landing point.
    direction: Compass = bo.scratch(Compass.NORTH)
    reaction: Reaction = bo.scratch(Reaction.STAND)


def throw(dice: bo.Dice, n: Numbers, s: Standoff) -> None:
    metres, s.direction = roll_throw(dice, n)
    s.scatter_cm = int(100 * metres + 0.5)


def open_to(n: Numbers, s: Standoff, reaction: Reaction) -> bool:
    return n.running if reaction == Reaction.RUN else n.may_dive if reaction == Reaction.DIVE else True


def land(dice: bo.Dice, n: Numbers, s: Standoff) -> None:
    s.scatter, s.ran, s.dived = s.scatter_cm / 100, s.reaction == Reaction.RUN, s.reaction == Reaction.DIVE
    s.x, s.y = n.aim_x + s.scatter * n.way_x[s.direction], n.aim_y + s.scatter * n.way_y[s.direction]


def cook_off(dice: bo.Dice, n: Numbers, s: Standoff) -> None:
    if dice.chance(n.cook_risk):
        s.thrower_down, s.rolled, s.scatter = s.rolled >= n.thrower_hp, 0, 0.0


def hold_still(dice: bo.Dice, n: Numbers, s: Standoff, figure: Creature) -> None:
    if figure.side == bo.Side.ENEMY and not s.ran:
        s.ran_x, s.ran_y = 0.0, 0.0


def stay_upright(dice: bo.Dice, n: Numbers, s: Standoff, figure: Creature) -> None:
    if figure.side == bo.Side.ENEMY and not s.dived:
        s.sheltered = figure.stops_upright


standoff = bo.Rule(
    Numbers,
    Standoff,
    throw,
    bo.decide("reaction", by="enemy", allowed=open_to),
    land,
    *detonation.MEET_TERRAIN,
    detonation.roll_damage,
    bo.when("cooked", cook_off),
    bo.each(
        "figures",
        bo.when("running", detonation.run, hold_still, bo.each("pieces", detonation.pull_up)),
        detonation.reach,
        stay_upright,
        bo.each("pieces", detonation.shelter),
        detonation.hurt,
    ),
    name="rpg.standoff",
    about="The thrower may cook an explosive. If it lands with a fuse, the enemy chooses to stand, dive or run.",
    credit=detonation.CREDIT,
    wants={"thrower": GAIN, "enemy": f"-({GAIN})"},
    readings=[
        "The enemies all react alike, once they have seen where it landed, to the nearest centimetre.",
        "A cooked explosive has no fuse left. One that goes off in the hand hurts only the thrower.",
        *detonation.READINGS,
    ],
).picking("thrower", cooked={"throw at once": False, "cook": True})
