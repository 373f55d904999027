"""One figure, with its interval."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from blastodds.analysis.stats import rounding
from blastodds.analysis.stats.rounding import fixed, lower, places_for, upper

_TOO_ROUGH = 0.1  # a chance with a wider margin is not worth putting as odds
_TOO_RARE = 1e-9  # nor is one this small, which may also have lost much of itself with a tail that was cut off


class Reason(Enum):
    """Why there is no figure."""

    NEVER_SEEN = auto()  # no simulated trial met the condition; more trials may turn one up
    IMPOSSIBLE = auto()  # the condition cannot be met
    ENDLESS = auto()  # it is infinite in some trials, or in all
    UNFINISHED = auto()  # some trials did not run long enough to say
    HEAVY_TAIL = auto()  # rare results are so large that those not followed, or not seen, could move it
    FORBIDDEN = auto()  # the rule does not allow these numbers
    OTHER = auto()


class Odds(NamedTuple):
    """So many `hits` in so many, after a `hedge` such as "about"."""

    hedge: str
    hits: int
    among: str


@dataclass(frozen=True)
class Estimate:
    """A mean, a chance or a difference. A simulated one has a 95% interval, from `low` to `high`.

    `str()` gives only the digits that it supports. Where there is no such figure, `value` is NaN, `reason` says why,
    and `note` says it in words.

    Args:
        value: The figure. A chance runs from 0 to 1.
        low: The lower end of the interval, which for an exact figure is the value.
        high: Its upper end.
        fraction: The exact value, if it is known.

    Returns:
        A figure that prints itself, and that `float()` turns into a number.

    Example:
        >>> chance = bo.odds("2d6").chance("total >= 8")
        >>> chance.fraction, chance.short, chance.one_in
        (Fraction(5, 12), '41.7%', '5 in 12')
    """

    value: float
    low: float
    high: float
    fraction: Fraction | None = None
    is_chance: bool = False
    is_difference: bool = False
    unit: str = ""
    note: str = ""
    reason: Reason | None = None
    is_sd: bool = False

    @classmethod
    def exact(cls, value: Fraction, *, whole: bool = True, **kind: bool | str) -> "Estimate":
        """`whole` is False if a negligible tail was cut off, so that the fraction is not quite the answer."""
        number = float(value) if whole else float(f"{float(value):.10g}")
        return cls(number, number, number, value if whole else None, **kind)  # type: ignore[arg-type]

    @classmethod
    def missing(cls, note: str, reason: Reason = Reason.OTHER) -> "Estimate":
        return cls(math.nan, math.nan, math.nan, note=note, reason=reason)

    def __float__(self) -> float:
        return self.value

    @property
    def margin(self) -> float:
        """How far the interval reaches from the value; 0 when exact."""
        return max(self.high - self.value, self.value - self.low)

    @property
    def is_missing(self) -> bool:
        """Whether there is no figure."""
        return math.isnan(self.value)

    @property
    def has_no_end(self) -> bool:
        """Whether there is no figure because some trials never end, or did not end in time."""
        return self.reason in (Reason.ENDLESS, Reason.UNFINISHED)

    @property
    def needs_more_trials(self) -> bool:
        """Whether there is no figure, and more trials might give one."""
        return self.reason in (Reason.NEVER_SEEN, Reason.HEAVY_TAIL)

    @property
    def within_noise(self) -> bool:
        """Whether a simulated difference could well be zero."""
        return self.low <= 0 <= self.high and self.low < self.high

    @property
    def short(self) -> str:
        """The figure without its interval: "0.884", "41.7%", "+0.272", "under 0.0004%"."""
        return self.words()[0] + self.suffix

    @property
    def odds(self) -> Odds | None:
        """A chance as small whole numbers; None where that would not help."""
        if not self.is_chance or self.is_difference or not 0 < self.value < 1:
            return None
        exact = self.fraction
        if exact and (exact.denominator <= 12 or (exact.numerator == 1 and exact.denominator < 10**12)):
            return Odds("", exact.numerator, f"{exact.denominator:,}")
        rarer = min(self.value, float(1 - (exact or self.value)))
        if self.margin > _TOO_ROUGH or rarer < _TOO_RARE:
            return None
        if self.value > 0.9:
            return Odds("all but about", 1, rounding.one_in(rarer, self.margin))
        if self.value > 0.5:
            near = Fraction(self.value).limit_denominator(10)
            return Odds("about", near.numerator, str(near.denominator))
        return Odds("about", 1, rounding.one_in(self.value, self.margin))

    @property
    def one_in(self) -> str:
        """A chance as "1 in 6", "about 1 in 7" or "about 5 in 6"; empty where that would not help."""
        return f"{odds.hedge} {odds.hits} in {odds.among}".lstrip() if (odds := self.odds) else ""

    @property
    def stated(self) -> str:
        """As a verdict puts it."""
        if self.is_missing:
            return f"no average ({self.note})"
        if self.is_chance:
            odds = f"{self.one_in} times" if self.one_in.endswith("8") else self.one_in  # forums make a smiley of "8)"
            return f"{self.short} ({odds})" if odds else self.short
        return self.short if self.is_sd else f"{self.short} on average"

    @property
    def suffix(self) -> str:
        if self.is_missing:
            return ""
        return " in 100" if self.is_chance and self.is_difference else f" {self.unit}" if self.unit else ""

    def words(self) -> tuple[str, str]:
        """The figure and its interval."""
        if self.is_missing:
            return self.note or "none", ""
        scale, percent = 100 if self.is_chance else 1, self.is_chance and not self.is_difference
        value, low, high, margin = (scale * number for number in (self.value, self.low, self.high, self.margin))
        plus, sign = "+" if self.is_difference and value > 0 else "", "%" if percent else ""
        if not margin:
            if percent:  # with no fraction, a tail was cut off, and the event or its opposite may have been in it
                return rounding.exact_percent(self.value, certain=self.fraction in (0, 1)), ""
            return plus + rounding.exact_number(value), ""
        places = places_for(margin)
        if value == low == 0 and not self.is_difference:
            return f"under {upper(high, places)}{sign}", ""
        if percent and self.value == 1:
            return f"over {lower(low, places)}%", ""
        if not self.is_difference and value and low >= 0:  # a rare thing that was seen is not shown as nothing
            places = max(places, places_for(min(value, 100 - value) if percent else value))
        text = fixed(value, places)
        text = (plus if float(text.replace(",", "")) else "") + text + sign
        if min(high - value, value - low) > 0.75 * margin:
            return text, f" ± {upper(margin, places)}{sign}"
        below = above = places
        if not self.is_difference:  # nor does its interval end at "never" or "always"
            below = max(places, places_for(low)) if low > 0 else places
            above = max(places, places_for(100 - high)) if percent and high < 100 else places
        return text, f" ({lower(low, below)}{sign} to {upper(high, above)}{sign})"

    def __str__(self) -> str:
        return "".join(self.words()) + self.suffix

    def __repr__(self) -> str:
        short = self.fraction is not None and 1 < self.fraction.denominator < 10**6
        return f"{self} (exactly {self.fraction})" if short else str(self)

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else str(self)


def combined(parts: Iterable[tuple[Fraction, Estimate]]) -> Estimate:
    """The sum of some figures, each times its factor. Margins are added in full, which errs wide."""
    terms = [(factor, figure) for factor, figure in parts if factor]
    if missing := [figure for _, figure in terms if figure.is_missing]:
        return missing[0]
    if all(figure.fraction is not None for _, figure in terms):
        return Estimate.exact(sum((factor * (figure.fraction or 0) for factor, figure in terms), Fraction(0)))
    ends = [sorted([factor * figure.low, factor * figure.high]) for factor, figure in terms]
    value = math.fsum(factor * figure.value for factor, figure in terms)
    return Estimate(value, math.fsum(low for low, _ in ends), math.fsum(high for _, high in ends))


def scaled(figure: Estimate, factor: Fraction) -> Estimate:
    return combined([(factor, figure)])
