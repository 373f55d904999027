"""A cell of a table is a number. Each model of a unit fires one shot, so a unit's mean hits are models × chance."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import blastodds as bo
from blastodds.cli.main import main

SOURCE = """
import blastodds as bo

class Unit(bo.Row):
    name: str
    models: int = bo.stated(1, low=0, high=12)
    hit: bo.Chance

class Army(bo.Numbers):
    hit: bo.Chance = "1/2"
    units: list[Unit] = [{"name": "Reds", "models": 4}, {"name": "Old guard", "models": 2, "hit": "1/4"}]

class Volley(bo.State):
    hits: int = 0
    scored: list[int] = bo.per("units")
    missed: list[bool] = bo.per("units", False)

def fire(dice, n, s, unit):
    for _ in range(unit.models):
        s.scored[unit.index] += dice.chance(unit.hit)
    s.missed[unit.index] = s.scored[unit.index] == 0
    s.hits += s.scored[unit.index]

volley = bo.Rule(Army, Volley, bo.each("units", fire))
"""
BLAST = bo.load("generic.blast").using(hit=1, directions=4)


@pytest.fixture
def rule(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("army.py").write_text(SOURCE)
    return bo.load("army.py")


def mean(rule, measure=None):
    return bo.odds(rule).mean(measure).fraction


def test_a_cell_is_read_and_set(rule):
    assert [rule.numbers[name].value for name in ("Reds.models", "reds.hit", "Old guard.hit")] == [4, "1/2", "1/4"]
    changed = rule.using(**{"Reds.models": 6, "Old guard.hit": "2+"})
    assert mean(changed) == 3 + Fraction(10, 6)
    assert changed.numbers["units"].value[0] == {"name": "Reds", "models": 6}
    assert mean(rule.using(Reds={"models": 0})) == Fraction(1, 2)
    assert mean(rule.using(**{"Blues.models": 8}, units="name,models\nBlues,1")) == 4
    assert mean(rule) == Fraction(5, 2)


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("Redz.models", 3, 'no row called "Redz". Did you mean "Reds"'),
        ("Reds.modles", 3, 'Did you mean "models"'),
        ("Reds.models", 13, "from 0 to 12"),
    ],
)
def test_a_slip_is_refused(rule, name, value, advice):
    for ask in lambda: rule.using(**{name: value}), lambda: bo.sweep(rule, {name: [value]}):
        with pytest.raises(bo.RuleError, match=advice):
            ask()


def test_rows_that_share_a_name(rule):
    assert mean(rule.using(units="name,models\nA,1\nA,1\nB,2").using(**{"A.models": 3})) == 4
    with pytest.raises(bo.RuleError, match="Several rows"):
        rule.using(units="name,models\nA,1\nA,2").using(**{"A.models": 3})


def test_every_question_takes_a_cell(rule):
    swept = bo.sweep(rule, {"Reds.models": "2..4"})
    assert swept.frame["mean"].tolist() == [1.5, 2, 2.5]
    assert "Reds’ models" in swept.answer()
    assert dict(bo.solve(rule, "hits", target=4, vary="Reds.models").best) == {"Reds.models": 7}
    assert dict(bo.tune(rule, {"Reds.models": None}, {"hits": "5..5.2"}).best) == {"Reds.models": 9}
    assert bo.sensitivity(rule, numbers=["Old guard.models"]).frame["difference"].tolist() == [-0.25, 0.25]
    picked = rule.wanting(me="hits - Reds.models / 4").picking("me", **{"Reds.models": [1, 6]})
    assert mean(picked) == 3.5
    assert "6" in bo.best_play(picked).verdict
    kits = "name,points,Reds.models\nFew,1,2\nMany,2,8\n"
    assert bo.armoury(rule, kits).frame["mean"].tolist() == [1.5, 4.5]


def test_a_guessed_cell_is_second_guessed(rule):
    guess = rule.using(**{"Reds.models": bo.assumed(4, plausible=[0, 8])})
    both = bo.compare({"As is": guess, "Sharp": guess.using(hit="1/3", **{"Old guard.hit": "1/2"})})
    assert "Reds’ models is 0" in bo.second_guess(both).answer()  # 2.5 against 2.33, but with no Reds 0.5 against 1
    Path("again.toml").write_text(bo.Study.of(both).text)
    assert bo.study("again.toml").rules["As is"].numbers["Reds.models"].plausible == (0, 8)
    assert "Reds.models" not in list(guess.using(units=[{"name": "Reds"}]).numbers)


def test_the_command_line_and_a_study(rule, capsys):
    assert (
        main(["sweep", "army.py", "--set", "Old guard.models=4", "--over", "Reds.models=2,4", "--format", "json"]) == 0
    )
    assert [one["mean"] for one in json.loads(capsys.readouterr().out)["figures"]] == [2, 3]
    Path("s.toml").write_text(
        'rule = "army.py"\n[numbers]\nunits = [{ name = "Blues" }]\nBlues.models = { value = 6, assumed = [4, 8] }\n'
        '"Blues.hit" = "1/3"\n[[sweep]]\nover = { Blues.models = [3, 9] }\nmeasure = "Blues.scored"\n'
    )
    study = bo.study("s.toml")
    assert mean(next(iter(study.rules.values()))) == 2
    assert study.parts[-1].frame["mean"].tolist() == [1, 3]
    Path("s.toml").write_text('rule = "army.py"\n[numbers]\nReds.modles = 3\n')
    with pytest.raises(bo.RuleError, match='Did you mean "models"'):
        bo.study("s.toml")


def test_sliders(rule):
    from blastodds.reports.widgets.controls import controls

    (slider,) = controls(rule, ["Reds.models"])
    assert slider.value == 4 and slider.widget.options[-1][0] == "12"
    assert bo.explore(rule, numbers=["Reds.models"], measure="Reds.scored").result.mean("Reds.scored").value == 2
    bo.sweep(rule, {"Reds.models": [3, 7]}).share("page.html")
    assert "Reds’ models" in Path("page.html").read_text(encoding="utf-8").replace("\\u2019", "’")


def test_a_measure_asks_after_a_row(rule):
    result = bo.odds(rule)
    assert result.mean("Reds.scored").fraction == result.mean("Reds.hits").fraction == 2
    assert result.chance('"Old guard".missed').fraction == Fraction(9, 16)
    assert result.chance("Reds.scored == Reds.models").fraction == Fraction(1, 16)
    assert result.given("Reds.missed").mean().fraction == Fraction(1, 2)
    assert bo.odds(rule, '"Old guard".scored').verdict.startswith("Old guard’s scored: 0.5")
    assert bo.odds(rule, "Reds.missed").chance().fraction == Fraction(1, 16)
    assert bo.sensitivity(rule, "Reds.hits", numbers=["Reds.models"]).frame["difference"].tolist() == [-0.5, 0.5]
    for slip, advice in ("Redz.scored", '"Reds"'), ("Reds.scorde", '"Reds.scored"'):
        with pytest.raises(bo.RuleError, match=f"Did you mean {advice}"):
            result.mean(slip)


def test_asking_after_a_row_changes_no_dice(rule):
    result = bo.odds(rule, method="simulate", trials=2_000)
    assert result.mean('Reds.hits + "Old guard".scored').value == result.mean("hits").value
    both = bo.compare(
        {"Four": rule, "Six": rule.using(Reds={"models": 6})}, "Reds.scored", method="simulate", trials=2_000
    )
    assert both.frame["mean"].tolist() == pytest.approx([2, 3], abs=0.15)


def test_named_figures_formations_and_drawings():
    squad = BLAST.using(figures=[{"name": "Sarge", "x": 0, "y": 0}, bo.line(3, spacing=1, y=1, name="Mob")], template=4)
    assert mean(squad, "Sarge.enemy_casualties") == Fraction(1, 2)
    assert mean(squad.using(Mob={"spacing": 9, "count": 5, "save": "4+"}), "Mob.enemy_casualties") == Fraction(1, 4)
    assert mean(squad.using(**{"Sarge.x": 9}), "enemy_hit") == 3
    drawn = BLAST.using(figures="scale: 1in\nB x e\nB: name Boss").using(**{"Boss.save": "4+"})
    assert mean(drawn) == mean(BLAST.using(figures=drawn.numbers["figures"].value)) == Fraction(3, 4)


class Squad(bo.Numbers):
    squad: bo.Figures = bo.line(3, spacing=1)


class Caught(bo.State):
    caught: int = 0


def catch(dice, n, s, figure):
    s.caught += bo.caught(figure, 0, 0, 1)


def test_spacing_is_that_of_the_board_s_figures():
    rule = bo.Rule(Squad, Caught, bo.each("squad", catch), board={"figures": "squad"})
    assert rule.using(spacing=2).numbers["spacing"].value == 2
    swept = bo.sweep(rule, {"spacing": [1, 2]})
    assert swept.frame["mean"].tolist() == [3, 1]
    assert mean(swept.at(spacing=2).rule.using(spacing=1), "caught") == 3


@pytest.mark.parametrize(
    "numbers",
    [
        {"figures": bo.line(5, spacing="2m")},
        {"figures": bo.line(5), "spacing": "2 yards"},
        {"figures": "scale: 5ft\ne x e"},
        {"figures": "x (m),y (m)\n0,0\n2,0"},
        {"figures": bo.line(5), "template": "6m"},
    ],
)
def test_lengths_on_the_ground_are_not_mixed_with_those_on_the_table(numbers):
    with pytest.raises(bo.RuleError, match="on the table"):
        BLAST.using(**numbers)


def test_a_scene_that_is_all_in_metres_is_to_scale():
    assert mean(BLAST.using(figures=bo.line(5, spacing="2m"), template="5m"), "enemy_hit") == 3
    with pytest.raises(bo.RuleError, match="on the table"):
        bo.sweep(BLAST.using(figures=bo.line(5)), {"spacing": "1..3m"})


class Losses(bo.State):
    felled: int = 0
    fumbled: int = 0
    enemy_range: int = 0


class Aimed(Squad):
    at: int | None = 1
    aim_x: bo.Length = 0
    aim_y: bo.Length = 0
    radius: bo.Length = 0.1

    def prepare(self):
        self.aim_x = self.aim_x if self.at is None else self.squad[self.at].x


def strike(dice, n, s, figure):
    s.felled += bo.caught(figure, n.aim_x, n.aim_y, n.radius) and figure.side == bo.Side.ENEMY
    s.fumbled += bo.caught(figure, n.aim_x, n.aim_y, n.radius) and figure.side == bo.Side.FRIEND


def test_sides_and_the_aim_are_declared():
    board = {"figures": "squad", "enemy": ["felled"], "friendly": ["fumbled"], "aim_instead": ["at"]}
    rule = bo.Rule(Aimed, Losses, bo.each("squad", strike), board=board)
    assert rule.roles.harm(rule.outcomes) == (("felled",), ("fumbled",), ())
    assert bo.casualty_table(rule, {"spacing": [1]}).frame["measure"].tolist() == ["felled", "fumbled"]
    assert "which gives 2" in bo.best_aim(rule).verdict  # between two figures


class Crowd(bo.Numbers):
    figures: bo.Figures = bo.line(3, spacing=1)
    gap: int = 0  # nothing to do with the formation
    apart: bo.Length = 2


class Fallen(bo.State):
    casualties: int = 0


def count_fallen(dice, n, s):
    s.casualties = 9 + 9 * n.gap + int(n.apart)


def test_a_board_can_name_the_spacing():
    rule = bo.Rule(Crowd, Fallen, count_fallen, board={"spacing": "apart"})
    assert list(bo.casualty_table(rule).over) == ["apart"]


def test_a_rule_s_own_gap_is_not_taken_for_one_between_bases():
    assert "between bases" not in bo.odds(bo.Rule(Crowd, Fallen, count_fallen)).answer("text", short=True)
