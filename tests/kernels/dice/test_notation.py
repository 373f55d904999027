import pickle
import re
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product
from pathlib import Path

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import blastodds as bo
from blastodds import Roll, RuleError
from blastodds.kernels.dice.notation.notation import parse

D3, D4, D6, D8 = (range(1, sides + 1) for sides in (3, 4, 6, 8))
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def chances(text, **values):
    weighted, total = Roll(text, **values).odds
    weights = dict(weighted)
    assert list(weights) == sorted(weights)
    assert all(type(value) is int and weight > 0 for value, weight in weights.items())
    return {value: Fraction(weight, total) for value, weight in weights.items()}


def brute_force(dice, total):
    counts = Counter(int(total(*roll)) for roll in product(*dice))
    return {value: Fraction(count, counts.total()) for value, count in counts.items()}


def from_icepool(die):
    return {int(value): Fraction(weight, die.denominator()) for value, weight in die.items()}


@pytest.mark.parametrize(
    ("text", "dice", "total"),
    [
        ("7", [], lambda: 7),
        ("−2", [], lambda: -2),
        ("0d6", [], lambda: 0),
        ("D3", [D3], lambda a: a),
        (" 3 D 6 - 3 ", [D6] * 3, lambda *roll: sum(roll) - 3),
        ("D6\xa0−\xa0D6", [D6] * 2, lambda a, b: a - b),
        ("1 + 2×d6", [D6], lambda a: 1 + 2 * a),
        ("2xD6 x 10", [D6], lambda a: 20 * a),
        ("-(d4 + 1) * d3", [D4, D3], lambda a, b: -(a + 1) * b),
        ("d%", [range(1, 101)], lambda a: a),
        ("d66", [D6] * 2, lambda a, b: 10 * a + b),
        ("D666", [D6] * 3, lambda a, b, c: 100 * a + 10 * b + c),
        ("d{1..66}", [range(1, 67)], lambda a: a),
        ("2d{0..9}", [range(10)] * 2, lambda a, b: a + b),
        ("3d[-2, 0, 0, 4..5]", [[-2, 0, 0, 4, 5]] * 3, lambda *roll: sum(roll)),
        ("3d{1,1000,1000001}", [[1, 1000, 1000001]] * 3, lambda *roll: sum(roll)),
        ("4dF", [[-1, 0, 1]] * 4, lambda *roll: sum(roll)),
        ("3+", [D6], lambda a: a >= 3),
        ("(3+) * (5+)", [D6] * 2, lambda a, b: a >= 3 and b >= 5),
        ("4D6 ≤ 14", [D6] * 4, lambda *roll: sum(roll) <= 14),
        ("d6 + 1 > d8", [D6, D8], lambda a, b: a + 1 > b),
        ("d6 = d6", [D6] * 2, lambda a, b: a == b),
        ("d6 != 3", [D6], lambda a: a != 3),
        ("2d8KH >= 5", [D8] * 2, lambda a, b: max(a, b) >= 5),
        ("5d4dl1dh1", [D4] * 5, lambda *roll: sum(sorted(roll)[1:4])),
        ("2d6ro<=2", [D6] * 4, lambda a, b, c, d: (b if a <= 2 else a) + (d if c <= 2 else c)),
        ("d6ro<2", [D6] * 2, lambda a, b: b if a < 2 else a),
        ("2d6rr1", [range(2, 7)] * 2, lambda a, b: a + b),
        ("2d6min2max5", [D6] * 2, lambda *roll: sum(min(5, max(2, die)) for die in roll)),
        ("5d4cs>=3", [D4] * 5, lambda *roll: sum(die >= 3 for die in roll)),
        ("3d6cs4+", [D6] * 3, lambda *roll: sum(die >= 4 for die in roll)),
        ("4d6kl2cs>2 >= 1", [D6] * 4, lambda *roll: sorted(roll)[1] > 2),
        ("max(d6, d8, 3) - min(d3, 2)", [D6, D8, D3], lambda a, b, c: max(a, b, 3) - min(c, 2)),
        ("abs(d6 - d6)", [D6] * 2, lambda a, b: abs(a - b)),
        ("floor(d6 / 2) + d6 // 4", [D6] * 2, lambda a, b: a // 2 + b // 4),
        ("ceil(d6 / 2)", [D3], lambda a: a),
        ("(d3)d4", [D3, D4, D4, D4], lambda count, *roll: sum(roll[:count])),
        ("(d4 - 1)d3kh2", [D4, D3, D3, D3], lambda count, *roll: sum(sorted(roll[: count - 1])[-2:])),
    ],
)
def test_agrees_with_every_roll_counted(text, dice, total):
    assert chances(text) == brute_force(dice, total)


@quick
@given(st.lists(st.integers(-3, 6), min_size=1, max_size=4), st.integers(1, 4), st.integers(0, 4), st.data())
def test_any_small_pool_agrees_with_every_roll_counted(faces, count, amount, data):
    amount = min(amount, count)
    rest = count - amount
    parts = {"kh": slice(rest, None), "kl": slice(amount), "dh": slice(rest), "dl": slice(amount, None)}
    verb = data.draw(st.sampled_from(list(parts)))
    text = f"{count}d{{{str(faces)[1:-1]}}}{verb}{amount}"
    assert chances(text) == brute_force([faces] * count, lambda *roll: sum(sorted(roll)[parts[verb]]))


def test_large_pools_agree_with_icepool():
    assert chances("100d6") == from_icepool(100 @ icepool.d6)
    assert chances("10d10kh5") == from_icepool(icepool.d10.highest(10, 5))
    assert chances("12d8dl3dh4") == from_icepool(icepool.d8.pool(12)[3:8].sum())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("d6!", lambda: icepool.d6.explode(depth=30)),
        ("3d6! - d4!", lambda: 3 @ icepool.d6.explode(depth=25) - icepool.d4.explode(depth=30)),
        ("2d6!>=5", lambda: 2 @ icepool.d6.explode([5, 6], depth=35)),
        ("d6! >= 5", lambda: icepool.d6 >= 5),
        ("3d6!!kh2", lambda: icepool.d6.explode(depth=22).highest(3, 2)),
        ("3d6!kh2", lambda: icepool.d6.explode(depth=22).highest(3, 2)),
        ("3d6!!cs>=8", lambda: 3 @ (icepool.d6.explode(depth=2) >= 8)),
        ("3d6!cs>=5", lambda: 3 @ icepool.Die([0, 0, 0, 0, 1, 1 + icepool.Again], again_depth=25)),
    ],
)
def test_exploding_dice_agree_with_icepool_and_own_up_to_their_cut_off(text, expected):
    ours, theirs = chances(text), from_icepool(expected())
    assert 0 < 1 - sum(ours.values()) < 1e-12
    assert sum(abs(ours.get(value, 0) - theirs.get(value, 0)) for value in ours | theirs) < 1e-12


def test_many_exploding_dice_stay_under_the_cut_off():
    found = chances("100d6!")
    assert 1 - sum(found.values()) < 1e-12
    assert float(sum(value * chance for value, chance in found.items())) == pytest.approx(420)


def test_named_numbers():
    assert list(bo.load("d6 + damage - dex * drift + x + damage").numbers) == ["damage", "dex", "drift", "x"]
    assert chances("(n)d(sides)kh(best) + bonus", n=4, sides=6, best=3, bonus=-1) == chances("4d6kh3 - 1")
    assert chances("need+", need=5.0) == chances("5+")
    for need in D6:
        assert chances("2d6cs>=need", need=need) == brute_force([D6] * 2, lambda a, b, n=need: (a >= n) + (b >= n))


@pytest.mark.parametrize("values", [{}, {"need": 1.5}, {"need": "3"}, {"need": float("nan")}, {"need": 2**60}])
def test_a_named_number_must_be_given_and_whole(values):
    with pytest.raises(RuleError, match=r"need\"? (has no value|is)"):
        chances("4d6 <= need", **values)


def test_only_comparisons_are_checks():
    assert [parse(text).is_check for text in ("4d6 <= 14", "3+", "5d6cs>=4", "(3+) + 1")] == [True, True, False, False]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("4D6 <= need", "whether the total of 4D6 is at most need (14)"),
        ("d6 + bonus", "one D6 plus bonus"),
        ("3+", "whether one D6 is at least 3"),
        ("2 * (d6 + 1)", "2 times (one D6 plus 1)"),
        ("d66", "tens and units"),
        ("2d6ro<2", "less than 2 (not 2 itself)"),
        ("4d6!kh3", "adding to the same die"),
        ("4d6!cs6", "an extra die"),
    ],
)
def test_repeats_the_roll_in_words(text, words):
    assert words in Roll(text, need=14).words


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("2d6r<2", "2d6ro<2.*2d6rr<2"),
        ("d6/2", r"floor\(d6/2\).*ceil\(d6/2\)"),
        ("4d6d1", "4d6dl1.*4d6dh1"),
        ("d6!=3", "d6!3.*d6 != 3"),
        ("2d6zz", '"zz" is not a suffix'),
        ("d6mın2", "not a suffix"),
        ("d0", "d0 has no sides"),
        ("nd6", r"\(n\)d6"),
        ("", "no roll"),
        ("2d6+", "ends with"),
        ("(d6", "brackets"),
        ("1.5*d6", "whole numbers"),
        ("2d6ro", "needs the faces"),
        ("2d6kh3", "cannot keep 3 of 2"),
        ("4d6kh3ro1", '"ro" cannot act after "kh"'),
        ("d6rr<=6", "never ends"),
        ("d1!", "never ends"),
        ("d6!>=8", "put a space"),
        ("d6 // (d2 - 1)", "divide by zero"),
        ("d(d6)", "not their faces"),
        ("1" * 2001, "limit is 2,000"),
        ("(" * 21 + "1" + ")" * 21, "20 deep"),
        ("1" + "+1" * 101, "100 operations"),
        ("1001d6", "1,000 at a time"),
        ("d10001", "limit is 10,000"),
        ("1000d1000", "too much"),
        ("d1000 * 1000 + d500", "different totals"),
        ("d6 * 9007199254740992", "can pass the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals_say_what_to_do(text, advice):
    with pytest.raises(RuleError, match=advice):
        chances(text)


def test_the_longest_roll_allowed_works():
    roll = Roll("d2" + "+d2" * 100)
    assert max(roll.totals) == 202
    assert roll.words.count("plus") == 100


def test_is_a_value():
    notation = parse("2d6 + bonus")
    assert pickle.loads(pickle.dumps(notation)) == notation
    parse("2d6").odds().weights.clear()
    assert len(chances("2d6")) == 11


WORDS = "d6 2d4 D% dF d{ .. // !! kh dl ro rr cs df xo min max ceil >= /r"
PIECES = [*"d{}()[],+-*/%#!<=013nxrw ", *WORDS.split()]
texts = st.text(max_size=12) | st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
suffixes = st.sampled_from(
    ["ro1", "rr<n", "min3", "max0", "!", "!!", "xo", "x", "df1", "!1", "kh", "dl2", "kl0", "cs>2", "+n", "*d3"]
)
pools = st.tuples(st.sampled_from(["d4", "3d3", "0d6", "(d2)d4", "(n)dF"]), st.lists(suffixes, max_size=3).map("".join))


@quick
@given(texts | pools.map("".join))
def test_any_text_gives_odds_or_a_rule_error(text):
    with suppress(RuleError):
        notation = parse(text)
        assert notation.words()
        assert 0 <= 1 - sum(chances(text, **dict.fromkeys(notation.names, 2)).values()) < 1e-12


def test_the_manual_s_examples_work():
    manual = (Path(__file__).parents[3] / "docs" / "notation.md").read_text(encoding="utf-8")
    examples, refusals = manual.split("## What is refused")

    def rolls(section):
        return [roll for cell in re.findall(r"^\| (`.*?) \|", section, re.M) for roll in re.findall("`(.*?)`", cell)]

    for text in rolls(examples):
        assert chances(text, **dict.fromkeys(parse(text).names, 3))
    for text in rolls(refusals):
        with pytest.raises(RuleError):
            chances(text)


def test_loads_nothing_heavy():
    code = "import sys, blastodds.kernels.dice.notation.notation as n; n.parse('4d6kh3').odds(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "icepool", "pandas", "numba"} & set(loaded)
