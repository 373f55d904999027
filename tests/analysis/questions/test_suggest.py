"""Proposed rolls, against odds from icepool and from sums worked by hand."""

from fractions import Fraction as F
from itertools import combinations, product

import icepool as ip
import pytest

import blastodds as bo
from blastodds.cli.main import main

FIRE = bo.load("burning_terrain.lifetime").using(terrain="flammable", start="alight")
SIDES = 4, 6, 8, 10, 12, 20
d = ip.d


def at_least(die):
    outcomes = die.outcomes()
    return {k: float(die.probability(">=", k)) for k in range(outcomes[0], outcomes[-1] + 1)}


def gap(one, other, shift=0):
    """Of two results of `at_least`."""

    def chance(table, k):
        return table.get(k, float(k < next(iter(table))))

    return max(abs(chance(one, k) - chance(other, k - shift)) for k in {*one, *(k + shift for k in other)})


def front(found, most):
    """The dice and the gap of each (dice, steps, gap) that none beats, with every gap tried."""
    kept = []
    for dice, steps, size in sorted((dice, steps, round(size, 9)) for dice, steps, size in found):
        if (dice, steps) < most and size <= 0.05 and (not kept or size < kept[-1][1]):
            kept.append((dice, size))
    return kept


def every_total(target, most):
    """All the plain rolls of up to `most` dice, with every modifier."""
    rolls = [(n, 0, n @ d(sides)) for n in range(1, most + 1) for sides in (3, *SIDES)]
    rolls += [(2, 0, d(100)), *((2, 1, d(one) + d(other)) for one, other in combinations(SIDES, 2))]
    for (kept, n), sides in product(combinations(range(1, min(most, 4) + 1), 2), SIDES):
        rolls += [(n, 1, d(sides).highest(n, kept)), (n, 1, d(sides).lowest(n, kept))]
    wanted, lowest = at_least(target), target.min_outcome()
    for n, steps, die in rolls:
        table = at_least(die)
        for shift in range(-die.min_outcome(), 30):
            yield n, steps + bool(shift), gap(wanted, table, shift)
    for n, sides in product(range(1, most + 1), (3, *SIDES)) if lowest == 0 else ():
        for need in range(2, sides + 1) if n > 1 and sides > 3 else ():
            yield n, 1, gap(wanted, at_least(n @ (d(sides) >= need).map({False: 0, True: 1})))
        for less in range(n + 1, 20) if n < 3 else ():
            yield n, 2, gap(wanted, at_least((n @ d(sides) - less).clip(0, None)))


@pytest.mark.parametrize(
    ("roll", "die", "effort"),
    [
        ("3d6", 3 @ d(6), (3, 0)),
        ("4d6dl1", d(6).highest(4, 3), (4, 1)),
        ("5d4", 5 @ d(4), (5, 0)),
        ("4d10cs>=7", 4 @ ip.Die([0] * 6 + [1] * 4), (4, 1)),
        ("(d3)d6", d(3) @ d(6), (3, 0)),
    ],
)
def test_a_total_gets_what_an_exhaustive_search_finds(roll, die, effort):
    found = [(one.dice, round(one.gap.value, 9)) for one in bo.suggest(roll).proposals]
    assert found
    assert found == front(every_total(die, effort[0]), effort)


@pytest.mark.parametrize(
    ("roll", "passes", "effort"),
    [
        ("4d6 <= 14", 4 @ d(6) <= 14, (4, 0)),
        ("3d6 > 2d8", 3 @ d(6) > 2 @ d(8), (5, 0)),
        ("2d20kh1 + 5 >= 15", d(20).highest(2) + 5 >= 15, (2, 2)),
        ("5d10cs>=8 >= 2", 5 @ ip.Die([0] * 7 + [1] * 3) >= 2, (5, 1)),
    ],
)
def test_a_check_gets_what_an_exhaustive_search_finds(roll, passes, effort):
    chance, is_under = passes.probability(True), "<=" in roll
    rolls = [(n, 0, n @ d(sides)) for n in (1, 2, 3) for sides in SIDES] + [(2, 0, d(100)), (2, 0, 10 * d(6) + d(6))]
    rolls += [(n, 1, d(sides).lowest(n) if is_under else d(sides).highest(n)) for n in (2, 3) for sides in SIDES]
    every = [
        (n, steps, float(abs(die.probability("<=" if is_under else ">=", need) - chance)))
        for n, steps, die in rolls
        for need in die.outcomes()
    ]
    proposals = bo.suggest(roll).proposals
    assert [(one.dice, round(one.gap.value, 9)) for one in proposals] == front(every, effort)
    for one in proposals:  # and the notation is the roll that was judged
        assert float(abs(bo.odds(one.roll).chance().fraction - chance)) == pytest.approx(one.gap.value, abs=1e-9)


def test_one_d20_stands_in_for_four_d6():
    found = bo.suggest("4d6 <= 14")
    assert list(found.frame.iloc[0][["roll", "words", "dice"]]) == ["d20 <= 11", "Roll a D20: 11 or less passes", 1]
    assert found.frame["gap"][0] == pytest.approx(721 / 1296 - 11 / 20)
    assert found.verdict == (
        "In place of 4d6 <= 14, roll a D20: 11 or less passes. That takes one die, where now it takes four. "
        "It passes 55% of the time, against 55.6% now."
    )


def test_where_nothing_is_near_enough_it_says_so_and_gives_the_nearest():
    found = bo.suggest("2d6")
    assert not found.proposals
    assert found.frame.empty
    assert found.verdict.startswith("No simpler roll that I tried for 2d6 keeps every chance within 5 in 100. The nea")
    assert found.nearest.gap.value == pytest.approx(gap(at_least(2 @ d(6)), at_least(d(8) + 2)))
    assert bo.suggest("2d6", gap="10%").proposals[0].roll == found.nearest.roll
    assert bo.suggest("d6").verdict == "d6 is already as simple as a roll can be."


def test_it_warns_where_a_small_gap_is_a_large_change():
    assert "makes the rare result 11 times as common" in bo.suggest("3d6 == 18").verdict  # 1 in 20, for 1 in 216
    assert "It runs from 6 to 15, not 3 to 18." in bo.suggest("3d6").verdict
    assert "This is for need = 12 only." in bo.suggest(bo.load("4d6 <= need").using(need=12)).verdict


def test_it_keeps_to_the_dice_that_players_own():
    assert bo.suggest("d20 >= 8", dice="d6").proposals[0].roll == "d6 >= 3"


@pytest.mark.parametrize(
    ("roll", "dice"),
    [
        ("d100 + 2d66", 6),
        ("2d6!", 2 * F(6, 5)),
        ("3d6ro1", 3 * F(7, 6)),
        ("d6rr<=2", F(3, 2)),
        ("4d6xo", 4 * F(7, 6)),
        ("(d3)d6", 1 + 2),
        ("2d4kh1!", 2 + F(7, 16) * F(4, 3)),  # the higher is a 4 seven times in 16, and then dice come until one is not
        ("r = d6; if(r == 6, r + 2d4, r)", 1 + F(2, 6)),
        ("repeat(3, r = d6; if(r >= 5, d8, 0))", 3 * F(4, 3)),
        ("d6 >= 3 and 2d6 >= 7", 1 + 2 * F(2, 3)),
        ("4d{hit, blank, blank}ro(blank)", 4 * F(5, 3)),
        ("d6rr6!", F(6, 5) * F(5, 4)),  # of the five faces that stand, the 5 explodes
        ("r = d4; 2d6ro<r", 1 + 2 * F(5, 4)),  # on average 1.5 faces in 6 are under r
    ],
)
def test_the_dice_that_a_roll_takes(roll, dice):
    found = bo.suggest(roll, goals={"total": "0.."})
    assert found.figure("dice", "now").value == pytest.approx(dice, abs=0.05)
    assert found.present.effort.dice == pytest.approx(dice)


def test_a_fire_that_never_ends_gets_several_fixes():
    found = bo.suggest(FIRE, "flammable_roll", goals={"turns": "2.8..3.4"})
    first = found.proposals[0]
    assert (first.words, first.dice) == ("The fire goes out on any 1", 2)
    assert first.figures[0].value == pytest.approx(36 / 11)
    assert len({one.roll for one in found.proposals}) >= 3
    for one in found.proposals:
        assert 2.8 <= 1 / bo.odds(one.roll).chance("total < 0").value <= 3.4
    assert list(found.frame["dice"]) == sorted(found.frame["dice"])


def test_each_edit_of_a_check_does_what_its_words_say():
    pairs = list(product(range(1, 7), repeat=2))
    chances = {
        "It passes on 7 or more, in place of 8 or more": F(21, 36),
        "Swap one D6 for a D8": (d(6) + d(8)).probability(">=", 8),
        "It also passes on any 5 or 6": F(sum(max(pair) >= 5 or sum(pair) >= 8 for pair in pairs), 36),
        "Reroll any 1, once": (2 @ d(6).reroll([1], depth=1)).probability(">=", 8),
    }
    found = bo.suggest("2d6 >= 8", goals={"total": "55..60%"})
    assert {one.words: bo.odds(one.rule).chance().fraction for one in found.proposals} == chances


def test_a_roll_under_check_fails_on_high_faces():
    found = bo.suggest("2d6 <= 9", goals={"total": "65..68%"}, dice="d6")  # 25 rolls have no 6, and 5 and 5 fails
    assert {one.words: one.figures[0].fraction for one in found.proposals}["It also fails on any 6"] == F(24, 36)


def test_a_wide_roll_may_count_in_fives():
    assert bo.suggest("d100").proposals[0].words == "Roll a D20 and multiply by 5"
    assert bo.suggest("20d6", goals={"total": "99..101"}, dice="d6").proposals[-1].figures[0].value == pytest.approx(
        100, abs=1
    )


def test_goals_that_are_met_or_out_of_reach():
    assert bo.suggest("2d6", goals={"total": "6..8"}).verdict.startswith("Nothing need change")
    far = bo.suggest("2d6", goals={"total": "700..800"}, dice="d6")
    assert not far.proposals
    assert far.verdict.startswith("No change to 2d6 that I tried meets the goal. The nearest is")


@bo.rule
def wounds(dice, blow: bo.Roll = "3d4", armour=5) -> int:
    return max(dice.draw(blow) - armour, 0)


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_a_rules_roll_is_judged_by_what_the_rule_gives(method):
    first = bo.suggest(wounds, method=method, trials=40_000, dice="d6", gap=0.1).proposals[0]
    assert first.words == "Roll a D6 and add 4"
    true = gap(at_least((3 @ d(4) - 5).clip(0, None)), at_least(d(6) - 1))
    assert first.gap.value == pytest.approx(true, abs=first.gap.margin + 1e-9)
    assert bool(first.gap.margin) == (method == "simulate")
    assert first.rule.numbers["blow"].value == "d6 + 4"


def test_a_roll_with_which_a_loop_has_no_way_out_is_passed_over():
    @bo.rule
    def tries(dice, attempt: bo.Roll = "2d6") -> int:
        count = 1
        while dice.draw(attempt) < 9:
            count += 1
        return count

    found = bo.suggest(tries, goals={"result": "1.8..2.8"}, trials=5_000, dice="d6", method="simulate")
    assert "Add 1 to the roll" in [one.words for one in found.proposals]  # 36 / 15 = 2.4


def test_a_table_moves_to_other_dice():
    first = bo.suggest("burst_of_fire.grenade", "effect").proposals[0]  # each result has 12 of the 36 rolls of 2D6
    assert (first.words, first.gap.value) == ("Roll a D6: 1-2 killed, 3-4 injured, 5-6 suppressed", 0)


@pytest.mark.parametrize(
    ("rule", "given", "cure"),
    [
        ("generic.blast", {}, "Choose from hit, drift or kill"),
        ("generic.blast", {"roll": "drft"}, 'Did you mean "drift"'),
        ("generic.blast", {"roll": "template"}, "use tune"),
        (FIRE, {"roll": "normal_roll"}, "never rolled"),
        ("2d6", {"roll": "drift"}, "is itself the roll"),
        ("2d6", {"gap": 5}, '"2%"'),
        ("2d6", {"dice": "six"}, '"d6, d10"'),
        ("2d6", {"gap": 0.1, "goals": {"total": 8}}, "Give one of them"),
        ("a = d6; b = d6; a + b", {"goals": {"a": 4}}, "by its total alone"),
        ("7", {}, "needs no dice"),
        ("d6 + bonus", {}, "bonus"),
    ],
)
def test_a_mistake_is_refused_with_its_cure(rule, given, cure):
    with pytest.raises(bo.RuleError, match=cure):
        bo.suggest(rule, **given)


def test_the_command(capsys):
    assert main(["suggest", "2d6 >= 8", "--goal", "total: 55..60%", "--dice", "d6"]) == 0
    assert "It passes on 7 or more" in capsys.readouterr().out


def test_check_notices_a_lopsided_table_of_directions():
    def lopsided(rule):
        return [str(one) for one in bo.check(rule, trials=500) if one.kind == "lopsided table"]

    class Drift(bo.Numbers):
        way: bo.Table[int] = bo.table("8d6", {f"{8 + 5 * k}-{12 + 5 * k + (k == 7)}": k for k in range(8)})

    class Landing(bo.State):
        went: int = 0

    def drift(dice, n, s):
        s.went = dice.draw(n.way)

    rule, middle = bo.Rule(Drift, Landing, drift), (8 @ d(6)).probability("<=", 32) - (8 @ d(6)).probability("<", 23)
    (warning,) = lopsided(rule)
    assert f"{float(middle):.0%} of rolls give 4 or 3" in warning
    assert "69%" in warning
    assert not lopsided(rule.using(way={total: total % 8 for total in range(8, 49)}))
    assert not lopsided(rule.using(way={"roll": "2d6", "rows": {total: total for total in range(2, 13)}}))


def test_an_edit_of_a_roll_still_deals_from_one_deck():
    roll = "deck = {1..4}; a = deal(1, deck); b = deal(1, deck); a + b >= 7"
    found = bo.suggest(roll, goals={"total": (0.3, 0.5)})
    (easier,) = (one for one in found.proposals if one.words.startswith("It passes on 6"))
    assert easier.figures[0].fraction == bo.odds(easier.roll).chance().fraction == F(2, 6)  # 2 and 4, or 3 and 4
