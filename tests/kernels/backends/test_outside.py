"""A step may read what is outside its trial, and sees every edit to it. It may not change it, or take luck from it."""

import os
import subprocess
import sys
import warnings

import pytest

import blastodds as bo
from blastodds.kernels.model.bytecode.reach import reach

pytestmark = pytest.mark.filterwarnings("ignore::blastodds.SlowStepWarning")

WAYS = {
    "exact": lambda rule: bo.odds(rule, method="exact"),
    "simulate": lambda rule: bo.odds(rule, method="simulate", trials=2_000),
    "explain": lambda rule: [bo.explain(rule, trial=trial) for trial in range(100)],
}
IMPORTS = """
import collections, dataclasses, functools, itertools, os, pathlib, time, types, uuid
import numpy as np, pandas as pd
import blastodds as bo
"""
RULE = """
class Numbers(bo.Numbers):
    def prepare(self):
        self.held = {held}

class State(bo.State):
    total: int = 0

def step(dice, n, s):
    s.total = {total}

rule = bo.Rule(Numbers, State, step)
"""


def notebook(cell, total="n.held", held="0"):
    names = {"__name__": "__main__"}
    exec(IMPORTS + cell + RULE.format(total=total, held=held), names)
    return names


ORC = """
class Orc:
    seen = 0
    def __init__(self): self.hp = 3
    def hurt(self):
        self.hp = max(self.hp - 1, 0)
        return self.hp
    @classmethod
    def count(cls):
        cls.seen += 1
        return 1
    @functools.cached_property
    def size(self): return 2
orc = Orc()
"""


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
@pytest.mark.parametrize(
    ("cell", "total", "held", "name"),
    [
        (ORC, "orc.hurt()", "0", "orc.hp"),
        (ORC, "orc.hurt() if dice.d(20) == 1 else 0", "0", "orc.hp"),
        (ORC, "Orc.count()", "0", "Orc.seen"),
        (ORC, "n.held.hurt()", "Orc()", "held.hp"),
        ("deck = collections.deque([1, 2, 3] * 9999)", "deck.popleft()", "0", "deck"),
        ("seen = set()", "seen.add(dice.d(6)) or 0", "0", "seen"),
        ("def log(roll, rolls=[]):\n    rolls.append(roll)\n    return 0", "log(dice.d(6))", "0", "rolls"),
        ("turn = itertools.count()", "next(turn) % 2", "0", "turn"),
        ("tally = np.zeros(1)", "tally.fill(1) or 0", "0", "tally"),
    ],
)
def test_a_step_that_changes_something_outside_is_refused_every_time(way, cell, total, held, name):
    rule = notebook(cell, total, held)["rule"]
    for _ in range(2):
        with pytest.raises(bo.RuleError, match=f'"{name}", which changes'):
            way(rule)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("cell", "total"),
    [
        ("", "os.urandom(1)[0] % 6"),
        ("", "uuid.uuid4().int % 50 == 0"),
        ("", "dice.d(2 + os.urandom(1)[0])"),
        ("", "os.urandom(1)[0] if dice.d(12) == 12 else 0"),
        ("faces = (k % 6 for k in range(10**9))", "next(faces)"),
    ],
)
def test_luck_from_elsewhere_is_refused(way, cell, total):
    with pytest.raises(bo.RuleError, match="different results from the same dice"):
        WAYS[way](notebook(cell, f"({total}) + 0 * len({way!r})")["rule"])  # a step of its own, not yet refused


@pytest.mark.parametrize(
    ("cell", "total"),
    [
        (ORC, "orc.size"),
        ("@functools.cache\ndef two(): return 2", "two()"),
        ("table = pd.DataFrame({'hits': [1, 2]})", "int(table.hits[1])"),
        ("grid = bo.Hexes()", "grid.distance((0, 0), (2, 0))"),
        ("import statistics", "statistics.median([1, 2, 3])"),
    ],
)
def test_reading_an_object_that_keeps_a_cache_is_no_change(cell, total):
    rule = notebook(cell, total)["rule"]
    assert [bo.odds(rule, method=method, trials=300).mean().value for method in ("exact", "simulate")] == [2, 2]


EDITS = [
    (ORC, "orc.hp", "orc.hp = 4"),
    (ORC, "3 + Orc.seen", "Orc.seen = 1"),
    (ORC + "def hp_of(one): return one.hp", "hp_of(orc)", "orc.hp = 4"),
    (ORC + "army = {'orcs': [orc]}", "army['orcs'][0].hp", "orc.hp = 4"),
    ("@dataclasses.dataclass(slots=True)\nclass Gun: shots: int\ngun = Gun(3)", "gun.shots", "gun.shots = 4"),
    ("class Gun:\n    def shots(self): return 3\ngun = Gun()", "gun.shots()", "Gun.shots = lambda self: 4"),
    ("gun = types.SimpleNamespace(shots=np.full(5000, 3))", "int(gun.shots[2500])", "gun.shots[2500] = 4"),
    ("table = pd.DataFrame({'hits': [3] * 500})", "int(table.hits[250])", "table.loc[250, 'hits'] = 4"),
    ("m = types.ModuleType('m'); m.BONUS = 3\ndef of(module): return module.BONUS", "of(m)", "m.BONUS = 4"),
    ("BONUS = 3\ndef bonus(): return BONUS\ndef use(helper): return helper()", "use(bonus)", "BONUS = 4"),
    ("BONUS = 2\nbonus = functools.partial(lambda k: k + BONUS, 1)", "bonus()", "BONUS = 3"),
    ("HITS = {1: 3}", "HITS[1]", "HITS[1] = 4"),
]


@pytest.mark.parametrize("reader", ["total", "held"], ids=["step", "prepare"])
@pytest.mark.parametrize(("cell", "figure", "edit"), EDITS)
def test_an_edit_outside_changes_the_answer(reader, cell, figure, edit):
    names = notebook(cell, **{reader: figure})
    before = bo.odds(names["rule"], method="simulate", trials=10)
    exec(edit, names)
    after = bo.odds(names["rule"], method="simulate", trials=10)
    assert (before.mean().value, after.mean().value) == (3, 4)
    with pytest.raises(bo.RuleError, match="has changed"):
        before.sample(1)


def test_prepare_sees_an_edit_to_a_file_that_it_reads(tmp_path):
    (file := tmp_path / "hits.txt").write_text("3")
    rule = notebook(f"folder = pathlib.Path({str(tmp_path)!r})", held="int((folder / 'hits.txt').read_text())")["rule"]
    assert bo.odds(rule).mean().value == 3
    file.write_text("4")
    assert bo.odds(rule).mean().value == 4


def test_what_prepare_itself_changes_is_no_edit():
    names = notebook("calls = []\nrng = np.random.default_rng(1)", held="calls.append(1) or int(rng.integers(99))")
    rules = {"one": names["rule"].using(), "other": names["rule"].using()}
    bo.compare(rules)
    assert len(names["calls"]) == 2


def test_an_edit_to_a_module_is_seen_by_the_next_process(tmp_path):
    program = "import blastodds as bo, settings\ndef of(module): return module.BONUS\n"
    program += (
        "print(bo.odds(bo.rule(lambda dice: of(settings) + settings.MORE), method='simulate', trials=9).mean().value)"
    )
    for bonus in 1, 10:
        (tmp_path / "settings.py").write_text(f"BONUS, MORE = {bonus}, 1")
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=environment)
        assert float(printed) == bonus + 1


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ("def step(dice, n, s):\n    s.total = 2", "step"),
        ("class Numbers(bo.Numbers):\n    def prepare(self):\n        self.held = 2", "Numbers"),
        ("class State(bo.State):\n    total: int = 5", "State"),
    ],
)
def test_a_part_defined_again_in_another_cell_is_pointed_out_every_time(cell, name):
    names = notebook("")
    rule = names["rule"]
    with warnings.catch_warnings(action="error"):
        exec(RULE.format(total="n.held", held="0"), names)  # run again as it was
        bo.odds(rule)
        exec(cell, names)
        for _ in range(2):
            with pytest.warns(UserWarning, match=f'"{name}" has been defined again'):
                assert bo.odds(rule).mean().value == 0


def test_choices_and_named_tuples_leave_a_step_easy_to_follow():
    """An opaque step is taken to read every field, and exact answers then grow much dearer."""
    cell = "class Fate(bo.Choice):\n    SAFE, HIT = range(2)\n"
    cell += "gun = collections.namedtuple('Gun', 'shots')(2)\nimport math"
    found = reach(notebook(cell, "Fate.HIT + gun.shots + math.floor(1.5) + bo.Side.ENEMY")["step"])
    assert not (found.opaque or found.mutable or found.foreign)
