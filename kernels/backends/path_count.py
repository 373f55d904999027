"""Estimating how many paths there are through a step, so that too many are refused before they are walked.

This is stochastic enumeration (Rubinstein, 2013): Knuth's estimate of a tree's size, with a sample of branches kept at
each depth. Single probes seldom go far into a `while` loop, where nearly all of its paths are.
"""

import random
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

from blastodds.kernels.dice.branching import Branching

_SAMPLE = 64  # branches kept at each depth
_SHALLOWEST, _DEEPEST = 16, 200  # rolls after which the estimate may stop, and must


class _Fork(BaseException):
    """The path has come to a roll with this many results."""


class _Prefix(Branching):
    """Takes the given branches, and stops at the roll after them."""

    def __init__(self, choices: tuple[int, ...]) -> None:
        super().__init__()
        self._choices = iter(choices)

    def branch(self, results: Sequence[tuple[Any, int]], total: int) -> Any:
        choice = next(self._choices, None)
        result = super().branch([results[(choice or 0) % len(results)]], total)
        if choice is None:
            raise _Fork(len(results))
        return result


def paths_past(play: Callable[[Branching], object], work: int, work_a_path: int) -> int | None:
    """A low estimate of the number of paths, if walking them would take well over `work`."""
    chooser, prefixes = random.Random(0), [tuple[int, ...]()]
    scale, paths, spent = 1.0, 0.0, 0.0  # what each prefix stands for; and the paths that have ended, with their work
    for depth in range(_DEEPEST):
        forks, widths = [], []
        for prefix in prefixes:
            dice = _Prefix(prefix)
            try:
                play(dice)
                paths, spent = paths + scale, spent + scale * (work_a_path + dice.work)
            except _Fork as fork:
                forks.append(prefix)
                widths.append(fork.args[0])
        unended = scale * sum(widths)
        is_past = spent + unended * (work_a_path + 8 * depth) > 2 * work
        if not forks or (is_past and depth >= _SHALLOWEST):
            break
        starts = [0, *accumulate(widths)]
        kept = chooser.sample(range(starts[-1]), min(starts[-1], _SAMPLE))
        prefixes = [(*forks[(k := bisect_right(starts, one) - 1)], one - starts[k]) for one in kept]
        scale = unended / len(kept)
    return int((paths + unended) * 3 / 4) if is_past else None
