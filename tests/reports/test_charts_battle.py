"""A battle's pictures show what was played, and reach every output."""

import numpy as np
import pytest
from matplotlib import pyplot
from pages import Page
from PIL import Image
from pypdf import PdfReader

import blastodds as bo
from blastodds.analysis.results.battle_survey import game_of, survey_of
from blastodds.reports.charts import drawing
from blastodds.reports.scene import battle_game, battle_survey, svg
from blastodds.reports.scene.shapes import Marks, Paths
from tests.battles import FARM, battle, blue, red

KINDS = "stacked", "board", "battle_turns", "sample_game"
RED, BLUE, BLAST = "#c1272d", "#0072b2", "#fff3b0"
# Reds walk from y = -12 to -6 and throw. In turn 2 the bomb kills the middle three of Blues, at (0, 0).
CERTAIN = battle(red(-12, carries="1 bomb", orders="close"), blue(), turns=2)


def odds(rule, **how):
    return bo.odds(rule, method="simulate", trials=2_048, **how)


def drawn(thing, kind=None, **options):
    ax = thing.plot(kind, **options)
    pyplot.close(ax.figure)
    return ax


def texts(ax):
    return [text.get_text() for text in ax.texts]


def marks(scene, symbol):
    found = (shape for shape in scene.shapes if isinstance(shape, Marks) and shape.symbol == symbol)
    return [tuple(point) for shape in found for point in shape.points.round(6).tolist()]


def test_the_survey_follows_the_trials_of_the_result():
    result = odds(FARM, seed=5)
    survey, ends = survey_of(result), result.sample(2_048, ["red_lost", "blue_lost", "burnt"])
    assert survey.fallen.sum(axis=(0, 2)).tolist() == (ends.red_lost + ends.blue_lost).tolist()
    assert survey.has_burnt.sum(axis=1).tolist() == ends.burnt.tolist()
    for trial in 0, 1, 300:
        game = game_of(result, trial)
        assert game.fields["left"] == bo.explain(FARM, trial=trial, seed=5).state["left"]
        for number, turn in enumerate(game.turns, 1):  # Python's game, against the kernel's
            assert survey.left[number, trial].tolist() == turn.end["left"]
            assert survey.at[number, trial].imag == pytest.approx(turn.end["north"])


def test_the_table_marks_the_path_and_where_men_fall():
    scene = battle_survey.overview(odds(CERTAIN), svg.PAGE)
    assert marks(scene, "o") == [(0, -6)]
    assert marks(scene, "X") == [(0, 0)]
    assert "Models fall; largest 3 a game" in [entry.words for entry in scene.key]


def test_a_turn_of_a_game_has_the_template_and_the_fallen_to_scale():
    scene = battle_game.replay(odds(CERTAIN), svg.PAGE, turns=2)
    assert sorted(marks(scene, "X")) == [(-1.5, 0), (0, 0), (1.5, 0)]
    (blast,) = (shape for shape in scene.shapes if isinstance(shape, Paths) and shape.look.fill == BLAST)
    assert np.hypot(*blast.paths[0].T) == pytest.approx(1.5)
    models = {shape.look.fill: len(shape.paths) for shape in scene.shapes if isinstance(shape, Paths)}
    assert (models[RED], models[BLUE]) == (5, 2)


def test_the_chance_of_fire_is_written_on_the_piece():
    # A fire in normal terrain goes out when d6 - d6 is below 0, so 21 in 36, or about 60%, are alight after a turn.
    result = odds(battle(red(), blue(), pieces=[{"x": 9, "y": -4, "size": 6, "alight": True}]))
    assert "60%" in texts(drawn(result, "battle_turns"))
    assert "100%" in texts(drawn(result, "board"))


def test_a_strip_stops_when_the_game_does():
    result = odds(battle(red(carries="laser"), blue(), turns=6))
    assert [text for text in texts(drawn(result, "sample_game")) if "Turn" in text] == ["Turn 1: 5 v 0"]
    with pytest.raises(bo.RuleError, match="A turn in turns"):
        drawn(result, "sample_game", turns=[2])


def test_a_gif_has_the_start_each_turn_and_the_result(tmp_path):
    with Image.open(odds(CERTAIN).save(tmp_path / "game.gif")) as gif:
        assert gif.n_frames == 4


def test_the_page_gets_the_table(tmp_path):
    page = Page(odds(FARM).share(tmp_path / "page.html", controls=[], trials=2_048))
    (setting,) = page.settings.values()
    assert setting["scene"]["title"] == "How the battle tends to go"
    assert {"Barn", "Guard", "Mill"} <= set(page.labels(setting))


def test_even_a_lone_battle_opens_with_who_wins():
    assert [text.get_text() for text in drawn(odds(FARM)).get_legend().get_texts()] == ["red", "blue", "draw"]


class Band(bo.Choice):
    ORCS, ELVES = range(2)


class Warband(bo.Row):
    name: str
    side: Band


class Raid(bo.Numbers):
    bands: list[Warband] = [{"name": "Grunts", "side": "orcs"}, {"name": "Archers", "side": "elves"}]  # noqa: RUF012


class Raiding(bo.State):
    slain: int = 0
    across: list[float] = bo.per("bands", 0.0)
    along: list[float] = bo.per("bands", 0.0)
    warriors: list[int] = bo.per("bands", 4)


def charge(dice, n, s, band):
    band.across += 5.0 * (1 - band.index)
    band.warriors -= band.index


ROLES = {"units": "bands", "unit_x": "across", "unit_y": "along", "left": "warriors"}


def test_a_designers_own_game_is_drawn_and_told_by_the_roles_that_it_declares():
    steps = bo.repeat(bo.each("bands", charge), times=2)
    rule = bo.Rule(Raid, Raiding, steps, board=ROLES)
    assert 'Grunts moved 5" east.\n  Charge killed 1 of Archers (3 left).' in str(bo.explain(rule))
    for kind in KINDS[1:]:
        drawn(odds(rule), kind)
    assert "Turn 2: 4 v 2" in texts(drawn(odds(rule), "sample_game"))
    assert "board" not in drawing.kinds(odds(bo.Rule(Raid, Raiding, steps)))


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        ({"units": "bands"}, 'needs "unit_x" too'),
        (ROLES | {"left": "slain"}, 'made by per."bands".'),
        (ROLES | {"heat": "warriors"}, 'needs "pieces" too'),
    ],
)
def test_roles_that_do_not_fit_are_refused(roles, message):
    with pytest.raises(bo.RuleError, match=message):
        bo.Rule(Raid, Raiding, bo.each("bands", charge), board=roles)


class Feints(Raid):
    attack: int = 0
    guard: int = 0


def feint(dice, n, s, band):
    band.across = float(n.guard if band.index else n.attack)
    s.slain = int(n.attack != n.guard)


def test_sides_that_mix_their_picks_are_drawn_by_their_shares():
    rule = bo.Rule(Feints, Raiding, bo.repeat(bo.each("bands", feint), times=1), board=ROLES)
    rule = rule.wanting(orcs="slain", elves="-slain").picking("orcs", attack=[0, 9])
    result = bo.odds(rule.picking("elves", blind=True, guard=[0, 9]))
    assert survey_of(result).at[1].real.mean(axis=0).tolist() == [4.5, 4.5]  # matching pennies: each half the time
    for trial in range(6):
        assert game_of(result, trial).fields["across"] == bo.explain(result.rule, trial=trial).state["across"]


def test_the_pdf_of_a_worth_has_the_table_and_the_sheets(tmp_path):
    rule = battle(red(carries="rifle"), blue(carries="rifle"), turns=2)
    found = bo.worth(rule, {"Reds.carries": "laser"}, "blue_lost", in_terms_of="Reds.models", trials=500)
    pages = PdfReader(found.report(tmp_path / "a.pdf", sections=["board", "numbers"])).pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert "With the change: how the battle tends to go" in text
    assert "laser hit 1, kill 1" in text
    assert "game's rules" not in text
