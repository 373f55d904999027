"""Which runs are shared while one question is answered, and that sharing changes no answer and no refusal."""

from fractions import Fraction

import pytest

import blastodds as bo
from blastodds.kernels import job
from blastodds.kernels.backends import engines
from blastodds.kernels.errors import NotExact


class Target(bo.Figure):
    save: int = 4


class Volley(bo.Numbers):
    shots: int = 1
    hit: bo.Chance = "1/2"
    damage: bo.Roll = "d2"
    effect: bo.Table = bo.table("d2", {1: 1, 2: 1})
    colour: int = 0
    figures: list[Target] = bo.line(1, spacing=1)


class Harm(bo.State):
    wounds: int = 0


def shoot(dice, n, s, figure):
    if dice.chance(n.hit) and dice.d(6) < figure.save:
        s.wounds += dice.draw(n.damage) * dice.draw(n.effect)


volley = bo.Rule(Volley, Harm, bo.repeat(bo.each("figures", shoot), times="shots"))
CHANGES = [
    ({"shots": 2}, Fraction(3, 4)),
    ({"hit": "1/3"}, Fraction(1, 4)),
    ({"damage": "d4"}, Fraction(5, 8)),
    ({"effect": {"roll": "d2", "rows": {1: 1, 2: 3}}}, Fraction(3, 4)),
    ({"figures": [{"x": 0, "y": 0, "save": 7}]}, Fraction(3, 4)),
    ({"figures": bo.line(3, spacing=1)}, Fraction(9, 8)),
]


def counted(rule):
    return engines.exact_tally(rule.plan())


def simulated(rule, trials=range(20_000), seed=1):
    return engines.tally(rule.plan(), trials, seed)


def mean(tally):
    return Fraction(sum(row[0] * weight for row, weight in tally.rows.items()), tally.total)


@pytest.mark.parametrize("run", [counted, simulated])
def test_a_number_that_no_step_reads_costs_no_second_run(run):
    with job.unedited():
        first = run(volley)
        assert run(volley.using(colour=3)) is first
    assert run(volley) is not first


@pytest.mark.parametrize(("change", "expected"), CHANGES)
def test_whatever_a_step_can_see_has_its_own_run(change, expected):
    alone = simulated(volley.using(**change))
    with job.unedited():
        assert mean(counted(volley)) == Fraction(3, 8)
        assert mean(counted(volley.using(**change))) == expected
        assert simulated(volley).rows != simulated(volley.using(**change)).rows == alone.rows


def test_other_dice_are_another_run():
    with job.unedited():
        runs = simulated(volley), simulated(volley, seed=2), simulated(volley, trials=range(20_000, 40_000))
    assert len({mean(run) for run in runs}) == 3


class Hidden(bo.Numbers):
    bonus: int = 1

    @property
    def twice(self):
        return 2 * self.bonus


def doubled(n):
    return 2 * n.bonus


def by_property(dice, n, s):
    s.wounds = n.twice


def by_helper(dice, n, s):
    s.wounds = doubled(n)


def by_name(dice, n, s):
    s.wounds = 2 * getattr(n, "BONUS".lower())


@pytest.mark.parametrize("step", [by_property, by_helper, by_name])
def test_a_number_that_is_read_indirectly_is_still_read(step):
    swept = bo.sweep(bo.Rule(Hidden, Harm, step), {"bonus": [1, 2, 3]}, method="exact", threads=1)
    assert swept.frame["mean"].tolist() == [2, 4, 6]


def is_counted_within(rule, work):
    try:
        engines.exact_tally(rule.plan(), work)
    except NotExact:
        return False
    return True


def test_a_refusal_does_not_depend_on_what_ran_before():
    rule, allowances = volley.using(shots=3), [int(1.2**power) for power in range(60)]
    alone = [is_counted_within(rule, work) for work in allowances]
    assert True in alone and False in alone
    with job.unedited():
        counted(volley.using(shots=4))
        counted(rule)
        assert [is_counted_within(rule, work) for work in allowances] == alone
