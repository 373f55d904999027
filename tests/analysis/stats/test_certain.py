"""A certainty is printed as one, and nothing else is."""

import math

import pytest
from scipy.stats import chi2

import blastodds as bo
from blastodds.analysis.stats import intervals

RUN = {"method": "simulate", "trials": 200}


class Numbers(bo.Numbers):
    figures: list[bo.Figure] = bo.assumed([{"x": 0, "y": 0}])
    fumbles: bool = False


class Blast(bo.State):
    enemy_casualties: int = 0
    friendly_casualties: int = 0
    score: int = 0


def hurt(s, figure, amount):
    if figure.side == bo.Side.ENEMY:
        s.enemy_casualties += amount
        return
    s.friendly_casualties += amount


def blast(dice, n, s, figure):
    s.score = dice.d(3) - 1
    hurt(s, figure, int(dice.roll(9, 6) == 9 if figure.index else s.score))
    if n.fumbles and dice.roll(9, 6) == 9:
        s.friendly_casualties = 1


RULE = bo.Rule(Numbers, Blast, bo.each("figures", blast))
WITH_FRIEND = [{"x": 0, "y": 0}, {"x": 9, "y": 9, "side": "friend"}]


@pytest.fixture(scope="module")
def found():
    return bo.odds(RULE, **RUN)


@pytest.mark.parametrize(
    ("measure", "text"),
    [
        ("friendly_casualties", "0"),
        ("friendly_casualties >= 1", "0%"),
        ("friendly_casualties == 0", "100%"),
    ],
)
def test_what_cannot_be_otherwise_is_said_plainly(found, measure, text):
    assert str(found.mean(measure)) == text


@pytest.mark.parametrize(
    "measure", ["score >= 0", "enemy_casualties >= 0", "enemy_casualties > 2", "enemy_casualties != 7"]
)
def test_what_was_only_never_seen_keeps_its_doubt(found, measure):
    assert found.mean(measure).margin > 0


def test_a_table_has_no_row_of_false_doubt(found):
    assert not any(text in str(found) + found.answer() for text in ("over 9", "under 0"))
    assert "No friends are on the board" in str(found)


def by_alias(dice, n, s):
    other = s
    hurt_a_friend(other, dice.roll(9, 6) == 9)


def by_keyword(dice, n, s):
    hurt_a_friend(state=s, badly=dice.roll(9, 6) == 9)


def through_another_field(dice, n, s):
    s.friendly_casualties += 1 if s.score else 0
    s.score = int(dice.roll(9, 6) == 9)


def after_a_number_is_rebound(dice, n, s):
    by_rebinding(dice, s, n.fumbles)


def by_rebinding(dice, s, fumbles):
    fumbles = dice.roll(9, 6) == 9
    if fumbles:
        s.friendly_casualties += 1


def hurt_a_friend(state, badly):
    state.friendly_casualties += badly


@pytest.mark.parametrize("step", [by_alias, by_keyword, through_another_field, after_a_number_is_rebound])
def test_harm_that_a_step_can_do_is_never_called_impossible(step):
    """Each has a chance of 1 in 6 ** 9, with no friend on the board."""
    found = bo.odds(bo.Rule(Numbers, Blast, bo.repeat(step, times=2)), **RUN)
    assert found.mean("friendly_casualties").high > 0
    assert "No friends" not in str(found)


@pytest.mark.parametrize("name", ["generic.blast", "warstrike.grenade", "ambush.grenade", "burst_of_fire.grenade"])
def test_a_built_in_blast_is_proved_to_spare_friends_who_are_not_there(name):
    assert str(bo.odds(name, **RUN).mean("friendly_casualties")) == "0"


def test_a_friend_on_the_board_or_a_fumble_brings_the_doubt_back():
    assert bo.odds(RULE.using(fumbles=True), **RUN).mean("friendly_casualties").margin > 0
    boards = {"alone": [{"x": 0, "y": 0}], "with a friend": WITH_FRIEND}
    frame = bo.sweep(RULE, {"figures": boards}, "friendly_casualties", **RUN).frame
    assert (frame["high"] > 0).tolist() == [False, True]


def test_two_certainties_differ_by_exactly_nothing():
    pair = bo.compare({"a": RULE, "b": RULE.using(fumbles=False)}, "friendly_casualties", **RUN)
    assert str(pair.difference("b")) == "0"


@pytest.mark.parametrize("trials", [2 * 10**8, 10**10])
@pytest.mark.parametrize("hits", [999, 1_000, 1_001])
def test_a_rare_count_has_poissons_interval_at_any_size(hits, trials):
    """Garwood's limits, which the binomial's approach as the trials grow."""
    expected = chi2.ppf(0.025, 2 * hits) / 2, chi2.ppf(0.975, 2 * hits + 2) / 2
    assert [end * trials for end in intervals.of_chance(hits, trials)] == pytest.approx(expected, rel=1e-5)
    misses = [(1 - end) * trials for end in intervals.of_chance(trials - hits, trials)]
    assert misses[::-1] == pytest.approx(expected, rel=1e-5)


def test_gains_and_losses_that_cancel_give_nothing_and_no_dust():
    assert bo.odds("d6! - d6!").mean().value == 0
    assert math.isclose(bo.odds("d6! - d6").mean().value, 4.2 - 3.5)
