"""An armoury that is judged by wins."""

import math
from functools import cache
from itertools import product

import pytest

import blastodds as bo

RIFLE = {"name": "rifle", "range": 24, "hit": "1/2", "kill": "1/4"}
SMG = {"name": "smg", "range": 24, "hit": "1/2", "kill": "1/2"}
UNITS = [
    {"name": "Reds", "side": "red", "x": 0, "y": -10, "models": 6, "carries": "rifle"},
    {"name": "Blues", "side": "blue", "x": 0, "y": 10, "models": 6, "carries": "rifle"},
]
BATTLE = bo.load("generic.battle").using(units=UNITS, weapons=[RIFLE, SMG], turns=12)
RUN = {"method": "simulate", "trials": 10_000}
SQUADS = [{"name": f"{count} rifles", "points": 10 * count, "Reds.models": count} for count in (4, 6, 8)]


@cache
def red_wins(red, blue, kills, turns=12):
    """By a Markov chain. Each of red's shots `kills` so often, and each of blue's 1 time in 8."""
    if not (red and blue and turns):
        return float(red > 0 and blue == 0)
    return sum(
        math.comb(red, i) * kills**i * (1 - kills) ** (red - i) * math.comb(blue, j) * 7 ** (blue - j) / 8**blue
        * red_wins(max(red - j, 0), max(blue - i, 0), kills, turns - 1)
        for i, j in product(range(red + 1), range(blue + 1))
    )  # fmt: skip


def men_who_match(chance, blue, kills):
    curve = [red_wins(red, blue, kills) for red in range(12)]
    fewer = max(red for red, wins in enumerate(curve) if wins <= chance)
    return fewer + (chance - curve[fewer]) / (curve[fewer + 1] - curve[fewer])


@pytest.mark.parametrize("sequence", ["together", "red_first"])
def test_squads_at_one_price_a_man_are_all_fair(sequence):
    found = bo.armoury(BATTLE.using(sequence=sequence), SQUADS, **RUN)
    assert found.means["8 rifles"].value > 3 * found.means["4 rifles"].value  # so shares of the wins would not be
    assert [fair.value for fair in found.fair.values()] == pytest.approx([40, 60, 80], rel=0.01)
    assert not found.over_priced + found.under_priced


@pytest.mark.parametrize("sequence", ["together", "blue_first"])
@pytest.mark.parametrize("points", [None, 3])
def test_a_squad_is_fair_against_its_own_image_whatever_else_is_listed(sequence, points):
    bargain = {"name": "Bargain", "points": 20, "Reds.models": 6, "Reds.carries": "smg"}
    found = bo.armoury(BATTLE.using(sequence=sequence), [SQUADS[1], bargain], points=points, **RUN)
    assert found.fair["6 rifles"].value == pytest.approx(60)
    assert (found.over_priced, found.under_priced) == ([], ["Bargain"])
    assert "6 rifles has an even fight" in found.listings()[0].note


def test_a_weapon_costs_what_worth_says():
    rows = [
        {"name": "Rifles", "points": 0, "Reds.carries": "rifle"},
        {"name": "SMGs", "points": 5, "Reds.carries": "smg"},
    ]
    worth = bo.worth(BATTLE, {"Reds.carries": "smg"}, in_terms_of="Reds.models", points=10, **RUN)
    found = bo.armoury(BATTLE.using(**{"Reds.points": 10}), rows, **RUN)
    assert found.fair["SMGs"].value == pytest.approx(worth.points.value, abs=0.1)
    more = men_who_match(red_wins(6, 6, 1 / 4), 6, 1 / 8) - 6
    assert worth.points.value == pytest.approx(10 * more, abs=2 * worth.points.margin)
    assert found.under_priced == ["SMGs"]


def test_a_weapon_that_is_carried_anyway_needs_the_price_of_a_man():
    battle = BATTLE.using(**{"Reds.carries": "smg", "Blues.models": 9})
    rows = [{"name": "Light", "points": 30, "smg.kill": "1/4"}, {"name": "Heavy", "points": 30, "smg.kill": "1/2"}]
    with pytest.raises(bo.RuleError, match=r'in_terms_of="Reds.models", points=10'):
        bo.armoury(battle, rows, **RUN)
    found = bo.armoury(battle, rows, in_terms_of="Reds.models", points=10, **RUN)
    assert found.fair["Heavy"].value == pytest.approx(30)
    fewer, light = 6 - men_who_match(red_wins(6, 9, 1 / 8), 9, 1 / 4), found.fair["Light"]
    assert light.value == pytest.approx(30 - 10 * fewer, abs=2 * light.margin)
    assert found.over_priced == ["Light"]


def test_a_row_that_always_wins_is_not_priced():
    found = bo.armoury(BATTLE, [*SQUADS, {"name": "Horde", "points": 600, "Reds.models": 60}], **RUN)
    assert math.isnan(found.fair["Horde"].value)
    assert "Horde is not priced" in found.verdict
    assert found.fair["8 rifles"].value == pytest.approx(80, rel=0.01)
    found.plot("prices")


def test_other_measures_of_a_battle_are_still_shared_out():
    assert bo.armoury(BATTLE, SQUADS, measure="blue_lost", **RUN).by_worth is None


def test_any_rule_can_be_priced_by_worth():
    duel = bo.load("d20 + skill + edge >= 12").using(skill=1, edge=0)
    rows = [{"name": "Sword", "points": 4, "edge": 2}, {"name": "Axe", "points": 10, "edge": 5}]
    found = bo.armoury(duel, rows, in_terms_of="skill", points=2)
    assert [fair.value for fair in found.fair.values()] == [4, 10]
