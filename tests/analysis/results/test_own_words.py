"""The designer's own sentences. Expected figures are counted by hand from one or two dice."""

import json
from fractions import Fraction

import pytest

import blastodds as bo
from blastodds import Study

NOT_BORNE_OUT = "The figures no longer bear this out"
TOO_CLOSE = "The figures cannot confirm this"

STUDY = """
rule = "d6 + bonus"
numbers = { bonus = 0 }
measure = [
    { label = "Score", of = "total" },
    { label = "Hits: 6 or more", of = "total >= 6" },
    { label = "Two dice", rule = "2d6 + bonus", of = "total" },
]
variant = [{ label = "Raw" }, { label = "Veteran, dug in", numbers = { bonus = 2 } }]
sweep = [{ over = { bonus = [0, 1, 2, 3] } }]
solve = [{ vary = { bonus = "0..5" }, target = 7.4 }]
"""


def written(folder, words=""):
    (folder / "study.toml").write_text(f"{words}\n{STUDY}", encoding="utf-8")
    return bo.study(folder / "study.toml")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return written(tmp_path_factory.mktemp("words"))


@pytest.mark.parametrize(
    ("reference", "text"),
    [
        ("Score", "3.5"),
        ("veteran,  DUG in", "5.5"),
        ("Hits: 6 or more", "17%"),
        ("Hits: 6 or more | full", "16.7%"),
        ("Hits: 6 or more | odds", "1 time in 6"),
        ("in | Veteran, dug in | Hits: 6 or more", "1 in 2"),
        ("Two dice | Veteran, dug in", "9"),
        ("total == 7 | Two dice | in", "1 in 6"),
        ("bonus | Veteran, dug in", "2"),
        ("Veteran, dug in | difference", "2"),
        ("Veteran, dug in | Hits: 6 or more | difference", "33 in 100"),
        ("Veteran, dug in | change", "57% more"),
        ("Raw | change | against Veteran, dug in", "36% less"),
        ("Veteran, dug in | Hits: 6 or more | ratio", "3"),
        ("Veteran, dug in | total >= 5 | change", "twice as much"),
        ("bonus = 3", "6.5"),
        ("sweep 1 | bonus=3 | difference | against bonus=1", "2"),
        ("highest", "6.5"),
        ("sweep | lowest | bonus", "0"),
        ("solve", "7.5"),
        ("solve | bonus", "4"),
        ("solve 1 | target", "7.4"),
        ("solve | bonus=3", "6.5"),
    ],
)
def test_a_figure_is_filled_in_by_name(study, reference, text):
    assert study.saying(f"It is {{{reference}}}.").own_words.headline.text == f"It is {text}."


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("{Scoer}", 'Did you mean "Score"'),
        ("{Score | Veterna, dug in}", 'Did you mean "Veteran, dug in"'),
        ("{bonus=9}", "bonus=9"),  # and not the chance that the baseline's bonus is 9
        ("{Score | odds}", "not a chance"),
        ("{bonus=1 | change}", "no baseline"),
        ("{Raw | against Veteran, dug in}", "add difference, change or ratio"),
        ("{Score", "no partner"),
        ({"say": "a", "if": "b"}, 'no key "if"'),
        ({"say": "a", "when": "{Score} + 1"}, "not a condition"),
        ({"say": "a", "when": "1 > 0"}, "Name from 1 to 8 figures"),
        ({"say": "a", "when": "{Score} > 0", "otherwise": "{Scoer}"}, "Scoer"),
        (7, "Give text"),
    ],
)
def test_a_mistake_is_refused_with_its_place(study, words, message):
    with pytest.raises(bo.RuleError, match=f"^finding 2.*{message}"):
        study.saying(findings=["Fine.", words])


@pytest.mark.parametrize(
    ("need", "text"),
    [(15, "3 times in 20"), (21, "about 1 time in 5"), (41, "about 2 times in 5"), (3, "about 1 time in 33")],
)
def test_odds_are_whole_numbers_as_a_player_says_them(need, text):
    assert bo.odds("d100").saying(f"{{total <= {need} | odds}}").own_words.headline.text == text


def test_a_figure_with_no_trials_behind_it_can_offer_further_numbers():
    bet = bo.load("if(risky, d6, safe)").wanting(you="total").picking("you", risky={"roll": 1, "stick": 0})
    found = bo.solve(bet, vary={"safe": "1..6"})  # a D6 averages 3.5
    assert [found.figure("change 1", side) for side in ("before", "after")] == ["roll", "stick"]


def test_a_cell_must_be_named_in_full():
    found = bo.sweep("d6 + a + b", {"a": [0, 1], "b": [0, 2]})
    assert found.figure("b=2", "a=1").fraction == Fraction(13, 2)
    with pytest.raises(bo.RuleError, match=r"a=1 \| b=0"):
        found.figure("a=1")


@pytest.mark.parametrize(
    ("when", "flag"),
    [
        ("{Hits: 6 or more} == 1/6 and {Hits: 6 or more | Veteran, dug in} >= 50%", ""),
        ("{Raw | difference | against Veteran, dug in} < 0", ""),
        ("{Veteran, dug in | change} > 60%", NOT_BORNE_OUT),
        ("{solve | bonus} == 3", NOT_BORNE_OUT),
    ],
)
def test_a_sentence_is_flagged_when_its_condition_fails(study, when, flag):
    said = study.saying({"say": "So it is.", "when": when})
    assert said.own_words.headline.flag == flag
    assert (NOT_BORNE_OUT in said.answer("text")) == bool(flag) == said.faults


def test_a_condition_within_the_noise_is_flagged_too():
    rough = bo.odds("d6", method="simulate", trials=1000)
    flags = [rough.saying({"say": "So.", "when": f"{{total}} > {n}"}).own_words.headline.flag for n in (3, 3.5, 4)]
    assert flags == ["", TOO_CLOSE, NOT_BORNE_OUT]


def test_what_never_ends_is_longer_than_anything_and_a_choice_is_tested_by_its_word():
    fire = bo.odds(bo.load("burning_terrain.lifetime").using(terrain="flammable", start="alight"), "turns")
    said = fire.saying({"say": "For ever.", "when": "{turns} > 1000000 and {terrain} == 'Flammable'"})
    assert not said.own_words.flagged
    assert fire.saying({"say": "Mild.", "when": "{terrain} == 'normal'"}).own_words.flagged


def test_otherwise_takes_the_place_of_a_sentence_that_fails(study):
    entries = [{"say": "Low.", "when": "{Score} < 1", "otherwise": other} for other in ("{{Not}} low: {Score}.", "")]
    assert study.saying(findings=entries).to_dict()["findings"] == ["{Not} low: 3.5."]
    assert not study.own_words.all


def test_a_study_file_holds_the_words_and_saves_them(tmp_path):
    words = 'headline = "Veterans score {Veteran, dug in}."\nrecommendation = { say = "Give them {solve | bonus}." }'
    study = written(tmp_path, words)
    assert "Veterans score 5.5." in study.answer("text")
    saved = json.loads(study.save(tmp_path / "saved.json").read_text(encoding="utf-8"))
    assert (saved["headline"], saved["recommendation"]) == ("Veterans score 5.5.", "Give them 4.")


def test_words_from_python_go_into_the_study_that_reruns_them(tmp_path):
    said = bo.solve("d6 + bonus", target=5.5, vary={"bonus": "0..3"}).saying("Add {best | bonus}.")
    (tmp_path / "study.toml").write_text(Study.of(said).text, encoding="utf-8")
    assert bo.study(tmp_path / "study.toml").own_words.headline.text == "Add 2."


def test_any_table_offers_its_figures_by_row_and_column():
    weapons = [{"name": "Mortar", "points": 9, "kill": "1/2"}, {"name": "Rifle", "points": 7, "kill": "1/4"}]
    prices = bo.armoury(bo.load("generic.blast").using(hit=1), weapons)
    assert prices.figure("points", "Mortar").value == 9
    assert prices.figure("Rifle", "Fair points").value == pytest.approx(16 / 3)  # a third of the kills
    assert prices.figure("Mortar", "Enemy casualties", "ratio", "against Rifle").value == 2
