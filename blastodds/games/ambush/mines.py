"""Boobytraps and minefields, which go off like a grenade indoors."""

import blastodds as bo
from blastodds.games.ambush import soldiers
from blastodds.games.ambush.checks import CREDIT, Stance, passes
from blastodds.games.ambush.soldiers import Damage, harm

READINGS = ["A mine or trap is never a dud, and allows no Grenade Strike check.", *soldiers.READINGS]


class Soldier(soldiers.Soldier):
    german: bool = False


class Mined(soldiers.Squad):
    grenade_inside: bo.Table[Damage] = soldiers.GRENADE_INSIDE
    figures: list[Soldier] = bo.set_up([{}, {}, {}], "The soldiers who enter the hex, in order")

    def prepare(self) -> None:
        super().prepare()
        for soldier in self.figures:
            if soldier.hex.strip().lower() != "target":
                raise bo.RuleError(f'{soldier}: hex is "{soldier.hex}". List only those in the target hex.')


class Minefield(Mined):
    def prepare(self) -> None:
        super().prepare()
        for soldier in self.figures:
            if soldier.in_vehicle:
                raise bo.RuleError(
                    f"{soldier}: in_vehicle is yes, but vehicles have mine rules of their own, which are not "
                    "modelled. List only soldiers on foot."
                )


class Checker(bo.Choice):
    HIGHEST, FIRST = range(2)


class Boobytrap(Mined):
    checker: Checker = bo.assumed(
        "highest",
        "Which US soldier checks: the one with the highest Perception, or the first",
        plausible=["first"],
        label="soldier who checks",
        says={"highest": "the most perceptive soldier checks", "first": "the first soldier in checks"},
    )

    need: int = bo.derived()

    def prepare(self) -> None:
        super().prepare()
        perceptions = [soldier.perception for soldier in self.figures if not soldier.german]
        if not perceptions:
            raise bo.RuleError("figures has no US soldier, and it takes at least one to set off a boobytrap.")
        self.need = max(perceptions) if self.checker == Checker.HIGHEST else perceptions[0]


class Toll(bo.State):
    explosions: int = bo.outcome(0, "Failed Perception Checks, each of which sets off a charge")
    casualties: int = bo.outcome(0, "Soldiers incapacitated or killed")
    killed: int = bo.outcome(0, "Soldiers killed")
    wounds: int = bo.outcome(0, "Soldiers newly wounded")
    panics: int = bo.outcome(0, "Soldiers whose result is panic")


def hurt(dice: bo.Dice, n: Mined, s: Toll, soldier: Soldier) -> None:
    result = harm(dice.draw(n.grenade_inside), soldier.stance == Stance.PRONE, soldier.wounded)
    s.casualties += result >= Damage.INCAPACITATED
    s.killed += result == Damage.KILLED
    s.wounds += result == Damage.WOUND
    s.panics += result == Damage.PANIC


def search(dice: bo.Dice, n: Boobytrap, s: Toll) -> None:
    s.explosions = 0 if passes(dice, n, n.need) else 1


def blast(dice: bo.Dice, n: Boobytrap, s: Toll, soldier: Soldier) -> None:
    if s.explosions:
        hurt(dice, n, s, soldier)


def enter(dice: bo.Dice, n: Minefield, s: Toll, soldier: Soldier) -> None:
    if not soldier.german and not passes(dice, n, soldier.perception):
        s.explosions += 1
        hurt(dice, n, s, soldier)


boobytrap = bo.Rule(
    Boobytrap,
    Toll,
    search,
    bo.each("figures", blast),
    name="ambush.boobytrap",
    about="One soldier checks Perception. If he fails, the trap goes off on everyone in the hex.",
    credit=CREDIT,
    readings=READINGS,
)

minefield = bo.Rule(
    Minefield,
    Toll,
    bo.each("figures", enter),
    name="ambush.minefield",
    about="Each US soldier who enters checks his own Perception, and is hurt alone if he fails.",
    credit=CREDIT,
    readings=READINGS,
)
