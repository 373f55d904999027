"""Whether a verdict survives our guesses: the comparison again, with rival values for the assumed numbers."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from blastodds.analysis.questions.compare import Comparison, Entry, compare
from blastodds.analysis.questions.second_guess import verdict
from blastodds.analysis.questions.second_guess.alternatives import rivals_of, untried
from blastodds.analysis.questions.second_guess.retries import FADED, FORBIDDEN, OVERTURNED, UNCLEAR, Retries
from blastodds.analysis.results.answer import Answer, StudyEntry
from blastodds.analysis.results.figure_rows import FigureRow
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary import perturb
from blastodds.kernels import job
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.rule import Rule

_NAMED = 3  # untried numbers, in the table's note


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

    @property
    def heading(self) -> str:
        return self.heading_of(self.measure)

    def _labels(self, names: Iterable[str]) -> list[str]:
        having = {name: rule for rule in self.rules.values() for name in rule.numbers}
        return list(dict.fromkeys(meaning.label(having[name], name) for name in names))

    @property
    def sentences(self) -> list[str]:
        return verdict.sentences(self, self.heading)

    @property
    def sway(self) -> dict[str, float]:
        """For each guess that was judged, the furthest that it moves a figure or a gap, as a share of the figure."""
        moves = defaultdict[str, list[float]](list)
        for retry in self.retries:
            if len(retry.numbers) == 1 and retry.outcome != FORBIDDEN:
                (name,), was = retry.numbers, self.comparison.mean(retry.variant, self.measure)
                moves[name].append(perturb.share_moved(was, retry.mean))
                if retry.difference is not None:
                    gap, size = self.comparison.difference(retry.variant, self.measure), abs(was.value)
                    moves[name].append(perturb.share_moved(gap, retry.difference, size=size))
        return perturb.furthest(moves)

    def listings(self) -> list[Listing]:
        retries = sorted(self.retries, key=lambda retry: [retry.outcome != one for one in (OVERTURNED, UNCLEAR, FADED)])
        left = self._labels(untried(list(self.rules.values()), self._rivals))
        others = ", among others" if left[_NAMED + 1 :] else ""
        note = f"Also assumed, and not tried: {listed(left[: _NAMED + 1])}{others}." if left else ""
        title = f"{self.heading}, with other guesses"
        figure = "Chance" if any(retry.mean.is_chance for retry in retries) else "Average"
        if len(self.comparison.results) == 1:
            return [
                Listing(title, ("Guess", figure), [(meaning.capital(one.condition), one.mean) for one in retries], note)
            ]
        rows = [(meaning.capital(one.condition), one.variant, one.mean, one.difference, one.outcome) for one in retries]
        return [Listing(title, ("Guess", "Variant", figure, "Difference", "Verdict"), rows, note)]

    def rows(self) -> list[FigureRow]:
        """Each guess and variant: the mean, its difference from the baseline, and the verdict's fate."""
        retries = [
            FigureRow(
                replace(self.measure, label=f"With {one.guess}"),
                one.mean,
                one.variant,
                {"guess": one.guess, "variant": one.variant},
                one.difference,
                {"verdict": one.outcome},
            )
            for one in self.retries
        ]
        return [*(replace(row, aside=True) for row in self.comparison.rows()), *retries]

    def set_up(self) -> dict[str, Any]:
        return self.comparison.set_up()

    def details(self) -> dict[str, Any]:
        return self.comparison.details() | {"retried": self.run.saved}


@job.unedited()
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
    comparison.refuse_edited()
    if isinstance(comparison, Result):
        comparison = Comparison.of(comparison)
    if not (candidates := [part for part in comparison.parts if isinstance(part, Comparison)]):
        raise RuleError(f"second_guess needs a comparison, a study or a rule, not {shown(type(comparison).__name__)}.")
    found = next((one for one in candidates if any(measure == known.label for known in one.measures)), candidates[0])
    read = found.measure_named(measure)
    for label, rule in found.rules.items():
        perturb.refuse_words(found.measure_for(label, read), rule)  # and a misspelt outcome, before any work
    return Guesses(Retries(found, read, rivals_of(list(found.rules.values()), numbers), quick=False))


def of_study(comparison: Comparison, names: Collection[str] | None, *, quick: bool) -> Guesses:
    """Of just the guesses so named, if any are. If `quick`, a retry stops as soon as its fate is known."""
    rivals = [one for one in rivals_of(list(comparison.rules.values())) if names is None or one.name in names]
    return Guesses(Retries(comparison, comparison.measures[0], rivals, quick=quick))
