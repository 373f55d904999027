"""A US soldier near a German hex chooses to throw a grenade, or to charge in and kill or capture."""

import blastodds as bo
from blastodds.games.ambush import explosion, hand_to_hand
from blastodds.games.ambush.checks import CREDIT, Stance
from blastodds.games.ambush.explosion import Soldier
from blastodds.games.ambush.hand_to_hand import Blow

GAIN = (
    "enemy_casualties + wound_worth * enemy_wounded + prisoner_worth * captured - danger * left_fighting"
    " - friendly_casualties - wound_worth * friendly_wounded"
)


class Action(bo.Choice):
    THROW, KILL, CAPTURE = range(3)


class Numbers(hand_to_hand.Assault, explosion.Numbers):
    _usual_distance = 1

    action: Action = bo.set_up(
        "throw",
        "Throw a grenade, or charge in to kill or to capture",
        says={"throw": "he throws a grenade", "kill": "he charges to kill", "capture": "he charges to capture"},
    )
    distance: int = bo.set_up(_usual_distance, "Hexes to the target, if there is no map", low=0)
    figures: list[Soldier] = bo.set_up([{}], "Who is in which hex; a charge is at the first enemy in the target")
    wound_worth: float = bo.assumed(
        0.5,
        "Casualties that a wound is worth",
        low=0,
        plausible=[0.25, 0.75],
        label="worth of a wound",
        says="a wound is worth {} of a casualty",
    )
    prisoner_worth: float = bo.assumed(
        1,
        "Casualties that a prisoner is worth",
        low=0,
        plausible=[0.5, 2],
        label="worth of a prisoner",
        says="a prisoner counts as {} kill{s}",
    )
    danger: float = bo.assumed(
        0.05,
        "What it costs to end in a hex with a German who can fight, in casualties",
        low=0,
        plausible=[0, 0.2],
        label="danger of closing in",
        says="ending beside a German who can fight costs {} of a casualty",
    )

    throwing: bool = bo.derived()
    charging: bool = bo.derived()
    damage: bo.Table[Blow] = bo.derived()
    assault_need: int = bo.derived(0)
    helpless: bool = bo.derived(False)
    bleeding: bool = bo.derived(False)
    fights: bool = bo.derived(False)
    others: int = bo.derived(0)  # the other Germans in the hex who can fight

    def prepare(self) -> None:
        super().prepare()
        self.throwing, self.charging = self.action == Action.THROW, self.action != Action.THROW
        self.damage = self.capture_row if self.action == Action.CAPTURE else self.kill_row
        if self.charging:
            self._charge()

    def _charge(self) -> None:
        self.check_stance("thrower_stance", self.thrower_stance)
        self.check_charge(f"distance is {self.distance}", self.distance)
        germans = [one for one in self.figures if one.side == bo.Side.ENEMY and one.spot == 0]
        if not germans:
            raise bo.RuleError("figures has no enemy in the target hex, so there is nobody to assault.")
        defender, *others = germans
        self.bleeding, self.helpless = defender.wounded, defender.wounded or defender.stance == Stance.PRONE
        self.fights, self.others = not defender.panicked, sum(not other.panicked for other in others)
        off_guard = defender.panicked or defender.wounded or not defender.aware
        defence = 0 if off_guard else self.defender_skill
        self.assault_need = self.need_for(self.weapon_skill, defence, wounded=self.thrower_wounded, charge=True)


class Encounter(explosion.Blast):
    captured: bool = bo.outcome(False, "A German is captured")
    left_fighting: int = bo.outcome(0, "Germans in the soldier's hex who can still fight")


def charge(dice: bo.Dice, n: Numbers, s: Encounter) -> None:
    _, blow = hand_to_hand.swing(dice, n, n.assault_need, n.damage, n.helpless, n.bleeding)
    s.captured, s.x, s.y = blow == Blow.CAPTURE, n.aim_x, n.aim_y
    s.enemy_wounded += blow == Blow.WOUND
    s.enemy_casualties += blow >= Blow.INCAPACITATED
    s.enemy_killed += blow == Blow.KILLED
    s.enemy_panicked += blow == Blow.PANIC
    s.left_fighting = n.others + (n.fights and blow in (Blow.NOTHING, Blow.WOUND))


encounter = bo.Rule(
    Numbers,
    Encounter,
    bo.when("throwing", *explosion.STEPS),
    bo.when("charging", charge),
    name="ambush.encounter",
    about="A US soldier throws a grenade into a German hex, or charges in to kill or to capture one man.",
    credit=CREDIT,
    wants={"soldier": GAIN},
    readings=[
        "A charge spends one Movement Point a hex, and goes only where a grenade could be thrown.",
        *explosion.READINGS,
    ],
).picking("soldier", action=["throw", "kill", "capture"])
