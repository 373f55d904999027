"""A soldier stalks a halted tank, and chooses how near to go and whether to try the hatch or throw an AT grenade."""

import blastodds as bo
from blastodds.games.burst_of_fire import armour, close_quarters, crews
from blastodds.games.burst_of_fire.throwing import CREDIT, Aim, Need

STRETCH = 5  # cm, the width of a range band


class Attack(bo.Choice):
    THROW, HATCH = range(2)


class Numbers(close_quarters.Enclosed, armour.Piercing, Aim):
    attack: Attack = bo.set_up(
        "throw",
        "Throw an AT grenade, or dash to the hatch with a hand grenade",
        says={"throw": "he throws an AT grenade", "hatch": "he goes for the hatch"},
    )
    start: bo.Length = bo.set_up(
        15, "From the soldier's cover to the tank", low=0, label="starting distance", says="he starts {} away"
    )
    distance: bo.Length = bo.set_up(10, "How near he creeps before he attacks", low=0, says="he attacks from {}")
    exposure: bo.Chance = bo.assumed(
        "1/10",
        "The chance that he is shot in each 5 cm that he creeps",
        plausible=["1/20", "1/4"],
        label="risk of being shot",
        says="his chance of being shot is {} for each 5 cm",
    )
    tank_worth: float = bo.assumed(
        5,
        "Soldiers that a stopped tank is worth",
        low=0,
        plausible=[2, 10],
        label="worth of the tank",
        says="a stopped tank is worth {} men",
    )
    accuracy: bo.RangeBands[Need] = armour.HEAVY

    shot: bo.Chance = bo.derived()
    at_hatch: bool = bo.derived()
    throwing: bool = bo.derived()

    def prepare(self) -> None:
        if self.distance > self.start + 1e-9:
            raise bo.RuleError(f"distance is {self.distance:g} cm, but he starts only {self.start:g} cm away.")
        self.at_hatch, self.throwing = self.attack == Attack.HATCH, self.attack == Attack.THROW
        self.aim(self.opening_accuracy if self.at_hatch else self.accuracy, self.distance)
        stretches = max(self.start - self.distance, 0) / STRETCH
        self.shot = 1 - (1 - self.exposure) ** (int(stretches) if stretches % 1 == 0 else stretches)


class Hunt(armour.Struck, close_quarters.Inside):
    shot_down: bool = bo.outcome(False, "He is shot before he can attack")
    breached: bool = bo.scratch(False)


def creep(dice: bo.Dice, n: Numbers, s: Hunt) -> None:
    s.shot_down = dice.chance(n.shot)


def throw(dice: bo.Dice, n: Numbers, s: Hunt) -> None:
    s.placed = not s.shot_down and dice.draw_at_most(n.accuracy_roll, n.need)
    s.shaken = n.crew if s.placed and n.at_hatch else 0


def come_back(dice: bo.Dice, n: Numbers, s: Hunt) -> None:
    if not s.shot_down:
        close_quarters.rebound(dice, n, s)


tank_hunt = bo.Rule(
    Numbers,
    Hunt,
    creep,
    throw,
    bo.when("at_hatch", bo.when("bounce", come_back)),
    bo.when("at_hatch", bo.each("crew", close_quarters.crew_effect), close_quarters.damage),
    bo.when("throwing", armour.penetrate),
    bo.each("crew", crews.crew_morale),
    name="burst_of_fire.tank_hunt",
    about="A soldier creeps toward a halted tank under fire, then throws an AT grenade or dashes for the hatch.",
    credit=CREDIT,
    measure="destroyed",
    wants={
        "soldier": "tank_worth * (destroyed or immobilised) + crew_killed + crew_surrendered"
        " - (shot_down or thrower_killed or thrower_surrendered)"
    },
    readings=[
        "He is shot at only while he creeps: the last dash to the hatch is part of the attack.",
        "A vehicle that explodes loses its whole crew.",
        crews.READING,
    ],
).picking("soldier", attack=["throw", "hatch"], distance={"from 15 cm": 15, "from 10 cm": 10, "from 5 cm": 5})
