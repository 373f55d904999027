"""The two armies: how a battle's sheets are checked and linked before any dice are rolled."""

import math
import re
from collections.abc import Iterator

import blastodds as bo
from blastodds.games.generic.battlefield.drawing import read_drawing
from blastodds.games.generic.battlefield.game import Drops, Game, Order
from blastodds.games.generic.battlefield.habits import DOES, Habits, fires
from blastodds.games.generic.battlefield.rows import (
    Army,
    AtEnd,
    Firearm,
    InFire,
    Kit,
    Marker,
    Matchup,
    Model,
    OnFire,
    OnGrenade,
    Orders,
    Place,
    Pouch,
    Throws,
    Unit,
    Weapon,
)
from blastodds.games.generic.battlefield.table import Table
from blastodds.games.generic.battlefield.weapons import against, carried, key_of, look_up, refuse_shared_names, settle
from blastodds.games.generic.boards import Gives
from blastodds.games.generic.guns import MOST_ATTACKS
from blastodds.games.generic.harm import Defence

MOST_MODELS, MOST_MARKERS = 600, 200
WALL = 0.5  # how thick a wall is, for a unit that is set up in it
_POINT = re.compile(r"\(? *([-+]?\d*\.?\d+)(?: *[,;] *| +)([-+]?\d*\.?\d+) *\)?")


class Armies(Table, Defence, Habits, Game):
    waypoints: list[Place] = bo.derived()
    places: list[Model] = bo.derived()
    matchups: list[Matchup] = bo.derived()
    guns: list[Firearm] = bo.derived()
    pouches: list[Pouch] = bo.derived()
    markers: list[Marker] = bo.derived()
    heeded: list[str] = bo.derived()  # the sides' habits that some unit falls back on
    shots: int = bo.derived()  # the most that one marker makes
    bands: int = bo.derived()
    attacks: int = bo.derived()  # the most that one unit's gun makes, if they are rolled for one by one
    # Each of these switches on some steps, or one of a pair.
    in_turn: bool = bo.derived()
    has_fuses: bool = bo.derived()
    has_instant_blasts: bool = bo.derived()
    plain_blasts: bool = bo.derived()
    full_blasts: bool = bo.derived()
    has_incendiaries: bool = bo.derived()
    has_smoke: bool = bo.derived()
    has_shelter: bool = bo.derived()
    grabbing: bool = bo.derived()
    reacting: bool = bo.derived()
    handling: bool = bo.derived()
    choosy: bool = bo.derived()
    denying: bool = bo.derived()
    avoiding_fire: bool = bo.derived()
    dropping: bool = bo.derived()

    def prepare(self) -> None:
        self.waypoints = read_drawing(self, self.units)
        super().prepare()
        if (total := sum(unit.models for unit in self.units)) > MOST_MODELS:
            raise bo.RuleError(f"units has {total:,} models, past a battle's limit of {MOST_MODELS}. Give fewer.")
        for side in Army:
            if not any(unit.models for unit in self.units if unit.side == side):
                where = str(self.units[0]).rpartition(", row")[0] if self.units else "units"
                raise bo.RuleError(f"{where or 'units'}: no row has a side of {side.word} and any models. Add one.")
        self.places, self.matchups, self.guns, self.pouches, self.markers = [], [], [], [], []
        self.heeded = []
        for number, unit in enumerate(self.units, 1):
            unit.name = unit.name or f"{unit.side.word.capitalize()} {number}"
            self.deploy_unit(unit)
            self.give_orders(unit)
        refuse_shared_names(self.units)
        refuse_shared_names(self.weapons)
        for weapon in self.weapons:
            settle(weapon, self.turns, max(unit.base for unit in self.units))
        for unit in self.units:
            name = f"{unit.side.word}_spares"
            spared = getattr(self, name) and look_up(f"{name}:", getattr(self, name), self.weapons)
            self.arm(unit, [kit for kit in carried(unit, self.weapons) if kit.weapon is not spared])
        fuses = [marker for marker in self.markers if marker.weapon.fuse and not marker.weapon.smoke]
        self.dropping = bool(fuses) and self.drops != Drops.NEVER and self.sequence == Order.TOGETHER
        for unit in self.units:
            unit.fuses = [marker for marker in fuses if marker.owner is unit]
            near = [one for one in fuses if one.owner.side != unit.side or (self.dropping and one.owner is unit)]
            unit.threats = near if unit.on_grenade != OnGrenade.STAND else []
        self.switch_on()

    def deploy_unit(self, unit: Unit) -> None:
        if unit.x is None or unit.y is None:
            raise bo.RuleError(f"{unit} has no {'x' if unit.x is None else 'y'}. Fill it in, or draw the table.")
        self.check_on_table(unit, unit.x, unit.y)
        for wall in self.walls:
            on_it = bo.through_circle(wall.x1, wall.y1, wall.x2, wall.y2, unit.x, unit.y, WALL / 2)
            if on_it and wall.gives == Gives.FULL:
                raise bo.RuleError(f"{unit}: x and y are ({unit.x:g}, {unit.y:g}), inside {wall}. Move it to one side.")
        unit.start_x, unit.start_y, rear = unit.x, unit.y, 1 if unit.side == Army.BLUE else -1
        ranks = bo.ranks(unit.models, unit.spacing).cells()
        unit.places = [
            Model(x=at["x"], y=rear * at["y"], base=unit.base, place=k, name="") for k, at in enumerate(ranks)
        ]
        unit.extent = max((math.hypot(model.x, model.y) for model in unit.places), default=0) + unit.base / 2
        unit.enemies = [other for other in self.units if other.side != unit.side]
        unit.friends = [other for other in self.units if other.side == unit.side]
        self.places += unit.places

    def give_orders(self, unit: Unit) -> None:
        ordered_by = (
            f"{unit}: orders" if unit.orders is not None else f"{unit} has no orders, and {unit.side.word}_orders"
        )
        for habit in DOES:
            if vars(unit)[habit] in (None, ""):
                self.heeded += [f"{unit.side.word}_{habit}"]
                setattr(unit, habit, getattr(self, self.heeded[-1]))
        if unit.on_grenade == OnGrenade.THROW_BACK and not self.can_throw_back:
            raise bo.RuleError(f"{unit}: on_grenade is throw_back, but can_throw_back is no.")
        route = [self.point_named(unit, "waypoints", name) for name in unit.waypoints]
        unit.route_x, unit.route_y = [x for x, _ in route], [y for _, y in route]
        post = route[-1] if route else (unit.start_x, unit.start_y)
        goal = min(self.objective, key=lambda place: round(math.dist(post, (place.x, place.y)), 9), default=None)
        if unit.goal:
            goal = look_up(f"{unit}: goal names", unit.goal, self.objective, "which is no objective's name")
        if unit.orders == Orders.ADVANCE:
            if goal is None:
                raise bo.RuleError(
                    f"{ordered_by} is advance, but there is no objective. "
                    "Set one, as in objective = { x = 0, y = 0 }, or order it to hold or close."
                )
            post, unit.post_reach = (goal.x, goal.y), goal.reach
        unit.post_x, unit.post_y = post
        unit.has_mark = (mark := key_of(unit.throws_at)) != "enemy"
        if mark == "objective" and goal is None:
            raise bo.RuleError(f"{unit}: throws_at is objective, but there is none. Set one, or throw at the enemy.")
        if unit.has_mark:
            at_goal = goal and mark == "objective" and (goal.x, goal.y)
            unit.mark_x, unit.mark_y = at_goal or self.point_named(unit, "throws_at", unit.throws_at)

    def point_named(self, unit: Unit, column: str, name: str) -> tuple[float, float]:
        if typed := _POINT.fullmatch(name.strip().replace("−", "-")):
            self.check_on_table(f"{unit}: {column}", float(typed[1]), float(typed[2]))
            return float(typed[1]), float(typed[2])
        rows = [*self.objective, *self.waypoints, *self.pieces]
        row = look_up(
            f"{unit}: {column} names", name.strip(), rows, 'which is no place, and no point such as "(4, -6)"'
        )
        return row.x, row.y

    def arm(self, unit: Unit, kits: list[Kit]) -> None:
        """A weapon that only some models use comes first, since they then give up the usual one."""
        unit.pouches = []
        for kit in sorted(kits, key=lambda kit: not (kit.carriers or kit.is_limited)):
            weapon = kit.weapon
            if not weapon.victims and not weapon.smoke:
                weapon.victims = [against(weapon, other) for other in self.units]
                self.matchups += weapon.victims
            if weapon.is_gun:
                if (attacks := min(kit.carriers or unit.models, unit.models) * weapon.most_attacks) > MOST_ATTACKS:
                    raise bo.RuleError(f"{unit} makes up to {attacks:,} attacks, past the limit of {MOST_ATTACKS:,}.")
                self.guns += [Firearm(**vars(kit), foes=[one for one in weapon.victims if one.owner.side != unit.side])]
                unit.gun_range = max(unit.gun_range, weapon.reaches[0])
            elif unit.throws != Throws.NEVER:
                count = min(kit.carriers or unit.throwers, kit.stock, unit.models, 1 if weapon.smoke else unit.models)
                markers = [Marker(name=kit.name, owner=unit, weapon=weapon) for _ in range(count)]
                unit.pouches += [Pouch(**vars(kit), markers=markers)]
                self.markers += markers
        if len(self.markers) > MOST_MARKERS:
            raise bo.RuleError(f"{unit}: more than {MOST_MARKERS} blasts could be thrown in a turn. Carry fewer.")
        self.pouches += unit.pouches

    def switch_on(self) -> None:
        blasts = list({id(marker.weapon): marker.weapon for marker in self.markers}.values())
        harmful = [weapon for weapon in blasts if not weapon.smoke]
        answers = self.answers()
        self.shots = max((weapon.most_shots for weapon in blasts), default=0)
        self.bands = max((len(weapon.damages) for weapon in blasts), default=0)
        one_by_one = (gun for gun in self.guns if not all(foe.at_once for foe in gun.foes))
        self.attacks = max((2 * gun.owner.models * gun.weapon.most_attacks for gun in one_by_one), default=0)
        self.in_turn = self.sequence != Order.TOGETHER
        self.has_fuses, self.has_instant_blasts = (any(one.fuse == fuse for one in blasts) for fuse in (1, 0))
        self.has_incendiaries = bool(self.pieces) and any(weapon.incendiary for weapon in blasts)
        self.has_smoke = len(harmful) < len(blasts)
        self.has_shelter = self.has_smoke or self.has_cover
        self.may_burn = self.has_incendiaries or any(piece.alight for piece in self.pieces)
        self.grabbing = bool(self.objective) and any(unit.at_end == AtEnd.GRAB for unit in self.units)
        self.reacting, self.handling = bool(answers), bool(answers & {OnGrenade.DIVE, OnGrenade.THROW_BACK})
        self.choosy = self.has_smoke or any(unit.has_mark or unit.throws == Throws.WHEN_SAFE for unit in self.units)
        self.denying = OnGrenade.RUN in answers and any(unit.has_mark for unit in self.units)
        self.avoiding_fire = self.may_burn and any(
            unit.on_fire == OnFire.ROUND or unit.in_fire == InFire.LEAVE for unit in self.units
        )
        is_plain = not (self.walls or self.has_cover or OnGrenade.DIVE in answers) and all(
            one.is_plain_circle() and not one.in_use("effect", "pins", "damages") for one in harmful
        )
        self.plain_blasts, self.full_blasts = bool(harmful) and is_plain, bool(harmful) and not is_plain

    def answers(self) -> set[OnGrenade | None]:
        """What the units that may face a live marker do about it, other than stand."""
        return {unit.on_grenade for unit in self.units if unit.threats}

    def blasts_of(self, side: int) -> list[Weapon]:
        """All that it carries, used or not."""
        kits = (kit for unit in self.units if unit.side == side for kit in carried(unit, self.weapons))
        return [kit.weapon for kit in kits if kit.weapon.is_blast]

    def cannot_matter(self) -> Iterator[str]:
        yield from self.idle_on_table()
        yield from self.idle_habits()
        used = [weapon for weapon in self.weapons if weapon.victims]
        rolls = (roll for weapon in used for roll in (*weapon.chain, weapon.damage, weapon.kill.roll) if roll)
        if not (self.may_burn or any(one.chart for one in used) or any("toughness" in roll.named for roll in rolls)):
            yield "toughness"
        if not self.chart:
            yield "chart_roll"
        if not (self.has_cover or any(unit.cover for unit in self.units)):
            yield from ("cover_save", "cover_stacks")
        if not (self.has_cover or any(unit.cover or unit.save or unit.invulnerable for unit in self.units)):
            yield "reroll_save"
        if all(weapon.damage is None and not weapon.damages for weapon in used):
            yield "on_save"
        if not self.markers:
            yield from ("spacing", "base", "throwers")
        if not self.has_fuses or self.in_turn:
            yield "drops"
        if not self.has_smoke:
            yield from ("smoke_spoils", "wind") if not self.spreads else ("smoke_spoils",)
        if OnGrenade.DIVE not in self.answers():
            yield "leadership"
        if not self.has_fuses:  # with any, it decides what a side that plays well may pick
            yield "can_throw_back"
        if not any(weapon.is_slowed for weapon in self.weapons):
            yield "advance"
        still = all(unit.orders == Orders.HOLD and not unit.route_x for unit in self.units)
        if still and not (self.reacting or self.avoiding_fire or self.grabbing):
            yield from ("move", "factor", "stand_off", "walk_up")
        if not any(unit.orders == Orders.CLOSE for unit in self.units):
            yield "close_to"
        if not (self.may_burn and any(unit.on_fire == OnFire.WAIT for unit in self.units)):
            yield "fear"

    def idle_habits(self) -> Iterator[str]:
        for side in Army:
            throws = any(marker.owner.side == side for marker in self.markers)
            is_threatened = self.dropping or any(unit.fuses for unit in self.units if unit.side != side)
            bears = {
                "orders": True,
                "throws": bool(self.blasts_of(side)),
                "on_grenade": is_threatened,
                "on_fire": self.may_burn,
                "in_fire": self.may_burn,
                "throws_at": throws,
                "at_end": bool(self.objective),
            }
            for habit, matters in bears.items():
                if not (matters and f"{side.word}_{habit}" in self.heeded):
                    yield f"{side.word}_{habit}"
            if not vars(self)[f"{side.word}_spares"] and not throws:
                yield f"{side.word}_spares"

    def may_stray(self, unit: Unit) -> bool:
        """Whether its orders could leave it near an objective, and not on one."""
        gaps = [math.dist((unit.post_x, unit.post_y), (place.x, place.y)) - place.reach for place in self.objective]
        return bool(gaps) and (unit.orders == Orders.CLOSE or 0 < min(gaps) <= unit.move)

    def sane_habits(self) -> Iterator[tuple[str, str, dict[str, str]]]:
        """By what is carried and what may burn. Orders are the scenario's, and diving only stops a grenade missing."""
        red, blue = map(self.blasts_of, Army)
        may_burn = any(piece.alight or any(one.incendiary for one in red + blue) for piece in self.pieces)
        for side, ours, theirs in (Army.RED, red, blue), (Army.BLUE, blue, red):
            blasts = list(dict.fromkeys(weapon.name for weapon in ours))
            fuses = (one.fuse and not one.smoke for one in (theirs if self.drops == Drops.NEVER else red + blue))
            has_pins = any(weapon.fuse for weapon in ours)
            units = [unit for unit in self.units if unit.side == side]
            moves = any(unit.orders != Orders.HOLD or unit.route_x for unit in units)
            offered = {
                "throws": (blasts, ["never", "always", "when_safe"]),
                "throws_at": (blasts and self.objective, ["enemy", "objective"]),
                "on_grenade": (any(fuses), ["stand", "run", "push", *["throw_back"] * self.can_throw_back]),
                "on_fire": (may_burn and moves, ["through", "round", "wait"]),
                "in_fire": (may_burn, ["stay", "leave"]),
                "at_end": (any(map(self.may_stray, units)), ["carry_on", "grab"]),
            }
            for habit, (matters, options) in offered.items():
                if matters and f"{side.word}_{habit}" in self.heeded:
                    is_fired = habit == "throws" and not has_pins
                    does = fires("blasts" if blasts[1:] else blasts[0]) if is_fired else DOES[habit]
                    yield side.word, f"{side.word}_{habit}", {does[one]: one for one in options}
            if blasts[1:]:
                spared = {f"holds back its {name}": name for name in blasts}
                yield side.word, f"{side.word}_spares", {"uses all that it carries": "", **spared}
