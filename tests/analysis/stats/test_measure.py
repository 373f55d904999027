import itertools
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_rules import Effect, duel

import blastodds as bo


class Morale(bo.Choice):
    PINNED, PASS, RUNS_AWAY = range(3)


class Numbers(bo.Numbers):
    need: int = 4


class State(bo.State):
    a: int = 0
    b: int = 0
    hit: bool = False
    killed: int = 7
    effect: Effect = Effect.UNHURT
    morale: Morale = Morale.PASS


def roll(dice, n, s):
    s.a, s.b = dice.d(6), dice.d(4) - 1
    s.hit, s.effect, s.morale = s.a >= n.need, s.a // 3, s.b // 2 + (s.b == 1)


result = bo.odds(bo.Rule(Numbers, State, roll))
endless = bo.odds(duel.using(jam="1/2"))
ROLLS = list(itertools.product(range(1, 7), range(4)))


@pytest.mark.parametrize(
    ("measure", "by_hand"),
    [
        ("a - 2 * b", lambda a, b: a - 2 * b),
        ("a − 2 × b", lambda a, b: a - 2 * b),
        ("a / 3 + 0.1", lambda a, b: Fraction(a, 3) + Fraction(1, 10)),
        ("-a // 4 + a % 4", lambda a, b: -a // 4 + a % 4),
        ("max(a, b, 2) - min(a, b) * abs(b - a)", lambda a, b: max(a, b, 2) - min(a, b) * abs(b - a)),
        ("2 <= a < 5", lambda a, b: 2 <= a < 5),
        ("a = 3 OR b ≥ 2", lambda a, b: a == 3 or b >= 2),
        ("a => 3", lambda a, b: a >= 3),
        ("not hit and b", lambda a, b: a < 4 and b > 0),
        ("hit == yes", lambda a, b: a >= 4),
        ("(a > 1) + (b > 1)", lambda a, b: (a > 1) + (b > 1)),
        ("a > need", lambda a, b: a > 4),
        ("effect == pinned", lambda a, b: 3 <= a <= 5),
        ("morale == pinned", lambda a, b: b == 0),
        ("effect == killed and killed == 7", lambda a, b: a == 6),
        ("effect >= 'Pinned'", lambda a, b: a >= 3),
        ("morale == pass", lambda a, b: b > 0),
        ("morale == 'runs away'", lambda a, b: False),
        ("a / b given b > 0", lambda a, b: Fraction(a, b) if b else None),
        (bo.Measure("b", given="hit and a > b + 2"), lambda a, b: b if a >= 4 and a > b + 2 else None),
    ],
)
def test_a_measure_is_the_mean_worked_by_hand(measure, by_hand):
    values = [value for value in itertools.starmap(by_hand, ROLLS) if value is not None]
    assert result.mean(measure).fraction == Fraction(sum(values), len(values))


@pytest.mark.parametrize(
    ("measure", "words"),
    [
        ("hti", 'no outcome "hti". Did you mean "hit"'),
        ("effect == runs_away", 'effect is never "runs_away". Choose from unhurt, pinned or killed'),
        ("a / b", "divides by zero"),
        ("a >", "cannot be read"),
        ("", "cannot be read"),
        ("a # > 3", "cannot be read"),
        ("a ** 2", "cannot use"),
        ("a.real", 'no outcome "a.real"'),
        ("print(a)", "cannot use"),
        ("a" + " * 1e17" * 20, "too large"),
        (3, "as text"),
    ],
)
def test_a_bad_measure_is_refused(measure, words):
    with pytest.raises(bo.RuleError, match=words):
        result.mean(measure)


def test_a_condition_that_cannot_hold_gives_no_figure():
    assert str(result.mean("a given b > 9")) == "cannot happen"


atoms = st.sampled_from(["a", "b", "hit", "effect", "pinned", "turns", "damage", "never_ends", "0", "1.5", "1e17", "'"])
forms = ["{} + {}", "{} - {}", "{} * {}", "{} / {}", "{} // {}", "{} % {}", "({} > {})", "min({}, {})", "{} given {}"]
measures = st.recursive(atoms, lambda of: st.builds(str.format, st.sampled_from(forms), of, of), max_leaves=4)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(measures | st.text(max_size=12))
def test_any_text_gives_a_figure_or_a_rule_error(measure):
    for odds in result, endless:
        with suppress(bo.RuleError):
            assert str(odds.mean(measure))
