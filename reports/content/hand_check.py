"""A line of arithmetic, taken from an exact result, that a reader can check with a pencil."""

import math
from collections import Counter
from fractions import Fraction
from itertools import islice
from typing import TypeVar

from blastodds.analysis.results.distribution import Distribution
from blastodds.analysis.results.odds import Result
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.stats.rounding import is_shown_whole
from blastodds.kernels.dice.branching import Branching
from blastodds.kernels.dice.deck import Deck
from blastodds.kernels.dice.notation import terms
from blastodds.kernels.dice.rolls import Drawn, Roll, Table, shared_roll
from blastodds.kernels.errors import listed
from blastodds.kernels.model.plan_nodes import Call
from blastodds.kernels.rule import Rule, is_notation

T = TypeVar("T")

_PATHS = 2_000
_TERMS = 7  # results that a count must have, to be taken for a wait
_SMALL = 10**7  # the largest denominator worth printing


def from_the_dice(result: Result, measure: Measure) -> str:
    """Working that starts from the rolls, where the rule is simple enough to have some."""
    reader = result.reader(measure)
    if result.method != "exact" or result.mean(measure).is_missing or reader.words or reader.is_sd:
        return ""
    return _summed(result, measure) or _counted(result, measure) or _waiting(result, measure)


def _summed(result: Result, measure: Measure) -> str:
    """Plain dice and numbers added together average the sum of their averages."""
    rule = result.rule
    if not is_notation(rule) or result.reader(measure).measure.text != "total":
        return ""
    parts, dice, count = list[str](), dict[str, None](), 0
    for sign, term in _signed(shared_roll(rule.name).notation.term, "+"):
        if isinstance(term, int):
            parts += [sign, str(term)]
            count += 1
        elif isinstance(term, terms.Dice) and term.kind == "plain" and not term.suffixes:
            if not (isinstance(term.count, int) and isinstance(sides := term.runs[0][1], int)):
                return ""
            dice[f"a D{sides} averages {(sides + 1) / 2:g}"] = None
            parts += [sign, f"{term.count} × " * (term.count != 1) + f"{(sides + 1) / 2:g}"]
            count += term.count
        else:
            return ""
    if not dice or count < 2:  # there is nothing to add
        return ""
    return f"{listed(dice)}, and {' '.join(parts).removeprefix('+ ')} {_equals(result.mean(measure))}"


def _signed(term: terms.Term, sign: str) -> list[tuple[str, terms.Term]]:
    """What a sum adds and takes away."""
    if not (isinstance(term, terms.Operation) and term.verb in ("+", "-")):
        return [(sign, term)]
    first, *rest = term.terms
    later = sign if term.verb == "+" else "+−"[sign == "+"]
    return _signed(first, sign) + [pair for part in rest for pair in _signed(part, later)]


def _counted(result: Result, measure: Measure) -> str:
    answer = result.mean(measure)
    if not answer.is_chance or answer.fraction is None or result.reader(measure).measure.given:
        return ""
    if not (dice := _dice_rolled(result.rule)):
        return ""
    rolls = math.prod(sides**count for sides, count in dice.items())
    ways = answer.fraction * rolls
    if rolls > _SMALL or ways.denominator != 1:
        return ""
    named = listed(f"{count if count > 1 else ''}D{sides}" for sides, count in dice.items())
    return f"{int(ways):,} of the {rolls:,} ways to roll {named} do it, and {ways}/{rolls} {_equals(answer)}"


def _waiting(result: Result, measure: Measure) -> str:
    """A count that has the same chance of stopping at each step averages one over that chance."""
    lines = Distribution(result, measure).lines()
    if len(lines) <= _TERMS or [line.value for line in lines] != list(range(1, len(lines) + 1)):
        return ""
    stop = Fraction(lines[0].exactly.value).limit_denominator(10_000)
    steady = all(
        math.isclose(line.exactly.value, stop * (1 - stop) ** k, rel_tol=1e-8) for k, line in enumerate(lines[:50])
    )
    if not steady or not math.isclose(result.mean(measure).value, 1 / stop, rel_tol=1e-8):
        return ""
    return f"it stops with chance {stop} each time, and 1 ÷ ({stop}) {_equals(result.mean(measure))}"


def _equals(answer: Estimate) -> str:
    exact = is_shown_whole(answer.value * (100 if answer.is_chance else 1))
    return f"{'=' if exact else '≈'} {answer.short}"


class _Uncountable(Exception):
    """The rolls are not all equally likely."""


class _Counting(Branching):
    """Dice that note how many of each kind are rolled along a path."""

    rolled: Counter[int]

    def roll(self, count: int, sides: int) -> int:
        self.rolled[sides] += count
        return super().roll(count, sides)

    def at_most(self, count: int, sides: int, need: int) -> bool:
        self.rolled[sides] += count
        return super().at_most(count, sides, need)

    def at_least(self, count: int, sides: int, need: int) -> bool:
        self.rolled[sides] += count
        return super().at_least(count, sides, need)

    def chance(self, chance: float) -> bool:
        if chance not in (0, 1):
            raise _Uncountable
        return bool(chance)

    def binomial(self, count: int, chance: float) -> int:
        return count * self.chance(chance)

    def deal(self, deck: Deck, dealt: int) -> tuple[int, int]:
        raise _Uncountable

    def draw_at_most(self, roll: Drawn[int], need: int) -> bool:
        self._count(roll)
        return super().draw_at_most(roll, need)

    def draw(self, roll: Drawn[T]) -> T:
        self._count(roll)
        return super().draw(roll)

    def _count(self, roll: Drawn[T]) -> None:
        notation = roll.roll if isinstance(roll, Table) else roll
        if not isinstance(notation, Roll):
            raise _Uncountable
        for part in terms.walk(notation.notation.term):
            if isinstance(part, terms.Script) or terms.is_operation(part, "if", "repeat"):
                raise _Uncountable
            if isinstance(part, terms.Dice):
                (first, sides), *others = part.runs
                plain = first == 1 and not others and all(suffix.verb in terms.KEEPS for suffix in part.suffixes)
                if part.faces or not (plain and isinstance(part.count, int) and isinstance(sides, int)):
                    raise _Uncountable
                self.rolled[sides] += part.count


def _dice_rolled(rule: Rule) -> Counter[int]:
    """How many dice of each number of sides, for a rule with no loops that always rolls the same ones."""
    plan, dice = rule.plan(), _Counting()
    steps = [node for node in plan.body if isinstance(node, Call)]
    if len(steps) < len(plan.body):
        return Counter()
    paths, seen = dice.paths(), set()
    try:
        for _ in islice(paths, _PATHS):
            dice.rolled, state = Counter(), plan.holding(plan.start())
            for step in steps:
                step.run(dice, plan.n, state)
            seen.add(tuple(sorted((+dice.rolled).items())))
    except (_Uncountable, Branching.Negligible):
        return Counter()
    unfinished = any(True for _ in paths)
    return Counter() if unfinished or len(seen) > 1 else Counter(dict(seen.pop()))
