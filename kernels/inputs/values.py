"""Single values as people type them: whole numbers, decimals, yes and no, chances, lengths and words.

A reader raises `Unreadable` with its advice, and the caller, who knows the name and the place, makes the message.
"""

import math
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from numbers import Integral, Real
from typing import TypeVar

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, listed, shown

C = TypeVar("C", bound="Choice")

MILLIMETRES = {
    unit: Fraction(size)
    for unit, size in {"mm": "1", "cm": "10", "m": "1000", "in": "25.4", "ft": "304.8", "yd": "914.4"}.items()
}
UNITS = {
    "mm": "mm|millimet(?:er|re)s?",
    "cm": "cm|centimet(?:er|re)s?",
    "m": "m|met(?:er|re)s?",
    "in": "in|inch|inches|\"|''|”|“|″",
    "ft": "ft|foot|feet|'|’|′",
    "yd": "yds?|yards?",
}
# Unicode's dashes and minus signs, and the soft hyphen that text copied from a PDF has for one.
DASHES = (
    "\u00ad\u02d7\u058a\u05be\u1400\u1806\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u2053\u207b\u208b\u2212\u2796\u2e17"
    "\u2e1a\u2e3a\u2e3b\u2e40\u2e5d\u301c\u3030\u30a0\ufe31\ufe32\ufe58\ufe63\uff0d\U00010ead"
)
_FLAGS = dict.fromkeys(("yes", "y", "true", "on", "1", "x"), True) | dict.fromkeys(
    ("no", "n", "false", "off", "0"), False
)
_PLAIN = {ord(dash): "-" for dash in DASHES} | {ord("½"): " 1/2", ord("¼"): " 1/4", ord("¾"): " 3/4"}
_PLAIN |= {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}  # as East Asian keyboards type ASCII
_PLAIN |= dict.fromkeys(map(ord, "\u200b\u2060"), "")


class Unreadable(Exception):
    """A value is not of its kind. The message is a sentence of advice."""


class Percentage(float):
    """A workbook's number that is shown as a percentage, so that 0.25 is 25% already."""


class GroundLength(float):
    """A length that was `typed` in metres, yards or feet, and so may be meant for the ground and not the table."""

    typed = ""

    @classmethod
    def of(cls, size: float, typed: str) -> "GroundLength":
        found = cls(size)
        found.typed = typed
        return found


@contextmanager
def reading(name: str, value: object) -> Iterator[None]:
    """Turn a reader's advice into an error that names the thing and its value."""
    try:
        yield
    except Unreadable as advice:
        raise RuleError(f"{name} is {shown(value)}. {advice}") from None


class Choice(IntEnum):
    """One of a few words. The user writes the word, in any case; a step compares the member.

    Subclass it, and give each word a whole number. Two words with one number mean the same.

    Example:
        >>> class Cover(bo.Choice):
        ...     OPEN, SOFT, HARD = range(3)
        >>> @bo.rule
        ... def saved(dice, cover: Cover = Cover.OPEN) -> bool:
        ...     return dice.d(6) > 4 - cover
        >>> bo.odds(saved.using(cover="Hard")).mean().fraction
        Fraction(2, 3)
    """

    @property
    def word(self) -> str:
        """The member as a user writes it, such as "hard"."""
        return self.name.lower()


def choice(members: type[C], value: object) -> C:
    if isinstance(value, members):
        return value
    word = re.sub(r"[\s_-]+", "_", tidy(value))
    for name, member in members.__members__.items():
        if name.lower() == word:
            return member
    words = [member.word for member in members]
    if len(numbered := list(filter(str.isdecimal, words))) > 10:
        words = [*(word for word in words if word not in numbered), f"{numbered[0]} to {numbered[-1]}"]
    raise Unreadable(f"Choose from {listed(words, 'or')}.")


def one_of(name: str, value: object, words: Collection[str]) -> str:
    """Read an option such as method or paper: in any case, and with spaces or hyphens for underscores."""
    if (word := re.sub(r"[\s-]+", "_", tidy(value))) not in words:
        raise RuleError(f"{name} is {shown(value)}. Choose from {listed(words, 'or')}.")
    return word


def tidy(value: object) -> str:
    """Lower case, single spaces and plain minus signs."""
    return " ".join(str(value).translate(_PLAIN).lower().split())


def split_list(text: str) -> list[str]:
    """At each comma or semicolon outside brackets. Beside named rolls or symbol dice, a semicolon is part of a roll."""
    marks = "," if re.search(r"[^\W\d]\w*\s*=[^=;]*[;=]|\{[^{}]*[^\W\d][^{}]*\}", text) else ",;"
    parts, start, depth = [], 0, 0
    for found in re.finditer(r"[,;(){}\[\]]", text):
        depth = max(depth + (found[0] in "({[") - (found[0] in ")}]"), 0)
        if found[0] in marks and not depth:
            parts.append(text[start : found.start()])
            start = found.end()
    return [*parts, text[start:]]


def plain_signs(text: str) -> str:
    """The text with any kind of dash as a minus sign, and wide letters as plain ones."""
    return text if text.isascii() else text.translate(_PLAIN)


def is_flag(value: object) -> bool:
    return type(value).__name__ in ("bool", "bool_")  # NumPy's too, without importing it


def heads_notes(heading: object) -> bool:
    """Whether a column is for the user's own remarks. No other unknown column is passed over: it may be misspelt."""
    return bool(re.fullmatch(r"(?:note|remark|comment)s?:?", tidy(heading)))


def is_blank(value: object) -> bool:
    """Whether a cell is empty, in any of the ways that Python and pandas say so."""
    if isinstance(value, str):
        return not value.strip()
    return value is None or type(value).__name__ == "NAType" or (isinstance(value, Real) and value != value)


def fraction(value: object, advice: str = "Write a number such as 2 or 1.5.") -> Fraction:
    """The number exactly as it was written: 0.1 is a tenth."""
    if isinstance(value, Fraction):
        number = value
    elif isinstance(value, Integral) and not is_flag(value):
        number = Fraction(int(value))
    elif isinstance(value, Real | Decimal) and not is_flag(value) and math.isfinite(value):
        number = Fraction(str(value))
    elif isinstance(value, str) and len(value) < 60 and (typed := _typed(tidy(value))) is not None:
        number = typed
    else:
        raise Unreadable(advice)
    if abs(number) > limits.WHOLE:
        raise Unreadable(f"The limit is {limits.WHOLE:,}.")
    return number


def _typed(text: str) -> Fraction | None:
    if mixed := re.fullmatch(r"([+-]?) ?(?:(\d+) )?(\d+) ?/ ?(0*[1-9]\d*)", text, re.ASCII):
        return (int(mixed[2] or 0) + Fraction(int(mixed[3]), int(mixed[4]))) * (-1 if mixed[1] == "-" else 1)
    if re.fullmatch(r"[+-]?\d+,\d{1,2}", text, re.ASCII):
        text = text.replace(",", ".")
    if re.fullmatch(r"[+-]? ?(\d+(_\d+)*\.?\d*|\.\d+)(e[+-]?\d{1,2})?", text, re.ASCII):
        return Fraction(text.replace(" ", ""))
    return None


def whole(value: object) -> int:
    number = fraction(value, "Write a whole number.")
    if number.denominator != 1:
        raise Unreadable("Write a whole number.")
    return int(number)


def whole_between(name: str, value: object, low: int, high: int) -> int:
    """Read an option such as trials or seed."""
    with reading(name, value):
        if not low <= (number := whole(value)) <= high:
            raise Unreadable(f"It must be from {low:,} to {high:,}.")
    return number


def number_or_percentage(value: object, advice: str) -> float:
    if isinstance(value, str) and value.strip().endswith("%"):
        return float(fraction(value.strip()[:-1], advice) / 100)
    return float(fraction(value, advice))


def number_that(is_allowed: Callable[[float], bool], name: str, value: object, advice: str) -> float:
    """Read an option such as precision, which may be a percentage."""
    with reading(name, value):
        if not is_allowed(number := number_or_percentage(value, advice)):
            raise Unreadable(advice)
    return number


def flag(value: object) -> bool:
    word = tidy(value).removesuffix(".0")
    if word not in _FLAGS:
        raise Unreadable("Write true or false.")
    return _FLAGS[word]


def how_many(value: object) -> int:
    """A whole number, for which yes is 1 and no is 0."""
    try:
        return int(flag(value))
    except Unreadable:
        return whole(value)


@lru_cache(maxsize=1024, typed=True)
def simplest(chance: float | Fraction) -> Fraction:
    """The fraction that a float stands for: 1/3 for 0.333…"""
    if isinstance(chance, Fraction):
        return chance
    short = Fraction(chance).limit_denominator(10**9)
    return short if float(short) == chance else Fraction(chance)


def chance(value: object) -> Fraction:
    advice = 'Write a chance from 0 to 1, such as "1/3", 0.25 or "25%".'
    if isinstance(value, str):
        if re.fullmatch(r"\+ ?\d+", tidy(value)):
            raise Unreadable(f'That is a modifier. Write the whole check, such as "d20 {tidy(value)} >= 15".')
        if tidy(value) in ("auto", "automatic", "always"):
            return Fraction(1)
        if tidy(value) == "n/a":
            raise Unreadable("Write auto if it needs no roll, or 0 if it cannot pass.")
        text = re.sub(r"per ?cent$", "%", re.sub(" in | out of ", "/", tidy(value)))
        number = fraction(text[:-1], advice) / 100 if text.endswith("%") else fraction(text, advice)
    else:
        number = fraction(value, advice)
    if not 0 <= number <= 1:
        raise Unreadable(advice)
    return simplest(value) if isinstance(value, float) else number


def needed(value: object) -> int | None:
    """The 4 of "4+", or None if the value is not written so. Some games mark a special save as "4++"."""
    typed = re.fullmatch(r"(\d{1,9}) ?\+\+?", tidy(value), re.ASCII) if isinstance(value, str) else None
    return int(typed[1]) if typed else None


def length(value: object, unit: str) -> float:
    """A length in the game's unit. A bare number is in that unit already."""
    advice = "Write a length such as 25mm or 1in."
    if isinstance(value, GroundLength):
        return value
    if isinstance(value, str):
        for name, spellings in UNITS.items():
            if typed := re.fullmatch(rf"(.*[\d.]) ?(?:{spellings})\.?", tidy(value)):
                if unit not in MILLIMETRES:
                    raise Unreadable(f"This game measures in {unit}, so write a bare number.")
                size = float(fraction(typed[1], advice) * MILLIMETRES[name] / MILLIMETRES[unit])
                return GroundLength.of(size, value.strip()) if MILLIMETRES[name] > 100 > MILLIMETRES[unit] else size
        counted = re.fullmatch(r"(.*\d) ?([a-z]+)", tidy(value))
        if counted and unit in (counted[2], f"{counted[2]}s", f"{counted[2]}es"):  # "1 hex", in a game of hexes
            value = counted[1]
    return float(fraction(value, advice))
