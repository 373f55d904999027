"""What the hand-written Numba loops share: a quick generator, and a list of the loops with their rules."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numba import njit

import blastodds as bo


class Pair(NamedTuple):
    """`loop` gives the mean of the rule's `measure` over so many trials. `target` is the speed wanted, against it."""

    rule: bo.Rule
    loop: Callable[[int], float]
    measure: str = "result"
    target: float = 1


PAIRS = {}


@njit(_nrt=False)
def _bits(state):
    """The top half of a word from SplitMix64, which is several times quicker than NumPy's generator."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = state[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z >> np.uint64(32))


@njit(_nrt=False)
def die(state, sides):
    return (_bits(state) * sides >> 32) + 1


@njit(_nrt=False)
def uniform(state):
    return _bits(state) / 2**32


def by_hand(rule, measure="result", target=1):
    """Pairs a rule with one trial of it, which is handed the generator's state and an array to work in."""

    def pair(trial):
        trial = njit(_nrt=False, forceinline=True)(trial)

        @njit
        def loop(trials):
            state, work, tally = np.ones(1, np.uint64), np.zeros(64, np.int64), np.zeros(256, np.int64)
            for _ in range(trials):
                tally[trial(state, work) & 255] += 1
            return (tally * np.arange(256)).sum() / trials

        PAIRS[trial.__name__.removesuffix("_by_hand")] = Pair(rule, loop, measure, target)
        return trial

    return pair
