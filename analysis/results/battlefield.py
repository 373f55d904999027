"""A battle's table and armies, as its pictures and its report see them.

The rule's `board=` names the tables and the fields (`model/roles.py` lists the roles). These columns are read, and all
but a unit's `side` and a place's `x` and `y` are optional:

    unit       name, side, base, wounds, points, and places: rows with an x and a y from the unit's point
    piece      name, x, y, size or width and depth, terrain, cover
    objective  name, x, y, reach
    gun        owner
    marker     owner, and weapon: a row with a name, size, width, template_shape, template_angle, fuse, smoke,
               from_muzzle and size_roll
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from blastodds.kernels.board import Board, Template, blast_template, terrain_of
from blastodds.kernels.geometry import outlines
from blastodds.kernels.geometry.grids import Point
from blastodds.kernels.inputs.values import Choice
from blastodds.kernels.plan import Plan
from blastodds.kernels.rule import Rule

Fields = Mapping[str, Any]
SLACK = 1e-9


class Unit(NamedTuple):
    """`places` are where its models stand, from its point, and `rows` their indices in the table of all places."""

    name: str
    side: int
    base: float
    wounds: int
    points: float
    places: list[Point]
    rows: list[int]

    def models(self, at: Point, count: int) -> list[Point]:
        """A unit with no places is drawn as one model."""
        return [(at[0] + x, at[1] + y) for x, y in (self.places or [(0, 0)])[:count]]


class Piece(NamedTuple):
    """It is round if it has a `radius`. `terrain` is the word for any but the plain kind. It may have no `name`."""

    name: str
    at: Point
    radius: float
    halves: Point
    terrain: str
    cover: bool

    @property
    def outline(self) -> list[Point]:
        about = outlines.circle(self.radius) if self.radius else outlines.box(2 * self.halves[0], 2 * self.halves[1])
        return [(self.at[0] + x, self.at[1] + y) for x, y in about]

    def holds(self, point: Point) -> bool:
        if self.radius:
            return math.dist(point, self.at) <= self.radius + SLACK
        return all(abs(point[k] - self.at[k]) <= self.halves[k] + SLACK for k in (0, 1))


class Objective(NamedTuple):
    name: str
    at: Point
    reach: float

    def holds(self, point: Point) -> bool:
        return math.dist(point, self.at) <= self.reach + SLACK


class Marker(NamedTuple):
    """What one model throws or fires. `cells` are its weapon's."""

    owner: int
    cells: Fields

    @property
    def name(self) -> str:
        return str(self.cells.get("name") or "blast")

    def has(self, column: str) -> bool:
        return bool(self.cells.get(column))

    def template(self, way: Point) -> Template | None:
        """One that has a point is turned this way."""
        size, width, angle = (float(self.cells.get(name) or 0) for name in ("size", "width", "template_angle"))
        return blast_template(self.cells.get("template_shape"), size, width, angle, math.degrees(math.atan2(*way)), "")


def applies(rule: Rule) -> bool:
    return "units" in rule.roles.renamed


class Battlefield:
    """`sides` are their words, in order. `size` is the table's width and depth about (0, 0), if it has edges."""

    def __init__(self, rule: Rule, plan: Plan) -> None:
        self.board, self.roles, self._numbers = Board(rule, plan), rule.roles.renamed, vars(plan.n)
        units = self._rows("units")
        sides = sorted({row["side"] for row in units})
        self.sides = [side.word if isinstance(side, Choice) else str(side) for side in sides]
        self.units = [_unit(row, number, sides.index(row["side"])) for number, row in enumerate(units, 1)]
        self.pieces = [_piece(row, number) for number, row in enumerate(self._table("pieces"), 1)]
        self.objectives = [
            Objective(row.get("name", ""), (row["x"], row["y"]), row.get("reach", 0))
            for row in self._rows("objectives")
        ]
        self.markers = [Marker(row["owner"].index, vars(row["weapon"])) for row in self._rows("markers")]
        width, depth = (self._numbers.get(self.roles.get(role, "")) for role in ("table_width", "table_depth"))
        self.size: Point | None = (width, depth) if width and depth else None

    def _table(self, role: str) -> tuple[Any, ...]:
        return tuple(self._numbers.get(self.roles.get(role, ""), ()))

    def _rows(self, role: str) -> list[Fields]:
        return list(map(vars, self._table(role)))

    def read(self, fields: Fields, role: str, row: int | None = None, default: Any = 0) -> Any:
        """The field that fills a role, or that row's cell of it. The `default` serves if the rule has none."""
        if role not in self.roles:
            return default
        return fields[self.roles[role]] if row is None else fields[self.roles[role]][row]

    def point(self, fields: Fields, name: str, row: int | None = None) -> Point:
        return self.read(fields, f"{name}_x", row), self.read(fields, f"{name}_y", row)

    def standing(self, fields: Fields, index: int) -> list[int]:
        """The places of a unit's models that are alive, even while its casualties have yet to be taken off."""
        unit = self.units[index]
        count = max(self.read(fields, "left", index) - self.read(fields, "shot_down", index), 0)
        return [
            k for k in range(count) if k >= len(unit.rows) or self.read(fields, "wounds", unit.rows[k]) < unit.wounds
        ]


def _unit(row: Fields, number: int, side: int) -> Unit:
    places = row.get("places", ())
    return Unit(
        row.get("name") or f"Unit {number}",
        side,
        row.get("base", 0),
        row.get("wounds", 1),
        row.get("points", 0),
        [(place.x, place.y) for place in places],
        [place.index for place in places],
    )


def _piece(piece: Any, number: int) -> Piece:
    row, terrain = vars(piece), terrain_of(piece)
    name, radius = row.get("name", ""), row.get("size", 0) / 2
    halves = (radius, radius) if radius else (row.get("width", 0) / 2, row.get("depth", 0) / 2)
    name = "" if name == f"piece {number}" else name  # its number means nothing to a reader
    return Piece(name, (row["x"], row["y"]), radius, halves, terrain.word if terrain else "", bool(row.get("cover")))
