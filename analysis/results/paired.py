"""The difference between two results. Simulated ones replay each trial with the same dice, so luck mostly cancels."""

import math
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from typing import Any

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.play.mixture import Mixture, joint
from blastodds.analysis.results.run import Run
from blastodds.analysis.stats import intervals
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import Reader, simulated
from blastodds.analysis.stats.measure import Measure, Value

Side = tuple[Mixture, Reader]  # what to run, and what to read from it
Pairs = Counter[tuple[Value | None, Value | None]]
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
    sides = (base.replay_mixture(), first), (other.replay_mixture(), second)
    return Paired(*sides, replace(base.run, trials=base.tally.total)).gap(old, new)


class Paired:
    """Two rules simulated together. Each has a tally of only the outcomes that its measure reads."""

    def __init__(self, base: Side, other: Side, run: Run) -> None:
        self._readers, self._split = (base[1], other[1]), len(base[1].slots) + 1
        asked = [(mixture, reader.slots) for mixture, reader in (base, other)]
        self._rows = joint(asked, range(run.trials), run.seed, run.threads)
        self._tallies = []
        for (mixture, slots), own in zip(asked, (slice(self._split), slice(self._split, None)), strict=True):
            counts = Counter[tuple[int, ...]]()
            for row, count in self._rows.items():
                counts[row[own]] += count
            self._tallies.append(mixture.simulated_tally(slots, counts))

    def figures(self) -> tuple[Estimate, Estimate, Estimate]:
        """Each one's mean, and their difference."""
        old, new = map(Reader.estimate, self._readers, self._tallies)
        known = _without_replay(old, new)
        return old, new, self.gap(old, new) if known is None else known

    def gap(self, old: Estimate, new: Estimate) -> Estimate:
        """The difference between these, which are its two means."""
        first, second = (
            {cells: reader.value(cells, tally) for cells in tally.rows}
            for reader, tally in zip(self._readers, self._tallies, strict=True)
        )
        pairs = Pairs()
        for row, count in self._rows.items():
            pairs[first[row[: self._split]], second[row[self._split :]]] += count
        if all(a is not None and b is not None for a, b in pairs):
            gaps = Counter[Value]()
            for (a, b), count in pairs.items():
                gaps[(b or 0) - (a or 0)] += count
            return simulated(gaps, **_kind(old, new))
        below, above = _reach_of_ratios(pairs, old, new)
        gap = new.value - old.value
        return replace(old, value=gap, low=gap - below, high=gap + above, **_kind(old, new))


def _kind(old: Estimate, new: Estimate) -> dict[str, Any]:
    return {"is_chance": old.is_chance and new.is_chance, "is_difference": True, "unit": old.unit}


def _without_replay(old: Estimate, new: Estimate) -> Estimate | None:
    if math.isnan(old.value) or math.isnan(new.value):
        return Estimate.missing(_NO_DIFFERENCE)
    if old.fraction is not None and new.fraction is not None:
        return Estimate.exact(new.fraction - old.fraction, **_kind(old, new))
    return None


def unpaired(old: Estimate, new: Estimate) -> Estimate:
    """`new` less `old`, taken as independent. With the same seed they are closer than that, so it errs wide."""
    if math.isnan(old.value) or math.isnan(new.value):
        return Estimate.missing(_NO_DIFFERENCE)
    gap, (below, above) = new.value - old.value, _independent_reach(old, new)
    exact = None if old.fraction is None or new.fraction is None else new.fraction - old.fraction
    return Estimate(gap, gap - below, gap + above, exact, old.is_chance and new.is_chance, True, old.unit)


def _independent_reach(old: Estimate, new: Estimate) -> tuple[float, float]:
    return math.hypot(new.value - new.low, old.high - old.value), math.hypot(new.high - new.value, old.value - old.low)


def _reach_of_ratios(pairs: Pairs, old: Estimate, new: Estimate) -> tuple[float, float]:
    """With a "given", each mean is a ratio, and the delta method says how far each trial moves their difference."""
    given = [sum(count for pair, count in pairs.items() if pair[side] is not None) for side in (0, 1)]
    if min(given) < 30:  # too few for that: take the two intervals as if they were independent
        return _independent_reach(old, new)
    moves = Counter[float]()
    for (a, b), count in pairs.items():
        move = (0 if b is None else (float(b) - new.value) / given[1]) - (
            0 if a is None else (float(a) - old.value) / given[0]
        )
        moves[move * pairs.total()] += count
    return intervals.reach(moves, signed=True, step=pairs.total() / min(given))
