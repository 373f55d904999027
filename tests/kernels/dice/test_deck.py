"""A deck that lasts the trial, by every method."""

import random
from fractions import Fraction
from itertools import permutations

import pytest
from every_method import replays_alike, simulated_as_exact

import blastodds as bo
from blastodds.kernels.backends.native.simulate import vectorised
from blastodds.kernels.dice.deck import count_bits, place_of_bit

pytestmark = pytest.mark.filterwarnings("error::blastodds.SlowStepWarning")


class Table(bo.Numbers):
    deck: bo.Deck = (0, 0, 0, 1, 1, 5)
    cards: int = 3


class Hand(bo.State):
    total: int = 0
    last: int = 0
    dealt: int = bo.scratch(0)


def draw(dice, n, s):
    s.last, s.dealt = dice.deal(n.deck, s.dealt)
    s.total += s.last


HAND = bo.Rule(Table, Hand, bo.repeat(draw, times="cards"))


def test_agrees_with_every_order_of_the_cards():
    hands = list(permutations([0, 0, 0, 1, 1, 5], 3))
    exact = simulated_as_exact(HAND, "total", "total == 2", "last == 5 and total == 6")
    for total in range(8):
        wanted = Fraction(sum(sum(hand) == total and hand[-1] == 1 for hand in hands), len(hands))
        assert exact.chance(f"total == {total} and last == 1").fraction == wanted
    replays_alike(HAND, "total", "last")
    assert all(vectorised(HAND.plan()).values())
    assert "is dealt from the 5 cards left" in str(bo.explain(HAND))


def test_the_largest_deck_gives_each_card_once_and_is_then_shuffled_afresh():
    twice = HAND.using(deck="{1..63}", cards=126)
    assert set(bo.odds(twice, method="simulate", trials=500).sample(500)["total"]) == {63 * 64}
    assert bo.odds(HAND.using(cards=7)).chance("total == 12").fraction == Fraction(1, 6)


def test_like_cards_are_one_state():
    assert bo.odds(HAND.using(deck="0: 40, 1: 20", cards=30), method="exact").mean("total").fraction == 10


def test_best_play_counts_the_cards():
    class Act(bo.Choice):
        HOLD, TWIST = 0, 1

    class Game(Hand):
        act: Act = bo.scratch(Act.HOLD)

    def twist(dice, n, s):
        if s.act == Act.TWIST:
            s.last, s.dealt = dice.deal(n.deck, s.dealt)

    rule = bo.Rule(Table, Game, draw, bo.decide("act", by="you"), twist, wants={"you": "last"})
    cards = [0] * 48 + [1, 2, 3, 63]
    wanted = sum(max(card, Fraction(sum(cards) - card, 51)) for card in cards) / 52
    assert simulated_as_exact(rule.using(deck=cards), "last").mean("last").fraction == wanted


def test_finding_a_bit():
    for bits in (1, 2**62, 2**63 - 1, *(random.Random(seed).getrandbits(63) for seed in range(20))):
        places = [place for place in range(63) if bits >> place & 1]
        assert [place_of_bit(bits, rank) for rank in range(count_bits(bits))] == places


@pytest.mark.parametrize(
    ("deck", "advice"),
    [("{1..64}", "limit of 63"), ([], "no cards"), ("{hit, miss}", "Number its kinds"), (3, "List"), ([0.5], "whole")],
)
def test_a_bad_deck_is_refused(deck, advice):
    with pytest.raises(bo.RuleError, match=advice):
        HAND.using(deck=deck)
