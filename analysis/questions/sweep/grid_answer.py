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

    def _remarks(self) -> Iterable[str]:
        return self.cells.remarks

    def _files(self) -> dict[str, str]:
        """In the order of the cells' names, so that two files of one name are numbered as their cells are."""
        cells = sorted(self.cells.found, key=lambda cell: [*map(str, cell)])
        rules = (found.rule for cell in cells if isinstance(found := self.cells.found[cell], Result))
        return {path: digest for rule in rules for one in rule.numbers.values() for path, digest in one.files.items()}

    def cell_rows(self, cell: Cell, found: Found, notes: Mapping[str, Any]) -> list[FigureRow]:
        """One for each measure. `found` may be a run of the cell on other dice."""
        cells, is_result = self.cells, isinstance(found, Result)
        return [
            FigureRow(
                measure,
                cells.estimate_of(cell, found, measure),
                cells.words(cell),
                cells.numbers(cell),
                notes=notes,
                source=(found, measure) if is_result else None,  # type: ignore[arg-type]
            )
            for measure in cells.measures
        ]
