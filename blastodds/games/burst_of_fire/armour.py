"""An anti-tank grenade or a satchel charge, against armour or a structure."""

from collections.abc import Iterator

import blastodds as bo
from blastodds.games.burst_of_fire import crews, hits
from blastodds.games.burst_of_fire.throwing import CREDIT, Need, landing


class Target(bo.Choice):
    VEHICLE, STRUCTURE = range(2)


class Damage(bo.Choice):
    PIERCED = 0
    GUN_DAMAGED = 1
    IMMOBILISED = IMMOBILIZED = 2
    CREWMAN_KILLED = 3
    EXPLODES = 4


HEAVY = bo.assumed(
    {5: "automatic", 10: 15, 15: 12},
    "Needed on 4D6 by an AT grenade; the text says only that the range is shorter than a hand grenade's",
    plausible=[{5: 16, 10: 13, 15: 10}, {5: "automatic", 10: 17, 15: 14}],
    label="AT accuracy table",
    says="my stand-in for the AT grenade's accuracy table is about right",
)


class Piercing(crews.Manned):
    ap: int = bo.assumed(
        14,
        "AP value: armour is penetrated on 4D6 at or under it",
        low=0,
        plausible=[12, 16],
        label="AP value",
        says="the AT grenade's AP value is {}",
    )
    ap_effect: bo.Table[Damage] = bo.elsewhere(
        bo.table(
            "2d6",
            {
                "2, 7": Damage.EXPLODES,
                "3, 8, 12": Damage.PIERCED,
                "4, 9": Damage.IMMOBILISED,
                "5, 10": Damage.CREWMAN_KILLED,
                "6, 11": Damage.GUN_DAMAGED,
            },
        ),
        f"What a penetration does, {hits.SITE}",
    )


class Numbers(Piercing, crews.Crewed):
    target: Target = bo.set_up("vehicle", "What the charge is thrown at")
    accuracy: bo.RangeBands[Need] = HEAVY
    strength: int = bo.assumed(
        2,
        "A structure is breached on 4D6 at or under he less this",
        low=0,
        plausible=[0, 4],
        label="structure's strength",
        says="a structure's strength is {}",
    )

    armoured: bool = bo.derived()
    building: bool = bo.derived()

    def prepare(self) -> None:
        super().prepare()
        self.aim(self.accuracy, self.distance)
        self.armoured, self.building = self.target == Target.VEHICLE, self.target == Target.STRUCTURE

    def cannot_matter(self) -> Iterator[str]:
        if not self.figures:
            yield from hits.BYSTANDERS if self.building else ("he", *hits.BYSTANDERS)
        yield from ("ap", "ap_effect", "crew") if self.building else ("strength",)


class Struck(crews.Crew):
    penetrated: bool = bo.outcome(False, "The armour is penetrated")
    gun_damaged: bool = bo.outcome(False, "The vehicle's gun is damaged")
    breached: bool = bo.outcome(False, "The structure is breached, which counts as destroyed")


class Attack(hits.Blast, Struck):
    pass


def throw(dice: bo.Dice, n: Numbers, s: Attack) -> None:
    s.placed, s.x, s.y = landing(dice, n)


def penetrate(dice: bo.Dice, n: Piercing, s: Struck) -> None:
    if s.placed and dice.at_most(4, 6, n.ap):
        result = dice.draw(n.ap_effect)
        s.penetrated, s.destroyed = True, result == Damage.EXPLODES
        s.immobilised, s.gun_damaged = result == Damage.IMMOBILISED, result == Damage.GUN_DAMAGED
        killed = n.crew if result == Damage.EXPLODES else min(n.crew, 1) if result == Damage.CREWMAN_KILLED else 0
        s.crew_killed, s.shaken = killed, n.crew - killed


def breach(dice: bo.Dice, n: Numbers, s: Attack) -> None:
    s.breached = s.destroyed = s.placed and dice.at_most(4, 6, n.he - n.strength)


anti_tank = bo.Rule(
    Numbers,
    Attack,
    throw,
    bo.each("figures", hits.blast),
    bo.when("armoured", penetrate, bo.each("crew", crews.crew_morale)),
    bo.when("building", breach),
    name="burst_of_fire.anti_tank",
    about="An anti-tank grenade or satchel charge must land on its target, and then penetrate or breach it.",
    credit=CREDIT,
    measure="destroyed",
    readings=[
        "A vehicle that explodes loses its whole crew. The crew checks morale only after a penetration.",
        crews.READING,
        "A charge that drifts does nothing to its target. Wherever it lands, its HE value hits figures in the open.",
    ],
)
