"""Second guesses for a post or a report, which need each retry's fate, but the figures of only a few.

Every retry is first simulated with few trials. One whose fate is beyond doubt stops there, and any other goes on to ten
times as many, and at last to the full run. An early look may be wrong a hundredth as often as the last, so the rate of
error stays at 5% for all the retries, to the nearest 1%. Those that a verdict may quote are then run in full.
"""

import math
from collections.abc import Sequence
from functools import partial

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.second_guess.alternatives import Rival
from blastodds.analysis.questions.second_guess.retries import (
    FADED_SHARE,
    FORBIDDEN,
    HOLDS,
    OVERTURNED,
    Retries,
    Retry,
    share,
)
from blastodds.analysis.results.rounds import race
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary import perturb

Rivals = tuple[Rival, ...]
_GLANCE = 2_000  # trials
_FIRST_STEPS = 3_000_000  # the most that a first look may run
_STRICTNESS = 100
_RESOLUTION = 6  # the first look is long enough for the verdict's own figure to be so many times its margin
_QUOTED = 1  # retry at each extreme


class Screening(Retries):
    def __init__(self, comparison: Comparison, measure: Measure, rivals: Sequence[Rival]) -> None:
        super().__init__(comparison, measure, rivals)
        self._looks = list[Runner]()
        self._plain: dict[tuple[str, Runner], Estimate | None] = {}
        runs, rules, full = len(rivals) * len(self.rules), self.rules.values(), self.runner
        if not runs or (full.is_exact and perturb.is_quick_to_count(rules, runs)):
            return
        glance = min(perturb.affordable(rule, _GLANCE, _FIRST_STEPS) for rule in rules)
        doubt = max(self._doubt(label, full.but(method="simulate", trials=glance)) for label in self.labels)
        most = min(perturb.affordable(rule, 100 * _GLANCE, _FIRST_STEPS) for rule in rules)
        trials = int(float(f"{min(glance * max((_RESOLUTION * doubt) ** 2, 1), most):.1g}"))
        counts = [trials] if full.is_exact else [n for n in (trials, 10 * trials) if 2 * n < full.run.trials]
        self._looks = [full.but(method="simulate", trials=count) for count in counts]
        self.run = (*self._looks, full)[0].run

    def _was(self, label: str) -> Estimate:
        is_alone = label == self.comparison.baseline
        return (self.comparison.mean if is_alone else self.comparison.difference)(label, self.measure)

    def _doubt(self, label: str, glance: Runner) -> float:
        """A glance's margin, as a share of the figure. It is doubled when there is no baseline."""
        was, seen = self._was(label), self.retry(label, (), glance)
        margin = seen.difference.margin if seen.difference else 2 * seen.mean.margin
        return margin / abs(was.value) if was.value and not math.isnan(margin + was.value) else 0

    def _is_settled(self, label: str, retry: Retry) -> bool:
        was, gap = self._was(label), retry.difference
        if retry.outcome == FORBIDDEN:
            return True
        if gap is None:
            return math.isnan(retry.mean.value) == math.isnan(was.value)
        if not perturb.direction(was) or math.isnan(gap.value):
            return retry.outcome == HOLDS and (gap.value == 0 or math.isnan(gap.value))
        least = min(gap.low / was.value, gap.high / was.value)
        return retry.outcome == OVERTURNED or (retry.outcome == HOLDS and least > FADED_SHARE)

    def _look(self, label: str, sets: Sequence[Rivals], runner: Runner) -> dict[Rivals, tuple[Retry, float]]:
        """The share of the difference is against the verdict on the same dice, so that luck mostly cancels."""
        is_full = runner is self.runner
        if not is_full and (label, runner) not in self._plain:
            self._plain[label, runner] = self.retry(label, (), runner).difference
        was, strictness = (self._was(label), 1) if is_full else (self._plain[label, runner], _STRICTNESS)
        found = runner.each(sets, lambda rivals, one: self.retry(label, rivals, one, strictness), "guesses")
        return {rivals: (retry, share(retry, was)) for rivals, retry in found.items()}

    def _screened(self, label: str, sets: Sequence[Rivals]) -> dict[Rivals, tuple[Retry, float]]:
        def in_doubt(found: dict[Rivals, tuple[Retry, float]]) -> list[Rivals]:
            return [rivals for rivals, (retry, _) in found.items() if not self._is_settled(label, retry)]

        return race(sets, [*self._looks, self.runner], partial(self._look, label), in_doubt)

    def alone(self, label: str, rivals: Sequence[Rival]) -> dict[Rival, tuple[Retry, float]]:
        found = self._screened(label, [(rival,) for rival in rivals])
        ran = [one for one in found if not math.isnan(found[one][0].mean.value)] if self._looks else []
        if label == self.comparison.baseline:
            ran.sort(key=lambda one: found[one][0].mean.value)
            quoted = list(dict.fromkeys(ran[:_QUOTED] + ran[-_QUOTED:]))
        else:
            quoted = sorted((one for one in ran if found[one][1] < 0.99), key=lambda one: found[one][1])[:_QUOTED]
        return {rival: seen for (rival,), seen in (found | self._look(label, quoted, self.runner)).items()}

    def jointly(self, label: str, rivals: Rivals) -> Retry:
        return self._screened(label, [rivals])[rivals][0]

    def together(self, label: str, sets: Sequence[Rivals]) -> list[Retry]:
        told = super().together(label, sets)
        if not told or told[0].outcome == HOLDS or not self._looks:
            return told
        return [self.retry(label, rivals, self.runner) for rivals in sets if len(rivals) == len(told[0].numbers)]
