"""Steps that only some trials run, and a volley in one draw, by every method."""

from fractions import Fraction
from math import comb

import pytest
from every_method import replays_alike, simulated_as_exact

import blastodds as bo


class Volley(bo.Numbers):
    shots: int = 5
    hit: bo.Chance = "1/8"


class Kills(bo.State):
    fired: int = 0
    kills: int = 0


def volley(dice, n, s):
    s.fired = n.shots - dice.d(2) + 1
    s.kills = dice.binomial(s.fired, n.hit)


@pytest.mark.parametrize(("shots", "hit"), [(5, "1/8"), (12, "5/6"), (1, "1/2"), (9, "1"), (9, "0")])
def test_a_volley_is_binomial(shots, hit):
    rule, p = bo.Rule(Volley, Kills, volley).using(shots=shots, hit=hit), Fraction(hit)
    exact = simulated_as_exact(rule, "kills", *(f"kills == {k}" for k in range(shots + 1)))
    for k in range(shots + 1):
        by_hand = sum(comb(n, k) * p**k * (1 - p) ** (n - k) for n in (shots, shots - 1) if k <= n) / 2
        assert exact.chance(f"kills == {k}").fraction == by_hand
    replays_alike(rule, "kills")


def test_the_largest_volley_keeps_its_middle_and_a_larger_is_refused():
    rule = bo.Rule(Volley, Kills, volley).using(shots=1_000, hit="1/2")
    assert abs(bo.odds(rule, method="simulate", trials=4_000).mean("kills").value - 499.75) < 1.25  # 5 standard errors
    for method in "exact", "simulate":
        with pytest.raises(bo.RuleError, match="from 0 to 1000"):
            bo.odds(rule.using(shots=1_002), method=method)


def test_a_volley_is_explained():
    assert "a chance of 1/8 comes up in" in str(bo.explain(bo.Rule(Volley, Kills, volley)))


class Squad(bo.Numbers):
    models: int = 3


class Fight(bo.State):
    face: int = 0
    wounds: int = 0
    rounds: int = 0
    again: bool = bo.scratch(False)


def roll(dice, n, s):
    s.face = dice.d(6)


def is_six(n, s):
    return s.face == 6


def wound(dice, n, s):
    s.wounds += dice.d(3)
    s.face = 0


def test_only_the_trials_that_pass_run_the_steps_and_all_of_them():
    rule = bo.Rule(Squad, Fight, roll, bo.when(is_six, wound, wound), roll)
    exact = simulated_as_exact(rule, "wounds", "face")
    assert (exact.mean("wounds").fraction, exact.mean("face").fraction) == (Fraction(4, 6), Fraction(7, 2))
    replays_alike(rule, "wounds", "face")


def test_a_test_inside_an_open_loop_and_an_open_loop_inside_a_test():
    until_wounded = bo.repeat(roll, bo.when(is_six, wound), until=lambda n, s: s.wounds > 0, counts="rounds")
    rule = bo.Rule(Squad, Fight, roll, bo.when(lambda n, s: s.face > 3, until_wounded))
    assert simulated_as_exact(rule, "rounds", "wounds").mean("rounds").value == pytest.approx(6 / 2)
    replays_alike(rule, "rounds", "wounds")


def test_trials_keep_their_dice_and_their_state_as_the_few_left_in_a_loop_are_moved_together():
    class Long(Fight):
        marks: list[int] = bo.per("models")
        drift: float = bo.outcome(0, resolution=0.25)

    def mark(dice, n, s, model):
        s.marks[model] += dice.d(4)
        s.drift += dice.d(3) / 4

    def add_up(dice, n, s):
        s.wounds = s.marks[0] + 1_000 * s.marks[-1]

    rarely = bo.when(is_six, bo.repeat(bo.each("models", mark), times=20))
    inner = bo.repeat(roll, rarely, until=lambda n, s: s.face == 1, counts="rounds")
    rule = bo.Rule(Squad, Long, bo.repeat(roll, inner, roll, until=lambda n, s: s.face > 4), add_up)
    replays_alike(rule, "wounds", "drift", "rounds", "turns", "face", trials=700)


def test_where_picks_the_rows_as_their_turns_come():
    def hit(dice, n, s, model):
        s.wounds += dice.d(2) == 1

    rule = bo.Rule(Squad, Fight, bo.each("models", hit, where=lambda n, s, model: model != 1 and s.wounds == 0))
    assert simulated_as_exact(rule, "wounds").mean("wounds").fraction == Fraction(3, 4)
    replays_alike(rule, "wounds")


def test_a_decision_that_only_some_trials_meet():
    def reroll(dice, n, s):
        if s.again:
            s.face = dice.d(6)

    offered = bo.when(lambda n, s: s.face % 2 == 0, bo.decide("again", by="you"), reroll)
    rule = bo.Rule(Squad, Fight, roll, offered, wants={"you": "face"})
    assert simulated_as_exact(rule, "face").mean("face").fraction == Fraction(1 + 3 + 4 + 5 + 6, 6) + Fraction(7, 12)
    replays_alike(rule, "face")


def test_a_test_of_the_wrong_shape_is_refused():
    with pytest.raises(bo.RuleError, match=r'"is_six" must take \(n, s, index\)'):
        bo.odds(bo.Rule(Squad, Fight, bo.each("models", lambda dice, n, s, k: None, where=is_six)))
    with pytest.raises(bo.RuleError, match="when's test is"):
        bo.when(None, roll)
