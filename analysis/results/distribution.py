"""The distribution of a measure, which tables and charts share, and its values gathered into a few ranges."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import UNKNOWN, chance_of
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.stats.phrases import rough
from blastodds.kernels.errors import listed
from blastodds.kernels.model.expressions import Value

if TYPE_CHECKING:
    from blastodds.analysis.results.odds import Result

_TAIL = 0.001  # of a long distribution, gathered into one range at each end
_TOLD = 5  # results in a sentence


class Line(NamedTuple):
    value: Value
    exactly: Estimate
    at_least: Estimate
    at_most: Estimate


class Range(NamedTuple):
    """The values from `low` to `high`, both included."""

    label: str
    low: Value
    high: Value


class Distribution:
    """One variant's distribution of one measure."""

    def __init__(self, result: "Result", measure: str | Measure | None) -> None:
        measure = result.measure_named(measure)
        measure = measure.inside_sd or measure
        self.result, self.reader = result.watching(measure), result.reader(measure)
        self.counts = self.reader.counts(self.result.tally)
        self.values = sorted(filter(math.isfinite, self.counts))
        self.is_worded = self.reader.is_event or bool(self.reader.words)  # yes and no are words too

    @property
    def is_certain(self) -> bool:
        return self.reader.is_certain(self.counts, self.result.tally)

    @property
    def is_ordered(self) -> bool:
        """Whether "at least" means anything."""
        return bool(self.counts) and not self.is_worded and UNKNOWN not in self.counts

    def chance(self, low: Value, high: Value = math.inf) -> Estimate | None:
        """As `between`, or None if the measure's condition is never met."""
        return self.between(low, high) if self.counts else None

    def between(self, low: Value, high: Value = math.inf) -> Estimate:
        """The chance of a value from `low` to `high`, both included."""
        if low is UNKNOWN:
            return chance_of(self.counts[UNKNOWN], self.counts.total(), self.result.tally)
        return self.reader.chance_between(self.counts, self.result.tally, low, high)

    def share(self, value: Value) -> float:
        return self.counts[value] / self.counts.total()

    def lines(self) -> list[Line]:
        """One for each value. Trials that gave none come last, and leave the running totals open."""
        counts, total = self.counts, self.counts.total()
        values = sorted(value for value in counts if value is not UNKNOWN)
        chance, open_ended = partial(chance_of, total=total, tally=self.result.tally), Estimate.missing("not known")
        if UNKNOWN in counts:
            return [Line(value, chance(counts[value]), open_ended, open_ended) for value in (*values, UNKNOWN)]
        if self.is_certain:
            return [Line(values[0], *[self.between(values[0])] * 3)]
        up_to = zip(values, accumulate(counts[value] for value in values), strict=True)
        return [Line(value, chance(counts[value]), chance(total - n + counts[value]), chance(n)) for value, n in up_to]

    def likeliest(self) -> str:
        """The likeliest few results, as in "red 48%, draw 10% and blue 42%"."""
        lines = self.lines()
        kept = sorted(lines, key=lambda line: -line.exactly.value)[:_TOLD]
        told = [f"{self.label(line.value).replace('_', ' ')} {rough(line.exactly)}" for line in lines if line in kept]
        return listed([*told, *(["rarer results"] if lines[_TOLD:] else [])]) or "no result came up"

    def label(self, value: Value) -> str:
        if not math.isfinite(value):
            return "not finished" if value is UNKNOWN else "never ends"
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


def heading(every: Sequence[Distribution], name: str = "") -> str:
    """What is measured, unless it is given a `name`, with the unit if they all have the same."""
    name = name or meaning.heading(every[0].reader.measure, *(one.result.rule for one in every))
    unit, *others = {one.reader.unit for one in every}
    return f"{name} ({unit})" if unit and not others else name


def values_in(every: Sequence[Distribution]) -> list[Value]:
    return sorted({value for one in every for value in one.values})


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
    last, values = endings(every), values_in(every)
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
        weights = [sum(one.share(value) for one in present for value in groups[k] + groups[k + 1]) for k in (0, -2)]
        groups = (
            [groups[0] + groups[1], *groups[2:]] if weights[0] < weights[1] else [*groups[:-2], groups[-2] + groups[-1]]
        )
    found = [Range(" to ".join(map(label, sorted({group[0], group[-1]}))), group[0], group[-1]) for group in groups]
    if values[0] < least:
        found[0] = Range(f"{label(found[0].high)} or less", values[0], found[0].high)
    if values[-1] > greatest:
        found[-1] = Range(f"{label(found[-1].low)} or more", found[-1].low, values[-1])
    return found + last
