"""How a battle's units behave, on tables where the outcome can be worked out by eye."""

import math
from itertools import pairwise

import pytest
from answers import agrees
from battles import BOMB, LASER, battle, blue, exactly, game, places, red

GOAL = {"x": 0, "y": 0}
FOREVER = {"normal_roll": 1, "start_strength": 1, "armour": 20, "save_cap": 10}  # a fire that lasts, and hurts nobody


@pytest.mark.parametrize(
    ("carries", "killed"),
    [
        ("laser", 5),
        ("laser, lasers", 10),
        ("2 with laser", 2),
        ("dud, 2 with laser", 2),
        ("laser, 2 with dud", 3),
        ("laser, 2 with pistol", 5),  # out of range, so they fire the laser
        ("3 shots of laser", 3),
        ("none", 0),
    ],
)
def test_who_fires_what(carries, killed):
    weapons = [LASER, LASER | {"name": "dud", "kill": 0}, LASER | {"name": "pistol", "range": 4, "kill": 0}]
    assert exactly(battle(red(carries=carries), blue(models=20), weapons=weapons), "blue_lost") == killed


def test_a_supply_runs_out_and_throwers_give_up_their_shot():
    rule = battle(red(carries="laser; bomb x3"), blue(models=40), weapons=[LASER, BOMB | {"kill": 0}], turns=4)
    assert exactly(rule, "blue_lost") == 3 + 4 + 5 + 5


def test_a_fuse_of_0_goes_off_with_the_shooting_and_leaves_no_time_to_run():
    rule = battle(red(carries="1 bomb"), blue(on_grenade="run"), turns=2)
    assert (exactly(rule, "blue_lost"), places(rule)[1]) == (0, (0, 6))
    assert exactly(rule.using(**{"bomb.fuse": 0}, turns=1), "blue_lost") == 3
    assert exactly(rule.using(sequence="red_first"), "blue_lost") == 0


def test_range_shortens_with_the_move():
    weapons = [BOMB | {"range": 16, "range_advanced": 8, "range_double": 4, "fuse": 0}]
    for move, start, thrown in (0, -16, 3), (6, -14, 3), (6, -15, 0), (7, -12, 0), (7, -11, 3):
        rule = battle(red(start, 1, "1 bomb", orders="advance", move=move), blue(), weapons=weapons, objective=GOAL)
        assert exactly(rule, "blue_lost") == thrown


@pytest.mark.parametrize(("drops", "chance"), [("never", 0), ("random", 1 / 5), ("chosen", 1)])
def test_a_grenadier_who_is_shot_drops_the_grenade(drops, chance):
    """One of five is shot. The bomb then catches three of the four left, or else blue's lone model."""
    rule = battle(red(carries="1 bomb"), blue(0, 1, "1 shot of laser"), turns=2, drops=drops)
    agrees(rule, {"red_lost": 1 + 3 * chance, "blue_lost": 1 - chance})


def test_a_unit_keeps_the_pin_in():
    rule = battle(red(-2, 1, "1 bomb", base=1.5), blue(), turns=2)
    assert [exactly(rule.using(red_throws=habit), "red_lost") for habit in ("always", "when_safe", "never")] == [
        1,
        0,
        0,
    ]
    assert exactly(rule.using(red_throws="when_safe", **{"Reds.y": -3}), "blue_lost") == 3


def test_a_throw_at_the_objective_keeps_the_enemy_off_it():
    """Red throws when blue is a move away. Blue then walks onto the marker, or waits a turn."""
    rule = battle(red(carries="1 bomb", throws_at="objective"), blue(18, orders="advance"), objective=GOAL, turns=3)
    assert exactly(rule, "blue_lost") == 3
    wary = rule.using(blue_on_grenade="run")
    assert (exactly(wary, "blue_lost"), exactly(wary, "winner == draw"), places(wary)[1]) == (0, 1, (0, 6))


def test_an_incendiary_is_thrown_at_a_piece_unless_a_friend_is_in_it():
    wood = [{"name": "Wood", "x": 0, "y": 0, "size": 10, "terrain": "flammable"}]
    rule = battle(red(carries="1 bomb"), blue(30), weapons=[BOMB | {"incendiary": True}], pieces=wood, turns=2)
    agrees(rule.using(red_throws_at="wood"), {"burnt": 5 / 6})
    assert exactly(rule.using(red_throws_at="wood", **{"Reds.y": -4.5}), "burnt") == 0


def test_smoke_spoils_shots_while_it_lies():
    """It is thrown in the first turn, and lies in the second and third."""
    weapons = [LASER, BOMB | {"name": "smoke", "smoke": 2}]
    rule = battle(red(-12, 9, "1 smoke"), blue(0, 1, "laser"), weapons=weapons, turns=5, smoke_spoils="3/4")
    agrees(rule, {"red_lost": 3 + 2 / 4, "blue_lost": 0})
    teardrop = {"smoke.template_shape": "teardrop", "smoke.template": 8, "red_throws_at": "(3, -8)"}
    assert exactly(rule.using(**teardrop, wind="east"), "red_lost") == 5
    agrees(rule.using(**teardrop), {"red_lost": 5 - 2 * 3 / 4 / 2})


def test_a_flamer_is_laid_from_the_unit_that_fires_it():
    flamer = {"name": "flamer", "template": 8, "template_shape": "cone", "template_width": 2, "kill": 1}
    rule = battle(red(-7, 5, "1 with flamer"), blue(), weapons=[flamer])
    agrees(rule, {"blue_lost": 1, "red_lost": 0})
    assert exactly(rule.using(**{"Reds.y": -9}), "blue_lost") == 0


def test_pins_stop_a_move_and_silence_models():
    weapons = [LASER, BOMB | {"kill": 0, "pins": 2, "fuse": 0, "range": 30}]
    rule = battle(red(-20, 20, "1 bomb"), blue(0, 5, "laser", orders="close"), weapons=weapons, turns=2)
    assert (exactly(rule, "red_lost"), places(rule)[1]) == (5 + 3, (0, -6))


def test_walls_block_sight_slow_a_move_and_give_cover():
    wall = {"x1": -3, "y1": -4, "x2": 3, "y2": -4}
    rule = battle(red(-8, 3, "laser"), blue(), blue(-8, x=20, name="Far"), walls=[wall])
    assert game(rule)["left"] == [3, 5, 2]
    assert places(rule.using(red_orders="close"))[0] == (0, -5)
    agrees(rule.using(walls=[wall | {"gives": "half"}], cover_save="3+"), {"Blues.left": 4})
    agrees(rule.using(walls=[], pieces=[{"x": 0, "y": 0, "size": 2, "cover": True}]), {"Blues.left": 3})


def test_waypoints_come_before_orders():
    rule = battle(red(-8, orders="advance", waypoints="(6, -8); (6, 0)"), blue(20), objective=GOAL)
    assert [places(rule.using(turns=turns))[0] for turns in (1, 2, 3, 4)] == [(6, -8), (6, -2), (6, 0), (0, 0)]


def test_nobody_runs_off_the_table():
    assert places(battle(red(0, carries="1 bomb"), blue(7, on_grenade="run"), turns=2, table_depth=20))[1] == (0, 10)


@pytest.mark.parametrize("shape", [{"size": 6}, {"width": 6, "depth": 2}])
def test_going_round_a_fire(shape):
    fire = [{"x": 0, "y": -8, "alight": True} | shape]
    rule = battle(red(-15, orders="advance"), blue(30), objective=GOAL, pieces=fire, **FOREVER, fear=1)
    assert places(rule.using(red_on_fire="wait", turns=4))[0] == (0, -15)
    assert places(rule)[0] == (0, -13)
    path = [(0, -15), *(places(rule.using(red_on_fire="round", turns=turns))[0] for turns in (1, 2, 3))]
    assert [math.dist(*leg) for leg in pairwise(path[:3])] == pytest.approx([6, 6], abs=1e-5)
    assert path[3] == (0, 0)


@pytest.mark.parametrize(("shape", "edge"), [({"size": 6}, (0, 3.5)), ({"width": 4, "depth": 9}, (2.5, 0))])
def test_leaving_a_fire_and_coming_back_in_the_last_turn(shape, edge):
    rule = battle(red(-30), blue(in_fire="leave"), pieces=[GOAL | {"alight": True} | shape], **FOREVER, turns=3)
    stops_early = rule.adding(halt, after="morale")
    assert places(stops_early)[1] == edge
    assert math.dist(places(rule)[1], (0, 0)) == pytest.approx(math.hypot(*edge) - 2)


def halt(dice, n, s, unit):
    if s.turns_played == 2:
        unit.left = 0


def test_the_side_that_holds_more_objectives_wins_and_points_break_a_tie():
    objective = [{"name": "Hill", "x": 0, "y": 0}, {"name": "Mill", "x": 0, "y": -12}, {"name": "Ford", "x": 6, "y": 0}]
    units = red(-8, 9, "1 shot of laser", orders="advance"), blue(), blue(4, 1, name="Scout")
    rule = battle(*units, objective=objective)
    assert exactly(rule, "winner == draw") == 1
    assert exactly(rule.using(tie_break="points"), "winner == red") == 1
    scouting = {"Scout.orders": "advance", "Scout.goal": "ford"}
    assert exactly(rule.using(tie_break="points", **scouting), "winner == blue") == 1


def test_wounds_go_with_a_model_as_the_ranks_close():
    """A bomb wounds three of five, and the next fells them. The two at the ends then close up, unhurt."""
    rule = battle(red(carries="1 with bomb"), blue(wounds=2), weapons=[BOMB | {"fuse": 0}])
    assert [exactly(rule.using(turns=turns), "blue_lost") for turns in (1, 2, 3, 4)] == [0, 3, 3, 4]


def test_enemies_can_be_kept_apart():
    rule = battle(red(-5, orders="advance"), blue(5, orders="advance"), objective=GOAL, turns=3)
    assert places(rule) == [(0, 0), (0, 0)]
    assert places(rule.using(stand_off=2)) == [(0, -1), (0, 1)]
    assert places(rule.using(stand_off=2, turns=1, **{"Blues.y": 0})) == [(0, -2), (0, 0)]


def test_a_unit_can_walk_up_to_a_fire_that_stops_it():
    fire = [{"x": 0, "y": -8, "size": 4, "alight": True}]
    rule = battle(red(-15, orders="advance"), blue(30), objective=GOAL, pieces=fire)
    assert places(rule)[0] == (0, -15)
    assert -10.06 < places(rule.using(walk_up=True))[0][1] < -10


def test_a_dash_for_drift_is_no_scatter():
    weapons = [LASER | {"drift": "-"}, BOMB | {"hit": 0, "drift": "-", "fuse": 0}]
    agrees(battle(red(carries="1 bomb"), blue(), weapons=weapons, stand_off=1, walk_up=True), {"blue_lost": 3})


def test_a_unit_that_terrain_will_slow_does_not_wait_for_a_grenade():
    """From 8" short, with one move left after the wait, it needs 5", and a wood stops it after 4"."""
    rule = battle(
        red(-14, carries="1 bomb", orders="advance"),
        blue(),
        objective={"x": 0, "y": 0},
        turns=3,
        walk_up=True,
    )
    assert exactly(rule, "blue_lost") == 3
    assert exactly(rule.using(pieces=[{"x": 0, "y": 0, "size": 8}]), "blue_lost") == 0


@pytest.mark.parametrize(("x", "winner"), [(9, "red"), (9.5, "draw")])
def test_a_side_that_plays_well_grabs_an_objective_within_a_move(x, winner):
    rule = battle(red(), blue(20), objective={"x": x, "y": -8}, turns=2)
    assert exactly(rule, "winner == draw") == 1
    assert exactly(rule.playing_well(), f"winner == {winner}") == 1
    assert places(rule.using(red_at_end="grab"))[0] == (6 * (winner == "red"), -8)
