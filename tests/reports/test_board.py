"""One view of the board serves every output, whatever a rule calls its numbers."""

import pytest
import shapely
from matplotlib.figure import Figure
from pages import Page

import blastodds as bo
from blastodds.kernels.board import Board


class Raid(bo.Numbers):
    squad: bo.Figures = [{"x": 1, "y": 0, "base": 0}, {"x": 3, "y": 0, "base": 0, "side": "friend"}]  # noqa: RUF012
    mark_x: bo.Length = 1
    mark_y: bo.Length = 0
    burst: bo.Length = 1


class Toll(bo.State):
    felled: int = 0
    own_goals: int = 0
    skill_points: int = 0
    east: bo.Length = 0
    north: bo.Length = 0


def lob(dice, n, s):
    s.east, s.north = n.mark_x + 2 * (dice.d(4) == 1), n.mark_y


def fell(dice, n, s, figure):
    under = bo.caught(figure, s.east, s.north, n.burst)
    s.felled += under and figure.side == bo.Side.ENEMY
    s.own_goals += under and figure.side == bo.Side.FRIEND


NAMES = {"figures": "squad", "aim_x": "mark_x", "aim_y": "mark_y", "radius": "burst", "x": "east", "y": "north"}
NAMES |= {"enemy_casualties": "felled", "friendly_casualties": "own_goals"}
RAID = bo.Rule(Raid, Toll, lob, bo.each("squad", fell), board=NAMES)
BLAST = bo.load("generic.blast").using(hit=1, base=0, directions=4)


def words(result):
    ax = result.plot("board", ax=Figure(figsize=(7, 5)).add_subplot())
    return " | ".join(text.get_text() for text in (*ax.texts, *ax.get_legend().get_texts())).replace("\n", " ")


def test_a_rule_with_names_of_its_own_gets_its_board():
    result = bo.odds(RAID, method="exact")
    board = Board(result.rule)
    assert (board.aim, board.radius, [one.friend for one in board.figures]) == ((1, 0), 1, [False, True])
    assert list(result.by_figure()["own_goals"]) == [0, 0.25]
    assert all(part in words(result) for part in ("75", "25", "Template, 2 in across", "Friend", "it lands here 75"))


def test_harm_is_known_by_whole_names():
    assert Board(RAID).harm == (("felled",), ("own_goals",), ())
    assert Board(bo.Rule(Raid, Toll, lob)).harm.names == ()
    assert Board(bo.Rule(Raid, Toll, lob, board={"harm": ["skill_points"]})).harm == ((), (), ("skill_points",))
    harm = Board(bo.load("rpg.explosive")).harm
    assert (harm.enemy, harm.unsided) == (("enemy_casualties", "enemy_damage"), ("cover_damage", "object_damage"))


def test_no_blast_is_drawn_where_none_is_thrown():
    grenade = bo.load("warstrike.grenade").using(directions=4, figures=bo.line(2))
    thrown, shot = (bo.odds(grenade.using(declare=declare), method="exact") for declare in (True, False))
    assert "Template" in words(thrown)
    assert not any(part in words(shot) for part in ("Template", "Aim point", "Thrower", "lands"))


@pytest.mark.parametrize("shape", ["circle", "square", "teardrop", "cone", "fan"])
def test_the_outline_that_is_drawn_is_the_one_that_catches(shape):
    spots = [(x * 0.93 - 4.1, y * 0.87 - 4.2) for x in range(10) for y in range(10)]
    rule = BLAST.using(template=4, template_shape=shape, template_width=3, template_angle=70, template_facing=200)
    rule = rule.using(aim_x=0.5, kill=0, figures=[{"x": x, "y": y} for x, y in spots])
    outline = shapely.Polygon(Board(rule).aimed_template())
    inside = [outline.covers(shapely.Point(spot)) for spot in spots]
    assert any(inside)
    assert list(bo.odds(rule, method="exact").by_figure()["enemy_hit"]) == inside


def test_walls_and_cover_are_told_apart():
    rule = BLAST.using(template=9, figures="scale: 1\nc.e.e\n..h.w\n..x..")
    assert {wall.words for wall in Board(rule).walls} == {"Wall", "Wall, half cover"}
    assert Board(rule).thrower is None
    assert all(part in words(bo.odds(rule)) for part in ("In cover", "Wall, half cover"))


def test_the_page_shows_the_same_board(tmp_path):
    page = Page(bo.odds(RAID, method="exact").share(tmp_path / "page.html", controls=[]))
    (setting,) = page.settings.values()
    assert page.labels(setting) == ["75%", "25%"]
    assert [words for _, words in setting["scene"]["key"]][:3] == ["Enemy", "Friend", "Template, 2 in across"]


def test_all_that_is_in_the_pages_key_is_drawn(tmp_path):
    rule = BLAST.using(template=9, figures="scale: 1\nc.e.e\n..h.w\n..x..")
    page = Page(bo.odds(rule).share(tmp_path / "page.html", controls=[]))
    (setting,) = page.settings.values()
    looks = {(how.get("stroke"), how.get("stroke-dasharray")) for _, how, _ in page.elements(setting)}
    key = {words: (how.get("stroke"), how.get("stroke-dasharray")) for (_, how, _), words in setting["scene"]["key"]}
    assert {"In cover", "Wall", "Wall, half cover"} <= key.keys() and set(key.values()) <= looks
    assert list(key.values()).count(key["In cover"]) == 1


def test_a_lone_turn_has_its_row():
    assert list(bo.odds(BLAST).by_turn()["enemy_casualties"]) == [0.5]


def test_an_exact_rule_with_a_decision_gets_its_landings():
    class Careful(Toll):
        steadies: bool = bo.scratch(False)

    def throw(dice, n, s):
        s.east = n.mark_x + 2 * (dice.d(8 if s.steadies else 2) == 1)

    steps = bo.decide("steadies", by="you"), throw, bo.each("squad", fell)
    rule = bo.Rule(Raid, Careful, *steps, board=NAMES, wants={"you": "felled"})
    assert "it lands here 87.5%" in words(bo.odds(rule, method="exact"))  # 7 in 8, as it is best to steady
