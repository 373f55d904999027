"""Measures: what to report of a rule, such as `enemy_casualties >= 2 given on_target`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from blastodds.kernels.errors import RuleError, possessive, shown


@dataclass(frozen=True)
class Measure:
    """What to report: the mean of an expression, or its chance if it is true or false.

    Args:
        of: An expression over the rule's outcomes, or its standard deviation, as in "sd(hits)".
        given: Count only the trials in which this holds.
        label: What tables and posts call it.

    Returns:
        A measure, which goes wherever an expression does.

    Example:
        >>> high = bo.Measure("total >= 5", given="total > 2", label="A high roll")
        >>> bo.odds("d6").chance(high)
        50% (exactly 1/2)
    """

    of: str
    given: str = ""
    label: str = ""

    def __post_init__(self) -> None:
        for name, text in vars(self).items():
            if not isinstance(text, str):
                raise RuleError(f'A measure\'s "{name}" is {shown(text)}. Write it as text.')

    @classmethod
    def read(cls, measure: "str | Measure") -> "Measure":
        """A Measure, or text such as "enemy_hit given on_target == 0"."""
        if isinstance(measure, Measure):
            return measure
        if not isinstance(measure, str):
            raise RuleError(f'The measure is {shown(measure)}. Write it as text, such as "enemy_casualties >= 1".')
        of, *given = re.split(r"\bgiven\b(?![^(]*\))", measure, maxsplit=1)
        return cls(of.strip(" ,"), "".join(given).strip())

    @classmethod
    def among(cls, measures: "Sequence[Measure]", measure: "str | Measure | None") -> "Measure":
        """The one of these with this label or text, or with None the first. Any other is read afresh."""
        labelled = (known for known in measures if measure is None or measure in (known.label, known.text))
        return next(labelled, None) or cls.read(measure or "")

    @property
    def text(self) -> str:
        """As it would be typed."""
        return f"{self.of} given {self.given}" if self.given else self.of

    @property
    def inside_sd(self) -> "Measure | None":
        """For a measure such as `sd(hits)`, the one whose standard deviation it is."""
        call = re.fullmatch(r"\s*sd\s*\((.*)\)\s*", self.of, re.DOTALL)
        if not call or min(accumulate((mark == "(") - (mark == ")") for mark in f" {call[1]}")) < 0:
            return None
        inner = Measure.read(call[1])
        return Measure(inner.of, both(inner.given, self.given))

    @property
    def sd(self) -> "Measure":
        return self if self.inside_sd else Measure(f"sd({self.of})", self.given)

    @property
    def heading(self) -> str:
        """Close to how it was typed, for an error or a spreadsheet. Readers get `Answer.heading_of`."""
        return self.label or str(self)[:1].upper() + str(self)[1:]

    def __str__(self) -> str:
        return self.label or (f"swing in {inner}" if (inner := self.inside_sd) else spoken(self.text))


def both(first: str, second: str) -> str:
    return f"({first}) and ({second})" if first and second else first or second


def spoken(text: str) -> str:
    """An expression with its names as words: "Reds’ hits taken" for `Reds.hits_taken`."""
    owned = r"""(?:["']([^"']+)["']|\b([^\W\d]\w*))\.(?=[^\W\d])"""
    return re.sub(owned, lambda row: possessive(row[1] or row[2]) + " ", text).replace("_", " ")
