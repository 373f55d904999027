"""Totals over many trials, as a section of a study."""

from collections.abc import Callable

from blastodds.analysis.questions.odds import odds
from blastodds.analysis.questions.question import NUMBER, Question, Section
from blastodds.analysis.results.totals import Totals, how_many


def _plan(section: Section) -> Callable[[], Totals]:
    count = how_many(section.given["count"])
    events = section.given.get("chance", ())
    return lambda: Totals(odds(section.rule, section.measure, **section.options), count, events)


QUESTION = Question(
    "times",
    {"count": NUMBER, "chance": (str, list), "measure": str},
    _plan,
    example="""rule = "generic.blast"
numbers = { hit = 1, directions = 4 }
[[variant]]
label = "As printed"
[[times]]
count = 40
chance = "enemy_casualties <= 9"
""",
    needs=("count",),
    leads=True,
)
