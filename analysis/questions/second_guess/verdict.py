"""What other guesses would do to a finding. The question, the post and the PDF all say it in these words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from blastodds.analysis.questions.second_guess.retries import FADED, FORBIDDEN, UNCLEAR, Retry
from blastodds.analysis.stats import phrases
from blastodds.analysis.vary import perturb

if TYPE_CHECKING:
    from blastodds.analysis.questions.second_guess.second_guess import Guesses

_TOLD = 3  # guesses in one condition
_GONE = 0.02  # the share of a gap below which what is left is not worth a figure
_NARROWED = 0.8  # the share of a gap that must be kept for its narrowing to go unsaid


def sentences(guesses: "Guesses", measure: str = "") -> list[str]:
    """The first is about the guess that tells most. `measure` is its heading, where a reader needs that."""
    if not (ran := [retry for retry in guesses.retries if retry.outcome != FORBIDDEN]):
        return ["I tried no other values, as no guess has any to try."]
    if len(guesses.comparison.results) == 1:
        what = "The chance" if ran[0].mean.is_chance else "The swing" if ran[0].mean.is_sd else "The average"
        return [_range(guesses, ran, f"“{measure}”" if measure else what)]
    gap = f"The gap in “{measure}”" if measure else "The gap"
    worst: dict[frozenset[str], Retry] = {}
    for retry in sorted(guesses.overturning, key=lambda retry: (len(retry.numbers), retry.kept)):
        worst.setdefault(frozenset(retry.numbers), retry)
    if not worst:
        return [_narrowest(guesses, ran, gap)]
    first, *rest = worst.values()
    return [f"{gap} depends on my guesses. I{_if(first)[1:]}, {first.effect}.", *map(str, rest[: _TOLD - 1])]


def _if(retry: Retry) -> str:
    return "if several guesses all go against it" if len(retry.numbers) > _TOLD else retry.condition


def _range(guesses: "Guesses", ran: Sequence[Retry], subject: str) -> str:
    base = guesses.comparison.mean(guesses.comparison.baseline, guesses.measure)
    ends = []
    for end, word, apart in (
        (min, "falls", [retry for retry in ran if retry.mean.high < base.low]),
        (max, "rises", [retry for retry in ran if retry.mean.low > base.high]),
    ):
        if apart:
            retry = end(apart, key=lambda retry: retry.mean.value)
            ends.append(f"{word} to {phrases.side_by_side(retry.mean, base)[0]} {_if(retry)}")
    told = [f"{subject} {', and '.join(ends)}."] if ends else []
    lost = next((retry for retry in ran if retry.mean.is_missing != base.is_missing), None)
    told += [f"{subject} comes to {lost.mean.stated} {_if(lost)}."] if lost else []
    noise = "" if guesses.method == "exact" else ", within the noise,"
    return " ".join(told) or f"{subject} is the same{noise} with every other value that I tried."


def _narrowest(guesses: "Guesses", ran: Sequence[Retry], gap: str) -> str:
    """Where no guess overturns the finding."""
    if unclear := next((retry for retry in ran if retry.outcome == UNCLEAR), None):
        return f"{gap} is too close to call {_if(unclear)}."
    gaps = {retry.variant: guesses.comparison.difference(retry.variant, guesses.measure) for retry in ran}
    if not any(map(perturb.direction, gaps.values())):
        return "No other value that I tried changes the finding."
    faded = [retry for retry in ran if retry.outcome == FADED]
    nearest = min(faded or ran, key=lambda retry: (len(retry.numbers) > 1, retry.kept))
    if nearest.difference is None or (not faded and nearest.kept > _NARROWED):
        return f"{gap} holds with every other value that I tried."
    whose = f" for “{nearest.variant}”" if len(guesses.comparison.results) > 2 else ""
    left = "almost nothing" if abs(nearest.kept) < _GONE else phrases.size(nearest.difference)
    sizes = f"from {phrases.size(gaps[nearest.variant])} to {left}"
    if faded:
        return f"{gap}{whose} nearly goes {_if(nearest)}, shrinking {sizes}."
    return f"{gap} holds with every other value that I tried, but{whose} it shrinks {sizes} {_if(nearest)}."
