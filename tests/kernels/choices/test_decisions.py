"""Decisions inside a trial, against published values and working by hand."""

from fractions import Fraction

import pytest
from games_of_choice import REROLLING, Act, Die, Tries, first_roll, pig, pig_by_value_iteration, reroll

import blastodds as bo
from blastodds.kernels import limits
from blastodds.kernels.backends.native.kernel import Kernel
from blastodds.kernels.backends.native.simulate import vectorised
from blastodds.kernels.choices import tables


def exactly(rule, measure=None):
    return bo.odds(rule, method="exact").mean(measure)


def simulates(rule, measure, want):
    found = bo.odds(rule, method="simulate", trials=100_000).mean(measure)
    return abs(found.value - want) <= 2 * found.margin


def keep_four(n, s):
    return Act.HOLD if s.face >= 4 else Act.ROLL


@pytest.mark.parametrize(
    ("rule", "measure", "want"),
    [
        (REROLLING, "face", Fraction(14, 3)),
        (REROLLING.using(rerolls=0), "face", Fraction(7, 2)),
        (REROLLING.wanting(player="-face"), "face", Fraction(7, 3)),
        (REROLLING.wanting(player="face == 6"), "face == 6", 1 - Fraction(5, 6) ** 3),
        (REROLLING.playing(act="hold"), "face", Fraction(7, 2)),
        (REROLLING.playing(act=keep_four), "face", Fraction(37, 8)),
        # At a price of 1, only a 1 or a 2 is worth rolling again: (2 * 2.5 + 3 + 4 + 5 + 6) / 6.
        (REROLLING.using(rerolls=1, price=1), "face - price * rerolled", Fraction(23, 6)),
    ],
)
def test_rerolls(rule, measure, want):
    assert exactly(rule, measure).fraction == want
    assert simulates(rule, measure, want)


def test_a_plan_is_looked_up_in_vector_code_and_a_new_one_compiles_nothing():
    assert all(vectorised(REROLLING.plan()).values())
    first, second = (Kernel(rule.plan()).codes.values() for rule in (REROLLING, REROLLING.using(sides=20, rerolls=5)))
    assert [code.address for code in first] == [code.address for code in second]


def test_pig_agrees_with_plain_value_iteration():
    want = pig_by_value_iteration(12)
    assert bo.best_play(pig()).value.value == pytest.approx(want, abs=1e-9)
    assert simulates(pig(), "first_wins", want)
    assert all(vectorised(pig().plan()).values())


def test_pig_in_which_both_may_pass_for_ever_is_the_same_game():
    assert bo.best_play(pig(allowed=None)).value.value == pytest.approx(pig_by_value_iteration(12), abs=1e-9)


def test_a_table_too_sparse_to_lay_out_is_searched(monkeypatch):
    monkeypatch.setattr(tables, "_DENSE", 1)
    rule = REROLLING.using(price=1e-6)
    assert exactly(rule, "face").fraction == Fraction(14, 3)
    assert simulates(rule, "face", 14 / 3)


class Turn(bo.State):
    banked: int = 0
    pot: int = bo.scratch(0)
    done: bool = bo.scratch(False)
    act: Act = bo.scratch(Act.ROLL)


def is_done(n, s):
    return s.done


def open_ended(step, wants, state=Turn, **decision):
    loop = bo.repeat(bo.decide("act", by="player", **decision), step, until=is_done)
    return bo.Rule(bo.Numbers, state, loop, wants={"player": wants})


def push_your_luck(dice, n, s):
    roll = dice.d(6) if s.act == Act.ROLL else 0
    s.banked, s.pot, s.done = 0 if roll else s.pot, s.pot + roll, roll < 2


def test_a_pot_with_no_top_is_followed_as_far_as_matters():
    """One turn of Pig: holding at 20 gives 8.141795 (Knizia, Dice Games Properly Explained)."""
    found = bo.best_play(open_ended(push_your_luck, "banked"))
    assert found.value.value == pytest.approx(8.141795, abs=1e-6)
    assert "“roll” when pot is 19 or less" in found.verdict  # at 20 it is a tie: 5/6 × (20 + 4) = 20


def wait_or_pay(dice, n, s):
    if s.act == Act.HOLD:
        s.banked, s.done = -5, True


def test_stalling_for_ever_is_no_option():
    assert exactly(open_ended(wait_or_pay, "banked"), "banked").value == -5
    assert exactly(open_ended(wait_or_pay, "-banked"), "turns").value == 1
    assert bo.odds(open_ended(wait_or_pay, "banked").playing(act="roll")).never_ends == 1


def long_odds(dice, n, s):
    s.done = dice.d(1000) == 1 if s.act == Act.ROLL else dice.d(2000) == 1


def test_a_count_of_turns_is_a_running_score():
    found = bo.best_play(open_ended(long_odds, "-turns"))
    assert found.value.value == pytest.approx(-1000, abs=1e-6)
    assert len(found.policy) == 1


class Squad(bo.Numbers):
    models: int = 3


class Shots(bo.State):
    kills: int = 0
    spare: int = bo.scratch(2)
    extra: int = bo.scratch(0)
    down: list[bool] = bo.per("models", False)


def has_spare(n, s, extra, model):
    return extra <= s.spare and not (extra and s.down[model])


def shoot(dice, n, s, model):
    s.spare -= s.extra
    if not s.down[model] and dice.d(6) <= 1 + model + s.extra:
        s.down[model] = True
        s.kills += 1


def best_shooting(wants, spare=2, down=(False,) * 3, shot=0):
    if shot == 6:
        return Fraction(wants(sum(down)))
    model = shot % 3
    if down[model]:
        return best_shooting(wants, spare, down, shot + 1)
    hit = tuple(was or place == model for place, was in enumerate(down))
    return max(
        (p := Fraction(1 + model + extra, 6)) * best_shooting(wants, spare - extra, hit, shot + 1)
        + (1 - p) * best_shooting(wants, spare - extra, down, shot + 1)
        for extra in range(spare + 1)
    )


@pytest.mark.parametrize(("measure", "wants"), [("kills", int), ("kills == 3", lambda kills: kills == 3)])
def test_a_range_of_options_for_each_row_in_nested_loops(measure, wants):
    aim = bo.decide("extra", by="gunner", allowed=has_spare, options=range(3))
    rule = bo.Rule(Squad, Shots, bo.repeat(bo.each("models", aim, shoot), times=2), wants={"gunner": measure})
    assert exactly(rule, measure).fraction == best_shooting(wants)
    assert simulates(rule, measure, best_shooting(wants))


class Throw(bo.State):
    near: bool = False
    again: bool = bo.scratch(True)
    x: float = 0.0


def throw(dice, n, s):
    if s.again:
        s.x, _ = dice.scatter(2.0)
        s.near = s.x > 1


def test_a_scatter_in_any_direction_is_planned_with_fixed_ones_and_played_as_it_is():
    """A third of the circle has x over half the radius, so two tries give 5 in 9."""
    rule = bo.Rule(bo.Numbers, Throw, throw, bo.decide("again", by="you"), throw, wants={"you": "near"})
    assert simulates(rule, "near", 5 / 9)
    assert "72 scatter directions" in str(bo.explain(rule))


class Drift(bo.State):
    fair: bool = False
    zone: int = bo.scratch(0)
    call: int = bo.scratch(0)


def test_a_situation_that_the_fixed_directions_miss_still_gets_an_open_option():
    def land(dice, n, s):
        s.zone = int(dice.scatter(500.0)[0])

    def judge(dice, n, s):
        s.fair = s.call == s.zone % 2

    call = bo.decide("call", by="you", options=[0, 1], allowed=lambda n, s, call: call == s.zone % 2)
    rule = bo.Rule(bo.Numbers, Drift, land, call, judge, wants={"you": "fair"})
    assert bo.odds(rule, method="simulate", trials=2_000).mean("fair").value == 1


class Siege(bo.State):
    ladders: bool = False
    oil: bool = False
    taken: bool = bo.scratch(False)


def test_sides_whose_aims_are_not_opposite_may_decide_before_an_open_ended_loop():
    """Oil costs 2.5 turns. It adds 3 to the 3 with ladders, and 1 to the 4 without, so ladders only invite it."""

    def storm(dice, n, s):
        s.taken = dice.d(3 + 3 * s.oil if s.ladders else 4 + s.oil) == 1

    choices = bo.decide("ladders", by="attacker"), bo.decide("oil", by="defender")
    wants = {"attacker": "-turns", "defender": "turns - 2.5 * oil"}
    rule = bo.Rule(bo.Numbers, Siege, *choices, bo.repeat(storm, until=lambda n, s: s.taken), wants=wants)
    assert [exactly(rule, one).value for one in ("ladders", "oil", "turns")] == pytest.approx([0, 0, 4])


def test_explain_says_what_each_option_was_worth():
    trial = next(k for k in range(99) if "first roll: D6 rolls 4" in str(bo.explain(REROLLING, trial=k)))
    told = str(bo.explain(REROLLING, trial=trial))
    assert "player chooses roll (from here on, roll is worth 4.25 and hold is worth 4)" in told
    assert "_decide" not in told


def never(n, s, act):
    return s.face < 6


def farm(dice, n, s):
    s.banked += s.act == Act.ROLL
    s.done = s.act == Act.HOLD


def hoard(dice, n, s):
    s.pot += 1
    s.banked, s.done = s.pot, s.act == Act.HOLD


def go_on(dice, n, s):
    s.pot = dice.d(2)


class Gap(bo.State):
    score: float = bo.outcome(0.0, resolution=0.5)
    gap: float = 0.0
    act: Act = bo.scratch(Act.ROLL)


def measure_gap(dice, n, s):
    s.gap = dice.d(6) / 2


def settle(dice, n, s):
    s.score = s.gap if s.act == Act.HOLD else 1.75


def drift(dice, n, s):
    s.gap = dice.uniform()


def with_gap(first):
    return bo.Rule(bo.Numbers, Gap, first, bo.decide("act", by="you"), settle, wants={"you": "score"})


def once(*decision, **more):
    return bo.Rule(Tries, Die, first_roll, bo.decide(*decision, **more), reroll, wants={"player": "face"})


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: bo.Rule(Tries, Die, first_roll, bo.decide("act", by="player"), reroll), "does not say what it wants"),
        (lambda: REROLLING.wanting(player="fase"), 'no outcome "fase"'),
        (lambda: REROLLING.wanting(plaeyr="face"), 'no side "plaeyr".*"player"'),
        (lambda: REROLLING.playing(act="fold"), 'no option "fold"'),
        (lambda: REROLLING.playing(akt="hold"), 'no decision "akt"'),
        (lambda: REROLLING.playing(act=lambda n, s: 7), "not open"),
        (lambda: once("akt", by="player"), 'no field "akt"'),
        (lambda: once("face", by="player"), "options=range"),
        (lambda: once("face", by="player", options=range(10**9)), "within a range of 100"),
        (lambda: once("act", by="player", allowed=never), 'No option of "act" is allowed when face is 6'),
        (lambda: pig().using(goal=100).wanting(second="first_wins"), "opposite"),
        (lambda: with_gap(measure_gap), 'the float "gap"'),
        (lambda: with_gap(drift), "rolls that can be counted"),
        (lambda: open_ended(farm, "banked"), "grow for ever"),
        (lambda: open_ended(hoard, "banked"), 'for ever.*"(pot|banked)"'),
        (lambda: open_ended(go_on, "banked"), "may never end"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(make, words):
    with pytest.raises(bo.RuleError, match=words):
        bo.odds(make(), method="exact")


def test_too_many_situations_are_refused_by_the_fields_that_make_them(monkeypatch):
    monkeypatch.setattr(limits, "SITUATIONS", 2_000)
    with pytest.raises(bo.RuleError, match=r'over 2,000 situations.*"pot"'):
        bo.best_play(pig().using(goal=99))
