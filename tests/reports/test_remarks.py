"""What is said of the input reaches every output of every question."""

import html
import io

import openpyxl
import pypdf
import pytest

import blastodds as bo
from blastodds.reports.text import formats
from blastodds.reports.text.forum import FORMATS

RULE = bo.load("d6 + edge").using(edge=0)
WEAPONS = "name,points,edge,Colour\nKnife,1,0,red\nAxe,2,2,blue"
SAID = "passed over"
QUESTIONS = {
    "sweep": lambda: bo.sweep(RULE, {"weapon": "weapons.csv"}),
    "armoury": lambda: bo.armoury(RULE, "weapons.csv"),
    "playtest": lambda: bo.playtest(RULE, "total,Player\n3,Ann\n5,Bob\n1,Ann"),
    "tune": lambda: bo.tune(RULE, {"weapon": "weapons.csv"}, {"total": "5..6"}),
}


@pytest.fixture(autouse=True)
def weapons(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "weapons.csv").write_text(WEAPONS, encoding="utf-8")


@pytest.mark.parametrize("ask", QUESTIONS.values(), ids=QUESTIONS)
def test_a_remark_on_a_sheet_reaches_every_text(ask):
    found = ask()
    book = openpyxl.load_workbook(io.BytesIO(found.save("out.xlsx").read_bytes()))
    outputs = {
        "notebook": html.unescape(found._repr_html_()),
        "workbook": " ".join(str(cell) for sheet in book for row in sheet.values for cell in row),
        **{form: found.answer(form) for form in FORMATS},
        **{f"--format {form}": formats.render(found, form) for form in ("table", "json", "markdown")},
        **{end: found.save(f"out.{end}").read_text("utf-8") for end in ("json", "csv")},
    }
    assert [name for name, text in outputs.items() if SAID not in text] == []


def test_it_reaches_the_first_page_and_the_shared_page():
    found = QUESTIONS["sweep"]()
    assert SAID in " ".join(pypdf.PdfReader(found.report("out.pdf", sections=[])).pages[0].extract_text().split())
    assert SAID in found.share("out.html").read_text("utf-8")


@pytest.mark.parametrize(("form", "limit"), [("discord", 2_000), ("blogger", 4_096)])
def test_a_long_post_fits_and_keeps_its_remarks(form, limit):
    findings = [{"lead": f"Point {k}.", "say": "*Much* & more. " * 30} for k in range(80)]
    post = QUESTIONS["sweep"]().saying("The axe wins.", findings).answer(form, note="Long. " * 500)
    assert len(post) <= limit
    assert "The axe wins." in post
    assert SAID in post
