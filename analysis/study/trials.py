"""How many trials a study runs when it names none: as many as its figures need, and the same for every question.

A first look gives each margin, which shrinks with the root of the trials. The count depends on the tallies alone, so it
is the same on any machine.
"""

import math
from collections.abc import Callable, Iterator, Sequence

from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.run import TRIALS
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.study.plan import Questions
from blastodds.kernels import progress

_MARGIN = 0.01  # of a figure, as a share of its measure's largest: about one in the second digit
_GAP_MARGIN = 0.2  # of a difference, as a share of it; for one that is next to nothing, as a share of the above
_COUNTS = [thousands * 1000 for thousands in (20, 30, 50, 70, 100, 150, 200, 300, 400, 500, 700)]


def answers(questions: Questions) -> Iterator[list[Answer]]:
    """The study's parts. If the trials were ours to choose and fell short of the most, the parts again with those."""
    asks, sections, parts = questions.asks, list(questions.sections), dict[int, Answer]()

    def ask(places: Sequence[int], **run: int | str) -> None:
        found = progress.over(lambda place: _finished(asks[place], **run), places, "questions")
        parts.update(zip(places, found, strict=True))

    def simulated() -> list[int]:
        return [place for place in parts if place in questions.open_trials and parts[place].method == "simulate"]

    def raise_to(count: int) -> None:
        ask([place for place in simulated() if parts[place].run.trials < count], trials=count, method="simulate")

    def needed(places: Sequence[int]) -> int:
        return max((min(_needed(parts[place]), _most(parts[place])) for place in places), default=0)

    ask(range(len(asks) - len(sections)))
    raise_to(count := needed(simulated()))
    ask(sections, **({"trials": count} if count else {}))
    raise_to(needed([place for place in simulated() if place in sections]))
    yield list(parts.values())
    if any(parts[place].run.trials < TRIALS for place in simulated()):
        raise_to(TRIALS)
        yield list(parts.values())


def _finished(ask: Callable[..., Answer], **run: int | str) -> Answer:
    """A sweep keeps its finished cells after Ctrl-C, but a study stops."""
    if (answer := ask(**run)).partial:
        raise KeyboardInterrupt
    return answer


def _most(part: Answer) -> int:
    return min(rule.roles.most_trials(TRIALS) for rule in part.rules.values())


def _needed(part: Answer) -> int:
    """What was never seen, or was too rare to average, gets the most."""
    rows, largest, excess = part.rows(), dict[Measure, float](), 0.0
    for row in rows:
        if row.mean and row.mean.needs_more_trials:
            return TRIALS
        if row.mean and math.isfinite(row.mean.value):
            largest[row.measure] = max(largest.get(row.measure, 0), abs(row.mean.value))
    for row in rows:
        wanted = _MARGIN * largest.get(row.measure, 0)
        if row.mean and row.mean.margin > 0:
            excess = max(excess, row.mean.margin / wanted if wanted else math.inf)
        if wanted and (gap := row.difference) and gap.margin > 0:
            excess = max(excess, gap.margin / (_GAP_MARGIN * max(abs(gap.value) - gap.margin, wanted)))
    return next((count for count in _COUNTS if count >= part.run.trials * max(excess**2, 1)), TRIALS)
