"""An assault on one soldier, to kill or to capture."""

import blastodds as bo
from blastodds.games.ambush.checks import CHART, CREDIT, Game, Stance, damage_row, passes


class Intent(bo.Choice):
    KILL, CAPTURE = range(2)


class Army(bo.Choice):
    US = AMERICAN = 0
    GERMAN = 1


class Vehicle(bo.Choice):
    NONE, WHEELED, TANK, JAGDPANTHER = range(4)


class Blow(bo.Choice):
    NOTHING, PANIC, WOUND, WOUND_OR_CAPTURE, CAPTURE, INCAPACITATED, KILLED = range(7)


class Defender(bo.Row):
    """An empty cell takes the rule's `defender_` number."""

    skill: int | None = bo.set_up(None, low=-2, high=2)
    stance: Stance | None = None
    wounded: bool | None = None
    panicked: bool | None = None
    aware: bool | None = None
    name: str = ""

    need: int = bo.derived()
    helpless: bool = bo.derived()  # prone or wounded
    bleeding: bool = bo.derived()
    surprised: bool = bo.derived()
    picked_on: int = bo.derived(0)  # the roll that makes him the target, or 0 if none does


class Assault(Game):
    """What any assault needs."""

    movement_allowance: int = bo.set_up(4, "The attacker's Movement Point allowance", low=0)
    defender_skill: int = bo.assumed(
        0,
        "The defender's Weapon Skill, which the rulebook takes off if it is above 0",
        low=-2,
        high=2,
        plausible=[1, 2],
        label="defender's Weapon Skill",
        says="the defender's Weapon Skill is {}",
    )
    base_chance: int = bo.elsewhere(7, f"An assault hits on this or less, {CHART}")
    wounded_penalty: int = bo.stated(2, "Lost by a wounded soldier", low=0)
    charge_penalty: int = bo.stated(3, "Lost by a charge", low=0)
    charge_share: bo.Chance = bo.stated("1/2", "The share of his allowance that a charge may spend")
    assault_stance: Stance = bo.stated("standing", "The lowest stance from which a soldier may assault")
    kill_row: bo.Table[Blow] = damage_row(
        "an assault to kill", nothing="0", panic="1-2", wound="3-6", incapacitated="7-8", killed="9"
    )
    capture_row: bo.Table[Blow] = damage_row(
        "an assault to capture", nothing="0", panic="1-2", wound_or_capture="3-4", capture="5-8", incapacitated="9"
    )

    def check_stance(self, name: str, stance: Stance) -> None:
        if stance > self.assault_stance:
            allowed = " or ".join(one.word for one in Stance if one <= self.assault_stance)
            raise bo.RuleError(
                f"{name} is {stance.word}, but only a {allowed} soldier assaults. To allow it, lower assault_stance."
            )

    def check_charge(self, what: str, cost: int) -> None:
        if cost > (most := int(self.movement_allowance * self.charge_share)):
            raise bo.RuleError(
                f"{what}, but a charge may spend at most {most}: {self.charge_share} (the charge_share) of a "
                f"movement_allowance of {self.movement_allowance}, rounded down."
            )

    def need_for(self, skill: int, defence: int, *, wounded: bool, charge: bool) -> int:
        """The number to hit. A defender's skill counts only if it is above 0."""
        penalties = wounded * self.wounded_penalty + charge * self.charge_penalty
        return self.base_chance + skill - max(defence, 0) - penalties


class Numbers(Assault):
    intent: Intent = bo.set_up(
        "kill", "What the attacker tries to do", says={"kill": "he tries to kill", "capture": "he tries to capture"}
    )
    attacker: Army = bo.set_up("us", "The attacker's army")
    attacker_stance: Stance = bo.set_up("standing", "The attacker's stance")
    attacker_skill: int = bo.assumed(
        0,
        "The attacker's Weapon Skill, which the rulebook adds",
        low=-2,
        high=2,
        plausible=[-1, 1],
        label="attacker's Weapon Skill",
        says="the attacker's Weapon Skill is {}",
    )
    attacker_wounded: bool = bo.set_up(False, "The attacker is wounded")
    captured_weapon: bool = bo.set_up(False, "The attacker has only a captured weapon")
    charge: bool = bo.set_up(False, "The attacker moves in first")
    charge_cost: int = bo.set_up(1, "Movement Points that a charge spends to reach the hex", low=0)
    aboard: bool = bo.set_up(False, "The attacker is already in the defender's vehicle")
    defender_prone: bool = bo.set_up(False, "The defender is prone")
    defender_wounded: bool = bo.set_up(False, "The defender is wounded")
    defender_panicked: bool = bo.set_up(False, "The defender is panicked")
    defender_unaware: bool = bo.set_up(False, "The defender is unaware")
    defender_vehicle: Vehicle = bo.set_up("none", "What the defenders are in")
    figures: list[Defender] = bo.set_up([{}], "The defenders in the hex")
    target: int | None = bo.set_up(
        None, "The row of figures to assault; with none, the first or a German's pick", low=1
    )
    captured_weapon_penalty: int = bo.stated(1, "Lost with only a captured weapon", low=0)
    boarding_cost: int = bo.stated(1, "Movement Points to enter a wheeled vehicle", low=0)
    germans_capture: bool = bo.stated(False, "A German may try to capture")
    assault_tanks: bool = bo.stated(False, "A tank can be entered and assaulted, as a wheeled vehicle can")

    damage: bo.Table[Blow] = bo.derived()
    candidates: int = bo.derived()
    tied: bool = bo.derived()

    def prepare(self) -> None:
        super().prepare()
        self._forbid()
        self._close_in()
        self.damage = self.kill_row if self.intent == Intent.KILL else self.capture_row
        for defender in self.figures:
            self._size_up(defender)
        targets = self._targets()
        for roll, index in enumerate(targets, 1):
            self.figures[index].picked_on = roll
        self.candidates, self.tied = len(targets), len(targets) > 1

    def _forbid(self) -> None:
        self.check_stance("attacker_stance", self.attacker_stance)
        if self.attacker == Army.GERMAN and self.intent == Intent.CAPTURE and not self.germans_capture:
            raise bo.RuleError(
                "intent is capture, but a German attacker may only kill. To allow it, set germans_capture."
            )
        if self.defender_vehicle in (Vehicle.TANK, Vehicle.JAGDPANTHER) and not self.assault_tanks:
            raise bo.RuleError(
                f"defender_vehicle is {self.defender_vehicle.word}, but the only vehicle that can be assaulted into "
                "is a wheeled one. To allow it, set assault_tanks."
            )
        if not self.figures:
            raise bo.RuleError("figures is empty, but an assault needs at least one defender.")

    def _close_in(self) -> None:
        boarding = self.defender_vehicle != Vehicle.NONE and not self.aboard
        if boarding and not self.charge:
            raise bo.RuleError(
                f"defender_vehicle is {self.defender_vehicle.word}, and the attacker must enter it first. Set charge, "
                "or aboard if he has."
            )
        cost = self.charge_cost + boarding * self.boarding_cost
        if self.charge:
            in_all = f" ({cost} with boarding)" if boarding else ""
            self.check_charge(f"charge_cost is {self.charge_cost}{in_all}", cost)

    def _size_up(self, defender: Defender) -> None:
        skill = self.defender_skill if defender.skill is None else defender.skill
        prone = self.defender_prone if defender.stance is None else defender.stance == Stance.PRONE
        panicked = self.defender_panicked if defender.panicked is None else defender.panicked
        defender.bleeding = self.defender_wounded if defender.wounded is None else defender.wounded
        defender.surprised = self.defender_unaware if defender.aware is None else not defender.aware
        defender.helpless = prone or defender.bleeding
        defence = 0 if panicked or defender.bleeding or defender.surprised else skill
        need = self.need_for(self.attacker_skill, defence, wounded=self.attacker_wounded, charge=self.charge)
        defender.need = need - self.captured_weapon * self.captured_weapon_penalty

    def _targets(self) -> list[int]:
        """The defenders among whom the target is drawn. A German must take one who is prone or wounded, if any is."""
        allowed = [defender.index for defender in self.figures]
        if self.attacker == Army.GERMAN:
            allowed = [defender.index for defender in self.figures if defender.helpless] or allowed
        if self.target is None:
            return allowed if self.attacker == Army.GERMAN else [0]
        if self.target > len(self.figures):
            raise bo.RuleError(f"target is {self.target}, but the last row of figures is {len(self.figures)}.")
        if self.target - 1 not in allowed:
            rows = " or ".join(str(index + 1) for index in allowed)
            raise bo.RuleError(f"target is {self.target}, but a German must assault the prone or wounded: row {rows}.")
        return [self.target - 1]


class Fight(bo.State):
    hit: bool = bo.outcome(False, "The assault hits")
    captured: bool = bo.outcome(False, "The defender is captured")
    casualty: bool = bo.outcome(False, "The defender is incapacitated or killed")
    killed: bool = bo.outcome(False, "The defender is killed")
    wound: bool = bo.outcome(False, "The defender is newly wounded")
    panic: bool = bo.outcome(False, "The result is panic")
    alerted: bool = bo.outcome(False, "The defender was unaware, and now is aware")

    chosen: int = bo.scratch(1)


def choose(dice: bo.Dice, n: Numbers, s: Fight) -> None:
    s.chosen = dice.d(n.candidates)


def strike(dice: bo.Dice, n: Numbers, s: Fight, defender: Defender) -> None:
    if defender.picked_on != s.chosen:
        return
    s.alerted = defender.surprised
    s.hit, blow = swing(dice, n, defender.need, n.damage, defender.helpless, defender.bleeding)
    s.captured, s.casualty = blow == Blow.CAPTURE, blow >= Blow.INCAPACITATED
    s.killed, s.wound, s.panic = blow == Blow.KILLED, blow == Blow.WOUND, blow == Blow.PANIC


def swing(dice: bo.Dice, n: Game, need: int, row: bo.Table[Blow], helpless: bool, bleeding: bool) -> tuple[bool, Blow]:
    """Whether an assault hits, and what it comes to for a defender who may be prone or wounded."""
    if not passes(dice, n, need):
        return False, Blow.NOTHING
    blow = dice.draw(row)
    if blow == Blow.WOUND_OR_CAPTURE:
        blow = Blow.CAPTURE if helpless else Blow.WOUND
    return True, Blow.INCAPACITATED if blow == Blow.WOUND and bleeding else blow


assault = bo.Rule(
    Numbers,
    Fight,
    bo.when("tied", choose),
    bo.each("figures", strike),
    name="ambush.assault",
    about="A standing soldier assaults one defender in his hex, to kill or to capture him.",
    credit=CREDIT,
    measure="casualty",
    readings=[
        "A second wound incapacitates, as in the rulebook.",
        "A German ranks the prone and the wounded alike, and after them the crouching and the standing alike.",
        "Entering a wheeled vehicle is part of a charge.",
    ],
)
