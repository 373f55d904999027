"""Open ground, or a grid whose cells are 1 apart; and the walls on it."""

import itertools
import math

import blastodds as bo

Cell = tuple[int, int]
Grid = bo.Squares | bo.Hexes


class Board(bo.Choice):
    OPEN, SQUARE4, SQUARE8, HEX, HEX_ODD_COLUMNS, HEX_EVEN_COLUMNS = range(6)


GRIDS: dict[Board, Grid] = {
    Board.SQUARE4: bo.Squares(),
    Board.SQUARE8: bo.Squares(diagonals=True),
    Board.HEX: bo.Hexes(),
    Board.HEX_ODD_COLUMNS: bo.Hexes("odd_columns"),
    Board.HEX_EVEN_COLUMNS: bo.Hexes("even_columns"),
}


class Gives(bo.Choice):
    """A full wall stops the blast. A half one is cover."""

    HALF = COVER = LOW = PARTIAL = 1
    FULL = SOLID = HIGH = 2


class Wall(bo.Wall):
    gives: Gives = Gives.FULL


def check_walls(walls: list[Wall]) -> None:
    for wall in walls:
        if (wall.x1, wall.y1) == (wall.x2, wall.y2):
            raise bo.RuleError(f"{wall} has both ends at ({wall.x1:g}, {wall.y1:g}). Move one.")


def cell_at(grid: Grid, x: float, y: float) -> Cell:
    """The cell that holds a point."""
    column, row = round(x / grid.centre((1, 0))[0]), round(y / (grid.centre((0, 2))[1] - grid.centre((0, 0))[1]) * 2)
    near = itertools.product((column, column - 1, column + 1), (row, row - 1, row + 1))
    return min(near, key=lambda cell: math.dist(grid.centre(cell), (x, y)))


def moves(grid: Grid) -> list[tuple[float, float]]:
    """From a cell's centre to each neighbour's, as (east, north)."""
    x, y = grid.centre((0, 0))
    return [(east - x, north - y) for east, north in map(grid.centre, grid.neighbours((0, 0)))]


def block_round(cells: list[Cell], margin: int) -> list[Cell]:
    """The rectangle of cells that holds these, with a margin."""
    columns, rows = (range(min(axis) - margin, max(axis) + margin + 1) for axis in zip(*cells, strict=True))
    return list(itertools.product(columns, rows)) if len(columns) * len(rows) <= 10_000 else cells


def steps_apart(board: Board, east: float, north: float) -> float:
    """The fewest moves between two cells whose centres are this far apart."""
    east, north = abs(east), abs(north)
    if board == Board.SQUARE4:
        return east + north
    if board == Board.SQUARE8:
        return max(east, north)
    along, across = (east, north) if board == Board.HEX else (north, east)
    rows = across * (2 / math.sqrt(3))
    return max(rows, along + rows / 2)
