"""A weapon's whole profile, against icepool, hand working and a brute force that plays shot after shot."""

import math
from collections import Counter
from fractions import Fraction as F

import icepool
import pytest
from answers import agrees
from shapely import LineString

import blastodds as bo

RULE = bo.load("generic.blast")
SURE = RULE.using(hit=1, directions=4)
WAYS = (0, 1), (1, 0), (0, -1), (-1, 0)
TABLE = {"roll": "2d6", "rows": {"2-5": "pinned", "6-8": "wounded", "9+": "killed"}}


@pytest.mark.parametrize("rolled", ["once", "each"])
def test_a_fireball(rolled):
    damage, passes = 8 @ icepool.d6, icepool.d20 + 2 >= 15

    def falls(roll):
        return passes.map(lambda saved: int((roll // 2 if saved else roll) >= 22))

    dead = damage.map(lambda roll: 6 @ falls(roll)) if rolled == "once" else 6 @ damage.map(falls)
    rule = SURE.using(template=40, figures=bo.line(6), wounds=22, damage="8d6", damage_rolled=rolled)
    rule = rule.using(save=F(8, 20), on_save="half")
    agrees(rule, {f"enemy_casualties == {k}": dead.probability(k) for k in (0, 3, 6)})


def test_damage_adds_up_and_is_never_negative():
    total = (3 @ (icepool.d6 >= 5).if_else(0, (icepool.d6 - 2).clip(0, None))).clip(0, 5)
    expected = {"enemy_casualties": total.probability(5), "enemy_damage": total.mean(), "enemy_hit": 1}
    expected["enemy_wounded"] = 1 - total.probability(0) - total.probability(5)
    for volleys in {"shots": 3}, {"turns": 3}:
        agrees(SURE.using(wounds=5, damage="d6 - 2", save="1/3", **volleys), expected)


def test_without_damage_a_kill_takes_one_wound():
    agrees(SURE.using(shots=3, wounds=2), {"enemy_casualties": 1 / 2, "enemy_wounded": 3 / 8, "enemy_damage": 11 / 8})
    agrees(SURE.using(save="1/3", on_save="half"), {"enemy_casualties": 1 / 3, "enemy_damage": 1 / 3})
    table = {"1-2": "unhurt", "3-4": "pinned", "5-6": "killed"}
    expected = {"enemy_casualties": 1 / 9, "enemy_wounded": 4 / 9, "enemy_pinned": 3 / 9}
    agrees(SURE.using(turns=2, wounds=2, effect=table), expected)


def test_a_figure_may_have_its_own_profile():
    figures = [
        {"x": 0, "y": 0, "wounds": 3},
        {"x": 1, "y": 0, "save": "1/2", "on_save": "half"},
        {"x": 0, "y": 1, "side": "friend", "damage": 2, "save": "none"},
    ]
    rule = SURE.using(figures=figures, damage="d4", wounds=2, save="1/4")
    agrees(rule, {"enemy_casualties": 3 / 4 * 2 / 4 + (3 / 4 + 1 / 4) / 2, "friendly_casualties": 1})


@pytest.mark.parametrize(
    ("stays_on", "by_turn"), [(False, [F(1, 6), F(1, 2), F(5, 6)]), (True, [F(1, 6), F(11, 18), F(67, 54)])]
)
def test_ranging_in_turn_by_turn(stays_on, by_turn):
    rule = SURE.using(turns=3, hit_by_turn=["1/6", "1/3"], stays_on=stays_on, drift="d6 + 6", kill=1)
    table = bo.odds(rule, method="exact").by_turn()
    assert list(table["on_target"]) == pytest.approx(by_turn)
    assert list(table["enemy_casualties"]) == pytest.approx([1 / 6, 4 / 9, 17 / 27])


def test_pins_are_rolled_for_each_shot_that_catches_a_side():
    pins = 3 @ icepool.coin(1, 2).if_else(icepool.d3, 0)
    figures = [bo.line(2), {"x": 0, "y": -6, "side": "friend"}]
    rule = SURE.using(hit="1/2", drift=6, shots=3, pins="d3", figures=figures)
    agrees(rule, {"enemy_pins": pins.mean(), "enemy_pins >= 4": pins.probability(">=", 4), "friendly_pins": 3 / 4})


def test_a_barrage_on_a_grid_follows_its_first_shot():
    """It is back on the aim in 1 case of 6."""
    rule = RULE.using(board="hex", hit=0, drift=1, template=1, shots=3, barrage=True)
    agrees(rule, {"on_target": 2 / 6, "enemy_hit": 11 / 36})


def test_aiming_by_column_and_row():
    figures = [{"column": 11, "row": 10}, {"column": 10, "row": 10, "side": "friend"}]
    rule = RULE.using(board="hex_odd_columns", hit=1, template=1, figures=figures, aim_column=11, aim_row=10)
    agrees(rule, {"enemy_hit": 1, "friendly_hit": 0})


FIGURES = [(0, 0, 2), (2, 0.3, 3), (0.2, -2, 1)]  # x, y and wounds; the last is a friend, who stands in cover
WALLS = [((1, -1), (1, 1.5), "half"), ((-1.5, -1.1), (3, -1.1), "full")]


def landings(start, stays, drift):
    yield start, stays
    for east, north in WAYS:
        yield (start[0] + drift * east, start[1] + drift * north), (1 - stays) / 4


def blows(at, figure, rolls, stacks):
    """The damage that one shot does to one figure, or None if it is not caught."""
    x, y, _ = figure
    crossed = {gives for *ends, gives in WALLS if LineString([at, (x, y)]).crosses(LineString(ends))}
    if math.dist(at, (x, y)) > 2.5 or "full" in crossed:
        return {None: 1}
    saves = F(1, 4) if not crossed and figure != FIGURES[-1] else F(5, 8) if stacks else F(1, 2)
    found = Counter()
    for roll in rolls:
        found[roll // 2] += saves / len(rolls)
        found[roll] += (1 - saves) / len(rolls)
    return found


def after_shot(lost, at, once, stacks):
    for rolls in [(1,), (2,)] if once else [(1, 2)]:
        fates = {(): F(1, 2) if once else 1}
        for figure, before in zip(FIGURES, lost, strict=True):
            new = Counter()
            for blow, chance in blows(at, figure, rolls, stacks).items():
                now = before if blow is None else min((before or 0) + blow, figure[2])
                new.update({(*others, now): so_far * chance for others, so_far in fates.items()})
            fates = new
        yield from fates.items()


def brute_force(turns, barrage, once, stacks):
    """The chance of each list of wounds lost, with the shots on target."""
    states = {((None,) * 3, 0, False, None): F(1)}
    for turn in range(turns):
        states_by_lock = {(state, state[2]): chance for state, chance in states.items()}
        for shot in range(2):
            new = Counter()
            for ((lost, on, found, first), locked), chance in states_by_lock.items():
                follows = barrage and shot > 0
                aimed = 1 if locked else [F(1, 3), F(1, 2)][turn]
                for at, lands in landings(first, F(1, 5), 1.5) if follows else landings((0, 0), F(aimed), 2):
                    finds = found or (at == (0, 0) and not follows)
                    keeps = at if barrage and shot == 0 else None
                    for now, share in after_shot(lost, at, once, stacks):
                        new[(now, on + (at == (0, 0)), finds, keeps), locked] += chance * lands * share
            states_by_lock = new
        states = Counter()
        for (state, _), chance in states_by_lock.items():
            states[state] += chance
    return states


@pytest.mark.parametrize(
    ("turns", "barrage", "once", "stacks"), [(1, True, True, False), (1, False, False, True), (2, True, False, False)]
)
def test_everything_at_once_agrees_with_a_brute_force(turns, barrage, once, stacks):
    expected = Counter()
    for ((first, second, friend), on, _, _), chance in brute_force(turns, barrage, once, stacks).items():
        dead = (first == 2) + (second == 3)
        outcomes = {
            "on_target": on,
            "enemy_hit": (first is not None) + (second is not None),
            "enemy_casualties": dead,
            "enemy_casualties == 2": dead == 2,
            "enemy_wounded": bool(first) + bool(second) - dead,
            "enemy_damage": (first or 0) + (second or 0),
            "friendly_hit": friend is not None,
            "friendly_damage": friend or 0,
            "friendly_casualties > enemy_casualties": (friend or 0) > dead,
        }
        expected.update({name: value * chance for name, value in outcomes.items()})
    figures = [{"x": x, "y": y, "wounds": wounds} for x, y, wounds in FIGURES]
    figures[-1] |= {"side": "friend", "cover": True}
    walls = [{"x1": a[0], "y1": a[1], "x2": b[0], "y2": b[1], "gives": gives} for a, b, gives in WALLS]
    rule = RULE.using(figures=figures, walls=walls, base=0, template=5, directions=4, drift=5, drift_step=0.5)
    rule = rule.using(reduce=0.5, shots=2, turns=turns, hit_by_turn=["1/3", "1/2"], stays_on=True)
    rule = rule.using(barrage=barrage, barrage_hit="1/5", barrage_drift=3)
    rule = rule.using(damage="d2", damage_rolled="once" if once else "each", on_save="half")
    agrees(rule.using(save="1/4", cover_save="1/2", cover_stacks=stacks), expected)


@pytest.mark.parametrize(
    ("numbers", "message"),
    [
        ({"damage": "d6", "effect": TABLE}, "effect and damage are both set"),
        ({"wounds": 0}, "wounds is 0"),
        ({"figures": [{"x": 0, "y": 0, "wounds": 0}]}, "row 1: wounds is 0"),
        ({"figures": [{"x": 0, "y": 0, "damage": 2}]}, "row 1 has a damage of 2, and the rule of none"),
        ({"figures": [{"x": 0, "y": 0, "damage": 2}], "damage": 3, "damage_rolled": "once"}, "cannot be once"),
        ({"figures": [{"x": 0, "y": 0, "kill": 1}], "damage": 1}, "row 1 has a kill"),
        ({"walls": [{"x1": 1, "y1": 1, "x2": 1, "y2": 1}]}, "row 1 has both ends"),
        ({"aim_column": 1, "aim_row": 1}, "board is open"),
        ({"aim_column": 1, "board": "hex"}, "an aim_column and an aim_row"),
        ({"aim_column": 1, "aim_row": 1, "aim_x": 2, "board": "hex"}, "an aim_column and an aim_row"),
        ({"pins": 1, "shots": 100, "figures": bo.ranks(101)}, "100 times 101"),
    ],
)
def test_refusals(numbers, message):
    with pytest.raises(bo.RuleError, match=message):
        RULE.using(**numbers)
