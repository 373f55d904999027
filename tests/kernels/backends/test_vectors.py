"""Loops and short lists inside a step are played in vectors, and each trial still does what Python does."""

import platform
import textwrap

import pytest
from random_steps import source

import blastodds as bo
from blastodds.kernels.backends import engines
from blastodds.kernels.backends.native.jit import cache
from blastodds.kernels.backends.native.jit.chips import Chip
from blastodds.kernels.backends.native.simulate import vectorised
from blastodds.kernels.backends.replay import Replay

pytestmark = pytest.mark.filterwarnings("error::blastodds.SlowStepWarning")


class Numbers(bo.Numbers):
    models: int = 3
    sizes: list[int] = (2, -1, 5)
    roll: bo.Roll = "d6 - d4"
    big: int = 1


class State(bo.State):
    total: int = 0
    other: int = 0
    x: float = 0
    down: list[bool] = bo.per("models", False)
    marks: list[int] = bo.per("models", 1)


def rule_of(*sources):
    steps = []
    for number, body in enumerate(sources):
        exec(f"def step{number}(dice, n, s):\n{textwrap.indent(body, '    ')}", scope := {})
        steps.append(scope[f"step{number}"])
    return bo.Rule(Numbers, State, *steps)


def check_against_python(rule, trials=300):
    plan = rule.plan()
    fields, _ = engines.sample(plan, list(plan.slots), range(trials), 5)
    for trial in range(trials):
        played = Replay(plan, trial, 5, telling=False).fields
        assert {name: cells[trial].tolist() for name, cells in fields.items()} == played


SHAPES = {
    "loops": [
        "for _ in range(dice.d(6)):\n    if dice.d(6) == 1:\n        continue\n    s.total += dice.d(3)\n"
        "    if s.total > 6:\n        break\nelse:\n    s.other = 1",
        "while True:\n    for k in n.sizes:\n        while dice.d(3) > k:\n            s.marks[k % 3] += 1\n"
        "            if dice.d(5) == 1:\n                return\n    s.x += 0.5",
        "best, at = 10**9, -1\nfor k, mark in enumerate(s.marks):\n    if mark + dice.d(4) < best:\n"
        "        best, at = mark, k\ns.marks[at] -= best\ns.down[at] = True",
    ],
    "lists": [
        "bag = list(range(9))\nfor _ in range(dice.d(4)):\n    s.total += bag.pop(dice.d(len(bag)) - 1)\n"
        "bag.insert(dice.d(20) - 10, 50)\nbag.reverse()\nbag.remove(50 if dice.d(2) == 1 else bag[-1])\n"
        "s.other = sum(k * card for k, card in enumerate(bag))",
        "counts = [0] * 7\nfor face in dice.pool(5, 6):\n    counts[face] += 1\n"
        "s.total += (sorted(counts)[-2:] == [2, 3]) + 2 * len(set(counts)) + counts.index(max(counts))",
        "pairs = sorted([(dice.d(3), 0.5 * dice.d(9)) for _ in range(4)], reverse=True)\n"
        "s.x = pairs[1][0] + pairs[2][1]\nflags = [face > 3 for face in dice.pool(4, 6)[::-2]]\ns.other += flags[0]",
    ],
    "tables and words": [
        "rows = ((1, 0.5), (2, 1.5), (4, -1.0))\ncount, share = rows[dice.d(6) - 4]\ns.x = count * share\n"
        "for count, share in rows:\n    if dice.d(3) == 1:\n        break\n    s.x += count * dice.d(6) * share",
        "words = ['hit' if dice.d(6) > 3 else 'miss' for _ in n.sizes]\ns.total = words.count('hit')",
    ],
    "whole numbers against decimals": [
        "k = dice.d(7) - 4\nfor limit in (n.models / 2, n.models * 1.0, n.big * 1e10, n.big * 1e200 * 1e200 * 0):\n"
        "    for edge in (limit, -limit):\n"
        "        s.x = 3 * s.x + (k < edge) + 2 * (k <= edge) - (edge < k) / 4 - (not k >= edge) / 2",
    ],
    "lists that outlive a pass": [
        "now, before = [1], [2]\nfor _ in range(dice.d(5)):\n"
        "    now, before = [k + dice.d(6) for k in before + now][:3], now\n"
        "s.total = sum(now) - 3 * sum(before)",
        "best = [0]\nfor _ in range(4):\n    rolls = dice.pool(3, 6)\n"
        "    if sum(rolls) > sum(best):\n        best = rolls\n"
        "    rolls[0] += 10\ns.other = best[0] * best[-1]",
    ],
}


@pytest.fixture(params=["this chip", "AVX2"])
def chip(request, monkeypatch, tmp_path):
    """AVX2 has masks of another kind, which a chip with AVX-512 can run too."""
    if request.param == "AVX2":
        if platform.machine() not in ("x86_64", "AMD64") or "+avx512f" not in cache._features():
            pytest.skip("it is this chip, or this chip lacks it")
        monkeypatch.setattr(Chip, "has_avx_512", False)
        monkeypatch.setattr(cache, "_loaded", {})
        monkeypatch.setenv("BLASTODDS_CACHE", str(tmp_path))


@pytest.mark.usefixtures("chip")
@pytest.mark.parametrize("sources", SHAPES.values(), ids=SHAPES)
def test_it_vectorises_and_keeps_its_meaning(sources):
    check_against_python(rule := rule_of(*sources))
    assert all(vectorised(rule.plan()).values())


@pytest.mark.usefixtures("chip")
@pytest.mark.parametrize("seed", range(0, 8, 2))
def test_random_steps_keep_their_meaning(seed):
    check_against_python(rule_of(source(seed), source(seed + 1)))


OUTGROWING = {
    "a field": "s.total = dice.d(6) << 40 * (dice.d(200) == 1)",
    "a row's cell": "s.marks[dice.d(3) - 1] = -dice.d(6) * (n.models * 10**7 if dice.d(200) == 1 else 1)",
    "a loop's total": "k = 1\nfor _ in range(dice.d(40)):\n    k += k + dice.d(2)\ns.down[0] = k % 3 == 0",
    "a number": "s.down[0] = n.big > dice.d(6)",
    "a decimal made whole": "s.down[0] = int(1.5 ** dice.d(70)) % 7 > dice.d(6)",
    "a list's item": "rolls = [dice.d(6) << dice.d(40) for _ in n.sizes]\ns.down[0] = sorted(rolls)[1] % 5 > 1",
    "a product": "s.total = dice.d(9)\ns.down[0] = s.marks[0] * dice.d(9) * (n.big % 7) * (s.total << 20) % 7 > 2",
    "a list's length": "s.total = sum(dice.pool(60 + 5 * (dice.d(200) == 1) + 200 * (dice.d(300) == 1), 6)[30:])",
}


@pytest.mark.parametrize("body", OUTGROWING.values(), ids=OUTGROWING)
def test_a_big_number_or_a_long_list_changes_no_trial(body):
    check_against_python(rule_of(body).using(big=2**32 + 1), trials=900)


def test_a_step_in_python_can_store_a_big_number():
    with pytest.warns(bo.SlowStepWarning):
        check_against_python(
            rule_of("try:\n    s.total = dice.d(6) << 33\nfinally:\n    pass", "s.other = s.total // 3")
        )


def test_a_run_that_outgrows_its_code_late_counts_each_trial_once():
    rule = rule_of("s.total = 2**30 if dice.d(100_000) == 1 else 0\ns.other = dice.d(2)")
    first, again = (bo.odds(rule, method="simulate", trials=1_000_000, threads=2) for _ in range(2))
    assert first.chance("total > 0").value > 0 and first.to_dict() == again.to_dict()


def test_a_fault_counts_only_in_a_trial_that_reaches_it():
    check_against_python(rule_of("if dice.d(6) > 6 - s.total:\n    s.other = n.sizes[n.models] // (n.models - 3)"))
    with pytest.raises(bo.RuleError, match="off the end"):
        bo.odds(rule_of("while dice.d(6) == 6:\n    s.total += 1\n    s.other = n.sizes[s.total]"), method="simulate")


BOARD = "board = [[0] * 3 for _ in range(3)]\n"
SUMMED = "\ns.total = sum((k + 1) * cell for row in board for k, cell in enumerate(row))"
NESTED = {
    "a board": f"{BOARD}for _ in range(6):\n    board[dice.d(3) - 1][dice.d(3) - 1] += 1{SUMMED}",
    "one row three times": f"board = [[0] * 3] * 3\nboard[dice.d(3) - 1][dice.d(3) - 1] += 1{SUMMED}",
    "rows that grow": f"{BOARD}row = board[dice.d(3) - 1]\nrow.append(dice.d(6))\ns.other = len(board[1]){SUMMED}",
    "a row known by two names": "own = [1] if dice.d(2) == 1 else [2, 3]\nboard = [own, [4]]\n"
    f"board[dice.d(2) - 1].append(5)\ns.other = len(own){SUMMED}",
    "a new board each turn, past its room": f"{BOARD}for _ in range(dice.d(30)):\n"
    f"    board = [[cell + dice.d(2) for cell in row] for row in board[::-1]]{SUMMED}",
}


@pytest.mark.parametrize("body", NESTED.values(), ids=NESTED)
def test_lists_of_lists_keep_their_meaning(body):
    check_against_python(rule_of(body), trials=900)
