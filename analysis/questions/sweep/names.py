"""A grid's cells as a reader is told of them, and the names of its figures, such as `{skill=5 | flip=1.5}`."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.results.wording.figures import MEASURE, SECTION, NamedFigure
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.axis import Axis, Key
from blastodds.analysis.vary.grid import Cell, Cells, Found
from blastodds.kernels.errors import listed


def axis_label(cells: Cells, axis: Axis) -> str:
    return meaning.label(cells.rule, axis.name)


def option_clause(cells: Cells, axis: Axis, key: Key) -> str:
    """The rule's own words for this value of a choice or a flag, such as "friends throw it back"."""
    is_option = axis.kind in ("choice", "flag")
    return meaning.declared_clause(cells.rule, axis.name, key, axis.spoken(key)) if is_option else ""


def value_words(cells: Cells, axis: Axis, key: Key) -> str:
    """One number's value, for the start of a row: "5", or "Friends throw it back"."""
    return meaning.capital(option_clause(cells, axis, key)) or axis.spoken(key)


def circumstances(cells: Cells, cell: Cell, places: Sequence[int] | None = None) -> str:
    """A cell, or some of its numbers, for a sentence: "with skill at 5, when friends throw it back"."""
    values, clauses = [], []
    for place in range(len(cell)) if places is None else places:
        axis, key = cells.axes[place], cell[place]
        name, text = axis_label(cells, axis), axis.spoken(key)
        if clause := option_clause(cells, axis, key):
            clauses.append(clause)
        elif isinstance(key, bool) and axis.kind == "flag":
            values.append(f"“{name}” {'on' if key else 'off'}")
        else:
            values.append(f"{name} {'at' if axis.is_quantity else 'set to'} {text}")
    return ", ".join(f"{word} {listed(some)}" for word, some in (("with", values), ("when", clauses)) if some)


def range_words(cells: Cells) -> str:
    """All the values that were tried."""

    def of(axis: Axis) -> str:
        texts = [axis.spoken(key) for key in axis.keys]
        span = f"{'at' if axis.is_quantity else 'set to'} {listed(texts, 'or')}"
        if axis.is_ordered and texts[2:]:
            span = f"from {texts[0]} to {texts[-1]}"
        return f"{axis_label(cells, axis)} {span}"

    return listed(map(of, cells.axes))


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
