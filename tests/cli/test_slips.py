"""Slips that a designer makes at the keyboard. Each gets the right figure, or an error that says what to type."""

import json
import re
import shlex
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import blastodds as bo
from blastodds.cli.main import main

HEAD = "import blastodds as bo\nDECK = [1, 2, 3] * 100\n@bo.rule\ndef turn(dice, bonus=0, drift='2d6'):\n    "


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    def run(line, status=0):
        assert main(shlex.split(line)) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


@pytest.mark.parametrize("line", ["odds 5d6>5", "compare 5d6>5 5d6>9 --format markdown", "odds 5d6>5 --format bbcode"])
def test_a_roll_is_repeated_in_words(run, line):
    assert "whether the total of 5D6 is more than 5" in run(line)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("odds '2d6 7+'", "write 2d6 >= 7"),
        ("odds generic.blast --set drift=2d6cm", 'cannot take it in "cm". Convert it'),
        ("odds 2d6 --measure 'total == 7 or 11'", "has 11 on its own"),
        ("odds 4dF --measure 'total == 1 or -1'", "has -1 on its own"),
        ("odds generic.blast --set shots=2 template=5", "--set template=5"),
        ("odds generic.blast --set figures=10", "{ ranks = 10,"),
        ("odds generic.blast --set base=32", "Write 32mm"),
        ("odds generic.blast --set figures=squad.csv", 'squad.csv, row 3: base is "40". That would be 40 in'),
        ("odds mine.toml", "blastodds compare mine.toml"),
        ("odds mine", 'Did you mean "mine.py"?'),
        ("odds mine.py", "Save it again in UTF-8"),
        ("answer mine.toml", "data/troops.csv. Check its name"),
    ],
)
def test_a_slip_is_told_its_cure(run, line, advice):
    Path("squad.csv").write_text("x,y,base\n0,0,1\n2,0,40\n")
    Path("mine.py").write_text(HEAD + "return dice.d(6)", encoding="utf-16")
    Path("mine.toml").write_text('rule = "generic.blast"\n[numbers]\nfigures = "data\\troops.csv"\n')
    assert advice in run(line, 2)


def test_a_base_may_be_huge_if_its_unit_says_so():
    huge = bo.load("generic.blast").using(base="32in", directions=4)
    again = huge.using(base=huge.numbers["base"].value)
    assert bo.odds(again).mean("enemy_hit").fraction == 1  # no scatter goes past 12 in


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("return dice.d(6) + DECK.pop()", "is outside the trial"),
        ("return dice.d6()", 'the dice have no "d6"'),
        ("return dice.roll('2d6')", "dice.roll() missing"),
        ("return drift + 1", "Roll it first"),
        ("if dice.d(6) > 3: return 1", "Return one on every path"),
        ("return 'hit'", "use a bo.State"),
        ("return dice.d(6) / 2", "resolution=0.1"),
    ],
)
@pytest.mark.parametrize("line", ["odds mine.py", "sweep mine.py --over bonus=0,1"])
def test_a_slip_in_a_rule_is_told_its_cure(run, line, body, advice):
    Path("mine.py").write_text(HEAD + body)
    assert advice in run(line, 2)


def test_a_search_that_ends_on_a_plateau_finds_its_edge():
    found = bo.solve("2d6 + bonus >= 9", target="1%", vary="bonus")
    assert found.best == {"bonus": -4}
    assert [near.estimate.fraction for near in found.neighbours] == [0, Fraction(1, 36)]


def test_a_chance_beside_a_count_is_an_average():
    both = bo.compare(["4+", "2d6cs5+", "5+"])
    assert both.difference("2d6cs5+").fraction == Fraction(2, 3) - Fraction(1, 2)
    assert "0.5 on average with “4+”, against 0.67 with “2d6cs5+”" in both.verdict
    assert str(both.difference("5+")) == "-0.167"


def test_a_post_says_where_the_figures_stand():
    blast = bo.load("generic.blast").using(directions=4, drift=1)
    packed, listed = bo.cluster(7, spacing="25mm"), [{"x": k, "y": k, "name": "Rifleman"} for k in range(4)]
    assert "figures are 7 in a cluster, 25 mm apart" in bo.odds(blast.using(figures=packed)).answer("text")
    assert "my own" not in bo.odds(blast.using(figures=listed)).answer("text")  # the picture shows them


@pytest.mark.parametrize("chance", [None, "n/a", 7])
def test_a_saved_result_with_a_spoilt_chance_is_refused(chance):
    result = bo.odds("2d6")
    saved = json.loads(result.save("old.json").read_text())
    Path("old.json").write_text(json.dumps(saved | {"never_ends": chance}))
    with pytest.raises(bo.RuleError, match=re.escape("old.json is damaged")):
        bo.against(result, "old.json")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_gives_a_message():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "blastodds", "odds", "2d6"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (2, "blastodds: the disk is full, so the output is not complete.\n")


@pytest.mark.parametrize(
    ("table", "kills"),
    [
        ("2D6,Result\n6 or less,pinned\n7+,killed", Fraction(21, 36)),
        ("Roll (D10),Result\n1-4,pinned\n5-10,killed", Fraction(6, 10)),
        ("d8 roll,1-2,3-8\nResult,pinned,killed", Fraction(6, 8)),
        ("Roll,Result\n1-4,pinned\n5+,killed", Fraction(2, 6)),
        ({"roll": "d8", "rows": "D6,Result\n1-4,pinned\n5+,killed"}, Fraction(4, 8)),
    ],
)
def test_a_table_is_rolled_on_the_dice_that_head_it(table, kills):
    blast = bo.load("generic.blast").using(hit=1, directions=4, effect=table)
    assert bo.odds(blast).mean("enemy_casualties").fraction == kills


def test_a_heading_leaves_alone_a_table_that_is_only_read_and_a_d10_from_0():
    class Charts(bo.Numbers):
        rolled: bo.Table = bo.table("d{0..9}", {"0+": 0})
        read: bo.Table = bo.table(None, {"0+": 0})

    class Sum(bo.State):
        total: int = 0

    def look_up(dice, n, s):
        s.total = dice.draw(n.rolled) + n.read[0]

    rule = bo.Rule(Charts, Sum, look_up).using(rolled="D10,Hits\n0-4,0\n5+,1", read="2D6,Hits\n0,10")
    assert bo.odds(rule).mean("total").fraction == Fraction(21, 2)


def test_a_number_that_is_set_and_picked_is_refused(capsys):
    assert main(shlex.split("play 'd6 + a' --set a=1 --wants me=total --pick me a=1,2"))
    assert "a is both set and picked" in capsys.readouterr().err
