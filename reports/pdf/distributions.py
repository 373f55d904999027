"""The section on how the results are spread: the chance of nothing, of disaster, and of everything between."""

import math

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.worth import Worth
from blastodds.analysis.results import distribution
from blastodds.analysis.results.distribution import Distribution, Range
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.study.study import Study
from blastodds.kernels.board import Board
from blastodds.reports.charts import stacked
from blastodds.reports.charts.distribution import counted
from blastodds.reports.charts.key_chart import KeyChart
from blastodds.reports.content.key_table import few, measured
from blastodds.reports.pdf import blocks
from blastodds.reports.pdf.blocks import Block

ROWS = 16
_RARE = 0.05
_SIDE_BY_SIDE = 2  # variants whose bars can share a chart


def section(study: Study, chart: KeyChart | None) -> list[Block]:
    """`chart` is the first page's, which is not drawn again."""
    if (comparison := subject(study)) is None:
        return []
    found = comparison.distributions(measure := counted(comparison))
    base, alone = found[comparison.baseline], len(found) == 1
    values = {value for spread in found.values() for value in spread.counts}
    is_a_chance = measure == comparison.measures[0] and values <= {0, 1} and not base.reader.words  # of a 1
    if not all(spread.counts for spread in found.values()) or (is_a_chance and study.comparison and not alone):
        return []
    drawn = chart.kind if chart and chart.options.get("measure") == measure else ""
    parts = blocks.table(_extremes(found))
    if not base.reader.is_event and len(values) > 1:
        if drawn != "stacked":
            if len(found) > _SIDE_BY_SIDE and stacked.suits(comparison, measure):
                parts += blocks.chart(comparison, "stacked", measure=measure)
            else:
                kind = "at_least" if drawn == "distribution" else "distribution"
                parts += blocks.chart(comparison, kind, measure=measure, tallest=2.7)
        if drawn != "distribution" or len(measured(study)) > 1:  # or else this is the first page's table
            parts += blocks.table(distribution.side_by_side(found, ROWS, "The chance of each result"))
    if alone and len(base.result.rule.outcomes) > 1:
        parts += blocks.table(base.result.listings()[0])
    if parts and study.comparison is None and study.sweeps and not alone:
        parts = blocks.words("lead", "These are the first, middle and last of the cases that were run.") + parts
    return blocks.section("Distributions", parts)


def subject(study: Study) -> Comparison | None:
    """The variants whose results are shown in full: for a search its best, and for a sweep three of its cells."""
    if study.comparison is not None:
        return few(study.comparison, 6)
    for solution in study.solutions:
        return Comparison({next(iter(solution.rules)): solution.result}, [solution.measure], {})
    for found in (part for part in study.parts if isinstance(part, Worth)):
        return Comparison(dict(zip(found.rules, (found.before, found.after), strict=True)), found.measures, {})
    for sweep in study.sweeps:
        cells = [(cell, one) for cell, one in sweep.found.items() if isinstance(one, Result)]
        picked = [cells[place] for place in sorted({0, len(cells) // 2, len(cells) - 1})] if cells else []
        if results := {sweep.cells.words(cell): one for cell, one in picked}:
            return Comparison(results, sweep.measures, {})
    return None


def _extremes(found: dict[str, Distribution]) -> Listing:
    every = list(found.values())
    ends, high = _ends(every)
    rows = {label: [spread.chance(low, top) for spread in every] for label, low, top in ends}
    friendly = Board(every[0].result.rule).harm.friendly
    ours = [name for name in friendly if all(name in spread.result.rule.outcomes for spread in every)]
    events = {f"Disaster: any {name.replace('_', ' ')}": f"{name} > 0" for name in ours[:1]}
    for label, event in (events | {"It never ends": "never_ends"}).items():
        chances = [spread.result.chance(event) for spread in every]
        if any(chance.value for chance in chances):
            rows[label] = [*chances]
    header = distribution.heading(every), *(found if every[1:] else ["Chance", "Odds"])
    cells = [(label, *row, *([] if every[1:] else [row[0] and row[0].one_in])) for label, row in rows.items()]
    whose = f" with “{next(iter(found))}”" if every[1:] else ""
    note = f"“{high}” begins where the chance{whose} falls to 1 in 20 or less." if high else ""
    return Listing("The chances at each end", header, cells, note)


def _ends(every: list[Distribution]) -> tuple[list[Range], str]:
    """Of a count of harm: nothing, and a disaster, with its name if it is rare. Of gains less losses, a loss."""
    base, values = every[0], distribution.values_in(every)
    harm, named = Board(base.result.rule).harm, set(base.reader.expression.outcomes)
    if len(values) < 2 or not base.values or not all(one.is_ordered for one in every) or not named & set(harm.names):
        return [], ""
    ends = [Range("Nothing: 0", 0, 0)] if 0 in values else []
    if values[0] < 0:
        return [*ends, Range("A net loss: below 0", values[0], max(value for value in values if value < 0))], ""
    is_theirs, rare = named <= set(harm.enemy), base.above(_RARE)
    high = min(rare, default=values[-1])
    if math.inf in base.counts or high <= values[0] or (len(named) > 1 and not is_theirs):
        return ends, ""
    word = "Disaster for the enemy" if is_theirs else "Disaster"
    ends.append(Range(f"{word}: {base.label(high)}{' or more' if high < values[-1] else ''}", high, math.inf))
    return ends, word if rare else ""
