"""Each game's accuracy roll can take other dice."""

from fractions import Fraction

import pytest
from every_method import simulated_as_exact

import blastodds as bo


@pytest.mark.parametrize(
    ("name", "numbers", "event", "chance"),
    [
        ("warstrike.grenade", {"accuracy_roll": "d20", "skill": 13, "directions": 4}, "on_target", Fraction(13, 20)),
        ("warstrike.grenade", {"accuracy_roll": "2d6", "directions": 4}, "on_target", Fraction(10, 36)),
        ("burst_of_fire.smoke", {"accuracy_roll": "d20", "distance": 15}, "on_target", Fraction(16, 20)),
        ("burst_of_fire.smoke", {"accuracy_roll": "d100", "distance": 5}, "on_target", 1),
        ("burst_of_fire.smoke", {"accuracy_roll": "d100", "accuracy": {25: 65}}, "on_target", Fraction(65, 100)),
        ("ambush.grenade", {"accuracy_roll": "d20", "distance": 4, "weapon_skill": 0}, "on_target", Fraction(4, 20)),
        ("ambush.grenade", {"accuracy_roll": "d4", "distance": 4, "weapon_skill": 0}, "on_target", Fraction(3, 4)),
    ],
)
def test_the_chance_of_a_good_throw(name, numbers, event, chance):
    assert simulated_as_exact(bo.load(name).using(**numbers), event).chance(event).fraction == chance


def test_a_number_that_the_dice_cannot_show_is_refused():
    with pytest.raises(bo.RuleError, match="With accuracy_roll d10, it must be from 0 to 10"):
        bo.load("warstrike.grenade").using(skill=13)
    with pytest.raises(bo.RuleError, match=r"needs 16 at 15 cm.*shows 1 to 10"):
        bo.load("burst_of_fire.grenade").using(accuracy_roll="d10")


def test_a_sweep_of_skill_runs_as_far_as_the_dice():
    rule = bo.load("warstrike.grenade").using(directions=4, accuracy_roll="d8")
    assert bo.sweep(rule, "skill").over == {"skill": tuple(range(9))}
