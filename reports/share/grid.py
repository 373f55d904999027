"""Every setting that a page's reader can choose, each with its results or the reason why it has none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.stats.rounding import round_count
from blastodds.analysis.study.study import Study
from blastodds.analysis.vary.axis import Key
from blastodds.analysis.vary.bundles import Bundles
from blastodds.analysis.vary.grid import Cells
from blastodds.kernels import progress
from blastodds.kernels.errors import RuleError
from blastodds.kernels.rule import Rule
from blastodds.reports.share.controls import Control
from blastodds.reports.share.options import Options
from blastodds.reports.share.subjects import Subject, grids_of

_ALL_TRIALS = 5_000_000  # shared among the settings, unless the designer gives each a number
AS_STARTED = "The starting numbers"
_FEWEST_TRIALS = 20_000


@dataclass(frozen=True)
class Setting:
    """`parts` has a comparison of this one variant for each subject. It is empty if there is a `refusal`."""

    name: str
    parts: Sequence[Comparison]
    refusal: str = ""

    @property
    def result(self) -> Result:
        """Of the first subject."""
        return self.parts[0].results[self.name]

    @property
    def measures(self) -> list[tuple[Comparison, Measure]]:
        return [(part, measure) for part in self.parts for measure in part.measures]


def settings_of(
    study: Study, subjects: Sequence[Subject], controls: Sequence[Control], options: Options
) -> list[Setting]:
    """In the order of the variants, and within each of the controls' values, the last changing fastest."""
    variants, choices = list(subjects[0].rules), list(product(*(control.axis.keys for control in controls)))
    runs: list[Cells] = []
    cells_for: dict[tuple[int, str], Cells] = {}
    for place, subject in enumerate(subjects):
        run, first = _run(subject.run, options.trials, len(variants) * len(choices)), len(runs)
        for variant, rule in subject.rules.items():
            axes = tuple(control.axis for control in controls if control.moves(variant, rule))
            # Variants that differ only in what the controls set are run once.
            names = [axis.name for axis in axes if not isinstance(axis, Bundles)]
            cells = next((one for one in runs[first:] if one.axes == axes and _same(one.rule, rule, names)), None)
            if cells is None:
                cells = Cells(rule, axes, subject.measures_for(variant), Runner(run), lenient=options.controls is None)
                runs.append(cells)
            cells_for[place, variant] = cells
    progress.over(lambda cells: cells.fill(cells.grid()), runs, "variants")
    known = _already_known(study)

    def setting(variant: str, keys: Sequence[Key]) -> Setting:
        chosen = {control.axis.name: key for control, key in zip(controls, keys, strict=True)}
        name, parts = _name(variant if variants[1:] else "", variant, controls, keys), []
        for place, subject in enumerate(subjects):
            cells = cells_for[place, variant]
            found = cells.found[tuple(chosen[axis.name] for axis in cells.axes)]
            own = subject.results.get(variant)
            if own and all(one.starts[variant] == chosen[one.axis.name] for one in controls if one.axis in cells.axes):
                found = own
            elif isinstance(found, Result):
                found = _as_the_study_has_it(found, own.condition if own else "", known)
            if isinstance(found, str):
                return Setting(name, (), found)
            parts.append(Comparison({name: found}, subject.measures_for(variant), {}))
        return Setting(name, parts)

    return [setting(variant, keys) for variant in variants for keys in choices]


def _run(study: Run, trials: int | None, settings: int) -> Run:
    """The study's own method and dice, with fewer trials if there are many settings."""
    trials = trials or min(study.trials, max(round_count(_ALL_TRIALS // settings, 1), _FEWEST_TRIALS))
    method = "auto" if study.method == "exact" else study.method
    return replace(study, method=method, trials=trials, precision=None, capped=False)


def _values(rule: Rule, but: Sequence[str] = ()) -> str:
    left_out = {*but, *rule.choices.numbers}
    return repr([(name, number.value) for name, number in rule.numbers.items() if name not in left_out])


def _same(one: Rule, other: Rule, but: Sequence[str] = ()) -> bool:
    """Whether two rules differ in nothing, or only in the numbers named."""
    first, second = (vars(rule.with_parts(variant=rule.variant.cls)) for rule in (one, other))
    return first == second and _values(one, but) == _values(other, but)


def _already_known(study: Study) -> dict[str, list[Result]]:
    """The results that the study itself holds, by the values of their numbers."""
    results = [result for part in study.comparisons for result in part.results.values()]
    results += [result for grid in grids_of(study.parts) for result in grid.results.values()]
    known: dict[str, list[Result]] = {}
    for result in results:
        known.setdefault(_values(result.rule), []).append(result)
    return known


def _as_the_study_has_it(found: Result, condition: str, known: dict[str, list[Result]]) -> Result | str:
    """A setting that the study has worked out takes the study's result, so that the page and the PDF agree."""
    for result in known.get(_values(found.rule), ()):
        if result.condition == condition and _same(result.rule, found.rule):
            return result
    try:
        return found.given(condition) if condition else found
    except RuleError as error:
        return str(error)


def _name(title: str, variant: str, controls: Sequence[Control], keys: Sequence[Key]) -> str:
    """The `title`, and what has been changed from the variant's own numbers."""
    changes = "; ".join(
        f"{control.label}: {control.words(key)}"
        for control, key in zip(controls, keys, strict=True)
        if control.starts.get(variant, key) != key or isinstance(control.axis, Bundles)
    )
    return f"{title} ({changes})" if title and changes else title or changes or AS_STARTED
