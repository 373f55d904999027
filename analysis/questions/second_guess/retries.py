"""Running a comparison again under rival values, and judging what becomes of its verdict."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.second_guess.alternatives import Rival
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate, Reason
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary import perturb
from blastodds.kernels import progress
from blastodds.kernels.errors import RuleError, listed
from blastodds.kernels.rule import Rule

_STEPS = 30_000_000  # for each run
_GONE = 0.05  # a simulated difference has gone if its whole interval is within this share of what it was
FADED_SHARE = 0.2  # and any difference has nearly gone if it is within this share
HOLDS, UNCLEAR, FORBIDDEN, OVERTURNED = "holds", "too close to call", "not allowed", "overturned"
FADED = "nearly gone"


@dataclass(frozen=True)
class Retry:
    """One variant under some rival values. With only one variant, there is no `difference` and no `outcome`."""

    variant: str
    numbers: Mapping[str, Any]
    guess: str
    mean: Estimate
    difference: Estimate | None
    outcome: str
    condition: str  # the guess as a player would say it: "if the enemy runs"
    effect: str  # and what follows: "it is 40%"

    def __str__(self) -> str:
        return f"{meaning.capital(self.condition)}, {self.effect}."


class Retries:
    """Every retry is run in full: exactly if the comparison was, or else with as many trials as can be afforded."""

    def __init__(self, comparison: Comparison, measure: Measure, rivals: Sequence[Rival]) -> None:
        self.comparison, self.measure, self.rivals, self.rules = comparison, measure, list(rivals), comparison.rules
        self.runner = Runner.like(comparison.run)
        if not self.runner.is_exact:
            trials = min(perturb.affordable(rule, comparison.run.trials, _STEPS) for rule in self.rules.values())
            self.runner = self.runner.but(trials=trials)
        self.run = self.runner.run
        base, *others = comparison.results
        self.labels, self.tries = others or [base], max(len(rivals) * len(others), 1)
        self._measures = {
            label: result.reader(comparison.measure_for(label, measure)).measure
            for label, result in comparison.results.items()
        }
        self._variants: dict[object, Rule] = {}

    def every(self) -> list[Retry]:
        return [retry for label in self.labels for retry in self._of(label)]

    def _of(self, label: str) -> list[Retry]:
        """Each rival alone; then, if none overturns the verdict, those that tell against it most, together."""
        pair = [self.rules[one] for one in (self.comparison.baseline, label)]
        alone = self.alone(label, [rival for rival in self.rivals if rival.bears_on(pair)])
        found = [retry for retry, _ in alone.values()]
        if label == self.comparison.baseline or any(retry.outcome == OVERTURNED for retry in found):
            return found
        worst: dict[str, Rival] = {}
        for rival in sorted((rival for rival in alone if alone[rival][1] < 0.99), key=lambda rival: alone[rival][1]):
            worst.setdefault(rival.name, rival)
        if len(worst) < 2 or not perturb.direction(self.comparison.difference(label, self.measure)):
            return found
        return found + self.together(label, [tuple(worst.values())[:count] for count in range(2, len(worst) + 1)])

    def alone(self, label: str, rivals: Sequence[Rival]) -> dict[Rival, tuple[Retry, float]]:
        """Each one's retry, and the share of the difference that it leaves."""
        was = self.comparison.difference(label, self.measure) if label != self.comparison.baseline else None
        found = progress.over(lambda rival: self.retry(label, (rival,), self.runner), rivals, "guesses")
        return {rival: (retry, share(retry, was)) for rival, retry in zip(rivals, found, strict=True)}

    def together(self, label: str, sets: Sequence[tuple[Rival, ...]]) -> list[Retry]:
        """The largest set that is allowed; or if that overturns the verdict, the smallest that does."""
        every = (self.jointly(label, rivals) for rivals in reversed(sets))
        largest = next((retry for retry in every if retry.outcome != FORBIDDEN), None)
        if largest and largest.outcome == OVERTURNED:
            smaller = (self.jointly(label, rivals) for rivals in sets if len(rivals) < len(largest.numbers))
            largest = next((retry for retry in smaller if retry.outcome == OVERTURNED), largest)
        return [largest] if largest else []

    def jointly(self, label: str, rivals: tuple[Rival, ...]) -> Retry:
        return self.retry(label, rivals, self.runner)

    def _varied(self, label: str, rivals: tuple[Rival, ...]) -> Rule:
        rule = self.rules[label]
        key = label, tuple(rival for rival in rivals if rival.fits(rule))
        if key not in self._variants:
            self._variants[key] = perturb.varied(rule, **{rival.name: rival.value for rival in key[1]})
        return self._variants[key]

    def _figures(self, label: str, rivals: tuple[Rival, ...], runner: Runner) -> tuple[Estimate, ...] | None:
        """The baseline's mean, the variant's and their difference; or just the first. None if it is forbidden."""
        try:
            base, other = (
                (self._varied(one, rivals), self._measures[one]) for one in (self.comparison.baseline, label)
            )
            return (
                (runner.result(*base).mean(base[1]),)
                if label == self.comparison.baseline
                else runner.paired(base, other)
            )
        except RuleError:
            return None

    def retry(self, label: str, rivals: tuple[Rival, ...], runner: Runner, strictness: int = 1) -> Retry:
        """A sign must be so many times less likely to be luck than a 95% interval for all the tries asks."""
        baseline, tries = self.comparison.baseline, self.tries * strictness
        about = label, {rival.name: rival.plain for rival in rivals}, listed(rival.words for rival in rivals)
        condition = f"if {meaning.joined([rival.clause for rival in rivals])}"
        if (figures := self._figures(label, rivals, runner)) is None:
            none = Estimate.missing(FORBIDDEN, Reason.FORBIDDEN)
            return Retry(*about, none, None, FORBIDDEN, condition, f"it is {FORBIDDEN}")
        if label == baseline:
            return Retry(*about, figures[0], None, "", condition, f"it is {figures[0].short}")
        *means, gap = figures
        if math.isnan(gap.value):
            now = f"“{baseline}” gives {means[0].stated} and “{label}” {means[1].stated}"
        elif sign := perturb.direction(gap, tries):
            now = f"“{label}” gives {phrases.size(gap)} {'more' if sign > 0 else 'less'} than “{baseline}”"
            if sign == -perturb.direction(self.comparison.difference(label, self.measure)):
                now = f"the order changes: “{label}” {'overtakes' if sign > 0 else 'falls below'} “{baseline}”"
        else:
            now = f"“{label}” makes no difference{' that shows' if gap.margin else ''}"
        return Retry(*about, means[1], gap, self._outcome(label, gap, means, tries), condition, now)

    def _outcome(self, label: str, gap: Estimate, means: Sequence[Estimate], tries: int) -> str:
        was = self.comparison.difference(label, self.measure)
        if math.isnan(was.value) or math.isnan(gap.value):
            before = [self.comparison.mean(one, self.measure) for one in (self.comparison.baseline, label)]
            reasons = [mean.reason for mean in before], [mean.reason for mean in means]
            return (
                HOLDS
                if reasons[0] == reasons[1]
                else UNCLEAR
                if Reason.NEVER_SEEN in reasons[0] + reasons[1]
                else OVERTURNED
            )
        before_sign, sign = perturb.direction(was), perturb.direction(gap, tries)
        if before_sign:
            left = max(gap.high, -gap.low) / abs(was.value)
            if sign == before_sign:
                return FADED if left < FADED_SHARE else HOLDS
            return OVERTURNED if sign or left < _GONE else UNCLEAR
        # The verdict was "no difference", or "it may be nothing". A difference that it allowed for does not upset it.
        beyond = replace(gap, low=gap.low - was.margin, high=gap.high + was.margin)
        return OVERTURNED if sign and perturb.direction(beyond, tries) else HOLDS


def share(retry: Retry, was: Estimate | None) -> float:
    if was is None or retry.difference is None or math.isnan(retry.difference.value - was.value):
        return 1
    return retry.difference.value / (was.value or 1)
