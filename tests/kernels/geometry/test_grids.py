import itertools
import math

import pytest
import shapely

from blastodds import Ground, Hexes, Piece, RuleError, Squares

HEXES = [Hexes("odd_rows"), Hexes("odd_columns"), Hexes("even_columns")]
GRIDS = [Squares(), Squares(diagonals=True), *HEXES]
STARTS = [(0, 0), (1, 0), (0, 1), (-1, -1)]


def bearing(grid, start, end):
    (x1, y1), (x2, y2) = grid.centre(start), grid.centre(end)
    return math.degrees(math.atan2(x2 - x1, y2 - y1)) % 360


def near(cell, reach):
    return itertools.product(*(range(middle - reach, middle + reach + 1) for middle in cell))


@pytest.mark.parametrize(
    ("grid", "cell", "expected"),
    [
        (Squares(), (2, 2), [(2, 1), (3, 2), (2, 3), (1, 2)]),
        (Hexes("odd_rows"), (2, 2), [(2, 1), (3, 2), (2, 3), (1, 3), (1, 2), (1, 1)]),
        (Hexes("odd_rows"), (2, 3), [(3, 2), (3, 3), (3, 4), (2, 4), (1, 3), (2, 2)]),
        (Hexes("odd_columns"), (2, 2), [(2, 1), (3, 1), (3, 2), (2, 3), (1, 2), (1, 1)]),
        (Hexes("odd_columns"), (3, 2), [(3, 1), (4, 2), (4, 3), (3, 3), (2, 3), (2, 2)]),
        (Hexes("even_columns"), (2, 2), [(2, 1), (3, 2), (3, 3), (2, 3), (1, 3), (1, 2)]),
        (Hexes("even_columns"), (3, 2), [(3, 1), (4, 1), (4, 2), (3, 3), (2, 2), (2, 1)]),
    ],
)
def test_neighbours_as_on_a_printed_map(grid, cell, expected):
    assert list(grid.neighbours(cell)) == expected
    assert [grid.neighbour(cell, direction - len(expected)) for direction in range(len(expected))] == expected


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("cell", STARTS)
def test_directions_go_clockwise_and_are_named_for_where_they_lead(grid, cell):
    count, first = len(grid.directions), 30 if grid == Hexes("odd_rows") else 0
    for direction, (name, neighbour) in enumerate(zip(grid.directions, grid.neighbours(cell), strict=True)):
        assert bearing(grid, cell, neighbour) == pytest.approx(first + direction * 360 / count)
        assert grid.neighbour(neighbour, direction + count // 2) == cell
        (x1, y1), (x2, y2) = grid.centre(cell), grid.centre(neighbour)
        assert [word in name for word in ("north", "south", "east", "west")] == [y2 > y1, y2 < y1, x2 > x1, x2 < x1]


@pytest.mark.parametrize("grid", [Squares(), *HEXES])
@pytest.mark.parametrize("cell", STARTS)
def test_neighbours_are_drawn_one_apart_and_share_a_side(grid, cell):
    corners = grid.corners(cell)
    for direction, neighbour in enumerate(grid.neighbours(cell)):
        assert math.dist(grid.centre(cell), grid.centre(neighbour)) == pytest.approx(1)
        for corner in corners[direction], corners[(direction + 1) % len(corners)]:
            assert min(math.dist(corner, other) for other in grid.corners(neighbour)) < 1e-12


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("start", STARTS)
def test_distance_is_the_fewest_steps(grid, start):
    reached, ring = {start}, {start}
    for steps in range(7):
        assert {grid.distance(start, cell) for cell in ring} == {steps}
        ring = {neighbour for cell in ring for neighbour in grid.neighbours(cell)} - reached
        reached |= ring


@pytest.mark.parametrize("grid", HEXES)
@pytest.mark.parametrize("start", STARTS)
def test_lines_agree_with_shapely(grid, start):
    cells = list(near(start, 7))
    outlines = shapely.buffer([shapely.Polygon(grid.corners(cell)) for cell in cells], 1e-9, join_style="mitre")
    for end in set(near(start, 6)) - {start}:
        line = shapely.LineString([grid.centre(start), grid.centre(end)])
        entered = {}
        for index in shapely.intersects(outlines, line).nonzero()[0]:
            if (part := outlines[index].intersection(line)).length > 1e-6:
                entered.setdefault(round(line.project(part.centroid), 5), set()).add(cells[index])
        passed = grid.line(start, end)
        assert [set(entry) for entry in passed] == [entered[way] for way in sorted(entered)]
        assert grid.line(end, start) == tuple(entry[::-1] for entry in reversed(passed))


@pytest.mark.parametrize("grid", HEXES)
@pytest.mark.parametrize("end", STARTS)
def test_a_line_arrives_from_the_nearest_bearing_or_between_two(grid, end):
    for start in set(near(end, 6)) - {end}:
        back = bearing(grid, end, start)
        off = [abs((bearing(grid, end, cell) - back + 180) % 360 - 180) for cell in grid.neighbours(end)]
        arrival = grid.arrival(start, end)
        assert set(arrival) == {direction for direction in range(6) if off[direction] < 30 + 1e-9}
        assert len(arrival) == 1 or arrival[1] == (arrival[0] + 1) % 6


def test_a_line_between_two_hexes_gives_the_left_one_first():
    assert Hexes("odd_columns").line((0, 1), (2, 1)) == (((0, 1),), ((1, 0), (1, 1)), ((2, 1),))


def test_a_line_to_the_same_hex_has_no_direction():
    assert Hexes().line((1, 1), (1, 1)) == (((1, 1),),)
    with pytest.raises(RuleError, match="two different hexes"):
        Hexes().arrival((1, 1), (1, 1))


def test_names():
    def grid_named(name):
        return Ground.of_map("f", {"f": Piece()}, name).grid

    assert [grid_named(name) for name in ("square4", "square8", "hex")] == GRIDS[:3]
    with pytest.raises(RuleError, match='Did you mean "hex"'):
        grid_named("hexes")
    with pytest.raises(RuleError, match='Did you mean "odd_columns"'):
        Hexes("odd columns")
