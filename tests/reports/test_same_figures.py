"""One study gives the same figures as a table, a post, a PDF and a page."""

import re

from pages import Page
from pypdf import PdfReader

import blastodds as bo

STUDY = """
title = "Is a longer flip safer?"
rule = "warstrike.grenade"
method = "simulate"
trials = 30_000
seed = 5
check = false
guesses = false
sensitivity = false
numbers = { directions = 4, figures = { line = 3, spacing = 1.5 } }
measure = [{ label = "Killed", of = "enemy_casualties" }, { label = "No kill", of = "enemy_casualties == 0" }]
variant = [{ label = "Short", numbers = { flip = 1.5 } }, { label = "Long", numbers = { flip = 3 } }]

[page]
controls = { skill = [3] }
trials = 1_000  # for the other settings only
"""


def squeezed(text):
    return re.sub(r"\s", "", text)


def test_table_post_pdf_and_page_agree(tmp_path):
    (tmp_path / "flip.toml").write_text(STUDY)
    study = bo.study(tmp_path / "flip.toml")
    page = Page(study.share(tmp_path / "flip.html"))
    outputs = {
        "table": str(study),
        "post": study.answer("text"),
        "PDF": "".join(sheet.extract_text() for sheet in PdfReader(study.report(tmp_path / "flip.pdf")).pages),
        "page": page.soup.find(id="answer").get_text(),
    }
    rule = bo.load("warstrike.grenade").using(directions=4, figures=bo.line(3, spacing=1.5))
    for label, flip in ("Short", 1.5), ("Long", 3):
        result = bo.odds(rule.using(flip=flip), method="simulate", trials=30_000, seed=5)
        means = result.mean("enemy_casualties"), result.chance("enemy_casualties == 0")
        assert page.figures(label, "5") == list(map(str, means))
        for name, text in [*outputs.items(), ("the page's post", page.posts(label, "5")[0])]:
            expected = [mean.short if name.endswith("post") else str(mean) for mean in means]  # a post has no margins
            assert all(squeezed(figure) in squeezed(text) for figure in expected), (name, expected)
