"""Rules beside the Numba loop that an expert would write for the same question."""

import designers_rules  # noqa: F401 (each of these three adds to PAIRS)
import game_loops
import more_rules  # noqa: F401
from hand_loops import PAIRS
from measuring import at_least, rates, rounded, simulating

HEADER = "Rule", "Trials a second", "By hand", "Ours is", "Target"


def race(name, seconds=0.1):
    rule, loop, measure, target = PAIRS[name]
    ours, theirs = rates(simulating(rule), loop, seconds=seconds, rounds=5)
    trials = round(min(ours, theirs) / 4)
    mean, by_hand = simulating(rule)(trials).mean(measure), loop(trials)
    if abs(mean.value - by_hand) > 4 * mean.margin:  # over five standard errors of the difference
        raise AssertionError(f"For {name} the loop by hand gives a mean of {by_hand:.4f}, and blastodds {mean}.")
    return name, rounded(ours), rounded(theirs), *at_least(ours / theirs, target)


def designers():
    """Rules as designers write them, in one function, beside a hand-written Numba loop. One thread"""
    yield HEADER
    yield from (race(name) for name in PAIRS if name not in game_loops.NAMES)


def games():
    """`generic.blast` and two of `generic.battle`'s games, beside a hand-written Numba loop. One thread"""
    yield HEADER
    yield from (race(name, seconds=0.5) for name in game_loops.NAMES)
