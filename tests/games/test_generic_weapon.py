"""generic.weapon is generic.blast or generic.attack, and reads a stat line as it is printed."""

from fractions import Fraction as F

import pytest
from answers import agrees

import blastodds as bo

RULE = bo.load("generic.weapon")
TARGET = {"wounds": 2, "save": "4+", "ap": -1, "damage": "d3"}
OUTCOMES = "enemy_hit", "enemy_damage", "enemy_casualties"
SHEET = '''Weapon,Pts,Range,A,BS,S,AP,D,Template
Flak gun,14,"36""",D6,3+,4,-1,1,-
Tank rifle,20,"48""",1,3+,6,-3,D3+3,-
Pistol,2,"12""",1,4+,3,-,1,-
Bomb,12,"24""",1,1+,4,0,2,"3"""
'''


def means(name, **numbers):
    result = bo.odds(bo.load(name).using(**TARGET, **numbers), method="exact")
    return {outcome: result.mean(outcome).value for outcome in OUTCOMES}


def test_without_a_template_it_is_a_gun():
    gun = {"attacks": "d3", "on_critical": "extra_hit", "figures": [bo.line(1, side="friend"), bo.line(3, y=2)]}
    agrees(RULE.using(**TARGET, **gun, attackers=2, turns=2), means("generic.attack", **gun, attackers=4))


def test_with_one_it_is_a_blast():
    expected = means("generic.blast", template=4, directions=4, shots=2, figures=bo.ranks(3, 2), hit="5/9")
    rule = RULE.using(**TARGET, template=4, directions=4, attackers=2, models=3, spacing=2, reroll_hit="failures")
    agrees(rule, expected)


def test_an_armoury_mixes_them():
    """The bomb lands on the middle of three, and touches all. A wound takes 4+, less the edge in strength."""
    rule = RULE.using(chain="d6 + strength >= toughness + 4", directions=4)
    found = bo.armoury(
        rule, SHEET, "Name,Distance,Models,T,Sv,W\nBrutes,20,3,4,3+,5\nRats,6,1,1,-,1", measure="enemy_damage"
    )
    flak, rifle, bomb = F(7, 2) * F(2, 3) / 2 / 2, F(2, 3) * F(5, 6) * F(5, 6) * F(4 + 5 + 5, 3), 3 * F(1, 2) / 3 * 2
    assert list(found.frame["mean"][[0, 2, 6]]) == pytest.approx([flak, rifle, bomb])
    assert found.forbidden == {("Pistol", "Brutes"): "distance is 20 in, but range is 12 in."}


@pytest.mark.parametrize(
    ("numbers", "message"),
    [
        ({"attacks": 2, "shots": 3}, "mean the same"),
        ({"pins": 1}, "pins is for a blast"),
        ({"figures": bo.line(2), "spacing": 2}, "Space them in figures"),
        ({"template": 3, "max_drift_share": "1/2"}, "distance, which is not set"),
    ],
)
def test_refusals(numbers, message):
    with pytest.raises(bo.RuleError, match=message):
        RULE.using(**numbers)
