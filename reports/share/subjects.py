"""What a page is about: for each rule that a study measures, its variants and its measures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, repeat

from blastodds.analysis.questions.armoury.armoury import Armoury
from blastodds.analysis.questions.sweep.sweep import Sweep
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.run import Run
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.study.export import entry_of
from blastodds.analysis.study.study import Study
from blastodds.analysis.vary.grid import Cells
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.rule import Rule

_OUTCOMES = 6  # measures on the page of a single result


@dataclass(frozen=True)
class Subject:
    """`rules` has the variants by label. `stand_ins` has any variant's own measure, by its label and the usual one.

    `results` are the study's own, where it has them. `fixed` has, for each variant, the numbers that the measures set
    for themselves, which no control may move.
    """

    rules: Mapping[str, Rule]
    measures: Sequence[Measure]
    run: Run
    stand_ins: Mapping[tuple[str, Measure], Measure] = field(default_factory=dict)
    results: Mapping[str, Result] = field(default_factory=dict)
    fixed: Mapping[str, set[str]] = field(default_factory=dict)

    def measures_for(self, label: str) -> list[Measure]:
        return [self.stand_ins.get((label, measure), measure) for measure in self.measures]


def subjects_of(study: Study, wanted: Sequence[str] | None) -> list[Subject]:
    """With `wanted`, only those measures: each is one of the study's labels, or an expression."""
    every = _compared(study) or [_asked_about(study)]
    if wanted is None:
        return every
    kept: dict[int, list[Measure]] = {}
    for name in wanted:
        place, measure = _find(every, name)
        kept.setdefault(place, []).append(measure)
    return [replace(every[place], measures=list(dict.fromkeys(measures))) for place, measures in kept.items()]


def _compared(study: Study) -> list[Subject]:
    found = []
    for part, fixed in zip(study.comparisons, chain(study.measures_numbers, repeat({})), strict=False):
        measures = list(part.measures)
        stand_ins = {(label, measures[0]): own for label, own in part.own_measures.items()}
        if isinstance(study.subject, Result):  # its table has every outcome, and so does its page
            measures = list(dict.fromkeys([*measures, *map(Measure, study.subject.rule.outcomes)]))[:_OUTCOMES]
        found.append(Subject(part.rules, measures, part.run, stand_ins, part.results, fixed))
    return found


def _asked_about(study: Study) -> Subject:
    """The rule of a sweep, a search or any other question."""
    part = study.parts[0]
    entry = entry_of(part)
    rules = entry.rules if entry else part.rules
    usual = Measure.read(next(iter(rules.values())).measure)
    measures = list(entry.measures if entry else ()) or [usual]
    stand_ins = {(label, measures[0]): own for label, own in entry.own.items()} if entry else {}
    return Subject(rules, measures, part.run, stand_ins)


def grids_of(parts: Sequence[Answer]) -> list[Cells]:
    """The grids that those parts have worked out in full."""
    return [part.cells for part in parts if isinstance(part, Sweep | Armoury)]


def _find(subjects: Sequence[Subject], name: str) -> tuple[int, Measure]:
    for place, subject in enumerate(subjects):
        for measure in subject.measures:
            if name in (measure.label, measure.text):
                return place, measure
    try:
        for rule in subjects[0].rules.values():
            Reader(Measure.read(name), rule)
    except RuleError as error:
        labels = [shown(measure.label) for subject in subjects for measure in subject.measures if measure.label]
        known = f" The study's own are {listed(labels)}." if labels else ""
        raise RuleError(f"measures has {shown(name)}, which cannot be used. {error}{known}") from None
    return 0, Measure.read(name)
