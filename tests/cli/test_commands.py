"""rules, odds, compare, explain, answer and report, as a user types them."""

import csv
import io
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader

import blastodds as bo
from blastodds.cli.main import COMMANDS, main

STUDY = 'format = 1\ntitle = "Bigger dice?"\nrule = "d6 + bonus"\n[numbers]\nbonus = 1\n'


@pytest.fixture(autouse=True)
def in_a_folder_with_a_study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("dice.toml").write_text(STUDY)


@pytest.fixture
def run(capsys):
    def run(line, status=0):
        assert main(shlex.split(line)) == status
        printed = capsys.readouterr()
        assert status == 0 or not printed.out
        return printed.err if status else printed.out

    return run


def in_a_process(*words, python=(), **options):
    return subprocess.run([sys.executable, *python, "-m", "blastodds", *words], check=False, timeout=120, **options)


def test_rules(run):
    assert {"warstrike.grenade", "burning_terrain.fire"} <= json.loads(run("rules --format json")).keys()
    assert "burning_terrain.fire" in run("rules burning_terrain") and "warstrike." not in run("rules burning_terrain")
    found = json.loads(run("rules warstrike.grenade --set flip=2 --format json"))
    assert (found["numbers"]["flip"], found["origins"]["flip"], found["origins"]["skill"]) == (2, "yours", "assumed")


def test_odds(run):
    assert "55.6%" in run('odds "4d6 <= 14"')
    assert json.loads(run("odds burning_terrain.fire --format json")) == bo.odds("burning_terrain.fire").to_dict()
    assert "27.8%" in run('odds 2d6 --measure "total >= 9"')
    both = '--measure "total >= 9" --measure "total == 7"'
    assert all(chance in run(f"odds 2d6 {both}") for chance in ("27.8%", "16.7%"))
    assert json.loads(run(f"odds 2d6 {both} --format json"))["measures"]["total == 7"]["mean"] == 1 / 6


def test_odds_compare_and_check_save_what_they_print(run):
    assert "55.6%" in run('odds "4d6 <= 14" --save odds.json')
    assert bo.against(bo.odds("4d6 <= 14"), "odds.json").verdict == "No input has changed. No figure moved."
    run('odds d4 --measure "total == 1" --measure total --save two.csv')
    run("compare d4 d8 --save both.csv --save both.xlsx")
    for name, means in ("two.csv", ["0.25", "2.5"]), ("both.csv", ["2.5", "4.5"]):
        rows = csv.DictReader(Path(name).read_text("utf-8-sig").splitlines())
        assert [row["Average or chance"] for row in rows] == means
    assert Path("both.xlsx").is_file()
    run("check dice.toml --save check.json")
    assert json.loads(Path("check.json").read_text("utf-8"))["warnings"] == []


def test_compare(run):
    line = 'compare "d6 + a + b" d12 --set a=1 --set b=0 --variant "Two up" a=2 b=1 --variant b=5 --format csv'
    means = {row["Variant"]: float(row["Average or chance"]) for row in csv.DictReader(io.StringIO(run(line)))}
    assert means == {"d6 + a + b": 4.5, "d12": 6.5, "Two up": 6.5, "b=5": 9.5}
    assert "4.5" in run("compare dice.toml")


@pytest.mark.parametrize("row", ["Reds", "Red guard"])
def test_a_variant_that_starts_with_a_cell_is_not_labelled_by_it(run, row):
    figures = f'figures={{line = 2, spacing = 0.1, name = "{row}"}}'
    line = f"compare generic.blast --set '{figures}' --set hit=1 --variant '{row}.count=4' kill=1 --format csv"
    means = [float(one["Average or chance"]) for one in csv.DictReader(io.StringIO(run(line)))]
    assert means == [2 / 2, 4]  # all are under the template, and a hit usually kills half the time


def test_explain(run):
    assert run("explain 2d6 --trial 7 --seed 3").strip() == str(bo.explain("2d6", trial=7, seed=3))


def test_answer_takes_a_study_or_a_rule(run):
    assert run("answer dice.toml --format bbcode").strip() == bo.study("dice.toml").answer("bbcode")
    assert "3.5" in run("answer d6")
    assert "| Two up | 5.5 |" in run('answer "d6 + a" --set a=0 --variant "Two up" a=2')


def test_the_command_in_a_post_gives_its_figure_again(run):
    post = run('answer "2d6 <= need" --set need=5 --method simulate --trials 5000 --seed 2 --format text')
    assert post.splitlines()[0] in run(post.rpartition("To rerun it: blastodds ")[2])


def test_report_saves_and_shows_what_moved(run):
    assert "dice.pdf" in run("report dice.toml --save old.json")
    Path("dice.toml").write_text(STUDY.replace("bonus = 1", "bonus = 3"))
    assert "Changed since the saved result: bonus." in run("report dice.toml --against old.json")
    since = " ".join(page.extract_text() for page in PdfReader("dice.pdf").pages).rpartition("Since the saved")[2]
    assert "4.5" in since and "6.5" in since


def test_report_with_no_study_answers_both_questions_on_page_one(run):
    run("report --trials 2000")
    first_page = " ".join(PdfReader("report.pdf").pages[0].extract_text().split())
    assert "Is a delayed grenade worth throwing" in first_page and "How long does terrain burn" in first_page
    assert first_page.count("Simulated: 2,000 trials") == 2


def test_report_does_not_replace_another_pdf_unasked(run):
    Path("dice.pdf").write_bytes(b"%PDF my rulebook")
    assert "-o" in run("report dice.toml", 2)
    assert Path("dice.pdf").read_bytes() == b"%PDF my rulebook"


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("rules warstrike.grenad", "warstrike.grenade"),
        ("rules warstrike --set skill=3", "one rule"),
        ("odds d0", "d0"),
        ("odds warstrike.grenade --set skil=3", '"skill"'),
        ("odds d6 --trials 0", "trials"),
        ("odds d6 --measure totl --format json", '"total"'),
        ("compare d6", "nothing to compare"),
        ("compare d6 d6", "Two variants"),
        ("compare d6 --variant Bare", "changes nothing"),
        ("compare d6 d8 --set bonus=1", "bonus"),
        ("compare dice.toml d6", "alone"),
        ("explain d6 --trial -1", "trial"),
        ("answer missing.toml", "missing.toml"),
        ("answer burning_terain", "burning_terrain"),
        ("answer dice.toml --set bonus=2", "--set"),
        ("report dice.toml -o dice.toml", ".pdf"),
        ("report dice.toml --save dice.toml", ".json"),
        ("report dice.toml --against missing.json", "missing.json"),
        ("report dice.toml dice.toml --save both.json", "one study"),
    ],
)
def test_a_mistake_exits_2_and_writes_nothing(run, line, named):
    assert named in run(line, 2)
    assert {file.name: file.read_text() for file in Path().iterdir()} == {"dice.toml": STUDY}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: blastodds {command}" in capsys.readouterr().out


@pytest.mark.parametrize("words", [["--help"], ["odds", "4d6 <= 14"]])
def test_a_quick_question_loads_nothing_heavy(words):
    done = in_a_process(*words, python=["-X", "importtime"], capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "blastodds" in loaded
    assert not loaded & {"numba", "llvmlite", "numpy", "pandas", "scipy", "matplotlib", "typst"}
