"""Totals over many trials, as a section of a study and as a command."""

from collections.abc import Callable, Sequence
from typing import Unpack

from blastodds.analysis.questions import arguments
from blastodds.analysis.questions.odds import odds
from blastodds.analysis.questions.question import question
from blastodds.analysis.results.odds import Measures
from blastodds.analysis.results.run import RunOptions
from blastodds.analysis.results.totals import Totals, how_many
from blastodds.kernels.rule import Rule


@question(
    leads=True,
    count=arguments.Argument("how many separate trials to add up", "count", option="count"),
    chance=arguments.Texts('an event among the totals, such as "enemy_casualties <= 9"', "EVENT"),
    measure=arguments.Measures(),
)
def times(
    rule: Rule | str, count: int, chance: Sequence[str] = (), measure: Measures = None, **run: Unpack[RunOptions]
) -> Callable[[], Totals]:
    how_many(count)
    return lambda: Totals(odds(rule, measure, **run), count, chance)  # type: ignore[misc]
