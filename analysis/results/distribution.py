"""The distribution of a measure, which tables and charts share, and its values gathered into a few ranges."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import UNKNOWN, chance_of
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.model.expressions import Value

_TAIL = 0.001  # of a long distribution, gathered into one range at each end


class Range(NamedTuple):
    """The values from `low` to `high`, both included."""

    label: str
    low: Value
    high: Value


class Distribution:
    """One variant's distribution of one measure."""

    def __init__(self, result: Result, measure: str | Measure | None) -> None:
        measure = Measure.read(result.rule.measure if measure is None else measure)
        measure = measure.inside_sd or measure
        self.result, self.reader = result.watching(measure), result.reader(measure)
        self.counts = self.reader.counts(self.result.tally)
        self.values = sorted(filter(math.isfinite, self.counts))

    @property
    def is_ordered(self) -> bool:
        """Whether "at least" means anything."""
        return bool(self.counts) and not (self.reader.is_event or self.reader.words or UNKNOWN in self.counts)

    def chance(self, low: Value, high: Value = math.inf) -> Estimate | None:
        """As `between`, or None if the measure's condition is never met."""
        return self.between(low, high) if self.counts else None

    def between(self, low: Value, high: Value = math.inf) -> Estimate:
        """The chance of a value from `low` to `high`, both included."""
        if low is UNKNOWN:
            return chance_of(self.counts[UNKNOWN], self.counts.total(), self.result.tally)
        return self.reader.chance_between(self.counts, self.result.tally, low, high)

    def label(self, value: Value) -> str:
        if self.reader.is_event:
            return "yes" if value else "no"
        return self.reader.words.get(int(value)) or in_digits(value)

    def above(self, share: float) -> list[Value]:
        """The values that are reached or passed in no more than this share of trials."""
        total = self.counts.total()
        under = accumulate((self.counts[value] for value in self.values), initial=0)
        return [value for value, n in zip(self.values, under, strict=False) if (total - n) / total <= share]


def in_digits(value: Value) -> str:
    return f"{int(value):,}" if value == int(value) else f"{float(value):.6g}"


def heading(every: Sequence[Distribution]) -> str:
    """What is measured, with its unit."""
    reader = every[0].reader
    name = meaning.heading(reader.measure, *(one.result.rule for one in every))
    return f"{name} ({reader.unit})" if reader.unit else name


def endings(every: Sequence[Distribution]) -> list[Range]:
    """Ranges for the trials that give no number."""
    endless = any(one.result.never_ends for one in every)
    names = {math.inf: "never ends", -math.inf: "falls for ever", UNKNOWN: "never ends" if endless else "not finished"}
    return [Range(name, value, value) for value, name in names.items() if any(value in one.counts for one in every)]


def side_by_side(found: dict[str, Distribution], most: int, title: str = "") -> Listing:
    """The chance of each result, with a column for each variant."""
    every = list(found.values())
    rows = [(label, *(one.chance(low, high) for one in every)) for label, low, high in ranges(every, most)]
    return Listing(title, (heading(every), *(found if every[1:] else ["Chance"])), rows)


def ranges(every: Sequence[Distribution], most: int) -> list[Range]:
    """At most so many ranges, which between them hold every trial."""
    last = endings(every)
    values = sorted({value for one in every for value in one.values})
    label, most = every[0].label, most - len(last)
    if len(values) <= most or every[0].reader.words:
        return [Range(label(value), value, value) for value in values] + last
    present = [one for one in every if one.values]
    least = min(max(set(s.values) - set(s.above(1 - _TAIL)), default=s.values[0]) for s in present)
    greatest = max(min(s.above(_TAIL), default=s.values[-1]) for s in present)
    body = [value for value in values if least <= value <= greatest]
    size = math.ceil(len(body) / most) if len(body) > 1.5 * most else 1
    groups = [body[start : start + size] for start in range(0, len(body), size)]
    while len(groups) > most:  # a few too many: join the pair at whichever end is rarer
        weights = [
            sum(s.counts[v] / s.counts.total() for s in present for v in groups[k] + groups[k + 1]) for k in (0, -2)
        ]
        groups = (
            [groups[0] + groups[1], *groups[2:]] if weights[0] < weights[1] else [*groups[:-2], groups[-2] + groups[-1]]
        )
    found = [Range(" to ".join(map(label, sorted({group[0], group[-1]}))), group[0], group[-1]) for group in groups]
    if values[0] < least:
        found[0] = Range(f"{label(found[0].high)} or less", values[0], found[0].high)
    if values[-1] > greatest:
        found[-1] = Range(f"{label(found[-1].low)} or more", found[-1].low, values[-1])
    return found + last
