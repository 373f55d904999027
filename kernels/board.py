"""What stands on a rule's board, and which of its outcomes are harm.

This is the one place that finds them by name. `model/roles.py` lists the names, all optional, and a rule may give its
own. The columns that are read from a row are `x`, `y`, `side`, `base`, `cover` and `piece`, and a wall's `kind` and
`gives`.
"""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from blastodds.kernels.geometry import outlines
from blastodds.kernels.geometry.grids import Cell, Grid, Point
from blastodds.kernels.inputs.values import Choice
from blastodds.kernels.model.figures import Caught, Figure, Side
from blastodds.kernels.model.numbers import Row
from blastodds.kernels.model.plan_nodes import calls_in, writes
from blastodds.kernels.model.roles import Harm
from blastodds.kernels.plan import Plan
from blastodds.kernels.rule import Rule


class Model(NamedTuple):
    """A figure or a block of terrain. `corners` are those of a square base or a hull, and none for a round one."""

    x: float
    y: float
    base: float
    corners: tuple[Point, ...]
    friend: bool
    in_cover: bool  # from every side

    @property
    def reach(self) -> float:
        """From its centre to the farthest edge of its base."""
        return math.dist((self.x, self.y), self.corners[0]) if self.corners else self.base / 2


class WallLine(NamedTuple):
    """`words` say what it is, such as "Wall", "Door" or "Wall, half cover"."""

    ends: tuple[Point, Point]
    words: str
    is_solid: bool


class Template(NamedTuple):
    """The outline of a blast or a cloud round a landing point at (0, 0), and its size in words."""

    outline: list[Point]
    words: str
    is_round: bool = False


class Board:
    """The board of one variant. Given the `plan` that was run, it has no throw on it if that plan makes none."""

    def __init__(self, rule: Rule, plan: Plan | None = None) -> None:
        self._rule, self._roles, self._plan = rule, rule.roles, plan
        self.unit = rule.unit

    @cached_property
    def harm(self) -> Harm:
        return self._roles.harm(self._rule.outcomes)

    def outcome_for(self, outcome: str, *, friend: bool) -> str:
        """Of a pair of outcomes, such as `enemy_hit` and `friendly_hit`, the one for this side."""
        return self._pairs.get(self.without_side(outcome), ("", ""))[friend]

    def without_side(self, outcome: str) -> str:
        return next((what for what, pair in self._pairs.items() if outcome in pair), outcome)

    @cached_property
    def _pairs(self) -> dict[str, tuple[str, str]]:
        return self._roles.pairs(self._rule.outcomes)

    @cached_property
    def figures(self) -> tuple[Model, ...]:
        return tuple(map(_model, self._rows("figures", "x", "y")))

    @cached_property
    def blocks(self) -> tuple[Model, ...]:
        return tuple(map(_model, self._rows("blocks", "x", "y")))

    @cached_property
    def walls(self) -> tuple[WallLine, ...]:
        return tuple(map(_wall, self._rows("walls", "x1", "y1", "x2", "y2")))

    @cached_property
    def occupied(self) -> tuple[int, ...]:
        """The piece of a fire's ground that each figure stands in."""
        return tuple(vars(row)["piece"] for row in self._rows("figures", "piece"))

    @cached_property
    def grid(self) -> Grid | None:
        grid = self._number("grid")
        return grid if isinstance(grid, Grid) and self._number("cells") else None

    @cached_property
    def cells(self) -> list[Cell]:
        return [(cell[0], cell[1]) for cell in self._number("cells")] if self.grid else []

    @cached_property
    def landing(self) -> tuple[str, str] | None:
        """The fields of the state that say where the shot came down, east and north."""
        fields, slots = (self._roles["x"], self._roles["y"]), self._rule.slots
        return fields if self._is_thrown and all(name in slots and not slots[name].per for name in fields) else None

    @cached_property
    def _is_thrown(self) -> bool:
        """False if the steps that would land a shot are all switched off."""
        if self._plan is None or self._roles["x"] in writes(self._plan.body):
            return True
        return not any(self._roles["x"] in step.writes for step in calls_in(self._plan.body, idle=True))

    @property
    def radius(self) -> float:
        return self._length("radius") or self._length("template") / 2

    @property
    def caught(self) -> Caught:
        reading = self._number("caught")
        return reading if isinstance(reading, Caught) else Caught.TOUCH

    @property
    def turns(self) -> int:
        """The rule's number of turns, or 0 if it has none."""
        return int(self._length("turns"))

    @property
    def shots(self) -> int:
        """How many templates land in a trial."""
        return max(int(self._length("shots")), 1) * max(self.turns, 1) if self.template or self.grid else 1

    @cached_property
    def aim(self) -> Point | None:
        return (self._point("aim") or ((0.0, 0.0) if self.template else None)) if self._is_thrown else None

    @cached_property
    def thrower(self) -> Point | None:
        """Where the rule puts it, or else `distance` south of the aim if that number matters."""
        if placed := self._point("thrower"):
            return placed
        if self.aim is None or self.grid or not (distance := self._length("distance")):
            return None
        return None if self._roles["distance"] in self._rule.variant.unused else (self.aim[0], self.aim[1] - distance)

    @cached_property
    def line(self) -> list[Point]:
        """A line of fire, from a shooter to a target."""
        shooter, target = self._point("shooter"), self._point("target")
        return [shooter, target] if shooter and target else []

    @cached_property
    def template(self) -> Template | None:
        """A cloud of smoke, or else the blast. On a grid the cells take its place."""
        return None if self.grid or not self._is_thrown else self._cloud() or self._blast()

    def _cloud(self) -> Template | None:
        if length := self._length("smoke_length"):
            outline = outlines.teardrop(length, self._length("smoke_width"), 90)
            return Template(outline, f"Size of the cloud, {length:.4g} {self.unit} long; the wind turns it")
        side = self._length("smoke_size")
        return Template(outlines.box(side, side), f"Cloud, {side:.4g} {self.unit} square") if side else None

    def _blast(self) -> Template | None:
        width, angle, bearing = (self._length(f"template_{what}") for what in ("width", "angle", "facing"))
        return blast_template(self._number("template_shape"), 2 * self.radius, width, angle, bearing, self.unit)

    def aimed_template(self) -> list[Point]:
        if not (self.aim and self.template):
            return []
        return [(self.aim[0] + x, self.aim[1] + y) for x, y in self.template.outline]

    def extremes(self) -> list[Point]:
        """Points that must be in view."""
        models = (*self.figures, *self.blocks)
        solids = [(one.x + way * one.reach, one.y + way * one.reach) for one in models for way in (-1, 1)]
        ends = [end for wall in self.walls for end in wall.ends]
        return solids + ends + self.line + self.aimed_template() + ([self.aim] if self.aim else [])

    @cached_property
    def _numbers(self) -> Mapping[str, Any]:
        return vars(self._plan.n if self._plan else self._rule.variant.prepared)

    def _number(self, role: str) -> Any:
        return self._numbers.get(self._roles[role])

    def _rows(self, role: str, *columns: str) -> tuple[Row, ...]:
        rows = self._number(role)
        fits = isinstance(rows, tuple) and all(isinstance(row, Row) and vars(row).keys() >= {*columns} for row in rows)
        return tuple(rows) if fits else ()

    def _length(self, role: str) -> float:
        return float(length) if type(length := self._number(role)) in (int, float) else 0.0

    def _point(self, name: str) -> Point | None:
        known = all(type(self._number(f"{name}_{axis}")) in (int, float) for axis in "xy")
        return (self._length(f"{name}_x"), self._length(f"{name}_y")) if known else None


def blast_template(
    shape: object, size: float, width: float, angle: float, bearing: float, unit: str
) -> Template | None:
    said = f"{size:.4g} {unit}"
    match _word(shape):
        case "teardrop":
            return Template(outlines.teardrop(size, width, bearing), f"Template, {said} long")
        case "cone":
            return Template(outlines.cone(size, width, bearing), f"Cone, {said} long and {width:.4g} wide")
        case "fan":
            return Template(outlines.fan(size, angle, bearing), f"Fan of {angle:.4g}°, {said} long")
        case "line":
            wide = f" and {width:.4g} wide" * bool(width)
            return Template(outlines.line(size, width, bearing), f"Line, {said} long{wide}")
        case "square":
            return Template(outlines.box(size, size), f"Template, {said} square")
    return Template(outlines.circle(size / 2), f"Template, {said} across", is_round=True) if size else None


def terrain_of(piece: Row) -> Choice | None:
    """What a piece of a fire's ground is made of, unless that is the first kind or the rule does not say."""
    terrain = vars(piece).get("terrain")
    return terrain if isinstance(terrain, Choice) and terrain else None


def _word(value: object, default: str = "") -> str:
    return value.word if isinstance(value, Choice) else default


def _model(row: Row) -> Model:
    cells, corners = vars(row), list[Point]()
    if isinstance(row, Figure) and row.boxy:
        corners = [(row.x + x, row.y + y) for x, y in outlines.box(2 * row.half_width, 2 * row.half_depth, row.facing)]
    friend, base = cells.get("side") == Side.FRIEND, float(cells.get("base") or 0)
    return Model(cells["x"], cells["y"], base, tuple(corners), friend, bool(cells.get("cover")))


def _wall(row: Row) -> WallLine:
    cells = vars(row)
    kind, gives = _word(cells.get("kind"), "wall"), _word(cells.get("gives"), "full")
    cover = {"full": "", "none": ", no cover"}.get(gives, f", {gives} cover")
    ends = (cells["x1"], cells["y1"]), (cells["x2"], cells["y2"])
    return WallLine(ends, kind.capitalize() + cover, is_solid=(kind, gives) == ("wall", "full"))
