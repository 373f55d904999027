"""What a designer wants of a measure: that it lie in a range, or be as large or as small as it can."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.perturb import refuse_words
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.inputs import values
from blastodds.kernels.rule import Rule

_ADVICE = 'Write a range such as "1.8..2.6", "..45%" or "2..", or else "max" or "min".'
_WAYS = {
    1: r"max(imum|imi[sz]e)?|most|largest|highest|as (large|high) as possible",
    -1: r"min(imum|imi[sz]e)?|least|fewest|smallest|lowest|as (small|low) as possible",
}
_FORMS = (
    r"(?:<=|=<|≤|at most|up to|no more than) ?(?P<high>.+)",
    r"(?:>=|=>|≥|at least) ?(?P<low>.+)",
    r"(?P<open><|under|below|less than) ?(?P<high>.+)",
    r"(?P<open>>|over|above|more than) ?(?P<low>.+)",
    r"(?P<high>.+) or (?:less|fewer)",
    r"(?P<low>.+?)(?:\+| or more)",
    r"(?P<low>.*?) ?(?:\.\.\.?|…) ?(?P<high>.*)",
    r"(?:from |between )?(?P<low>.*?[\d%a-z])(?: to | and | ?(?<!e)- ?)(?P<high>.+)",
    r"(?P<low>(?P<high>.+))",
)
_ROUNDING = 1e-9  # of an exact figure whose far tail was cut off


class Bounds(NamedTuple):
    least: float
    likeliest: float
    most: float


@dataclass(frozen=True)
class Goal:
    """An open end is None. `strict` leaves out the end itself. `way` is 1 or -1 to push the measure up or down."""

    measure: Measure
    is_chance: bool
    unit: str = ""
    low: Fraction | None = None
    high: Fraction | None = None
    strict: bool = False
    way: int = 0

    @property
    def scale(self) -> float:
        """What a miss is measured against: the width of the range, or else the size of its one end."""
        width = self.high - self.low if self.low is not None and self.high is not None else 0
        return float(width or abs(self.low or self.high or 1))

    def miss(self, value: float | Fraction) -> float:
        """How far outside the range a value is."""
        below = -math.inf if self.low is None else float(self.low - value)
        outside = max(below, -math.inf if self.high is None else float(value - self.high))
        is_on_the_end = outside == 0 if isinstance(value, Fraction) else abs(outside) <= _ROUNDING * self.scale
        if is_on_the_end:
            return _ROUNDING if self.strict else 0
        return max(outside, 0) / self.scale

    def misses(self, figure: Estimate, reach: float) -> Bounds:
        """Its miss, within so many times the figure's interval."""
        low, high = stretched(figure, reach)
        miss = self.miss(figure.value if figure.fraction is None else figure.fraction)
        if not figure.margin:
            return Bounds(miss, miss, miss)
        inside = self.low if self.low is not None else self.high or 0
        least = self.miss(min(max(float(inside), low), high)) if miss else 0
        return Bounds(least, miss, max(map(self.miss, (low, high))))

    def _end(self, end: Fraction) -> str:
        return f"{float(100 * end):.6g}%" if self.is_chance else f"{float(end):.6g}"

    @property
    def text(self) -> str:
        """As it could be typed."""
        if self.way:
            return "max" if self.way > 0 else "min"
        low, high = (
            "" if end is None else str(end) if len(str(float(end))) > 8 else self._end(end)
            for end in (self.low, self.high)
        )
        return (f">{low}" if low else f"<{high}") if self.strict else f"{low}..{high}"

    def __str__(self) -> str:
        if self.way:
            return f"as {'high' if self.way > 0 else 'low'} as it can be"
        low, high = (None if end is None else self._end(end) for end in (self.low, self.high))
        if self.is_chance and low and high and (self.low == 0) != (self.high == 1) and low != high:
            low, high = (None, high) if self.low == 0 else (low, None)
        if low is None or high is None:
            above, below = ("over", "under") if self.strict else ("at least", "at most")
            words = f"{below} {high}" if low is None else f"{above} {low}"
        else:
            words = f"exactly {low}" if low == high else f"{low} to {high}"
        return f"{words} {self.unit}".strip()


def stretched(figure: Estimate, reach: float) -> tuple[float, float]:
    """So many times the figure's interval, within what a chance can be."""
    low, high = (figure.value + reach * (end - figure.value) for end in (figure.low, figure.high))
    return max(low, 0) if figure.low >= 0 else low, min(high, 1) if figure.is_chance else high


def read_goals(rule: Rule, given: Any) -> list[Goal]:
    if not isinstance(given, Mapping) or not given:
        example = '{"enemy_casualties": "1.8..2.6"}'
        raise RuleError(f"goals is {shown(given)}. Give each measure with its goal, as in {example}.")
    goals = []
    for name, wanted in given.items():
        measure = Measure.read(name)
        refuse_words(measure, rule)
        with values.reading(f"The goal for {shown(measure.label or measure.text)}", wanted):
            goals.append(_goal(Reader(measure, rule), wanted))
    if len(pushed := [shown(goal.measure.text) for goal in goals if goal.way]) > 1:
        raise RuleError(
            f"{listed(pushed)} cannot all be pushed as far as they go. Give all but one a range, or add them up as "
            "one measure."
        )
    return goals


def _goal(reader: Reader, wanted: Any) -> Goal:
    about = reader.measure, reader.is_event, reader.unit
    if isinstance(wanted, list | tuple) and len(wanted) == 2:
        parts = {
            name: "" if end is None else values.tidy(end) for name, end in zip(("low", "high"), wanted, strict=True)
        }
    elif len(text := values.tidy(wanted)) > 100 or not text:
        raise values.Unreadable(_ADVICE)
    else:
        for way, words in _WAYS.items():
            if re.fullmatch(words, text):
                return Goal(*about, way=way)
        parts = next(found for form in _FORMS if (found := re.fullmatch(form, text))).groupdict()
    ends = _sharing_percent_sign(reader, parts.get("low", ""), parts.get("high", ""))
    low, high = (_end(reader, end) if end else None for end in ends)
    if low is None and high is None:
        raise values.Unreadable(_ADVICE)
    if low is not None and high is not None and low > high:
        raise values.Unreadable("Put the lower end first.")
    return Goal(*about, low, high, strict="open" in parts)


def _sharing_percent_sign(reader: Reader, low: str, high: str) -> tuple[str, str]:
    """A % on one end is meant for a plain number at the other, unless that makes a range without it too."""
    bare, signed = (low, high) if high.endswith("%") else (high, low)
    if not (signed.endswith("%") and re.fullmatch(r"\d*\.?\d+", bare)):
        return low, high
    number, other = Fraction(bare), _end(reader, signed)

    def ends(text: str) -> tuple[str, str]:
        return (text, high) if bare == low else (low, text)

    def is_range(end: Fraction) -> bool:
        return 0 < end < other if bare == low else other < end <= 1

    if not is_range(number):
        return ends(f"{bare}%")
    if is_range(number / 100):
        either = ("..".join(ends(f"{float(percent):g}%")) for percent in (number, 100 * number))
        raise values.Unreadable(f"That could be {' or '.join(either)}. Write a % on both ends.")
    return low, high


def _end(reader: Reader, text: str) -> Fraction:
    if "%" in text and not reader.is_event:
        of = reader.measure.of
        raise values.Unreadable(f'That measure is an average. Leave out the %, or ask for a chance, as in "{of} >= 1".')
    if reader.unit and text[-1:].isalpha():
        return values.simplest(values.length(text, reader.unit))
    end = values.simplest(values.number_or_percentage(text.replace(" in ", "/"), _ADVICE))
    if reader.is_event and not 0 <= end <= 1:
        raise values.Unreadable('That measure is a chance. Write it from 0 to 1, or with a %, as in "..45%".')
    return end
