"""Logs of games played, against the binomial distribution and against every log that a small rule can give."""

import re
from collections import Counter
from itertools import combinations_with_replacement
from math import factorial, prod

import numpy as np
import pytest
from scipy.stats import binom, binomtest

import blastodds as bo
from blastodds.cli.main import main


class Fate(bo.Choice):
    UNHURT = 0
    BADLY_HURT = 1


class Numbers(bo.Numbers):
    need: int = bo.assumed(4, low=1, high=7, plausible=[3, 5])
    colour: int = bo.assumed(1, plausible=[2])


class Shot(bo.State):
    hit: bool = False
    kills: int = 0
    fate: Fate = Fate.UNHURT


def shoot(dice, n, s):
    s.hit = dice.d(6) >= n.need
    if s.hit:
        s.kills = dice.d(3) - 1
    if s.kills == 2:
        s.fate = Fate.BADLY_HURT


SHOT = bo.Rule(Numbers, Shot, shoot, measure="kills")


def hits(count, trials, **numbers):
    return [{"hit": k < count, **numbers} for k in range(trials)]


@pytest.mark.parametrize(("count", "fits"), [(9, False), (13, False), (14, True), (20, True), (26, True), (27, False)])
def test_one_outcome_is_the_exact_binomial_test(count, fits):
    test = bo.playtest(SHOT, hits(count, 40))
    assert test.fits is fits
    assert test.rarity.value == pytest.approx(binomtest(count, 40).pvalue)


def test_a_row_may_add_up_many_trials():
    assert bo.playtest(SHOT, [{"trials": 30, "hit": 7}, {"trials": 10, "hit": 2}]).rarity.value == pytest.approx(
        2 * binom.cdf(9, 40, 0.5)
    )


def test_a_row_may_carry_its_own_numbers():
    log = hits(17, 20, need=2) + hits(15, 20, need=3)
    test = bo.playtest(SHOT, log)
    assert test.fits
    assert test.frame.loc[0, "expected"] == pytest.approx(20 * 5 / 6 + 20 * 4 / 6)
    assert not bo.playtest(SHOT, [{"hit": row["hit"]} for row in log]).fits


def test_a_log_with_the_right_average_and_the_wrong_shape_does_not_fit():
    test = bo.playtest("2d6", [{"total": total} for total in (2, 12) * 15])
    assert not test.fits
    assert "for the dice came up 15 times" in test.verdict


def test_several_outcomes_together_call_at_most_one_log_in_twenty_a_misfit():
    """Every log of 9 trials, weighted by its chance. So short a log has few rarities, and none is just 5%."""
    chances = {(False, 0): 1 / 2, (True, 0): 1 / 6, (True, 1): 1 / 6, (True, 2): 1 / 6}
    misfits = 0
    for rows in combinations_with_replacement(chances, 9):
        counts = Counter(rows)
        chance = factorial(9) * prod(chances[row] ** n / factorial(n) for row, n in counts.items())
        if not bo.playtest(SHOT, [{"hit": hit, "kills": kills} for hit, kills in rows]).fits:
            misfits += chance
    assert 0.02 < misfits <= 0.05


def test_a_short_simulation_does_not_make_a_good_log_a_misfit():
    """The rule's own 300 trials are no surer than the log's 2,000, which is as good as a log can be."""
    tests = (
        bo.playtest("d6 >= 4", [{"trials": 2_000, "total": 1_000}], method="simulate", trials=300, seed=k)
        for k in range(8)
    )
    assert all(test.fits for test in tests)


def test_it_names_the_assumed_number_that_explains_a_misfit():
    test = bo.playtest(SHOT, hits(9, 60))
    assert test.best == {"need": 6}
    assert test.sentences[:2] == [
        "The log does not fit the rule: this is more than luck.",
        "In 60 trials, “hit” came up 9 times; the rule expects 30, and usually gives 22 to 38.",
    ]
    assert test.sentences[-1] == "It would fit with need at 6."


def test_the_values_that_suit_a_log_are_its_likelihood_interval():
    (fit,) = bo.playtest(
        bo.load("d100 <= skill").using(skill=50), [{"trials": 80, "total": 20}], fit={"skill": "1..99"}
    ).fitted
    likelihoods = binom.logpmf(20, 80, np.arange(1, 100) / 100)
    assert fit.best == 25
    assert fit.suitable == (1 + np.flatnonzero(likelihoods >= likelihoods.max() - 1.92)).tolist()


def test_the_further_trials_asked_for_show_the_gap_four_times_in_five():
    trials = 40 + bo.playtest(SHOT, hits(16, 40)).more_trials
    assert binom.cdf(binom.ppf(0.025, trials, 0.5) - 1, trials, 0.4) == pytest.approx(0.8, abs=0.04)
    assert bo.playtest(SHOT, hits(20, 40)).more_trials is None


def test_lengths_may_be_measured_roughly():
    rule = bo.load("generic.blast").using(directions=4, drift="d6")
    test = bo.playtest(rule, [{"moved": x} for x in ("0", "5.5 in", "3", "10cm", *[0] * 16)], fit={"hit": "0..1:0.05"})
    assert not test.fits
    assert test.best == {"hit": 0.85}


def test_a_log_as_people_keep_it(tmp_path, capsys):
    file = tmp_path / "log.csv"
    file.write_text("Date;Player;Hit;Kills;Fate\n3 May;Ann;yes;2;Badly hurt\n3 May;Bo;no;;unhurt\n4 May;Ann;Y;0;\n")
    test = bo.playtest(SHOT, file)
    seen = test.frame.set_index(["outcome", "counted"])
    assert seen.loc[("hit", "total"), ["trials", "seen"]].tolist() == [3, 2]
    assert seen.loc[("kills", "total"), ["trials", "seen"]].tolist() == [2, 2]
    assert '"Date" and "Player" were passed over' in repr(test)
    with pytest.raises(bo.RuleError, match="made from"):
        test.save(file)

    file.write_text("trials,total\n40,9\n")
    assert main(["playtest", "d6 >= 4", str(file)]) == 0
    assert "about 1 time in 1,500" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("hit,kills\n1,1\n1,3\n", "log.csv, row 3: kills is 3, which the rule cannot give. It gives 0, 1 or 2"),
        ("hit,kills\n1,1\n0,2\n", "log.csv, row 3: hit is 0 and kills is 2, which the rule cannot give together"),
        ("hit,kills\n1,lots\n", 'log.csv, row 2: kills is "lots"'),
        ("hit,fate\n1,dead\n", 'log.csv, row 2: fate is "dead". Choose from unhurt or badly_hurt'),
        ("trials,kills\n4,9\n", "log.csv, row 2: kills is 9, .* from 0 to 8 in 4 trials"),
        ("trials,hit,kills\n10,3,7\n", "row 2: hit is 3 and kills is 7, which the rule cannot give together"),
        ("hit,need\n1,9\n", 'log.csv, row 2: need is "9"'),
        ("hit,need\n1,7\n", "log.csv, row 2: hit is 1, which the rule cannot give"),
        ("hit,kils\n1,1\n", 'log.csv, row 1: there is no column "kils". Did you mean "kills"'),
        ("need,who\n4,Ann\n", "records none of the rule's outcomes"),
    ],
)
def test_a_bad_log_is_refused_with_its_place(tmp_path, text, words):
    (file := tmp_path / "log.csv").write_text(text)
    with pytest.raises(bo.RuleError, match=words):
        bo.playtest(SHOT, file)


def test_a_simulation_refuses_only_what_it_would_surely_have_seen():
    with pytest.raises(bo.RuleError, match="never gave in 1,000 simulated trials"):
        bo.playtest("d6 >= 4", [{"trials": 2, "total": 3}], method="simulate", trials=1_000)
    assert not bo.playtest("6d6", [{"total": 36}] * 3, method="simulate", trials=1_000).fits


@pytest.mark.parametrize("trials", [1, 10])
def test_more_killed_than_hit_is_refused_though_the_simulation_has_rare_results(trials):
    rule = bo.load("generic.blast").using(figures=bo.ranks(12, spacing=0.6, base="12mm"))
    with pytest.raises(bo.RuleError, match="enemy_hit is 6 and enemy_casualties is 9, which the rule never gave"):
        bo.playtest(rule, [{"trials": trials, "enemy_hit": 6, "enemy_casualties": 9}], method="simulate", trials=5_000)


def test_a_die_that_never_shows_one_face_is_a_misfit():
    """Its total and its bands are in order, as the 13s are logged as 12s and 14s."""
    faces = [face for face in range(1, 21) if face != 13] * 30 + [12, 14] * 15
    test = bo.playtest("d20", [{"total": face} for face in faces])
    assert not test.fits
    assert "a result of 13 for the dice came up 0 times" in test.verdict


def test_about_one_fair_d20_in_twenty_is_called_a_misfit():
    """Of 80 logs at 5%, from 1 to 9 are, 98 times in 100."""
    logs = np.random.default_rng(0).integers(1, 21, (80, 120)).tolist()
    assert 1 <= sum(not bo.playtest("d20", [{"total": face} for face in log]).fits for log in logs) <= 9


def test_every_column_of_a_row_of_totals_is_fitted():
    """Hits and kills fix how often each of three results came up, so the likelihood is the multinomial's."""
    rule = bo.load("generic.blast").using(hit="1/2", directions=4, drift=20, figures=[{"x": 0, "y": 0}])
    log = [{"trials": 200, "on_target": 100, "enemy_casualties": 15}]
    (fit,) = bo.playtest(rule, log, fit={"kill": "0.01..0.5:0.01"}, method="exact").fitted
    likelihoods = binom.logpmf(15, 100, np.arange(1, 51) / 100)
    assert fit.best == 0.15
    assert fit.suitable == ((1 + np.flatnonzero(likelihoods >= likelihoods.max() - 1.92)) / 100).tolist()


@pytest.mark.parametrize(("roll", "trials"), [("d20 >= 20", 40), ("d10 >= 10", 20), ("d6 >= 6", 13)])
def test_a_count_is_a_misfit_just_when_it_is_outside_its_usual_range(roll, trials):
    for seen in range(9):
        test = bo.playtest(roll, [{"trials": trials, "total": seen}])
        low, high = map(int, re.search(r"usually gives (\d+) to (\d+)", test.verdict).groups())
        assert test.fits is (low <= seen <= high)


def test_a_number_is_fitted_from_a_log_with_many_settings():
    """The rows hold as many successes as a bonus of 20 is expected to give."""
    rule = bo.load("d100 <= skill + bonus").using(skill=50, bonus=0)
    log = [{"skill": skill, "trials": 100, "total": skill + 20} for skill in range(10, 70)]
    assert bo.playtest(rule, log, fit={"bonus": [0, 10, 20, 30]}, trials=10_000).best == {"bonus": 20}


def test_the_symbols_of_a_roll_go_by_their_own_names():
    told = str(bo.playtest("3d{hit, crit, blank}", [{"hit": 1, "crit": 1}, {"hit": 3, "crit": 0}]))
    assert "the total for “hit” came to 4" in told and "Crit, in all" in told
