"""A sweep as tables to print: the last number across, in blocks narrow enough for a page."""

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

from blastodds.analysis.questions.sweep import names, verdict
from blastodds.analysis.results.listing import Cell, Kind, Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.axis import Axis, Key
from blastodds.kernels.errors import listed

if TYPE_CHECKING:
    from blastodds.analysis.questions.sweep.sweep import Sweep

_ACROSS = 6  # columns of figures


def listings(sweep: "Sweep") -> list[Listing]:
    """A table for each measure; but one number's measures, and friends and enemies, stand side by side."""
    measures, note = list(sweep.measures), ""
    if sweep.is_casualty_table:
        results = list(sweep.cells.results.values())
        unseen = [m for m in measures[1:] if all(one.reader(m).counts(one.tally).keys() <= {0} for one in results)]
        measures = [one for one in measures if one not in unseen]
        note = " ".join(_none_in(results, one) for one in unseen)
    together = len(sweep.over) == 1 or sweep.is_casualty_table
    groups = [measures] if together else [[measure] for measure in measures]
    return [_table(sweep, group, note) for group in groups]


def _none_in(results: Sequence[Result], measure: Measure) -> str:
    if all(result.reader(measure).lacks_friends(result.tally) for result in results):
        return "No friends are on the board."
    return f"{meaning.heading(measure, results[0].rule)}: none{'' if results[0].tally.exact else ' seen'} in any cell."


def _brief(measure: Measure, among: Sequence[Measure], sweep: "Sweep") -> str:
    """The title has the pair's full names, so their columns need only say whose they are."""
    roles = sweep.rule.roles
    if [one.text for one in among] == [roles["enemy_casualties"], roles["friendly_casualties"]] and not measure.label:
        return "enemies" if measure == among[0] else "friends"
    return measure.label or sweep.heading_of(measure).lower()


def _table(sweep: "Sweep", measures: Sequence[Measure], note: str) -> Listing:
    cells, depth = sweep.cells, len(sweep.layout()[0])
    down, across = cells.axes[:depth], cells.axes[depth:]
    rows, heads = (list(product(*(axis.keys for axis in axes))) for axes in (down, across))
    first_heading, *others = map(sweep.heading_of, measures)
    title = ", ".join(
        [first_heading, *(one.label or text.lower() for one, text in zip(measures[1:], others, strict=True))]
    )
    title += f", by {listed(sweep.labels)}"
    title += " (partial)" if sweep.partial else ""
    usual = [rows.index(verdict.usual_cell(cells, cells.grid())[:depth])]
    columns = list(product(heads, measures))
    header = [meaning.capital(axis.called) for axis in down]
    for head, measure in columns:
        whose = f": {_brief(measure, measures, sweep)}" if measures[1:] else ""
        header.append(_head(across[0], head[0], whose) if across else sweep.heading_of(measure))
    lines: list[list[Cell]] = [
        [*names.row_labels(down, row), *(sweep.estimate((*row, *head), measure) for head, measure in columns)]
        for row in rows
    ]
    note = f"{names.forbidden(sweep.found.values())} {note}".strip()
    return Listing(title, header, lines, note, Kind.GRID, usual, labels=depth, across=_ACROSS, group=len(measures))


def _head(axis: Axis, key: Key, whose: str) -> str:
    """Of a column: "Skill 5", or "Friends throw it back"."""
    name = meaning.capital(axis.called)
    if axis.is_quantity:
        return meaning.headed(name, axis.spoken(key) + whose)
    return (meaning.capital(axis.clause(key)) or f"{name}: {axis.spoken(key)}") + whose
