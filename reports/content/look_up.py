"""The table that a player looks figures up in, which a report prints and a card is made of."""

import math

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.sweep.sweep import Sweep
from blastodds.analysis.results import distribution
from blastodds.analysis.results.listing import Cell, Listing
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.study.study import Study

_ROWS = 20


def chosen(study: Study) -> Sweep | None:
    """A casualty table if there is one, or else the first sweep of two numbers, or of any."""
    return min(study.sweeps, key=lambda one: (not one.is_casualty_table, len(one.over) != 2), default=None)


def at_least(comparison: Comparison, measure: Measure, *, odds: bool = False) -> list[Listing]:
    """The chance of each result or more, with a column for each variant. There is none for a yes or no."""
    found = comparison.distributions(measure)
    every, alone = list(found.values()), len(found) == 1
    if every[0].reader.is_event or not all(spread.counts for spread in every):
        return []
    ordered, ranges = all(spread.is_ordered for spread in every), distribution.ranges(every, _ROWS)
    rows: list[tuple[Cell, ...]] = []
    for label, low, high in ranges[1:] if ordered else ranges:
        chances = [spread.between(low) if ordered else spread.between(low, high) for spread in every]
        name = f"{every[0].label(low)} or more" if ordered and low != math.inf else label
        rows.append((name, *chances, *([chances[0].one_in] if alone and odds else [])))
    header = (distribution.heading(every), *(["Chance", "Odds"][: 1 + odds] if alone else found))
    return [Listing("", header, rows)] if ranges[1:] else []
