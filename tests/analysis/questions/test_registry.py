"""Every registered question reaches every output."""

import inspect
import json
import re
import shlex
import tomllib

import pytest
from pypdf import PdfReader

import blastodds as bo
from blastodds import Estimate, Study
from blastodds.analysis.questions.registry import QUESTIONS
from blastodds.analysis.results.answer import Answer
from blastodds.cli.main import main
from blastodds.reports.charts import drawing

# A small study for each. A question with none fails every test here.
EXAMPLES = {
    "best_play": """rule = "generic.blast"
numbers = { directions = 4 }
wants = { gunner = "enemy_casualties" }
pick = { by = "gunner", template = [3, 5] }
[[best_play]]
""",
    "armoury": """rule = "generic.blast"
numbers = { hit = 1, directions = 4, figures = { line = 3, spacing = 1.5 } }
[[variant]]
label = "As printed"
[[armoury]]
weapons = [{ name = "Frag", points = 10, template = 3 }, { name = "Shell", points = 10, template = 6 }]
targets = [{ name = "Close", spacing = 1.5 }, { name = "Spread", spacing = 3 }]
""",
    "worth": """rule = "generic.blast"
numbers = { directions = 4 }
[[worth]]
change = { template = 5 }
in_terms_of = "kill"
points = 40
label = "A big blast"
""",
    "tune": """rule = "generic.blast"
numbers = { hit = 1, directions = 4, figures = { line = 5, spacing = 1.5 } }
[[variant]]
label = "As printed"
[[tune]]
vary = { template = [3, 6], kill = "25..75%:25" }
goals = { enemy_casualties = "2..3", "enemy_casualties == 0" = "..2%" }
""",
    "suggest": """rule = "generic.blast"
numbers = { hit = "2d6 >= 9", directions = 4 }
[[suggest]]
roll = "hit"
gap = "2%"
dice = ["d6", "d10"]
""",
    "playtest": """rule = "generic.blast"
numbers = { hit = 1, directions = 4 }
[[variant]]
label = "As printed"
[[playtest]]
log = [{ trials = 40, enemy_casualties = 9 }]
fit = "kill"
""",
    "times": """rule = "generic.blast"
numbers = { hit = 1, directions = 4 }
[[variant]]
label = "As printed"
[[times]]
count = 40
chance = "enemy_casualties <= 9"
""",
    "sweep": """rule = "generic.blast"
numbers = { directions = 4 }
[[sweep]]
over = { template = [3, 5] }
""",
    "casualty_table": """rule = "generic.blast"
numbers = { directions = 4 }
[[casualty_table]]
rows = { template = [3, 5] }
""",
    "solve": """rule = "generic.blast"
numbers = { directions = 4 }
[[solve]]
vary = { reduce = "0..4" }
target = 0.2
""",
    "best_aim": """rule = "generic.blast"
numbers = { directions = 4 }
[[best_aim]]
x = [0, 2]
y = [0, 2]
""",
}


def letters(text):
    return re.sub(r"\W", "", text)


@pytest.fixture(scope="module", params=QUESTIONS)
def asked(request, tmp_path_factory):
    file = tmp_path_factory.mktemp(request.param) / "study.toml"
    file.write_text(f"check = false\nguesses = false\nsensitivity = false\n{EXAMPLES[request.param]}")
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
    assert letters(answer.heading) in text or not answer.listings()[1:]  # a lone table is on the first page
    assert letters(answer.verdict)[:30] in text


def test_it_can_be_written_as_a_study_that_gives_it_again(asked, tmp_path):
    key, _, answer = asked
    written = Study.of(answer)
    assert key in tomllib.loads(written.text)
    for name, data in written.files.items():
        (tmp_path / name).write_bytes(data)
    assert bo.study(tmp_path / "study.toml").parts[-1].verdict == answer.verdict


def test_its_rerun_line_gives_it_again(asked, capsys):
    key, _, answer = asked
    written = Study.of(answer)
    assert bool(written.command) == (key not in ("armoury", "playtest", "best_play"))  # sheets and picks need a file
    if written.command:
        assert main(shlex.split(written.command)[1:]) == 0
        assert letters(answer.verdict) in letters(capsys.readouterr().out)


def test_its_function_shows_every_option():
    assert list(inspect.signature(bo.sweep).parameters)[2:] == [
        "measure",
        "method",
        "trials",
        "seed",
        "threads",
        "precision",
        "executor",
    ]
    with pytest.raises(TypeError, match="trails"):
        bo.sweep("d6 + k", {"k": [1]}, trails=10)


def test_it_is_saved_alone_and_in_its_study(asked, tmp_path):
    _, study, answer = asked
    alone = bo.against(answer, answer.save(tmp_path / "alone.json"))
    assert alone.figures
    assert not alone.moved
    saved = json.loads(study.save(tmp_path / "study.json").read_text(encoding="utf-8"))
    assert answer.verdict in [part["verdict"] for part in saved["parts"]]
    with_the_rest = {move.name for move in bo.against(study, tmp_path / "study.json").figures}
    assert with_the_rest >= {move.name for move in alone.figures}
