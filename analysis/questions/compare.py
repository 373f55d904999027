"""Variants side by side. The first is the baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.questions import compare_verdict
from blastodds.analysis.results import distribution, figure_rows
from blastodds.analysis.results.answer import Answer, StudyEntry
from blastodds.analysis.results.distribution import Distribution
from blastodds.analysis.results.figure_rows import FigureRow
from blastodds.analysis.results.listing import Kind, Listing
from blastodds.analysis.results.odds import Measures, Result, measures_of
from blastodds.analysis.results.paired import difference
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.wording.figures import MEASURE, VARIANT, NamedFigure
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.errors import RuleError, refuse_unknown, shown
from blastodds.kernels.inputs import record
from blastodds.kernels.rule import Rule

_WORDS = 50  # rows
Entry = Rule | str | tuple[Rule | str, str | Measure]


class Comparison(Answer):
    """Variants side by side, as `compare` gives them. `results` has each one's Result by label.

    Example:
        >>> both = bo.compare({"Two dice": "2d6", "One die": "d12"})
        >>> both.results["One die"].chance("total == 12")
        8.33% (exactly 1/12)
    """

    def __init__(self, found: Mapping[str, Result], measures: Sequence[Measure], own: Mapping[str, Measure]) -> None:
        self.results, self.measures, self.own_measures = dict(found), tuple(measures), dict(own)
        self.baseline = next(iter(found))
        self.run = found[self.baseline].run
        self.differences: dict[tuple[str, Measure], Estimate] = {}
        self._chances: dict[Measure, bool] = {}

    @classmethod
    def of(cls, result: Result, *measures: Measure) -> "Comparison":
        """A lone result, under its rule's name. The measure is the rule's usual one, unless some are given."""
        return cls({result.rule.name: result}, measures_of(measures, result.rule), {})

    @property
    def is_in_words(self) -> bool:
        """Whether the first measure's values are words, such as an effect, which have no average."""
        return self._has_words(self.measures[0])

    def _has_words(self, measure: Measure) -> bool:
        return bool(self.results[self.baseline].reader(self.measure_for(self.baseline, measure)).words)

    def column_for(self, measure: Measure) -> str:
        """The heading of a column of its figures."""
        return "Swing" if measure.inside_sd else "Chance" if self.mean(self.baseline, measure).is_chance else "Average"

    def measure_for(self, label: str, measure: str | Measure | None) -> Measure:
        """The measure as this variant reads it: one with a measure of its own uses that for the first."""
        refuse_unknown("There is no variant", label, among=self.results)
        read = self.measure_named(measure)
        return self.own_measures.get(label, read) if read == self.measures[0] else read

    def mean(self, label: str, measure: str | Measure | None = None) -> Estimate:
        """One variant's figure. Beside a variant whose measure is a count, a chance is given as an average.

        Args:
            label: The variant's.
            measure: A measure, or its label. By default, the first.

        Returns:
            An Estimate.

        Example:
            >>> both = bo.compare({"Two dice": "2d6", "One die": "d12"})
            >>> both.mean("Two dice")
            7
        """
        read = self.measure_for(label, measure)
        mean = self.results[label].mean(read)
        if mean.is_chance and not self._all_chances(self.measure_named(measure)):
            return replace(mean, is_chance=False)
        return mean

    def _all_chances(self, measure: Measure) -> bool:
        if measure not in self._chances:
            readers = (result.reader(self.measure_for(label, measure)) for label, result in self.results.items())
            self._chances[measure] = all(reader.is_event for reader in readers)
        return self._chances[measure]

    def difference(self, label: str, measure: str | Measure | None = None) -> Estimate:
        """A variant's figure less the baseline's.

        Args:
            label: The variant's.
            measure: A measure, or its label. By default, the first.

        Returns:
            An Estimate, with the narrow interval that shared dice give.

        Example:
            >>> both = bo.compare({"Two dice": "2d6", "One die": "d12"})
            >>> both.difference("One die")
            -0.5 (exactly -1/2)
        """
        key = label, self.measure_named(measure)
        if key not in self.differences:
            base, theirs = self.measure_for(self.baseline, measure), self.measure_for(label, measure)
            gap = difference(self.results[self.baseline], self.results[label], base, theirs)
            self.differences[key] = replace(gap, is_chance=gap.is_chance and self._all_chances(key[1]))
        return self.differences[key]

    def distributions(self, measure: Measure | None = None) -> dict[str, Distribution]:
        return {label: Distribution(result, self.measure_for(label, measure)) for label, result in self.results.items()}

    def rows(self) -> list[FigureRow]:
        """Each measure for each variant, with its difference from the baseline."""
        return [
            FigureRow(
                measure,
                self.mean(label, measure),
                label,
                difference=None if label == self.baseline else self.difference(label, measure),
                source=(result, self.measure_for(label, measure)),
            )
            for measure in self.measures
            for label, result in self.results.items()
        ]

    def figures(self) -> list[Estimate]:
        """What a precision is asked of. The differences take a replay, so they wait until the means are narrow."""
        means = [self.mean(label, measure) for measure in self.measures for label in self.results]
        if any(mean.margin > (self.run.precision or 0) for mean in means):
            return means
        return means + [row.difference for row in self.rows() if row.difference]

    @property
    def rules(self) -> dict[str, Rule]:
        return {label: result.rule for label, result in self.results.items()}

    def listings(self) -> list[Listing]:
        return list(map(self._listing, self.measures))

    def _listing(self, measure: Measure) -> Listing:
        if self._has_words(measure):
            return distribution.side_by_side(self.distributions(measure), _WORDS)
        rows = [row[1:] for row in figure_rows.lines_of(row for row in self.rows() if row.measure == measure)]
        header = "Variant", self.column_for(measure), "Difference", "Note"
        return Listing(self.heading_of(measure), header, rows, kind=Kind.UNORDERED, vital=[0]).trimmed()

    def named_figures(self) -> list[NamedFigure]:
        return [self._named_figure(label, measure) for measure in self.measures for label in self.results]

    def _named_figure(self, label: str, measure: Measure) -> NamedFigure:
        names = {MEASURE: [str(measure)], VARIANT: [label]}
        usual = {MEASURE: measure == self.measures[0], VARIANT: label == self.baseline}
        optional = frozenset(way for way in usual if usual[way])
        source, gap = (self.results[label], self.measure_for(label, measure)), partial(self.difference, label, measure)
        return NamedFigure(self.mean(label, measure), names, optional, source, gap=gap)

    def csv_listing(self) -> Listing:
        return figure_rows.as_listing(self.rows())

    def study_entry(self) -> StudyEntry:
        own = {label: self.measure_for(label, None) for label in self.results}
        return StudyEntry(self.run.repeated, self.rules, self.measures, own)

    @property
    def sentences(self) -> list[str]:
        return [*compare_verdict.sentences(self), *self.run.shortfall]

    def details(self) -> dict[str, Any]:
        return {"variants": {label: result.set_up() | result.details() for label, result in self.results.items()}}


def _entries(variants: Mapping[str, Entry] | Sequence[Entry]) -> tuple[dict[str, Rule], dict[str, Measure]]:
    """Each variant's rule by label, and the measures of those that have their own."""
    if isinstance(variants, str) or not isinstance(variants, Mapping | Sequence) or not variants:
        raise RuleError('compare needs variants by label, as in {"as written": rule, "changed": rule.using(…)}.')
    if not isinstance(variants, Mapping):
        names = [one if isinstance(one, str) else "" for one in variants]
        files = record.own_names(name for name in names if ".py" in name.lower())
        names = [files.get(name, name) for name in names]
        variants = {
            name if name and names.count(name) == 1 else f"variant {k + 1}": variants[k] for k, name in enumerate(names)
        }
    for label, one in variants.items():
        if isinstance(one, tuple) and len(one) != 2:
            raise RuleError(f"The variant {shown(label)} has {len(one)} parts. Give a rule, or (rule, measure).")
    if len(set(map(str, variants))) < len(variants):
        raise RuleError("Two variants have the same label. Give each a label of its own.")
    rules = {str(label): as_rule(one[0] if isinstance(one, tuple) else one) for label, one in variants.items()}
    return rules, {str(label): Measure.read(one[1]) for label, one in variants.items() if isinstance(one, tuple)}


def compare(
    variants: Mapping[str, Entry] | Sequence[Entry],
    measure: Measures = None,
    *,
    method: str = "auto",
    trials: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    precision: float | str | None = None,
) -> Comparison:
    """Variants side by side, on the same dice. The first is the baseline.

    Args:
        variants: Rules by label, or a list of them. One given as (rule, measure) has its own first measure.
        measure: An outcome or an expression, or a list of them. By default, the baseline's usual one.
        method, trials, seed, threads, precision: As for `odds`. A precision is asked of each difference too.

    Returns:
        A Comparison.

    Example:
        >>> both = bo.compare({"Two dice": "2d6", "One die": "d12"})
        >>> both.sentences[0]
        'Total: “One die” gives 6.5 on average, about 7% less than the 7 of “Two dice”.'
    """
    run = Run.asked(method, trials, seed, threads, precision)
    rules, own = _entries(variants)
    baseline = next(iter(rules))
    measures = measures_of(own.get(baseline) if measure is None else measure, rules[baseline])
    for label, rule in rules.items():
        rules[label] = rule.playing_for(own.get(label, measures[0]).text)
        for one in (own.get(label, measures[0]), *measures[1:]):
            try:
                rules[label] = rules[label].watching(one.text)
                Reader(one, rule)  # a misspelt outcome is refused before any work
            except RuleError as error:
                own_measure = f' To give “{label}” a measure of its own, write it as (rule, "{rule.measure}").'
                raise RuleError(f"{error}{'' if label == baseline else own_measure}") from None

    def compared(found: Sequence[Result]) -> Comparison:
        return Comparison(dict(zip(rules, found, strict=True)), measures, own)

    return compared(Runner(run).results(list(rules.values()), lambda so_far: compared(so_far).figures()))
