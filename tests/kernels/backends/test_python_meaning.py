"""A step means what it means in Python. Everyday Python compiles, and the rest runs in Python with a plain reason.

The expected states come from Python itself, playing each trial with the same dice.
"""

import math
import textwrap
import warnings
from collections import namedtuple
from fractions import Fraction
from types import ModuleType

import numpy as np
import pytest

import blastodds as bo
from blastodds.kernels.backends import engines
from blastodds.kernels.backends.native.jit import lowering
from blastodds.kernels.backends.replay import Replay

TRIALS = 300


class Effect(bo.Choice):
    UNHURT, PINNED, KILLED = range(3)


class Numbers(bo.Numbers):
    models: int = 3
    sizes: list[int] = (2, -1, 5)
    nobody: list[int] = ()
    limit: int | None = None
    ward: bo.Chance | None = "1/3"
    share: bo.Chance = "57/100"
    word: str = "red"
    effect: bo.Table = bo.table("d3", {1: Effect.UNHURT, 2: Effect.PINNED, 3: Effect.KILLED})


class State(bo.State):
    total: int = 0
    other: int = 0
    x: float = 0
    fate: Effect = Effect.UNHURT
    down: list[bool] = bo.per("models", False)
    marks: list[int] = bo.per("models", 1)


class Orc:
    SIZE = 2

    def __init__(self):
        self.hp = 7

    def doubled(self, roll):
        return 2 * roll


def twice(roll):
    return 2 * roll


def miss_or(roll):
    return False if roll < 3 else roll - 3


def rounded_down(amount):
    return int(amount)


def factorial(k):
    return k * factorial(k - 1) if k else 1


settings = ModuleType("settings")
settings.BONUS = 3
OUTSIDE = {"math": math, "np": np, "bo": bo, "Effect": Effect, "Orc": Orc, "orc": Orc(), "settings": settings}
OUTSIDE |= {helper.__name__: helper for helper in (twice, miss_or, rounded_down, factorial)}
OUTSIDE |= {
    "MIXED": [0, 0.5, 1],
    "PAIR": [1, 2],
    "GUN": (3, 0.5),
    "GUNS": [(1, 0.5), (2, 1)],
    "GRID": [[0, 0.5], [1, 1]],
}
OUTSIDE |= {"SHARE": Fraction(7, 10), "HITS": {1: 0, 2: 1.5, 3: 2}, "LUCKY": {1, 6}, "ARRAY": np.arange(7)}
OUTSIDE |= {"RESULTS": {1: "miss", 2: "hit", 3: "crit"}, "WORTH": {"miss": 0, "hit": 1, "crit": 3}}
OUTSIDE |= {"BYTES": np.full(7, 100, np.int8), "SWORD": namedtuple("Sword", "edge fate")(2, Effect.KILLED)}


def rule_of(*sources):
    """A step for each, which a notebook could have defined."""
    steps = []
    for number, source in enumerate(sources):
        scope = dict(OUTSIDE)
        exec(f"def step{number}(dice, n, s):\n{textwrap.indent(source, '    ')}", scope)
        steps.append(scope[f"step{number}"])
    return bo.Rule(Numbers, State, *steps)


def warnings_of_a_faithful_run(rule):
    plan = rule.plan()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", bo.SlowStepWarning)
        fields, _ = engines.sample(plan, list(plan.slots), range(TRIALS), 5)
    for trial in range(TRIALS):
        assert {name: cells[trial].tolist() for name, cells in fields.items()} == Replay(plan, trial, 5).fields
    return [str(warning.message) for warning in caught]


COMPILES = {
    "generators": [
        "s.total += any(dice.d(6) == 6 for _ in range(3)) + 2 * all(dice.d(6) > 1 for _ in range(3)) + dice.d(9)",
        "s.total += sum(dice.d(6) >= 4 for _ in range(n.models)) + max(dice.d(6) * k for k in n.sizes if k > 0)",
        "s.other += sum(any(dice.d(4) > a + b for b in range(2)) for a in range(3) for _ in range(a))",
        "s.x = sum(0.1 * twice(dice.d(6)) for _ in range(10))",
        "s.other += min((k for k in n.sizes if k > dice.d(6)), default=9) + sum((k for k in PAIR), 10)",
    ],
    "the least and the most": [
        "s.total = max(PAIR, key=lambda k: -k) + 10 * min(n.sizes, key=twice) + 100 * max(PAIR, key=lambda k: k // 3)",
        "aim = dice.d(6)\ns.other = min((k for k in n.sizes if k > dice.d(4)), key=lambda k: abs(k - aim), default=9)",
        "best = max((k for k in range(3) if dice.d(2) == 1), key=lambda k: (dice.d(2), -k), default=None)\n"
        "s.x = -1 if best is None else best",
    ],
    "sorting by a key": [
        "rolls = [dice.d(3) for _ in range(5)]\norder = sorted(range(5), key=lambda k: rolls[k], reverse=True)\n"
        "s.total = order[0] + 5 * order[2] + sorted(PAIR, key=twice)[0]",
        "pairs = [(k, dice.d(2)) for k in n.sizes]\npairs.sort(key=lambda pair: (pair[1], dice.d(2)))\n"
        "s.other = pairs[0][0] + sorted((dice.d(9) for _ in range(4)), key=lambda k: k % dice.d(3))[1]",
    ],
    "text": [
        "word = 'miss' if dice.d(2) == 1 else ('hit', 'crit')[dice.d(2) - 1]\n"
        "words = [word, RESULTS[dice.d(3)]]\nwords.insert(1, 'hit')\n"
        "s.total = words.count('hit') + 4 * (word != 'crit') + 8 * (word in ('a', 'miss')) + 16 * WORTH[word]",
        "word = RESULTS[dice.d(3)]\ns.other = len(word) + 8 * (word < 'i') + 16 * (RESULTS.get(dice.d(4)) == 'hit')",
    ],
    "sets whose order cannot tell": [
        "faces = dice.pool(5, 12)\nkinds = set(faces)\ns.total = max(faces.count(f) for f in set(faces))\n"
        "s.other = sum(1 for f in kinds if faces.count(f) == 2) + 4 * any(f > 11 for f in kinds)",
        "halves = {f // 2 for f in dice.pool(5, 8) if f > 1}\ns.x = len(halves) + 8 * (3 in halves)\n"
        "s.total += 8 * len({a + b for a in PAIR for b in dice.pool(2, 4)})",
    ],
    "searching and taking from a list": [
        "left = [dice.d(6) for _ in range(3)]\nwhile left:\n    roll = left.pop()\n    s.total += roll\n"
        "    if roll == 6:\n        left.append(dice.d(6))",
        "rolls = dice.pool(4, 6)\ndel rolls[dice.d(4) - 3]\n"
        "s.other = next(k for k in rolls if k <= rolls[1]) + next((k + dice.d(3) for k in rolls if k < 3), -9)",
        "for word, worth in WORTH.items():\n    s.x += worth * dice.d(6) * (word != 'hit')\n"
        "s.x += sum(HITS.values()) + max(HITS) + sum(dice.d(k) for k in HITS)",
    ],
    "distances": [
        "s.marks[0] = math.dist((1, 0.5), (dice.d(6), dice.d(6))) < 4",
        "s.x = math.hypot(dice.d(99) / 7, 9 * dice.uniform()) * (math.hypot(dice.d(2) - 1, 0) + 1)",
        "s.total = math.hypot(3 * 10.0 ** (100 * dice.d(7) - 400), 0) > 0\ns.other = math.hypot(dice.d(12), 5) <= 13",
    ],
    "comprehensions": [
        "k = dice.d(4)\nrolls = [twice(dice.d(6)) + k for k in range(3)]\ns.total += k + sum(rolls) + min(rolls)",
        "for _ in range(2):\n    s.total += any([dice.d(6) == 6 for _ in range(3)]) + len([_ for _ in PAIR])",
        "hits = [k for k in dice.pool(4, 6) if k > 2]\n"
        "s.x = sum([sum([a for a in hits if a > k]) for k in n.sizes if k > 0]) + len([k for k in PAIR if k in hits])",
        "grid = [[dice.d(6) for _ in range(2)] for _ in range(2)]\ns.other += sum([max(row) for row in grid])",
        "def hit(need):\n    return dice.d(6) + bonus >= need\n"
        "bonus = 1\ns.other += hit(3)\nbonus = 2\ns.other += hit(6)",
    ],
    "per-row fields": [
        "s.down[dice.d(3) - 1] = dice.d(2) == 1\ns.marks[dice.d(3) - 1] = dice.d(6)",
        "s.total += sum(s.down) + any(s.down) + all(s.down) + min(s.marks) * max(s.marks) + s.marks.count(1)",
        "s.total += (dice.d(6) in n.sizes) + (3 not in s.marks) + n.sizes.index(5) + sum(s.marks[1:])",
        "for k, (size, mark) in enumerate(zip(n.sizes, s.marks)):\n    s.other += k * size * mark",
        "s.other += (1 if n.sizes else 2) + (not n.nobody) + (n.limit == 3) + (n.limit != dice.d(2))",
        "if n.ward is not None:\n    s.total += dice.binomial(5, n.ward)",
    ],
    "constants": [
        "s.x += MIXED[dice.d(3) - 1] + [0, 0.25, 1][dice.d(3) - 1] + sum(MIXED) + GRID[dice.d(2) - 1][dice.d(2) - 1]",
        "shots, share = GUN\ncount, more = GUNS[dice.d(2) - 1]\ns.x += dice.roll(shots + count, 6) * share * more",
        "damage = [dice.d(6)]\ndamage.append(0.5)\ndamage.insert(0, True)\ns.x += sum(damage)",
        "s.x += HITS[dice.d(3)] + HITS.get(dice.d(6), -1) + (dice.d(6) in HITS)",
        "s.total += (dice.d(6) in LUCKY) + (dice.d(6) in {2, 3}) + (dice.d(6) in range(2, 4)) + (1.5 in PAIR)",
        "s.total += orc.hp + Orc.SIZE + settings.BONUS + Effect.KILLED.value + SWORD.edge + SWORD.fate",
        "s.other += dice.chance(SHARE * n.share) + (dice.uniform() < n.share) + (n.share > 0) + ARRAY[dice.d(6)]",
    ],
    "variables set in loops": [
        "for _ in range(2):\n    roll = dice.d(6)\n    if roll > 1:\n        break\ns.total += roll",
        "for k in range(3):\n    roll = dice.d(3)\n    if k and roll == last:\n        s.total += 1\n    last = roll",
        "while (roll := dice.d(6)) > 4:\n    s.other += roll\nif roll < 5:\n    bonus = roll\ns.other += bonus",
    ],
    "flags and arithmetic": [
        "a, b = dice.d(2) == 1, dice.d(2) == 1\n"
        "s.total += (a is True) + 2 * (b is not False) + 4 * (a + b) - a * b + -a",
        "roll = dice.d(7) - 4\ns.other += roll // 2 + roll % 3 + round(roll / 2) + pow(roll, 2) + ~roll + abs(roll)",
        "s.x = 1.1 ** dice.d(9) + (dice.d(7) - 4) / 1.5 // 0.5 + math.sqrt(dice.d(6)) % 0.3",
        "s.fate = dice.draw(n.effect)\nmatch s.fate:\n    case Effect.KILLED | Effect.PINNED:\n        s.total += 100",
    ],
    "pools": [
        "rolls = dice.pool(dice.d(14) + 2, 6)\n"
        "s.total += sum(rolls[:3]) + rolls.count(6) + rolls[-1] + len(set(rolls))",
        "for a, b in zip(dice.pool(3, 6), reversed(dice.pool(2, 6))):\n"
        "    s.other += (a > b) + dice.successes(a, 6, b)",
    ],
}


@pytest.mark.parametrize("sources", COMPILES.values(), ids=COMPILES)
def test_everyday_python_compiles_and_keeps_its_meaning(sources):
    assert warnings_of_a_faithful_run(rule_of(*sources)) == []


DIFFERS = [
    ("s.fate = dice.draw(n.effect)\ns.total = s.fate is Effect.KILLED", "`is`"),
    ("s.total = miss_or(dice.d(6)) is False", "`is`"),
    ("s.total = isinstance(miss_or(dice.d(6)), bool)", '"isinstance"'),
    ("damage = [dice.d(6), 1]\ndamage[0] *= 1.5\ns.x = sum(damage)", "wider kind"),
    ("passed = [dice.d(6) > 3, True]\npassed[1] += dice.d(6) > 3\ns.total = sum(passed)", "wider kind"),
    ("damage = [dice.d(6)]\ndamage += [0.5]\ns.x = damage[1]", "kind"),
    ("damage = [dice.d(6), 1]\ndamage[:1] = [0.5]\ns.x = damage[0]", "kind"),
    ("s.total = int((84 + dice.d(6)) * SHARE)", "exact fraction"),
    ("s.total = rounded_down(100 * n.share)", "exact fraction"),
    ("s.total = dice.d(100) <= 100 * n.share", "exact fraction"),
    ("s.total = sum([100 * n.share, 0.0][:1]) // 1 == 57", "exact fraction"),
    ("s.x = 100 * n.share\ns.total = int(s.x)", "exact fraction"),
    ("s.x = round(dice.d(20) * 0.05, 1)", "decimal place"),
    ("s.total = (dice.d(2), 2) == PAIR", "as a tuple"),
    ("s.total = [dice.d(2), 2] == (1, 2)", "kinds of value"),
    ("s.total = n.sizes[:2] == [2, -1]", "as a tuple"),
    ("for face in {dice.d(20), dice.d(20)}:\n    s.total = face", "order of a set"),
    ("s.total = max(f * dice.d(6) for f in set(dice.pool(3, 20)))", "order of a set"),
    ("s.x = sum(f / 10 for f in set(dice.pool(3, 20)))", "order of a set"),
    ("s.total = max((f for f in set(dice.pool(3, 20))), key=lambda f: f % 2)", "order of a set"),
    ("s.total = list(set([dice.d(20), dice.d(20)]))[0]", "order of a set"),
    ("s.total = [f for f in {dice.d(20) for _ in range(3)}][0]", "order of a set"),
    ("s.total = (ARRAY[dice.d(6)] > 1) + (ARRAY[dice.d(6)] > 1)", "NumPy's True and False"),
    ("s.total = BYTES[dice.d(6)] // 2 + 1", "int8"),
    ("s.total = max(dice.d(6), 2, key=lambda k: -k)", "key="),
    ("rolls = (dice.d(6) for _ in range(2))\ns.other = dice.d(6)\ns.total = sum(rolls)", "square brackets"),
    ("s.total = factorial(dice.d(4))", "calls itself"),
    ("try:\n    s.total = 6 // (dice.d(2) - 1)\nexcept ZeroDivisionError:\n    pass", "`try`"),
    ("s.total = orc.doubled(dice.d(6))", "plain function"),
    ("s.total = n.word == 'red'", "text"),
]


@pytest.mark.parametrize(("source", "reason"), DIFFERS)
def test_what_would_differ_runs_in_python_with_a_reason(source, reason):
    """The reason shows that the line was found by reading it, as it would be on a branch that is seldom taken."""
    (warning,) = warnings_of_a_faithful_run(rule_of(source))
    assert reason in warning.partition("). ")[2] and '"step0"' in warning


def test_a_choice_in_the_state_is_the_member_itself():
    rule = rule_of("s.total = s.fate is Effect.UNHURT\ns.fate = dice.d(3) - 1", "s.other = s.fate is Effect.KILLED")
    result = bo.odds(rule, method="exact")
    assert (result.mean("total").fraction, result.mean("other").fraction) == (1, Fraction(1, 3))


def test_a_step_that_a_faulty_compiler_gets_wrong_is_caught_by_comparison(monkeypatch, tmp_path):
    """Only the second figure's turn goes wrong."""
    monkeypatch.setenv("BLASTODDS_CACHE", str(tmp_path))
    right = lowering.Lower.lower_binop

    def wrong(self, kind, expr, op):
        result = right(self, kind, expr, op)
        return self.builder.add(result, result) if self.func_ir.func_id.func_name == "miscompiled" else result

    def miscompiled(dice, n, s, index):
        s.total = index * dice.d(6)

    monkeypatch.setattr(lowering.Lower, "lower_binop", wrong)
    (warning,) = warnings_of_a_faithful_run(bo.Rule(Numbers, State, bo.each(2, miscompiled)))
    assert '"miscompiled"' in warning and "other results than Python" in warning


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("s.totl = 1", 'no field "totl". Did you mean "total"'),
        ("s.total = n.modles", 'Did you mean "models"'),
        ("s.total = twise(2)", "twise"),
        ("s.total = twice(2, 3)", "twice"),
        ("s.total = dice.rol(2, 6)", '"rol"'),
        ("s.fate = Effect.KILED", "KILED"),
        ("s.x = math.sqr(2)", "sqr"),
    ],
)
@pytest.mark.parametrize("rarely", ["dice.d(1000) == 1", "dice.uniform() < 1e-6"])
def test_a_typo_on_a_rare_roll_is_a_mistake_and_is_not_called_slow(line, words, rarely):
    with pytest.raises(bo.RuleError, match=f'In the step "step0": .*{words}.*line 3'):
        bo.odds(rule_of(f"if {rarely}:\n    {line}"), method="simulate", trials=10)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("if dice.d(999) > 1:\n    roll = 1\ns.total = roll", "roll"),
        ("s.total = max([k for k in PAIR if dice.d(30) > 1])", "empty"),
        ("s.total = next(k for k in PAIR if dice.d(30) > 1)", "StopIteration"),
        ("s.total = HITS[1 + dice.d(999) // 999 * 5] > 0", "KeyError"),
        ("s.total = [dice.d(6)][dice.d(999) // 999]", "off the end"),
        ("s.x = float(n.limit) if dice.d(999) == 1 else 0.0", "NoneType"),
        ("s.total = int(math.inf if dice.d(999) == 1 else 1.0) > 0", "infinity"),
    ],
)
def test_what_python_raises_a_kernel_refuses(source, words):
    with pytest.raises(bo.RuleError, match=words):
        bo.odds(rule_of(source), method="simulate", trials=20_000)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["exact", "simulate"])
@pytest.mark.parametrize("by_row", [False, True])
def test_a_test_that_writes_to_the_state_is_refused(method, by_row):
    def roll(dice, n, s):
        s.total += dice.d(6)

    def sets_a_field(n, s):
        s.other = s.total > 5
        return s.other

    def sets_a_row(n, s):
        s.down[0] = s.total > 5
        return s.down[0]

    rule = bo.Rule(Numbers, State, bo.repeat(roll, until=sets_a_row if by_row else sets_a_field))
    with pytest.raises(bo.RuleError, match="a test cannot change the state"):
        bo.odds(rule, method=method, trials=100)
