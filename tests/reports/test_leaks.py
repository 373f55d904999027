"""What is passed on holds only the cells that were read, names no folder, and can still be rerun."""

import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from pypdf import PdfReader, PdfWriter

import blastodds as bo
from blastodds.cli.main import main

BLAST = bo.load("generic.blast").using(directions=4, hit=1)
QUICK = {"sections": ["rerun"]}
STUDY = """# SECRET comment
rule = "generic.blast"
guesses = false
check = false
[numbers]
hit = 1
directions = 4
figures = { value = "../SECRET/squad.xlsx", assumed = ["../SECRET/b/squad.csv"] }
[[measure]]
of = "enemy_hit"
[[variant]]
label = "As it is"
[[variant]]
label = "Picked"
wants = { me = "-enemy_hit" }
pick = { by = "me", figures = ["../SECRET/a/squad.csv", "../SECRET/b/squad.csv"] }
[[sweep]]
over = { figures = ["../SECRET/a/squad.csv", "../SECRET/b/squad.csv"] }
[[sweep]]
over = { weapon = "../SECRET/kit.csv" }
[[armoury]]
weapons = "../SECRET/weapons.csv"
[[playtest]]
log = "../SECRET/log.csv"
"""
RULE = """import blastodds as bo
from helper import SIDES  # SECRET remark
@bo.rule
def die(dice):
    return dice.d(SIDES)
"""


@pytest.fixture(autouse=True)
def secret(tmp_path, monkeypatch):
    files = {
        "a/squad.csv": "x,y,notes\n0,0,SECRET\n",
        "b/squad.csv": "x,y\n0,0\n1,0\n0,1\n",
        "weapons.csv": "Weapon,Points,Template,Faction\nFrag,4,1,SECRET\nShell,5,5,SECRET\n",
        "kit.csv": "Weapon,Template,Faction\nFrag,1,SECRET\nShell,5,SECRET\n",
        "log.csv": "trials,enemy_hit,notes\n4,8,SECRET\n",
        **{f"{folder}/mine.py": RULE for folder in "ab"},
        "a/helper.py": "SIDES = 6",
        "b/helper.py": "SIDES = 8",
    }
    for name, text in files.items():
        (path := tmp_path / "SECRET" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    book = openpyxl.Workbook()
    for row in ["x", "y", "notes"], [0, 0, "SECRET"], [1, 0]:
        book.active.append(row)
    book.create_sheet("Players").append(["SECRET"])
    book["Players"].sheet_state, book.properties.creator = "hidden", "SECRET"
    book.save(tmp_path / "SECRET" / "squad.xlsx")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "SECRET"


def attachments(pdf):
    return {name: files[0] for name, files in PdfReader(pdf).attachments.items()}


def all_of(path):
    """Everything that a reader can get out of a file."""
    if path.suffix == ".pdf":
        return "".join(page.extract_text() for page in PdfReader(path).pages).replace("\n", "") + repr(
            attachments(path)
        )
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as packed:
            return repr([packed.read(name) for name in packed.namelist()])
    return path.read_text("utf-8")


def rerun(pdf, folder):
    for name, data in (files := attachments(pdf)).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return bo.study(folder / next(name for name in files if name.endswith(".toml")))


def test_a_study_is_attached_with_only_the_cells_that_were_read_and_reruns(secret, tmp_path):
    Path("mine.toml").write_text(STUDY)
    study = bo.study("mine.toml")
    pdf = study.report("mine.pdf", **QUICK)
    assert list(attachments(pdf)) == ["mine.toml"]
    assert "SECRET" not in all_of(pdf) + all_of(study.save("mine.json")) + study.answer() + repr(study)
    secret.rename(tmp_path / "gone")
    again = rerun(pdf, tmp_path / "far" / "away")
    assert [part.verdict for part in again.parts] == [part.verdict for part in study.parts]
    assert list(again.sweeps[0].frame["mean"]) == [1, 3]
    assert [again.comparison.mean(label).value for label in ("As it is", "Picked")] == [2, 1]


@pytest.mark.parametrize("by_study", [True, False])
def test_python_is_attached_only_on_request(secret, tmp_path, by_study):
    variants = (f'[[variant]]\nlabel = "{one}"\nrule = "../SECRET/{one}/mine.py"\n' for one in "ab")
    Path("mine.toml").write_text("".join(variants))
    rules = {one: bo.load(secret / one / "mine.py") for one in "ab"}
    result = bo.study("mine.toml") if by_study else bo.compare(rules)
    plain = all_of(result.report("plain.pdf", **QUICK))
    assert "SECRET" not in plain + result.answer() and "not attached" in plain
    pdf = result.report("full.pdf", python=True, **QUICK)
    secret.rename(tmp_path / "gone")
    again = rerun(pdf, tmp_path / "away").comparison
    assert [again.mean(label).value for label in "ab"] == [3.5, 4.5]


def test_no_output_names_a_folder_and_two_files_of_one_name_are_told_apart(secret):
    files = [secret / "a" / "squad.csv", secret / "b" / "squad.csv"]
    swept = bo.sweep(BLAST, {"figures": files}, measure="enemy_hit")
    assert dict(zip(swept.frame["figures"], swept.frame["mean"], strict=True)) == {"squad.csv": 1, "squad.csv (2)": 3}
    assert swept.at(figures=files[1]).mean("enemy_hit").value == 3
    assert list(swept.to_dict()["files"]) == ["squad.csv", "squad.csv (2)"]
    armoury = bo.armoury(BLAST.using(figures=files[0]), secret / "weapons.csv")
    for result in swept, armoury:
        written = [result.save(f"a.{kind}") for kind in ("json", "csv", "xlsx")] + [result.report("a.pdf", **QUICK)]
        assert "SECRET" not in "".join(map(all_of, written)) + result.answer() + result._repr_html_()
    assert "SECRET" not in all_of(swept.share("a.html"))


def test_nor_does_the_command_line(secret, capsys):
    variants = [word for one in "ab" for word in ("--variant", f"figures={secret / one / 'squad.csv'}")]
    assert main(["compare", "generic.blast", "--set", "directions=4", *variants, "--format", "json"]) == 0
    assert main(["compare", *(str(secret / one / "mine.py") for one in "ab")]) == 0
    assert main(["rules", str(secret / "a" / "mine.py"), "--format", "json"]) == 0
    assert "SECRET" not in capsys.readouterr().out


def test_nor_does_a_text_number_that_names_a_file(secret):
    class Foe(bo.Numbers):
        card: str = str(secret / "log.csv")
        lines: int = bo.derived()

        def prepare(self):
            self.lines = len(Path(self.card).read_text().splitlines())

    class Count(bo.State):
        total: int = 0

    def count(dice, n, s):
        s.total = n.lines

    rule = bo.Rule(Foe, Count, count)
    for result in bo.odds(rule), bo.sweep(rule, {"card": [str(secret / one / "squad.csv") for one in "ab"]}):
        assert "SECRET" not in result.answer() + result._repr_html_() + all_of(result.save("a.json"))


def test_a_result_saved_with_whole_paths_is_still_matched(secret):
    files = [str(secret / one / "squad.csv") for one in "ab"]
    saved = json.loads(bo.sweep(BLAST, {"figures": files}, measure="enemy_hit").save("new.json").read_text())
    saved["files"], saved["over"] = dict(zip(files, saved["files"].values(), strict=True)), {"figures": files}
    for row, file in zip(saved["figures"], files, strict=True):
        row |= {"variant": row["variant"].replace(row["numbers"]["figures"], file), "numbers": {"figures": file}}
    Path("old.json").write_text(json.dumps(saved))
    Path(files[1]).write_text("x,y\n0,0\n1,0\n")
    for name in "old.json", "new.json":
        changes = bo.against(bo.sweep(BLAST, {"figures": files}, measure="enemy_hit"), name)
        assert [one.name for one in changes.inputs] == ["the file squad.csv (2)"]
        assert [(one.was.value, one.now.value) for one in changes.moved] == [(3, 2)] and len(changes.figures) == 2
        assert "SECRET" not in repr(changes)


def test_so_is_a_search_whose_best_is_the_second_file_of_its_name(secret):
    files = [str(secret / one / "squad.csv") for one in "ab"]
    found = bo.solve(BLAST, vary={"figures": files}, measure="enemy_hit", target=3)
    saved = json.loads(found.save("old.json").read_text())
    saved["best"] = {"figures": files[1]}
    for row, file in zip(saved["figures"], files, strict=True):
        row |= {"variant": f"figures = {file}", "numbers": {"figures": file}}
    Path("old.json").write_text(json.dumps(saved))
    changes = bo.against(found, "old.json")
    assert len(changes.figures) == 2 and changes.verdict == "No input has changed. No figure moved."


def test_with_no_name_given_only_a_report_of_ours_is_replaced(capsys):
    asked = ["report", "2d6", "--sections", "none"]
    assert main(asked) == 0 and main(asked) == 0
    annotated = PdfWriter(clone_from="report.pdf")
    annotated.add_blank_page()
    annotated.write(resaved := io.BytesIO())
    for theirs in b"%PDF-1.7 My notes on blastodds 0.1.0", resaved.getvalue():
        Path("report.pdf").write_bytes(theirs)
        assert main(asked) == 2 and Path("report.pdf").read_bytes() == theirs
    assert "not one of our reports" in capsys.readouterr().err
