"""A mean is given only where its tail cannot move it.

A pot that doubles with chance p, until it first does not, has the mean (1 - p) / (1 - 2p), which is infinite from 1/2.
"""

import math

import numpy as np
import pytest

import blastodds as bo
from blastodds.analysis.stats.evaluate import simulated


class Numbers(bo.Numbers):
    doubles: int = 12  # on this many faces of a D25


class Pot(bo.State):
    pot: int = 1
    turns: int = 0
    stop: bool = bo.scratch(False)


def double(dice, n, s):
    s.stop = not dice.chance(n.doubles / 25)
    s.pot *= 1 if s.stop else 2


def stopped(n, s):
    return s.stop


def double_in_one_step(dice, n, s):
    while dice.chance(n.doubles / 25):
        s.pot *= 2


class Exploding(bo.Numbers):
    roll: bo.Roll = bo.Roll("d4!")
    factor: int = 4


def multiply_for_each_explosion(dice, n, s):
    s.pot = n.factor ** (dice.draw(n.roll) // 4)


LOOP = bo.Rule(Numbers, Pot, bo.repeat(double, until=stopped), measure="pot")
IN_A_STEP = bo.Rule(Numbers, Pot, double_in_one_step, measure="pot")


@pytest.mark.parametrize("rule", [LOOP, IN_A_STEP])
@pytest.mark.parametrize("doubles", range(1, 13))
def test_an_exact_mean_is_right_or_is_not_given(rule, doubles):
    mean, chance = bo.odds(rule.using(doubles=doubles), method="exact").mean(), doubles / 25
    if doubles <= 8 or not math.isnan(mean.value):
        assert mean.value == pytest.approx((1 - chance) / (1 - 2 * chance), abs=5e-4)


def test_an_exploding_die_with_a_growing_prize():
    rule = bo.Rule(Exploding, Pot, multiply_for_each_explosion, measure="pot")
    assert "no average (rare, huge results outweigh the rest)" in bo.odds(rule, method="exact").verdict
    assert bo.odds(rule.using(factor=2), method="exact").mean().value == pytest.approx(0.75 / (1 - 2 / 4))


def test_a_total_of_such_trials_is_given_no_average():
    (told,) = bo.odds(IN_A_STEP, method="simulate", trials=20_000).times(2).sentences
    assert "pot will usually come to between 2 and" in told and "average" not in told


def test_the_other_figures_of_such_a_rule_stand():
    found = bo.odds(LOOP, method="exact")
    assert found.mean("turns").value == pytest.approx(25 / 13)
    assert found.mean("turns * turns").value == pytest.approx((2 - 13 / 25) / (13 / 25) ** 2)
    assert found.mean("min(pot, 2)").value == pytest.approx(1.48)
    assert found.chance("pot >= 4").value == pytest.approx(0.48**2)
    assert found.mean("turns given turns > 15").value == pytest.approx(15 + 25 / 13, abs=1e-3)
    assert math.isnan(found.mean("turns given turns > 39").value)  # the tail is most of those trials


def test_a_simulated_mean_of_a_heavy_tail_has_no_interval():
    found = bo.odds(LOOP, method="simulate", trials=20_000)
    assert math.isnan(found.mean().value)
    assert found.mean("turns").margin > 0


def withheld(draw, trials):
    samples = (np.unique(draw(np.random.default_rng(seed), trials), return_counts=True) for seed in range(40))
    return sum(math.isnan(simulated(dict(zip(x.tolist(), n.tolist(), strict=True))).value) for x, n in samples)


@pytest.mark.parametrize("trials", [200, 2_000, 50_000])
@pytest.mark.parametrize(
    "draw",
    [
        lambda random, n: random.geometric(0.5, n),
        lambda random, n: random.geometric(0.02, n),
        lambda random, n: random.geometric(0.3, n) * (random.random(n) < 0.01),
        lambda random, n: random.integers(1, 7, n) + 1_000 * (random.random(n) < 0.001),
    ],
)
def test_an_ordinary_tail_or_one_rare_prize_keeps_its_figure(draw, trials):
    assert withheld(draw, trials) == 0


def test_a_heavy_tail_is_nearly_always_noticed():
    assert withheld(lambda random, n: 2 ** random.geometric(0.5, n), 5_000) >= 38


def test_so_is_one_that_goes_up_in_big_steps():
    """A pot that trebles 3 times in 10 averages 7, and most samples say about 5."""
    assert withheld(lambda random, n: 3 ** (random.geometric(0.7, n) - 1), 100_000) >= 38


def test_a_rare_prize_that_is_rolled_is_no_heavy_tail():
    assert not withheld(lambda random, n: random.integers(1, 7, n) * np.where(random.random(n) < 6e-4, 100, 1), 100_000)
