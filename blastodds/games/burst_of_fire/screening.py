"""A smoke grenade, and a shot each turn that may have to pass through its cloud."""

import blastodds as bo
from blastodds.games.burst_of_fire.throwing import CREDIT, GROUND, Need, Throw, Thrown, throw


class Numbers(Throw):
    accuracy: bo.RangeBands[Need] = GROUND
    smoke_size: bo.Length = bo.stated(15, "Side of the square that the smoke covers", low=0)
    duration: int = bo.stated(3, "Turns that the smoke lasts", low=0)
    penalty: int = bo.stated(5, "The penalty for an attack into smoke", low=0)
    turns: int = bo.set_up(3, "Turns to follow, with one shot in each", low=1, high=100)
    shot: int = bo.assumed(
        14,
        "In clear air, the shot hits on 4D6 at or under this",
        low=0,
        plausible=[12, 16],
        label="shot's number",
        says="a clear shot hits on {} or less",
    )
    shooter_x: bo.Length = bo.set_up(0, "The shooter's place, east")
    shooter_y: bo.Length = bo.set_up(30, "The shooter's place, north")
    target_x: bo.Length = bo.set_up(0, "Its target's place, east")
    target_y: bo.Length = bo.set_up(-15, "Its target's place, north")

    def prepare(self) -> None:
        super().prepare()
        self.aim(self.accuracy, self.distance)


class Cloud(Thrown):
    screened: bool = bo.outcome(False, "In the last turn, the line of fire passes through smoke")
    shot_hits: bool = bo.outcome(False, "The last turn's shot hits")
    total_hits: int = bo.outcome(0, "Shots that hit, over all the turns")

    cover_left: int = bo.scratch(0)  # turns for which the cloud will still lie across the line of fire


def billow(dice: bo.Dice, n: Numbers, s: Cloud) -> None:
    across = bo.through_square(n.shooter_x, n.shooter_y, n.target_x, n.target_y, s.x, s.y, n.smoke_size)
    s.cover_left = n.duration if across else 0


def shoot(dice: bo.Dice, n: Numbers, s: Cloud) -> None:
    screened = s.cover_left > 0
    hits = dice.at_most(4, 6, n.shot - n.penalty if screened else n.shot)
    s.screened, s.shot_hits = screened, hits
    s.cover_left -= screened
    s.total_hits += hits


smoke = bo.Rule(
    Numbers,
    Cloud,
    throw,
    billow,
    bo.repeat(shoot, times="turns"),
    name="burst_of_fire.smoke",
    about="A smoke grenade lands or drifts, and for some turns a shot into or through its cloud is harder.",
    credit=CREDIT,
    measure="screened",
    readings=[
        "The cloud is centred on the landing point, square to the table, and the turn of the throw is its first.",
        "A line of fire runs from centre to centre, and is screened if it touches the cloud.",
        "The penalty comes off the number needed. Taken off a roll that must be low, it would help the shooter.",
    ],
)
