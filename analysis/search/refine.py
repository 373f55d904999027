"""Adding values to axes, only where the answer may still lie."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeVar

from blastodds.analysis.vary.axis import Axis, Key

T = TypeVar("T")
Gap = tuple[Axis, Key, Key]  # between two of the axis's values


def refine(look: Callable[[], T], open_gaps: Callable[[T], Sequence[Gap]]) -> T:
    """`look` at the axes' values, and halve each gap that is then open. The last look, after which none could be."""
    while True:
        found = look()
        if not sum(_halved(*gap) for gap in open_gaps(found)):
            return found


def _halved(axis: Axis, one: Key, other: Key) -> bool:
    """Whether that gave the axis a new value, which is a multiple of its grain."""
    count = len(axis.keys)
    if axis.grain:
        low, high = sorted(map(axis.amount, (one, other)))
        if low < (middle := round((low + high) / 2 / axis.grain) * axis.grain) < high:
            axis.take([middle]).sort()
    return len(axis.keys) > count


def grain_for(axis: Axis, parts: int) -> Fraction:
    """The power of ten that cuts a sorted axis into at least so many parts. Only amounts can be cut."""
    if not (axis.is_quantity and axis.is_ordered):
        return Fraction(0)
    width = axis.amount(axis.keys[-1]) - axis.amount(axis.keys[0])
    return Fraction(10) ** (0 if axis.kind == "whole" else math.floor(math.log10((width or 1) / parts)))
