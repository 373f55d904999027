"""A number that the designer has set is never passed over where it could be meant to count too."""

from fractions import Fraction as F

import pytest
from battles import GRENADE, RIFLE

import blastodds as bo

BLAST = bo.load("generic.blast").using(hit=1, directions=4)
DAMAGE = {"damage": "d6", "damage_by_distance": {1: "d6"}}


def felled(rule):
    return bo.odds(rule, method="exact").mean("enemy_casualties").fraction


@pytest.mark.parametrize("other", DAMAGE)
@pytest.mark.parametrize("kill", ["4+", "1/3", 0, bo.assumed("4+", plausible=["3+"])])
def test_kill_is_refused_beside_damage(kill, other):
    with pytest.raises(bo.RuleError, match=f"{other} takes the place of kill.*give it as chain"):
        BLAST.using(kill=kill).using(**{other: DAMAGE[other]})


@pytest.mark.parametrize(
    "other", [{"effect": {"1-2": "pinned", "3-6": "killed"}}, {"chain": "3+"}, {"chart": {4: {4: "3+"}}}]
)
def test_another_roll_to_kill_replaces_it(other):
    assert felled(BLAST.using(kill="6+").using(**other)) == F(2, 3)


@pytest.mark.parametrize(
    ("name", "numbers", "message"),
    [
        ("weapon", {"kill": "4+", "damage": 2, "template": 3}, "damage takes the place of kill"),
        ("battle", {"weapons": [RIFLE, GRENADE | {"kill": "4+", "damage": 2}]}, "row 2.*damage takes the place"),
        ("blast", {"damage": 2, "figures": bo.line(1, kill="3+")}, "row 1 has a kill"),
        ("blast", {"caught": "centre", "partial": "4+"}, "caught is centre, but partial"),
    ],
)
def test_refusals(name, numbers, message):
    with pytest.raises(bo.RuleError, match=message):
        bo.load(f"generic.{name}").using(**numbers)


def test_the_cures_work():
    """A D6 of damage fells 4 wounds half of the time."""
    rule = BLAST.using(kill="4+", wounds=4)
    assert felled(rule.using(kill=1, damage="d6")) == F(1, 2)
    assert felled(rule.using(kill=1, damage="d6", chain="4+")) == F(1, 4)


def test_the_starter_study_s_guess_at_kill_may_stay_beside_damage():
    assert felled(BLAST.using(kill=bo.assumed("1/2", plausible=["1/3", "2/3"]), damage="d6", wounds=3)) == F(2, 3)


def test_a_figure_s_own_chain_takes_the_place_of_the_rule_s_kill():
    assert felled(BLAST.using(kill="3+", figures=[{"x": 0, "y": 0}, {"x": 1, "y": 0, "chain": "6+"}])) == F(5, 6)


def test_some_weapons_of_an_armoury_go_by_kill_and_others_by_damage():
    found = bo.armoury(BLAST, "name,points,kill,damage\nFrag,5,5+,\nShell,9,,d4 - 1", measure="enemy_casualties")
    assert list(found.frame["mean"]) == pytest.approx([1 / 3, 3 / 4])


def test_a_guess_at_kill_is_tried_against_a_variant_that_goes_by_damage():
    """Damage fells 3 times in 5, which beats a kill of 1/2 and loses to one of 2/3."""
    variants = {"Kill": BLAST, "Damage": BLAST.using(damage="d5 - 2")}
    assert [one.guess for one in bo.second_guess(variants, "enemy_casualties").overturning] == ["kill = 2/3"]


def test_a_save_that_halves_matters_to_a_critical_s_damage():
    rule = bo.load("generic.attack").using(critical_damage=4, save="4+", wounds=2)
    assert "on_save" not in rule.unused
    assert felled(rule.using(on_save="half")) == 2 * felled(rule) == F(1, 12)
