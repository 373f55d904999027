"""A distribution as its running total, for the largest gap between two: their Kolmogorov-Smirnov distance."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

_BAND = 1.358  # over the root of the trials, is a 95% band round the whole curve (Dvoretzky, Kiefer and Wolfowitz)
_PLACES = 11  # so that gaps which differ only by rounding are a tie


@dataclass(frozen=True, eq=False)
class Curve:
    """`below[k]` is the chance of less than `values[k]`, and ends with a 1. `margin` is how far it may all be out."""

    values: NDArray[np.float64]
    below: NDArray[np.float64]
    margin: float = 0

    @classmethod
    def of(cls, weights: Mapping[Any, int], trials: int | None = None) -> Self:
        """A trial that was not finished, and so has NaN for its value, counts as more than any other."""
        pairs = sorted((math.inf if math.isnan(value) else float(value), weight) for value, weight in weights.items())
        total = sum(weights.values()) or 1
        below = [so_far / total for so_far in accumulate((weight for _, weight in pairs), initial=0)]
        margin = 0 if trials is None else _BAND / math.sqrt(trials or 1)
        return cls(np.array([value for value, _ in pairs]), np.array(below), margin)

    @property
    def mean(self) -> float:
        return float(self.values @ np.diff(self.below))

    def at_least(self, values: Any) -> Any:
        return 1 - self.below[self.values.searchsorted(values)]

    def lead(self, other: "Curve", shift: float) -> float:
        """The most by which the other, with so much added, is likelier to reach some value."""
        return float((self.below[self.values.searchsorted(other.values + shift)] - other.below[:-1]).max(initial=0))

    def gap(self, other: "Curve", shift: float = 0) -> float:
        """The largest difference in any chance of at least, once `shift` is added to the other."""
        if not (len(self.values) and len(other.values)):
            return 1
        return round(max(self.lead(other, shift), other.lead(self, -shift)), _PLACES)

    def best_shift(self, other: "Curve") -> int:
        """The whole number to add to the other for the least gap. As it rises, one lead grows and the other shrinks."""
        shifts = range(int(self.values[0] - other.values[-1]), int(self.values[-1] - other.values[0]) + 1)
        level = shifts.start + bisect_left(shifts, True, key=lambda k: self.lead(other, k) >= other.lead(self, -k))
        return min(round(self.mean - other.mean), level, level - 1, key=lambda shift: self.gap(other, shift))
