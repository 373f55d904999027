"""What one more and one less of each number are worth."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.sensitivity.nudges import Nudge, Numbers, nudges, steppable
from blastodds.analysis.results.answer import AS_WRITTEN, Answer, StudyEntry
from blastodds.analysis.results.figure_rows import FigureRow
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary import perturb
from blastodds.kernels import job
from blastodds.kernels.errors import NotExact, RuleError, listed
from blastodds.kernels.rule import Rule

_QUICK_TRIALS, _QUICK_STEPS = 100_000, 1_000_000  # at most, for each run, in a report
_STUDY_STEPS = 4_000_000  # for each run, when a study works this out unasked


@dataclass(frozen=True)
class _Worth:
    """`gaps` are the changes for a step down and a step up. Where the rule forbids one, it is the reason."""

    nudge: Nudge
    gaps: tuple[Estimate | str, ...]

    @property
    def size(self) -> float:
        """The larger change, with one that may be only noise counted as next to nothing."""
        gaps = [gap for gap in self.gaps if isinstance(gap, Estimate)]
        sizes = (math.inf if g.is_missing else abs(g.value) * (1 if perturb.direction(g) else 1e-30) for g in gaps)
        return max(sizes, default=0)


class Sensitivity(Answer):
    """`baseline` is the measure as the rule stands. The numbers are ranked, the weightiest first."""

    def __init__(self, base: Result, measure: Measure, worths: Sequence[_Worth]) -> None:
        self.rule, self.measure, self.baseline, self.run = base.rule, measure, base.mean(measure), base.run
        self.ranked = sorted(worths, key=lambda worth: -worth.size)
        self._steps = {worth.nudge.name: worth.nudge.step for worth in worths}

    def study_entry(self) -> StudyEntry:
        return StudyEntry(self.run.repeated | {"sensitivity": self._steps}, {AS_WRITTEN: self.rule}, [self.measure])

    @property
    def heading(self) -> str:
        return self.heading_of(self.measure)

    def _label(self, worth: _Worth) -> str:
        return meaning.label(self.rule, worth.nudge.name)

    @property
    def sentences(self) -> list[str]:
        weighty = [worth for worth in self.ranked if any(_is_real(gap, len(self.ranked)) for gap in worth.gaps)]
        if not weighty:
            noise = "" if self.method == "exact" else " by more than the noise"
            return [meaning.headed(f"{self.heading}:", f"no step of any number moves it{noise}."), *self.run.shortfall]
        first, *rest = weighty
        rivals = [self._label(worth) for worth in rest if _reach(worth)[1] >= _reach(first)[0]]
        ways = zip(("more", "less"), first.gaps[::-1], strict=True)
        moves = [f"{first.nudge.size} {way} {_told(gap)}" for way, gap in ways if not isinstance(gap, str)]
        about = "" if self.method == "exact" else "about "
        as_much = f", and {about}as much with {listed(rivals)}" if rivals else ""
        return [
            meaning.headed(f"{self.heading}:", f"it moves most with {self._label(first)}{as_much}."),
            f"From {phrases.rough(self.baseline)}, {', and '.join(moves)}.",
            *self.run.shortfall,
        ]

    def listings(self) -> list[Listing]:
        idle = [worth for worth in self.ranked if not worth.size and any(isinstance(g, Estimate) for g in worth.gaps)]
        idle = idle if len(idle) < len(self.ranked) else []
        rows = []
        for worth in (worth for worth in self.ranked if worth not in idle):
            gaps = (gap if isinstance(gap, Estimate) else "not allowed" for gap in worth.gaps)
            rows.append((meaning.capital(self._label(worth)), worth.nudge.now, worth.nudge.size, *gaps))
        nothing = "changes nothing" if self.method == "exact" else "made no change that showed"
        note = f"A step {nothing} for {listed(map(self._label, idle))}." if idle else ""
        header = "Number", "Now", "Step", "A step down", "A step up"
        return [Listing(f"{self.heading}: what each number is worth", header, rows, note)]

    def rows(self) -> list[FigureRow]:
        """What a step down and a step up change, for each number in rank. `forbidden` has the reason, or is empty."""
        rows = [FigureRow(self.measure, self.baseline, "as it stands", aside=True)]
        for worth in self.ranked:
            for step, gap in zip((-worth.nudge.step, worth.nudge.step), worth.gaps, strict=True):
                name, (gap, why) = worth.nudge.name, (Estimate.missing(""), gap) if isinstance(gap, str) else (gap, "")
                keys = {"number": name, "step": step}
                rows.append(FigureRow(self.measure, None, f"{name} {step:+g}", keys, gap, {"forbidden": why}))
        return rows


def _told(gap: Estimate) -> str:
    if gap.is_missing:
        return f"gives no average ({gap.note})"
    if gap.within_noise:
        return "makes no change that shows"
    return "changes nothing" if not gap.value else f"{'adds' if gap.value > 0 else 'takes off'} {phrases.size(gap)}"


def _is_real(gap: Estimate | str, numbers: int) -> bool:
    return isinstance(gap, Estimate) and (gap.is_missing or bool(perturb.direction(gap, 2 * numbers)))


def _reach(worth: _Worth) -> tuple[float, float]:
    """The least and the most that its larger change may be."""
    margin = max((gap.margin for gap in worth.gaps if isinstance(gap, Estimate) and gap.margin > 0), default=1e-12)
    return worth.size - margin, worth.size + margin


def _weighed(rule: Rule, measure: Measure, steps: Sequence[Nudge], runner: Runner) -> Sensitivity:
    base = runner.result(rule, measure)
    if (mean := base.mean(measure)).is_missing:
        raise RuleError(
            f"{measure.heading} has no average ({mean.note}), so no step can be weighed. Try another measure."
        )

    def gap(name: str, value: Any, runner: Runner) -> Estimate | str:
        try:
            _, theirs, change = runner.paired((rule, measure), (perturb.varied(rule, **{name: value}), measure))
        except NotExact:
            raise
        except RuleError as error:
            return str(error)
        return theirs if theirs.is_missing else change

    def worth(step: Nudge, runner: Runner) -> _Worth:
        return _Worth(step, tuple(gap(step.name, value, runner) for value in step.values))

    return Sensitivity(base, measure, list(Runner.like(base.run).each(steps, worth, "numbers").values()))


def of_baseline(comparison: Comparison, wanted: Numbers | Literal[True], *, quick: bool = False) -> Sensitivity | None:
    """None where there is nothing to step, or no average to move. With `wanted` None, its trials are few.

    If `quick` too, it is simulated wherever that is sooner done than the exact answers.
    """
    base, measure = comparison.results[comparison.baseline], comparison.measure_for(comparison.baseline, None)
    rule, runner = base.rule, Runner.like(base.run).but(method="auto" if base.method == "exact" else "simulate")
    usual = [rule.numbers[name] for name in steppable(rule)]
    if wanted is None and quick and not rule.credit:  # what the designer left alone is no part of their game
        usual = [number for number in usual if number.origin == "yours" or not number.sets_the_scene]
    names = [number.name for number in usual] if wanted is None or wanted is True else wanted
    if not names or base.mean(measure).is_missing:
        return None
    steps = nudges(rule, names)
    if wanted is None and not runner.is_exact:
        runner = runner.affording(_STUDY_STEPS, rule)
    if wanted is None and quick and not (runner.is_exact and perturb.is_quick_to_count([rule], 2 * len(steps))):
        runner = runner.but(method="simulate").affording(_QUICK_STEPS, rule, most=_QUICK_TRIALS)
    found = runner.by_one_method(partial(_weighed, rule, base.reader(measure).measure, steps))
    found.baseline = base.mean(measure)  # so that a report has one figure for it
    return found


@job.unedited()
def sensitivity(
    rule: Rule | str,
    measure: str | Measure | None = None,
    *,
    numbers: Numbers = None,
    method: str = "auto",
    trials: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    precision: float | str | None = None,
) -> Sensitivity:
    """What +1 and −1 on each number do to the measure, ranked. A chance moves by 0.1.

    Args:
        rule: A rule, or its name.
        measure: By default, the rule's usual one.
        numbers: Those to try; or each with its own step, as in `{"flip": 0.5}`.
        method, trials, seed, threads: As for `odds`.
        precision: It is asked of the baseline, and each step then gets as many trials.

    Returns:
        An answer whose `frame` has each step's difference, with its interval.

    Example:
        >>> bo.sensitivity(bo.load("d6 + 2 * bonus").using(bonus=1)).frame["difference"].tolist()
        [-2.0, 2.0]
    """
    run, rule = Run.asked(method, trials, seed, threads, precision), as_rule(rule)
    read = Measure.read(rule.measure if measure is None else measure)
    perturb.refuse_words(read, rule := rule.watching(read.text))
    rule.plan()  # a number that is not set is refused as such
    return Runner(run).by_one_method(partial(_weighed, rule, read, nudges(rule, numbers)))
