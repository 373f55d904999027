"""A step run on many states at once does what it does on each alone."""

import math
from collections import Counter

import numpy as np
import pytest

import blastodds as bo
from blastodds.kernels.choices.batches import BatchRunner


class Pair(bo.State):
    a: int = 0
    b: int = 0
    result: int = 0


def swallowing(a, b, roll):
    try:
        return a // b if a > roll else 0
    except BaseException:
        return -1


SUMS = [
    lambda a, b, roll: (a - b) * roll // 3 + a % 4 - (-b) + abs(a) + 7 % (abs(b) + 1),
    lambda a, b, roll: max(a, b, roll) - min(a, 2) + (a == b) + (not a) + (1 < a <= roll),
    lambda a, b, roll: round(a / 2) + int(math.hypot(a, b)) + (a * 0.5 > b) + (a > 1.5) + a**2 + (a & 1),
    lambda a, b, roll: [3, 1, 4][a % 3] + {0: 5}.get(b, 0) + (a in (1, roll)) + sum(range(b)) + len(str(a)),
    lambda a, b, roll: isinstance(a, int) + a.bit_length() + int(np.clip(b, 0, 3)) + divmod(a, 4)[1],
    lambda a, b, roll: a * 10**9 * b * 10**9 * roll % 1_000_003,
    swallowing,
]


@pytest.mark.parametrize("formula", SUMS)
def test_many_at_once(formula):
    def step(dice, n, s):
        s.result = formula(s.a, s.b, dice.d(3))

    plan = bo.Rule(bo.Numbers, Pair, step).plan()
    a, b = (cells.ravel() for cells in np.meshgrid(np.arange(-6, 7), np.arange(-4, 5)))
    moves = BatchRunner(plan).step(plan.body[0], (), {"a": a, "b": b}, len(a), ["result"])
    found = Counter()
    for source, chance, (result,) in zip(*moves, strict=True):
        found[source, result] += round(3 * chance)
    assert found == Counter((k, formula(int(a[k]), int(b[k]), roll)) for k in range(len(a)) for roll in (1, 2, 3))
