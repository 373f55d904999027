import csv
import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest

import blastodds as bo

FROZEN = Path(__file__).parent / "frozen"
CHECK = bo.load("2d6 >= need")


@pytest.fixture
def saved(tmp_path):
    return lambda result: result.save(tmp_path / "old.json")


def test_a_saved_result_holds_its_inputs(saved):
    squad = FROZEN / "squad.csv"
    rule = bo.load("warstrike.grenade").using(figures=squad, template="127mm")
    data = json.loads(saved(bo.odds(rule, trials=500, seed=7)).read_text())
    assert (data["format"], data["seed"], data["trials"], data["numbers"]["template"]) == (2, 7, 500, 5)
    assert data["version"]
    assert data["numbers"].keys() == rule.numbers.keys()
    assert data["files"] == {"squad.csv": hashlib.sha256(squad.read_bytes()).hexdigest()}


def test_a_format_1_result_always_opens(tmp_path):
    """It was saved from the frozen study. Moving the second enemy away leaves only the hits, at 1/2."""
    shutil.copytree(FROZEN, tmp_path, dirs_exist_ok=True)
    same = bo.against(bo.study(tmp_path / "format_1.toml"), FROZEN / "format_1.json")
    assert len(same.figures) > 20
    assert not same.moved
    assert "the file squad.csv" not in [change.name for change in same.inputs]
    (tmp_path / "squad.csv").write_text("x,y,side\n0,0,enemy\n30,0,enemy\n0,-3,friend\n")
    changes = bo.against(bo.study(tmp_path / "format_1.toml"), FROZEN / "format_1.json")
    inputs = {change.name: (change.was, change.now) for change in changes.inputs}
    assert inputs["figures, row 2, x"] == ("3", "30")
    assert "the file squad.csv" in inputs
    assert changes.moved[0][:2] == ("Enemies caught", "As written")
    assert (changes.moved[0].was.value, changes.moved[0].now.value) == (5 / 8, 1 / 2)


def test_what_the_first_release_only_spelt_otherwise_is_no_change():
    """The file was saved from this rule, with each check as its chance, and a default template_width of 2."""
    figures = [{"x": 0, "y": 0, "cover": True, "save": "4+"}]
    rule = bo.load("generic.blast").using(directions=4, drift="d3", kill="2d6 >= 7", figures=figures)

    def changed(**numbers):
        inputs = bo.against(bo.odds(rule.using(**numbers)), FROZEN / "blast_1.json").inputs
        return {one.name: (one.was, one.now) for one in inputs if one.was != "(not there)"}

    assert changed().keys() == {"blastodds version", "the readings"}
    edited = changed(template_width=3, cover_save="4+", figures=[figures[0] | {"save": "3+"}])
    assert edited["template_width"] == ("2", "3")
    assert (edited["cover_save"], edited["figures, save"]) == (("1/3", "4+"), ("1/2", "3+"))


@pytest.mark.parametrize(("method", "said"), [("simulate", True), ("exact", False)])
def test_a_result_from_before_the_dice_changed_is_said_to_differ_by_luck(tmp_path, method, said):
    result = bo.odds("2d6", method=method, trials=1_000)
    file = result.save(tmp_path / "old.json")
    assert "other dice" not in str(bo.against(result, file))
    file.write_text(json.dumps({key: value for key, value in json.loads(file.read_text()).items() if key != "dice"}))
    assert ("other dice from the same seed" in " ".join(bo.against(result, file).sentences)) == said


def test_a_number_that_the_rule_has_gained_is_not_called_a_change(saved):
    old = saved(bo.odds(CHECK.using(need=7)))
    verdict = bo.against(bo.odds(bo.load("2d6 + edge >= need").using(need=8, edge=1)), old).verdict
    changed, gained = verdict.split(". ")[:2]
    assert "need" in changed and "edge" not in changed
    assert gained == "New in the rule since it was saved: edge"


def test_only_the_changed_variant_moves(saved):
    def compared(need):
        return bo.compare({"easy": CHECK.using(need=5), "hard": CHECK.using(need=need)})

    changes = bo.against(compared(10), saved(compared(9)))
    assert changes.inputs == [("need", "hard", "9", "10")]
    assert {move.where for move in changes.moved} == {"hard"}
    assert str(changes.moved[0].difference) == "-11.1 in 100"


def test_other_dice_alone_seldom_move_anything(saved):
    def swept(seed, text="d100 >= need"):
        return bo.sweep(text, {"need": range(20, 80, 2)}, method="simulate", trials=2_000, seed=seed)

    old = saved(swept(0))
    assert sum(bool(bo.against(swept(seed), old).moved) for seed in range(1, 11)) <= 2
    assert len(bo.against(swept(1, "d100 + 10 >= need"), old).moved) == 30


def test_a_change_of_shape_with_the_same_mean(saved):
    changes = bo.against(bo.odds("d11 + 1"), saved(bo.odds("2d6")))
    assert "total = 7" in [move.name for move in changes.moved]
    assert "total" not in [move.name for move in changes.moved]


def test_a_fire_that_no_longer_ends(saved):
    lifetime = bo.load("burning_terrain.lifetime")
    changes = bo.against(bo.odds(lifetime.using(terrain="flammable")), saved(bo.odds(lifetime)))
    assert {"turns", "never ends"} <= {move.name for move in changes.moved}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("not json", "not a saved result"),
        ("[1]", "not a saved result"),
        ('{"version": "1", "name": "a package"}', "not a saved result"),
        ('{"format": 3, "version": "9", "figures": []}', "format 3.*Upgrade"),
        ('{"format": 1, "version": "1", "figures": [{}]}', "damaged"),
    ],
)
def test_other_files_are_refused(tmp_path, text, message):
    (tmp_path / "old.json").write_text(text)
    with pytest.raises(bo.RuleError, match=message):
        bo.against(bo.odds("d6"), tmp_path / "old.json")


def test_a_table_is_safe_in_a_spreadsheet(tmp_path):
    path = bo.compare({"=SUM(A1)": "d6", "Żółć": "d8"}).save(tmp_path / "table.CSV")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    assert [row[1:3] for row in rows[1:]] == [["'=SUM(A1)", "3.5"], ["Żółć", "4.5"]]


def test_saving_spares_the_users_own_files(tmp_path):
    squad = Path(shutil.copy(FROZEN / "squad.csv", tmp_path))
    result = bo.odds(bo.load("warstrike.grenade").using(figures=squad, directions=4))
    with pytest.raises(bo.RuleError, match="made from"):
        result.save(squad)
    with pytest.raises(bo.RuleError, match=r"ends in \.json, \.csv"):
        result.save(tmp_path / "study.toml")
    assert list(tmp_path.iterdir()) == [squad]
    assert squad.read_bytes() == (FROZEN / "squad.csv").read_bytes()


@pytest.mark.parametrize(("fault", "raised"), [(OSError(28, "No space"), bo.RuleError), (KeyboardInterrupt,) * 2])
def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch, fault, raised):
    def fail(_):
        raise fault

    path = bo.odds("d6").save(tmp_path / "new" / "dice.json")
    old = path.read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        bo.odds("d8").save(path)
    assert {file.name: file.read_bytes() for file in path.parent.iterdir()} == {"dice.json": old}


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        ('"format": 2,', '"format": 2,\n// March', 'line 3, "// March"'),
        ('"format": 2', '"format": "2"', 'format is "2"'),
    ],
)
def test_an_edited_file_is_refused_with_the_place(tmp_path, before, after, message):
    file = bo.odds("d6").save(tmp_path / "old.json")
    file.write_text(file.read_text().replace(before, after))
    with pytest.raises(bo.RuleError, match=message):
        bo.against(bo.odds("d6"), file)


def test_every_question_that_was_saved_in_format_1_is_matched_figure_for_figure():
    frozen = Path(__file__).parent / "frozen"
    study = bo.study(frozen / "every_question_1.toml")
    for now, name in (study, "every_question_1.json"), (study.guesses, "guesses_1.json"):
        changes = bo.against(now, frozen / name)
        assert len(changes.figures) == len(bo.against(frozen / name, frozen / name).figures) > 4
        assert changes.moved == [] and [one.name for one in changes.inputs] == ["blastodds version"]
