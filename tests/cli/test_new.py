import ast
import re
import tomllib
from fractions import Fraction
from pathlib import Path

import icepool
import pypdf
import pytest
from answers import agrees

import blastodds as bo
from blastodds.analysis.load.rules import built_in
from blastodds.cli.main import main
from blastodds.kernels.backends.native.simulate import vectorised


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def mortar():
    assert main(["new", "mortar.py"]) == 0
    return bo.load("mortar.py")


def test_the_starter_vectorises(mortar):
    assert vectorised(mortar.plan()) == dict.fromkeys(["land", "hit", "count", "check_morale"], True)


def test_the_starter_has_the_odds_that_it_describes(mortar):
    """A miss of 2 in or more leaves a lone point clear of a 4 cm blast."""
    shell = (icepool.d6 >= 5).if_else(icepool.Die([0, 0, 0, 1, 1, 2]), 0)
    worst = icepool.highest(shell, shell, shell)
    pinned, killed = worst.probability(1), worst.probability(2)
    broken = pinned * Fraction(10, 36) + killed * Fraction(15, 36)
    rule = mortar.using(
        directions=4, figures=[{"x": 0, "y": 0, "base": 0, "side": side} for side in ("enemy", "friend")]
    )
    agrees(rule, {"enemy_pinned": pinned, "enemy_casualties": killed, "friendly_casualties": killed, "broken": broken})
    with pytest.raises(bo.RuleError, match="minimum of 12 in"):
        mortar.using(distance=11)


def test_the_starter_reaches_a_pdf(mortar):
    bo.odds(mortar, trials=5_000).report("mortar.pdf")
    text = " ".join(page.extract_text() for page in pypdf.PdfReader("mortar.pdf").pages)
    assert "mortar.py" in text
    assert "morale" in text


@pytest.mark.parametrize("name", built_in())
def test_a_copy_stands_alone_and_rolls_the_same_dice(name):
    assert main(["new", "copy.py", "--from", name]) == 0
    imports = [
        ast.unparse(node) for node in ast.walk(ast.parse(Path("copy.py").read_bytes())) if "Import" in repr(node)
    ]
    assert not [line for line in imports if "games" in line]
    original, copy = bo.load(name), bo.load("copy.py")
    assert {k: (n.value, n.origin) for k, n in copy.numbers.items()} == {
        k: (n.value, n.origin) for k, n in original.numbers.items()
    }
    theirs, ours = (bo.odds(rule, method="simulate", trials=2_000).to_dict() for rule in (original, copy))
    assert ours["outcomes"] == theirs["outcomes"]


def test_an_edit_to_a_copy_takes_effect():
    main(["new", "copy.py", "--from", "rpg.explosive"])
    copy = Path("copy.py")
    copy.write_text(copy.read_text("utf-8").replace("if margin > 0:", "if margin > 4:"), "utf-8")
    assert bo.odds(bo.load(copy), method="exact").mean("scatter").value == pytest.approx(2 * 5 / 20)


def test_the_starter_study_runs_as_it_is():
    assert main(["new", "studies/mine.toml"]) == 0
    study = bo.study("studies/mine.toml", trials=2_000)
    assert len(study.sweeps) == len(study.solutions) == 1


@pytest.mark.parametrize("name", built_in())
def test_a_study_of_a_rule_runs_and_lists_its_defaults(name):
    assert main(["new", "mine.toml", "--from", name]) == 0
    assert name in bo.study("mine.toml", trials=1_000).title
    text = re.sub(r"^# (?!label|numbers)(\w+ = )", r"\1", Path("mine.toml").read_text("utf-8"), flags=re.MULTILINE)
    rule = bo.load(name)
    same = rule.using(**tomllib.loads(text)["numbers"])
    assert {k: (n.value, "yours") for k, n in rule.numbers.items()} == {
        k: (n.value, n.origin) for k, n in same.numbers.items()
    }


@pytest.mark.parametrize("file", ["mine.py", "mine.toml"])
def test_nothing_is_overwritten(file, capsys):
    Path(file).write_text("my work")
    assert main(["new", file]) == 2
    assert "exists already" in capsys.readouterr().err
    assert Path(file).read_text() == "my work"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mine.txt"], ".toml for a study"),
        (["mine.py", "--from", "rpg.explosiv"], "rpg.explosive"),
        (["mine.py", "--from", "4d6"], "no built-in rule"),
        (["plain/mine.py"], "cannot be written"),
    ],
)
def test_a_mistake_writes_nothing(arguments, message, capsys):
    Path("plain").touch()
    assert main(["new", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["plain"]
