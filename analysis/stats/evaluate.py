"""Measures read off weighted rows: a value for each row, and from those an Estimate."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from operator import itemgetter
from typing import Any, TypeVar

from blastodds.analysis.stats import friends, intervals, rounding, tails
from blastodds.analysis.stats.estimate import Estimate, Reason
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.model.expressions import Expression, Names, Value
from blastodds.kernels.model.tally import CUT_OFF, NEVER_ENDS, Tally
from blastodds.kernels.rule import Rule

NEGLIGIBLE = 1e-9
_TOO_NEAR_THE_CUT = 10_000  # trials given, for each that was not followed, below which even a chance is in doubt
_TO_JUDGE_SQUARES = 20_000  # trials; with fewer, even an exploding die's tail looks heavy once it is squared
_HEAVY = Estimate.missing("rare, huge results outweigh the rest", Reason.HEAVY_TAIL)
UNKNOWN = math.nan  # always this object, so that it can be a key
Counts = Counter[Value]
T = TypeVar("T")


class Reader:
    """A measure bound to a rule. It reads rows of its own outcomes' codes, followed by the trial's ending.

    Of `sd(x)`, the values and counts are those of x, and only the estimate differs.
    """

    def __init__(self, measure: Measure, rule: Rule) -> None:
        self.measure, self.is_sd = measure, measure.inside_sd is not None
        measure = measure.inside_sd or measure
        if re.search(r"\bsd\s*\(", measure.text):
            raise RuleError(
                f'In {shown(self.measure.text)}, sd() must be the whole measure, as in "sd(hits - losses)".'
            )
        rule = rule.watching(measure.text)
        slots = {name: slot for name, slot in rule.slots.items() if slot.is_outcome}
        names = Names.of(rule.slots, rule.variant.numbers, measure.of, measure.given)
        self.expression = Expression(measure.of, names)
        self._given = Expression(measure.given, names) if measure.given else None
        used = [*self.expression.outcomes, *(self._given.outcomes if self._given else ())]
        self.slots = [slot for name, slot in slots.items() if name in used]
        self.is_event = self.expression.is_event and not self.is_sd
        named = sorted(self.expression.constants | (self._given.constants if self._given else set()))
        self._constants = tuple(names.constants.get(name) for name in named)
        self.fits_any_variant = not named
        self._rule = rule
        alone = slots.get(measure.of.strip())
        self.unit = rule.unit if alone and alone.is_length else ""
        self.words = dict(alone.words) if alone else {}
        if self.is_sd and self.words:
            raise RuleError(f"{measure.of} is in words, so it has no standard deviation. Ask for each word's chance.")

    def value(self, cells: Sequence[int], tally: Tally) -> Value | None:
        """None if the trial is not among those given, and UNKNOWN if it did not run long enough to say."""
        ending = cells[-1]
        row: dict[str, Value] = {"never_ends": ending == NEVER_ENDS, "cut_off": ending == CUT_OFF}
        row |= {slot.name: slot.value(code) for slot, code in zip(self.slots, cells, strict=False)}
        unknown = set(tally.unsettled) if ending else set()
        if ending == NEVER_ENDS and tally.infinite:
            row[tally.infinite] = math.inf
            unknown.discard(tally.infinite)
        if self._given and unknown.intersection(self._given.outcomes):
            return UNKNOWN
        if self._given and not self._given(row):
            return None
        value = UNKNOWN if unknown.intersection(self.expression.outcomes) else self.expression(row)
        return UNKNOWN if value != value else value + 0

    def counts(self, tally: Tally) -> Counts:
        """The weight of each value, among the trials given."""
        return self._once(tally, self._counts)[0].copy()

    def _counts(self, tally: Tally) -> tuple[Counts, int]:
        """With the weight of any exact trials that were too rare to follow."""
        names = [slot.name for slot in tally.outcomes]
        pick = itemgetter(*(names.index(slot.name) for slot in self.slots), -1, -1)
        weights: dict[Any, int] = {}
        for row, weight in tally.rows.items():
            cells = pick(row)
            weights[cells] = weights.get(cells, 0) + weight
        counts = Counts()
        for cells, weight in weights.items():
            if (value := self.value(cells, tally)) is not None:
                counts[value] += weight
        if not tally.exact:
            return counts, 0
        is_negligible = counts[UNKNOWN] <= Fraction(NEGLIGIBLE) * counts.total()
        return counts, tally.total - sum(weights.values()) + (counts.pop(UNKNOWN, 0) if is_negligible else 0)

    def estimate(self, tally: Tally) -> Estimate:
        return self._once(tally, self._estimate)

    def _once(self, tally: Tally, read: Callable[[Tally], T]) -> T:
        """Every output asks for the same few figures, so they are kept with the tally."""
        if (key := (read.__name__, self.measure.text, self._constants, self.is_event, self.unit)) not in tally.readings:
            tally.readings[key] = read(tally)
        found: T = tally.readings[key]
        return found

    def _estimate(self, tally: Tally) -> Estimate:
        counts, lost = self._once(tally, self._counts)
        if lost * _TOO_NEAR_THE_CUT > counts.total() > 0 and UNKNOWN not in counts:
            return Estimate.missing("too rare to work out", Reason.HEAVY_TAIL)
        if not counts and tally.exact:
            return Estimate.missing("cannot happen", Reason.IMPOSSIBLE)
        if not counts:
            return Estimate.missing("never seen", Reason.NEVER_SEEN)
        if UNKNOWN in counts or math.inf in counts or -math.inf in counts:
            reason = Reason.UNFINISHED if UNKNOWN in counts or -math.inf in counts else Reason.ENDLESS
            if any(row[-1] == NEVER_ENDS for row in tally.rows):
                return Estimate.missing("may never end", reason)
            return Estimate.missing(f"not finished after {limits.PASSES:,} turns", reason)
        if self.is_sd:
            return replace(self._sd(counts, lost, tally), is_sd=True)
        return self._average(counts, lost, tally)

    def _sd(self, counts: Counts, lost: int, tally: Tally) -> Estimate:
        """The root of the mean squared distance from the mean. An error in that mean can only make it too small."""
        mean, squares = self._average(counts, lost, tally), Counts()
        centre = _mean(counts)
        for value, weight in counts.items():
            squares[(value - centre) ** 2] += weight
        variance = self._average(squares, lost, tally)
        if variance is _HEAVY and not tally.exact and counts.total() < _TO_JUDGE_SQUARES:
            middle, (below, above) = float(_mean(squares)), intervals.reach({float(x): n for x, n in squares.items()})
            variance = Estimate(middle, max(middle - below, 0), middle + above)
        if math.isnan(mean.value + variance.value):
            return _HEAVY
        if variance.fraction is not None:
            root = Fraction(*map(math.isqrt, variance.fraction.as_integer_ratio()))
            if root**2 == variance.fraction:
                return Estimate.exact(root, unit=self.unit)
        ends = variance.value, variance.low, variance.high + mean.margin**2
        value, low, high = map(math.sqrt, ends)
        return Estimate(value, low, high, unit=self.unit)

    def _average(self, counts: Counts, lost: int, tally: Tally) -> Estimate:
        if lost and not self.is_event:
            return _without_tail(counts, lost, self.unit)
        if tally.exact:
            return Estimate.exact(_mean(counts), whole=tally.is_whole, is_chance=self.is_event, unit=self.unit)
        if self.is_certain(counts, tally):
            return Estimate.exact(Fraction(next(iter(counts))), is_chance=self.is_event, unit=self.unit)
        return simulated(counts, is_chance=self.is_event, unit=self.unit)

    def lacks_friends(self, tally: Tally) -> bool:
        """Whether it reads only harm to friends, where there are none on the board and it is proved to be 0."""
        read = set(self.expression.outcomes)
        if not (read and read <= friends.harm_to_friends(self._rule) and (tally.exact or read <= tally.constant)):
            return False
        places = [place for place, slot in enumerate(tally.outcomes) if slot.name in read]
        return not any(row[place] for row in tally.rows for place in places) and friends.has_no_friends(self._rule)

    def is_certain(self, counts: Counts, tally: Tally) -> bool:
        """Whether the one value that was seen is proved to be the only one that there can be."""
        if len(counts) != 1 or not math.isfinite(next(iter(counts))):
            return False
        return tally.constant.issuperset(self.expression.outcomes) or self.lacks_friends(tally)

    def chance_between(self, counts: Counts, tally: Tally, low: Value, high: Value) -> Estimate:
        """The chance of a value from `low` to `high`, both included."""
        weight = sum(count for value, count in counts.items() if low <= value <= high)
        takes_all = high == math.inf and low == -math.inf
        if weight == counts.total() and not tally.exact and (takes_all or self.is_certain(counts, tally)):
            return Estimate.exact(Fraction(1), is_chance=True)
        return chance_of(weight, counts.total(), tally)


def _mean(counts: Counts) -> Fraction:
    return Fraction(sum(value * weight for value, weight in counts.items())) / counts.total()


def _without_tail(counts: Counts, lost: int, unit: str) -> Estimate:
    """An exact mean from which a tail was cut off, to the digits that the tail cannot move, if those are enough."""
    mean, doubt = _mean(counts), tails.left_out(counts, lost)
    if abs(mean) <= doubt < NEGLIGIBLE and min(counts) < 0 < max(counts):  # gains and losses that cancel
        return Estimate.exact(Fraction(0), whole=False, unit=unit)
    if doubt > 0.05 * 10.0 ** -max(rounding.places_for(float(mean), rounding.DIGITS), 0):
        return Estimate(0, 0, NEGLIGIBLE, unit=unit) if 0 <= mean <= NEGLIGIBLE - doubt else _HEAVY
    return Estimate.exact(round(mean, rounding.places_for(doubt) - 1) if doubt else mean, whole=False, unit=unit)


def simulated(
    counts: Mapping[Any, int], *, is_chance: bool = False, is_difference: bool = False, unit: str = ""
) -> Estimate:
    """The mean of values that came up so many times, with its interval."""
    trials = sum(counts.values())
    mean = float(Fraction(sum(value * count for value, count in counts.items())) / trials)
    if is_chance and not is_difference:
        low, high = intervals.of_chance(counts.get(1, 0), trials)
    elif not is_difference and tails.is_heavy(counts):
        return _HEAVY
    else:
        below, above = intervals.reach({float(value): n for value, n in counts.items() if n}, signed=is_difference)
        low, high = mean - below, mean + above
        low = max(low, 0) if min(counts) >= 0 and not is_difference else low
    return Estimate(mean, low, high, None, is_chance, is_difference, unit)


def chance_of(weight: int, total: int, tally: Tally) -> Estimate:
    if tally.exact:
        return Estimate.exact(Fraction(weight, total), whole=tally.is_whole, is_chance=True)
    return simulated({1: weight, 0: total - weight}, is_chance=True)
