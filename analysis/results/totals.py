"""Totals over many separate trials: what forty throws add up to."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from blastodds.analysis.results import frames
from blastodds.analysis.results.answer import AS_WRITTEN, Answer, StudyEntry
from blastodds.analysis.results.figure_rows import FigureRow
from blastodds.analysis.results.listing import Kind, Listing
from blastodds.analysis.results.wording.events import in_words
from blastodds.analysis.results.wording.meaning import capital
from blastodds.analysis.stats.convolution import Term, Total
from blastodds.analysis.stats.estimate import Estimate, scaled
from blastodds.analysis.stats.evaluate import NEGLIGIBLE
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.stats.phrases import rough
from blastodds.analysis.stats.rounding import as_number
from blastodds.kernels.errors import RuleError, counted, shown
from blastodds.kernels.inputs.values import whole_between
from blastodds.kernels.model.expressions import Expression, Names

if TYPE_CHECKING:
    from blastodds.analysis.results.odds import Result

MOST_TRIALS = 1_000_000
_TOTAL = "total"  # in an expression, the total of the result's own measure
_ROWS = 10
_TABLE_ROWS = 2_000


def how_many(count: Any) -> int:
    return whole_between("count", count, 1, MOST_TRIALS)


def term_of(result: "Result", measures: Sequence[str | None], count: int) -> Term:
    """So many trials, with the joint weights of these measures in one."""
    tally, readers = result.tally, [result.reader(measure) for measure in measures]
    if any(reader.is_sd for reader in readers):
        raise RuleError("A standard deviation cannot be added up over trials. Leave out sd().")
    places = [[*map(tally.outcomes.index, reader.slots), -1] for reader in readers]
    seen = Counter[tuple[tuple[int, ...], ...]]()
    for row, weight in tally.rows.items():
        seen[tuple(tuple(row[k] for k in some) for some in places)] += weight
    weights, unfinished = Counter[Any](), 0
    for cells, weight in seen.items():
        point = tuple(reader.value(some, tally) for reader, some in zip(readers, cells, strict=True))
        if any(value is None for value in point):
            continue
        if all(math.isfinite(value or 0) for value in point):
            weights[point] += weight
        else:
            unfinished += weight
    if not weights or unfinished > (Fraction(NEGLIGIBLE) * tally.total if tally.exact else 0):
        why = "some trials do not end" if unfinished else "no trial is among those given"
        raise RuleError(f"{readers[0].measure.heading} cannot be added up over trials, as {why}.")
    return Term(weights, count, simulated=not tally.exact, whole=tally.is_whole)


class Totals(Answer):
    """What `count` separate trials add up to.

    In a measure, each outcome stands for its total, and one that is true or false for how many times it is true.
    `total` stands for the total of the result's own measure.
    """

    def __init__(self, result: "Result", count: Any, events: str | Sequence[str] = ()) -> None:
        self.result, self.rule, self.run = result, result.rule, result.run
        self.count, self.measures = how_many(count), [self.measure]
        self.events = [events] if isinstance(events, str) else list(events)
        self._is_event = result.reader(None).is_event
        self._chances: dict[str | Measure, Estimate] = {}
        self._totals: dict[tuple[str, ...], Total] = {}
        for event in self.events:
            self.chance(event)

    def _one_trial(self, name: str) -> str | None:
        """What a name in an expression is the total of."""
        return name if name in self.rule.outcomes and name != _TOTAL else None

    @property
    def _hides_an_outcome(self) -> bool:
        """Whether `total` is an outcome too, and the result's own measure is something else."""
        return _TOTAL in self.rule.outcomes and self.rule.measure != _TOTAL

    def _two_totals(self) -> RuleError:
        own = self.rule.measure
        cure = f'write "{own}"' if own in self.rule.outcomes else f"ask of a total that {self.count:,} trials can give"
        return RuleError(
            f'"total" could add up {shown(own)}, or the outcome total. For the first, {cure}. '
            'For the second, make "total" the measure.'
        )

    @cached_property
    def _own(self) -> str:
        """The name that stands for the result's own measure."""
        return self.rule.measure if self.rule.measure in self.rule.outcomes else "own measure"

    def _total(self, names: Sequence[str]) -> Total:
        if (key := tuple(names)) not in self._totals:
            for reader in (self.result.reader(self._one_trial(name)) for name in names):
                if reader.words:
                    event = f"{reader.measure.of} == {list(reader.words.values())[-1]}"
                    raise RuleError(
                        f"{reader.measure.of} is one of some words, which cannot be added up. "
                        f'Count one of them, as in odds(rule, "{event}").times({self.count}).'
                    )
            self._totals[key] = Total([term_of(self.result, [self._one_trial(name) for name in names], self.count)])
        return self._totals[key]

    def _estimate(self, read: Measure) -> Estimate:
        """Only the outcomes that the measure names are added up."""
        known = Names.of({}, self.rule.variant.numbers, read.of, read.given)
        names = replace(known, outcomes=dict.fromkeys([*self.rule.outcomes, _TOTAL], False))
        of, given = Expression(read.of, names), Expression(read.given or "1", names)
        used = sorted({*of.outcomes, *given.outcomes}) or [self._own]
        is_unclear = _TOTAL in used and self._hides_an_outcome
        if is_unclear and self.rule.measure in self.rule.outcomes:
            raise self._two_totals()
        total = self._total(used)
        rows = (dict(zip(used, point, strict=True)) for point in total.points)
        values = [of(row) if given(row) else None for row in rows]
        if not (among := np.array([value is not None for value in values])).any():
            raise RuleError(
                f"{shown(read.given)} does not come up in {self.count:,} trials, so there are no odds given it."
            )
        if not of.is_event:
            return total.mean([value or 0 for value in values], among)  # type: ignore[misc]
        if is_unclear and used == [_TOTAL] and self._is_event:
            counts = (*range(min(self.count, _TABLE_ROWS)), *(point[0] for point in total.points), self.count)
            if len({bool(of({_TOTAL: count})) for count in counts}) == 1:  # so it cannot be about a count of trials
                raise self._two_totals()
        chance = total.chance(np.array([bool(value) for value in values]), among)
        if chance.value in (0, 1) and chance.fraction is None and not read.given:
            every = {bool(of(dict(zip(used, point, strict=True)))) for point in total.every_point() or ()}
            return Estimate.exact(Fraction(every.pop()), is_chance=True) if len(every) == 1 else chance
        return chance

    def chance(self, event: str | Measure) -> Estimate:
        """The chance of an event among the totals.

        Args:
            event: Such as "enemy_casualties <= 9 and friendly_casualties >= 1".

        Returns:
            An Estimate. It is exact if the result is, and otherwise carries the simulation's error.

        Example:
            >>> bo.odds("d6 >= 4").times(4).chance("total == 2").fraction
            Fraction(3, 8)
        """
        if (read := Measure.read(event)) not in self._chances:
            if not (found := self._estimate(read)).is_chance:
                advice = f'Ask for its mean, or the chance of "{read.of} >= 1".'
                raise RuleError(f"{shown(read.of)} is a total, not an event. {advice}")
            self._chances[read] = found
        return self._chances[read]

    def mean(self, measure: str | Measure | None = None) -> Estimate:
        """The average of a total.

        Args:
            measure: An outcome, or an expression over the totals. By default, the result's own measure.

        Returns:
            An Estimate.

        Example:
            >>> bo.odds("d6").times(10).mean().value
            35.0
        """
        if measure is None or (measure in self.rule.outcomes and not (measure == _TOTAL and self._hides_an_outcome)):
            self._total([str(measure or self._own)])  # which refuses what cannot be added up
            one = self.result.mean(measure)
            return replace(scaled(one, Fraction(self.count)), unit=one.unit)
        return self._estimate(Measure.read(measure))

    @property
    def total(self) -> Total:
        """The distribution of the own measure's total."""
        return self._total([self._own])

    def likely(self, tail: float, most: int) -> list[int | float]:
        """The totals that leave at most this chance on each side. Of more than `most`, some are taken evenly."""
        low, high = self.total.span(tail)
        return [as_number(point[0]) for point in self.total.points[low : high + 1 : (high - low) // most + 1]]

    @property
    def usual(self) -> tuple[int | float, int | float]:
        """The total is from the one to the other at least 19 times in 20."""
        low, high = map(as_number, self.total.usual)
        return low, high

    def _between(self, low: float = -math.inf, high: float = math.inf) -> Estimate:
        slack = 1e-9 * (1 + abs(self.total.values).max())
        return self.total.chance((self.total.values >= low - slack) & (self.total.values <= high + slack))

    def table(self) -> frames.Frame:
        """The distribution of the total.

        Returns:
            A DataFrame with the chance of exactly, at least and at most each total. Those past a one-in-a-billion tail
            are left out, and of over 2,000 totals, some are taken evenly.

        Example:
            >>> float(bo.odds("d6 >= 4").times(3).table().loc[2, "at_least"])
            0.5
        """
        rows = {row[0]: dict(zip(("exactly", "at_least", "at_most"), row[1:], strict=True)) for row in self._lines()}
        return frames.of_estimates(rows, self.measure.of)

    def _lines(self) -> list[tuple[int | float, Estimate, Estimate, Estimate]]:
        values = self.likely(NEGLIGIBLE, _TABLE_ROWS)
        return [(x, self._between(x, x), self._between(low=x), self._between(high=x)) for x in values]

    @property
    def frame(self) -> frames.Frame:
        return self.table().reset_index()

    @property
    def measure(self) -> Measure:
        return self.result.reader(None).measure

    @property
    def subject(self) -> str:
        """What is added up, in words."""
        if self._is_of_one_roll:
            return "successes" if self._is_event else f"the sum of {self.rule.name}"
        return f"trials with {in_words(self.measure.text, self.rule)}" if self._is_event else str(self.measure)

    @property
    def _is_of_one_roll(self) -> bool:
        return self.rule.measure == _TOTAL and len(self.rule.outcomes) == 1

    def _event(self, event: str) -> str:
        """The outcome `total` goes by what it is the total of."""
        is_dice = self.rule.measure == _TOTAL and not self._is_event
        if self._is_event and not self._is_of_one_roll:  # the subject is then a plural, which can follow "2 or more"
            return in_words(event, self.rule, {_TOTAL: "\0s"}).replace("\0s", self.subject)
        return in_words(event, self.rule, {_TOTAL: _TOTAL if is_dice else self.subject})

    @property
    def heading(self) -> str:
        return f"Totals over {counted(self.count, 'trial')}"

    @property
    def sentences(self) -> list[str]:
        told = []
        for event in self.events:
            chance = self.chance(event)
            is_plain = chance.odds is not None and (not chance.odds.hedge or not 0.2 < chance.value < 0.8)
            odds = f" ({chance.one_in})" if is_plain else ""
            told.append(f"the chance of {self._event(event)} is {rough(chance)}{odds}.")
        mean, (low, high) = self.mean(), self.usual
        if mean.fraction is not None and len(self.total.chances) == 1:
            told.append(f"{self.subject} will always come to {low:,}{mean.suffix}.")
        else:
            usual = f"just {low:,}" if low == high else f"between {low:,} and {high:,}"
            average = "usually come" if mean.reason else f"come to {rough(mean)} on average, and usually"
            told.append(f"{self.subject} will {average} to {usual}{mean.suffix}.")
        return [f"Over {counted(self.count, 'trial')}, {told[0]}", *map(capital, told[1:]), *self.run.shortfall]

    def listings(self) -> list[Listing]:
        rows = [(f"{x:,}", self._between(high=x), self._between(low=x)) for x in self.likely(0.001, _ROWS)]
        title = f"{capital(self.subject)}, over {counted(self.count, 'trial')}"
        header = "Total", "This or less", "This or more"
        found = [Listing(title, header, rows, "Usually means at least 19 times in 20.", Kind.GRID)]
        if self.events:
            asked = [(capital(self._event(one)), self.chance(one), self.chance(one).one_in) for one in self.events]
            found.append(Listing("The chances asked for", ("In all", "Chance", "Odds"), asked))
        return found

    def csv_listing(self) -> Listing:
        return Listing("", ("Total", "Exactly", "At least", "At most"), self._lines())

    def study_entry(self) -> StudyEntry:
        section = {"count": self.count, "chance": self.events or None}
        return StudyEntry(self.run.repeated, {AS_WRITTEN: self.rule}, [self.measure], sections={"times": section})

    def rows(self) -> list[FigureRow]:
        asked = {f"total of {self.measure.text}": self.mean(), **{one: self.chance(one) for one in self.events}}
        return [FigureRow(Measure(text, label=text), figure) for text, figure in asked.items()]

    def details(self) -> dict[str, Any]:
        return {"count": self.count}
