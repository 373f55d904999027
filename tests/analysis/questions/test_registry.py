"""Every registered question reaches every output."""

import json
import re
import tomllib

import pytest
from pypdf import PdfReader

import blastodds as bo
from blastodds.analysis.questions.registry import QUESTIONS
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.study.study import Study
from blastodds.reports.charts import drawing


def letters(text):
    return re.sub(r"\W", "", text)


@pytest.fixture(scope="module", params=QUESTIONS)
def asked(request, tmp_path_factory):
    file = tmp_path_factory.mktemp(request.param) / "study.toml"
    file.write_text(f"check = false\nguesses = false\nsensitivity = false\n{QUESTIONS[request.param].example}")
    study = bo.study(file)
    assert isinstance(study.parts[-1], Answer)
    assert not isinstance(study.parts[-1], bo.Comparison)
    return request.param, study, study.parts[-1]


def test_it_has_a_table(asked):
    *_, answer = asked
    assert any(isinstance(cell, Estimate) for listing in answer.listings() for row in listing.rows for cell in row)
    assert len(answer.frame)
    assert answer.csv_listing().rows


def test_it_has_a_chart(asked):
    *_, answer = asked
    assert drawing.kinds(answer)
    assert "<svg" in drawing.svg(answer)


def test_it_has_a_post(asked):
    *_, answer = asked
    assert letters(answer.verdict)[:30] in letters(answer.answer("text"))


def test_it_has_a_section_of_the_pdf(asked, tmp_path):
    _, study, answer = asked
    text = letters("".join(page.extract_text() for page in PdfReader(study.report(tmp_path / "a.pdf")).pages))
    assert answer.heading
    assert letters(answer.heading) in text
    assert letters(answer.verdict)[:30] in text


def test_it_can_be_written_as_a_study_that_gives_it_again(asked, tmp_path):
    key, _, answer = asked
    written = Study.of(answer)
    assert key in tomllib.loads(written.text)
    for name, data in written.files.items():
        (tmp_path / name).write_bytes(data)
    assert bo.study(tmp_path / "study.toml").parts[-1].verdict == answer.verdict


def test_it_is_saved_alone_and_in_its_study(asked, tmp_path):
    _, study, answer = asked
    alone = bo.against(answer, answer.save(tmp_path / "alone.json"))
    assert alone.figures
    assert not alone.moved
    saved = json.loads(study.save(tmp_path / "study.json").read_text(encoding="utf-8"))
    assert answer.verdict in [
        part["verdict"] for kind in ("sweeps", "solutions", "others") for part in saved.get(kind, ())
    ]
    with_the_rest = {move.name for move in bo.against(study, tmp_path / "study.json").figures}
    assert with_the_rest >= {move.name for move in alone.figures}
