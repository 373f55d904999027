"""generic.battle against a plain reference, against the rules whose steps it shares, and on bad input."""

import random

import pandas as pd
import plain_battle
import pytest
from answers import SIGMAS, agrees
from battles import BATTLE, BOMB, GRENADE, LASER, RIFLE, battle, blue, exactly, game, places, red
from openpyxl import Workbook

import blastodds as bo
from blastodds.cli.main import main

ARMED = "rifle, 3 grenade"
CORE = {
    "a rush": {
        "units": [red(-16, 9, ARMED, orders="advance"), blue(0, 7, ARMED, on_grenade="run")],
        "objective_radius": 3,
        "pieces": [],
        "turns": 5,
    },
    "a wood": {
        "units": [
            red(-15, 8, ARMED, x=-3, orders="close", on_grenade="run"),
            red(-17, 6, "rifle", x=8, name="Flank", orders="advance", on_fire="wait"),
            blue(1, 7, "rifle"),
            blue(12, 6, ARMED, x=9, name="Reserve", orders="close"),
        ],
        "objective_radius": 6,
        "pieces": [{"x": 0, "y": 0, "size": 6, "terrain": "flammable"}, {"x": 5, "y": -9, "size": 4, "alight": True}],
        "turns": 6,
    },
}


@pytest.mark.parametrize("table", CORE.values(), ids=CORE)
def test_the_core_agrees_with_a_plain_reference(table):
    numbers = table | {"weapons": [RIFLE, GRENADE | {"incendiary": True}], "objective": {"x": 0, "y": 0}}
    rng = random.Random(1)
    games = pd.DataFrame([plain_battle.play(rng, **numbers) for _ in range(3_000)]).astype(float)
    result = bo.odds(BATTLE.using(**numbers, morale="d10 <= 7"), method="simulate", trials=100_000)
    for measure, column in games.items():
        assert result.mean(measure).value == pytest.approx(column.mean(), abs=SIGMAS * column.sem() + 1e-3), measure


def distribution(name, outcome, most, **numbers):
    result = bo.odds(bo.load(name).using(**numbers), method="exact")
    return {f"blue_lost == {k}": result.chance(f"{outcome} == {k}").value for k in range(most + 1)}


DECK = [{"drift": 0}, {"drift": 2, "direction": 90}, {"count": 2, "drift": 3, "direction": 0}]
WALLS = [{"x1": 0.7, "y1": -1, "x2": 0.7, "y2": 3, "gives": "half"}, {"x1": -1, "y1": -2, "x2": -1, "y2": 3}]


@pytest.mark.parametrize(
    ("weapon", "target", "scene"),
    [
        ({"drift": "d3", "scatters": 2, "max_drift": 4, "dud": "1/6"}, {"save": "5+"}, {}),
        (
            {"shots": "d2", "template": 0.5, "drift": 1, "damage": "d3", "ap": -1},
            {"wounds": 2, "save": "4+", "ward": "6+"},
            {},
        ),
        ({"shots": 2, "scatter_deck": DECK, "partial": "4+", "template": "d2"}, {}, {}),
        (
            {"hit": 1, "template": 5, "damage_by_distance": {1: "d4", 2: "d2"}, "damage_rolled": "once"},
            {"wounds": 2},
            {},
        ),
        (
            {"shots": 2, "barrage": True, "drift": 1, "effect": {"1-3": "pinned", "4-6": "killed"}, "template": 1},
            {},
            {},
        ),
        ({"template_shape": "cone", "template": 4, "template_width": 5, "drift": 1}, {}, {"walls": WALLS}),
        ({"template_shape": "line", "drift": "d6", "max_drift_share": "1/8"}, {}, {}),
    ],
)
def test_one_throw_is_generic_blast(weapon, target, scene):
    weapon = {"template": 3, "directions": 4} | weapon
    expected = distribution("generic.blast", "enemy_casualties", 4, **weapon, **target, **scene, figures=bo.ranks(7))
    shell = weapon | {"name": "shell", "range": 12}
    agrees(battle(red(-12, 1, "1 shell"), blue(0, 7, **target), weapons=[shell], **scene), expected)


def test_ranging_in_is_generic_blast():
    weapon = {"template": 1, "directions": 4, "hit_by_turn": ["1/6", "1/3"], "stays_on": True, "drift": 5}
    expected = distribution("generic.blast", "enemy_casualties", 1, **weapon, turns=3, wounds=2)
    agrees(
        battle(red(-30, 1, "mortar"), blue(0, 1, wounds=2), weapons=[weapon | {"name": "mortar"}], turns=3), expected
    )


@pytest.mark.parametrize(
    ("weapon", "target"),
    [
        ({"attacks": "d3", "hit": "3+", "reroll_hit": "ones", "ap": -1}, {"save": "4+", "ward": "6+"}),
        ({"attacks": 2, "on_critical": "extra_hit, no_save", "damage": "d3"}, {"wounds": 2, "save": "3+"}),
        ({"chain": "d6 + strength > toughness + 3", "damage": 3, "spill": True}, {"wounds": 2, "toughness": 5}),
    ],
)
def test_one_volley_is_generic_attack(weapon, target):
    expected = distribution("generic.attack", "enemy_casualties", 4, **weapon, **target, attackers=3, models=4)
    agrees(battle(red(-12, 3, "gun"), blue(0, 4, **target), weapons=[weapon | {"name": "gun"}]), expected)


@pytest.mark.parametrize("reaction", ["stand", "dive", "push", "throw_back"])
def test_a_live_marker_is_warstrike_grenade(reaction):
    grenade = GRENADE | {"range": 16, "range_advanced": 8, "range_double": 4, "kill": "d10 <= 5 + 3 - toughness"}
    rule = battle(
        red(-8, 1, "1 grenade"),
        blue(0, 10, on_grenade=reaction, save="d10 <= armour"),
        weapons=[grenade | {"ap": 1}],
        turns=2,
    )
    figures = [bo.ranks(10), {"x": 0, "y": -8, "side": "friend"}]
    theirs = bo.odds(bo.load("warstrike.grenade").using(reaction=reaction, directions=8, figures=figures))
    expected = {f"blue_lost == {k}": theirs.chance(f"enemy_casualties == {k}").value for k in range(4)}
    agrees(
        rule.using(**{"Reds.save": "d10 <= armour"}), expected | {"red_lost": theirs.mean("friendly_casualties").value}
    )


@pytest.mark.parametrize("terrain", ["normal", "flammable"])
def test_standing_in_a_fire_is_burning_terrain_fire(terrain):
    numbers = {"turns": 3, "start_strength": 2, "goes_out": "doubles", "enclosed": True}
    expected = distribution(
        "burning_terrain.fire",
        "casualties",
        3,
        **numbers,
        terrain=terrain,
        start="alight",
        reroll_first=False,
        models=3,
    )
    pieces = [{"x": 0, "y": 0, "size": 4, "terrain": terrain, "alight": True}]
    agrees(battle(red(), blue(0, 3), pieces=pieces, **numbers), expected)


def test_fire_spreads_as_in_burning_terrain_spread():
    pieces = [{"x": 0, "y": 9, "size": 4, "alight": True, "fuel": 2}, {"x": 5, "y": 9, "width": 4, "depth": 2}]
    numbers = {"pieces": [*pieces, {"x": 10, "y": 9, "size": 4}], "turns": 3, "spread": "strength", "wind": "east"}
    theirs = bo.odds(bo.load("burning_terrain.spread").using(**numbers), method="exact")
    agrees(battle(red(), blue(), **numbers), {f"burnt == {k}": theirs.chance(f"burnt == {k}").value for k in (1, 2, 3)})


@pytest.mark.parametrize("sequence", ["together", "rolled"])
def test_a_mirrored_table_is_even(sequence):
    """With nearly everything switched on."""
    units = []
    for side, way in (red, -1), (blue, 1):
        habits = {"on_grenade": "throw_back", "in_fire": "leave", "orders": "advance", "on_fire": "round"}
        units += [side(15 * way, 7, "rifle, 2 grenade, 1 smoke", x=3, name=f"Left {way}", **habits)]
        habits = {"on_grenade": "run", "throws": "when_safe", "orders": "close", "wounds": 2}
        units += [side(13 * way, 4, "rifle, 3 grenade", x=-9, name=f"Right {way}", **habits)]
    pieces = [{"x": 0, "y": 0, "size": 4, "cover": True}]
    pieces += [{"x": 2, "y": 8 * way, "width": 4, "depth": 2, "alight": True} for way in (-1, 1)]
    weapons = [RIFLE, GRENADE | {"incendiary": True}, GRENADE | {"name": "smoke", "smoke": 2}]
    rule = battle(*units, weapons=weapons, turns=6, pieces=pieces, objective={"x": 0, "y": 0}, sequence=sequence)
    rule = rule.using(morale="4+", drops="random", tie_break="points")
    agrees(rule, {"(winner == red) - (winner == blue)": 0, "red_lost - blue_lost": 0}, exact=False)
    sample = bo.odds(rule, method="simulate", trials=100).sample(12)
    for trial in range(12):
        assert bo.explain(rule, trial=trial).outcomes["red_lost"] == sample["red_lost"][trial]


def test_a_designer_replaces_a_phase():
    def break_at_once(dice, n, s, unit):
        if unit.shaken:
            unit.left = 0

    rule = battle(red(-8, 1, "laser"), blue()).replacing("morale", break_at_once)
    agrees(rule, {"winner == red": 1, "blue_lost": 1})


def test_a_designer_adds_a_phase_with_numbers_and_fields():
    class Medics(bo.Numbers):
        medic: bo.Chance = "5+"

    class Patched(bo.State):
        patched_up: int = 0

    def first_aid(dice, n, s, unit):
        if 0 < unit.left < unit.models and dice.chance(n.medic):
            unit.left, s.patched_up = unit.left + 1, s.patched_up + 1

    rule = battle(red(-8, 1, "laser"), blue(), turns=2).extended(Medics, Patched).adding(first_aid, after="morale")
    agrees(rule.using(medic="1/2"), {"patched_up": 1, "Blues.left": 4})


def test_a_designer_adds_a_column():
    class Troop(bo.games.generic.Unit):
        fearless: bool = False

    class Troops(bo.Numbers):
        units: list[Troop]

    def flee(dice, n, s, unit):
        unit.left *= unit.fearless

    rule = battle(red(), blue()).extended(Troops).replacing("morale", flee)
    assert exactly(rule.using(**{"Blues.fearless": "yes"}), "winner == blue") == 1


TABLE = """
scale: 4in
. W B . .
. W W . x
. . . . .
F . . . h
. a R . .
W: flammable, cover, name Wood
a: waypoint
"""
UNITS = "Unit,Side,Models,Carries,Orders,Waypoints\nReds,red,5,rifle,advance,a\nBlues,blue,4,rifle,,\n"
WEAPONS = 'Weapon,Pts,Range,BS,AP,To kill,Template\nRifle,3,"24""",4+,-,5+,-\n'


def test_a_drawn_table_is_the_one_that_could_be_typed():
    drawn = BATTLE.using(table=TABLE, units=UNITS, weapons=WEAPONS)
    typed = battle(
        red(-8, 5, "rifle", orders="advance", waypoints="(-4, -8)"),
        blue(8, 4, "rifle"),
        weapons=[RIFLE | {"kill": "5+"}],
        turns=6,
        objective={"x": 8, "y": 4},
        pieces=[
            {"x": -2, "y": 6, "width": 8, "depth": 8, "terrain": "flammable", "cover": True},
            {"x": -8, "y": -4, "width": 4, "depth": 4, "terrain": "flammable", "alight": True},
        ],
        walls=[{"x1": 8 - x, "y1": -4 - y, "x2": 8 + x, "y2": -4 + y, "gives": "half"} for x, y in ((2, 0), (0, 2))],
    )
    for trial in range(5):
        assert places(drawn, trial) == places(typed, trial)
        assert bo.explain(drawn, trial=trial).outcomes == bo.explain(typed, trial=trial).outcomes
    assert game(drawn.using(table=drawn.numbers["table"].value)) == game(drawn)


def test_one_workbook_holds_it_all(tmp_path):
    book = Workbook()
    rows = [line.split() if ":" not in line else [line] for line in TABLE.strip().splitlines()]
    sheets = {"Table": rows, "Units": [line.split(",") for line in UNITS.splitlines()]}
    sheets["Weapons"] = [["Weapon", "Points", "Range", "Hit", "Kill"], ["Rifle", 3, '24"', "4+", "5+"]]
    for title, rows in sheets.items():
        for row in (sheet := book.create_sheet(title)) and rows:
            sheet.append(row)
    book.save(path := tmp_path / "game.xlsx")
    assert game(BATTLE.using(table=path, units=path, weapons=path)) == game(
        BATTLE.using(table=TABLE, units=UNITS, weapons=WEAPONS)
    )


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("red,0,-9,5,rifel,", r'units.csv, row 3: carries names "rifel", which no row of weapons defines.*"rifle"'),
        ("red,0,-9,5,2 rifle,", 'units.csv, row 3: carries has "2 rifle", which may count models or shots'),
        ("blue,0,-9,5,,", "units.csv: no row has a side of red"),
        ("red,0,-90,5,,", "units.csv, row 3: y is -90 in, off the table"),
        ("red,,-9,5,,", "units.csv, row 3 has no x"),
        ("red,1,-5,5,,", r"units.csv, row 3: x and y are \(1, -5\), inside walls, row 1"),
        ("red,0,-9,5,,advance", "units.csv, row 3: orders is advance, but there is no objective"),
        ("red,0,-9,101,,", "units.csv, row 3: models is .*from 0 to 100"),
        ("green,0,-9,5,,", "units.csv, row 3: side is .*red or blue"),
    ],
)
def test_a_bad_row_is_named_with_its_file_and_column(row, message, tmp_path):
    (path := tmp_path / "units.csv").write_text(f"side,x,y,models,carries,orders\nblue,0,0,5,rifle,\n{row}\n")
    with pytest.raises(bo.RuleError, match=message):
        BATTLE.using(units=path, walls=[{"x1": -3, "y1": -5, "x2": 3, "y2": -5}])


@pytest.mark.parametrize(
    ("numbers", "message"),
    [
        ({"blue_orders": "advance"}, "units, row 2 has no orders, and blue_orders is advance"),
        ({"table_depth": 24}, "units, row 1: y is -15 in, off the table, which reaches 12 in"),
        ({"units": [red(), blue(name="reds")]}, "row 2: name is .reds., as it is in units, row 1"),
        ({"weapons": [RIFLE, GRENADE, RIFLE]}, "weapons, row 3: name"),
        ({"weapons": [RIFLE | {"critical": 6}, GRENADE]}, "weapons, row 1: A critical needs a die"),
        ({"weapons": [RIFLE | {"fuse": 1}, GRENADE]}, "weapons, row 1: fuse is for a blast"),
        ({"pieces": [{"x": 0, "y": 0}]}, "pieces, row 1 needs either a size"),
        ({"Reds.waypoints": "Mill"}, 'row 1: waypoints names "Mill", which is no place'),
        ({"red_throws_at": "objective"}, "throws_at is objective, but there is none"),
        ({"blue_on_grenade": "throw_back", "can_throw_back": False}, "can_throw_back is no"),
        ({"table": "scale: 1\n. Q ."}, 'table, line 2, square 2 is "Q". Give it a line'),
        ({"table": "scale: 1\nR . R"}, "Reds is drawn a second time"),
        ({"units": [red(name=k) for k in range(41)]}, "41 rows, past a battle's limit of 40"),
        ({"units": [red(models=100, name=k) for k in range(7)]}, "700 models, past a battle's limit of 600"),
        ({"pieces": [{"x": 0, "y": 0, "size": 1}] * 61}, "limit of 60"),
    ],
)
def test_refusals(numbers, message):
    with pytest.raises(bo.RuleError, match=message):
        BATTLE.using(**numbers)


def test_all_shoot_at_once_unless_sides_take_turns():
    duel = battle(red(-8, 1, "laser"), blue(0, 1, "laser"), weapons=[LASER, BOMB])
    assert exactly(duel, "winner == draw") == 1
    assert exactly(duel.using(sequence="blue_first"), "winner == blue") == 1
    assert exactly(duel.using(sequence="rolled"), "winner == red") == 1 / 2


def test_a_digit_with_a_line_of_its_own_places_a_unit():
    units = [{"name": "1st", "side": "red"}, {"name": "2nd", "side": "blue"}]
    assert places(BATTLE.using(units=units, table="scale: 2in\n1: 1st\n2: 2nd\n. . 2\n. . .\n1 . .")) == [
        (-2, -2),
        (2, 2),
    ]
    with pytest.raises(bo.RuleError, match='add a line that starts "2:"'):
        BATTLE.using(units=units, table="scale: 2in\n1: 1st\n. . 2\n. x .\n1 . .")


def test_a_careful_flamer_holds_its_fire_for_a_friend():
    flamer = {"name": "flamer", "template": 8, "template_shape": "teardrop", "template_width": 3, "kill": 1}
    rule = battle(red(-6, 1, "flamer", throws="when_safe"), blue(models=1), red(-3, 1, name="Pals"), weapons=[flamer])
    assert exactly(rule, "blue_lost") == 0
    assert exactly(rule.using(**{"Pals.x": 5}), "blue_lost") == 1


def test_the_command_tells_a_game_of_a_study_s_variant(tmp_path, capsys):
    text = 'rule = "generic.battle"\ntrials = 100\n[[variant]]\nlabel = "A"\n[[variant]]\nlabel = "B"\n'
    (tmp_path / "a.toml").write_text(text + 'numbers = { "Reds.models" = 3 }', encoding="utf-8")
    main(["explain", str(tmp_path / "a.toml"), "--variant", "B"])
    assert "Red: Reds (3). Blue: Blues (8)." in capsys.readouterr().out


def test_weapons_saved_by_pandas_are_read(tmp_path):
    pd.DataFrame([RIFLE, GRENADE]).to_csv(path := tmp_path / "weapons.csv", index=False)
    assert ",3.0," in path.read_text()
    assert game(BATTLE.using(weapons=path)) == game(BATTLE.using(weapons=[RIFLE, GRENADE]))
