"""Describing a weapon and its table without Python: a chart, named numbers, cones and a drawing."""

from fractions import Fraction as F
from pathlib import Path

import icepool
import pytest
from answers import agrees

import blastodds as bo

RULE = bo.load("generic.blast")
SURE = RULE.using(hit=1, directions=4)
CHART = "S/T,2,3-4,5+\n1-3,4+,6+,-\n4,3,4,6/4+\n5+,auto,2d6 >= 7,1/4\n"
THREE = [{"x": 0, "y": 0, "toughness": 2}, {"x": 1, "y": 0}, {"x": 0, "y": 1, "toughness": 9}]


def risks(rule, outcome="enemy_casualties"):
    return list(bo.odds(rule, method="exact").by_figure()[outcome])


@pytest.mark.parametrize(
    ("strength", "chances"), [(2, [1 / 2, 1 / 6, 0]), (4, [2 / 3, 1 / 2, 1 / 12]), (8, [1, 7 / 12, 1 / 4])]
)
def test_a_chart_takes_the_place_of_kill(strength, chances):
    rule = SURE.using(chart=CHART, strength=strength, figures=THREE)
    assert risks(rule) == pytest.approx(chances)
    agrees(rule.using(damage="d3", wounds=3, save="4+"), {"enemy_casualties": sum(chances) / 6})


def test_a_chart_is_rolled_on_the_dice_named():
    rule = SURE.using(chart={4: {2: "7+", 4: "5 or less", 9: "6-8"}}, chart_roll="2d6 + edge", edge=1, figures=THREE)
    roll = 2 @ icepool.d6 + 1
    passes = roll >= 7, roll <= 5, roll.map(lambda total: 6 <= total <= 8)
    assert risks(rule) == pytest.approx([float(one.probability(True)) for one in passes])


def test_named_numbers_are_set_swept_and_solved_for():
    rule = SURE.using(damage="d6 + power", power=1, wounds=6, save="d6 + agility >= 6", agility=2)
    agrees(rule, {"enemy_casualties": 2 / 6 * 3 / 6})
    swept = bo.sweep(rule, {"power": [0, 2], "agility": [0, 3]}).frame
    assert list(swept["mean"]) == pytest.approx([5 / 36, 2 / 36, 15 / 36, 6 / 36])
    assert dict(bo.solve(rule, vary={"power": "0..5"}, target=1 / 3).best) == {"power": 3}
    assert RULE.using(**{name: number.value for name, number in rule.numbers.items()}).numbers["power"].value == 1


def test_a_chance_may_name_a_number():
    rule = RULE.using(directions=4, hit="d6 + skill >= 6", skill=1, drift="d6 + 9 - skill")
    assert list(bo.sweep(rule, {"skill": [0, 2]}, "on_target").frame["mean"]) == pytest.approx([1 / 6, 3 / 6])


def test_a_roll_names_a_figures_own_number():
    rule = SURE.using(chain="d6 + strength > toughness + 2", figures=THREE)
    assert risks(rule) == pytest.approx([1, 4 / 6, 0])
    assert risks(rule.using(chain=[], damage="strength + d4 - toughness", wounds=3)) == pytest.approx([1, 1 / 2, 0])
    assert risks(SURE.using(kill=1, figures=bo.line(1, save="d6 <= luck"), luck=2)) == pytest.approx([2 / 3])


@pytest.mark.parametrize(
    ("numbers", "caught"),
    [
        ({"template_shape": "cone", "template_width": 4}, [1, 1, 0, 0]),
        ({"template_shape": "fan", "template_angle": 90}, [1, 0, 1, 0]),
    ],
)
def test_a_cone_starts_at_the_landing_point(numbers, caught):
    """Both are 8 long and point east. The second figure is 8.1 from the tip, and the third 34 degrees off the line."""
    figures = [{"x": 5, "y": 1}, {"x": 7.9, "y": 1.8}, {"x": 3, "y": -2}, {"x": -1, "y": 0}]
    rule = SURE.using(template=8, template_facing=90, base=0, figures=figures, **numbers)
    assert risks(rule, "enemy_hit") == caught
    agrees(rule.using(hit=0, drift=9), {"enemy_hit": 1 / 4})


YARD = """
scale: 2in
. e . # e
. . x # .
f h h h .
. e . . B
B: wounds 2, save 4+, name Boss
"""


def test_a_drawn_table_gives_figures_walls_and_cover():
    rule = SURE.using(figures=YARD, template=20, kill=1, shots=2)
    table = bo.odds(rule, method="exact").by_figure()
    assert list(zip(table["x"], table["y"], strict=True)) == [(-2, 2), (4, 2), (-4, -2), (-2, -4), (4, -4)]
    assert list(table["enemy_casualties"]) == pytest.approx([1, 0, 0, 1 - 1 / 9, 1 / 4])
    agrees(rule, {"friendly_casualties": 8 / 9, "enemy_hit": 3})
    assert bo.odds(rule.using(figures=[{"x": 4, "y": 2}])).mean().value == 1


def test_a_study_needs_no_python(tmp_path):
    (tmp_path / "yard.txt").write_text(YARD)
    (tmp_path / "chart.csv").write_text(CHART)
    (tmp_path / "mine.toml").write_text(
        'rule = "generic.blast"\n[numbers]\nhit = 1\ntemplate = 6\nfigures = "yard.txt"\nchart = "chart.csv"\n'
        'damage = "d4 - plate"\nplate = 1\n[[variant]]\nlabel = "Thin"\n[[variant]]\nlabel = "Thick"\n'
        'numbers = { plate = 3 }\n[[variant]]\nlabel = "None"\nnumbers = { damage = 1 }\n'
    )
    rules = bo.study(Path(tmp_path, "mine.toml")).rules
    assert [bo.odds(rule).mean().fraction for rule in rules.values()] == [F(3, 8), F(1, 8), F(1, 2)]


SET_UPS = [
    {},
    {"hit": 1},
    {"chain": "3+", "caught": "centre", "shots": 2},
    {"damage": "d3 + power", "power": 0, "save": "5+", "wounds": 2, "template_shape": "cone"},
    {"chart": CHART, "cover": True, "turns": 2, "hit_by_turn": ["6+", "4+"]},
    {"board": "square4", "hit": 1, "shots": 2, "barrage": True, "barrage_hit": 0, "barrage_drift": 1},
]
OTHER_VALUES = {
    "kill": 1,
    "drift": "d3",
    "reduce": 1,
    "drift_step": 2,
    "directions": 4,
    "scatters": 2,
    "max_drift": 1,
    "distance": 3,
    "stays_on": True,
    "barrage": True,
    "barrage_hit": "1/5",
    "barrage_drift": 2,
    "hit": "1/5",
    "template_width": 9,
    "template_angle": 20,
    "template_facing": 90,
    "caught": "whole",
    "base": "50mm",
    "on_save": "half",
    "cover_save": "2+",
    "cover_stacks": True,
    "damage_rolled": "once",
    "effect_roll": "d8",
    "chart_roll": "d8",
    "strength": 5,
    "toughness": 2,
    "power": 1,
}


@pytest.mark.parametrize("numbers", SET_UPS)
def test_a_number_is_called_unused_only_if_it_changes_nothing(numbers):
    rule = RULE.using(**{"directions": 4, "drift": "d2", "figures": bo.line(2, 1.3, y=1.2)} | numbers)

    def odds(variant):
        return bo.odds(variant, method="exact").tally.rows

    before, idle = odds(rule), rule.variant.unused
    assert odds(rule.using(**{name: OTHER_VALUES[name] for name in idle & OTHER_VALUES.keys()})) == before
    for name in {"kill", "cover_save", "strength", "template_width", "power", "hit"} & rule.numbers.keys() - idle:
        assert odds(rule.using(**{name: OTHER_VALUES[name]})) != before, name


@pytest.mark.parametrize(
    ("numbers", "message"),
    [
        ({"chart": CHART, "toughness": 1}, "no toughness of 1. It has 2, 3-4 and 5+"),
        ({"chart": {4: {4: "7+"}}}, "no D6 chart"),
        ({"damage": "d6 + strenght"}, 'Did you mean "strength"'),
        ({"damage": "d6 + power"}, "set it too, as in power=3"),
        ({"damage": "d6 + template"}, 'no whole number "template"'),
        ({"damage": "d6 + power", "power": 1.5}, "power is 1.5"),
        ({"damage": "d6 + power", "powr": 1}, 'no number "powr". Did you mean "power"'),
        ({"pins": "d6 - toughness", "figures": THREE}, "row 1 has toughness of its own"),
        ({"template_shape": "fan", "template_angle": 200}, "template_angle is 200"),
        ({"figures": YARD, "spacing": 2}, "the figures are drawn"),
        ({"walls": YARD}, "Give it as figures"),
    ],
)
def test_refusals(numbers, message):
    with pytest.raises(bo.RuleError, match=message):
        RULE.using(**numbers)
