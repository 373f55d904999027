"""When a rule is compiled and when it is not, and what happens when it cannot be."""

import os
import subprocess
import sys
import warnings
from types import ModuleType

import numpy as np
import pytest
from small_rules import barrage

import blastodds as bo

PROGRAM = """
import blastodds as bo

@bo.rule
def pair(dice):
    return dice.d(6) + dice.d(4)

print(bo.odds(pair, method="simulate", trials=5000).to_dict(), bo.odds("2d6 + 1").mean())
"""


def start(cache):
    environment = os.environ | {"BLASTODDS_CACHE": str(cache)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", PROGRAM], env=environment, text=True, **pipes)


def finish(process):
    """What it printed, and whether it said that it was compiling."""
    printed, said = process.communicate()
    assert process.returncode == 0 and "Traceback" not in said, said
    return printed, "Compiling" in said


def test_the_disk_cache_is_shared_and_survives_damage(tmp_path):
    cache = tmp_path / "cache"
    (answer, first_compiled), (other, second_compiled) = map(finish, [start(cache), start(cache)])
    assert answer == other and (first_compiled or second_compiled)
    assert finish(start(cache)) == (answer, False)

    for number, file in enumerate(sorted(path for path in cache.rglob("*") if path.is_file())):
        stored = file.read_bytes()
        file.write_bytes(stored[: len(stored) // 2] + bytes(len(stored) // 2 * (number % 2)))
    nowhere = tmp_path / "a file"  # nobody can make a folder inside it, not even root
    nowhere.touch()
    assert list(map(finish, [start(cache), start(nowhere / "cache")])) == [(answer, True)] * 2


@pytest.mark.parametrize(
    ("setting", "bonuses"), [("0", "bonuses"), ("0", "list(bonuses)"), ("0", "ARRAY"), ("1", "bonuses")]
)
def test_numbas_bounds_setting_changes_neither_an_answer_nor_a_refusal(setting, bonuses):
    program = f"""
import numpy as np
import blastodds as bo

ARRAY = np.array([1, 2, 3])

@bo.rule
def rarely_off(dice, bonuses=(1, 2, 3), sides=1_000):
    return {bonuses}[1 + dice.d(sides) // 500]

print(bo.odds(rarely_off.using(sides=6), method="simulate", trials=20_000).mean().value)
bo.odds(rarely_off, method="simulate", trials=20_000)
"""
    environment = os.environ | {"NUMBA_BOUNDSCHECK": setting}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert done.stdout == "2.0\n" and "an index is off the end" in done.stderr, done.stderr


def test_changing_a_number_never_compiles(tmp_path, monkeypatch, capsys):
    bo.odds(barrage, method="simulate", trials=10)
    capsys.readouterr()
    monkeypatch.setenv("BLASTODDS_CACHE", str(tmp_path))  # so that no earlier run can have compiled a variant
    changes = [
        {"shells": 0},
        {"shells": 7, "radius": "3cm", "dud": 1, "limit": 2},
        {"directions": "any", "drift": "3d6!"},
        {"effect": {"roll": "2d6", "rows": {"2-12": "killed"}}},
        {"figures": []},
        {"figures": [bo.ring(30), {"x": 1, "y": 2, "shape": "square", "save": 2}]},
    ]
    for change in changes:
        bo.odds(barrage.using(**change), method="simulate", trials=10)
    assert "Compiling" not in capsys.readouterr().err


def means(rule):
    simulated = bo.odds(rule, method="simulate", trials=100).mean().value
    assert simulated == bo.odds(rule, method="exact").mean().value
    return simulated


@pytest.mark.parametrize(
    ("cell", "call", "edit"),
    [
        ("def helper(): return 1", "helper()", "def helper(): return 2"),
        ("def inner(): return 1\ndef helper(): return inner()", "helper()", "def inner(): return 2"),
        ("def helper(bonus=1): return bonus", "helper()", "def helper(bonus=2): return bonus"),
        ("BONUS = 1", "BONUS", "BONUS = 2"),
        ("BONUS = (0, 1)", "BONUS[dice.d(1)]", "BONUS = (0, 2)"),
        ("BONUS = [0, 1]", "BONUS[dice.d(1)]", "BONUS[1] = 2"),
        ("BONUS = np.arange(2)", "BONUS[dice.d(1)]", "BONUS[1] = 2"),
        ("library.BONUS = 1", "library.BONUS", "library.BONUS = 2"),
        ("library.helper = lambda: 1", "library.helper()", "library.helper = lambda: 2"),
        ("def made(k): return lambda: k\nhelper = made(1)", "helper()", "helper = made(2)"),
    ],
)
def test_editing_another_cell_changes_the_answer(cell, call, edit):
    notebook = {"__name__": "__main__", "bo": bo, "np": np, "library": ModuleType("library")}
    exec(f"{cell}\n@bo.rule\ndef rule(dice): return {call}", notebook)
    assert means(notebook["rule"]) == 1
    exec(edit, notebook)
    assert means(notebook["rule"]) == 2


def test_editing_a_helper_of_prepare_changes_the_answer():
    def bonus():
        return 1

    class Numbers(bo.Numbers):
        total: int = bo.derived()

        def prepare(self):
            self.total = bonus()

    class State(bo.State):
        result: int = 0

    def step(dice, n, s):
        s.result = n.total

    rule = bo.Rule(Numbers, State, step)
    assert means(rule) == 1

    def bonus():  # noqa: F811
        return 2

    assert means(rule) == 2


def test_a_step_that_cannot_be_compiled_runs_in_python_with_one_warning():
    class Shelf:
        def bonus(self, roll):
            return roll * 2

    shelf = Shelf()

    def land(dice, n, s):
        s.x, s.y = dice.scatter(shelf.bonus(dice.draw(n.drift)) // 2, n.directions)
        s.live = not dice.chance(n.dud)

    slow = barrage.replacing("land", land)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        results = [bo.odds(rule, method="simulate", trials=3_000) for rule in (slow, slow.using(shells=2), barrage)]
    assert [warning.category for warning in caught] == [bo.SlowStepWarning]
    assert all(words in str(caught[0].message) for words in ('"land"', "test_compiling.py, line", "slower"))
    assert results[0].frame.equals(results[2].frame)


@pytest.mark.skipif(sys.platform == "win32", reason="There, Numba says which C library to call.")
def test_steps_that_are_already_compiled_run_without_numba(tmp_path):
    program = """
import sys
import blastodds as bo

print(bo.odds(bo.games.warstrike.grenade.using(distance=6, figures=bo.line(3, spacing=1)), method="simulate").to_dict())
print("numba" in sys.modules)
"""
    environment = os.environ | {"BLASTODDS_CACHE": str(tmp_path)}
    cold, warm = (
        subprocess.check_output([sys.executable, "-c", program], env=environment, text=True).splitlines()
        for _ in range(2)
    )
    assert (cold[1], warm[1]) == ("True", "False") and cold[0] == warm[0]
