"""Symbol dice and hands of cards, beside icepool working out the same joint distribution."""

from fractions import Fraction

import icepool
from measuring import milliseconds, times, typical_times, verdict

import blastodds as bo
from blastodds.kernels.dice import rolls
from blastodds.kernels.dice.notation import notation, odds
from blastodds.kernels.notation_rule import of_notation

ATTACK = ["blank", "hit", "hit spark", "hit hit", "crit", "shield"]
SKILL = ["blank", "win", "win", "win win", "win edge", "edge", "edge", "edge edge"]
RISK = ["blank", "lose", "lose lose", "snag", "snag", "snag", "snag snag", "lose snag"]
SUITS = {"clubs": 13, "hearts": 13, "spades": 13, "diamonds": 13, "joker": 2}


def counts(face, symbols):
    return icepool.Vector(face.split().count(symbol) for symbol in symbols)


def pools(*kinds):
    symbols = list(dict.fromkeys(" ".join(face for _, faces in kinds for face in faces).split()))

    def peer():
        first, *rest = (count @ icepool.Die([counts(face, symbols) for face in faces]) for count, faces in kinds)
        return sum(rest, first)

    return " + ".join(f"{count}d{{{', '.join(faces)}}}" for count, faces in kinds), symbols, peer


def hand(cards, count):
    vars(icepool.evaluator.sum_evaluator).pop("_cache", None)  # as ours is, below
    return icepool.Deck(cards).deal(count)


def suits(count):
    def peer():
        return hand({counts(suit, SUITS): copies for suit, copies in SUITS.items()}, count).sum()

    return f"deal({count}, {SUITS})".replace("'", ""), list(SUITS), peer


def best(kept, count):
    return f"deal({count}, {{1..54}})kh{kept}", ["total"], lambda: hand(range(1, 55), count).highest(kept).sum()


JOBS = {
    "12 attack dice": pools((12, ATTACK)),
    "7 skill dice and 5 risk dice": pools((7, SKILL), (5, RISK)),
    "The suits of 7 cards from 54": suits(7),
    "The suits of 13 cards from 54": suits(13),
    "The best 5 of 7 cards from 54": best(5, 7),
}


def afresh(text):
    """An answer that reuses no rule and no odds of an earlier one."""
    for cached in of_notation, rolls.shared_roll, notation._parse:
        cached.cache_clear()
    odds._remembered.clear()
    result = bo.odds(text)
    result.mean()
    return result


def answers():
    """Exact symbol dice and hands of cards, from the text to the first figure"""
    yield "Roll", "Ours", "icepool", "Ours takes, of icepool's time", "Target"
    for name, (text, symbols, peer) in JOBS.items():
        tally, die = afresh(text).tally, peer()
        places = [[slot.name for slot in tally.outcomes].index(symbol) for symbol in symbols]
        ours = {tuple(row[k] for k in places): Fraction(weight, tally.total) for row, weight in tally.rows.items()}
        if ours != {(way,) if len(places) == 1 else tuple(way): die.probability(way) for way in die}:
            raise AssertionError(f"icepool has another distribution for {name}.")
        ours, theirs = typical_times(lambda text=text: afresh(text), peer)
        met = verdict("at most 1 ×", ours <= theirs)
        yield name, milliseconds(ours), milliseconds(theirs), times(ours / theirs), met
