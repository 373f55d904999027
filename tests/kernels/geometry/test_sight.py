import itertools
import math
import random
from collections import namedtuple

import pytest
import shapely
from footprints import Figure, any_figure, any_point, any_template, bearing, circle, hull, outline, square, teardrop

from blastodds import crosses, free_path, through_circle, through_square, through_teardrop, within

Wall = namedtuple("Wall", "x1 y1 x2 y2")
HAIR = 1e-7
BLOCKS = [Figure(0.0, 0.0, 2.0), hull(0.0, 0.0, 2, 2), hull(0.0, 0.0, 2, 2, 270)]


@pytest.mark.parametrize(
    ("through", "shape"), [(through_circle, circle), (through_square, square), (through_teardrop, teardrop)]
)
def test_lines_through_templates_agree_with_shapely(through, shape):
    rng = random.Random(2)
    for _ in range(200):
        numbers, template = any_template(rng, shape)
        for _ in range(10):
            start, end = any_point(rng, 5), any_point(rng, 5)
            assert through(*start, *end, *numbers) is template.intersects(shapely.LineString([start, end]))
        assert through(*start, *start, *numbers) is template.intersects(shapely.Point(start))


@pytest.mark.parametrize(("gap", "expected"), [(0.0, True), (HAIR, False)])
def test_touching_a_template_counts(gap, expected):
    assert through_circle(-5.0, 0.4 + gap, 5.0, 0.4 + gap, 0.0, 0.1, 0.3) is expected
    assert through_square(-5.0, 0.4 + gap, 5.0, 0.4 + gap, 0.0, 0.1, 0.6) is expected
    assert through_square(0.0, 2.0 + gap, 2.0 + gap, 0.0, 0.0, 0.0, 2.0) is expected
    smoke = 0.0, 0.0, 0.0, 1.0, 3.0, 2.0
    assert through_teardrop(-5.0, -gap, 5.0, -gap, *smoke) is expected
    assert through_teardrop(-5.0, 3.0 + gap, 5.0, 3.0 + gap, *smoke) is expected
    east, north = bearing(30)
    assert through_teardrop(gap - east, -north, gap + 5 * east, 5 * north, *smoke) is expected


def test_every_line_and_wall_on_a_small_lattice():
    points = list(itertools.product(range(3), range(3)))
    for start, end, first, last in itertools.product(points, repeat=4):
        expected = False
        if start != end and first != last:
            met = shapely.LineString([start, end]).intersection(shapely.LineString([first, last]))
            expected = met.geom_type == "Point" and met.coords[0] not in (start, end)
        tenths = [0.7 + 0.1 * value for value in (*start, *end, *first, *last)]
        assert crosses(*tenths[:4], Wall(*tenths[4:])) is expected


def test_walls_agree_with_shapely():
    rng = random.Random(3)
    for _ in range(1000):
        start, end, first, last = (any_point(rng) for _ in range(4))
        expected = shapely.LineString([start, end]).intersects(shapely.LineString([first, last]))
        assert crosses(*start, *end, Wall(*first, *last)) is expected


@pytest.mark.parametrize("boxy", [False, True])
def test_blocks_agree_with_shapely(boxy):
    rng = random.Random(4)
    stopped = 0
    for _ in range(800):
        block, start, end = any_figure(rng, boxy), any_point(rng), any_point(rng)
        solid, path = outline(block), shapely.LineString([start, end])
        inside = path.intersection(solid)
        expected = 1.0 if inside.is_empty else shapely.Point(start).distance(inside) / path.length
        free = free_path(*start, *end, block)
        assert free == pytest.approx(expected, abs=1e-9 if boxy else 1e-3)
        assert within(*start, block) is solid.contains(shapely.Point(start))
        if 0 < free < 1:
            stopped += 1
            rest = [a + free * (b - a) for a, b in zip(start, end, strict=True)]
            assert not within(*rest, block)
            assert free_path(*rest, *start, block) == 1.0
            assert free_path(*rest, *end, block) == pytest.approx(0.0, abs=1e-9)
    assert stopped > 50


@pytest.mark.parametrize("block", BLOCKS)
@pytest.mark.parametrize(
    ("path", "expected"),
    [
        pytest.param((-3, 0, 1, 0), 0.5, id="head on"),
        pytest.param((-3, 1 + HAIR, 3, 1 + HAIR), 1.0, id="just clear"),
        pytest.param((-3, 0, -1, 0), 1.0, id="up to the edge"),
        pytest.param((-1, 0, -3, 0), 1.0, id="away from the edge"),
        pytest.param((-1, 0, 3, 0), 0.0, id="in from the edge"),
        pytest.param((0.5, 0, 3, 0), 0.0, id="from inside"),
        pytest.param((0.5, 0, 0.5, 0), 0.0, id="still, inside"),
        pytest.param((3, 0, 3, 0), 1.0, id="still, outside"),
    ],
)
def test_free_path_at_the_edges(block, path, expected):
    assert free_path(*path, block) == pytest.approx(expected, abs=1e-12)


def test_touching_a_corner_or_a_side_stops_a_path():
    assert free_path(0.0, 2.0 + HAIR, 2.0 + HAIR, 0.0, BLOCKS[1]) == 1.0
    assert free_path(0.0, 2.0, 2.0, 0.0, BLOCKS[1]) == pytest.approx(0.5)
    assert free_path(-3.0, 1.0, 3.0, 1.0, BLOCKS[0]) == pytest.approx(0.5)
    assert free_path(-3.0, math.sqrt(2), 3.0, math.sqrt(2), hull(0.0, 0.0, 2, 2, 45)) == pytest.approx(0.5)


@pytest.mark.parametrize("degrees", [0, 30, 90, 180, 225])
@pytest.mark.parametrize(("start", "expected"), [(-3.0, 1 / 3), (-1.0, 0.0)])
def test_nothing_slips_along_the_seam_of_two_blocks(degrees, start, expected):
    east, north = bearing(degrees)
    blocks = [hull(side * north, -side * east, 2, 2, degrees) for side in (-1, 1)]
    path = start * east, start * north, 3 * east, 3 * north
    assert min(free_path(*path, block) for block in blocks) == pytest.approx(expected)


def test_nothing_slips_between_blocks_that_meet_at_a_corner():
    assert min(free_path(0.0, 0.0, 2.0, 2.0, hull(x, y, 1, 1)) for x, y in [(1, 0), (0, 1)]) == pytest.approx(0.25)


def test_a_block_of_no_depth_stops_a_path_and_a_point_does_not():
    assert free_path(0.0, -1.0, 0.0, 3.0, hull(0.0, 0.0, 4, 0)) == 0.25
    assert free_path(0.0, -1.0, 0.0, 3.0, Figure(0.0, 0.0)) == 1.0
