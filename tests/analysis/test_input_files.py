"""No output replaces a file that a question read, and an edit to one is seen."""

import errno
import os
from pathlib import Path

import pytest

import blastodds as bo

BLAST = bo.load("generic.blast").using(directions=4, hit=1)
FAR = "x,y\n0,0\n4,0\n"
BOTH = ["near.csv", "far.csv"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("near.csv").write_text("x,y\n0,0\n")
    Path("far.csv").write_text(FAR)


class Foe(bo.Numbers):
    foe: str = "orc"
    kind: str = "txt"
    need: int = bo.derived()

    def prepare(self):
        with open(f"{self.foe}.{self.kind}") as file:  # noqa: PTH123
            self.need = int(file.read())


class Shot(bo.State):
    hit: bool = False


def shoot(dice, n, s):
    s.hit = dice.d(6) >= n.need


ASKED = {
    "sweep": lambda: bo.sweep(BLAST, {"figures": BOTH}),
    "tune": lambda: bo.tune(BLAST, vary={"figures": BOTH}, goals={"enemy_hit": "0..9"}),
    "solve": lambda: bo.solve(BLAST, vary={"figures": BOTH}, measure="enemy_hit", target=1),
    "pick": lambda: bo.odds(BLAST.wanting(me="-enemy_hit").picking("me", figures=BOTH)),
    "guess": lambda: bo.second_guess(BLAST.using(figures=bo.assumed("near.csv", plausible=["far.csv"]))),
}


@pytest.mark.parametrize("way", ASKED)
def test_a_file_is_kept_however_the_question_came_to_read_it(way):
    with pytest.raises(bo.RuleError, match="made from"):
        ASKED[way]().save("far.csv")
    assert Path("far.csv").read_text() == FAR


def test_a_file_is_known_by_its_identity_and_not_its_spelling(tmp_path, monkeypatch):
    result = bo.odds(BLAST.using(figures="far.csv"))
    os.link("far.csv", "hard.csv")
    os.link("far.csv", "hard.html")
    Path("near.csv").rename("unread.csv")
    Path("below").mkdir()
    monkeypatch.chdir("below")
    for write, name in (result.save, "../far.csv"), (result.save, "../hard.csv"), (result.share, "../hard.html"):
        with pytest.raises(bo.RuleError, match="made from"):
            write(name)
    assert result.save("far.csv") and result.save("../unread.csv")
    assert (tmp_path / "far.csv").read_text() == FAR


@pytest.mark.parametrize("kind", ["csv", "json", "png"])
def test_a_file_that_prepare_opens_is_kept(kind):
    Path(f"orc.{kind}").write_text("4")
    with pytest.raises(bo.RuleError, match="made from"):
        bo.odds(bo.Rule(Foe, Shot, shoot).using(kind=kind)).save(f"orc.{kind}")
    assert Path(f"orc.{kind}").read_text() == "4"


def test_a_file_that_a_rules_python_file_opens_is_kept():
    Path("sides.csv").write_text("6")
    source = "import pathlib\nimport blastodds as bo\nSIDES = int(pathlib.Path('sides.csv').read_text())\n"
    Path("mine.py").write_text(f"{source}@bo.rule\ndef die(dice):\n    return dice.d(SIDES)\n")
    with pytest.raises(bo.RuleError, match="made from"):
        bo.odds("mine.py").save("sides.csv")


def test_an_edit_to_a_file_with_a_computed_name_is_seen():
    Path("orc.txt").write_text("4")
    rule = bo.Rule(Foe, Shot, shoot)
    before = bo.odds(rule)
    Path("orc.txt").write_text("6")
    assert (before.mean().value, bo.odds(rule).mean().value) == pytest.approx((3 / 6, 1 / 6))
    with pytest.raises(bo.RuleError, match="has changed since"):
        before.answer()


def test_our_own_untouched_outputs_can_be_written_again():
    weapons = [{"name": "Knife", "points": 4, "dice": 1}, {"name": "Maul", "points": 5, "dice": 2}]
    bo.armoury("(dice)d6", weapons).save("prices.xlsx")
    with pytest.raises(bo.RuleError, match="made from"):
        bo.armoury("(dice)d6", "prices.xlsx").save("prices.xlsx")
    assert bo.armoury("(dice)d6", weapons).save("prices.xlsx")
    Path("old.json").write_text(bo.odds("d6").save("first.json").read_text() + "\n")
    assert bo.against(bo.odds("d8"), "old.json").moved and bo.odds("d8").save("old.json")


def test_a_full_disk_loses_nothing(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(bo.RuleError, match="Free some space"):
        bo.odds("d6").save("far.csv")
    assert Path("far.csv").read_text() == FAR and sorted(map(str, Path().iterdir())) == sorted(BOTH)
