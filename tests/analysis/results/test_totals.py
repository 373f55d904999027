"""Totals over many trials, against SciPy's binomial, icepool and brute force."""

from fractions import Fraction
from itertools import product

import icepool
import numpy as np
import pytest
from scipy.stats import binom

import blastodds as bo
from blastodds.analysis.stats.convolution import Term, Total


class Mood(bo.Choice):
    CALM = 0
    CROSS = 1


class Throw(bo.State):
    hit: bool = False
    kills: int = 0
    drift: float = bo.outcome(0.0, resolution=0.5)
    mood: Mood = Mood.CALM


class Nothing(bo.Numbers):
    enough: int = 3


def throw(dice, n, s):
    face = dice.d(6)
    s.hit, s.kills, s.drift = face >= 3, max(face - 4, 0), (6 - face) / 2


THROW = bo.Rule(Nothing, Throw, throw, measure="kills")


@pytest.mark.parametrize(("count", "most"), [(1, 0), (40, 9), (5_000, 1_500), (1_000_000, 332_000)])
def test_a_count_of_successes_is_binomial(count, most):
    chance = bo.odds("d6 >= 5").times(count).chance(f"total <= {most}")
    assert chance.value == pytest.approx(binom.cdf(most, count, 1 / 3), rel=1e-9)
    assert chance.margin == 0


def test_a_small_total_is_an_exact_fraction_and_a_certainty_is_one():
    totals, dice = bo.odds("2d6 - 9").times(12), 12 @ (2 @ icepool.d6 - 9)
    assert totals.chance("total >= -20").fraction == dice.probability(">=", -20)
    assert totals.mean().fraction == -24
    assert totals.table().loc[-30, "exactly"] == pytest.approx(float(dice.probability(-30)))
    assert (str(totals.chance("total <= 36")), str(totals.chance("total > 36"))) == ("100%", "0%")
    many = bo.odds("d6 >= 4").times(2_000)
    assert (str(many.chance("total <= 2000")), str(many.chance("total < 2000"))) == ("100%", "over 99.999999%")


@pytest.mark.parametrize(
    ("measure", "value"),
    [
        ("kills >= enough and hit < 4", lambda hit, kills, drift: kills >= 3 and hit < 4),
        ("drift > 4.25 or kills == 2", lambda hit, kills, drift: drift > 4.25 or kills == 2),
        ("max(kills, hit)", lambda hit, kills, drift: max(kills, hit)),
        ("kills / hit given hit >= 2", lambda hit, kills, drift: Fraction(kills, hit) if hit >= 2 else None),
    ],
)
def test_several_outcomes_are_added_up_together(measure, value):
    every = [
        value(sum(f >= 3 for f in faces), sum(max(f - 4, 0) for f in faces), sum((6 - f) / 2 for f in faces))
        for faces in product(range(1, 7), repeat=4)
    ]
    given = [one for one in every if one is not None]
    assert bo.odds(THROW).times(4).mean(measure).fraction == Fraction(sum(given)) / len(given)


def test_total_stands_for_the_results_own_measure_among_the_trials_given():
    assert bo.odds(THROW, "kills == 2").times(3).chance("total == 3").fraction == Fraction(1, 216)
    assert bo.odds(THROW).given("hit").times(2).chance("kills == 4").fraction == Fraction(1, 16)


def test_the_verdict_opens_with_what_was_asked():
    assert bo.odds(THROW).times(2, "kills == 0").sentences == [
        "Over 2 trials, the chance of no kills is 44% (4 in 9).",
        "Kills will come to 1 on average, and usually to between 0 and 4.",
    ]


@pytest.mark.parametrize("most", [12, 28, 45])
def test_a_simulations_error_is_carried_into_near_and_far_tails(most):
    chances, random = [0.5, 0.3, 0.15, 0.05], np.random.default_rng(most)
    truth = float((40 @ icepool.Die({0: 10, 1: 6, 2: 3, 3: 1})).probability("<=", most))
    covered = 0
    for _ in range(600):
        counts = {(value,): int(count) for value, count in enumerate(random.multinomial(2_000, chances))}
        total = Total([Term(counts, 40, simulated=True)])
        chance = total.chance(total.values <= most)
        covered += chance.low <= truth <= chance.high
    assert covered / 600 == pytest.approx(0.95, abs=0.025)


def test_the_usual_range_allows_for_a_short_simulation():
    """Its half-width is 1.96 standard deviations of a count of 10,000, and of 100 times a count of 100, together."""
    low, high = Total([Term({(0,): 50, (1,): 50}, 10_000, simulated=True)]).usual
    assert float(high - low) / 2 == pytest.approx(1.96 * (50**2 + 500**2) ** 0.5, rel=0.01)


def test_a_total_that_needs_an_unseen_result_is_not_called_impossible():
    total = Total([Term({(0,): 1_000}, 40, simulated=True)])
    assert total.chance(total.values >= 1).high == pytest.approx(1 - 0.025 ** (40 / 1_000))


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: bo.odds(THROW).times(0), "count is 0"),
        (lambda: bo.odds(THROW).times(2.5), "whole number"),
        (lambda: bo.odds(THROW).times(3).chance("kills"), "not an event"),
        (lambda: bo.odds(THROW).times(3).chance("kils > 1"), 'Did you mean "kills"'),
        (lambda: bo.odds(THROW).times(3).mean("mood"), "cannot be added up"),
        (lambda: bo.odds(THROW).times(3).mean("kills given hit > 3"), "does not come up"),
        (lambda: bo.odds(THROW).times(100_000).chance("kills + hit > drift"), "past the limit"),
    ],
)
def test_refusals(ask, words):
    with pytest.raises(bo.RuleError, match=words):
        ask()


def test_a_total_of_events_is_not_the_total_of_the_dice():
    tens = bo.odds("2d6", "total >= 10").times(6)
    assert tens.chance("total >= 2").fraction == 1 - Fraction(5, 6) ** 6 - Fraction(5, 6) ** 5
    assert tens.mean("total").fraction == tens.mean().fraction == 1
    assert bo.odds("d6", "2 * total").times(2).chance("total == 24").fraction == Fraction(1, 36)
    with pytest.raises(bo.RuleError, match='make "total" the measure'):
        tens.chance("total >= 45")
