"""Throwing a marker, and where it goes off. Smoke and fragmentation grenades share this."""

import blastodds as bo


class Movement(bo.Choice):
    HELD, ADVANCED, DOUBLE = range(3)


def movement_of(walk: float, advance: float) -> Movement:
    """What a move of this length counts as."""
    return Movement.HELD if walk <= 1e-9 else Movement.ADVANCED if walk <= advance + 1e-9 else Movement.DOUBLE


class Throw(bo.Numbers):
    movement: Movement = bo.set_up(
        "held",
        "How the thrower's unit moved, which sets its range",
        label="thrower's move",
        says={
            "held": "the thrower's unit held",
            "advanced": "the thrower's unit advanced",
            "double": "the thrower's unit moved at the double",
        },
    )
    distance: bo.Length = bo.set_up(
        8, "From the thrower to the marker", low=0, label="length of the throw", says="the throw is {}"
    )
    aim_x: bo.Length = bo.set_up(0, "The marker's place, east", label="aim to the east", says="the marker goes {} east")
    aim_y: bo.Length = bo.set_up(
        0, "The marker's place, north", label="aim to the north", says="the marker goes {} north"
    )
    range_held: bo.Length = bo.stated(16, "Range of a unit that held", low=0)
    range_advanced: bo.Length = bo.stated(8, "Range of a unit that advanced", low=0)
    range_double: bo.Length = bo.stated(4, "Range of a unit that moved at the double", low=0)
    accuracy_roll: bo.Roll = bo.stated(
        "d10", "The dice that are rolled against BS", label="accuracy roll", says="BS is rolled on {}"
    )
    skill: int = bo.assumed(
        5,
        "The thrower's BS: on target on a roll at or under it",
        low=0,
        plausible=[4, 6],
        label="thrower's BS",
        says="the thrower has BS {}",
    )
    hit_on: int | None = bo.set_up(
        None,
        "A fixed number to use in place of anyone's skill",
        low=0,
        label="fixed number to hit",
        says="a grenade stays put on {} or less",
    )
    template: bo.Length = bo.set_up(
        3, "Diameter of the small blast template", low=0, label="template size", says="the template is {} across"
    )
    flip: bo.Length | None = bo.assumed(
        None,
        "How far a miss moves; with none, the template's diameter",
        low=0,
        plausible=[1.5],
        label="flip distance",
        says="a miss moves {}",
    )
    directions: bo.Directions = bo.assumed(
        "any",
        "Where the D10 can point, on a fresh roll",
        plausible=[8, 10],
        label="scatter directions",
        says="a miss can go in {} direction{s}",
    )

    need: int = bo.derived()
    drift: float = bo.derived()

    def range(self, movement: Movement) -> float:
        return (self.range_held, self.range_advanced, self.range_double)[movement]

    def check_range(self) -> None:
        if self.distance > self.range(self.movement) + 1e-9:
            raise bo.RuleError(
                f"distance is {self.distance:g} in, but the range is {self.range(self.movement):g} in when "
                f"movement is {self.movement.word}."
            )

    def check_skill(self, name: str, skill: int | None) -> None:
        if skill is not None and skill > (most := self.accuracy_roll.totals[-1]):
            raise bo.RuleError(
                f"{name} is {skill}. With accuracy_roll {self.accuracy_roll}, it must be from 0 to {most}."
            )

    def prepare(self) -> None:
        self.check_skill("skill", self.skill)
        self.check_skill("hit_on", self.hit_on)
        self.need = self.skill if self.hit_on is None else self.hit_on
        self.flip = self.drift = self.template if self.flip is None else self.flip


def scatter(dice: bo.Dice, n: Throw, need: int) -> tuple[bool, float, float]:
    """Whether it stays on the marker, and how far east and north the template flips if not."""
    if dice.draw_at_most(n.accuracy_roll, need):
        return True, 0.0, 0.0
    east, north = dice.scatter(n.drift, n.directions)
    return False, east, north
