"""Running a comparison again under rival values, and judging what becomes of its verdict.

A post or a report needs each retry's fate, but the figures of only a few. So there each is first simulated with few
trials, and only one whose fate is in doubt goes on to ten times as many, and at last to the full run. An early look may
be wrong a hundredth as often as the last, so the rate of error stays at 5% for all the retries, to the nearest 1%.
Those that a verdict may quote are then run in full.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.second_guess.alternatives import Rival
from blastodds.analysis.results.rounds import race
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate, Reason
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary import perturb
from blastodds.kernels.errors import RuleError, listed
from blastodds.kernels.rule import Rule

Rivals = tuple[Rival, ...]
_STEPS, _FIRST_STEPS = 30_000_000, 3_000_000  # the most for a full run, and for a first look
_GLANCE = 2_000  # trials
_RESOLUTION = 6  # the first look is long enough for the verdict's own figure to be so many times its margin
_STRICTNESS = 100
_GONE = 0.05  # a simulated difference has gone if its whole interval is within this share of what it was
_FADED_SHARE = 0.2  # and any difference has nearly gone if it is within this share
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
    kept: float = 1  # the share of a real difference that is left

    def __str__(self) -> str:
        return f"{meaning.capital(self.condition)}, {self.effect}."


class Retries:
    """A full run is exact if the comparison was, or else has as many trials as can be afforded."""

    def __init__(self, comparison: Comparison, measure: Measure, rivals: Sequence[Rival], *, quick: bool) -> None:
        self.comparison, self.measure, self.rivals, self.rules = comparison, measure, list(rivals), comparison.rules
        self.base, *others = comparison.results
        self.labels, self.tries = others or [self.base], max(len(rivals) * len(others), 1)
        self._measures = {
            label: result.reader(comparison.measure_for(label, measure)).measure
            for label, result in comparison.results.items()
        }
        self._variants: dict[object, Rule] = {}
        self._unguessed = cache(lambda label, runner: self._retry(label, (), runner))  # on an early look's dice
        self.full = Runner.like(comparison.run)
        if not self.full.is_exact:
            self.full = self.full.affording(_STEPS, *self.rules.values())
        self._early = self._early_looks() if quick and rivals else []
        self.run = (*self._early, self.full)[0].run

    def _was(self, label: str) -> Estimate:
        """The verdict's own figure."""
        return (self.comparison.mean if label == self.base else self.comparison.difference)(label, self.measure)

    def _early_looks(self) -> list[Runner]:
        full = self.full
        if full.is_exact and perturb.is_quick_to_count(self.rules.values(), len(self.rivals) * len(self.rules)):
            return []
        longest = full.but(method="simulate", trials=100 * _GLANCE).affording(_FIRST_STEPS, *self.rules.values())
        glance = longest.but(trials=min(_GLANCE, longest.run.trials))
        wanted = glance.run.trials * max((_RESOLUTION * max(self._doubt(one, glance) for one in self.labels)) ** 2, 1)
        first = int(float(f"{min(wanted, longest.run.trials):.1g}"))
        if full.is_exact:
            return [glance.but(trials=first)]
        return [runner for runner in full.rounds(first) if 2 * runner.run.trials < full.run.trials]

    def _doubt(self, label: str, glance: Runner) -> float:
        """A glance's margin, as a share of the figure. It is doubled when there is no baseline."""
        was, seen = self._was(label), self._unguessed(label, glance)
        margin = seen.difference.margin if seen.difference else 2 * seen.mean.margin
        return margin / abs(was.value) if was.value and not math.isnan(margin + was.value) else 0

    def every(self) -> list[Retry]:
        return [retry for label in self.labels for retry in self._of(label)]

    def _of(self, label: str) -> list[Retry]:
        """Each rival alone; then, if none overturns the verdict, those that tell against it most, together."""
        pair = [self.rules[self.base], self.rules[label]]
        alone = self._raced(label, [(rival,) for rival in self.rivals if rival.bears_on(pair)])
        if self._early:
            alone |= self._look(label, self._quoted(label, alone), self.full)
        worst: dict[str, Rival] = {}
        for (rival,) in _most_against(alone):
            worst.setdefault(rival.name, rival)
        if len(worst) < 2 or any(retry.outcome == OVERTURNED for retry in alone.values()):
            return list(alone.values())
        sets = [tuple(worst.values())[:count] for count in range(2, len(worst) + 1)]
        return [*alone.values(), *self._together(label, sets)]

    def _quoted(self, label: str, found: Mapping[Rivals, Retry]) -> list[Rivals]:
        """Those whose figures the verdict may give: the worst, or with no baseline the lowest and the highest."""
        if label != self.base:
            return _most_against(found)[:1]
        ran = sorted((one for one in found if not found[one].mean.is_missing), key=lambda k: found[k].mean.value)
        return list(dict.fromkeys(ran[:1] + ran[-1:]))

    def _together(self, label: str, sets: Sequence[Rivals]) -> list[Retry]:
        """The largest set that is allowed; or if that overturns the verdict, the smallest that does."""
        retry = cache(lambda rivals: self._raced(label, [rivals])[rivals])
        if not (told := next((rivals for rivals in reversed(sets) if retry(rivals).outcome != FORBIDDEN), None)):
            return []
        if retry(told).outcome == OVERTURNED:
            told = next(rivals for rivals in sets if retry(rivals).outcome == OVERTURNED)
        is_quoted = self._early and retry(told).outcome != HOLDS
        return [self._look(label, [told], self.full)[told] if is_quoted else retry(told)]

    def _raced(self, label: str, sets: Sequence[Rivals]) -> dict[Rivals, Retry]:
        def in_doubt(found: Mapping[Rivals, Retry]) -> list[Rivals]:
            return [rivals for rivals, retry in found.items() if not _is_settled(retry, self._was(label))]

        return race(sets, [*self._early, self.full], partial(self._look, label), in_doubt)

    def _look(self, label: str, sets: Sequence[Rivals], runner: Runner) -> dict[Rivals, Retry]:
        """What is kept of the difference is judged on the same dice, so that luck mostly cancels."""
        tries = self.tries if runner is self.full else self.tries * _STRICTNESS
        found = runner.each(sets, lambda rivals, one: self._retry(label, rivals, one, tries), "guesses")
        if label == self.base or not perturb.direction(self._was(label)):
            return found
        was = self._was(label) if runner is self.full else self._unguessed(label, runner).difference
        return {rivals: replace(retry, kept=_share(retry.difference, was)) for rivals, retry in found.items()}

    def _varied(self, label: str, rivals: Rivals) -> tuple[Rule, Measure]:
        rule = self.rules[label]
        key = label, tuple(rival for rival in rivals if rival.fits(rule))
        if key not in self._variants:
            numbers = {one.name: one.value for one in key[1] if not perturb.passes_by(rule, one.name, one.value)}
            self._variants[key] = perturb.varied(rule, **numbers)
        return self._variants[key], self._measures[label]

    def _retry(self, label: str, rivals: Rivals, runner: Runner, tries: int = 1) -> Retry:
        """`tries` is as for `direction`."""
        guess = listed(f"{rival.name} = {rival.read.text}" for rival in rivals)
        about = label, {rival.name: rival.read.value for rival in rivals}, guess
        condition = f"if {meaning.joined([rival.clause for rival in rivals])}"
        try:
            rule, measure = self._varied(self.base, rivals)
            if label == self.base:
                mean = runner.result(rule, measure).mean(measure)
                return Retry(*about, mean, None, "", condition, f"it is {mean.short}")
            *means, gap = runner.paired((rule, measure), self._varied(label, rivals))
        except RuleError:
            none = Estimate.missing(FORBIDDEN, Reason.FORBIDDEN)
            return Retry(*about, none, None, FORBIDDEN, condition, f"it is {FORBIDDEN}")
        if gap.is_missing:
            now = f"“{self.base}” gives {means[0].stated} and “{label}” {means[1].stated}"
        elif not (sign := perturb.direction(gap, tries)):
            now = f"“{label}” makes no difference{' that shows' if gap.margin else ''}"
        elif sign == -perturb.direction(self._was(label)):
            now = f"the order changes: “{label}” {'overtakes' if sign > 0 else 'falls below'} “{self.base}”"
        else:
            now = f"“{label}” gives {phrases.size(gap)} {'more' if sign > 0 else 'less'} than “{self.base}”"
        return Retry(*about, means[1], gap, self._outcome(label, gap, means, tries), condition, now)

    def _outcome(self, label: str, gap: Estimate, means: Sequence[Estimate], tries: int) -> str:
        was = self._was(label)
        if was.is_missing or gap.is_missing:
            before = [self.comparison.mean(one, self.measure).reason for one in (self.base, label)]
            after = [mean.reason for mean in means]
            return HOLDS if before == after else UNCLEAR if Reason.NEVER_SEEN in before + after else OVERTURNED
        before_sign, sign = perturb.direction(was), perturb.direction(gap, tries)
        if before_sign:
            left = max(gap.high, -gap.low) / abs(was.value)
            if sign == before_sign:
                return FADED if left < _FADED_SHARE else HOLDS
            return OVERTURNED if sign or left < _GONE else UNCLEAR
        # The verdict was "no difference", or "it may be nothing". A difference that it allowed for does not upset it.
        beyond = replace(gap, low=gap.low - was.margin, high=gap.high + was.margin)
        return OVERTURNED if sign and perturb.direction(beyond, tries) else HOLDS


def _is_settled(retry: Retry, was: Estimate) -> bool:
    if retry.outcome == FORBIDDEN:
        return True
    if (gap := retry.difference) is None:
        return retry.mean.is_missing == was.is_missing
    if not perturb.direction(was) or gap.is_missing:
        return retry.outcome == HOLDS and (gap.value == 0 or gap.is_missing)
    least = min(gap.low / was.value, gap.high / was.value)
    return retry.outcome == OVERTURNED or (retry.outcome == HOLDS and least > _FADED_SHARE)


def _share(gap: Estimate | None, was: Estimate | None) -> float:
    return 1 if gap is None or was is None or math.isnan(gap.value - was.value) else gap.value / (was.value or 1)


def _most_against(found: Mapping[Rivals, Retry]) -> list[Rivals]:
    """Those that narrow the difference, the worst first."""
    return sorted((rivals for rivals in found if found[rivals].kept < 0.99), key=lambda rivals: found[rivals].kept)
