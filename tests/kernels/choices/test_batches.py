"""A step run on many states at once does what it does on each alone."""

import math

import numpy as np
import pytest

import blastodds as bo


class Pair(bo.State):
    a: int = 0
    b: int = 0
    asked: int = bo.scratch(0)
    result: int = 0


def deal(dice, n, s):
    s.a, s.b = dice.d(13) - 7, dice.d(9) - 5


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
    """Each option scores on one roll of the three, so its worth shows what that roll gave in that situation."""

    def step(dice, n, s):
        s.result = formula(s.a, s.b, roll := dice.d(3)) * (roll == s.asked)

    ask = bo.decide("asked", by="you", options=[1, 2, 3])
    policy = bo.best_play(bo.Rule(bo.Numbers, Pair, deal, ask, step, wants={"you": "result"})).policy
    found = {(row.a, row.b): [3 * row.worth_1, 3 * row.worth_2, 3 * row.worth_3] for row in policy.itertuples()}
    assert found == {
        (a, b): pytest.approx([formula(a, b, roll) for roll in (1, 2, 3)], abs=1e-6)
        for a in range(-6, 7)
        for b in range(-4, 5)
    }
