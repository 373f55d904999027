"""Falloff, partial hits, duds, rolled shots and templates, lines and scatter decks, against icepool and brute force."""

import math
from collections import Counter
from fractions import Fraction as F
from itertools import permutations, product

import icepool
import pytest
from answers import agrees
from shapely import LineString, Point, affinity, box

import blastodds as bo

RULE = bo.load("generic.blast")
SURE = RULE.using(hit=1, directions=4, kill=1)
BANDS = {1: "2d6", 2: "d4"}
DECK = [{"count": 2, "drift": 0}, {"count": 2, "drift": 4, "direction": 90}, {"drift": 2, "direction": 180}]


def at(*easts):
    return [{"x": x, "y": 0} for x in easts]


def test_damage_falls_off_and_a_band_includes_its_upper_edge():
    """The last figure is touched, but its centre is beyond the last band."""
    rule = SURE.using(template=5, wounds=6, figures=at(0, 1, 1.01, 2, 2.6), damage_by_distance=BANDS, shots=2)
    near, far = (4 @ icepool.d6).clip(0, 6), (2 @ icepool.d4).clip(0, 6)
    dead = 2 * near.probability(6) + 2 * far.probability(6)
    agrees(rule, {"enemy_damage": 2 * near.mean() + 2 * far.mean(), "enemy_casualties": dead, "enemy_hit": 5})


def test_damage_by_distance_may_be_rolled_once_and_name_a_number():
    rule = SURE.using(template=5, wounds=3, figures=at(0, 0.5, 1.5, -1.5), damage_rolled="once")
    rule = rule.using(damage_by_distance={1: "d2 + power", "over 1": "d4"}, power=1)
    agrees(rule, {"enemy_casualties == 4": 1 / 4, "enemy_casualties == 2": 1 / 2, "enemy_casualties % 2": 0})


def test_on_a_grid_distance_counts_cells():
    figures = [{"column": 1, "row": 1}, {"column": 2, "row": 2}]
    rule = RULE.using(board="square8", hit=1, template=5, wounds=9, figures=figures, damage_by_distance={1: 5, 2: 1})
    agrees(rule, {"enemy_damage": 6})


def test_a_partial_hit_is_rolled_for_each_figure_and_shot():
    rule = SURE.using(base=1, figures=at(1, 1.01, 2, 2.01), partial="5+", shots=2)
    agrees(rule, {"enemy_hit": 1 + 2 * F(5, 9), "enemy_casualties == 3": F(5, 9) ** 2})
    cone = SURE.using(base=1, template_shape="cone", template=8, template_width=8, partial="1/4")
    agrees(cone.using(figures=[{"x": 0, "y": 4}, {"x": 2, "y": 4}]), {"enemy_hit": 5 / 4})


def test_a_dud_lands_and_does_nothing():
    rule = SURE.using(dud="1/5", figures=at(0, 1), pins=1, shots=2)
    agrees(rule, {"enemy_hit == 0": 1 / 25, "enemy_hit == 1": 0, "enemy_pins": 8 / 5, "on_target": 2})


def test_the_number_of_shots_is_rolled_each_turn():
    shots = 2 @ (icepool.d3 - 1)
    on_target = shots @ icepool.coin(1, 3)
    rule = SURE.using(shots="d3 - 1", turns=2, hit="1/3", drift=9, wounds=2)
    agrees(rule, {"on_target": on_target.mean(), "enemy_casualties": on_target.probability(">=", 2)})
    agrees(SURE.using(shots="d3", hit=0, drift=9), {"moved": 9})


def test_the_template_is_rolled_for_each_shot():
    """A figure is caught by a template of at least twice its distance."""
    rule = SURE.using(template="d6", base=0, figures=at(1, 2, 3), shots=2)
    agrees(rule, {"enemy_hit": sum(1 - F(2 * x - 1, 6) ** 2 for x in (1, 2, 3))})


@pytest.mark.parametrize("caught", ["touch", "centre", "whole"])
@pytest.mark.parametrize("width", [None, 3])
def test_a_line_agrees_with_shapely(caught, width):
    end = 9 * math.sin(math.radians(30)), 9 * math.cos(math.radians(30))
    line = LineString([(0, 0), end])
    line = line.buffer(width / 2, cap_style="flat") if width else line
    figures, expected = [], []
    for k, (x, y) in enumerate(product(range(-2, 8), range(-2, 11))):
        figure = {"x": x + 0.13, "y": y + 0.07, "base": 1.1} | ({"depth": 1.7, "facing": 23 * k} if k % 2 else {})
        centre = Point(figure["x"], figure["y"])
        hull = box(centre.x - 0.55, centre.y - 0.85, centre.x + 0.55, centre.y + 0.85)
        base = affinity.rotate(hull, -23 * k) if k % 2 else centre.buffer(0.55, 256)
        figures.append(figure)
        expected.append(
            {"touch": line.intersects(base), "centre": line.covers(centre), "whole": line.covers(base)}[caught]
        )
    rule = SURE.using(template_shape="line", template=9, template_width=width, template_facing=30, caught=caught)
    assert list(bo.odds(rule.using(figures=figures)).by_figure()["enemy_hit"]) == expected


@pytest.mark.parametrize("reshuffle", [False, True])
@pytest.mark.parametrize("volleys", [{"shots": 3}, {"turns": 3}])
def test_a_deck_agrees_with_every_deal(reshuffle, volleys):
    cards = [(0, 0), (0, 0), (3, 0), (3, 0), (0, -1)]  # each an inch short, for reduce
    deals = list(product(cards, repeat=3) if reshuffle else permutations(cards, 3))
    expected = Counter()
    for deal in deals:
        expected["on_target == 0"] += F((0, 0) not in deal, len(deals))
        expected["enemy_hit"] += F(len(set(deal)), len(deals))
        expected["moved"] += F(abs(sum(deal[-1])), len(deals))
    figures = [{"x": x, "y": y} for x, y in set(cards)]
    rule = RULE.using(scatter_deck=DECK, reshuffle=reshuffle, reduce=1, template=0.5, figures=figures, **volleys)
    agrees(rule, expected)


def test_a_deck_on_a_grid_counts_cells():
    deck = [{"drift": 2, "direction": 45}, {"drift": 1, "direction": 180}]
    rule = RULE.using(board="square8", template=1, scatter_deck=deck, figures=[{"column": 2, "row": -2}])
    agrees(rule, {"enemy_hit": 1 / 2})


@pytest.mark.parametrize(
    ("numbers", "message"),
    [
        ({"damage_by_distance": BANDS, "damage": 1}, "damage and damage_by_distance are both set"),
        ({"damage_by_distance": {2: 3, 4: 2, 6: 1}}, "a band beyond 2 in, where the template catches nobody"),
        ({"shots": "d6 - 2"}, r"max\(d6 - 2, 0\)"),
        ({"shots": "20d6"}, "can give 120. It must be from 0 to 100"),
        ({"template": "d6 - 2"}, "can be below 0"),
        ({"template": "d3", "board": "hex"}, "template can be 2"),
        ({"scatter_deck": DECK, "shots": 6}, "5 cards, too few for 6 shots. Add cards, or set reshuffle"),
        ({"scatter_deck": [{"count": 64, "drift": 0}]}, "from 1 to 63"),
        ({"scatter_deck": [{"drift": 2}]}, "scatter_deck, row 1 has no direction"),
        ({"scatter_deck": [{"direction": 90}]}, "scatter_deck, row 1 has no drift"),
        ({"scatter_deck": DECK, "scatters": 2}, "one card for each shot"),
        ({"scatter_deck": DECK, "board": "hex"}, "row 3: direction is 180. A hex board has 30, 90, 150"),
    ],
)
def test_refusals(numbers, message):
    with pytest.raises(bo.RuleError, match=message):
        RULE.using(**numbers)


@pytest.mark.parametrize(
    ("figures", "second"),
    [
        ({"line": 2, "gap": 1}, (1.25, 0)),
        (bo.line(2, gap=1, base=0.5), (0.75, 0)),
        (bo.ranks(2, gap=1, wide=1, depth=4), (0, 5)),
        (bo.line(2, gap=1, depth=4, facing=90), (2.5, 0)),
        (bo.cluster(2, gap="1in"), (1.25, 2.5 * math.sqrt(3) / 2)),
    ],
)
def test_a_gap_is_between_bases(figures, second):
    table = bo.odds(SURE.using(base=1.5, figures=figures)).by_figure()
    assert tuple(table[["x", "y"]].iloc[1]) == pytest.approx(second)


def test_a_gap_is_a_number_in_place_of_spacing_and_outputs_say_which():
    spaced = SURE.using(base=1, template=5.1, figures=bo.line(5, spacing=1))
    gapped = spaced.using(gap=1)
    assert spaced.numbers["figures"].text == "5 in a line, 1 in apart centre to centre"
    assert gapped.numbers["figures"].text == "5 in a line, 1 in between bases"
    assert gapped.using(figures=gapped.numbers["figures"].value, spacing=1).numbers["spacing"].value == 1
    assert list(bo.sweep(spaced, {"gap": [0, 1, 3]}, "enemy_hit").frame["mean"]) == [5, 3, 1]
    with pytest.raises(bo.RuleError, match="both spacing, between centres, and gap"):
        SURE.using(figures=bo.line(2, spacing=1, gap=1))
    with pytest.raises(bo.RuleError, match="Give spacing"):
        SURE.using(figures=bo.ring(4, gap=1, shape="square"))
