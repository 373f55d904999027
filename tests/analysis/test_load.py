import importlib
import sys

import pytest

import blastodds as bo

RULES = """
import blastodds as bo
from house.bonuses import bonus

@bo.rule
def attack(dice):
    return dice.d(1) + bonus()
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    (tmp_path / "house").mkdir()
    (tmp_path / "house" / "__init__.py").touch()
    (tmp_path / "house" / "bonuses.py").write_text("def bonus(): return 1")
    (tmp_path / "rules.py").write_text(RULES)
    return tmp_path


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_editing_a_helper_in_another_file_changes_the_next_answer(folder, method):
    for bonus in 1, 2, 1:
        (folder / "house" / "bonuses.py").write_text(f"def bonus(): return {bonus}")
        assert bo.odds("rules.py:attack", method=method, trials=10).mean().value == 1 + bonus
    assert "house" not in sys.modules and str(folder) not in sys.path


def test_a_helper_that_is_already_imported_is_read_afresh_and_left_as_it_was(folder, monkeypatch):
    monkeypatch.syspath_prepend(folder)
    imported = importlib.import_module("house.bonuses")
    (folder / "house" / "bonuses.py").write_text("def bonus(): return 5")
    assert bo.odds("rules.py").mean().value == 6
    assert sys.modules.pop("house.bonuses") is imported and sys.modules.pop("house")


def test_a_result_records_each_file(folder):
    files = bo.odds("rules.py").to_dict()["files"]
    assert set(files) == {"rules.py", "__init__.py", "bonuses.py"}


@pytest.mark.parametrize(
    ("source", "name", "words"),
    [
        (RULES, "rules.py:atack", 'Did you mean "attack"'),
        (RULES + "other = attack.using()", "rules.py", "has attack and other. Name one"),
        ("x = 1", "rules.py", "has no rule"),
        ("x = 1\ndef (", "rules.py", "SyntaxError.*line 2"),
        ("x = 1\ny = x / 0", "rules.py", r"division by zero \(rules.py, line 2: y = x / 0\)"),
        ("", "missing.py:attack", "missing.py cannot be read"),
        ("", "warstrike.grenad", 'Did you mean "warstrike.grenade"'),
        ("", "warstrike", "Choose from warstrike.duel, warstrike.grenade or warstrike.smoke"),
        ("", 3, "The rule is 3"),
    ],
)
def test_a_rule_that_cannot_be_found_is_refused(folder, source, name, words):
    (folder / "rules.py").write_text(source)
    with pytest.raises(bo.RuleError, match=words):
        bo.load(name)
