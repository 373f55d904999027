import math
import random

import pytest
import shapely
from footprints import Figure, any_figure, any_template, bearing, circle, hull, outline, square, teardrop

from blastodds import Caught, caught, caught_in_square, caught_in_teardrop, heading

TOUCH, CENTRE, WHOLE = Caught

HAIR = 1e-7


def test_heading_matches_sine_and_cosine():
    for step in range(20_001):
        turn = step / 20_000
        east, north = heading(turn)
        assert math.hypot(east - math.sin(math.tau * turn), north - math.cos(math.tau * turn)) < 1e-13


def test_heading_is_exact_at_the_quarter_turns_with_no_negative_zero():
    expected = [(0.0, 1.0), (1.0, 0.0), (0.0, -1.0), (-1.0, 0.0), (0.0, 1.0)]
    assert repr([heading(quarter / 4) for quarter in range(5)]) == repr(expected)


@pytest.mark.parametrize("boxy", [False, True])
@pytest.mark.parametrize(
    ("catches", "shape"), [(caught, circle), (caught_in_square, square), (caught_in_teardrop, teardrop)]
)
def test_templates_agree_with_shapely(catches, shape, boxy):
    rng = random.Random(1)
    seen = set()
    for _ in range(600):
        figure = any_figure(rng, boxy)
        numbers, template = any_template(rng, shape)
        base, centre = outline(figure), shapely.Point(figure.x, figure.y)
        expected = template.intersects(base), template.covers(centre), template.covers(base)
        assert tuple(catches(figure, *numbers, reading) for reading in (TOUCH, CENTRE, WHOLE)) == expected
        assert catches(figure, *numbers) is expected[0]
        seen.add(expected)
    assert len(seen) == 4


@pytest.mark.parametrize("figure", [Figure(0.1, 0.2, 0.6), hull(0.1, 0.2, 0.4, 0.6), hull(0.1, 0.2, 0.6, 0.4, 90)])
def test_touching_counts_and_a_hair_more_does_not(figure):
    assert caught(figure, 0.1, 2.0, 1.5)
    assert not caught(figure, 0.1, 2.0 + HAIR, 1.5)
    assert caught(figure, 0.1, 1.7, 1.5, CENTRE)
    assert not caught(figure, 0.1, 1.7 + HAIR, 1.5, CENTRE)
    for reading, y in (TOUCH, 2.0), (CENTRE, 1.7), (WHOLE, 1.4):
        assert caught_in_square(figure, 0.1, y, 3.0, reading)
        assert not caught_in_square(figure, 0.1, y + HAIR, 3.0, reading)
    for tip in 0.5, -8.1:
        assert caught_in_teardrop(figure, 0.1, tip, 0.0, 1.0, 8.0, 3.0)
        assert not caught_in_teardrop(figure, 0.1, tip * (1 + HAIR), 0.0, 1.0, 8.0, 3.0)


def test_a_base_that_just_fits_is_wholly_under_and_a_bigger_one_is_not():
    assert caught(Figure(0.0, 0.0, 3.0), 0.0, 0.0, 1.5, WHOLE)
    assert not caught(Figure(0.0, 0.0, 9.0), 0.0, 0.0, 1.5, WHOLE)
    assert caught(hull(0.0, 0.0, 6, 8, 17), 0.0, 0.0, 5.0, WHOLE)
    assert not caught(hull(0.0, 0.0, 6, 8, 17), 0.0, 0.0, 5.0 - HAIR, WHOLE)
    assert caught_in_teardrop(Figure(0.0, 6.5, 3.0), 0.0, 0.0, 0.0, 1.0, 8.0, 3.0, WHOLE)
    assert not caught_in_teardrop(Figure(0.0, 6.5, 3.0 + HAIR), 0.0, 0.0, 0.0, 1.0, 8.0, 3.0, WHOLE)


def test_a_round_base_touches_the_corner_of_a_square():
    assert caught_in_square(Figure(4.0, 5.0, 10.0), 0.0, 0.0, 2.0)
    assert not caught_in_square(Figure(4.0, 5.0, 10.0 - HAIR), 0.0, 0.0, 2.0)


def test_a_base_touches_the_straight_side_of_a_teardrop():
    # Three long and two wide, its sides are 30 degrees off its axis.
    east, north = bearing(30)
    x, y = east + 0.5 * north, north - 0.5 * east
    for size, expected in (1.0, True), (1.0 - HAIR, False):
        assert caught_in_teardrop(Figure(x, y, size), 0.0, 0.0, 0.0, 1.0, 3.0, 2.0) is expected
        assert caught_in_teardrop(hull(x, y, size, 0.2, 30), 0.0, 0.0, 0.0, 1.0, 3.0, 2.0) is expected


@pytest.mark.parametrize("reading", [TOUCH, CENTRE, WHOLE])
@pytest.mark.parametrize("boxy", [False, True])
def test_shapes_of_no_size(reading, boxy):
    for y, expected in (0.0, True), (HAIR, False):
        point = Figure(0.0, y, boxy=boxy)
        assert caught(point, 0.0, 0.0, 0.0, reading) is expected
        assert caught_in_square(point, 0.0, 0.0, 0.0, reading) is expected
        assert caught_in_teardrop(point, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, reading) is expected
        assert caught_in_teardrop(point, -2.0, 0.0, 1.0, 0.0, 5.0, 0.0, reading) is expected
