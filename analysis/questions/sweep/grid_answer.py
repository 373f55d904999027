"""What is common to the answers that are read off a grid of cells."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.figure_rows import FigureRow
from blastodds.analysis.results.odds import Result
from blastodds.analysis.vary.axis import Axis
from blastodds.analysis.vary.grid import Cell, Cells, Found


class GridAnswer(Answer):
    def __init__(self, cells: Cells) -> None:
        self.cells, self.rule, self.run = cells, cells.rule, cells.run
        self.measures, self.measure = cells.measures, cells.measures[0]

    @property
    def axes(self) -> Sequence[Axis]:
        return self.cells.axes

    @property
    def labels(self) -> list[str]:
        return [axis.called for axis in self.axes]

    def _remarks(self) -> Iterable[str]:
        return self.cells.remarks

    def _files(self) -> dict[str, str]:
        """In the order of the cells' names, so that two files of one name are numbered as their cells are."""
        rules = (one.rule for _, one in sorted(self.cells.results.items(), key=lambda pair: [*map(str, pair[0])]))
        return {path: digest for rule in rules for one in rule.numbers.values() for path, digest in one.files.items()}

    def cell_rows(self, cell: Cell, found: Found, notes: Mapping[str, Any]) -> list[FigureRow]:
        """One for each measure. `found` may be a run of the cell on other dice."""
        rows, words, numbers = [], self.cells.words(cell), self.cells.numbers(cell)
        for measure in self.measures:
            source = (found, measure) if isinstance(found, Result) else None
            rows.append(FigureRow(measure, self.cells.mean(found, measure), words, numbers, notes=notes, source=source))
        return rows
