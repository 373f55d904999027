"""Square and hex grids: neighbours, distances, lines and where to draw them.

A cell is (column, row). Columns count east and rows count south, so row 0 is the north edge of a map. A grid has no
edges: the map decides which cells exist. Directions are numbered from 0, clockwise from north. In a drawing north is
+y, and the centres of cells that share a side are 1 apart.

These run when a rule is prepared, not inside a step.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

from blastodds.kernels.errors import RuleError, refuse_unknown, shown

Cell = tuple[int, int]
Point = tuple[float, float]

_COMPASS = ("north", "north_east", "east", "south_east", "south", "south_west", "west", "north_west")
_SQUARE_STEPS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))

# Hexes are worked on in axial coordinates, where a step in a given direction is the same from every hex.
_FLAT_STEPS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
_POINTY_STEPS = _FLAT_STEPS[1:] + _FLAT_STEPS[:1]
_LAYOUTS = ("odd_rows", "odd_columns", "even_columns")
_PITCH = math.sqrt(3) / 2


class Grid(ABC):
    """What squares and hexes both offer."""

    @property
    @abstractmethod
    def directions(self) -> tuple[str, ...]:
        """The name of each direction."""

    @abstractmethod
    def neighbours(self, cell: Cell) -> tuple[Cell, ...]:
        """The next cell in each direction.

        Args:
            cell: A (column, row).

        Returns:
            Cells, in the order of `directions`.

        Example:
            >>> bo.Squares().neighbours((0, 0))
            ((0, -1), (1, 0), (0, 1), (-1, 0))
            >>> bo.Hexes().neighbours((0, 0))
            ((0, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (-1, -1))
        """

    def neighbour(self, cell: Cell, direction: int) -> Cell:
        """The next cell in one direction, which wraps round: on hexes, `direction + 3` is the opposite way.

        Args:
            cell: A (column, row).
            direction: A place in `directions`.

        Returns:
            A cell.

        Example:
            >>> bo.Squares().neighbour((0, 0), 1), bo.Hexes().neighbour((0, 0), 1)
            ((1, 0), (1, 0))
        """
        around = self.neighbours(cell)
        return around[direction % len(around)]

    @abstractmethod
    def distance(self, start: Cell, end: Cell) -> int:
        """The fewest steps from one cell to the other: the range, counting the end and not the start.

        Args:
            start, end: Two cells.

        Returns:
            A count of steps.

        Example:
            >>> bo.Squares().distance((0, 0), (2, 1)), bo.Hexes().distance((0, 0), (2, 1))
            (3, 3)
        """

    @abstractmethod
    def centre(self, cell: Cell) -> Point:
        """Where the cell is drawn.

        Args:
            cell: A (column, row).

        Returns:
            Its (x, y), with neighbours 1 apart.

        Example:
            >>> bo.Squares().centre((2, 1)), bo.Hexes().centre((2, 1))
            ((2.0, -1.0), (2.5, -0.866...))
        """

    @abstractmethod
    def corners(self, cell: Cell) -> tuple[Point, ...]:
        """The cell's outline, clockwise.

        A square's starts at its north-west corner. A hex's side toward direction n runs from corner n to the next.

        Args:
            cell: A (column, row).

        Returns:
            The (x, y) of each corner.

        Example:
            >>> bo.Squares().corners((0, 0))[0], bo.Hexes().corners((0, 0))[0]
            ((-0.5, 0.5), (0.0, 0.577...))
        """


@dataclass(frozen=True)
class Squares(Grid):
    """A square grid, whose cells are (column, row). Columns count east, and rows south.

    Args:
        diagonals: Whether a cell has eight neighbours, and not four.

    Example:
        >>> bo.Squares().distance((0, 0), (2, 3)), bo.Squares(diagonals=True).distance((0, 0), (2, 3))
        (5, 3)
    """

    diagonals: bool = False

    @property
    def directions(self) -> tuple[str, ...]:
        return _COMPASS if self.diagonals else _COMPASS[::2]

    def neighbours(self, cell: Cell) -> tuple[Cell, ...]:
        steps = _SQUARE_STEPS if self.diagonals else _SQUARE_STEPS[::2]
        return tuple((cell[0] + east, cell[1] + south) for east, south in steps)

    def distance(self, start: Cell, end: Cell) -> int:
        columns, rows = abs(end[0] - start[0]), abs(end[1] - start[1])
        return max(columns, rows) if self.diagonals else columns + rows

    def centre(self, cell: Cell) -> Point:
        return float(cell[0]), float(-cell[1])

    def corners(self, cell: Cell) -> tuple[Point, ...]:
        x, y = self.centre(cell)
        return (x - 0.5, y + 0.5), (x + 0.5, y + 0.5), (x + 0.5, y - 0.5), (x - 0.5, y - 0.5)


@dataclass(frozen=True)
class Hexes(Grid):
    """A hex grid, whose cells are (column, row). Columns count east, and rows south.

    Args:
        layout: Which hexes are shifted by half a hex. "odd_rows" has pointy tops, with odd rows shifted east, and
            direction 0 is north-east. "odd_columns" and "even_columns" have flat tops, with those columns shifted
            south, and direction 0 is north.

    Example:
        >>> grid = bo.Hexes("odd_columns")
        >>> grid.neighbour((1, 1), 0), grid.distance((0, 0), (3, 3))
        ((1, 0), 5)
    """

    layout: str = "odd_rows"

    def __post_init__(self) -> None:
        refuse_unknown("There is no hex layout", self.layout, among=_LAYOUTS)

    @property
    def directions(self) -> tuple[str, ...]:
        corners = ("north", "south") if self._pointy else ("east", "west")
        return tuple(name for name in _COMPASS if name not in corners)

    def neighbours(self, cell: Cell) -> tuple[Cell, ...]:
        q, r = self._axial(cell)
        return tuple(self._cell(q + dq, r + dr) for dq, dr in self._steps)

    def distance(self, start: Cell, end: Cell) -> int:
        q, r = self._offset(start, end)
        return max(abs(q), abs(r), abs(q + r))

    def centre(self, cell: Cell) -> Point:
        column, row = cell
        if self._pointy:
            return column + row % 2 / 2, -row * _PITCH
        return column * _PITCH, -row - (column + self._even) % 2 / 2

    def corners(self, cell: Cell) -> tuple[Point, ...]:
        x, y = self.centre(cell)
        around = [self.centre(neighbour) for neighbour in self.neighbours(cell)]
        return tuple(
            ((x + around[n - 1][0] + around[n][0]) / 3, (y + around[n - 1][1] + around[n][1]) / 3) for n in range(6)
        )

    def line(self, start: Cell, end: Cell) -> tuple[tuple[Cell, ...], ...]:
        """The hexes on the straight line from centre to centre, in order, with both ends.

        Each entry is one hex that the line passes through, or the two (left, right) that it runs exactly between.
        A hex that it touches only at a corner is left out.

        Args:
            start, end: Two hexes.

        Returns:
            A tuple of those entries.

        Example:
            >>> bo.Hexes().line((0, 0), (0, 2))
            (((0, 0),), ((0, 1), (-1, 1)), ((0, 2),))
        """
        passed: list[tuple[Cell, ...]] = [(start,)]
        here = start
        while self.distance(here, end):
            *between, here = self._onward(start, end, here)
            if between:
                passed.append(tuple(between))
            passed.append((here,))
        return tuple(passed)

    def arrival(self, start: Cell, end: Cell) -> tuple[int, ...]:
        """The direction from `end` in which a line from `start` comes in.

        It is one direction if the line crosses a hexside, and two, in clockwise order, if it runs exactly between two
        of the neighbours of `end`.

        Args:
            start, end: Two different hexes.

        Returns:
            Places in `directions`.

        Example:
            >>> bo.Hexes().arrival((0, 0), (3, 0))
            (4,)
        """
        if not self.distance(start, end):
            raise RuleError(f"A line from hex {shown(start)} to itself has no direction. Choose two different hexes.")
        around = self.neighbours(end)
        return tuple(around.index(cell) for cell in self.line(end, start)[1])

    def _onward(self, start: Cell, end: Cell, here: Cell) -> tuple[Cell, ...]:
        """The line's next hex after `here`, preceded by the two that it runs between, if it does."""
        line_q, line_r = self._offset(start, end)
        q, r = self._offset(start, here)
        # How far right of the line things lie, in whole numbers, so that "exactly between" is exact.
        centre = 3 * (line_q * r - line_r * q)
        steps = [line_q * dr - line_r * dq for dq, dr in self._steps]
        corners = [centre + steps[n - 1] + steps[n] for n in range(6)]
        corner = next(n for n in range(6) if corners[n - 1] < 0 <= corners[n])
        left, right = self.neighbour(here, corner - 1), self.neighbour(here, corner)
        if corners[corner] > 0 or centre < 0:
            return (left,)
        # Leaving by a corner, a line that came through the centre follows the side beyond; any other crosses over.
        return (right,) if centre > 0 else (left, right, self.neighbour(left, corner))

    @property
    def _pointy(self) -> bool:
        return self.layout == "odd_rows"

    @property
    def _even(self) -> bool:
        return self.layout == "even_columns"

    @property
    def _steps(self) -> tuple[tuple[int, int], ...]:
        return _POINTY_STEPS if self._pointy else _FLAT_STEPS

    def _axial(self, cell: Cell) -> tuple[int, int]:
        column, row = cell
        return (column - row // 2, row) if self._pointy else (column, row - (column + self._even) // 2)

    def _cell(self, q: int, r: int) -> Cell:
        return (q + r // 2, r) if self._pointy else (q, r + (q + self._even) // 2)

    def _offset(self, start: Cell, end: Cell) -> tuple[int, int]:
        (q1, r1), (q2, r2) = self._axial(start), self._axial(end)
        return q2 - q1, r2 - r1


_GRIDS: dict[str, Grid] = {"square4": Squares(), "square8": Squares(diagonals=True), "hex": Hexes()}


def grid_named(name: str) -> Grid:
    """The grid that a map calls "square4", "square8" or "hex"."""
    refuse_unknown("There is no grid", name, among=_GRIDS)
    return _GRIDS[name]
