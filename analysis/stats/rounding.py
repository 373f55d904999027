"""Figures in words, with only the digits that they support. Everything that is printed is rounded here, once."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import lru_cache

DIGITS = 3  # of an exact figure
_FINEST = 8  # decimal places


def places_for(size: float, digits: int = 1) -> int:
    """The decimal places that show this many significant digits of a number of this size."""
    return digits - 1 - math.floor(math.log10(abs(size)) + 1e-12) if size else 0


@lru_cache(maxsize=4096)  # every form of a post prints the same figures
def fixed(number: float, places: int, way: str = ROUND_HALF_UP) -> str:
    rounded = Decimal(f"{number:.15g}").scaleb(places).to_integral_value(way).scaleb(-places)
    return f"{rounded + 0 if rounded else abs(rounded):,.{max(places, 0)}f}"


def upper(number: float, places: int) -> str:
    return fixed(number, places, ROUND_CEILING)


def lower(number: float, places: int) -> str:
    return fixed(number, places, ROUND_FLOOR)


def exact_number(number: float) -> str:
    """Three significant digits, or all the whole ones and an exact half. Trailing zeros go only where exact."""
    if number and abs(number) < 10**-_FINEST:
        return f"{number:.2g}"
    text = fixed(number, _places(number))
    return text.rstrip("0").rstrip(".") if "." in text and is_shown_whole(number) else text


def _places(number: float) -> int:
    return max(places_for(number, DIGITS), int(number % 1 == 0.5))


def is_shown_whole(number: float) -> bool:
    """Whether `exact_number` loses nothing of it."""
    return math.isclose(round(number, _places(number)), number, rel_tol=1e-9)


def exact_percent(chance: float, *, certain: bool = True) -> str:
    """Only a certainty is 0% or 100%. `certain` is False for a chance too near either for a float to tell."""
    percent = 100 * chance
    if chance in (0, 1) and certain:
        return f"{percent:.0f}%"
    if percent < 1e-6:
        return "under 0.000001%"
    if percent > 100 - 1e-6:
        return "over 99.999999%"
    return f"{fixed(percent, places_for(100 - percent)) if percent > 99.9 else exact_number(percent)}%"


def one_in(chance: float, margin: float = 0) -> str:
    """The N of "1 in N", to the digits that a chance with this margin supports."""
    if chance <= 0:
        return ""
    odds = 1 / chance
    places = min(places_for(odds, 2), places_for(odds * margin / chance) if margin else 1)
    return fixed(odds, max(places, places_for(odds))).removesuffix(".0")


def as_number(value: int | Fraction) -> int | float:
    return int(value) if value.denominator == 1 else float(value)


def round_count(count: int, digits: int, *, up: bool = False) -> int:
    """A count with only so many significant digits, rounded down unless `up`."""
    unit: int = 10 ** max(len(str(count)) - digits, 0)
    return (-(-count // unit) if up else count // unit) * unit
