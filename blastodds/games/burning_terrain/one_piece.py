"""One piece of terrain: lighting it, how long it burns, and what it costs to stand in it or cross it."""

from collections.abc import Iterator
from fractions import Fraction

import blastodds as bo
from blastodds.games.burning_terrain.burning import CREDIT, HARM, Burning, Rolled, Terrain, Troops, burn_roll, danger
from blastodds.games.warstrike import hits

FINE = Fraction(1, 127 * 63 * 10**6)  # of an inch: millimetres, thirds and sixteenths are all whole numbers of it


class Start(bo.Choice):
    SHOT, ALIGHT = range(2)


class Piece(Rolled):
    terrain: Terrain = bo.set_up(
        "normal",
        "The kind of terrain",
        says={"normal": "the terrain is normal", "flammable": "the terrain is flammable"},
    )

    def cannot_matter(self) -> Iterator[str]:
        return self.idle_rolls([self.terrain])


class Lit(Burning, Piece):
    start: Start = bo.set_up(
        "shot",
        "Begin with an incendiary shot, or already alight",
        label="start of the fire",
        says={"shot": "it begins with an incendiary shot", "alight": "it is already alight"},
    )


class Occupied(Troops, Lit):
    turns: int = bo.assumed(
        6,
        "Turns played",
        low=0,
        high=10_000,
        plausible=[4, 8],
        label="number of turns",
        says="the game lasts {} turn{s}",
    )
    models: int = bo.set_up(
        5, "Models that stay in the terrain", low=0, high=1_000, label="size of the unit", says="the unit is {} strong"
    )
    reroll_first: bool = bo.assumed(
        True,
        "A new fire takes a fresh strength in its very first End Phase",
        plausible=[False],
        label="first End Phase",
        says={
            True: "a new fire is rolled again in the turn it is lit",
            False: "a new fire keeps its Strength for a turn",
        },
    )


class Moving(Piece):
    move: bo.Length = bo.stated(12, "The unit's move, at the double", low=0)
    factor: float = bo.stated(0.5, "What the terrain leaves of a move", low=0)


class Crossed(Moving):
    strength: int | None = bo.set_up(
        None,
        "The fire's strength; with none, the coming End Phase's roll",
        low=0,
        label="fire's Strength",
        says="the fire is at Strength {}",
    )


class Flame(bo.State):
    alight: bool = bo.outcome(False, "The piece is alight at the end")
    strength: int = bo.outcome(0, "The fire's strength at the end")


class Lifetime(Flame):
    turns: int = bo.outcome(0, "End Phases that the fire lasts, counting the one that ends it")
    alight: bool = bo.scratch(False)
    strength: int = bo.scratch(0)


class Fire(Flame):
    turns_alight: int = bo.outcome(0, "Movement phases with the piece alight")
    harmful_turns: int = bo.outcome(0, "Movement phases with a strength above 0")
    casualties: int = bo.outcome(0, "Models killed")
    begun: bool = bo.scratch(False)
    at_risk: int = bo.scratch(0)
    save: int = bo.scratch(0)
    kill: int = bo.scratch(0)


class Crossing(bo.State):
    distance: bo.Length = bo.outcome(0, "How far the unit can move into the terrain", resolution=FINE)


def shoot(dice: bo.Dice, n: Piece, s: Flame) -> None:
    """An incendiary shot lights the piece on a positive roll."""
    s.strength = max(burn_roll(dice, n, n.terrain), 0)
    s.alight = s.strength > 0


def light(dice: bo.Dice, n: Lit, s: Flame) -> None:
    if n.start == Start.SHOT:
        shoot(dice, n, s)
    else:
        s.alight, s.strength = True, n.start_strength


def end_phase(dice: bo.Dice, n: Piece, s: Flame) -> None:
    """The new strength owes nothing to the old one. At 0 the fire only smoulders, and below that it is over."""
    if s.alight:
        fresh = burn_roll(dice, n, n.terrain)
        s.strength, s.alight = max(fresh, 0), fresh >= 0


def out(n: Lit, s: Flame) -> bool:
    return not s.alight


def turn(dice: bo.Dice, n: Occupied, s: Fire) -> None:
    """An End Phase, and then a movement phase in which the survivors are at risk if the fire has any strength."""
    if s.begun or n.reroll_first:
        end_phase(dice, n, s)
    s.begun = True
    s.turns_alight += s.alight
    s.harmful_turns += s.strength > 0
    s.at_risk = n.models - s.casualties if s.strength > 0 else 0
    s.save, s.kill = danger(n, s.strength, n.armour, n.enclosed, n.toughness)


def scorch(dice: bo.Dice, n: Occupied, s: Fire, model: int) -> None:
    if model < s.at_risk:
        s.casualties += hits.falls(dice, s.save, s.kill)


def cross(dice: bo.Dice, n: Crossed, s: Crossing) -> None:
    strength = max(burn_roll(dice, n, n.terrain), 0) if n.strength is None else n.strength
    s.distance = max(n.move * n.factor - strength, 0.0)


ignition = bo.Rule(
    Piece,
    Flame,
    shoot,
    name="burning_terrain.ignition",
    about="One incendiary shot at a piece of terrain: whether it lights, and how strongly.",
    credit=CREDIT,
)
lifetime = bo.Rule(
    Lit,
    Lifetime,
    light,
    bo.repeat(end_phase, until=out),
    name="burning_terrain.lifetime",
    about="How many End Phases a fire lasts, with no turn limit.",
    credit=CREDIT,
    measure="turns",
    board={"harm": ["turns"]},
)
fire = bo.Rule(
    Occupied,
    Fire,
    light,
    bo.repeat(turn, bo.each("models", scorch), times="turns"),
    name="burning_terrain.fire",
    about="A unit stays in terrain that is set alight. Each turn the fire is rolled again and hits each model.",
    credit=CREDIT,
    readings=HARM,
    board={"harm": ["casualties", "harmful_turns", "turns_alight"]},
)
crossing = bo.Rule(
    Crossed,
    Crossing,
    cross,
    name="burning_terrain.crossing",
    about="How far a unit gets into burning terrain, once the fire's strength is taken off its move.",
    credit=CREDIT,
    readings=["A fire that goes out in the End Phase takes nothing off the move."],
)
