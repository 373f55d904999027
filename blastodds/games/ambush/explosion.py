"""A grenade or satchel charge: thrown or placed, answered by those in its hex, and set off."""

import re
from collections.abc import Iterator

import blastodds as bo
from blastodds.games.ambush import soldiers
from blastodds.games.ambush.checks import CREDIT, Stance, damage_row, passes
from blastodds.games.ambush.diagrams import Cell, Place
from blastodds.games.ambush.flight import Flight
from blastodds.games.ambush.soldiers import Damage, harm
from blastodds.games.ambush.throwing import Throw, Weapon

NOWHERE = -1


class Soldier(soldiers.Soldier):
    leaves_on: int | None = bo.set_up(None, low=1)  # the turn, after a satchel is placed, in which he leaves its hex
    in_vehicle: bool | None = None  # type: ignore[assignment]  # with none, he is in a vehicle that is the target

    x: float = bo.derived()
    y: float = bo.derived()
    base: float = bo.derived(0.3)  # only for drawing
    spot: int = bo.derived()
    indoors: bool = bo.derived()
    may_toss: bool = bo.derived()
    may_drop: bool = bo.derived()


class Numbers(soldiers.Squad, Throw):
    aware: bool = bo.set_up(True, "A soldier is aware")
    has_turn: bool = bo.assumed(
        False,
        "A soldier has a turn left in which to toss it clear",
        plausible=[True],
        label="defenders' spare turn",
        says={True: "those in the hex have a turn left", False: "those in the hex have no turn left"},
    )
    figures: list[Soldier] = bo.set_up([{}, {}, {}], "Who is in which hex; by default, enemies in the target")
    delay: int = bo.set_up(1, "Turns until a placed satchel charge explodes", low=1)
    longest_delay: int = bo.stated(4, "The longest delay that can be set", low=1)
    dud: bo.Chance = bo.elsewhere("6%", "05 or less, on percentile dice that run from 00 to 99 in the rulebook")
    thrown_satchel_dud: bool = bo.assumed(
        True,
        "A thrown satchel charge can be a dud",
        plausible=[False],
        label="dud roll for a thrown satchel",
        says={True: "a thrown satchel can be a dud", False: "a thrown satchel is never a dud"},
    )
    placed_satchel_dud: bool = bo.assumed(
        False,
        "A placed satchel charge can be a dud",
        plausible=[True],
        label="dud roll for a placed satchel",
        says={True: "a placed satchel can be a dud", False: "a placed satchel is never a dud"},
    )
    grenade_inside: bo.Table[Damage] = soldiers.GRENADE_INSIDE
    grenade_outside: bo.Table[Damage] = damage_row(
        "a grenade outdoors", panic="0-4", wound_or_panic="5-6", wound="7", incapacitated="8", killed="9"
    )
    satchel_inside: bo.Table[Damage] = damage_row(
        "a satchel charge indoors", wound_or_panic="0", wound="1-3", incapacitated="4-6", killed="7-9"
    )
    satchel_outside: bo.Table[Damage] = damage_row(
        "a satchel charge outdoors", panic="0", wound_or_panic="1-2", wound="3-6", incapacitated="7-8", killed="9"
    )

    failure: bo.Chance = bo.derived()
    damage_inside: bo.Table[Damage] = bo.derived()
    damage_outside: bo.Table[Damage] = bo.derived()
    tossing: bool = bo.derived()

    def prepare(self) -> None:
        super().prepare()
        if self.delay > self.longest_delay:
            raise bo.RuleError(
                f"delay is {self.delay}. It must be from 1 to {self.longest_delay}. To try more, raise longest_delay."
            )
        flight, landings = self.aimed()
        if self.weapon == Weapon.GRENADE:
            self.damage_inside, self.damage_outside, self.failure = self.grenade_inside, self.grenade_outside, self.dud
        else:
            self.damage_inside, self.damage_outside = self.satchel_inside, self.satchel_outside
            self.failure = self.dud * (self.placed_satchel_dud if self.placed else self.thrown_satchel_dud)
        hexes = [self._post(soldier, flight, landings) for soldier in self.figures]
        self.tossing = any(soldier.may_toss for soldier in self.figures)
        self._draw(flight, [*landings, *hexes])

    def cannot_matter(self) -> Iterator[str]:
        if self.weapon == Weapon.GRENADE:
            yield from ("thrown_satchel_dud", "placed_satchel_dud", "satchel_inside", "satchel_outside", "prepared")
        if not self.placed:
            yield from ("placed_satchel_dud", "delay")
        if not self.walls:
            yield "scatter_from"

    def _post(self, soldier: Soldier, flight: Flight, landings: list[Cell]) -> Cell:
        """Put a soldier in his hex, and settle how he can answer a grenade there."""
        word = re.sub(r"[\s_-]+", "_", soldier.hex.strip().lower())
        names = {place.word: flight.places[place] for place in Place} | {"thrower": flight.thrower}
        what = f"{soldier}: hex"
        if word not in names and not self.target_hex:
            raise bo.RuleError(f'{what} is "{soldier.hex}". With no map, choose from {", ".join(names)}.')
        cell = names.get(word) or flight.terrain.find(soldier.hex, what, f", or one of {', '.join(names)}")
        gone = self.placed and soldier.leaves_on is not None and soldier.leaves_on < self.delay
        other_floor = self.steeple and not self.placed and word == "thrower"
        soldier.spot = landings.index(cell) if cell in landings and not (gone or other_floor) else NOWHERE
        soldier.x, soldier.y = flight.terrain.grid.centre(cell)
        in_steeple = self.steeple and cell == flight.target
        soldier.indoors = self.inside or in_steeple or flight.terrain.building(cell) is not None
        if soldier.in_vehicle is None:
            soldier.in_vehicle = self.into_vehicle and cell == flight.target and word != "thrower"
        alert = soldier.aware and not (soldier.panicked or soldier.in_vehicle or self.placed)
        upright = soldier.stance != Stance.PRONE
        soldier.may_toss = alert and upright and soldier.has_turn
        soldier.may_drop = alert and upright and not (soldier.has_turn or soldier.wounded)
        return cell

    def _draw(self, flight: Flight, in_use: list[Cell]) -> None:
        """What a chart of the board reads."""
        self.grid = grid = flight.terrain.grid
        self.cells = sorted({*flight.terrain.hexes, *flight.path, *grid.neighbours(flight.target), *in_use})
        self.walls, self.distance = flight.terrain.drawn(), flight.hexes
        self.aim_x, self.aim_y = grid.centre(flight.target)
        self.thrower_x, self.thrower_y = grid.centre(flight.thrower)


class Blast(bo.State):
    on_target: bool = bo.outcome(False, "It ends in the target hex, after a hit or a scatter")
    tossed_clear: bool = bo.outcome(False, "A soldier tosses it clear")
    explodes: bool = bo.outcome(False, "It explodes where it landed: it is neither a dud nor tossed clear")
    enemy_wounded: int = bo.outcome(0, "Enemies newly wounded")
    enemy_casualties: int = bo.outcome(0, "Enemies incapacitated or killed")
    enemy_killed: int = bo.outcome(0, "Enemies killed")
    enemy_panicked: int = bo.outcome(0, "Enemies whose result is panic")
    friendly_wounded: int = bo.outcome(0, "Friends newly wounded")
    friendly_casualties: int = bo.outcome(0, "Friends incapacitated or killed")
    friendly_killed: int = bo.outcome(0, "Friends killed")
    friendly_panicked: int = bo.outcome(0, "Friends whose result is panic")

    x: bo.Length = 0
    y: bo.Length = 0
    landed: int = bo.scratch(0)  # which of the spots


def throw(dice: bo.Dice, n: Numbers, s: Blast) -> None:
    landed = 0 if n.placed or dice.draw_at_most(n.accuracy_roll, n.passes_on) else n.scatter[dice.draw(n.scatter_roll)]
    s.landed, s.on_target, s.x, s.y = landed, landed == 0, n.spots[landed].x, n.spots[landed].y


def toss(dice: bo.Dice, n: Numbers, s: Blast, soldier: Soldier) -> None:
    """The Grenade Strike check of a soldier who has a turn to spend."""
    if soldier.may_toss and soldier.spot == s.landed and passes(dice, n, soldier.perception):
        s.tossed_clear = True


def go_off(dice: bo.Dice, n: Numbers, s: Blast) -> None:
    s.explodes = not s.tossed_clear and not dice.chance(n.failure)


def blast(dice: bo.Dice, n: Numbers, s: Blast, soldier: Soldier) -> None:
    """A soldier with no turn makes his Grenade Strike check here, since it matters only to his own damage."""
    if not (s.explodes and soldier.spot == s.landed):
        return
    prone = passes(dice, n, soldier.perception) if soldier.may_drop else soldier.stance == Stance.PRONE
    result = harm(dice.draw(n.damage_inside if soldier.indoors else n.damage_outside), prone, soldier.wounded)
    if soldier.side == bo.Side.ENEMY:
        s.enemy_wounded += result == Damage.WOUND
        s.enemy_casualties += result >= Damage.INCAPACITATED
        s.enemy_killed += result == Damage.KILLED
        s.enemy_panicked += result == Damage.PANIC
    else:
        s.friendly_wounded += result == Damage.WOUND
        s.friendly_casualties += result >= Damage.INCAPACITATED
        s.friendly_killed += result == Damage.KILLED
        s.friendly_panicked += result == Damage.PANIC


STEPS = throw, bo.when("tossing", bo.each("figures", toss)), go_off, bo.each("figures", blast)
READINGS = [
    "Everyone who can toss a grenade clear tries to, and it then hurts nobody.",
    "A miss that meets a wall or window drops in the hex before it, and never in the thrower's own.",
    "A placed satchel charge allows no Grenade Strike check.",
    *soldiers.READINGS,
]

grenade = bo.Rule(
    Numbers,
    Blast,
    *STEPS,
    name="ambush.grenade",
    about="A grenade or satchel charge lands in a hex. Those in it may react, and then each rolls for damage.",
    credit=CREDIT,
    readings=READINGS,
)
