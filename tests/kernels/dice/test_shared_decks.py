"""Deals from one named deck, against every order of its cards."""

from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest

import blastodds as bo

CARDS = (1, 1, 2, 3, 5, 8)
DECK = "deck = {1: 2, 2, 3, 5, 8}; "


@pytest.mark.parametrize(
    ("roll", "total"),
    [
        ("a = deal(1, deck); b = deal(1, deck); a - b", lambda c: c[0] - c[1]),
        ("deal(2, deck) - deal(1, deck)", lambda c: c[0] + c[1] - c[2]),
        ("a = deal(2, deck)kh1; b = deal(2, deck)kl1; 10 * a + b", lambda c: 10 * max(c[:2]) + min(c[2:4])),
        ("deal(1, deck) + 10 * deal(1, deck) + 100 * deal(1, deck)", lambda c: c[0] + 10 * c[1] + 100 * c[2]),
        ("a = deal(1, deck); if(a < 3, a + deal(1, deck), a)", lambda c: c[0] + c[1] * (c[0] < 3)),
        ("a = deal(1, deck); deal(min(a, 2), deck)", lambda c: sum(c[1 : 1 + min(c[0], 2)])),
        ("a = deal(2, deck)cs>=3; a + deal(1, deck)", lambda c: (c[0] >= 3) + (c[1] >= 3) + c[2]),
    ],
)
def test_no_card_goes_back_between_deals(roll, total):
    result = bo.odds(DECK + roll)
    for value, ways in Counter(map(total, permutations(CARDS))).items():
        assert result.chance(f"total == {value}").fraction == Fraction(ways, 720)


def test_a_bag_of_chits_is_shared_too():
    result = bo.odds("bag = {ours: 5, theirs: 3}; a = deal(2, bag); b = deal(1, bag); a_ours + b_ours")
    assert result.chance("total == 3").fraction == Fraction(5 * 4 * 3, 8 * 7 * 6)


def test_two_names_are_two_decks_and_each_go_of_a_repeat_has_a_whole_one():
    assert bo.odds("mine = {1..4}; yours = {1..4}; deal(1, mine) == deal(1, yours)").chance().fraction == Fraction(1, 4)
    assert bo.odds("deck = {1, 2}; repeat(3, deal(1, deck) > deal(1, deck))").chance("total == 3").fraction * 8 == 1


@pytest.mark.parametrize(
    ("roll", "words"),
    [
        ("deal(4, deck) + deal(3, deck)", "deals 3 from a deck of 2"),
        ("deal(d2, deck) + deal(1, deck)", "Roll it first"),
        ("deal(1, deck)rr1 + deal(1, deck)", "only the last deal"),
    ],
)
def test_what_cannot_be_shared_is_refused(roll, words):
    with pytest.raises(bo.RuleError, match=words):
        bo.odds(DECK + roll)


def test_each_part_may_have_a_line_of_its_own():
    roll = "deck = {1..3}\r\na = deal(1, deck) +\n  0\nb = deal(1, deck)\n\na == b\nor a == 3"
    assert bo.odds(roll).chance().fraction == Fraction(1, 3)


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("d6-1 (min 1)", "max(d6-1, 1)"),
        ("2d6 + 3 to a maximum of 10", "min(2d6 + 3, 10)"),
        ("draw(2, {1..8})", "deal(2, {1..8})"),
        ("2d6 # add 1 if flanking", "could change the roll"),
        ("2d6 [doubled]", "could change the roll"),
    ],
)
def test_a_rulebooks_words_lead_to_the_roll(typed, advice):
    with pytest.raises(bo.RuleError) as refusal:
        bo.odds(typed)
    assert advice in str(refusal.value)
