"""The table: its size, terrain, walls and objectives, and the measuring that is done on it."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import blastodds as bo
from blastodds.games.burning_terrain.burning import HIGHER_DIE, GoesOut, Troops
from blastodds.games.burning_terrain.spreading import Spread, Spreading
from blastodds.games.generic.battlefield.rows import NOBODY, SLACK, Area, Piece, Place, Unit
from blastodds.games.generic.boards import Gives, Wall, check_walls
from blastodds.games.warstrike import hits

MOST = {"units": 40, "weapons": 100, "pieces": 60, "walls": 100, "objective": 12}
FURTHEST = 72  # from the centre of a table that has no size
FAR = 1e9


def _burn_roll(terrain: str, roll: str) -> Any:
    note = f"The strength of a fire in {terrain} terrain, as in WarStrike; below 0, it goes out"
    label, says = f"{terrain} burn roll", f"{terrain} terrain rolls {{}}"
    return bo.elsewhere(roll, note, label=label, says=says, results={-1: "the fire goes out"})


class Table(Troops, Spreading):
    table: list[Area] = bo.set_up([], "The table drawn in letters, with its terrain, walls, objectives and units")
    table_width: bo.Length | None = bo.set_up(None, "West to east, about (0, 0); with none, it has no edge", low=1)
    table_depth: bo.Length | None = bo.set_up(None, "South to north", low=1)
    pieces: list[Piece] = bo.set_up([], "Terrain, which slows a move, may burn, and may give cover")
    walls: list[Wall] = bo.set_up([], "Full ones block sight and blasts, and half ones give cover")
    objective: list[Place] = bo.set_up([], "The point to be held at the end, or several")
    objective_radius: bo.Length = bo.set_up(
        3, "How near a unit's point must be to hold it", low=0, says="an objective is held from {} away"
    )
    normal_roll: bo.Roll = _burn_roll("normal", "d6 - d6")
    flammable_roll: bo.Roll = _burn_roll("flammable", str(HIGHER_DIE))
    goes_out: GoesOut = bo.elsewhere(
        "never",
        "When flammable terrain goes out: never, as in WarStrike, or on doubles",
        label="effect of doubles",
        says={"never": "doubles leave a flammable fire alight", "doubles": "doubles put a flammable fire out"},
    )
    factor: float = bo.elsewhere(
        0.5, "What terrain or a wall leaves of a move, as in WarStrike", low=0, says="terrain leaves {} of a move"
    )
    spread: Spread = bo.set_up("none", "How fire spreads between pieces: none, strength, chance or target")
    jump: bo.Length = bo.set_up(2, "The widest gap between pieces that fire can cross", low=0, says="fire can jump {}")

    edge_x: float = bo.derived()
    edge_y: float = bo.derived()
    spreads: bool = bo.derived()
    has_cover: bool = bo.derived()
    may_burn: bool = bo.derived()

    def prepare(self) -> None:
        super().prepare()
        for name, most in MOST.items():
            if len(rows := vars(self)[name]) > most:
                raise bo.RuleError(f"{name} has {len(rows):,} rows, past a battle's limit of {most}. Give fewer.")
        self.edge_x, self.edge_y = (FAR if size is None else size / 2 for size in (self.table_width, self.table_depth))
        check_walls(self.walls)
        for number, piece in enumerate(self.pieces, 1):
            if bool(piece.width) != bool(piece.depth) or bool(piece.width) == bool(piece.size):
                raise bo.RuleError(f"{piece} needs either a size, or a width and a depth.")
            self.check_on_table(piece, piece.x, piece.y)
            piece.extent = math.hypot(piece.width, piece.depth) / 2 + piece.size / 2 + SLACK
            piece.radius, piece.neighbours, piece.name = piece.size / 2, [], piece.name or f"piece {number}"
        for place in self.objective:
            self.check_on_table(place, place.x, place.y)
            place.reach = self.objective_radius if place.radius is None else place.radius
        self.spreads = self.spread != Spread.NONE and len(self.pieces) > 1
        if self.spreads:
            ground = bo.Ground.of_pieces(self.pieces, self.jump, FAR, FAR)
            for index, piece in enumerate(self.pieces):
                piece.neighbours = [self.pieces[other] for other in ground.neighbours(index)]
        self.has_cover = any(piece.cover for piece in self.pieces) or any(w.gives == Gives.HALF for w in self.walls)

    def check_on_table(self, row: object, x: float, y: float) -> None:
        for column, at, name in ("x", x, "table_width"), ("y", y, "table_depth"):
            size = vars(self)[name]
            if abs(at) > (edge := FURTHEST if size is None else size / 2) + SLACK:
                raise bo.RuleError(
                    f"{row}: {column} is {at:g} in, off the table, which reaches {edge:g} in from (0, 0). "
                    f"Move it, or {'set' if size is None else 'raise'} {name}."
                )

    def idle_on_table(self) -> Iterator[str]:
        yield from self.idle_in_spreading()
        yield from self.idle_rolls(piece.terrain for piece in self.pieces if self.may_burn)
        yield from (name for name in ("table_width", "table_depth") if getattr(self, name) is None)
        if not self.objective:
            yield "objective_radius"
        if not self.pieces and not self.walls:
            yield from ("factor", "walk_up")
        if not any(piece.alight for piece in self.pieces) and self.spread not in (Spread.CHANCE, Spread.TARGET):
            yield "start_strength"
        if not (self.spreads and self.may_burn):
            yield from ("jump", "wind_bonus", "wind_penalty")
        if not self.may_burn:
            yield from ("armour", "enclosed", "enclosed_bonus", "goes_out", "spread", *hits.ROLLS)


def holds(piece: Piece, x: float, y: float, margin: float = SLACK) -> bool:
    across, along = max(abs(x - piece.x) - 0.5 * piece.width, 0.0), max(abs(y - piece.y) - 0.5 * piece.depth, 0.0)
    return across * across + along * along <= (piece.radius + margin) * (piece.radius + margin)


def touches(piece: Piece, x1: float, y1: float, x2: float, y2: float) -> bool:
    """Whether a path does, its start included."""
    if piece.radius:
        return bo.through_circle(x1, y1, x2, y2, piece.x, piece.y, piece.radius)
    squeeze = piece.width / piece.depth
    return bo.through_square(x1, y1 * squeeze, x2, y2 * squeeze, piece.x, piece.y * squeeze, piece.width)


def walled(walls: Sequence[Wall], gives: Gives, x1: float, y1: float, x2: float, y2: float) -> bool:
    """Whether a wall of this kind stands between two points."""
    found = False
    for wall in walls:
        if wall.gives == gives:
            found |= bo.crosses(x1, y1, x2, y2, wall)
    return found


def in_cover(n: Table, x: float, y: float) -> bool:
    found = False
    for piece in n.pieces:
        if piece.cover:
            found |= holds(piece, x, y)
    return found


def length(east: float, north: float) -> float:
    return math.sqrt(east * east + north * north)


def toward(x: float, y: float, to_x: float, to_y: float, far: float) -> tuple[float, float]:
    """The point that lies this far from (x, y), on the line to another point or beyond it."""
    share = far / max(length(to_x - x, to_y - y), SLACK)
    return x + share * (to_x - x), y + share * (to_y - y)


def nearest_enemy(n: Table, unit: Unit, in_sight: bool) -> tuple[int, float]:
    """Its index, or NOBODY, and the square of the distance. Of any that tie, it is the first listed."""
    index, least = NOBODY, FAR
    for enemy in unit.enemies:
        east, north = enemy.east - unit.east, enemy.north - unit.north
        is_nearer = (enemy.left > 0) & (east * east + north * north < least - SLACK)
        if is_nearer and not (in_sight and walled(n.walls, Gives.FULL, unit.east, unit.north, enemy.east, enemy.north)):
            index, least = enemy.index, east * east + north * north
    return index, least


def nearest_model(unit: Unit, x: float, y: float) -> tuple[int, float]:
    """The index of its place, and how far the edge of its base is from the point."""
    index, least = NOBODY, FAR
    for model in unit.places:
        gap = length(unit.east + model.x - x, unit.north + model.y - y) - 0.5 * model.base
        if (model.place < unit.left) & (gap < least - SLACK):
            index, least = model.index, gap
    return index, least
