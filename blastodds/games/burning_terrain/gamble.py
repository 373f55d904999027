"""A unit at the edge of a burning piece chooses, turn by turn, whether to wait, go through or go round."""

import math
from fractions import Fraction

import blastodds as bo
from blastodds.games.burning_terrain.burning import CREDIT, HARM, Burning, Troops, danger
from blastodds.games.burning_terrain.one_piece import Flame, Moving, end_phase
from blastodds.games.warstrike import hits

FINEST = 10**6  # parts of an inch


class Route(bo.Choice):
    WAIT, THROUGH, ROUND, BACK = range(4)


class Place(bo.Choice):
    AT_THE_EDGE, INSIDE, GOING_ROUND, FINISHED = range(4)


class Numbers(Troops, Burning, Moving):
    models: int = bo.set_up(
        5, "Models in the unit", low=0, high=1_000, label="size of the unit", says="the unit is {} strong"
    )
    depth: bo.Length = bo.assumed(
        4,
        "From the near edge of the piece to the far one",
        low=0,
        plausible=[8],
        label="depth of the wood",
        says="the wood is {} deep",
    )
    detour: bo.Length = bo.assumed(
        48, "The length of the way round", low=0, plausible=[24], label="way round", says="the way round is {}"
    )
    turns: int = bo.set_up(
        6,
        "Turns that the unit has to get across",
        low=0,
        high=10_000,
        label="number of turns",
        says="the unit has {} turn{s}",
    )
    hurry: float = bo.assumed(
        0.5,
        "Models that the unit would give up to save a turn",
        low=0,
        plausible=[0.1, 2],
        label="worth of a turn",
        says="a turn is worth {} model{s}",
    )

    # A plan is a table of whole numbers, so progress is counted in inches, or in the parts of one that a move needs.
    inch: int = bo.derived()
    pace: int = bo.derived()
    far_side: int = bo.derived()
    moves_round: int = bo.derived()

    def prepare(self) -> None:
        super().prepare()
        for name, length in ("depth", self.depth), ("detour", self.detour), ("move", self.move):
            if not length:
                raise bo.RuleError(f"{name} is 0 in. It must be more, or there is nothing to choose.")
        self.pace, self.inch = Fraction(self.move * self.factor).limit_denominator(FINEST).as_integer_ratio()
        self.far_side = max(math.ceil(self.depth * self.inch - 1e-9), 1)
        self.moves_round = max(math.ceil(self.detour / self.move - 1e-9), 1)


class Advance(Flame):
    across: int = bo.outcome(0, "Models that reach the far side")
    casualties: int = bo.outcome(0, "Models killed")
    turns_taken: int = bo.outcome(0, "Turns taken to get across, or all of them if it never does")

    alight: bool = bo.scratch(False)
    strength: int = bo.scratch(0)
    place: Place = bo.scratch(Place.AT_THE_EDGE)
    progress: int = bo.scratch(0)  # inside, how far in; going round, the moves made
    route: Route = bo.scratch(Route.WAIT)
    at_risk: int = bo.scratch(0)


def light(dice: bo.Dice, n: Numbers, s: Advance) -> None:
    s.alight, s.strength = True, n.start_strength


def start_turn(dice: bo.Dice, n: Numbers, s: Advance) -> None:
    """A unit that starts its movement phase inside takes a hit on each model."""
    s.at_risk = n.models - s.casualties if s.place == Place.INSIDE and s.strength > 0 else 0


def scorch(dice: bo.Dice, n: Numbers, s: Advance, model: int) -> None:
    if s.at_risk > 0:
        save, kill = danger(n, s.strength, n.armour, n.enclosed, n.toughness)
        s.casualties += hits.falls(dice, save, kill)
        s.at_risk -= 1


def open_to(n: Numbers, s: Advance, route: Route) -> bool:
    """A unit that has started round keeps on, and one that is across or wiped out has nothing left to do."""
    if s.place == Place.FINISHED or s.casualties == n.models:
        return route == Route.WAIT
    if s.place == Place.GOING_ROUND:
        return route == Route.ROUND
    if s.place == Place.INSIDE:
        return route in (Route.THROUGH, Route.BACK)
    return route != Route.BACK


def move(dice: bo.Dice, n: Numbers, s: Advance) -> None:
    """The fire's strength comes off a move through the terrain, after the terrain's own penalty."""
    if s.place == Place.FINISHED:
        return
    s.turns_taken += 1
    if s.route == Route.ROUND:
        s.place, s.progress = Place.GOING_ROUND, s.progress + 1
    elif s.route != Route.WAIT:
        stride = max(n.pace - s.strength * n.inch, 0)
        s.progress = s.progress + stride if s.route == Route.THROUGH else max(s.progress - stride, 0)
        s.place = Place.INSIDE if s.progress > 0 else Place.AT_THE_EDGE
    if s.progress >= (n.moves_round if s.place == Place.GOING_ROUND else n.far_side):
        s.place, s.progress, s.across = Place.FINISHED, 0, n.models - s.casualties
    if s.place >= Place.GOING_ROUND:  # The fire no longer matters, and forgetting it keeps the plan short.
        s.alight, s.strength = False, 0


advance = bo.Rule(
    Numbers,
    Advance,
    light,
    bo.repeat(
        start_turn,
        bo.each("models", scorch),
        bo.decide("route", by="unit", allowed=open_to),
        move,
        end_phase,
        times="turns",
    ),
    name="burning_terrain.advance",
    about="A unit must get past a burning piece. Each turn it sees the fire, and waits, goes through or goes round.",
    credit=CREDIT,
    measure="across",
    wants={"unit": "across - hurry * turns_taken"},
    readings=["A unit that has started round keeps on, and one that turns back stops at the edge.", *HARM],
)
