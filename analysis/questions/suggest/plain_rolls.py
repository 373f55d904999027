"""The plain rolls that players own dice for, each with the modifier or the target number that suits it."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, permutations, product
from typing import NamedTuple

from blastodds.analysis.questions.suggest.present import Candidate, Present
from blastodds.analysis.questions.suggest.rulebook import adding, called, plus, reaching, spelt_out, with_article
from blastodds.analysis.stats.curve import Curve
from blastodds.kernels.dice.notation.terms import Dice, Operation, Suffix, Term, pool, read_as_digits

_D66 = read_as_digits(2)
MOST_DICE = 8  # that are added up or counted
_MOST_KEPT_FROM, _MOST_IN_A_CHECK = 4, 3
_MULTIPLES = 2, 5, 10  # only in a wide roll do the totals that these skip go unmissed
_WAY = "another roll"


class Shape(NamedTuple):
    """Dice, and what is then done with them. One that `is_final` takes no modifier."""

    term: Term
    dice: str
    steps: Sequence[str] = ()
    is_final: bool = False

    def words(self, modifier: int) -> str:
        steps = [*self.steps, *([adding(modifier)] if modifier else [])]
        if not steps:
            return f"Roll {self.dice}"
        return f"Roll {self.dice}{',' * (' and ' in self.dice)} and {', then '.join(steps)}"


def single_rolls(present: Present) -> list[Dice]:
    """Those that a check or a table is made on: one die, dice that are read as one, or a few added up."""
    rolls = [pool(1, sides) for sides in present.sides]
    rolls += [pool(1, 100)] * (10 in present.sides)
    rolls += [pool(count, sides) for count in range(2, _MOST_IN_A_CHECK + 1) for sides in present.sides]
    return rolls + [_D66] * (6 in present.sides)


def plain_rolls(present: Present, most_dice: float, reach: int) -> Iterator[Candidate]:
    """Each has its best modifier or target number, and those within `reach` of that. A total also comes with none."""
    found = _checks(present, most_dice, reach) if present.is_check else _totals(present, most_dice, reach)
    return filter(None, found)


def _checks(present: Present, most_dice: float, reach: int) -> Iterator[Candidate | None]:
    """A roll-under check stays one."""
    is_under = present.is_roll_under
    sign, keep = ("<=", "kl") if is_under else (">=", "kh")
    counts = range(2, _MOST_IN_A_CHECK + 1)
    any_of = [pool(count, sides, Suffix(keep, 1)) for count in counts for sides in present.sides]
    for dice in single_rolls(present) + any_of:
        if present.effort_of(dice).dice > most_dice:
            continue
        curve = Curve.of(present.weights_of(dice))
        totals = [int(total) for total in curve.values]
        chances = zip(totals[:-1], curve.below[1:]) if is_under else zip(totals[1:], 1 - curve.below[1:])  # noqa: B905
        gaps = sorted((round(abs(float(chance) - present.curve.mean), 11), need) for need, chance in chances)
        for gap, need in gaps[: 1 + 2 * reach]:
            passing = reaching(sign, need, totals[0], totals[-1])
            passing = f"any {passing}" if dice.suffixes else with_article(passing)
            roll = f"{called(dice)} (one D6 for tens, one for units)" if dice == _D66 else called(dice)
            yield present.candidate(Operation(sign, (dice, need)), f"Roll {roll}: {passing} passes", _WAY, gap)


def _totals(present: Present, most_dice: float, reach: int) -> Iterator[Candidate | None]:
    """A roll that is never negative stays so."""
    for shape in _shapes(present, min(int(most_dice), MOST_DICE)):
        curve = Curve.of(present.weights_of(shape.term))
        least = -math.inf if present.can_be_negative else -int(curve.values[0])
        best = 0 if shape.is_final else int(max(present.curve.best_shift(curve), least))
        near = () if shape.is_final else range(best - reach, best + reach + 1)
        for modifier in dict.fromkeys([0, *near]):
            if modifier >= least:
                gap = present.curve.gap(curve, modifier)
                yield present.candidate(plus(shape.term, modifier), shape.words(modifier), _WAY, gap)


def _shapes(present: Present, most: int) -> Iterator[Shape]:
    kinds = list(dict.fromkeys([*present.sides, *[3] * (6 in present.sides)]))
    sums = [pool(count, sides) for count in range(1, most + 1) for sides in kinds]
    sums += [pool(1, 100)] * (10 in present.sides and most > 1)
    yield from (Shape(dice, called(dice)) for dice in sums)
    for one, other in combinations(sorted(present.sides), 2) if most > 1 else ():
        yield Shape(Operation("+", (pool(1, one), pool(1, other))), f"a D{one} and a D{other} together")
    for one, other in product(present.sides, repeat=2) if most > 1 and present.totals[0] < 0 else ():
        step = f"subtract {'another' if one == other else 'a'} D{other}"
        yield Shape(Operation("-", (pool(1, one), pool(1, other))), f"a D{one}", [step])
    yield from _keeps(present.sides, min(most, _MOST_KEPT_FROM))
    for count, sides in product(range(1, min(most, 3) + 1), present.sides) if present.is_open_ended else ():
        dice = pool(count, sides, Suffix("!", None))
        yield Shape(dice, called(dice), [f"add another D{sides} for every {sides} rolled"])
    spacing = math.gcd(*(high - low for low, high in pairwise(present.totals)))
    multiples = _MULTIPLES if present.is_wide else ()
    for times, dice in product(sorted({*multiples, spacing} - {0, 1}), sums):
        if dice.count in (1, 2, 3):
            step = "double it" if times == 2 else f"multiply by {times}"
            yield Shape(Operation("*", (dice, times)), called(dice), [step])
    if present.totals[0] == 0:
        yield from _from_zero(present.sides, sums, most)


def _keeps(kinds: Sequence[int], most: int) -> Iterator[Shape]:
    for (kept, count), sides in product(combinations(range(1, most + 1), 2), kinds):
        for (verb, end), (_, other) in permutations([("kh", "high"), ("kl", "low")]):
            dice = pool(count, sides, Suffix(verb, kept))
            step = f"keep the {end}{'er' if count == 2 else 'est'}" if kept == 1 else f"drop the {other}est"
            if 1 < kept < count - 1:
                step = f"add up the {end}est {spelt_out(kept)}"
            yield Shape(dice, called(dice), [step])


def _from_zero(kinds: Sequence[int], sums: Sequence[Dice], most: int) -> Iterator[Shape]:
    """Counts of successes, and rolls that stop at 0."""
    for count, sides in product(range(2, most + 1), kinds):
        for need in range(2, sides + 1) if sides <= 20 else ():
            dice = pool(count, sides, Suffix("cs", need, ">="))
            yield Shape(dice, called(dice), [f"count each {reaching('>=', need, 1, sides)}"], is_final=True)
    for dice in sums:
        if isinstance(top := dice.top, int) and isinstance(many := dice.count, int) and many <= 2:
            for less in range(many + 1, min(many * top, 20)):
                term = Operation("max", (plus(dice, -less), 0))
                yield Shape(term, called(dice), [f"subtract {less}, to a minimum of 0"], is_final=True)
