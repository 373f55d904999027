"""`dice.pool` and `dice.successes`, held to icepool and to a brute force; and the refusals that point to them."""

from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from scipy import stats

import blastodds as bo
from blastodds import Dice
from blastodds.kernels import limits
from blastodds.kernels.backends.exact import Walk
from blastodds.kernels.backends.exact_states import Mass, Packing
from blastodds.kernels.dice.branching import Branching


def exactly(play):
    dice, found = Branching(), Counter()
    for _ in dice.paths():
        result = play(dice)
        found[result] += Fraction(dice.weight, dice.total)
    return dict(found)


def chances(die):
    return {result: Fraction(weight, die.denominator()) for result, weight in die.items() if weight}


@pytest.mark.parametrize(
    ("play", "die"),
    [
        (lambda dice: sum(dice.pool(30, 10)[:3]), icepool.d10.highest(30, 3)),
        (lambda dice: sum(dice.pool(12, 20)[-2:]), icepool.d20.lowest(12, 2)),
        (lambda dice: dice.pool(5, 100)[1], icepool.d100.pool(5)[-2]),
        (lambda dice: sum(dice.pool(9, 8)), 9 @ icepool.d8),
        (lambda dice: max(Counter(dice.pool(7, 10)).values()), icepool.d10.pool(7).largest_count()),
        (lambda dice: len(set(dice.pool(10, 6))), icepool.d6.pool(10).unique().size()),
        (lambda dice: dice.successes(60, 10, 8), 60 @ (icepool.d10 >= 8)),
        (lambda dice: dice.successes(dice.successes(40, 6, 3), 6, 5), (40 @ (icepool.d6 >= 3)) @ (icepool.d6 >= 5)),
    ],
)
def test_exact_odds_are_icepools(play, die):
    assert exactly(play) == chances(die)


def rerolls_the_lowest(rolls):
    best = rolls[0]
    rolls[-1] = 3
    rolls.sort()
    return best, *rolls


def drops_and_adds(rolls):
    lowest, six = rolls[-1], [6]
    return lowest, rolls.pop(), len(rolls), *(six + rolls + six), isinstance(rolls, list), rolls == rolls.copy()


@pytest.mark.parametrize(
    "look",
    [
        tuple,
        lambda rolls: (rolls[0], rolls[-1], rolls[2]),
        lambda rolls: (rolls[-2], *rolls[:2], *rolls),
        lambda rolls: (*rolls[::-2], *rolls[7:], *rolls[1:3]),
        lambda rolls: (*reversed(rolls), 4 in rolls, rolls.count(1), str(rolls)),
        rerolls_the_lowest,
        drops_and_adds,
    ],
)
def test_a_pool_is_a_sorted_list_however_it_is_looked_into(look):
    throws = Counter(look(sorted(faces, reverse=True)) for faces in product(range(1, 5), repeat=5))
    assert exactly(lambda dice: look(dice.pool(5, 4))) == {seen: Fraction(ways, 4**5) for seen, ways in throws.items()}


@pytest.mark.parametrize(("count", "need", "passed"), [(0, 4, 0), (5, 1, 5), (5, -3, 5), (5, 7, 0)])
def test_certain_successes(count, need, passed):
    assert exactly(lambda dice: dice.successes(count, 6, need)) == {passed: 1}
    assert Dice(1, 0).successes(count, 6, need) == passed


@pytest.mark.parametrize("count", [0, 1, 9, 10, 200])
def test_a_pool_holds_the_dice_that_single_rolls_would_give(count):
    one_by_one = Dice(7, 0)
    assert Dice(7, 0).pool(count, 20) == sorted((one_by_one.d(20) for _ in range(count)), reverse=True)


@bo.rule
def skirmish(dice, attackers=3):
    won = sum(attack > defence for attack, defence in zip(dice.pool(attackers, 6), dice.pool(2, 6), strict=False))
    return 10 * won + dice.successes(4, 6, 5)


def test_a_simulated_pool_fits_icepool():
    won = icepool.map(lambda a, d: (a[-1] > d[-1]) + (a[-2] > d[-2]), icepool.d6.pool(3), icepool.d6.pool(2))
    expected = chances(10 * won + 4 @ (icepool.d6 >= 5))
    frame = bo.odds(skirmish, method="simulate", trials=100_000).frame
    counts = [100_000 * float(expected[result]) for result in frame["result"]]
    assert stats.chisquare(100_000 * frame["probability"], counts).pvalue > 1e-4


def test_explain_shows_the_dice():
    told = str(bo.explain(skirmish))
    assert "3D6 rolls " in told and ", needing 5 or more: " in told


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_a_pool_of_fewer_than_no_dice_is_refused(method):
    with pytest.raises(bo.RuleError, match="cannot have -1 dice"):
        bo.odds(skirmish.using(attackers=-1), method=method)


def refusal(rule):
    """Its words, and the share of the allowed work that went into it."""
    plan = rule.plan()
    walk = Walk(packing := Packing(plan), limits.EXACT_WORK)
    with pytest.raises(bo.RuleError) as raised:
        walk.run(plan.body, Mass({packing.start: 1}), (), frozenset(plan.slots))
    return str(raised.value), 1 - walk.work / limits.EXACT_WORK


def test_too_many_single_dice_are_refused_at_once_with_the_cure():
    @bo.rule
    def best(dice):
        return max([dice.d(10) for _ in range(10)])

    words, spent = refusal(best)
    assert '"best"' in words and "over 7 billion ways" in words and "dice.pool" in words and spent < 0.01


def until_a_six(dice):
    rolls = 1
    while dice.d(6) != 6:
        rolls += 1
    return rolls


def open_ended(dice):
    total = roll = dice.d(100)
    while roll >= 96:
        total += (roll := dice.d(100))
    return total


@pytest.mark.parametrize("loop", [until_a_six, open_ended])
def test_a_while_loop_with_too_many_paths_is_refused_at_once_with_the_cure(loop):
    words, spent = refusal(bo.rule(loop))
    assert "bo.repeat" in words and spent < 0.01


class Totals(bo.State):
    red: int = 0
    blue: int = 0
    flag: bool = False


def test_too_many_turns_are_refused_early_naming_the_fields():
    def score(dice, n, s):
        s.red += dice.d(6)
        s.blue += dice.d(6)

    words, spent = refusal(bo.Rule(bo.Numbers, Totals, bo.repeat(score, times=2_000)))
    assert '"red" and "blue"' in words and "scratch()" in words and spent < 0.05


def test_a_costly_step_from_many_states_is_refused_early():
    def first(dice, n, s):
        s.red = dice.d(50_000)

    def second(dice, n, s):
        s.flag = dice.d(20) * dice.d(20) > s.red

    words, spent = refusal(bo.Rule(bo.Numbers, Totals, first, second))
    assert '"red"' in words and spent < 0.1
