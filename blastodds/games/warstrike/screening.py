"""A smoke grenade, and the shot that has to pass through its cloud."""

import math

import blastodds as bo
from blastodds.games.warstrike import hits
from blastodds.games.warstrike.throwing import Throw, scatter


class Wind(bo.Choice):
    NORTHEAST, SOUTHEAST, SOUTHWEST, NORTHWEST, ROLLED = range(5)


class Numbers(Throw):
    wind: Wind = bo.stated("rolled", "The table corner that the smoke blows toward")
    table_width: bo.Length = bo.set_up(72, "West to east; the table's centre is (0, 0)", low=1)
    table_depth: bo.Length = bo.set_up(48, "South to north", low=1)
    smoke_length: bo.Length = bo.set_up(8, "Length of the teardrop template", low=0)
    smoke_width: bo.Length = bo.set_up(3, "Width of the teardrop template", low=0)
    penalty: int = bo.assumed(
        2,
        "Skill lost by a shot through the smoke",
        low=0,
        plausible=[1, 3],
        label="smoke penalty",
        says="smoke takes {} off BS",
    )
    shot: int = bo.set_up(
        5,
        "The shooter's BS: a hit on a D10 at or under it",
        low=0,
        high=10,
        label="shooter's BS",
        says="the shooter has BS {}",
    )
    shooter_x: bo.Length = bo.set_up(1, "The shooter's place, east")
    shooter_y: bo.Length = bo.set_up(12, "The shooter's place, north")
    target_x: bo.Length = bo.set_up(1, "Its target's place, east")
    target_y: bo.Length = bo.set_up(-8, "Its target's place, north")

    def prepare(self) -> None:
        super().prepare()
        self.check_range()
        for name in "aim_x", "shooter_x", "target_x", "aim_y", "shooter_y", "target_y":
            place, size = getattr(self, name), self.table_width if name.endswith("x") else self.table_depth
            if abs(place) > size / 2:
                raise bo.RuleError(
                    f"{name} is {place:g} in, off the table, whose edge is {size / 2:g} in from its centre."
                )


class Cloud(bo.State):
    screened: bool = bo.outcome(False, "The line of fire passes through the smoke")
    shot_hits: bool = bo.outcome(False, "The shot hits")
    x: bo.Length = 0
    y: bo.Length = 0


def land(dice: bo.Dice, n: Numbers, s: Cloud) -> None:
    _, east, north = scatter(dice, n, n.need)
    s.x, s.y = n.aim_x + east, n.aim_y + north


def drift(dice: bo.Dice, n: Numbers, s: Cloud) -> None:
    """The teardrop's narrow end is on the landing point, and it points at a corner of the table."""
    corner = dice.d(4) - 1 if n.wind == Wind.ROLLED else n.wind
    east = (0.5 if corner <= Wind.SOUTHEAST else -0.5) * n.table_width - s.x
    north = (-0.5 if Wind.SOUTHEAST <= corner <= Wind.SOUTHWEST else 0.5) * n.table_depth - s.y
    away = max(math.sqrt(east * east + north * north), 1e-9)
    east, north = east / away, north / away
    s.screened = bo.through_teardrop(
        n.shooter_x, n.shooter_y, n.target_x, n.target_y, s.x, s.y, east, north, n.smoke_length, n.smoke_width
    )


def shoot(dice: bo.Dice, n: Numbers, s: Cloud) -> None:
    s.shot_hits = dice.at_most(1, 10, n.shot - n.penalty if s.screened else n.shot)


smoke = bo.Rule(
    Numbers,
    Cloud,
    land,
    drift,
    shoot,
    name="warstrike.smoke",
    about="A smoke grenade lands, its cloud blows toward a corner of the table, and a shot through it loses skill.",
    credit=hits.CREDIT,
    readings=["A line of fire runs from centre to centre, and counts as screened if it touches the teardrop."],
)
