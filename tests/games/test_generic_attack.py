"""generic.attack against icepool, which rolls every die of every attack."""

from fractions import Fraction as F

import icepool
import pytest
from answers import agrees
from icepool import d6

import blastodds as bo

RULE = bo.load("generic.attack")
SURE = RULE.using(hit=1, kill=1, models=50)


def again(die, faces):
    return die.reroll(list(faces), depth=1) if faces else die


def blow(to_wound, save, damage, ward=0):
    """One hit: it wounds on `to_wound` or more, is saved on `save` or more, and each point is ignored on `ward`."""
    left = icepool.Die([damage]) @ (d6 < ward) if ward else icepool.Die([damage])
    return ((d6 >= to_wound) & (d6 < save)).if_else(left, 0)


def volley(attacks, attack, wounds, *, spill=False):
    """(models fallen, wounds lost by the next). `attack` is a die of the damage of each of its hits."""

    def after(state, blows):
        fallen, lost = state
        for damage in blows:
            lost += damage
            while fallen < len(wounds) and lost >= wounds[fallen]:
                fallen, lost = fallen + 1, (lost - wounds[fallen]) * spill
        return fallen, lost * (fallen < len(wounds))

    start = icepool.Die([(0, 0)])
    return icepool.Die([attacks]).map(lambda count: icepool.map(after, start, attack, repeat=count, star=False))


def figures_of(end, wounds):
    fallen = end.marginals[0]
    damage = end.map(lambda state: sum(wounds[: state[0]]) + state[1], star=False)
    by_count = {f"enemy_casualties == {k}": fallen.probability(k) for k in range(min(len(wounds), 4) + 1)}
    return by_count | {"enemy_casualties": fallen.mean(), "enemy_damage": damage.mean()}


@pytest.mark.parametrize("spill", [False, True])
def test_one_model_is_finished_before_the_next(spill):
    attack = (d6 >= 3).if_else(blow(4, 5, icepool.d3 + 1), 0).map(lambda damage: (damage,))
    rule = RULE.using(attacks="d3", attackers=3, hit="3+", chain="4+", save="3+", ap=-2, damage="D3+1", spill=spill)
    for numbers, wounds in [
        ({"models": 4, "wounds": 3}, [3] * 4),
        (
            {"figures": [{"wounds": 1}, {"wounds": 1}, {"side": "friend"}, {"wounds": 5}, bo.line(2, wounds=2)]},
            [1, 1, 5, 2, 2],
        ),
    ]:
        agrees(rule.using(**numbers), figures_of(volley(3 @ icepool.d3, attack, wounds, spill=spill), wounds))


@pytest.mark.parametrize(
    ("on_critical", "reroll", "faces"),
    [
        ("wounds", "none", []),
        ("extra_hit", "ones", [1]),
        ("no_save", "failures", [1, 2]),
        ("wounds, extra_hit, no_save", "non_criticals", [1, 2, 3, 4]),
    ],
)
def test_criticals_and_rerolls(on_critical, reroll, faces):
    def attack(face):
        plain = blow(5, 4, 1, ward=5)
        if face < 5:
            return icepool.tupleize(plain) if face >= 3 else (0,)
        critical = blow(1 if "wounds" in on_critical else 5, 7 if "no_save" in on_critical else 4, 3, ward=5)
        return icepool.tupleize(critical, plain) if "extra_hit" in on_critical else icepool.tupleize(critical)

    rule = RULE.using(attacks=4, hit="3+", kill="5+", save="4+", ward="5+", critical=5, critical_damage=3)
    rule = rule.using(figures=[{"wounds": 2}, {"wounds": 1}, {"wounds": 2}], on_critical=on_critical, reroll_hit=reroll)
    agrees(rule, figures_of(volley(4, again(d6, faces).map(attack), [2, 1, 2]), [2, 1, 2]))


@pytest.mark.parametrize(
    ("numbers", "chance"),
    [
        ({"hit": "1/3", "reroll_hit": "failures"}, F(5, 9)),
        ({"hit": "2d6 >= 9", "reroll_hit": "failures"}, 1 - F(26, 36) ** 2),
        ({"hit": "d20 + bonus >= 30", "bonus": 5, "critical": 19}, F(2, 20)),  # a critical always hits
        ({"hit": "2d20kh1 >= 11", "kill": 0, "on_critical": "wounds"}, F(39, 400)),
        ({"hit": "d100 <= 45", "kill": 0, "critical": 5, "on_critical": "wounds"}, F(5, 100)),
        ({"kill": "4+", "reroll_wound": "ones"}, F(7, 12)),
        ({"chain": "4+, 5+", "reroll_wound": "failures"}, F(3, 4) * F(5, 9)),
        ({"chart": {4: {4: "4+", 5: "5+"}, 5: {4: "3+", 5: "4+"}}, "toughness": 5, "reroll_wound": "ones"}, F(7, 18)),
        ({"save": "3+", "ap": -1, "reroll_save": "ones"}, 1 - F(7, 12)),
        ({"save": "3+", "ap": 4}, 1),
        ({"save": "d10 <= 5", "ap": 2}, F(7, 10)),
        ({"save": "2+", "ap": -4, "invulnerable": "4++"}, F(1, 2)),
        ({"save": "4+", "ap": -1, "cover": True, "cover_save": "6+", "cover_stacks": True}, F(2, 3) * F(5, 6)),
    ],
)
def test_one_attack(numbers, chance):
    assert bo.odds(SURE.using(**numbers), method="exact").mean().fraction == chance


def test_a_model_that_is_hit_and_unhurt_counts_once():
    """Two attacks: the second hits another model only if the first killed."""
    agrees(RULE.using(attacks=2, hit="1/2", kill="1/2"), {"enemy_hit": F(3, 4) + F(1, 4) * F(1, 2)})


def test_the_table_by_figure_follows_the_order_of_falling():
    table = bo.odds(SURE.using(attacks=2, kill="1/2", figures=bo.line(3))).by_figure()
    assert list(table["enemy_casualties"]) == [3 / 4, 1 / 4, 0]


def test_a_check_keeps_its_die_in_a_sweep_and_when_saved():
    rule = SURE.using(hit="3+", reroll_hit="ones")
    assert list(bo.sweep(rule, {"hit": ["2+", "4+"]}).frame["mean"]) == pytest.approx([35 / 36, 7 / 12])
    assert bo.odds(rule.using(hit=rule.numbers["hit"].value)).mean().fraction == F(7, 9)


@pytest.mark.parametrize(
    ("numbers", "message"),
    [
        ({"hit": "1/2", "critical": 6}, 'A critical needs a die to look at, but hit is "1/2". Write hit as one roll'),
        ({"hit": "d6 > d6", "on_critical": "wounds"}, "A critical needs a die"),
        ({"hit": "1/2", "reroll_hit": "ones"}, "reroll_hit of ones needs a die"),
        ({"hit": "2d6 >= 7", "reroll_hit": "ones"}, "2d6ro1 >= 7"),
        ({"hit": "d10 <= 5", "reroll_hit": "ones"}, "1 is not the worst"),
        ({"kill": "4+", "damage": 2}, "never be rolled. For a roll to wound before the damage, give it as chain"),
        ({"critical": 7}, "Give a face from 1 to 6"),
        ({"on_critical": "explodes"}, "wounds, extra_hit or no_save"),
        ({"save": "1/2", "ap": -1}, 'ap needs a die to look at, but save is "1/2"'),
        ({"attacks": "d6 - 2"}, r"max\(d6 - 2, 0\)"),
        ({"attacks": 1_001}, "from 0 to 1000"),
        ({"attacks": "2d6", "attackers": 100}, "1,200 attacks in all, past the limit of 1,000"),
        ({"damage": 1_001, "ward": "5+"}, "at most 1,000"),
        ({"figures": [{"side": "friend"}]}, "nobody to attack"),
    ],
)
def test_refusals(numbers, message):
    with pytest.raises(bo.RuleError, match=message):
        RULE.using(**numbers)


def test_ap_with_either_sign_is_no_better_stat_with_worse_odds():
    assert not bo.check(RULE.using(attacks=2, save="3+", ap=-1)).frame.size
