"""Fire spread is a house rule, and nothing that is made from it may leave that out."""

import json

import pytest
from pypdf import PdfReader

import blastodds as bo

WOOD = bo.load("burning_terrain.spread").using(map="nfFfn", turns=3)
RUN = {"method": "simulate", "trials": 1_000}
QUESTIONS = {
    "odds": lambda rule: bo.odds(rule, **RUN),
    "compare": lambda rule: bo.compare({"any": rule, "little": rule.using(fuel=1)}, **RUN),
    "sweep": lambda rule: bo.sweep(rule, {"fuel": [1, 2]}, **RUN),
    "solve": lambda rule: bo.solve(rule, target=3, vary={"fuel": [1, 2]}, **RUN),
    "sensitivity": lambda rule: bo.sensitivity(rule, numbers="turns", **RUN),
    "check": lambda rule: bo.check(rule, **RUN),
    "second_guess": lambda rule: bo.second_guess(rule, **RUN),
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_every_text_says_so(question, tmp_path):
    found = QUESTIONS[question](WOOD)
    saved, table = (found.save(tmp_path / f"wood.{ending}") for ending in ("json", "csv"))
    changes = bo.against(found, saved)
    texts = [str(found), found._repr_html_(), found.answer("text"), str(changes), json.dumps(changes.to_dict())]
    texts += [file.read_text(encoding="utf-8") for file in (saved, table)]
    assert [text for text in texts if WOOD.house_rule not in text] == []


def test_the_first_page_of_a_report_says_so(tmp_path):
    page = PdfReader(QUESTIONS["compare"](WOOD).report(tmp_path / "wood.pdf")).pages[0]
    assert WOOD.house_rule in " ".join(page.extract_text().split())


def test_a_study_owns_up_for_the_rule_of_a_later_measure(tmp_path):
    (tmp_path / "two.toml").write_text(
        """rule = "2d6"
        measure = [{ of = "total" }, { of = "burnt", rule = "burning_terrain.spread", numbers.map = "Ff" }]"""
    )
    study = bo.study(tmp_path / "two.toml", **RUN)
    for text in str(study), study.save(tmp_path / "two.csv").read_text(encoding="utf-8"):
        assert WOOD.house_rule in text and "Assumed" in text
