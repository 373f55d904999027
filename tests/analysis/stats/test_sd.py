"""The standard deviation as a figure and as a measure. A die of n sides has variance (n² − 1) / 12."""

from math import sqrt

import pytest

import blastodds as bo


@pytest.mark.parametrize(
    ("roll", "measure", "variance"),
    [
        ("2d6", None, 35 / 6),
        ("d20", "3 * total", 9 * 399 / 12),
        ("d6", "total >= 5", 1 / 3 * 2 / 3),
        ("d6", "total given total > 2", 15 / 12),
        ("d6!", None, 36 * 6 / 25 + 2),  # 6 for each of a geometric number of sixes, and then a D5
    ],
)
def test_exact(roll, measure, variance):
    sd = bo.odds(roll).sd(measure)
    assert sd.value == pytest.approx(sqrt(variance)) and sd.margin == 0 and not sd.is_chance


def test_a_condition_may_stand_inside_or_outside():
    die = bo.odds("d6")
    assert die.mean("sd(total given total > 4)").fraction == die.mean("sd(total) given total > 4").fraction == 0.5


@pytest.mark.parametrize(
    ("roll", "variance"), [("2d6", 35 / 6), ("d2", 1 / 4), ("d100 == 1", 0.0099), ("d6!", 10.64), ("d10 == 1", 0.09)]
)
def test_the_interval_holds_the_truth_95_times_in_100(roll, variance):
    rule, runs = bo.load(roll), 200
    found = [bo.odds(rule, method="simulate", trials=2_000, seed=seed).sd() for seed in range(runs)]
    assert sum(one.low <= sqrt(variance) <= one.high for one in found) / runs >= 0.95 - 2.5 * sqrt(0.95 * 0.05 / runs)
    assert sorted(one.margin for one in found)[runs // 2] < 0.3 * sqrt(variance)


def test_the_interval_of_a_difference_holds_the_truth():
    rule, runs, truth = bo.load("(n)d6"), 100, sqrt(3 * 35 / 12) - sqrt(35 / 6)
    both = {"two": rule.using(n=2), "three": rule.using(n=3)}
    gaps = [
        bo.compare(both, "sd(total)", method="simulate", trials=2_000, seed=seed).difference("three")
        for seed in range(runs)
    ]
    assert sum(gap.low <= truth <= gap.high for gap in gaps) / runs >= 0.95 - 2.5 * sqrt(0.95 * 0.05 / runs)
    assert max(gap.margin for gap in gaps) < 0.15


def test_questions_take_it_as_a_measure(tmp_path):
    pool = bo.load("(n)d6").using(n=1)
    swept = bo.sweep(pool, {"n": "1..3"}, measure="sd(total)")
    assert swept.frame["mean"].tolist() == pytest.approx([sqrt(n * 35 / 12) for n in (1, 2, 3)])
    assert bo.solve(pool, target=3.4, vary={"n": "1..6"}, measure="sd(total)").best == {"n": 4}
    assert bo.tune(pool, vary={"n": "1..6"}, goals={"sd(total)": "2.9..3"}).best == {"n": 3}
    both = bo.compare(["2d6", "d12"], "sd(total)")
    assert "“d12” gives 3.5, up from 2.4" in both.verdict
    for answer in swept, both, bo.odds("2d6", "sd(total)"):
        assert "on average" not in answer.answer() and answer.report(tmp_path / "swing.pdf").exists()


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: bo.odds("d6").mean("sd(total) + 1"), "whole measure"),
        (lambda: bo.odds("d6").mean("sd(total) - sd(total)"), "whole measure"),
        (lambda: bo.odds("d6", "sd(total)").times(3).mean(), "added up"),
        (lambda: bo.odds("d6 > 3").chance("sd(total)"), "not an event"),
    ],
)
def test_what_it_cannot_mean_is_refused(ask, words):
    with pytest.raises(bo.RuleError, match=words):
        ask()


@pytest.mark.parametrize(
    ("rolls", "swingier"),
    [
        (["2d6", "d12"], "d12"),
        (["d12", "2d6", "3d4"], "d12"),
        (["d6", "2 * d6"], None),  # only larger
        (["d6", "d6 + 10"], None),  # as wide, though steadier in proportion
        (["2d6", "4d6"], None),
        (["d12", "d12 + 1", "2d6"], None),
    ],
)
def test_a_variant_is_the_swingier_only_outright_and_in_proportion(rolls, swingier):
    told = [sentence for sentence in bo.compare(rolls).sentences if "swingi" in sentence]
    assert [sentence.partition("”")[0][1:] for sentence in told] == ([swingier] if swingier else [])
