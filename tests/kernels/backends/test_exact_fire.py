"""Exact answers for a designer's own fire, on two pieces of which the first starts alight."""

from fractions import Fraction

import pytest

import blastodds as bo


class Pair(bo.Numbers):
    def prepare(self):
        self.ground = bo.Ground.of_map("Ff", {"f": bo.Piece(), "F": bo.Piece(strength=1)})


def steady(dice, n, piece):
    return 1


def burnt(*tries):
    turns = (bo.repeat(bo.spread(one, steady, steady), times=1) for one in tries)
    return bo.odds(bo.Rule(Pair, bo.Blaze, *turns), method="exact").mean("burnt")


def test_each_spread_has_its_own_rolls():
    def calm(dice, n, source, target):
        return dice.d(6) == 6

    def gale(dice, n, source, target):
        return dice.d(6) >= 2

    assert burnt(calm, gale).fraction == 2 - Fraction(5, 6) * Fraction(1, 6)


def test_a_roll_may_go_on_rolling():
    def rerolling_sixes(dice, n, source, target):
        while (face := dice.d(6)) == 6:
            pass
        return face >= 4

    assert burnt(rerolling_sixes).value == pytest.approx(1 + 2 / 5, abs=1e-12)
