"""A grid's cells as a reader is told of them, and the names of its figures, such as `{skill=5 | flip=1.5}`."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.results.wording.figures import MEASURE, SECTION, NamedFigure
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.axis import Axis, Key
from blastodds.analysis.vary.grid import Cell, Cells, Found
from blastodds.kernels.errors import listed

_REASONS = 3  # given for forbidden cells


def row_labels(axes: Sequence[Axis], keys: Cell) -> list[str]:
    """Each number's value, for the start of a row: "5", or "Friends throw it back"."""
    return [meaning.capital(axis.clause(key)) or axis.spoken(key) for axis, key in zip(axes, keys, strict=True)]


def circumstances(cells: Cells, cell: Cell, places: Sequence[int] | None = None) -> str:
    """A cell, or some of its numbers, for a sentence: "with skill at 5, when friends throw it back"."""
    values, clauses = [], []
    for place in range(len(cell)) if places is None else places:
        axis, key = cells.axes[place], cell[place]
        if clause := axis.clause(key):
            clauses.append(clause)
        elif isinstance(key, bool) and axis.kind == "flag":
            values.append(f"“{axis.called}” {'on' if key else 'off'}")
        else:
            values.append(axis.set_to(key))
    return ", ".join(f"{word} {listed(some)}" for word, some in (("with", values), ("when", clauses)) if some)


def range_words(cells: Cells) -> str:
    """All the values that were tried."""
    return listed(axis.words for axis in cells.axes)


def forbidden(found: Iterable[Found]) -> str:
    """A table's note on why some cells have no figure."""
    reasons = list(dict.fromkeys(one.rstrip(".") for one in found if isinstance(one, str)))
    some = [*reasons[:_REASONS], "and so on"] if reasons[_REASONS:] else reasons
    return f"Forbidden: {'; '.join(some)}." if reasons else ""


def figure_at(
    cells: Cells, cell: Cell, found: Found, measure: Measure, names: Mapping[str, Sequence[str]], *optional: str
) -> NamedFigure:
    """The figure of one cell. Its measure is one of its names too, and the first measure may be left unsaid."""
    unlisted = {
        axis.name: Estimate.exact(Fraction(str(key)), unit=axis.unit) if axis.is_quantity else axis.label(key)
        for axis, key in zip(cells.axes, cell, strict=True)
        if axis.name not in set(cells.rule.numbers)
    }
    return NamedFigure(
        cells.mean(found, measure),
        {**names, MEASURE: [str(measure), measure.text]},
        frozenset([*optional, MEASURE] if measure == cells.measures[0] else optional),
        (found, measure) if isinstance(found, Result) else None,
        unlisted,
    )


def _spellings(axis: Axis, key: Key) -> list[str]:
    label = axis.label(key)
    typed = [f"{key:g}", str(Fraction(key).limit_denominator(1000))] if isinstance(key, float) else []
    return [f"{axis.name}={text}" for text in dict.fromkeys([*typed[:1], label, label.replace(" ", ""), key, *typed])]


def cell_figures(cells: Cells, found: Mapping[Cell, Found], section: str) -> list[NamedFigure]:
    figures = []
    for cell, result in found.items():
        names = {f"{axis.name}=": _spellings(axis, key) for axis, key in zip(cells.axes, cell, strict=True)}
        figures += [
            figure_at(cells, cell, result, one, {SECTION: [section], **names}, SECTION) for one in cells.measures
        ]
    return figures


def extreme_figures(cells: Cells, section: str) -> list[NamedFigure]:
    figures = []
    for measure in cells.measures:
        means = {cell: cells.estimate(cell, measure).value for cell in cells.grid() if cell in cells.found}
        usable = [cell for cell, mean in means.items() if not math.isnan(mean)]
        for name, end in (("highest", max), ("lowest", min)) if usable else ():
            cell = end(usable, key=means.__getitem__)
            names = {SECTION: [section], "end": [name]}
            figures.append(figure_at(cells, cell, cells.found[cell], measure, names, SECTION))
    return figures
