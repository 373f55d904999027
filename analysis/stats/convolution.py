"""The distribution of a total over separate trials, from the weights of one trial's values.

Values lie on a lattice, and several of them at once are packed into one index, so that adding trials is a convolution
in one dimension. Small exact totals are worked in whole numbers, and others in floats.

Where the weights are counts from a simulation, a figure's interval comes from the delta method: one simulated trial
with value x moves it in proportion to E[f(total) | one of the trials gave x]. A chance is treated on the logit scale,
which keeps a far tail's interval honest.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blastodds.analysis.stats import intervals
from blastodds.analysis.stats.estimate import Estimate
from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError

Exact = int | Fraction
Point = tuple[Exact, ...]
Floats = NDArray[np.float64]

_Z = 1.959964
_DROPPED = 1e-100  # a chance below this is dropped from the ends
_SLIGHT = 1e-9  # a simulated chance this near 0 or 1 is given only as a bound
_LISTED = 100_000  # totals, up to which a certainty is proved by trying them all
_DIRECT = 2e9  # multiplications, past which the FFT is used
_FFT_NOISE = 1e-15  # of the largest term
_WHOLE_BITS = 2_000_000  # of all the weights together, up to which they are kept as whole numbers


@dataclass(frozen=True)
class Term:
    """So many trials, each with these weights. `simulated` says that they are counts of trials.

    `whole` is False for exact weights from which a negligible tail was cut off.
    """

    weights: Mapping[Point, int]
    count: int
    simulated: bool = False
    whole: bool = True

    @cached_property
    def total(self) -> int:
        return sum(self.weights.values())


class _Chances(NamedTuple):
    """The chance of each index from `first` on."""

    first: int
    each: Floats


_NOTHING = _Chances(0, np.ones(1))


def _convolved(one: Floats, other: Floats, mode: str = "full") -> Floats:
    """Direct sums keep the smallest chances right, so the FFT is only for what would be too slow."""
    if len(other) * (len(one) if mode == "full" else len(one) - len(other) + 1) <= _DIRECT:
        return np.convolve(one, other, mode)  # type: ignore[call-overload,no-any-return]
    from scipy.signal import fftconvolve

    found = fftconvolve(one, other, mode)
    return np.where(abs(found) > _FFT_NOISE * abs(found).max(), found, 0)


def _added(one: _Chances, other: _Chances) -> _Chances:
    _check_size(len(one.each) + len(other.each))
    both = _convolved(one.each, other.each)
    first, last = np.flatnonzero(both > _DROPPED)[[0, -1]].tolist()
    kept = both[first : last + 1].clip(0)
    return _Chances(one.first + other.first + first, kept / kept.sum())


def _repeated(one: _Chances, count: int) -> _Chances:
    if count <= 1:
        return one if count else _NOTHING
    half = _repeated(one, count // 2)
    return _added(_added(half, half), _repeated(one, count % 2))


def _check_size(size: int) -> None:
    if size > limits.DISTINCT_RESULTS * 4:
        raise RuleError(
            f"These totals could take over {limits.DISTINCT_RESULTS * 4:,} different values, which is past the limit. "
            "Ask about fewer trials, or fewer outcomes at once."
        )


def _step(values: Sequence[Exact]) -> Fraction:
    """The largest number of which all are multiples."""
    under = math.lcm(*(value.denominator for value in values))
    return Fraction(math.gcd(*(int(value * under) for value in values)) or under, under)


class Total:
    """The sum of all the terms' trials. `points` are the values that it can take, and `chances` theirs."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self.terms, self.simulated = terms, any(term.simulated for term in terms)
        self._is_whole = not self.simulated and all(term.whole for term in terms)
        lows = [[min(column) for column in zip(*term.weights, strict=True)] for term in terms]
        self._origin, self._steps, self._sizes = list[Exact](), list[Fraction](), list[int]()
        for k in range(len(lows[0])):
            above = [[point[k] - low[k] for point in term.weights] for term, low in zip(terms, lows, strict=True)]
            self._origin.append(sum(term.count * low[k] for term, low in zip(terms, lows, strict=True)))
            self._steps.append(step := _step([value for some in above for value in some]))
            self._sizes.append(1 + sum(t.count * int(max(some) / step) for t, some in zip(terms, above, strict=True)))
        if math.prod(self._sizes) > limits.WHOLE:
            _check_size(limits.WHOLE)
        self._strides = [math.prod(self._sizes[:k]) for k in range(len(self._sizes))]
        self._weights = [
            {self._packed(point, low): weight for point, weight in term.weights.items()}
            for term, low in zip(terms, lows, strict=True)
        ]
        self._ones = [self._one_trial(weights) for weights in self._weights]
        self._whole = self._whole_weights()
        if self._whole is None:
            first, each = reduce(_added, self._each)
            self._places, self.chances = first + np.flatnonzero(each), each[each > 0]
        else:
            total = sum(self._whole.values())
            self._places = np.array(list(self._whole))
            self.chances = np.array([weight / total for weight in self._whole.values()])

    @cached_property
    def _all_but_one(self) -> list[_Chances]:
        return [_repeated(one, term.count - 1) for one, term in zip(self._ones, self.terms, strict=True)]

    @cached_property
    def _each(self) -> list[_Chances]:
        return list(map(_added, self._all_but_one, self._ones))

    def _packed(self, point: Point, low: Sequence[Exact]) -> int:
        each = zip(point, low, self._steps, self._strides, strict=True)
        return sum(int((value - least) / step) * stride for value, least, step, stride in each)

    @staticmethod
    def _one_trial(weights: Mapping[int, int]) -> _Chances:
        _check_size(max(weights))
        each, total = np.zeros(max(weights) + 1), sum(weights.values())
        each[list(weights)] = [weight / total for weight in weights.values()]
        return _Chances(0, each)

    def span(self, tail: float = intervals.TAIL) -> tuple[int, int]:
        """For a total of one thing, the places of the least and the most, but for at most this chance on each side."""
        low, high = (np.searchsorted(np.cumsum(self.chances[::way]), tail * (1 + 1e-9)) for way in (1, -1))
        return int(low), len(self.chances) - 1 - int(high)

    @cached_property
    def usual(self) -> tuple[Exact, Exact]:
        """For a total of one thing, a range that holds it 19 times in 20 or more, widened by any simulation's error."""
        return self.widened(*(self.points[place][0] for place in self.span()))

    def widened(self, low: Exact, high: Exact) -> tuple[Exact, Exact]:
        """A range of a total of one thing, made wider by any simulation's error."""
        if not self.simulated:
            return low, high
        half, (origin,), (step,) = float(high - low) / 2, self._origin, self._steps
        error = _Z * self._error(self.values - self.chances @ self.values)
        more = step * round((math.hypot(half, error) - half) / step)
        return max(low - more, origin), min(high + more, origin + step * (self._sizes[0] - 1))

    def every_point(self) -> list[Point] | None:
        """For an exact total of one thing, a list that has every total that can happen, however slight its chance."""
        if not self._is_whole or self._sizes[1:] or self._sizes[0] > _LISTED:
            return None
        return [(self._origin[0] + self._steps[0] * k,) for k in range(self._sizes[0])]

    @cached_property
    def points(self) -> list[Point]:
        columns = []
        for origin, step, size, stride in zip(self._origin, self._steps, self._sizes, self._strides, strict=True):
            unit: Exact = int(step) if step.denominator == 1 else step
            columns.append([origin + unit * k for k in (self._places // stride % size).tolist()])
        return list(zip(*columns, strict=True))

    @cached_property
    def values(self) -> Floats:
        """For a total of one thing, the points as floats."""
        return np.asarray(float(self._origin[0]) + float(self._steps[0]) * self._places)

    def _whole_weights(self) -> dict[int, int] | None:
        """Each index's exact weight, if that is quick. A polynomial's power is read off that of one long number."""
        if not self._is_whole:
            return None
        factors = [math.gcd(*some.values()) for some in self._weights]
        bits = sum(t.count * math.log2(t.total // factor) for t, factor in zip(self.terms, factors, strict=True))
        width, size, power = int(bits) // 8 + 2, math.prod(self._sizes), 1
        if 8 * width * size > _WHOLE_BITS:
            return None
        for term, some, factor in zip(self.terms, self._weights, factors, strict=True):
            power *= sum((weight // factor) << (8 * width * k) for k, weight in some.items()) ** term.count
        data = power.to_bytes(width * size, "little")
        weights = (int.from_bytes(data[k * width : (k + 1) * width], "little") for k in range(size))
        return {k: weight for k, weight in enumerate(weights) if weight}

    @cached_property
    def _others(self) -> list[_Chances]:
        """For each term, the total of every trial but one of that term's."""
        before = accumulate(self._each[:-1], _added, initial=_NOTHING)
        after = list(accumulate(self._each[:0:-1], _added, initial=_NOTHING))[::-1]
        return [_added(_added(a, b), own) for a, b, own in zip(before, after, self._all_but_one, strict=True)]

    def _error(self, moves: Floats) -> float:
        """The standard error of the mean of these values. Terms share dice, so their errors are added in full."""
        error = 0.0
        for term, one, others in zip(self.terms, self._ones, self._others, strict=True):
            if term.simulated:
                padded = np.zeros(len(others.each) + len(one.each) - 1)
                places = self._places - others.first
                inside = (places >= 0) & (places < len(padded))
                padded[places[inside]] = moves[inside]
                given = _convolved(padded, others.each[::-1], "valid")
                error += term.count * math.sqrt(one.each @ (given - one.each @ given) ** 2 / term.total)
        return error

    @property
    def _unseen(self) -> float:
        """At most the chance that some trial gives what its simulation never did."""
        rare = [(intervals.of_chance(0, term.total)[1], term.count) for term in self.terms if term.simulated]
        return -math.expm1(sum(count * math.log1p(-chance) for chance, count in rare))

    def chance(self, holds: NDArray[np.bool_], among: NDArray[np.bool_] | None = None) -> Estimate:
        """The chance of the points for which it `holds`, given those that it is `among`."""
        among = np.ones_like(holds) if among is None else among
        if not self.simulated:
            return self._exactly(holds.tolist(), among, is_chance=True)
        yes, no = (float(self.chances[among & side].sum()) for side in (holds, ~holds))
        value = yes / (yes + no)
        if not yes or not no:
            reach = self._unseen / (self._unseen + (1 - self._unseen) * (yes + no))
            return Estimate(value, max(value - reach, 0), min(value + reach, 1), is_chance=True)
        spread = math.exp(min(_Z * self._error(np.where(among, np.where(holds, 1 / yes, -1 / no), 0)), 200))
        low, high = yes / (yes + no * spread), yes / (yes + no / spread)
        if high < _SLIGHT:
            return Estimate(0, 0, _SLIGHT, is_chance=True)
        if low > 1 - _SLIGHT:
            return Estimate(1, 1 - _SLIGHT, 1, is_chance=True)
        return Estimate(value, low, high, is_chance=True)

    def mean(self, values: Sequence[Exact], among: NDArray[np.bool_], unit: str = "") -> Estimate:
        """The mean of a value for each point, given those that it is `among`."""
        if not self.simulated:
            return self._exactly(values, among, unit=unit)
        floats, share = np.array(values, float), float(self.chances[among].sum())
        mean = float(self.chances @ (floats * among)) / share
        reach = _Z * self._error(among * (floats - mean) / share) or self._unseen
        return Estimate(mean, mean - reach, mean + reach, unit=unit)

    def _exactly(self, values: Sequence[Exact], among: NDArray[np.bool_], **kind: bool | str) -> Estimate:
        if self._whole is not None:
            each = zip(values, self._whole.values(), among, strict=True)
            kept = [(value, weight) for value, weight, inside in each if inside]
            mean = Fraction(sum(value * weight for value, weight in kept)) / sum(weight for _, weight in kept)
            return Estimate.exact(mean, **kind)  # type: ignore[arg-type]
        floats, chances = np.array(values, float)[among], self.chances[among]
        value = float(f"{chances @ floats / chances.sum():.13g}")
        return Estimate(value, value, value, **kind)  # type: ignore[arg-type]
