"""How unusual a log is among the logs that the rule itself would give.

Each outcome's total is tested, and with less weight, how often it fell in each of a few bands, which catches a log with
the right average and the wrong shape. So is each single value that should be common, which catches a die that never
shows one face. Each count has its distribution by convolution, and a two-sided p-value by Blaker's rule: the chance of
a tail at least as small. The log's score is the least weighted p-value. Its rarity is the share of the rule's own logs
that score as low (Westfall and Young), so the tests hold at 95% together, however they are correlated.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from blastodds.analysis.questions.playtest.log import Entry, Log
from blastodds.analysis.stats import intervals
from blastodds.analysis.stats.convolution import Exact, Floats, Point, Term, Total
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.rounding import round_count
from blastodds.analysis.vary.axis import Key
from blastodds.kernels.model.state import Slot

LEVEL = 0.05
_POWER = 0.8  # with which a longer log should show a gap that is real
_LOGS = 20_000  # of the rule's own, that are drawn
_BANDS = 6
_COMMON = 5  # times that a value must be expected, to be counted by itself
_SINGLES = 100  # of such values, the likeliest
_TIE = 1 + 1e-9

Band = tuple[Exact | float, Exact | float]


class Count:
    """One thing that is counted in the log: an outcome's total, or with a `band`, the trials that it fell in.

    `penalty` multiplies its p-value. `seen` is what the log has, in `trials` trials. A `minor` count is one of many,
    and is shown only if it is the most unusual.
    """

    def __init__(
        self, log: Log, terms: Mapping[Key, Term], outcome: str, band: Band | None, penalty: int, *, minor: bool = False
    ) -> None:
        self.outcome, self.band, self.penalty, self.minor = outcome, band, penalty, minor
        entries, trials = list(filter(self.takes, log.entries)), Counter[Key]()
        for entry in entries:
            trials[entry.setting] += entry.count
        self.trials, self.seen = trials.total(), sum(self.score(entry.seen[outcome]) for entry in entries)
        scored = []
        for key, count in trials.items():
            weights = Counter[Point]()
            for (value,), weight in log.margin(terms[key], [outcome]).items():
                weights[self.score(value),] += weight
            scored.append(replace(terms[key], weights=weights, count=count, whole=False))
        self.total = Total(scored)
        self._below, self._above = np.cumsum(self.total.chances), np.cumsum(self.total.chances[::-1])[::-1]
        self._tails = np.minimum(self._below, self._above)

    def takes(self, entry: Entry) -> bool:
        return self.outcome in entry.seen and (self.band is None or entry.count == 1)

    def score(self, value: Exact) -> Exact:
        return value if self.band is None else int(self.band[0] <= value <= self.band[1])

    def _sides(self, totals: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The places of the nearest possible totals below and above. One past an end is taken to be at that end."""
        values = self.total.values
        slack = 1e-9 * (1 + abs(values).max())
        below, above = np.searchsorted(values, totals + slack) - 1, np.searchsorted(values, totals - slack)
        return below.clip(0), above.clip(max=len(values) - 1)

    def p_values(self, totals: Floats) -> Floats:
        below, above = self._sides(totals)
        order = np.argsort(self._tails, kind="stable")
        smaller = np.searchsorted(self._tails[order], np.minimum(self._below[below], self._above[above]) * _TIE)
        return np.asarray(np.append(0, np.cumsum(self.total.chances[order]))[smaller].clip(0, 1))

    @cached_property
    def p_value(self) -> Estimate:
        """A simulation's error moves the two tails opposite ways, so the interval is scaled from the nearer one's."""
        seen = np.array([float(self.seen)])
        value = float(self.p_values(seen)[0])
        if len(self.total.chances) == 1 or (value > 1 / _TIE and not self.total.simulated):
            return Estimate.exact(Fraction(1), is_chance=True)
        if not self.total.simulated:
            return Estimate(value, value, value, is_chance=True)
        (below,), (above,), places = *self._sides(seen), np.arange(len(self._tails))
        tail = self.total.chance(places <= below if self._below[below] < self._above[above] else places >= above)
        if not tail.value:
            return replace(tail, high=2 * tail.high)
        return Estimate(value, value * tail.low / tail.value, min(value * tail.high / tail.value, 1), is_chance=True)

    @cached_property
    def usual(self) -> tuple[Exact, Exact]:
        """The least and the most that this count's own test passes, so the range and the verdict cannot disagree."""
        total = self.total
        passed = np.flatnonzero(self.p_values(total.values) > LEVEL)
        low, high = total.widened(total.points[passed[0]][0], total.points[passed[-1]][0])
        if self.p_value.high > LEVEL:
            return min(low, self.seen), max(high, self.seen)
        inside = [point for (point,) in total.points if low <= point <= high]
        if self.seen < self.expected.value:
            return next((point for point in inside if point > self.seen), high), high
        return low, next((point for point in inside[::-1] if point < self.seen), low)

    @cached_property
    def expected(self) -> Estimate:
        return self.total.mean(self.total.values.tolist(), np.ones(len(self.total.values), bool))

    @property
    def spread(self) -> float:
        """The standard deviation."""
        return math.sqrt(self.total.chances @ (self.total.values - self.expected.value) ** 2)


def _expected_times(log: Log, terms: Mapping[Key, Term], outcome: str) -> dict[Exact, float]:
    """How often each value should come up in the rows that are single trials."""
    times = defaultdict[Exact, float](float)
    singles = Counter(entry.setting for entry in log.entries if outcome in entry.seen and entry.count == 1)
    for key, count in singles.items():
        for (value,), weight in log.margin(terms[key], [outcome]).items():
            times[value] += weight / terms[key].total * count
    return times


def _bands(slot: Slot, times: Mapping[Exact, float]) -> list[Band]:
    """Each value by itself where they are few, and otherwise runs of about equal chance. They leave no gaps."""
    values = sorted(times)
    if slot.words:
        return [(value, value) for value in values[: 1 if len(values) == 2 else None]]
    if slot.type == "float" or len(values) <= 2:  # measured lengths are rounded, which would crowd some bands
        return []
    if len(values) > _BANDS:
        so_far = np.cumsum([times[value] for value in values]) / sum(times.values())
        ends = np.searchsorted(so_far, np.arange(1, _BANDS) / _BANDS)
        values = [values[0], *(values[end + 1] for end in sorted(set(ends.tolist())) if end + 1 < len(values))]
    lows: list[Exact | float] = [-math.inf, *values[1:]]
    return list(zip(lows, [*(low - 1 for low in lows[1:]), math.inf], strict=True))


class Luck:
    """`counts` has every outcome's total, and then the bands."""

    def __init__(self, log: Log, terms: Mapping[Key, Term], seed: int) -> None:
        self._log, self._terms, self._seed = log, terms, seed
        self.counts = [Count(log, terms, name, None, 1) for name in log.outcomes if not log.slots[name].words]
        for name in log.outcomes:
            slot, times = log.slots[name], _expected_times(log, terms, name)
            bands = _bands(slot, times)
            self.counts += [Count(log, terms, name, band, len(bands) * (1 if slot.words else 2)) for band in bands]
            if bands and not slot.words and len(times) > _BANDS:
                common = sorted((value for value in times if times[value] >= _COMMON), key=lambda value: -times[value])
                singles = [(value, value) for value in sorted(common[:_SINGLES]) if (value, value) not in bands]
                self.counts += [Count(log, terms, name, band, 2 * len(singles), minor=True) for band in singles]
        self.worst = min(self.counts, key=lambda count: (count.penalty * count.p_value.value, count.spread == 0))
        self._tested = [count for count in self.counts if len(count.total.chances) > 1]

    def _score(self, end: str) -> float:
        return float(min(count.penalty * getattr(count.p_value, end) for count in self.counts))

    @property
    def _at_most(self) -> float:
        """Bonferroni's bound on the rarity."""
        return min(sum(self._score("high") / count.penalty for count in self._tested), 1)

    @cached_property
    def _own_scores(self) -> Floats:
        """The scores of many logs that the rule itself gives, with the same rows and columns filled in."""
        random, groups = np.random.default_rng(self._seed), Counter[tuple[Key, tuple[bool, ...]]]()
        for entry in self._log.entries:
            groups[entry.setting, tuple(count.takes(entry) for count in self._tested)] += entry.count
        totals = np.zeros((_LOGS, len(self._tested)))
        places = [self._log.outcomes.index(count.outcome) for count in self._tested]
        for (key, taken), trials in groups.items():
            term = self._terms[key]
            chances = np.array([weight / term.total for weight in term.weights.values()])
            rows = [[c.score(point[k]) for c, k in zip(self._tested, places, strict=True)] for point in term.weights]
            scores = np.array(rows, float) * taken
            for part in np.array_split(totals, 1 + _LOGS * min(trials, len(chances)) // 500_000):
                if len(chances) <= trials:
                    part += random.multinomial(trials, chances / chances.sum(), len(part)) @ scores
                else:
                    part += scores[random.choice(len(chances), (len(part), trials), p=chances)].sum(axis=1)
        each = [count.penalty * count.p_values(totals[:, k]) for k, count in enumerate(self._tested)]
        return np.sort(np.min(each, axis=0))

    @cached_property
    def rarity(self) -> Estimate:
        """The chance that the rule gives a log at least as far out."""
        alone = self.worst.p_value
        if len(self._tested) <= 1:
            return alone
        ends = [self._score(end) * _TIE for end in ("low", "value", "high")]
        fewest, hits, most = np.searchsorted(self._own_scores, ends, "right").tolist()
        low = max(intervals.of_chance(fewest, _LOGS)[0], alone.low)
        high = max(min(intervals.of_chance(most, _LOGS)[1], self._at_most), alone.high)
        return Estimate(min(max(hits / _LOGS, low), high), min(low, high), high, is_chance=True)

    @cached_property
    def fits(self) -> bool:
        """It is a misfit only if it is rare beyond the doubt in the rarity. Clear cases need no logs to be drawn."""
        if self.worst.p_value.high > LEVEL:
            return True
        return self._at_most > LEVEL and self.rarity.high > LEVEL

    @property
    def is_in_doubt(self) -> bool:
        """Whether it fits only by the benefit of the doubt in its rarity."""
        return self.fits and self.worst.p_value.low <= LEVEL and self.rarity.low <= LEVEL

    @cached_property
    def telling(self) -> Count | None:
        """The count that a longer log would judge first: of totals, if there are any, the one furthest out."""
        return min(self._tested, key=lambda count: (count.band is not None, count.p_value.value), default=None)

    def least_gap(self, count: Count) -> float:
        """The least error in what the rule expects of this count that a log of this length would usually show."""
        level = LEVEL if len(self._tested) <= 1 else float(self._own_scores[int(LEVEL * _LOGS)]) / count.penalty
        normal = NormalDist()
        return (normal.inv_cdf(_POWER) - normal.inv_cdf(min(max(level, 1e-6), LEVEL) / 2)) * count.spread

    @property
    def more_trials(self) -> int | None:
        """How many more would show the log's gap, were it real. None if there is no gap."""
        if not self.fits:
            return 0
        count = self.telling
        if count is None or (gap := abs(count.seen - count.expected.value)) <= count.expected.margin + 1e-9:
            return None
        return round_count(max(math.ceil(count.trials * ((self.least_gap(count) / gap) ** 2 - 1)), 1), 2, up=True)
