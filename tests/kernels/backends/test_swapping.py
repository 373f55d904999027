"""A step that reads and writes one cell under a mask, which a vectoriser can easily get wrong."""

import blastodds as bo


class Hands(bo.Numbers):
    others: int = 1


class Held(bo.State):
    got: int = 0
    x: float = 2.0
    y: float = 3.0
    diver: int = bo.scratch(0)
    other_x: list[float] = bo.per("others", 1.0)
    other_y: list[float] = bo.per("others", 4.0)
    other_diver: list[int] = bo.per("others", 7)


def roll(dice, n, s):
    s.diver = dice.d(5_000) - 2


def swap(dice, n, s, other):
    x, y, diver = s.other_x[other], s.other_y[other], s.other_diver[other]
    if s.diver == -1 and diver != -1:
        s.other_x[other], s.other_y[other], s.other_diver[other] = s.x, s.y, -1
        s.x, s.y, s.diver = x, y, diver


def look(dice, n, s):
    s.got = int(s.x)


def test_a_swap_on_a_branch_that_is_seldom_taken():
    result = bo.odds(bo.Rule(Hands, Held, roll, bo.each("others", swap), look), method="simulate", trials=60_000)
    assert 3 <= round(result.chance("got == 1").value * 60_000) <= 25  # 12 are expected
