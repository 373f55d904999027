"""A battle's report is held to the roll-by-roll listing of the same trial, and to games whose course is certain."""

import math
import re
from collections import Counter

import pytest

import blastodds as bo
from tests.battles import BOMB, FARM, GRENADE, LASER, battle, blue, red

COMPASS = ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"]


def report(rule, trial=0):
    """Its lines, each on one line."""
    return re.sub(r"\n {4}", " ", str(bo.explain(rule, trial=trial)))


def listed_turns(rule, trial):
    """The fields after each turn, by the listing alone; and the steps that it says were run in each."""
    fields, ends, steps = Counter(), {}, {}
    for line in str(bo.explain(rule, trial=trial, rolls=True)).splitlines()[1:-1]:
        turn = int(found[1]) if (found := re.match(r"  turn (\d+),", line)) else 0 if not steps.keys() - {0} else None
        fields = Counter(fields)
        for name, value in re.findall(r"(\w+\[[^\]]+\]) = (-?[\d.]+)", line):
            fields[name] = float(value)
        if turn is not None:
            ends[turn] = fields
            steps.setdefault(turn, []).append(line)
    return ends, steps


def told_dead(text, name):
    shot = re.findall(rf"shot at {name} and killed (?:the last )?(\d+|model)", text)
    other = re.findall(rf"(\d+|last) of {name}", text)
    return sum(int(count) if count.isdigit() else 1 for count in shot + other)


@pytest.mark.parametrize("trial", range(12))
def test_every_turn_of_a_report_agrees_with_the_rolls(trial):
    text, (ends, steps) = report(FARM, trial), listed_turns(FARM, trial)
    turns = dict(re.findall(r"\nTurn (\d+)((?:\n  .*)+)", text))
    assert len(turns) >= 3
    for turn in range(1, max(ends) + 1):
        said, old, new, rolls = turns.get(str(turn), ""), ends[turn - 1], ends[turn], "\n".join(steps[turn])
        sentences = re.split(r"\.(?:\s+|$)", said)
        for name in "Rifles", "Pioneers", "Tubes", "Guard", "Militia":
            left, fled, east, north = (
                new[key] - old[key] for key in (f"{f}[{name}]" for f in ("left", "fled", "east", "north"))
            )
            assert told_dead(said, name) == -left - fled
            own = [
                one for one in sentences if name in re.split(r" (?:moved|ran|shot|broke|passed|threw|aimed) ", one)[0]
            ]
            assert any(one.endswith("broke and fled") for one in own) == bool(fled)
            assert any(one.endswith("morale check") for one in own) == bool(
                re.search(rf"{name}, morale: .* comes up", rolls)
            )
            assert any(" shot at " in one for one in own) == bool(re.search(rf"{name}: [\w ]+, shoot: a", rolls))
            moves = [found for one in own for found in re.findall(r'(?:moved|ran) ([\d.]+)" ([a-z-]+)', one)]
            assert len(moves) == bool(east or north)
            for far, way in moves:
                assert float(far) == pytest.approx(math.hypot(east, north), abs=0.051)
                assert (
                    math.cos(math.atan2(east, north) - COMPASS.index(way) * math.pi / 4) > math.cos(math.pi / 8) - 1e-3
                )
        blasts = re.findall(r"(A|\d+) [a-z ]+ (?:from \w+|that \w+ threw back) (?:landed|went off)", said)
        assert sum(1 if count == "A" else int(count) for count in blasts) == len(re.findall(r", land: ", rolls))
        assert bool(re.search(r"(setting|hold in) [^.]*Barn", said)) == bool("has_burnt[Barn] = yes" in rolls)
    winner = bo.explain(FARM, trial=trial).outcomes["winner"]
    assert re.search(rf"\n{['Red won', 'Blue won', 'A draw'][winner]}", text)


def test_a_certain_game_is_told_in_full():
    # Reds reach 6" from Blues and throw. Blues run 6", clear of the blast and off the objective, which Reds then take.
    units = red(-12, carries="1 bomb", orders="advance"), blue(on_grenade="run", move=6)
    rule = battle(*units, turns=3, objective={"x": 0, "y": 0}, objective_radius=1)
    assert report(rule).splitlines()[1:] == [
        "Red: Reds (5). Blue: Blues (5).",
        "Turn 1",
        '  Reds moved 6" north.',
        "  Reds threw a bomb at Blues.",
        "Turn 2",
        '  Blues ran 6" north from the bomb, off the objective.',
        "  A bomb from Reds landed on the mark, killing nobody.",
        "Turn 3",
        '  Reds moved 6" north, onto the objective. Blues moved 6" south, onto the objective.',
        "A draw. Nobody held the objective (5 models to 5).",
        "Red has left: Reds (5). Blue has left: Blues (5).",
    ]


def test_a_scatter_is_told_as_it_fell():
    rule = battle(red(carries="1 grenade"), blue(), weapons=[GRENADE | {"hit": 0}], turns=2)
    for trial in range(8):
        state = bo.explain(rule, trial=trial).state
        way = COMPASS[round(math.atan2(state["blast_x"], state["blast_y"]) / (math.pi / 4))]
        assert f'landed 3" {way} of the mark' in report(rule, trial)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (
            battle(red(-6, carries="1 bomb"), blue(on_grenade="throw_back"), turns=2),
            "A bomb that Blues threw back landed on the mark, killing 3 of Reds (2 left).",
        ),
        (
            battle(red(carries="1 bomb"), blue(on_grenade="dive"), turns=2, leadership=1),
            "Blues had a model dive on a bomb.",
        ),
        (
            battle(red(carries="1 bomb"), blue(models=1, carries="laser"), turns=2, drops="chosen"),
            "Reds dropped a bomb in their own ranks.",
        ),
        (
            battle(red(carries="1 bomb"), blue(), weapons=[BOMB | {"dud": 1}], turns=2),
            "A bomb from Reds failed to go off.",
        ),
        (
            battle(red(models=3, carries="laser"), blue(), morale=0),
            "Blues broke and fled.\nRed won: blue had nobody left",
        ),
        (
            battle(red(models=1, carries="laser"), blue(points=2), tie_break="points"),
            "Red won, having lost 0 points to the enemy’s 2.",
        ),
        (battle(red(), blue(), turns=4), "Turns 1 to 4: nothing happened.\nA draw: neither side was driven off"),
        (battle(red(carries="laser"), blue(carries="laser")), "A draw: red and blue had nobody left on the table."),
    ],
)
def test_it_says(rule, words):
    assert words in report(rule)


def snipers(dice, n, s, unit):
    unit.left -= unit.name == "Blues"


def first_aid(dice, n, s, unit):
    unit.left += unit.left < unit.models


def blue_always_wins(dice, n, s):
    s.winner = 1


def test_a_designers_own_phases_are_told_by_name():
    rule = battle(red(), blue()).adding(snipers, first_aid, after="morale")
    assert "Snipers killed 1 of Blues (4 left). First aid: Blues gained 1 (now 5)." in report(rule)


def test_no_reason_is_given_for_a_win_that_the_table_does_not_explain():
    rule = battle(red(carries="laser"), blue(), weapons=[LASER]).replacing("victory", blue_always_wins)
    assert "\nBlue won.\n" in report(rule)


def test_a_post_says_who_fights():
    post = bo.odds(battle(red(carries="rifle, 2 bomb", orders="close"), blue(models=1)), trials=100).answer("text")
    assert "Red has Reds (5 models; rifle, 2 bomb; closing in). Blue has Blues (1 model)." in " ".join(post.split())
