"""Whether a verdict survives our guesses: the comparison again, with rival values for the assumed numbers."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from blastodds.analysis.questions.compare import Comparison, Entry, compare
from blastodds.analysis.questions.second_guess.alternatives import Rival as Rival
from blastodds.analysis.questions.second_guess.alternatives import rivals_of, untried
from blastodds.analysis.questions.second_guess.retries import FADED as FADED
from blastodds.analysis.questions.second_guess.retries import FORBIDDEN as FORBIDDEN
from blastodds.analysis.questions.second_guess.retries import HOLDS as HOLDS
from blastodds.analysis.questions.second_guess.retries import OVERTURNED as OVERTURNED
from blastodds.analysis.questions.second_guess.retries import UNCLEAR as UNCLEAR
from blastodds.analysis.questions.second_guess.retries import Retries
from blastodds.analysis.questions.second_guess.retries import Retry as Retry
from blastodds.analysis.questions.second_guess.screening import Screening
from blastodds.analysis.results.answer import Answer, StudyEntry
from blastodds.analysis.results.as_json import plain
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.odds import results as results
from blastodds.analysis.results.paired import difference as difference
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary import perturb
from blastodds.kernels import job
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.rule import Rule

if TYPE_CHECKING:
    import pandas as pd

_NAMED = 3  # in the verdict


class Guesses(Answer):
    """`retries` are all that were run, and `overturning` those that change the verdict by more than the noise."""

    def __init__(self, search: Retries) -> None:
        self.comparison, self.measure, self._rivals = search.comparison, search.measure, search.rivals
        self.retries, self.run = search.every(), search.run
        self.overturning = [retry for retry in self.retries if retry.outcome == OVERTURNED]

    @property
    def rules(self) -> dict[str, Rule]:
        return self.comparison.rules

    @property
    def faults(self) -> int:
        return len(self.overturning)

    def study_entry(self) -> StudyEntry | None:
        usual = self.measure == self.comparison.measures[0] and not any(rival.asked for rival in self._rivals)
        return self.comparison.study_entry() if usual else None

    def share_kept(self, retry: Retry) -> float:
        """The share of a real difference that is left with these guesses."""
        was = self.comparison.difference(retry.variant, self.measure)
        if retry.difference is None or math.isnan(retry.difference.value - was.value) or not perturb.direction(was):
            return 1
        return retry.difference.value / was.value

    @property
    def heading(self) -> str:
        return meaning.heading(self.measure, *self.rules.values())

    def _labels(self, names: Iterable[str]) -> list[str]:
        having = {name: rule for rule in self.rules.values() for name in rule.numbers}
        return list(dict.fromkeys(meaning.label(having[name], name) if name in having else name for name in names))

    @property
    def sentences(self) -> list[str]:
        ran = [retry for retry in self.retries if retry.outcome != FORBIDDEN]
        if not ran:
            return ["No assumed number has a rival value to try."]
        if len(self.comparison.results) == 1:
            return self._range(ran)
        if self.overturning:
            worst: dict[str, Retry] = {}
            for retry in self.overturning:
                worst.setdefault(" together with ".join(self._labels(retry.numbers)), retry)
            named, rest = list(worst)[:_NAMED], len(worst) - _NAMED
            told = [f"{self.heading}: the gap depends on {listed([*named, *(['more'] if rest > 0 else [])])}."]
            return [*told, *(str(worst[name]) for name in named)]
        if unclear := next((retry for retry in ran if retry.outcome == UNCLEAR), None):
            return [
                "No value tried is shown to overturn the verdict.",
                f"{unclear.condition}, it is too close to call.",
            ]
        if faded := [retry for retry in ran if retry.outcome == FADED]:
            least = min(faded, key=lambda retry: (len(retry.numbers) > 1, self.share_kept(retry)))
            condition = least.condition if len(least.numbers) <= _NAMED else "If several guesses all go against it"
            was, now = self.comparison.difference(least.variant, self.measure), least.difference
            sizes = f"{phrases.size(now or was)}, in place of {phrases.size(was)}"
            fading = f"{condition}, the gap for “{least.variant}” is nearly gone: {sizes}."
            return ["No value tried overturns the verdict.", fading]
        return [f"{self.heading}: the gap holds with every other value tried."]

    def _range(self, ran: Sequence[Retry]) -> list[str]:
        base = self.comparison.mean(self.comparison.baseline, self.measure)
        lost = [retry for retry in ran if math.isnan(retry.mean.value) != math.isnan(base.value)]
        apart = [retry for retry in ran if retry.mean.low > base.high or retry.mean.high < base.low]
        told = [f"{retry.condition}: {retry.mean.stated}." for retry in lost[:_NAMED]]
        for pick, word, sign in (min, "low", -1), (max, "high", 1):
            if side := [retry for retry in apart if (retry.mean.value - base.value) * sign > 0]:
                end = pick(side, key=lambda retry: retry.mean.value)
                told.append(f"{end.condition}, it is as {word} as {phrases.side_by_side(end.mean, base)[0]}.")
        noise = "" if self.run.method == "exact" else " by more than the noise"
        return [f"{self.heading}: {base.stated}.", *(told or [f"No rival value moves it{noise}."])]

    def listings(self) -> list[Listing]:
        retries = sorted(self.retries, key=lambda retry: [retry.outcome != one for one in (OVERTURNED, UNCLEAR, FADED)])
        left = self._labels(untried(list(self.rules.values()), self._rivals))
        others = ", among others" if left[_NAMED + 1 :] else ""
        note = f"Also assumed, with no rival values to try: {listed(left[: _NAMED + 1])}{others}." if left else ""
        title = f"{self.heading}, with other guesses"
        figure = "Chance" if any(retry.mean.is_chance for retry in retries) else "Average"
        if len(self.comparison.results) == 1:
            return [
                Listing(title, ("Guess", figure), [(one.condition or one.guess, one.mean) for one in retries], note)
            ]
        rows = [(one.condition or one.guess, one.variant, one.mean, one.difference, one.outcome) for one in retries]
        return [Listing(title, ("Guess", "Variant", figure, "Difference", "Verdict"), rows, note)]

    @property
    def frame(self) -> "pd.DataFrame":
        """A row for each guess and variant: the mean, its difference from the baseline, and the verdict's fate."""
        import pandas as pd

        rows = [
            (retry.guess, retry.variant, retry.mean.value, gap.value, gap.low, gap.high, retry.outcome)
            for retry in self.retries
            for gap in [retry.difference or Estimate.missing("")]
        ]
        return pd.DataFrame(rows, columns=["guess", "variant", "mean", "difference", "low", "high", "verdict"])

    def to_dict(self) -> dict[str, Any]:
        retries = [
            {"guess": retry.guess, "numbers": dict(retry.numbers), "variant": retry.variant, "outcome": retry.outcome}
            | plain(retry.mean, "mean")
            | {"difference": retry.difference and plain(retry.difference)}
            for retry in self.retries
        ]
        return self.comparison.to_dict() | {"verdict": self.verdict, "retries": retries, "retried": self.run.saved}


def second_guess(
    comparison: Answer | Mapping[str, Entry] | Sequence[Entry] | Rule | str,
    measure: str | Measure | None = None,
    *,
    numbers: Mapping[str, Sequence[Any]] | None = None,
    **run: Any,
) -> Guesses:
    """Run a comparison again with other values of what is assumed, and name those that overturn its verdict.

    Args:
        comparison: A comparison or a study; or what `compare` takes. One rule or result gives the range of its figure.
        measure: By default, the comparison's first.
        numbers: Your own values to try, as in `{"armour": [4, 8]}`, in place of those that the rule lists.
        run: The options of `compare`, unless a result is given.

    Returns:
        An answer with `retries`, all that were run, and `overturning`, those that change the verdict.

    Example:
        >>> rolls = {"flat": bo.load("d12 >= need").using(need=5), "bell": bo.load("2d6 >= need").using(need=5)}
        >>> [retry.guess for retry in bo.second_guess(rolls, numbers={"need": [4, 11]}).overturning]
        ['need = 11']
    """
    if isinstance(comparison, Rule | str):
        comparison = {comparison if isinstance(comparison, str) else comparison.name: comparison}
    if not isinstance(comparison, Answer):
        comparison = compare(comparison, measure, **run)
    elif run:
        raise RuleError(f"{listed(run)} cannot be given with a result: its guesses are tried the way it was run.")
    if isinstance(comparison, Result):
        comparison = Comparison({comparison.rule.name: comparison}, [Measure.read(comparison.rule.measure)], {})
    if not (candidates := [part for part in comparison.parts if isinstance(part, Comparison)]):
        raise RuleError(f"second_guess needs a comparison, a study or a rule, not {shown(type(comparison).__name__)}.")
    found = next((one for one in candidates if any(measure == known.label for known in one.measures)), candidates[0])
    read = found.measure_named(measure)
    for label, rule in found.rules.items():
        perturb.refuse_words(found.measure_for(label, read), rule)  # and a misspelt outcome, before any work
    return Guesses(Retries(found, read, rivals_of(list(found.rules.values()), numbers)))


@job.unedited()
def screened(comparison: Comparison) -> Guesses:
    """The same conclusions for less work: a retry stops as soon as its fate is known."""
    return Guesses(Screening(comparison, comparison.measures[0], rivals_of(list(comparison.rules.values()))))
