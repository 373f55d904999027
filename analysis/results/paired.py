"""Differences between results. Simulated ones replay each trial with the same dice, so luck mostly cancels."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, pairwise, starmap
from typing import Any, TypeVar

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.play.mixture import Mixture, joint
from blastodds.analysis.results.run import Run
from blastodds.analysis.stats import intervals
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import Counts, Reader, simulated
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.model.expressions import Value

T = TypeVar("T")
Side = tuple[Mixture, Reader]  # what to run, and what to read from it
_NO_DIFFERENCE = "no difference can be given"


def difference(
    base: Result, other: Result, measure: str | Measure | None, others: str | Measure | None = None
) -> Estimate:
    """`other` less `base`, which were got by the same run. `others` is the other's own measure, if it has one."""
    base, other = base.watching(measure), other.watching(others or measure)
    first, second = base.reader(measure), other.reader(others or measure)
    old, new = first.estimate(base.tally), second.estimate(other.tally)
    if (known := _without_replay(old, new)) is not None:
        return known
    if base.method == "exact":
        return Estimate.exact(Fraction(round(new.value - old.value, 9)), whole=False, **_kind(old, new))
    return Joint.of([(base, measure), (other, others or measure)]).combined((-1, 1))


class Joint:
    """Some rules simulated together, trial by trial. Each has a tally of only the outcomes that its measure reads."""

    def __init__(self, sides: Sequence[Side], run: Run) -> None:
        rows = joint([(mixture, reader.slots) for mixture, reader in sides], range(run.trials), run.seed, run.threads)
        edges = pairwise(accumulate((len(reader.slots) + 1 for _, reader in sides), initial=0))
        self.means: list[Estimate] = []
        columns = []
        for (mixture, reader), own in zip(sides, starmap(slice, edges), strict=True):
            counts = Counter[tuple[int, ...]]()
            for row, count in rows.items():
                counts[row[own]] += count
            tally = mixture.simulated_tally(reader.slots, counts)
            values = {cells: reader.value(cells, tally) for cells in counts}
            self.means.append(reader.estimate(tally))
            if reader.is_sd and not self.means[-1].is_missing:
                values = _as_shares_of_sd(values, reader.counts(tally), self.means[-1].value)
            columns.append([values[row[own]] for row in rows])
        self._trials = Counter[tuple[Value | None, ...]]()  # a value is None in a trial that is not among those given
        for point, count in zip(zip(*columns, strict=True), rows.values(), strict=True):
            self._trials[point] += count

    @classmethod
    def of(cls, figures: Sequence[tuple[Result, str | Measure | None]]) -> "Joint":
        """The trials of some results of one run, played again."""
        first = figures[0][0]
        sides = [(result.replay_mixture(), result.reader(measure)) for result, measure in figures]
        return cls(sides, replace(first.run, trials=first.tally.total))

    def combined(self, weights: Sequence[int]) -> Estimate:
        """The sum of the means, each times its weight."""
        kind, means = _kind(*self.means[:2]), self.means
        if len(means) == 2 and tuple(weights) == (-1, 1) and (known := _without_replay(*means)) is not None:
            return known
        if all(None not in point for point in self._trials):
            sums = Counter[Value]()
            for point, count in self._trials.items():
                sums[sum(weight * (value or 0) for weight, value in zip(weights, point, strict=True))] += count
            return simulated(sums, **kind)
        below, above = self._reach_of_ratios(weights)
        total = math.fsum(weight * mean.value for weight, mean in zip(weights, means, strict=True))
        return Estimate(total, total - below, total + above, **kind)

    def _reach_of_ratios(self, weights: Sequence[int]) -> tuple[float, float]:
        """With a "given", each mean is a ratio, and the delta method says how far each trial moves their sum."""
        trials = self._trials.total()
        given = [sum(n for point, n in self._trials.items() if point[k] is not None) for k in range(len(weights))]
        if min(given) < 30:  # too few for that
            return _independent_reach(weights, self.means)
        moves = Counter[float]()
        for point, count in self._trials.items():
            each = zip(weights, point, self.means, given, strict=True)
            move = sum(weight * (float(seen) - mean.value) / n for weight, seen, mean, n in each if seen is not None)
            moves[move * trials] += count
        return intervals.reach(moves, signed=True, step=trials / min(given))


def _as_shares_of_sd(values: dict[T, Value | None], counts: Counts, sd: float) -> dict[T, Value | None]:
    """Values whose mean is the standard deviation, and whose spread is its error by the delta method."""
    mean = math.fsum(value * count for value, count in counts.items()) / counts.total()
    return {key: None if x is None else Fraction(sd and sd + (x - mean) ** 2 / sd) / 2 for key, x in values.items()}


def _kind(old: Estimate, new: Estimate) -> dict[str, Any]:
    return {"is_chance": old.is_chance and new.is_chance, "is_difference": True, "unit": old.unit}


def _without_replay(old: Estimate, new: Estimate) -> Estimate | None:
    if old.is_missing or new.is_missing:
        return Estimate.missing(_NO_DIFFERENCE)
    if old.fraction is not None and new.fraction is not None:
        return Estimate.exact(new.fraction - old.fraction, **_kind(old, new))
    return None


def unpaired(old: Estimate, new: Estimate) -> Estimate:
    """`new` less `old`, taken as independent. With the same seed they are closer than that, so it errs wide."""
    if old.is_missing or new.is_missing:
        return Estimate.missing(_NO_DIFFERENCE)
    gap, (below, above) = new.value - old.value, _independent_reach((-1, 1), (old, new))
    exact = None if old.fraction is None or new.fraction is None else new.fraction - old.fraction
    return Estimate(gap, gap - below, gap + above, exact, old.is_chance and new.is_chance, True, old.unit)


def _independent_reach(weights: Sequence[int], means: Sequence[Estimate]) -> tuple[float, float]:
    """How far below and above its value the weighted sum of independent figures may lie."""
    ends = [
        sorted([w * (one.low - one.value), w * (one.high - one.value)]) for w, one in zip(weights, means, strict=True)
    ]
    return math.hypot(*(low for low, _ in ends)), math.hypot(*(high for _, high in ends))
