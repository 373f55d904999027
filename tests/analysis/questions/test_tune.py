"""Tuning, against trying every setting by hand."""

from fractions import Fraction
from itertools import product

import icepool
import pytest

import blastodds as bo
from blastodds.analysis.search import settings as search
from blastodds.cli.main import main
from blastodds.kernels import limits

DICE = bo.load("(count)d(sides) + bonus").using(count=2, sides=6, bonus=0)
VARY = {"count": range(1, 5), "sides": [4, 6, 8, 10], "bonus": range(-2, 4)}


def by_hand():
    """Each setting with its change, its average, and its chance of 15 or more."""
    for count, sides, bonus in product(*VARY.values()):
        die = count @ icepool.d(sides) + bonus
        change = Fraction(abs(count - 2), 3) + Fraction(abs(sides - 6), 6) + Fraction(abs(bonus), 5)
        yield {"count": count, "sides": sides, "bonus": bonus}, change, die.mean(), die.probability(">=", 15)


@pytest.mark.parametrize(("low", "high", "risk"), [(11, 12, 10), (9, 10, 2), (4, 5, 0), (13, 16, 45), (6, 8, 50)])
def test_it_finds_the_least_change_that_meets_the_goals(low, high, risk):
    meeting = [(one, change) for one, change, mean, chance in by_hand() if low <= mean <= high and 100 * chance <= risk]
    least = min(change for _, change in meeting)
    found = bo.tune(DICE, VARY, {"total": f"{low}..{high}", "total >= 15": f"..{risk}%"})
    assert found.reached and found.complete
    assert found.best in [one for one, change in meeting if change == least]
    assert low <= bo.odds(found.tuned).mean().value <= high


def test_it_stops_once_no_smaller_change_is_left():
    found = bo.tune(DICE, VARY, {"total": "8..8.5"})
    assert found.best == {"count": 2, "sides": 6, "bonus": 1}
    assert found.tried < found.settings == 96
    assert found.sentences[0] == "To meet the goal, change bonus from 0 to 1."
    assert bo.tune(DICE, VARY, {"total": "6..8"}).sentences[0] == "The rule meets the goal as it stands."


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_a_measure_is_pushed_as_far_as_the_other_goals_allow(method):
    best, *_ = max((row for row in by_hand() if row[3] <= Fraction(3, 100)), key=lambda row: (row[2], -row[1]))
    found = bo.tune(DICE, VARY, {"total": "max", "total >= 15": "..3%"}, method=method, trials=40_000)
    assert found.best == best
    assert found.trials_spent < 96 * 40_000 / 5


def test_the_answer_is_reported_on_dice_that_the_search_did_not_see():
    found = bo.tune(DICE, VARY, {"total": "8.8..9.2"}, method="simulate", trials=4_000, seed=5)
    searched, fresh = (bo.odds(found.tuned, method="simulate", trials=4_000, seed=seed).mean() for seed in (6, 5))
    assert found.figures == [fresh] != [searched]


def test_a_setting_on_the_limit_is_not_passed_off_as_sure():
    found = bo.tune(DICE, {"bonus": "0..3"}, {"total": "8.."}, method="simulate", trials=4_000)
    assert found.best == {"bonus": 2}
    assert "A smaller change, bonus to 1, may do as well, but is too close to call." in found.sentences


def test_it_says_which_goals_pull_against_each_other():
    found = bo.tune(DICE, VARY, {"total": "14..", "total >= 15": "..1%", "total <= 0": "..50%"})
    assert not found.reached
    assert [[goal.measure.of for goal in some] for some in found.conflicts] == [["total", "total >= 15"]]
    assert "pull against each other" in found.verdict

    found = bo.tune(DICE, VARY, {"total": "40..50", "total <= 0": "..50%"})
    assert found.best == {"count": 4, "sides": 10, "bonus": 3}
    assert "out of reach even by itself" in found.verdict


def test_a_grid_too_big_to_try_is_searched_and_says_so(monkeypatch):
    """The best setting is the one furthest from the rule as it stands."""
    monkeypatch.setattr(search, "_NEAREST", 16)
    monkeypatch.setattr(search, "_EVOLVED", 200)
    rule = bo.load("d2 + a + b + c - d - e").using(a=0, b=0, c=0, d=19, e=19)
    found = bo.tune(rule, dict.fromkeys("abcde", "0..19"), {"total": "max"})
    assert found.best == {"a": 19, "b": 19, "c": 19, "d": 0, "e": 0}
    assert not found.complete and found.tried <= limits.SWEEP_CELLS
    assert f"I searched {found.tried:,} of 3,200,000 settings" in found.verdict


def test_forbidden_settings_are_passed_over():
    assert bo.tune(DICE, {"sides": "0..4"}, {"total": "min"}).best == {"sides": 1}
    with pytest.raises(bo.RuleError, match="None of the settings"):
        bo.tune(DICE, {"sides": [-1, 0]}, {"total": "min"})


@pytest.mark.parametrize(
    ("measure", "typed", "read"),
    [
        *(
            ("total", typed, "1.8 to 2.6")
            for typed in ("1.8..2.6", "1.8 to 2.6", "1,8 – 2,6", "between 1.8 and 2.6", (1.8, 2.6))
        ),
        *(("total > 3", typed, "at most 45%") for typed in ("..45%", "<= 0.45", "At most 45 %", (None, "45%"))),
        *(("total > 3", typed, "10% to 20%") for typed in ("10..20%", "10%..20", "1/10..20%", "1 in 10 to 20%")),
        ("total > 3", "0.5..2%", "0.5% to 2%"),
        ("total > 3", "10%..1/2", "10% to 50%"),
        ("total > 3", "under 1 in 4", "under 25%"),
        *(("total", typed, "2 to 3") for typed in ("2-3", "2 to 3", "between 2 and 3")),
        ("total", "-3..-1", "-3 to -1"),
        ("total", "2+", "at least 2"),
        ("total", -2, "exactly -2"),
        ("total", "Maximise", "as high as it can be"),
    ],
)
def test_goals_as_people_write_them(measure, typed, read):
    (goal,) = bo.tune(DICE, {"bonus": [0]}, {measure: typed}).goals
    assert str(goal) == read
    assert bo.tune(DICE, {"bonus": [0]}, {measure: goal.text}).goals == [goal]


def test_under_leaves_out_the_end_itself():
    assert bo.tune(DICE, {"bonus": "-2..0"}, {"total": "< 7"}).best == {"bonus": -1}


@pytest.mark.parametrize(
    ("goals", "words"),
    [
        ({"total": "lots"}, 'The goal for "total" is "lots". Write a range'),
        ({"total": ".."}, "Write a range"),
        ({"total": "9..7"}, "lower end first"),
        ({"total": "..45%"}, "is an average"),
        ({"total > 3": "0.25..50%"}, "0.25%..50% or 25%..50%"),
        ({"total > 3": "0.1%..0.5"}, "0.1%..0.5% or 0.1%..50%"),
        ({"total > 3": "..45"}, "is a chance"),
        ({"totl": "1..2"}, 'Did you mean "total"'),
        ({"total": "max", "total > 3": "min"}, "cannot all be pushed"),
        ({}, "Give each measure with its goal"),
    ],
)
def test_a_goal_that_cannot_be_read_is_refused(goals, words):
    with pytest.raises(bo.RuleError, match=words):
        bo.tune(DICE, VARY, goals)


def test_from_a_study_and_the_command_line(tmp_path, capsys):
    study = (
        'rule = "2d6 + bonus"\n[[measure]]\nlabel = "Big"\nof = "total >= 12"\n[[tune]]\nvary = { bonus = "0..5" }\n'
    )
    (file := tmp_path / "dice.toml").write_text(study + 'goals = { Big = "25..30%" }')
    assert bo.study(file).parts[0].best == {"bonus": 3}
    file.write_text(study + 'goals = { Big = "often" }')
    with pytest.raises(bo.RuleError, match=r'dice.toml: \[\[tune\]\] 1: The goal for "Big" is "often"'):
        bo.study(file)
    assert main(["tune", "2d6 + bonus", "--vary", "bonus=0..5", "--goal", "total >= 12: 25..30%"]) == 0
    assert capsys.readouterr().out.startswith("To meet the goal, set bonus to 3.")
