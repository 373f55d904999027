import math
import random

import pytest
import shapely
from footprints import Figure, any_figure, any_point, bearing, hull, outline

from blastodds import Caught, caught_in_cone

TOUCH, CENTRE, WHOLE = Caught

HAIR = 1e-7


@pytest.mark.parametrize("boxy", [False, True])
@pytest.mark.parametrize("rounded", [False, True])
def test_cones_agree_with_shapely(rounded, boxy):
    rng, seen = random.Random(2), set()
    for _ in range(600):
        figure, (x, y) = any_figure(rng, boxy), any_point(rng, 1)
        points, length, half = rng.uniform(0, 360), rng.uniform(1, 6), rng.choice([90, rng.uniform(2, 80)])
        half = half if rounded else min(half, 80)
        side = length if rounded else length / math.cos(math.radians(half))
        edge = [bearing(points + half * k / 200) for k in (range(-200, 201) if rounded else (-200, 200))]
        cone = shapely.Polygon([(x, y), *((x + side * east, y + side * north) for east, north in edge)])
        base = outline(figure)
        expected = cone.intersects(base), cone.covers(shapely.Point(figure.x, figure.y)), cone.covers(base)
        numbers = x, y, *bearing(points), length, 2 * side * math.sin(math.radians(half))
        assert tuple(caught_in_cone(figure, *numbers, how, rounded) for how in (TOUCH, CENTRE, WHOLE)) == expected
        seen.add(expected)
    assert len(seen) == 4


@pytest.mark.parametrize("rounded", [False, True])
@pytest.mark.parametrize("figure", [Figure(0.1, 0.2, 0.6), hull(0.1, 0.2, 0.4, 0.6)])
def test_touching_counts_and_a_hair_more_does_not(figure, rounded):
    for tip in 0.5, -8.1:
        assert caught_in_cone(figure, 0.1, tip, 0.0, 1.0, 8.0, 3.0, TOUCH, rounded)
        assert not caught_in_cone(figure, 0.1, tip * (1 + HAIR), 0.0, 1.0, 8.0, 3.0, TOUCH, rounded)


@pytest.mark.parametrize("rounded", [False, True])
@pytest.mark.parametrize("reading", [TOUCH, CENTRE, WHOLE])
def test_cones_of_no_size(reading, rounded):
    for x, y, in_line in (0, 0, True), (0, 3, True), (0, -3, False), (3, 0, False), (0, 6, False):
        for point in Figure(x, y), hull(x, y, 0, 0):
            assert caught_in_cone(point, 0.0, 0.0, 0.0, 1.0, 5.0, 0.0, reading, rounded) is in_line
            assert caught_in_cone(point, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, reading, rounded) is (x == y == 0)
