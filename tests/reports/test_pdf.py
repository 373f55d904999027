"""The PDF, read back with pypdf."""

import re
from pathlib import Path

import pytest
from pypdf import PdfReader

import blastodds as bo
from blastodds.analysis.study import study as studies
from blastodds.analysis.study.study import Study
from blastodds.reports.pdf import board, crosscheck, distributions, document, numbers, sensitivity

STUDY = """format = 1
title = "Does the flip matter?"
rule = "warstrike.grenade"
method = "simulate"
trials = 20_000
seed = 7
check = false
sensitivity = false
guesses = false

[numbers]
figures = "squad.csv"

[[measure]]
label = "Enemy casualties"
of = "enemy_casualties"

[[measure]]
label = "A friend is hit"
of = "friendly_hit >= 1"

[[variant]]
label = "As written"

[[variant]]
label = "Long flip"
numbers = { flip = 4 }

[[sweep]]
over = { skill = [3, 7], flip = [1.5, 3] }
"""
SQUAD = "x,y,side\n0,0,enemy\n1.5,0,enemy\n-1.5,0,enemy\n0,1.5,enemy\n0,-4,friend\n"


def pages_of(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("private_folder")
    (folder / "flip.toml").write_text(STUDY)
    (folder / "squad.csv").write_text(SQUAD)
    return folder


@pytest.fixture(scope="module")
def study(folder):
    return bo.study(folder / "flip.toml")


@pytest.fixture(scope="module")
def path(study, folder):
    return study.report(folder / "flip.pdf")


def test_frame_forum_and_pdf_have_the_same_figures(study, path):
    post, first_page = study.answer("text"), pages_of(path)[0]
    assert len(study.frame) == 4
    for measure, rows in study.frame.groupby("measure"):
        cells = re.search(rf"{measure} +((?:[\d.]+%? ± [\d.]+%?\s*){{2}})", first_page)[1]
        printed = re.findall(r"([\d.]+)(%?) ± ([\d.]+)", cells)
        assert re.search(rf"{measure} +([\d.%]+) +([\d.%]+)", post).groups() == tuple(a + b for a, b, _ in printed)
        for (figure, percent, margin), row in zip(printed, rows.itertuples(), strict=True):
            scale, last_digit = 100 if percent else 1, 10.0 ** -len(figure.partition(".")[2])
            assert abs(float(figure) - scale * row.mean) <= last_digit / 2 + 1e-12
            assert 0 <= float(margin) - scale * max(row.high - row.mean, row.mean - row.low) <= last_digit


def sections_of(path):
    outline = PdfReader(path).outline
    return [entry.title for entry in outline[1] if not isinstance(entry, list)] if outline[1:] else []


def test_the_first_page_stands_by_itself(study, path):
    first_page = pages_of(path)[0]
    for part in study.title, study.sentences[0], "by variant", "I assumed that", "Simulated: 20,000 trials":
        assert part in first_page
    assert "Origin" not in first_page


@pytest.mark.parametrize("findings", [1, 9])
def test_the_designers_brief_fits_one_page_however_long(findings, tmp_path):
    said = "Rolling for it is a long business, and it comes off {Easy} of the time. " * 3
    (tmp_path / "brief.toml").write_text(
        f"""rule = "2d6 >= need"
        headline = "Six is easy."
        findings = {[{"lead": f"Point {k}.", "say": said} for k in range(findings)]}
        recommendation = "Ask for eight."
        variant = [{{ label = "Easy", numbers.need = 6 }}, {{ label = "Hard", numbers.need = 8 }}]
        report.sections = []""".replace("': ", "' = ")
    )
    (page,) = pages_of(bo.study(tmp_path / "brief.toml").report(tmp_path / "brief.pdf"))
    order = ["Six is easy.", f"Point {findings - 1}.", "Ask for eight.", "by variant", "Method: Exact"]
    assert sorted(order, key=page.index) == order
    assert not PdfReader(tmp_path / "brief.pdf").attachments


def test_the_designer_chooses_the_sections_the_boards_and_the_chart(study, tmp_path):
    path = study.report(
        tmp_path / "a.pdf", sections=["numbers", "board"], boards=["Long flip"], chart="A friend is hit"
    )
    assert sections_of(path) == ["The numbers", "The board"]
    first, *rest = pages_of(path)
    assert "A friend is hit, by variant" in first
    assert "Long flip: where" in " ".join(rest) and "As written: where" not in " ".join(rest)


def test_no_section_is_empty(tmp_path):
    path = bo.odds("2d6 >= 8").report(tmp_path / "a.pdf")
    assert sections_of(path) == ["The rule as read", "Appendix: the method", "To run it again"]


def test_a_board_takes_only_the_first_trials(study, tmp_path, monkeypatch):
    monkeypatch.setattr(board, "_TRIALS", 3_000)
    assert "Simulated, 3,000 trials" in pages_of(study.report(tmp_path / "a.pdf", sections="board"))[-1]


def test_rifle_fire_has_no_blast(tmp_path):
    rifles = bo.odds(bo.load("warstrike.grenade").using(declare=False), trials=2_000)
    text = " ".join(pages_of(rifles.report(tmp_path / "a.pdf", sections="board")))
    assert "Template" not in text and "here it lands" not in text


def test_numbers_that_cannot_matter_are_left_out_unless_a_sweep_uses_them():
    def names(answer):
        return {row[0]["name"] for row in numbers.section(Study.of(answer))[1]["rows"]}

    grenade = bo.load("warstrike.grenade")
    standing = names(bo.odds(grenade, trials=100))
    assert {"skill", "template"} <= standing and "dodge" not in standing
    assert "dodge" in names(bo.sweep(grenade, {"reaction": ["stand", "dodge"]}, trials=100))


def test_overturned_names_the_variant_that_flipped_and_gives_it_a_column():
    sure = {f"Sure {k}": bo.load(f"d12 + {k} >= need").using(need=5) for k in (1, 2, 3)}
    rolls = {"Flat": bo.load("d12 >= need").using(need=5), **sure, "Bell": bo.load("2d6 >= need").using(need=5)}
    table = sensitivity.retries(bo.second_guess(rolls, numbers={"need": [11]}))
    (row,) = table.rows
    assert row[-1] == "overturned for “Bell”"
    assert row[table.header.index("Bell")] == "-8.33 in 100"  # 3 in 36, less 2 in 12


def test_only_harm_is_a_disaster():
    class Nothing(bo.Numbers):
        pass

    class Gains(bo.State):
        skill_points: int = 0

    def gain(dice, n, s):
        s.skill_points = dice.d(20)

    def rows(**board):
        spreads = bo.compare({"a": bo.Rule(Nothing, Gains, gain, board=board)}).distributions()
        return [row[0] for row in distributions._extremes(spreads).rows]

    assert rows() == []
    assert rows(harm=["skill_points"]) == ["Disaster: 20"]


def test_the_parts_come_in_order(path):
    assert sections_of(path) == [
        "Variants",
        "Further questions",
        "Distributions",
        "The board",
        "Look-up table",
        "The rule as read",
        "The numbers",
        "Appendix: the method",
        "To run it again",
    ]
    text = " ".join(pages_of(path))
    for part in "Nothing: 0", "Disaster: any friendly casualties", "Exact against simulated", "seed 7", "[[sweep]]":
        assert part in text


def test_every_assumed_number_is_marked(study, path):
    text = " ".join(pages_of(path))
    rule = study.comparison.results["As written"].rule
    used = [n for n in rule.numbers.values() if n.name not in rule.variant.unused]
    marked = {n.name for n in used if re.search(rf"\b{n.name} ?{re.escape(n.text)}( \(.*?\))? ?assumed", text)}
    assert marked == {n.name for n in used if n.origin == "assumed"} != set()


def test_the_attachments_alone_give_the_same_bytes_elsewhere(path, tmp_path):
    attached = {name: files[0] for name, files in PdfReader(path).attachments.items()}
    assert list(attached) == ["flip.toml"]
    for name, file in attached.items():
        (tmp_path / name).write_bytes(file)
    assert bo.study(tmp_path / "flip.toml", threads=1).report(tmp_path / "again.pdf").read_bytes() == path.read_bytes()


def test_it_names_no_folder_and_has_no_bitmap(path, folder):
    everything = " ".join(pages_of(path)) + path.read_bytes().decode("latin-1")
    assert folder.name not in everything and str(Path(bo.__file__).parent) not in everything
    assert not any(page.images for page in PdfReader(path).pages)


def test_a_sweep_of_a_rule_from_a_notebook_cell(tmp_path):
    from IPython.core.interactiveshell import InteractiveShell

    shell = InteractiveShell()
    cells = [
        "import blastodds as bo",
        "@bo.rule\ndef beats(dice, bonus=0) -> bool:\n    return dice.d(6) + bonus > dice.d(6)",
        f"bo.sweep(beats, {{'bonus': range(3)}}).report({str(tmp_path / 'cell.pdf')!r}, title='Is +1 enough?')",
    ]
    for cell in cells:
        shell.run_cell(cell, store_history=False).raise_error()
    pages = pages_of(tmp_path / "cell.pdf")
    assert "Is +1 enough?" in pages[0] and all(f"{ways / 36:.1%}" in pages[0] for ways in (15, 21, 26))
    assert "made in Python" in " ".join(pages)


def test_a_long_table_repeats_its_header_on_each_page(tmp_path):
    pages = pages_of(bo.sweep("d6 + a + b", {"a": range(100), "b": [10, 30]}).report(tmp_path / "long.pdf"))
    holding = [page for page in pages[1:] if re.search(r"\b\d+ \d+\.5 \d+\.5 \d+ \d+\.5", page)]
    assert len(holding) >= 3 and all("b 10 b 30" in page for page in holding)


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("Letter", (612, 792))])
def test_paper(tmp_path, paper, size):
    box = PdfReader(bo.odds("2d6").report(tmp_path / "dice.pdf", paper=paper)).pages[0].mediabox
    assert (round(box.width), round(box.height)) == size


@pytest.mark.parametrize(
    "make",
    [
        lambda: bo.odds("2d6").given("total > 4"),
        lambda: bo.odds(bo.load("burning_terrain.lifetime").using(terrain="flammable")),
        lambda: bo.compare(["d6", "d8"], "total given total > 6"),
        lambda: bo.solve("4d6 <= need", target="50%", vary={"need": range(10, 18)}),
        lambda: bo.sensitivity(bo.load("d6 + bonus").using(bonus=1)),
    ],
)
def test_any_result_has_a_report_and_a_post(make, tmp_path):
    thing = make()
    assert thing.verdict in pages_of(thing.report(tmp_path / "any.pdf"))[0]
    assert thing.verdict in thing.answer("text")


@pytest.mark.parametrize("failure", [KeyboardInterrupt, RuntimeError])
def test_a_failed_run_leaves_the_old_file(tmp_path, monkeypatch, failure):
    def fail(*_, **__):
        raise failure

    (tmp_path / "old.pdf").write_bytes(b"old")
    monkeypatch.setattr(document.typst, "compile", fail)
    with pytest.raises(failure):
        bo.odds("d6").report(tmp_path / "old.pdf")
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"old.pdf": b"old"}


def test_bad_options_are_refused(study, folder):
    with pytest.raises(bo.RuleError, match=r"\.pdf"):
        study.report(folder / "flip.toml")
    with pytest.raises(bo.RuleError, match=r"a5.*letter"):
        study.report(folder / "other.pdf", paper="a5")
    for options, words in (
        ({"sections": ["bord"]}, 'Did you mean "board"'),
        ({"sections": 3}, "Give a list"),
        ({"boards": ["Long flop"]}, 'Did you mean "Long flip"'),
        ({"chart": "sweep 2"}, "no measure or section"),
        ({"section": []}, 'Did you mean "sections"'),
    ):
        with pytest.raises(bo.RuleError, match=words):
            study.report(folder / "other.pdf", **options)
    assert (folder / "flip.toml").read_text() == STUDY


def test_the_check_of_exact_against_simulated_can_fail():
    comparison = bo.compare(["d6", "d8"], method="simulate", trials=10_000)
    comparison.results["d8"].tally = comparison.results["d6"].tally
    (_, exact, _, sound), (*_, broken) = crosscheck.listing(comparison).rows
    assert exact == "3.500" and "DISAGREE" not in sound and "DISAGREE" in broken


def test_a_fire_too_big_to_count_is_checked_over_its_first_turns():
    hedge = bo.load("burning_terrain.spread").using(map="N" + "n" * 30, turns=30)
    comparison = bo.compare({"wood": hedge}, trials=5_000)
    ((label, _, _, agreement),) = crosscheck.listing(comparison).rows
    assert re.fullmatch("wood, after [12] turns?", label) and "DISAGREE" not in agreement


def test_a_post_and_a_report_make_their_second_guesses_once(tmp_path, monkeypatch):
    made, of_study = [], studies.of_study
    monkeypatch.setattr(studies, "of_study", lambda *given, quick: made.append(given) or of_study(*given, quick=quick))
    study = bo.study("ambush")
    study.answer()
    study.report(tmp_path / "ambush.pdf", title="Another title")
    assert len(made) == 1
