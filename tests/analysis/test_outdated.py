"""Every answer from outdated code says so, and old figures never stand beside new ones."""

from pathlib import Path

import pytest
from pypdf import PdfReader

import blastodds as bo

pytestmark = pytest.mark.filterwarnings("ignore:Outdated")

NOTEBOOK = """
import blastodds as bo
class Act(bo.Choice):
    HOLD, ROLL = range(2)
class N(bo.Numbers):
    edge: int = bo.assumed(0, plausible=[1])
class S(bo.State):
    face: int = 0
    act: Act = bo.scratch(Act.HOLD)
def bonus():
    return 0
def first(dice, n, s):
    s.face = dice.d(6) + bonus() + n.edge
def may(n, s, option):
    return True
def habit(n, s):
    return Act.HOLD
def done(n, s):
    return True
@bo.rule
def die(dice, edge=0):
    return dice.d(6) + edge
plain = bo.Rule(N, S, first)
rule = bo.Rule(N, S, bo.repeat(first, until=done), bo.decide("act", by="me", allowed=may)).playing(act=habit)
kept = die
"""
AGAIN = {
    "first": "def first(dice, n, s):\n    s.face = 9",
    "may": "def may(n, s, option):\n    return option == 0",
    "habit": "def habit(n, s):\n    return Act.ROLL",
    "done": "def done(n, s):\n    return s.face > 1",
    "die": "@bo.rule\ndef die(dice, edge=0):\n    return dice.d(8)",
}


@pytest.fixture
def names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(NOTEBOOK, found := {"__name__": "__main__"})
    return found


@pytest.mark.parametrize("part", AGAIN)
def test_every_answer_names_the_part_that_was_defined_again(names, part):
    rule = names["kept" if part == "die" else "rule"]
    exec(NOTEBOOK, names)  # unchanged
    assert not bo.odds(rule).remarks
    exec(AGAIN[part], names)
    for answer in bo.odds(rule), bo.sweep(rule, {"edge": [0, 1]}):
        for text in repr(answer), answer._repr_html_(), answer.answer("discord"), answer.save("a.json").read_text():
            assert "has been defined again" in text
        assert len(answer.remarks) == 1 and f'"{part}"' in answer.remarks[0]


def test_a_rule_that_is_extended_is_outdated_only_once_its_class_is_edited(names):
    exec("class More(bo.Numbers):\n    luck: int = 1\nmore = plain.extended(More)", names)
    assert not bo.odds(names["more"]).remarks
    exec("class More(bo.Numbers):\n    luck: int = 2", names)
    assert ['"More"' in remark for remark in bo.odds(names["more"]).remarks] == [True]


def test_the_pdf_the_page_the_table_and_the_sliders_say_so(names):
    exec(AGAIN["first"], names)
    result = bo.odds(names["plain"])
    pdf = " ".join(PdfReader(result.report("a.pdf", sections=[])).pages[0].extract_text().split())
    sliders = bo.explore(names["plain"])._repr_mimebundle_()["text/html"]
    for text in pdf, sliders, *(path.read_text("utf-8") for path in (result.share("a.html"), result.save("a.csv"))):
        assert "has been defined again" in text


@pytest.mark.parametrize("ask", [bo.odds, lambda rule: bo.sweep(rule, {"edge": [0, 1]})])
def test_an_answer_from_before_a_helper_was_edited_is_not_mixed_with_new_figures(names, ask):
    before = ask(names["plain"])
    exec("def bonus():\n    return 10", names)
    assert "13.5" in (after := ask(names["plain"])).answer() and not after.remarks
    assert "has changed since" in repr(before)
    for output in before.answer, lambda: before.report("a.pdf"), lambda: before.share("a.html"):
        with pytest.raises(bo.RuleError, match="Ask again"):
            output()
    with pytest.raises(bo.RuleError, match="Ask again"):
        bo.second_guess(before)
    exec("def bonus():\n    return 0", names)
    assert "3.5" in before.answer()


def test_a_rule_whose_file_was_edited_says_so(names):
    Path("mine.py").write_text(source := "import blastodds as bo\n@bo.rule\ndef die(dice):\n    return dice.d(6)\n")
    rule = bo.load("mine.py")
    Path("mine.py").write_text(source.replace("6", "8"))
    assert "mine.py has been edited" in bo.odds(rule).answer()
    assert not bo.odds("mine.py").remarks


def test_a_class_that_extends_a_rule_is_outdated_only_once_it_is_defined_again(names):
    exec("class More(bo.Numbers):\n    extra: int = 1\nmore = plain.extended(More)", names)
    assert "Outdated" not in bo.odds(names["more"]).answer()
    exec("class More(bo.Numbers):\n    extra: int = 2", names)
    assert 'Outdated: the class "More"' in bo.odds(names["more"]).answer()
