import codecs
import shutil
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest

import blastodds as bo
from blastodds.analysis.study import plan
from blastodds.analysis.study.schema import built_in_studies, read

FROZEN = Path(__file__).parent / "frozen"
CHECK = 'format = 1\ntitle = "Café"\nrule = "2d6 >= need"\n'
NEED = CHECK + "[numbers]\nneed = 7\n"
DUEL = """import blastodds as bo
from sides import SIDES

@bo.rule
def duel(dice, bonus=1):
    return dice.d(SIDES) + bonus
"""


@pytest.fixture
def study(tmp_path):
    def run(text, **options):
        path = tmp_path / "study.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return bo.study(path, **options)

    return run


def test_a_format_1_study_always_opens(tmp_path, monkeypatch):
    """A hit catches one enemy. Of four misses, east catches the other enemy and south the friend."""
    monkeypatch.chdir(tmp_path)
    found = bo.study(FROZEN / "format_1.toml")
    assert found.comparison.mean("As written").fraction == Fraction(1, 2) + Fraction(1, 8)
    assert found.comparison.difference("No flip").fraction == Fraction(3, 8)
    assert found.comparison.mean("As written", "Friends caught by a miss").fraction == Fraction(1, 4)
    assert found.comparisons[1].mean("No flip").fraction == Fraction(5, 6)
    by_skill, casualties = found.sweeps
    assert by_skill.at(skill=3, flip=3).mean("enemy_hit").fraction == Fraction(3, 10) + Fraction(7, 40)
    assert casualties.at(skill=5, strength=4).mean("enemy_casualties").fraction == Fraction(1, 2) * Fraction(6, 10)
    assert [one.best for one in found.solutions] == [{"skill": 8}, {"skill": 10}, {"aim_x": 3, "aim_y": 0}]
    assert list(found.sensitivity.frame.number.unique()) == ["skill", "armour"]
    assert not found.warnings
    assert found.needs == ["format_1.toml", "squad.csv"]


def test_a_guess_is_marked_and_tried(study):
    found = study(CHECK + "[numbers]\nneed = { value = 7, assumed = [6, 9] }")
    assert found.comparison.results["As written"].rule.numbers["need"].origin == "assumed"
    assert {retry.numbers["need"]: retry.mean.fraction * 36 for retry in found.guesses.retries} == {6: 26, 8: 15, 9: 10}


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + NEED.encode(),
        NEED.replace("\n", "\r\n").encode("cp1252"),
        NEED.replace("\n", "\r\n").encode("utf-16"),
        NEED.encode("utf-16-be"),
    ],
)
def test_files_from_windows_editors(study, saved):
    found = study(saved)
    assert (found.title, found.comparison.mean("As written").fraction) == ("Café", Fraction(21, 36))


def test_variants_may_have_their_own_rule_and_measure(study):
    found = study(
        NEED + '[[variant]]\nlabel = "2D6"\n[[variant]]\nlabel = "D12"\nrule = "d12"\nmeasure = "total >= 7"\n'
    )
    assert found.comparison.difference("D12").fraction == Fraction(1, 2) - Fraction(21, 36)


def test_each_rule_takes_the_numbers_that_it_has(study):
    found = study(
        """rule = "burning_terrain.ignition"
        [[measure]]
        of = "alight"
        [[measure]]
        of = "turns"
        rule = "burning_terrain.lifetime"
        numbers = { start = "alight" }
        [[variant]]
        label = "Normal"
        [[variant]]
        label = "Fix"
        numbers = { terrain = "flammable", goes_out = "doubles", start_strength = 2 }
        """
    )
    assert list(found.frame["mean"]) == pytest.approx([15 / 36, 30 / 36, 36 / 15, 6])


def test_a_number_may_be_left_for_a_sweep(study):
    found = study(CHECK + "[[sweep]]\nover = { need = [2, 12] }")
    assert found.comparison is None
    assert list(found.frame["mean"]) == pytest.approx([1, 1 / 36])


def test_paths_are_from_the_study_and_do_not_show(study, tmp_path):
    (tmp_path / "units").mkdir()
    (tmp_path / "units" / "one.csv").write_text("x,y\n0,0\n")
    (tmp_path / "units" / "two.csv").write_text("x,y\n0,0\n1,0\n")
    found = study(
        """rule = "warstrike.grenade"
        numbers = { skill = 10, directions = 4, figures = 'units\\one.csv' }
        [[sweep]]
        over = { figures = ["units/one.csv", "units/two.csv"] }
        measure = "enemy_hit"
        """
    )
    assert list(found.sweeps[0].frame["mean"]) == [1, 2]
    assert found.needs == ["study.toml", "one.csv", "two.csv"]
    assert str(tmp_path) not in repr(found.to_dict()) + repr(found)


def test_options_override_the_file(study):
    found = study('method = "exact"\nseed = 4\n' + NEED, method="simulate", trials=300)
    result = found.comparison.results["As written"]
    assert (result.trials, result.seed) == (300, 4)
    assert found.command.endswith("study.toml --method simulate --trials 300")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2\nfuture = true", "format 2.*Upgrade"),
        ('titel = "x"\n' + NEED, 'no key "titel". Did you mean "title"'),
        (NEED + "trials = 5", '"trials". It belongs at the top'),
        (NEED + '[[variant]]\nlabel = "A"\nneed = 3', 'go under "numbers"'),
        (NEED + '[[variant]]\nlabel = "A"\nnumbers = { ned = 3 }', '"A": .*no number "ned". Did you mean "need"'),
        (NEED + '[[variant]]\nlabel = "A"\n[[variant]]\nlabel = "A"', "two variants"),
        (NEED + "[[variant]]\nnumbers = {}", 'no "label"'),
        (NEED + '[[measure]]\nof = "totl"', 'Did you mean "total"'),
        (NEED + "[[measure]]\nof = \"__import__('os').getcwd()\"", "cannot use"),
        (NEED + "[[sweep]]\nover = { need = [] }", r"\[\[sweep\]\] 1: .*empty"),
        (NEED + '[[solve]]\nvary = "ned"\ntarget = 0.5', r"\[\[solve\]\] 1: .*no number"),
        (NEED + '[[solve]]\nvary = "need"', 'one of "target"'),
        (NEED + '[[solve]]\nvary = "need"\nmatch = "B"', 'no variant "B"'),
        ('sensitivity = ["ned"]\n' + NEED, 'sensitivity: .*no number "ned"'),
        (CHECK + '[numbers]\nneed = { value = 7, assumed = [4, "lots"] }', 'need is "lots"'),
        (CHECK + "[numbers]\nneed = { value = 7, asumed = [4, 8] }", 'Did you mean "assumed"'),
        (CHECK, "No value is set for need"),
        ("trials = 0\n" + NEED, "trials is 0"),
        ("title = 5", "title is 5. It must be text"),
        ("", "no rule is named"),
        ("title = “Hi”", "line 1.*\n.*straight quotes"),
        ("trials = 1,000", "without commas"),
        ("rule = 2d6", "in quotes"),
        ('rule = "C:\\Users\\me.py"', "Users/me.py cannot be read"),
        ("```toml", "forum"),
        ('rule = "warstrike.grenade"\nnumbers = { figures = "lost.csv" }', "no file .*lost.csv"),
        (
            NEED + '[[measure]]\nof = "total"\nrule = "d6"\n[[variant]]\nlabel = "A"\nrule = "d8"',
            "each name a rule",
        ),
    ],
)
def test_a_mistake_is_refused_before_any_work(study, monkeypatch, text, message):
    monkeypatch.setattr(plan, "compare", lambda *_, **__: pytest.fail("work began"))
    with pytest.raises(bo.RuleError, match=f"(?s)study.toml: .*{message}"):
        study(text)


@pytest.mark.parametrize("name", built_in_studies())
def test_built_in_studies_have_no_mistakes(name):
    path = built_in_studies()[name]
    assert plan.Questions(read(path), path.parent, {}).asks


def test_a_built_in_study_is_found_by_name():
    assert bo.study("burning_terrain", method="exact").command.startswith("blastodds answer burning_terrain")
    with pytest.raises(bo.RuleError, match='Did you mean "warstrike"'):
        bo.study("warstrik")


def rerun(result, folder):
    for name, data in bo.Study.of(result).files.items():
        (folder / name).write_bytes(data)
    return bo.study(folder / "study.toml")


def test_a_result_gives_the_study_that_repeats_it(tmp_path):
    grenade = bo.load("warstrike.grenade").using(
        figures=FROZEN / "squad.csv", directions=4, flip=None, armour=bo.assumed(6, plausible=[4, 8])
    )
    first = bo.compare({'A "quoted" one': grenade, "Dice": ("d6", "total > 4"), "Less": grenade.using(skill=2)})
    again = rerun(first, tmp_path).comparison
    assert again.to_dict()["figures"] == first.to_dict()["figures"]
    assert again.results["Less"].rule.numbers["armour"].plausible == (4, 8)


@pytest.mark.parametrize(
    "ask",
    [
        lambda rule: bo.sweep(rule, {"need": range(5, 8)}, method="simulate", trials=500, seed=3),
        lambda rule: bo.solve(rule, target="25%", vary="need", between=(2, 12)),
        lambda rule: bo.solve(rule, target=(bo.load("d6"), "total == 6"), vary={"need": None}),
    ],
)
def test_sweeps_and_searches_are_repeated_too(tmp_path, ask):
    first = ask(bo.load("2d6 >= need").using(need=7))
    assert rerun(first, tmp_path).parts[-1].to_dict()["figures"] == first.to_dict()["figures"]


def test_a_rule_in_a_file_travels_with_its_helpers(tmp_path):
    home, elsewhere = tmp_path / "home", tmp_path / "elsewhere"
    home.mkdir(), elsewhere.mkdir()
    (home / "duel.py").write_text(DUEL)
    (home / "sides.py").write_text("SIDES = 8\n")
    result = bo.odds(bo.load(f"{home}/duel.py:duel").using(bonus=3))
    assert tomllib.loads(bo.Study.of(result).text)["rule"] == "duel.py:duel"
    assert rerun(result, elsewhere).frame["mean"][0] == 7.5
    shutil.rmtree(home)
    assert bo.Study.of(result).text is None


def test_no_study_is_made_up_for_changed_steps():
    def douse(dice, n, s):
        s.alight = False

    assert bo.Study.of(bo.odds(bo.load("burning_terrain.ignition").adding(douse))).text is None


def test_the_command_keeps_the_measure():
    assert bo.Study.of(bo.odds("d100", "total > 7")).command == 'blastodds odds d100 --measure "total > 7"'
