"""A table drawn in letters, as people type and save it."""

import itertools
import random

import openpyxl
import pytest
import shapely

import blastodds as bo
from blastodds.kernels.geometry.drawn_walls import straight_walls

RULE = bo.load("generic.blast")
ROWS = [".e.ww", "....w", "hh...", ".cxB.", "f...."]
KEY = "B: wounds 3, base 40mm"
YARD = "\n".join(["scale: 1.5in", *ROWS, KEY])
FIGURES = [(-1.5, 4.5, "enemy", False, 1), (-1.5, 0, "enemy", True, 1), (1.5, 0, "enemy", False, 3)]
FIGURES.append((-3, -1.5, "friend", False, 1))
WALLS = {(0.75, 4.5, 3.75, 4.5, "full"), (3, 2.25, 3, 5.25, "full"), (-3.75, 1.5, -0.75, 1.5, "half")}
WALLS |= {(1.5, 3.75, 1.5, 5.25, "full"), (2.25, 3, 3.75, 3, "full")}  # across each free end
WALLS |= {(-3, 0.75, -3, 2.25, "half"), (-1.5, 0.75, -1.5, 2.25, "half")}


def scene(source, rule=RULE):
    n = rule.using(figures=source).variant.prepared
    figures = [(one.x, one.y, one.side.word, one.cover, one.wounds) for one in n.figures]
    return figures, {(wall.x1, wall.y1, wall.x2, wall.y2, wall.gives.word) for wall in n.walls}


def sheet(separator, quote=""):
    rows = [["scale:", "1.5in"], *(row.replace(".", " ") for row in ROWS), ["B:", "wounds 3", "base 40mm"]]
    lines = (separator.join(f"{quote}{cell.strip()}{quote}" for cell in [*row, *[""] * (5 - len(row))]) for row in rows)
    return "\r\n".join(lines)


@pytest.mark.parametrize(
    "text",
    [
        YARD,
        YARD.replace("\n", "\r\n"),
        "\n".join(["The farmyard, turn 2", "", KEY, *(" ".join(row) for row in ROWS), "Scale = 1 square = 1.5 inches"]),
        '```\nscale: 1,5" per square\n// north is up\n' + "\n".join(ROWS).upper() + "\nb: wounds=3, base: 40mm\n```",
        "\n".join(["# The farmyard", "scale 38.1mm", *ROWS]).replace("ww", "##").replace("hh", "==") + f"\n{KEY}",
        YARD.replace("....", "….").replace(" ", "\xa0"),
        sheet(","),
        sheet(";"),
        sheet("\t"),
        sheet(",", '"'),
    ],
)
def test_a_drawing_is_read_however_it_is_typed(text, tmp_path):
    (path := tmp_path / "yard.txt").write_bytes(text.encode("utf-8-sig"))
    assert scene(text) == scene(path) == (FIGURES, WALLS)


def test_a_drawing_may_be_a_workbook_or_a_list_of_lines(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Scale", 1.5], [], *([cell.strip(".") or None for cell in row] for row in ROWS), [KEY]]:
        book.active.append(row)
    book.save(path := tmp_path / "yard.xlsx")
    assert scene(path) == scene(YARD.split("\n")) == (FIGURES, WALLS)


def test_a_saved_value_keeps_the_walls():
    number = RULE.using(figures=sheet(",")).numbers["figures"]
    assert scene(number.value) == (FIGURES, WALLS)
    assert number.text == "3 enemies, 1 friend and walls, as drawn"


def test_a_table_whose_title_gives_a_scale_is_no_drawing():
    assert scene("Scale: 28mm\nSecond platoon\nx,y\n1,2\n")[0] == [(1, 2, "enemy", False, 1)]


def test_with_no_aim_the_middle_is_the_origin():
    rule = RULE.using(figures="scale: 2\ne...\n...e")
    assert [(one.x, one.y) for one in rule.variant.prepared.figures] == [(-3, 1), (3, -1)]
    assert "No aim is marked" in rule.numbers["figures"].remarks[0]


def test_hexes_are_drawn_as_a_fire_map_is():
    ring = "scale: 1\ngrid: hex\n. e e .\n e x e f\n. e e ."
    result = bo.odds(RULE.using(board="hex", figures=ring, hit=1, template=3))
    assert (result.mean("enemy_hit").value, result.mean("friendly_hit").value) == (6, 0)


def test_other_games_take_a_drawing():
    n = bo.load("rpg.explosive").using(figures="scale: 1m\nc.e\n.ww\n.x.").variant.prepared
    assert [(one.x, one.y, one.cover.word) for one in n.figures] == [(-1, 2, "half"), (1, 2, "none")]
    walls = {(wall.x1, wall.y1, wall.x2, wall.y2) for wall in n.walls}
    assert walls == {(-0.5, 1, 1.5, 1), (0, 0.5, 0, 1.5), (1, 0.5, 1, 1.5)}
    n = bo.load("burst_of_fire.grenade").using(figures="scale: 1in\nt.f").variant.prepared
    assert [(one.x, one.side.word) for one in n.figures] == [(0, "enemy"), (5.08, "friend")]


@pytest.mark.parametrize("grid", [bo.Squares(diagonals=True), bo.Hexes(), bo.Hexes("even_columns")])
def test_walls_join_their_neighbours_and_stay_in_their_cells(grid):
    rng = random.Random(3)
    for _ in range(15):
        kinds = {cell: rng.choice(["full", "half"]) for cell in itertools.product(range(5), repeat=2)}
        kinds = {cell: kind for cell, kind in kinds.items() if rng.random() < 0.4}
        walls = [(kind, shapely.LineString(ends)) for kind, *ends in straight_walls(grid, kinds)]
        for kind, wall in walls:
            cells = shapely.union_all(
                [shapely.Polygon(grid.corners(c)).buffer(1e-6) for c in kinds if kinds[c] == kind]
            )
            assert cells.covers(wall)
        pieces = shapely.get_parts(shapely.union_all([wall.buffer(1e-6) for _, wall in walls]))
        piece = {c: [one.covers(shapely.Point(grid.centre(c))) for one in pieces].index(True) for c in kinds}
        assert all(piece[cell] == piece[other] for cell in kinds for other in grid.neighbours(cell) if other in kinds)


@pytest.mark.parametrize(
    ("rule", "text", "message"),
    [
        ("generic.blast", ".e.\n.x.", "no scale"),
        ("generic.blast", "scale: 0\n.e.", "line 1: the scale is .0.. It must be above 0"),
        ("generic.blast", "scale: 1\nscale: 2\n.e.", 'line 2 gives "scale" a second time'),
        ("generic.blast", "scale: 1\n.e.\n.x", "line 3 has 2 squares, and the first row 3"),
        ("generic.blast", "scale: 1\n.e.\n.q.", 'line 3, square 2 is "q"'),
        ("generic.blast", "scale: 1\nxe.\n..t", "line 3, square 3 is a second aim, after line 2, square 1"),
        ("generic.blast", "scale: 1\n.e.\n1e.", "line 3 .* Leave out the numbers"),
        ("generic.blast", "scale: 1\n. e .\n . x .\n. e .", "staggered"),
        ("generic.blast", "scale: 1\ngrid: hxe\n.e.", 'the grid is "hxe"'),
        ("generic.blast", "scale: 1\n.B.\nB: wonds 3", 'line 3: there is no column "wonds". Did you mean "wounds"'),
        ("generic.blast", "scale: 1\n.B.\nB: big", 'line 3 says "big"'),
        ("generic.blast", "scale: 1\n.C.\nC: name Captain", 'line 3: "C" usually means cover'),
        ("generic.blast", "scale: 1\n" + "e" * 201, "201 is past the limit of 200"),
        ("warstrike.grenade", "scale: 1\ne.w", "this rule has none"),
        ("burst_of_fire.grenade", "scale: 1\ne.c", "square 3 is a figure in cover"),
        ("ambush.grenade", "scale: 1\ne.x", "cannot be a drawing"),
    ],
)
def test_refusals(rule, text, message):
    with pytest.raises(bo.RuleError, match=message):
        bo.load(rule).using(figures=text)


@pytest.mark.parametrize("rows", ["x w e", "x w w e", "x...\n.w..\n..w.\n...e", "x\nw\nw\nw\ne", "xww.\n...e"])
def test_a_wall_shelters_end_on(rows):
    shot = RULE.using(hit=1, directions=4, template=12, figures=f"scale: 1in\n{rows}")
    assert bo.odds(shot).mean("enemy_hit").value == 0


@pytest.mark.parametrize("grid", [bo.Squares(diagonals=True), bo.Hexes()])
def test_more_wall_never_gives_less_shelter(grid):
    """A line from outside the drawing that one cell of wall stops on its own is stopped when that cell has company."""
    rng = random.Random(5)

    def walls(cells):
        return shapely.MultiLineString([ends for _, *ends in straight_walls(grid, dict.fromkeys(cells, "full"))])

    for _ in range(30):
        cells = [cell for cell in itertools.product(range(4), repeat=2) if rng.random() < 0.35] or [(0, 0)]
        alone, together = shapely.union_all([walls([cell]) for cell in cells]), walls(cells)
        for _ in range(30):
            ends = [(-2, rng.uniform(-5, 2)), (6, rng.uniform(-5, 2))]
            assert together.intersects(shapely.LineString(ends)) >= alone.intersects(shapely.LineString(ends))


class Paddock(bo.Numbers):
    squad: bo.Figures = ()
    fences: list[bo.Wall] = ()


class Count(bo.State):
    seen: int = 0


def test_drawn_walls_join_the_table_that_the_board_names():
    def look(dice, n, s, figure):
        s.seen += not any(bo.crosses(0, 0, figure.x, figure.y, fence) for fence in n.fences)

    rule = bo.Rule(Paddock, Count, bo.each("squad", look), board={"figures": "squad", "walls": "fences"})
    assert bo.odds(rule.using(squad="scale: 1\ne . x w e")).mean().fraction == 1
