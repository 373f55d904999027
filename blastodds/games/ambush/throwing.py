"""Who may throw what, how far, and where it can land. All of it is worked out before any die is rolled."""

import blastodds as bo
from blastodds.games.ambush.buildings import Hexside, Terrain
from blastodds.games.ambush.checks import CHART, DIE, Game, Stance, chart
from blastodds.games.ambush.diagrams import RINGS, Cell, Diagram, Place
from blastodds.games.ambush.flight import Flight, Trace


class Weapon(bo.Choice):
    GRENADE = 0
    SATCHEL = SATCHEL_CHARGE = 1


class Layout(bo.Choice):
    """Columns B, D… sit half a hex lower; or columns A, C… do; or rows 2, 4… sit half a hex east."""

    B_LOWER, A_LOWER, ROWS = range(3)


GRIDS = {Layout.B_LOWER: "odd_columns", Layout.A_LOWER: "even_columns", Layout.ROWS: "odd_rows"}


class Spot(bo.Row):
    """A hex in which the grenade can land. The first is the target."""

    x: float
    y: float


class Throw(Game):
    _usual_distance = 3  # the default, which stands for a distance that has not been set

    weapon: Weapon = bo.set_up(
        "grenade", "What is thrown", says={"grenade": "he uses a grenade", "satchel": "he uses a satchel charge"}
    )
    distance: int = bo.set_up(_usual_distance, "Hexes to the target, if there is no map", low=0)
    thrower_stance: Stance = bo.set_up("standing", "The thrower's stance")
    thrower_wounded: bool = bo.set_up(False, "The thrower is wounded")
    unseen: bool = bo.set_up(False, "The target hex is out of the thrower's sight")
    weapon_skill: int = bo.assumed(
        0,
        "The thrower's Weapon Skill, which the rulebook adds",
        low=-2,
        high=2,
        plausible=[-1, 1],
        label="Weapon Skill",
        says="the thrower's Weapon Skill is {}",
    )
    moved: bool = bo.set_up(False, "The thrower has moved this turn")
    prepared: bool = bo.set_up(True, "A satchel charge has been prepared")
    placed: bool = bo.set_up(False, "A satchel charge is set down in the target hex, not thrown")
    into_vehicle: bool = bo.set_up(False, "The target is a vehicle, which may be in the thrower's own hex")
    steeple: bool = bo.set_up(False, "The target is the other floor of the thrower's steeple")
    diagram: Diagram = bo.set_up("A", "The scatter diagram, if there is no map")
    inside: bool = bo.set_up(False, "Every hex is indoors, if there is no map")

    map: bo.Map | None = bo.set_up(None, 'One line a row: "." is open ground, and each letter a building')
    layout: Layout = bo.set_up("b_lower", "Which of the map's hexes are shifted by half: b_lower, a_lower or rows")
    walls: list[Hexside] = bo.set_up([], "Doors, windows and further walls, each between two hexes")
    thrower_hex: str | None = bo.set_up(
        None, "The thrower's hex on the map, such as C5", label="thrower's hex", says="he throws from {}"
    )
    target_hex: str | None = bo.set_up(None, "The target hex on the map")
    scatter_from: Trace = bo.assumed(
        "thrower",
        "Where the path of a miss starts, to see which walls it meets",
        plausible=["target"],
        label="path of a miss",
        says={"thrower": "a miss is traced from the thrower", "target": "a miss is traced from the target hex"},
    )

    range_standing: int = bo.stated(6, "A standing soldier's range with a grenade", low=0)
    range_crouching: int = bo.stated(3, "A crouching soldier's range with a grenade", low=0)
    range_prone: int | None = bo.stated(None, "A prone soldier's range; with none, he may not throw", low=0)
    range_satchel: int = bo.stated(3, "A satchel charge's range", low=0)
    satchel_stance: Stance = bo.stated("standing", "The lowest stance from which a satchel charge may be thrown")
    move_and_throw: bool = bo.stated(False, "A soldier may move and throw in one turn")
    accuracy_roll: bo.Roll = bo.stated(
        DIE,
        "The dice of the throw. As many of their lowest totals always pass, and highest always fail, as of a D10",
        label="accuracy roll",
        says="a throw is rolled on {}",
    )
    unseen_penalty: int = bo.stated(3, "Lost for a hex out of sight", low=0)
    wounded_penalty: int = bo.stated(2, "Lost by a wounded thrower", low=0)
    grenade_chance: bo.RangeBands[int] = bo.elsewhere({1: 6, 2: 5, 4: 4, 6: 3}, f"A grenade's base chance, {CHART}")
    satchel_chance: bo.RangeBands[int] = bo.elsewhere({1: 6, 2: 4, 3: 3}, f"A satchel charge's base chance, {CHART}")
    adjacent_stays: int = bo.stated(6, "From 1 hex away, a scatter roll of this or more lands in the target", low=0)
    diagram_a: bo.Table[Place] = bo.elsewhere(
        chart(near_left="0", far_left="1", beyond="2-3", far_right="4", near_right="5", short="6-9"),
        f"Scatter when the throw crosses a side of the target hex, {CHART}",
    )
    diagram_b: bo.Table[Place] = bo.assumed(
        chart(left="0", far_left="1-2", far_right="3-4", right="5", near_right="6-7", near_left="8-9"),
        "Scatter when the throw comes in at a corner; from the fan transcription, with 8–9 assumed",
        plausible=[chart(left="0", far_left="1-2", far_right="3-4", right="5", near_left="6-7", near_right="8-9")],
        label="scatter diagram B",
        says="my guess at the last cells of diagram B is right",
    )

    need: int = bo.derived(0)
    passes_on: int = bo.derived(0)
    scatter_roll: bo.Roll = bo.derived()
    scatter: bo.Table[int] = bo.derived()  # the spot for each roll
    spots: list[Spot] = bo.derived()

    def aimed(self) -> tuple[Flight, list[Cell]]:
        """The throw, checked, and the hex of each spot."""
        if self.weapon == Weapon.SATCHEL and not self.prepared:
            raise bo.RuleError("prepared is no, but a satchel charge must be prepared before it is used.")
        if self.placed and self.weapon != Weapon.SATCHEL:
            raise bo.RuleError(f"placed is yes, but weapon is {self.weapon.word}. Only a satchel can be placed.")
        flight = self._flight()
        if not self.placed:
            self._forbid(flight.hexes)
            flight.check_walls()
            chances = self.grenade_chance if self.weapon == Weapon.GRENADE else self.satchel_chance
            penalty = self.unseen * self.unseen_penalty + self.thrower_wounded * self.wounded_penalty
            self.need = chances.at(max(flight.hexes, 1)) + self.weapon_skill - penalty
            lowest, highest = self.accuracy_roll.totals[0], self.accuracy_roll.totals[-1]
            self.passes_on = min(max(self.need, lowest + self.always_passes), highest - 10 + self.always_fails)
        return flight, self._landings(flight)

    def _flight(self) -> Flight:
        if not (self.map or self.walls or self.thrower_hex or self.target_hex):
            return self._in_the_open()
        terrain = Terrain(bo.Hexes(GRIDS[self.layout]), self.map or "", self.walls)
        if not (self.target_hex and (self.thrower_hex or self.placed)):
            raise bo.RuleError("A throw on a map needs both thrower_hex and target_hex, such as C5 and C2.")
        target = terrain.find(self.target_hex, "target_hex")
        thrower = terrain.find(self.thrower_hex, "thrower_hex") if self.thrower_hex else target
        flight = Flight.on_a_map(terrain, thrower, target)
        if self.placed and flight.hexes:
            raise bo.RuleError(
                f"thrower_hex is {self.thrower_hex}, at a distance of {flight.hexes} from target_hex, but a satchel "
                "charge is placed in the soldier's own hex. Leave thrower_hex unset."
            )
        # The map decides these. One that was moved off its default to something else is a mistake.
        if self.distance not in (self._usual_distance, flight.hexes):
            raise bo.RuleError(f"distance is {self.distance}, but on this map it is {flight.hexes}. Leave it unset.")
        if self.diagram not in (Diagram.A, flight.diagram):
            raise bo.RuleError("diagram is B, but on this map the throw takes diagram A. Leave it unset.")
        if self.inside and terrain.hexes:
            raise bo.RuleError("inside is yes, but the map says which hexes are indoors. Leave it unset.")
        return flight

    def _in_the_open(self) -> Flight:
        if self.placed and self.distance not in (self._usual_distance, 0):
            raise bo.RuleError(
                f"distance is {self.distance}, but a satchel charge is placed in the soldier's own hex. Leave it unset."
            )
        if self.steeple and self.distance not in (self._usual_distance, 0, 1):
            raise bo.RuleError(
                f"steeple is yes, but the distance is {self.distance}. Its two floors count as adjacent."
            )
        hexes = 0 if self.placed or self.steeple else self.distance
        if self.diagram == Diagram.B and not self.placed and (hexes % 2 or not hexes):
            raise bo.RuleError(
                f"diagram is B, but the distance is {hexes}. A throw runs exactly between two hexes next to its "
                "target only from 2, 4 or 6 hexes away."
            )
        return Flight.in_the_open(hexes, self.diagram)

    def _reach(self) -> int:
        """How far he can throw this weapon from his stance."""
        stance = self.thrower_stance
        if self.weapon == Weapon.SATCHEL:
            if stance > self.satchel_stance:
                allowed = " or ".join(one.word for one in Stance if one <= self.satchel_stance)
                raise bo.RuleError(
                    f"thrower_stance is {stance.word}, but a satchel is thrown only {allowed}. To allow it, lower "
                    "satchel_stance."
                )
            return self.range_satchel
        reach = (self.range_standing, self.range_crouching, self.range_prone)[stance]
        if reach is None:
            raise bo.RuleError(
                "thrower_stance is prone, but a grenade is thrown only standing or crouching. To allow it, give a "
                "range_prone."
            )
        return reach

    def _forbid(self, hexes: int) -> None:
        reach, stance = self._reach(), self.thrower_stance
        if self.moved and not self.move_and_throw:
            raise bo.RuleError(
                "moved is yes, but a soldier who has moved may not throw until his next turn. To allow it, set "
                "move_and_throw."
            )
        if self.steeple and hexes:
            raise bo.RuleError(f"steeple is yes, but the distance is {hexes}. Its two floors are in the same hex.")
        if not (hexes or self.into_vehicle or self.steeple):
            raise bo.RuleError(
                "distance is 0, the thrower's own hex. It must be at least 1, unless into_vehicle or steeple is set."
            )
        if hexes > reach:
            raise bo.RuleError(
                f"distance is {hexes} hexes, but a {stance.word} soldier throws a {self.weapon.word} at most {reach}."
            )

    def _landings(self, flight: Flight) -> list[Cell]:
        tables = {Diagram.A: self.diagram_a, Diagram.B: self.diagram_b}
        for diagram, table in tables.items():
            for band in table.bands:
                if band.result not in (Place.TARGET, *RINGS[diagram]):
                    raise bo.RuleError(
                        f"diagram_{diagram.word} has {band.result.word} for a roll of {band.label}. Its hexes are "
                        f"target, {', '.join(place.word for place in RINGS[diagram])}."
                    )
        table = tables[flight.diagram]
        assert table.roll
        ends = {}
        for roll in table.roll.totals:
            stays = self.placed or table[roll] == Place.TARGET or (flight.hexes <= 1 and roll >= self.adjacent_stays)
            ends[roll] = flight.target if stays else flight.rest(table[roll], self.scatter_from)
        cells = list(dict.fromkeys([flight.target, *ends.values()]))
        self.scatter_roll = table.roll
        self.scatter = bo.table(str(table.roll), {roll: cells.index(cell) for roll, cell in ends.items()})
        self.spots = [Spot(x=x, y=y) for x, y in map(flight.terrain.grid.centre, cells)]
        return cells
