"""State read through a row, and rows that name other rows, by every method."""

import warnings
from fractions import Fraction
from functools import cache
from math import comb

import pytest
from every_method import replays_alike, simulated_as_exact

import blastodds as bo

pytestmark = pytest.mark.filterwarnings("error::blastodds.SlowStepWarning")


class Gun(bo.Row):
    name: str = ""
    kill: bo.Chance = "1/4"


class Unit(bo.Row):
    name: str = ""
    side: int = 0
    x: float = 0
    models: int = 2
    armed: bool = True
    enemies: list["Unit"] = bo.derived()
    gun: Gun | None = bo.derived()


class Table(bo.Numbers):
    guns: list[Gun] = ({"kill": "1/2"}, {"kill": "1/4"})
    units: list[Unit] = ({"side": 0, "models": 3}, {"side": 1, "x": 9}, {"side": 1, "x": -4, "models": 1})

    def prepare(self):
        for unit in self.units:
            unit.enemies = [other for other in self.units if other.side != unit.side]
            unit.gun = self.guns[unit.side] if unit.armed else None


class Fight(bo.State):
    left: list[int] = bo.per("units")
    fallen: list[int] = bo.per("units")
    reds: int = 0
    blues: int = 0
    bold: bool = bo.scratch(False)


def deploy(dice, n, s, unit):
    unit.left = unit.models


def nearest(unit):
    return min((enemy for enemy in unit.enemies if enemy.left), key=lambda enemy: abs(enemy.x - unit.x), default=None)


def shoot(dice, n, s, unit):
    target = nearest(unit)
    if target is not None and unit.gun is not None:
        target.fallen += dice.binomial(unit.left, unit.gun.kill)


def remove(dice, n, s):
    s.reds = s.blues = 0
    for unit in n.units:
        unit.left, unit.fallen = max(unit.left - unit.fallen, 0), 0
        s.reds += unit.left * (unit == n.units[0])
        s.blues += s.left[unit.index] * unit.side


TURNS = bo.repeat(bo.each("units", shoot), remove, times=3, until=lambda n, s: not n.units[0].left)
FIGHT = bo.Rule(Table, Fight, bo.each("units", deploy), TURNS)


@cache
def reds_left(red, far, near, turns):
    def volley(count, p):
        return [(k, comb(count, k) * p**k * (1 - p) ** (count - k)) for k in range(count + 1)]

    if not (turns and red):
        return red
    return sum(
        p * q * reds_left(max(red - j, 0), far if near else max(far - i, 0), max(near - i, 0), turns - 1)
        for i, p in volley(red, Fraction(1, 2))
        for j, q in volley(far + near, Fraction(1, 4))
    )


def test_a_fight_at_the_nearest_enemy():
    assert simulated_as_exact(FIGHT, "reds", "blues").mean("reds").fraction == reds_left(3, 2, 1, 3)
    replays_alike(FIGHT, "reds", "blues")


def test_an_explanation_names_the_row_whose_state_changes():
    assert "left[1] = 2" in str(bo.explain(FIGHT))
    assert "left[Blues] = 2" in str(bo.explain(FIGHT.using(units=[{"name": "Reds"}, {"name": "Blues", "side": 1}])))


def test_columns_that_name_no_row_at_all_still_compile():
    alone = FIGHT.using(units=[{"armed": False}])
    assert bo.odds(alone, method="simulate", trials=10).mean("reds").value == 2


def test_a_sweep_sees_a_change_in_a_table_that_is_reached_only_through_a_row():
    tables = [[{"kill": 0}, {"kill": kill}] for kill in (0, 1)]
    assert list(bo.sweep(FIGHT, {"guns": tables}, "reds", method="exact").frame["mean"]) == [3, 0]


def test_a_decision_sees_the_state_through_the_row():
    def charge(dice, n, s, unit):
        if s.bold:
            unit.left = dice.d(4) - 1

    steps = bo.each(
        "units", deploy, bo.decide("bold", by="you", allowed=lambda n, s, bold, unit: unit.left or not bold), charge
    )
    rule = bo.Rule(Table, Fight, steps, remove, wants={"you": "reds + blues"})
    assert simulated_as_exact(rule, "reds + blues").mean("reds + blues").fraction == 3 + 2 + Fraction(3, 2)


def test_a_step_that_runs_in_python_sees_it_too():
    def slowly(dice, n, s, unit):
        unit.left = int(str(unit.models))

    with warnings.catch_warnings(action="ignore"):
        result = bo.odds(bo.Rule(Table, Fight, bo.each("units", slowly), remove), method="simulate", trials=10)
    assert (result.mean("reds").value, result.mean("blues").value) == (3, 3)


def test_a_column_of_the_same_name_stays_a_column():
    class Wounded(bo.State):
        models: list[int] = bo.per("units", 7)
        total: int = 0

    def count(dice, n, s, unit):
        s.total += unit.models + 100 * s.models[unit.index]

    for method in "exact", "simulate":
        assert bo.odds(bo.Rule(Table, Wounded, bo.each("units", count)), method=method).mean().value == 2106


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_mistakes_are_named(method):
    def jam(dice, n, s, gun):
        gun.left = 0

    def cheat(n, s, unit):
        unit.left = 9

    with pytest.raises(bo.RuleError, match='"left" is kept for the rows of units'):
        bo.odds(bo.Rule(Table, Fight, bo.each("guns", jam)), method=method)
    with pytest.raises(bo.RuleError, match='a test cannot change the state, and this one sets "left"'):
        bo.odds(bo.Rule(Table, Fight, bo.each("units", deploy, where=cheat)), method=method)


def test_a_per_field_may_stand_in_its_row():
    class Target(bo.Row):
        wounds: int = 1
        lost: int = bo.per("targets", 0)

    class Tough(Target):
        saved: bool = bo.per("targets", False)

    class Range(bo.Numbers):
        targets: list[Tough] = ({"wounds": 1}, {"wounds": 2})

    class Score(bo.State):
        down: int = 0

    def shoot(dice, n, s, target):
        target.lost += dice.d(2) == 1
        target.saved = target.lost < target.wounds

    def count(dice, n, s, target):
        s.down += not s.saved[target.index]

    rule = bo.Rule(Range, Score, bo.repeat(bo.each("targets", shoot), times=2), bo.each("targets", count))
    assert bo.odds(rule, method="exact").mean().fraction == Fraction(3, 4) + Fraction(1, 4)  # either shot, or both
    simulated_as_exact(rule)
