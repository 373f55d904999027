"""Where things are on a battle's table, in words."""

import math
from collections.abc import Sequence

from blastodds.analysis.results.battlefield import Battlefield
from blastodds.kernels.geometry.grids import Point

_COMPASS = "north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"
_MIDDLE = 3  # how near to (0, 0) a thing is central


def _figure(number: float) -> str:
    return f"{round(number, 1) + 0:g}".replace("-", "−")


def _compass(east: float, north: float) -> str:
    return _COMPASS[round(math.atan2(east, north) / (math.pi / 4)) % 8]


def _named(things: Sequence[tuple[str, str, Point]]) -> list[str]:
    """Each by its name, or else by its kind, with as much of where it is as tells it from the others."""
    kinds = [kind for _, kind, _ in things]
    parts = [("central" if math.hypot(*at) <= _MIDDLE else _compass(*at) + "ern", kind) for _, kind, at in things]
    found = []
    for (name, kind, (x, y)), part in zip(things, parts, strict=True):
        which = f"{part[0]} {kind}" if parts.count(part) == 1 else f"{kind} at ({_figure(x)}, {_figure(y)})"
        found.append(name or f"the {kind if kinds.count(kind) == 1 else which}")
    return found


class Places:
    """`pieces` and `objectives` are what each is called."""

    def __init__(self, table: Battlefield) -> None:
        self._table, self._unit = table, '"' if table.board.unit == "in" else f" {table.board.unit}"
        self.objectives = _named([(one.name, "objective", one.at) for one in table.objectives])
        self.pieces = _named(
            [(one.name, "cover" if one.cover else f"{one.terrain or 'rough'} terrain", one.at) for one in table.pieces]
        )

    def way(self, start: Point, end: Point) -> str:
        far = _figure(max(math.dist(start, end), 0.1))
        return f"{far}{self._unit} {_compass(end[0] - start[0], end[1] - start[1])}"

    def at(self, point: Point) -> str:
        """The objective or the piece whose middle this is, if any."""
        middles = [one.at for one in self._table.objectives] + [one.at for one in self._table.pieces]
        named = zip(self.objectives + self.pieces, middles, strict=True)
        return next((name for name, middle in named if math.dist(middle, point) < 1e-6), "")
