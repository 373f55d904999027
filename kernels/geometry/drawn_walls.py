"""Walls drawn cell by cell, as straight walls.

A wall runs through the centres of its cells and joins any wall in a neighbouring cell, so no line slips between them.
Wherever it does not run straight on, its cell is a cross. So more cells of wall never give less shelter, even end on.
"""

from collections.abc import Iterator, Mapping

from blastodds.kernels.geometry.grids import Cell, Grid, Point, Squares


def straight_walls(grid: Grid, kinds: Mapping[Cell, str]) -> Iterator[tuple[str, Point, Point]]:
    """Each straight run of cells of one kind: that kind, and its two ends."""
    arms = {cell: _arms(grid, cell, kinds) for cell in kinds}
    half_turn = len(grid.directions) // 2

    def runs_on(cell: Cell, way: int) -> bool:
        onward = grid.neighbour(cell, way)
        return way in arms[cell] and kinds.get(onward) == kinds[cell] and _opposite(grid, way) in arms[onward]

    def end(cell: Cell, way: int) -> Point:
        (x, y), (next_x, next_y) = grid.centre(cell), grid.centre(grid.neighbour(cell, way))
        return ((x + next_x) / 2, (y + next_y) / 2) if way in arms[cell] else (x, y)

    for first in kinds:
        for way in range(half_turn):
            back = way + half_turn
            if arms[first] & {way, back} and not runs_on(first, back):
                last = first
                while runs_on(last, way):
                    last = grid.neighbour(last, way)
                yield kinds[first], end(first, back), end(last, way)


def _opposite(grid: Grid, way: int) -> int:
    return (way + len(grid.directions) // 2) % len(grid.directions)


def _arms(grid: Grid, cell: Cell, walled: Mapping[Cell, str]) -> set[int]:
    """The directions in which the wall leaves the cell's centre."""
    ways = range(len(grid.directions))
    sides = set(ways[::2] if isinstance(grid, Squares) else ways)
    touching = {way for way in ways if grid.neighbour(cell, way) in walled}
    # Squares that meet at a corner are joined only if the wall does not already go round that corner.
    joined = {way for way in touching if way in sides or not touching & {way - 1, (way + 1) % len(ways)}}
    alike = {way for way in joined if walled[grid.neighbour(cell, way)] == walled[cell]}
    return joined if any(_opposite(grid, way) in alike for way in alike) else joined | sides
