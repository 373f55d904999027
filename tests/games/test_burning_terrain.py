"""One piece of burning terrain, against reference values and a turn-by-turn working."""

import itertools
import math
from collections import Counter

import pytest
from answers import agrees

import blastodds as bo
from blastodds.games.burning_terrain import crossing, fire, ignition, lifetime


@pytest.mark.parametrize(
    ("terrain", "ways"), [("normal", [21, 5, 4, 3, 2, 1, 0]), ("flammable", [6, 0, 2, 4, 6, 8, 10])]
)
def test_ignition(terrain, ways):
    strengths = {f"strength == {strength}": count / 36 for strength, count in enumerate(ways)}
    agrees(ignition.using(terrain=terrain), {"alight": 1 - ways[0] / 36, **strengths})


@pytest.mark.parametrize(
    ("numbers", "turns"),
    [
        ({}, 1),
        ({"start": "alight"}, 2.4),
        ({"start": "alight", "goes_out": "doubles"}, 2.4),
        ({"start": "alight", "goes_out": "doubles", "terrain": "flammable"}, 6),
    ],
)
def test_lifetime(numbers, turns):
    agrees(lifetime.using(**numbers), {"turns": turns, "never_ends": 0})


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_flammable_terrain_never_goes_out(method):
    rule = lifetime.using(terrain="flammable")
    agrees(rule, {"never_ends": 5 / 6, "cut_off": 0, "turns == 0": 1 / 6})
    assert math.isnan(bo.odds(rule, method=method, trials=1_000).mean("turns").value)


@pytest.mark.parametrize(
    ("numbers", "means"),
    [
        ({}, [0.016416838357696, 0.027361397262827, 0.560349759632559, 0.400249828308971, 0.516819090297261]),
        ({"terrain": "flammable"}, [5 / 6, 3.240740740740741, 5, 25 / 6, 4.120463974507984]),
        (
            {"reroll_first": False, "enclosed": True, "turns": 3},
            [0.141782407407407, 0.236304012345679, 0.801504629629630, 0.691550925925926, 0.752708440500686],
        ),
    ],
)
def test_reference_values_of_a_fire(numbers, means):
    outcomes = ["alight", "strength", "turns_alight", "harmful_turns", "casualties"]
    agrees(fire.using(**numbers), dict(zip(outcomes, means, strict=True)))


def test_a_fire_that_starts_alight_and_goes_out_on_doubles():
    def survives(strength):
        return 1 - (1 - max(7 - strength, 0) / 10) * (5 + strength - 4) / 10

    # Every run of strengths over four turns. The first turn is at the starting strength, and None is out.
    rolls = Counter(None if a == b else max(a, b) for a, b in itertools.product(range(1, 7), repeat=2))
    expected = Counter()
    for later in itertools.product(rolls, repeat=3):
        chance = math.prod(rolls[roll] / 36 for roll in later)
        strengths = list(itertools.takewhile(bool, [2, *later]))
        lives = math.prod(map(survives, strengths))
        expected["casualties"] += chance * 3 * (1 - lives)
        expected["casualties == 0"] += chance * lives**3
        expected["harmful_turns"] += chance * len(strengths)
    numbers = {"terrain": "flammable", "goes_out": "doubles", "start": "alight", "start_strength": 2}
    agrees(fire.using(**numbers, reroll_first=False, turns=4, models=3, armour=7, toughness=4), expected)


def test_a_fire_at_strength_0_is_alight_and_harmless():
    rule = fire.using(start="alight", start_strength=0, reroll_first=False, turns=1)
    agrees(rule, {"turns_alight": 1, "harmful_turns": 0, "casualties": 0})


@pytest.mark.parametrize(
    ("numbers", "distance"),
    [
        pytest.param({"strength": 3}, 3, id="the text's example"),
        ({"strength": 9}, 0),
        ({"strength": 1, "move": 7, "factor": 0.75}, 4.25),
        ({"terrain": "flammable"}, 19 / 9),
        ({"terrain": "flammable", "goes_out": "doubles"}, 19 / 9),
        ({}, 6 - 35 / 36),
    ],
)
def test_crossing(numbers, distance):
    agrees(crossing.using(**numbers), {"distance": distance})


@pytest.mark.parametrize(
    ("move", "factor", "distance"), [(10, "1/3", "7/3"), (25, "1/16", "9/16"), ("20cm", 0.5, "373/127")]
)
def test_a_crossing_is_not_rounded(move, factor, distance):
    result = bo.odds(crossing.using(move=move, factor=factor, strength=1), method="exact")
    assert str(result.mean("distance").fraction) == distance


def test_going_out_on_doubles_does_not_change_the_lighting():
    agrees(ignition.using(terrain="flammable", goes_out="doubles"), {"alight": 5 / 6, "strength": 35 / 9})


@pytest.mark.parametrize(("name", "value"), [("terrain", "stone"), ("turns", -1), ("models", -1)])
def test_bad_numbers_are_refused(name, value):
    with pytest.raises(bo.RuleError, match=f'{name} is "?{value}'):
        fire.using(**{name: value})


def test_the_burn_rolls_are_numbers_of_every_rule():
    # d8 - d6 is below 0 in 15 ways of 48, and above 0 in 27.
    agrees(ignition.using(normal_roll="d8 - d6"), {"alight": 27 / 48})
    agrees(lifetime.using(normal_roll="d8 - d6", start="alight"), {"turns": 48 / 15})
    out_on_any_1 = "a = d6; b = d6; if(min(a, b) == 1, -1, max(a, b))"
    agrees(lifetime.using(terrain="flammable", flammable_roll=out_on_any_1, start="alight"), {"turns": 36 / 11})
    agrees(crossing.using(normal_roll=2), {"distance": 4})
    agrees(fire.using(normal_roll=0, start="alight"), {"turns_alight": 6, "casualties": 0})
    agrees(bo.load("burning_terrain.advance").using(normal_roll=-1), {"across": 5})
    rule = bo.load("burning_terrain.spread").using(map="Nf", spread="chance", chance=1, turns=2)
    agrees(rule.using(normal_roll=1, flammable_roll="d2 - 2"), {"burnt": 2, "alight": 1.5})


def test_going_out_on_doubles_is_for_the_published_roll():
    assert "flammable_roll" in lifetime.unused
    with pytest.raises(bo.RuleError, match="let the roll go below 0"):
        lifetime.using(terrain="flammable", goes_out="doubles", flammable_roll="d20")
