"""Notation as it is typed for Roll20, Foundry and Avrae: read as meant, or refused with the way to write it."""

import re
from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

import blastodds as bo
from blastodds import Roll, RuleError

D3, D4, D6, FUDGE = range(1, 4), range(1, 5), range(1, 7), (-1, 0, 1)


def chances(text):
    weights, total = Roll(text, L=1).odds
    return {value: Fraction(weight, total) for value, weight in weights}


def mean(text):
    return float(sum(value * chance for value, chance in chances(text).items()))


def with_extras(first, extras, face):
    return [*first, *extras[: first.count(face)]]


@pytest.mark.parametrize(
    ("text", "dice", "total"),
    [
        ("(1d6, 1d4)kh1", [D6, D4], max),
        ("{d6, d4 + 1, 3}kl2", [D6, D4], lambda a, b: sum(sorted([a, b + 1, 3])[:2])),
        ("{d3, d4, d6, d3}dl1dh1", [D3, D4, D6, D3], lambda *roll: sum(sorted(roll)[1:3])),
        ("{2d4, d6}cs>=5", [D4, D4, D6], lambda a, b, c: (a + b >= 5) + (c >= 5)),
        ("{2d4 + 2d3}kh3", [D4, D4, D3, D3], lambda *roll: sum(roll) - min(roll)),
        ("((4d4kh3)kl2)kh1", [D4] * 4, lambda *roll: sorted(roll)[2]),
        ("{d6, d4} >= 6", [D6, D4], lambda a, b: a + b >= 6),
        ("2dFkh1", [FUDGE] * 2, max),
        ("dFmin0 + 2dFcs=-1", [FUDGE] * 3, lambda a, *rest: max(a, 0) + rest.count(-1)),
        ("2d6 % 5", [D6] * 2, lambda a, b: (a + b) % 5),
        ("2d4xo", [D4] * 4, lambda *roll: sum(with_extras(roll[:2], roll[2:], 4))),
        ("2d4xo1cs>=3", [D4] * 4, lambda *roll: sum(die >= 3 for die in with_extras(roll[:2], roll[2:], 1))),
        ("3d3xokh2", [D3] * 6, lambda *roll: sum(sorted(with_extras(roll[:3], roll[3:], 3))[-2:])),
        ("3d3kl2xo", [D3] * 5, lambda *roll: sum(with_extras(sorted(roll[:3])[:2], roll[3:], 3))),
        ("3d6cs>=5df<=2", [D6] * 3, lambda *roll: sum((die >= 5) - (die <= 2) for die in roll)),
        ("3d6cs5+df1", [D6] * 3, lambda *roll: sum((die >= 5) - (die == 1) for die in roll)),
        ("3d6cs4+ - 1", [D6] * 3, lambda *roll: sum(die >= 4 for die in roll) - 1),
        ("2d6kh1 + -1 + dF", [D6, D6, FUDGE], lambda a, b, c: max(a, b) - 1 + c),
        ("2d6rr1rr3", [(2, 4, 5, 6)] * 2, lambda a, b: a + b),
        ("d6ro1ro3", [D6] * 2, lambda a, b: b if a in (1, 3) else a),
        ("d6≠3", [D6], lambda a: a != 3),
        ("3 + 1+", [D6], lambda a: a >= 4),
    ],
)
def test_agrees_with_every_roll_counted(text, dice, total):
    counts = Counter(int(total(*roll)) for roll in product(*dice))
    assert chances(text) == {value: Fraction(count, counts.total()) for value, count in counts.items()}


def test_explosions_without_limit():
    d4, d6 = icepool.d4.explode(depth=25), icepool.d6.explode(depth=20)
    assert mean("{1d4!, 1d6!}kh") == pytest.approx(float(icepool.highest(d4, d6).mean()))
    fours = (8 @ (icepool.d4 == 4)).clip(0, 4)
    assert mean("8d4kh4!") == pytest.approx(float(icepool.d4.highest(8, 4).mean() + fours.mean() * d4.mean()))
    assert mean("d6!<>4") == pytest.approx(6 * 3.5)  # six rolls on average
    # Without a 6 there is one die. With one, the best two are a 6 and the best of the rest, which is a fresh roll.
    assert mean("1d6xkh2") == pytest.approx(15 / 6 + (6 + 3.5) / 6)
    assert mean("2d4x>=3kh1") == pytest.approx(1 / 16 + 2 * 3 / 16 + 3 * (4 / 9 - 1 / 4) + 4 * 5 / 9)


@pytest.mark.parametrize(
    "text",
    [
        "2d6 [fire] + 1 [sharp]",
        "/r 2d6+1",
        "/gmroll 2d6+1 to hit the ogre",
        "!r 2d6+1 # attack 2",
        "/r 2d6+1 Sword of the Morning!",
        "[fire] 2d6 + 1[STR+PROF]",
        "2d6 /* both */ + 1 // to hit",
        "[[2d6[fire]]] + [[/r 1]]",
        "2W6+1",
        "W6 + W6 + 1",
        "2d[1..6] ‒ −1",
    ],
)
def test_what_stands_round_a_roll(text):
    assert chances(text) == chances("2d6 + 1")


def test_a_name_that_starts_with_w_is_still_a_name():
    assert list(bo.load("d6 + w6").numbers) == ["w6"]
    assert list(bo.load("w1 + w2 + w3").numbers) == ["w1", "w2", "w3"]


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("1d8x - 1", "1d8! - 1"),
        ("3+ 4+", "(3+) * (4+)"),
        ("3+/4+/5+", "(3+) * (4+) * (5+)"),
        ("4+ -1", "d6 - 1 >= 4"),
        ("2d10/3", "ceil(2d10/3)"),
        ("1 + 2d10/3", "1 + 2d10//3"),
        ("2d8r1r3", "2d8rr1rr3"),
        ("4dFr-1", "4dFro=-1"),
        ("5d10d2", "5d10dl2"),
        ("2d10!=9", "2d10!9"),
        ("3d6e>4 [fire]", "3d6!>4 [fire]"),
        ("4d6e6kh3", "4d6x=6kh3"),
        ("5d10x>8", "5d10!>8"),
        ("8d6rr1mi2", "8d6rr1min2"),
        ("4d6rokl1", "4d6ro1kl1"),
        ("8d6mi2", "8d6min2"),
        ("4d6pl1", "4d6dl1"),
        ("10d6>4f1", "10d6cs>=4df1"),
        ("6d6cs>=5f1", "6d6cs>=5df1"),
        ("2d6>3!", "2d6!cs>=3"),
        ("{3d6, 2d8}>10", "{3d6, 2d8}cs>=10"),
        ("4d10cf<3", "4d10cs<3"),
        ("2d6!p", "(2d{0..5}! + 2)"),
        ("3d6ms>10", "(3d6 - 10)"),
        ("3d6even", "3d{0,1}"),
        ("4d6sdkh3", "4d6kh3"),
        ("4dF.1", "4d{-1,0,0,0,0,1}"),
        ("4dc", "4d{0,1}"),
        ("1d20+3 adv", "2d20kh1+3"),
        ("4d6 drop lowest", "4d6dl1"),
        ("1d20+@{str}", "1d20+(str)"),
        ("1d20 to hit", "1d20 # to hit"),
        ("3D+2", "3d6+2"),
    ],
)
def test_a_refusal_spells_the_same_roll(text, spelling):
    with pytest.raises(RuleError) as refusal:
        Roll(text)
    assert f" {spelling}" in str(refusal.value)
    assert Roll(spelling, str=1).totals


def advised(text):
    """The rolls that a refusal offers. One that is refused in its turn is followed to the rolls that it offers."""
    with pytest.raises(RuleError) as refusal:
        Roll(text)
    for roll in re.findall(r"[wW]rite (.+?)(?:\.(?: [A-Z]|$)|$)", str(refusal.value)):
        try:
            yield str(Roll(roll))
        except RuleError:
            yield from advised(roll) if not roll.startswith("it ") else ()


best_d10, four_d6 = icepool.d10.highest(2), icepool.d6.highest(4, 3).mean()


@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("/r 3d6 keep 2 vs 9+", [113 / 216]),
        ("4d6, drop the lowest", [four_d6]),
        ("4d6 reroll 1s keep three", [icepool.d6.reroll([1], depth=1).highest(4, 3).mean()]),
        ("!r 1d20+5 Attack adv", [13.825 + 5]),
        ("1d20+5 vs AC 15", [11 / 20]),
        ("2d4 acid + 1d10 fire", [10.5]),
        ("/r 2d4 acid + 1d10 fire", [10.5]),
        ("3d6 (12mm)", [10.5]),
        ("2d6 (+3)", [10]),
        ("1d8 + [1d6] + 2", [10]),
        ("2d6 - [3] + 1", [5]),
        ("2d[6]", [7]),
        ("4#2d8kh1", [93 / 16, 93 / 4]),
        ("3(2d10kh1)", [3 * best_d10.mean(), 3 * best_d10.mean(), best_d10.mean()]),
        ("1-3", [2, -2]),
        # With a chat command, or a certain result, theirs and then ours.
        ("/r 5d10x10", [275 / 9, 275]),
        ("10d10>=8", [3, 1]),
        ("10d10 <= 3", [3, 0]),
        ("d20>20", [1 / 20, 0]),
        ("/r 3d10>8", [0.9, 1 - 56 / 1000]),
        ("[[1d20+5>15]]", [11 / 20, 10 / 20]),
        ("/r 1d20cs>19", [10.5, 1 / 20]),
        ("/r 1d6ro<2", [25 / 6, 47 / 12]),
        ("!r 4d6k3", [2, four_d6]),
        ("!r d%", [45, 50.5]),
        ("/r d66", [33.5, 38.5]),
        ("/r 4d6-L", [four_d6, 14 - 1]),
        ("10d6>4f1", [10 * (3 - 1) / 6]),
        # Dice Maiden
        ("/roll 6d10 t7 f1", [6 * (4 - 1) / 10]),
        ("/roll 3d6 e6", [3 * (3.5 + 3.5 / 6)]),
        ("/roll 3d6 ie", [3 * 4.2]),
        ("/roll 1d6 r2", [25 / 6]),
        ("/roll 4d6 d1", [four_d6, 15]),
        ("/roll 6 4d6", [14, 84]),
        ("/roll 4d6 ! stats", [14, 4 * 4.2]),
        ("/roll +d20", [13.825, 10.5]),
        # AnyDice and Troll
        ('output [highest 3 of 4d6] named "stats"', [four_d6]),
        ("d4 + [lowest 1 of 2d6] + 1", [3.5 + 91 / 36]),
        ("3d[explode d6]", [3 * 4.2]),
        ("[count {5,6} in 3d6]", [1]),
        ("1@2d6", [161 / 36]),
        ("3d(2d10kh1)", [3 * best_d10.mean()]),
        ("sum largest 3 4d6", [four_d6]),
        ("count 4< 6d6", [2]),
        ("sum 3#d6", [10.5]),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_advice_leads_to_the_roll_that_was_meant(text, means):
    assert [mean(roll) for roll in advised(text)] == pytest.approx(list(map(float, means)))


@pytest.mark.parametrize(
    "text",
    ["/r 8d6 half", "/r 2d6 twice", "/r d20 ea", "d20 # +2 flanking", "2d6 [x2]", "d20 [advantage]", r"3d6 \ a \ + 2"],
)
def test_what_could_change_a_roll_is_no_comment(text):
    with pytest.raises(RuleError, match="could change the roll"):
        Roll(text)


def test_the_spelling_of_penetrating_dice():
    extra = icepool.Die([0, 1, 2, 3, 4, 5 + icepool.Again], again_depth=20)
    assert mean("(2d{0..5}! + 2)") == pytest.approx(float(2 * icepool.Die([1, 2, 3, 4, 5, 6 + extra]).mean()))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("1d6ra1", "reroll and add"),
        ("4d6rol1", "highest or lowest"),
        ("(1, 2, 3)k3", "keep by value"),
        ("6d6mt3", "matching dice"),
        ("4d6u", "repeat a face"),
        ("3d6sf<3", "Foundry"),
        ("1t[loot]", "Roll20 table"),
        ("d6**2", "power"),
        ("sqrt(d6)", r"sqrt\(\)"),
        ("d6 * (1,5)", "decimal"),
        ("d100 <= 45% + 10", "percentages"),
        ("d6" + "!" * 400, "cannot follow"),
        ("{1d6, 1d8}!", "not for a group"),
        ("2d6 × ≥ 3", '"≥ 3" is out of place'),
    ],
)
def test_any_other_form_is_refused_by_name(text, name):
    with pytest.raises(RuleError, match=name):
        Roll(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1d20cs>18", "only marks criticals"),
        ("4d6k>3", "Avrae"),
        ("3d6kh2dl1", "dice that are left"),
        ("3d6>3", "write 3d6cs>3"),
        ("5d6 <= 5", "write 5d6cs<=5"),
        ("4d6-L", "write 4d6dl1"),
        ("2d6kh1!=3", "is not"),
        ("5d10x10", "write 5d10!10"),
        ("2d6ro<2", "Roll20 includes it"),
        ("4d6!kh3", "a die of its own"),
        ("/r d20 to hit", '"to hit" is taken for a comment'),
    ],
)
def test_says_where_a_roller_reads_it_otherwise(text, words):
    (remark,) = bo.load(text).remarks
    assert words in remark


@pytest.mark.parametrize(
    "text",
    [
        "2d6 + 1",
        "4D6 <= 14",
        "2d6>=7",
        "2d6 <= 5",
        "2d20kh1>=15",
        "5d6dl1dh1",
        "5d6cs4+",
        "D6 x 10",
        "3+",
        "/r 2d6>=7",
        "2d6 + 3 >= 5",
        "(5d6) >= 4",
        "2d20kh1 [advantage]",
    ],
)
def test_says_nothing_where_rollers_agree(text):
    assert not bo.load(text).remarks
