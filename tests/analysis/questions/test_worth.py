"""What a change is worth. The expected amounts are worked out beside each test."""

import math
from fractions import Fraction
from functools import cache
from math import comb

import pytest

import blastodds as bo
from blastodds.cli.main import main

ATTACK = bo.load("(n)d6 + bonus").using(n=2, bonus=0)
RIFLE = {"name": "rifle", "range": 24, "hit": "1/2", "kill": "1/4"}


class Shooter(bo.Numbers):
    shots: int = bo.stated(1, low=1, high=4)
    hit: bo.Chance = "1/2"


class Struck(bo.State):
    struck: bool = False


def fire(dice, n, s):
    for _ in range(n.shots):
        s.struck |= dice.chance(n.hit)


SHOOTER = bo.Rule(Shooter, Struck, fire)


@cache
def red_wins(red, blue, turns, p=1 / 8):
    if not (red and blue and turns):
        return float(red > 0 and blue == 0)
    return sum(
        comb(red, i) * comb(blue, j) * p ** (i + j) * (1 - p) ** (red + blue - i - j)
        * red_wins(max(red - j, 0), max(blue - i, 0), turns - 1)
        for i in range(red + 1) for j in range(blue + 1)
    )  # fmt: skip


@pytest.mark.parametrize(("dice", "amount"), [(3, "7/2"), (1, "-7/2"), (40, "133"), (2, "0")])
def test_a_die_is_worth_its_average(dice, amount):
    found = bo.worth(ATTACK, {"n": dice}, in_terms_of="bonus", points=4)
    assert found.amount.fraction == Fraction(amount)
    assert found.points.fraction == 4 * Fraction(amount)


def test_the_verdict_says_which_way():
    assert "the same as taking 3.5 from bonus." in bo.worth(ATTACK, {"n": 1}, in_terms_of="bonus").verdict
    assert bo.worth(ATTACK, {"n": 2}, in_terms_of="bonus").verdict.startswith("If n is 2, that makes no difference.")


def test_a_chance_is_read_off_a_line_between_whole_values():
    # 3d6 makes 9 in 160 of 216; 2d6 + 3 in 156, and 2d6 + 4 in 180.
    assert bo.worth(ATTACK, {"n": 3}, "total >= 9", in_terms_of="bonus").amount.fraction == 3 + Fraction(4, 24)


def test_a_fractional_number_is_narrowed_down():
    # Two shots at 1/2 strike 3 times in 4. Three at p strike as often as two at 1/2 if (1 - p) cubed is 1/4.
    assert float(bo.worth(SHOOTER, {"shots": 2}, in_terms_of="hit").amount) == pytest.approx(1 / 4)
    found = bo.worth(SHOOTER.using(shots=3), {"shots": 2}, in_terms_of="hit").amount
    assert float(found) == pytest.approx(1 / 2 - 0.25 ** (1 / 3), abs=1e-7)
    assert found.fraction is None


def test_one_enemy_fewer_in_a_firefight():
    units = [
        {"name": "Reds", "side": "red", "x": 0, "y": -10, "models": 3, "carries": "rifle"},
        {"name": "Blues", "side": "blue", "x": 0, "y": 10, "models": 3, "carries": "rifle"},
    ]
    battle = bo.load("generic.battle").using(units=units, weapons=[RIFLE], turns=2)
    target = red_wins(3, 2, 2)
    whole = next(red for red in range(3, 20) if red_wins(red + 1, 3, 2) >= target)
    amount = whole - 3 + (target - red_wins(whole, 3, 2)) / (red_wins(whole + 1, 3, 2) - red_wins(whole, 3, 2))
    found = bo.worth(battle, {"Blues.models": 2}, in_terms_of="Reds.models", method="exact")
    assert float(found.amount) == pytest.approx(amount)


@pytest.mark.parametrize(
    ("rule", "change", "measure", "number", "amount"),
    [
        (ATTACK, {"n": 3}, "total >= 9", "bonus", 19 / 6),
        (ATTACK, {"bonus": 7}, "total", "n", 2),  # on a whole value, where the line bends
        (SHOOTER.using(shots=3), {"shots": 2}, None, "hit", 1 / 2 - 0.25 ** (1 / 3)),
    ],
)
def test_the_interval_covers_and_is_not_far_too_wide(rule, change, measure, number, amount):
    run = {"in_terms_of": number, "points": 10, "method": "simulate", "trials": 2_000, "threads": 1}
    found = [bo.worth(rule, change, measure, seed=2 * seed, **run) for seed in range(60)]
    assert sum(one.amount.low <= amount <= one.amount.high for one in found) >= 53  # 57 ± 1.7 at 95%
    assert sum(one.points.low <= 10 * amount <= one.points.high for one in found) >= 53
    spread = math.sqrt(sum((one.amount.value - amount) ** 2 for one in found) / 60)
    assert sum(one.amount.high - one.amount.low for one in found) / 60 < 1.6 * 2 * 1.96 * spread


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_more_than_the_number_can_give(method):
    found = bo.worth(SHOOTER, {"hit": "99/100"}, in_terms_of="shots", points=5, method=method, trials=20_000)
    assert math.isnan(found.amount.value)  # four shots at 1/2 strike only 15 times in 16
    assert math.isnan(found.points.value)
    assert str(found.amount) == "over 3"
    assert "does more than adding 3 to shots." in found.verdict


def test_a_saturated_figure_gives_only_the_least():
    exact = bo.worth(ATTACK, {"n": 9}, "total >= 9", in_terms_of="bonus")
    assert exact.amount.value == 7
    assert "cannot tell that move from a bigger one" in exact.verdict
    simulated = bo.worth(ATTACK, {"n": 9}, "total >= 9", in_terms_of="bonus", method="simulate", trials=5_000)
    assert math.isnan(simulated.amount.value)
    assert "at least as much as adding 6." in simulated.verdict


def test_a_figure_that_rises_and_falls():
    # Exactly 9 comes up in 25 of 216 on 3d6, and on 2d6 in 24, 30, 36, 30 and 24 with a bonus of 0 to 4.
    found = bo.worth(ATTACK, {"n": 3}, "total == 9", in_terms_of="bonus")
    assert found.amount.fraction == Fraction(1, 6)
    assert "only the nearest match: adding about 3.8 to bonus would do too" in found.verdict
    peak = bo.worth(ATTACK.using(n=3), {"n": 2}, "total == 7", in_terms_of="bonus")  # 3d6 never reaches 1 in 6
    assert str(peak.amount) == "out of reach"
    assert "cannot be measured in bonus" in peak.verdict


def test_a_number_that_does_nothing():
    found = bo.worth(bo.load("(n)d6 + 0 * idle").using(n=1, idle=1), {"n": 2}, in_terms_of="idle")
    assert math.isnan(found.amount.value)
    assert "the figure does not move" in found.verdict


@pytest.mark.parametrize(
    ("change", "keywords", "words"),
    [
        ({}, {"in_terms_of": "hit"}, "Name the numbers that it sets"),
        ({"shot": 2}, {"in_terms_of": "hit"}, 'Did you mean "shots"'),
        ({"shots": 2}, {"in_terms_of": "hti"}, 'Did you mean "hit"'),
        ({"shots": 2}, {"in_terms_of": "hit", "points": "dear"}, "such as 10"),
    ],
)
def test_mistakes(change, keywords, words):
    with pytest.raises(bo.RuleError, match=words):
        bo.worth(SHOOTER, change, **keywords)


def test_only_an_amount_can_measure_it():
    with pytest.raises(bo.RuleError, match="which is no amount"):
        bo.worth("generic.battle", {"turns": 5}, in_terms_of="Reds.carries")


def test_the_command(capsys):
    asked = ["worth", "(n)d6 + bonus", "--set", "n=2", "--set", "bonus=0", "--change", "n=3"]
    assert main([*asked, "--in-terms-of", "bonus", "--points", "4"]) == 0
    assert "14 points" in " ".join(capsys.readouterr().out.split())
    assert main(asked) != 0
    assert "--in-terms-of" in capsys.readouterr().err


def test_its_figures_have_names():
    found = bo.worth(ATTACK, {"n": 3}, in_terms_of="bonus", points=4, label="A die")
    said = found.saying("{A die} or {A die | points}: {A die | before} to {worth | after}.")
    assert str(said.own_words.headline) == "3.5 or 14: 7 to 10.5."
