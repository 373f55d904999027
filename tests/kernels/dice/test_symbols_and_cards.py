"""Named rolls, if, repeat, symbol dice and deal, against every way that the dice can fall and against icepool."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations, product
from math import comb

import icepool
import pytest
from every_method import replays_alike, simulated_as_exact

import blastodds as bo
from blastodds.kernels.backends.native.simulate import vectorised
from blastodds.kernels.dice.notation.notation import parse
from blastodds.kernels.dice.notation.spelling import spelt

D3, D4, D6 = range(1, 4), range(1, 5), range(1, 7)
ATTACK, GUARD = ["hit", "hit", "hit surge", "crit", "blank"], ["block", "block block", "blank"]
A, G = (f"{{{', '.join(faces)}}}" for faces in (ATTACK, GUARD))


def chances(text, *outcomes):
    notation = parse(text)
    rows, total = notation.joint_odds({"n": 2})
    places, found = [list(notation.outcomes).index(name) for name in outcomes or ["total"]], Counter()
    for row, weight in rows.items():
        found[tuple(row[place] for place in places)] += Fraction(weight, total)
    return found


def counted(ways):
    ways = Counter(way if isinstance(way, tuple) else (int(way),) for way in ways)
    return {way: Fraction(count, ways.total()) for way, count in ways.items()}


def shows(faces, symbol):
    return " ".join(faces).split().count(symbol)


def rerolled(first, second, *symbols):
    return [new if set(old.split()) & set(symbols) else old for old, new in zip(first, second, strict=True)]


TOTALS = [
    ("a = d6; b = d6; max(a, b) * (a != b)", [D6] * 2, lambda a, b: max(a, b) * (a != b)),
    ("r = d6; if(r == 6, r + d4, r)", [D6, D4], lambda r, extra: r + extra * (r == 6)),
    ("a = d4; b = d4; c = d4; a == b or not b < c and c == 1", [D4] * 3, lambda a, b, c: a == b or b >= c == 1),
    ("a = d4; b = d4; c = d4; {a, b, c}kh2 - a", [D4] * 3, lambda a, b, c: b + c - min(a, b, c)),
    ("r = d3 - 1; if(r, 6 // r, -1)", [D3], lambda r: 6 // (r - 1) if r > 1 else -1),
    ("need = d4; 2d4cs>=need + n", [D4] * 3, lambda need, a, b: (a >= need) + (b >= need) + 2),
    ("k = d3; (k)d4kh2 * k", [D3, D4, D4, D4], lambda k, *roll: sum(sorted(roll[:k])[-2:]) * k),
    ("repeat(d3, r = d3; r * r)", [D3] * 4, lambda k, *roll: sum(r * r for r in roll[:k])),
    ("r = d3; repeat(2, r = r + d3; r) + r", [D3] * 3, lambda r, a, b: 3 * r + a + b),
    ("if(4+, d3, -d4)", [D6, D3, D4], lambda test, a, b: a if test >= 4 else -b),
    ("2d{0: 3, 1..2: n}kh1", [[0, 0, 0, 1, 1, 2, 2]] * 2, max),
    ("2d{hit, -hit, hit hit, blank} + 1", [[1, -1, 2, 0]] * 2, lambda a, b: a + b + 1),
    ("2d{hit, blank} - d{block: 2, blank}", [[1, 0], [1, 0], [1, 1, 0]], lambda a, b, c: a + b - c),
    ("(2d{go, blank})d3", [[0, 1], [0, 1], D3, D3], lambda a, b, *roll: sum(roll[: a + b])),
    (
        f"2d{A} + 2d{G}; max(hit + surge // 2 - block, 0) + crit",
        [ATTACK, ATTACK, GUARD, GUARD],
        lambda *roll: (
            max(shows(roll, "hit") + shows(roll, "surge") // 2 - shows(roll, "block"), 0) + shows(roll, "crit")
        ),
    ),
    (
        f"red = {A}; a = 2 red; b = red; a.hit > b_hit and crit == 0",
        [ATTACK] * 3,
        lambda *roll: shows(roll[:2], "hit") > shows(roll[2:], "hit") and not shows(roll, "crit"),
    ),
    (  # reroll one blank, at most
        f"2d{A}; (min(blank, 1))d{A}; hit",
        [ATTACK] * 3,
        lambda a, b, c: shows([a, b, c] if "blank" in (a, b) else [a, b], "hit"),
    ),
    (  # a chaos bag
        "token = deal(1, {1, 0: 2, -2, skull, autofail}); not autofail and 3 + token - 2 * skull >= 3",
        [[1, 0, 0, -2, -2, -99]],
        lambda token: 3 + token >= 3,
    ),
    ("r = 2d{1 & a, 2, 3 & a a}kh1; 10 * r + a", [[11, 20, 32]] * 2, max),
]


@pytest.mark.parametrize(("text", "dice", "total"), TOTALS, ids=[case[0] for case in TOTALS])
def test_a_total_agrees_with_every_roll_counted(text, dice, total):
    wanted = counted(total(*roll) for roll in product(*dice))
    weights, out_of = bo.Roll(text, n=2).odds
    assert chances(text) == {(value,): Fraction(weight, out_of) for value, weight in weights} == wanted


@pytest.mark.parametrize(
    ("text", "dice", "faces"),
    [
        (f"3d{A}", 3, lambda *roll: roll),
        (f"repeat(2, d{A}) + d{A}", 3, lambda *roll: roll),
        (f"2d{A}ro(blank, surge)", 4, lambda *roll: rerolled(roll[:2], roll[2:], "blank", "surge")),
        (f"2d{A}ro blank", 4, lambda *roll: rerolled(roll[:2], roll[2:], "blank")),
        (f"2d{A}ro!=hit", 4, lambda *roll: rerolled(roll[:2], roll[2:], "blank", "crit")),
        (f"2d{A}xo{{crit}}", 4, lambda *roll: [*roll[:2], *roll[2 : 2 + shows(roll[:2], "crit")]]),
        (f"d{A}; if(crit, 2d{A}, 0)", 3, lambda first, *rest: [first, *rest] if first == "crit" else [first]),
    ],
)
def test_the_counts_agree_with_every_roll_counted(text, dice, faces):
    symbols = "hit", "surge", "crit", "blank"
    ways = (tuple(shows(faces(*roll), symbol) for symbol in symbols) for roll in product(ATTACK, repeat=dice))
    assert chances(text, *symbols) == counted(ways)


def test_twelve_narrative_dice_agree_with_icepool():
    def pool(count, *faces):
        return count @ icepool.Die([icepool.Vector(face) for face in faces])

    text = (
        "skill = {blank, win: 2, win win, win edge, edge: 2, edge edge}; "
        "risk = {blank: 2, lose, lose lose, snag: 2, lose snag, snag snag}; 7 skill + 5 risk; win - lose"
    )
    skill = pool(7, (0, 0), (1, 0), (1, 0), (2, 0), (1, 1), (0, 1), (0, 1), (0, 2))
    both = skill - pool(5, (0, 0), (0, 0), (1, 0), (2, 0), (0, 1), (0, 1), (1, 1), (0, 2))
    wanted = both.map(lambda net: net[0] > 0 and net[1] < 0, star=False).probability(True)
    assert bo.odds(text).chance("total > 0 and snag > edge").fraction == wanted


def test_symbols_that_explode_or_are_rerolled_without_limit():
    found = chances("6d{hit, crit, blank: 2}!crit; hit + crit")
    wanted = 6 @ icepool.Die([1, 1 + icepool.Again, 0, 0], again_depth=25)
    assert sum(abs(found[value,] - wanted.probability(value)) for value in wanted) < 1e-12
    assert chances("2d{a, b, blank}rr(blank)", "a") == counted([0, 1, 1, 2])


CARDS = [1, 1, 2, 3, 3, 3, 5]


@pytest.mark.parametrize(
    ("suffix", "total"),
    [
        ("", sum),
        ("kh1", max),
        ("dl1dh1", lambda hand: sorted(hand)[1]),
        ("kl2cs>=3", lambda hand: sum(card >= 3 for card in sorted(hand)[:2])),
    ],
)
def test_a_hand_agrees_with_every_hand_counted(suffix, total):
    assert chances(f"deal(3, {{1: 2, 2, 3: 3, 5}}){suffix}") == counted(map(total, combinations(CARDS, 3)))


def test_cards_that_deal_another_or_are_passed_over():
    def hand(order):  # of a modifier deck, where 1 and 2 deal another
        stops = [place for place, card in enumerate(order) if card > 2]
        return sum(order[: stops[1] + 1]), stops[1] - 1

    text = "deal(2, {1 & more: 2, 2 & more, 3: 3, 5})"
    assert chances(f"{text}!(more)", "total", "more") == counted(map(hand, permutations(CARDS)))
    assert chances(f"{text}rr(more)") == counted(map(sum, combinations([3, 3, 3, 5], 2)))


def test_seven_cards_from_54():
    result = bo.odds("deal(7, {clubs: 13, hearts: 13, spades: 13, diamonds: 13, joker: 2})")
    assert result.chance("hearts == 5 and joker == 1").fraction == Fraction(comb(13, 5) * 2 * 39, comb(54, 7))
    assert bo.odds("deal(7, {1..54})kh1").mean().fraction == Fraction(7 * 55, 8)


def test_every_method_gives_every_outcome():
    rule = bo.load("r = d6; ok = r >= need; (r)d{pass, pass fail, blank}").using(need=3)
    exact = simulated_as_exact(rule, "r", "ok", "fail", "pass >= 2 and r == 3")
    assert exact.mean("pass").fraction == Fraction(7, 2) * Fraction(2, 3)
    replays_alike(rule, "r", "ok", "pass", "fail", "blank")
    assert all(vectorised(rule.plan()).values())


def test_a_step_added_to_a_roll_is_played():
    def double(dice, n, s):
        s.total *= 2

    assert bo.odds(bo.load("a = d6; a + 1").adding(double)).mean().fraction == 9


def test_serves_as_a_rules_roll_and_in_a_sweep():
    @bo.rule
    def wound(dice, damage="d6", power=1):
        return dice.draw(damage)

    rolled = wound.using(damage="2d{hit, crit, blank}; hit + power * crit", power=3)
    assert bo.odds(rolled).mean().fraction == Fraction(8, 3)
    assert list(bo.sweep("deal(2, {ours: n, theirs: 2})", {"n": [2, 6]}).frame["mean"]) == [1, 1.5]
    for roll, advice in ("d{0, power}", r"write \(power\)"), ("2d{hit, crit}", "no one total"):
        with pytest.raises(bo.RuleError, match=advice):
            wound.using(damage=roll)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("r = d6; if(r == 6, 2, r)", "r is one D6; the result is 2 if r is exactly 6, and otherwise r"),
        ("red = {a, a, a b}; 3 red ro(b)", "3 red dice (a ×2, a & b), rerolling once any die that shows b"),
        ("deal(2, {ours: 5, theirs})", "2 cards, not put back, from a deck (ours ×5, theirs)"),
        ("d{1, skull}", "where one with no number is 0"),
    ],
)
def test_is_repeated_in_words(text, words):
    assert words in bo.Roll(text).words


@pytest.mark.parametrize(
    "text",
    [
        *(case[0] for case in TOTALS),
        *("4d6ro<2min2x=6kh3", "{4d6 + 3d8}kh4", "{d8!, d6!}kh", "(5d6) >= 4", "d66 - -d% * 4dF", "ceil((d6 + 1) / 2)"),
        *("6d6cs>=5df1", "d{(n), -1, 2..4}", "d6! >= 5", "d(66)", "1 - (2 - d6)", "deal(n, {1 & a, 2})!(a)"),
    ],
)
def test_is_printed_back_as_the_same_roll(text):
    assert parse(spelt(parse(text).term)).term == parse(text).term


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("deal(9, {1..8})", "deals 9 from a deck of 8 cards. Deal at most 8"),
        ("deal(d6, {1..4})", "from a deck of 4 cards"),
        ("a = b + 1; b = d6; a", "b is used before it is rolled"),
        ("repeat(2, r = d6; r) + r", "outside the brackets"),
        ("3d{sword, bomb}; swrod", "No value is set for swrod.*the roll has sword"),
        ("3d{sword, bomb}ro(swrod)", 'Did you mean "sword"'),
        ("a = 3d{hit, crit}; a", "Use one of a_hit or a_crit"),
        ("3d{hit, crit} >= 2", "no one total"),
        ("3d{hit, crit} + 1", "no one total"),
        ("3d{2 hit, blank}", "hit: 2.*hit hit.*2 & hit"),
        ("deal(2, {ace x4, other})", "ace: 4"),
        ("deal(2, {0 x6, 1})", "0: 6"),
        ("deal(2, {1-8})", r"1\.\.8"),
        ("deal(2, 1..8)", r"deal\(2, \{1\.\.8\}\)"),
        ("d{auto-fail, skull}", "auto_fail"),
        ("red = {hit, blank}; 3 rde", "red is listed, and never used"),
        ("d{hit, Hit}", "Spell them alike"),
        ("d{⚔, hit}", "not a face"),
        ("d{total, blank}", "cannot be called"),
        ("2d{hit, 1}kh1", "0 & hit"),
        ("a = d6; b = d6", "the last part is the total"),
        ("a = d6; a = a + 1; a", "named twice"),
        ("d1 = d6; d1", "d1 is a die"),
        ("a = d6, b = d6, max(a, b)", r"a = d6; b = d6; max\(a, b\)"),
        ("r = d6; if r > 3 then 1 else 0", r"if\(r > 3, 1, 0\)"),
        ("2d6 or 3d6", "takes checks"),
        ("repeat(1001, d6)", "0 to 1,000 times"),
        ("repeat(2, repeat(2, repeat(2, repeat(2, d6))))", "more than 3 deep"),
        ("deal(2, {1..1001})", "limit of 1,000"),
        ("a = d100; b = d100; c = d100; a + b + c", "too much|more than 500,000"),
    ],
)
def test_a_slip_is_refused_with_the_cure(text, advice):
    with pytest.raises(bo.RuleError, match=advice):
        bo.odds(text)


def test_a_misspelt_symbol_in_a_measure():
    with pytest.raises(bo.RuleError, match=r'no outcome "swrod". Did you mean "sword"'):
        bo.odds("3d{sword, bomb}", "swrod >= 2")


def test_a_name_may_be_a_word_of_pythons():
    assert bo.odds("atk = d6; def = d6; atk - def").chance("def == 6 and total == 0").fraction == Fraction(1, 36)


def test_says_that_two_deals_do_not_share_a_deck():
    for text in "deal(1, {1..4}) == deal(1, {1..4})", "repeat(2, deal(1, {1..4}))":
        assert "from a whole deck" in bo.load(text).remarks[0]
    assert not bo.load("deal(2, {1..4}) + deal(1, {1..6})").remarks


def test_serves_in_a_typed_list_and_in_a_cell():
    blast = bo.load("generic.blast").using(hit=1, kill=1, directions=4, wounds=99)
    typed = "d4, 2d{hit, crit, blank}; hit + 2 * crit, r = d2; if(r == 1, max(r, 3), 0)"
    assert list(bo.sweep(blast, {"damage": typed}, measure="enemy_damage").frame["mean"]) == [2.5, 2, 1.5]
    sheet = 'Name,Points,Damage\nA,5,"deal(2, {1..3})"\n'
    assert list(bo.armoury(blast, sheet, measure="enemy_damage").frame["mean"]) == [4]
    by_card = blast.using(wounds=1, kill="deal(1, {yes: 3, no}); yes")
    assert bo.odds(by_card).mean("enemy_casualties").fraction == Fraction(3, 4)
