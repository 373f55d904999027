"""The pieces that a fire can spread among, and which of them are neighbours. It is kept in arrays, as maps are big."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, listed, shown, suggestion
from blastodds.kernels.fire.pieces import FRESH, MOST, Piece
from blastodds.kernels.geometry.grids import Grid, grid_named
from blastodds.kernels.geometry.primitives import SLACK
from blastodds.kernels.inputs import values
from blastodds.kernels.model.layout import Record
from blastodds.kernels.model.numbers import record_of

EDGES = "north edge", "east edge", "south edge", "west edge"


class Ground:
    """The pieces that a fire can spread among. It is made in `prepare`, by `of_map` or `of_pieces`.

    Keep it as the number `ground`. Set `relight` to let a piece that has gone out catch again, and `goal` to the
    pieces that `reached` is about.

    Example:
        >>> ground = bo.Ground.of_map("Ff.f", {".": None, "f": bo.Piece(), "F": bo.Piece(strength=3)})
        >>> len(ground), ground.lit, ground.neighbours(0)
        (3, [0], [1])
    """

    def __init__(self, kinds: Sequence[Piece], kind_of: Any, x: Any, y: Any, links: Any, edges: Sequence[Any]) -> None:
        limits.at_most("The number of links between neighbouring pieces", links.shape[1], limits.LINKS)
        self.relight = False
        self.goal: Sequence[int] = ()
        self.kinds, self.kind_of, self.x, self.y = [_settled(kind) for kind in kinds], kind_of, x, y
        self.first_link = np.searchsorted(links[0], np.arange(len(x) + 1))  # a piece's links begin here in `linked`
        self.linked = np.ascontiguousarray(links[1])
        self.keys = np.arange(len(x))  # which choose each piece's dice
        self.places: dict[str, list[int]] = {
            edge: np.flatnonzero(on).tolist() for edge, on in zip(EDGES, edges, strict=True)
        }
        self.grid: Grid | None = None
        self.cells: Any = None  # on a map: each piece's column and row, from 0
        self.size: tuple[float, float] = (0, 0)  # of the map or table

    @classmethod
    def of_map(cls, text: str, legend: Mapping[str, Piece | None], grid: str = "square4") -> "Ground":
        """The pieces on a map of letters.

        Args:
            text: One row a line, the northern first.
            legend: The piece that each letter means, or None for bare ground.
            grid: Which cells are neighbours, such as "square4" or "square8".

        Returns:
            The ground, with its pieces numbered along each row in turn.
        """
        shape, letters = grid_named(grid), [letter for letter, kind in legend.items() if kind]
        kinds = _read_map(text, {letter: letters.index(letter) if legend[letter] else -1 for letter in legend})
        (deep, wide), (rows, columns) = kinds.shape, np.nonzero(kinds >= 0)
        numbered = np.full((deep + 2, wide + 2), -1)
        numbered[rows + 1, columns + 1] = np.arange(len(rows))
        # A grid repeats every two cells, so four cells show where all the centres and neighbours are.
        like, corner = 2 * (rows % 2) + columns % 2, [(0, 0), (1, 0), (0, 1), (1, 1)]
        steps = np.array([np.subtract(shape.neighbours(cell), cell) for cell in corner])[like]
        around = numbered[rows[:, None] + steps[..., 1] + 1, columns[:, None] + steps[..., 0] + 1]
        x, y = np.array([shape.centre(cell) for cell in corner])[like].T
        east, south = np.subtract(shape.centre((2, 2)), shape.centre((0, 0)))
        ground = cls(
            [kind for kind in legend.values() if kind],
            kinds[rows, columns],
            x + columns // 2 * east,
            y + rows // 2 * south,
            np.array([np.nonzero(around >= 0)[0], around[around >= 0]]),
            [rows == 0, columns == wide - 1, rows == deep - 1, columns == 0],
        )
        ground.grid, ground.cells, ground.size = shape, np.column_stack([columns, rows]), (wide, deep)
        ground.keys = rows * limits.MAP_SIDE + columns  # so a piece keeps its dice when others are added or cleared
        return ground

    @classmethod
    def of_pieces(cls, pieces: Sequence[Piece], jump: float, width: float, depth: float) -> "Ground":
        """Loose pieces on a table.

        Args:
            pieces: Each with its place and size.
            jump: The widest gap between two pieces that are neighbours.
            width, depth: The size of the table, whose centre is (0, 0).

        Returns:
            The ground, with its pieces in the order given.
        """
        for number, piece in enumerate(pieces, 1):
            if bool(piece.width) != bool(piece.depth):
                raise RuleError(f"Piece {number} has only one of width and depth. Give both, or only a size.")
        x, y, wide, deep, radius = outlines(pieces)
        if len(off := np.flatnonzero((abs(x) > width / 2) | (abs(y) > depth / 2))):
            raise RuleError(
                f"Piece {off[0] + 1} is at ({x[off[0]]:g}, {y[off[0]]:g}), off a table that is {width:g} by {depth:g} "
                "with its centre at (0, 0). Move it, or make the table bigger."
            )
        apart = [np.maximum(abs(at[:, None] - at) - half[:, None] - half, 0) for at, half in ((x, wide), (y, deep))]
        near = np.hypot(*apart) - radius[:, None] - radius <= jump + SLACK
        np.fill_diagonal(near, False)
        reach_x, reach_y = wide + radius + SLACK - width / 2, deep + radius + SLACK - depth / 2
        edges = [reach_y + y >= 0, reach_x + x >= 0, reach_y - y >= 0, reach_x - x >= 0]
        ground = cls(pieces, np.arange(len(pieces)), x, y, np.array(np.nonzero(near)), edges)
        ground.size = width, depth
        for index, piece in enumerate(pieces):
            if piece.name:
                ground.name(index, piece.name)
        return ground

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, index: int) -> Any:
        """A piece as it is before any fire."""
        return self.piece(index)

    @property
    def lit(self) -> list[int]:
        """The pieces that start alight."""
        return np.flatnonzero(self.column("strength") >= 0).tolist()

    def name(self, piece: int, name: str) -> None:
        """Give a piece a name, which several may share."""
        known = next((known for known in self.places if values.tidy(known) == values.tidy(name)), name.strip())
        self.places.setdefault(known, []).append(piece)

    def find(self, place: str) -> list[int]:
        """The pieces at a place: a name, "north edge" or another, "any edge", or on a map "column, row" from 1."""
        typed = values.tidy(place).replace("_", " ")
        places = {values.tidy(known).replace("_", " "): pieces for known, pieces in self.places.items()}
        for known in typed, f"{typed} edge":  # so a piece that is called West comes before the west edge
            if known in places:
                return places[known]
        if typed in ("any edge", "edge"):
            return sorted({piece for edge in EDGES for piece in self.places[edge]})
        if self.grid and (cell := re.fullmatch(r"\(?(\d{1,9}) ?[, ] ?(\d{1,9})\)?", typed)):
            if (found := self.in_cell(int(cell[1]), int(cell[2]))) < 0:
                raise RuleError(f"Column {cell[1]}, row {cell[2]} of the map is bare ground, which cannot burn.")
            return [found]
        raise RuleError(f"There is no place called {shown(place)}. {suggestion(place, [*self.places, 'any edge'])}")

    def in_cell(self, column: int, row: int) -> int:
        """The piece in a cell of the map, counted from 1 at the north-west; or -1 for bare ground."""
        if not self.grid:
            raise RuleError("Loose pieces have no columns and rows. Give a piece's name, or x and y.")
        if not (1 <= column <= self.size[0] and 1 <= row <= self.size[1]):
            wide, deep = self.size
            raise RuleError(f"Column {column}, row {row} is off the map: columns are 1 to {wide} and rows 1 to {deep}.")
        at = int(np.searchsorted(self.keys, key := (row - 1) * limits.MAP_SIDE + column - 1))
        return at if at < len(self) and self.keys[at] == key else -1

    def under(self, x: float, y: float) -> int:
        """The first loose piece under a point of the table, or -1 for bare ground."""
        if self.grid:
            raise RuleError("A map has no x and y. Give a column and a row, counted from 1 at the north-west.")
        east, north, wide, deep, radius = outlines(self.kinds)
        gaps = np.hypot(np.maximum(abs(east - x) - wide, 0), np.maximum(abs(north - y) - deep, 0)) - radius
        return next(iter(np.flatnonzero(gaps <= SLACK).tolist()), -1)

    def column(self, name: str) -> Any:
        return np.array([getattr(kind, name) for kind in self.kinds], np.int64)[self.kind_of]

    def neighbours(self, piece: int) -> list[int]:
        """The pieces that a fire in this one can try."""
        neighbours: list[int] = self.linked[self.first_link[piece] : self.first_link[piece + 1]].tolist()
        return neighbours

    def piece(self, index: int, strength: int = FRESH, fuel: int | None = None) -> Piece:
        """A piece as a roll sees it."""
        kind = self.kinds[self.kind_of[index]]
        piece: Piece = object.__new__(type(kind))
        place = {"x": float(self.x[index]), "y": float(self.y[index]), "index": index}
        vars(piece).update(vars(kind), **place, strength=strength, fuel=kind.fuel if fuel is None else fuel)
        return piece

    def label(self, piece: int) -> str:
        """Its name, or else its column and row, or its number."""
        if name := self.names.get(piece):
            return name if len(self.places[name]) == 1 else f"{name} {self.places[name].index(piece) + 1}"
        return "({}, {})".format(*self.cells[piece] + 1) if self.grid else f"piece {piece + 1}"

    def where(self) -> dict[str, list[Any]]:
        if self.grid:
            return dict(zip(("column", "row"), (self.cells.T + 1).tolist(), strict=True))
        return {"x": self.x.tolist(), "y": self.y.tolist()}

    @cached_property
    def names(self) -> dict[int, str]:
        return {piece: name for name, pieces in self.places.items() if name not in EDGES for piece in pieces}

    @cached_property
    def layout(self) -> Record:
        return record_of(type(self.kinds[0]), vars(self.kinds[0]))


def _settled(kind: Piece) -> Piece:
    for name in "strength", "fuel":
        if getattr(kind, name) > MOST:
            raise RuleError(f"A piece's {name} is {getattr(kind, name)}. It must be at most {MOST}.")
    piece = object.__new__(type(kind))
    vars(piece).update({"x": 0.0, "y": 0.0} | vars(kind), index=0, _frozen=True)
    return piece


def outlines(pieces: Sequence[Piece]) -> Any:
    """Each piece as a box with round corners: its centre, half width, half depth and the corners' radius."""
    rows = [(one.x, one.y, one.width / 2, one.depth / 2, 0 if one.width else one.size / 2) for one in pieces]
    return np.array(rows, float).reshape(-1, 5).T


def _read_map(text: str, codes: Mapping[str, int]) -> Any:
    """The code of each cell's letter. Spaces and blank lines mean nothing, and a slash also ends a row."""
    from blastodds.kernels.inputs import maps

    if -1 in codes.values() and not codes.keys() & set(",;|"):
        text = maps.of_text(text, "The map").text
        codes = {maps.OPEN: -1, **codes}
    limits.at_most("The number of characters in the map", len(text), limits.FILE_BYTES)
    rows = [row for line in text.lstrip("\ufeff").replace("/", "\n").splitlines() if (row := "".join(line.split()))]
    if not rows:
        raise RuleError(f"The map is empty. Write one row a line, with the letters {listed(map(shown, codes))}.")
    limits.at_most("The number of cells in the map", sum(map(len, rows)), limits.MAP_PIECES)
    limits.at_most("The longer side of the map", max(len(rows), *map(len, rows)), limits.MAP_SIDE)
    for number, row in enumerate(rows, 1):
        if unknown := set(row) - codes.keys():
            column = min(map(row.index, unknown))
            known = listed(map(shown, codes), "or")
            raise RuleError(f"The map has {shown(row[column])} in row {number}, column {column + 1}. Use {known}.")
        if len(row) != len(rows[0]):
            raise RuleError(
                f"The map is ragged: row {number} has a length of {len(row)}, and row 1 of {len(rows[0])}. "
                "Fill the rows out to the same length."
            )
    return np.array([[codes[letter] for letter in row] for row in rows])
