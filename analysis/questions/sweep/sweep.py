"""A rule's odds over ranges of its numbers."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Unpack

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.questions import arguments
from blastodds.analysis.questions.question import question
from blastodds.analysis.questions.sweep import verdict
from blastodds.analysis.questions.sweep.grid_answer import GridAnswer
from blastodds.analysis.questions.sweep.names import cell_figures, extreme_figures
from blastodds.analysis.results.figure_rows import FigureRow
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.odds import Measures, Result, measures_of
from blastodds.analysis.results.run import RunOptions
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.wording.figures import NamedFigure
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.axis import Key
from blastodds.analysis.vary.bundles import Over, axes_of, named
from blastodds.analysis.vary.grid import Cell, Cells
from blastodds.kernels import progress
from blastodds.kernels.errors import RuleError, listed
from blastodds.kernels.rule import Rule

if TYPE_CHECKING:
    import pandas as pd


class Sweep(GridAnswer):
    """What `sweep` gives. `over` has each number's values. If `partial`, it has only the cells that were finished.

    Example:
        >>> found = bo.sweep("d6 + bonus", {"bonus": "0..2"})
        >>> found.verdict
        'd6 + bonus: the average rises from 3.5 to 5.5 as bonus goes from 0 to 2.'
    """

    def __init__(self, cells: Cells, *, is_casualty_table: bool = False) -> None:
        super().__init__(cells)
        self.is_casualty_table = is_casualty_table
        self.over = {axis.name: tuple(axis.keys) for axis in cells.axes}
        self.found = {cell: cells.found[cell] for cell in cells.grid() if cell in cells.found}
        self._size = math.prod(map(len, self.over.values()))
        self.partial = len(self.found) < self._size

    @property
    def heading(self) -> str:
        return f"A sweep of {listed(self.labels)}"

    def at(self, /, **numbers: Any) -> Result:
        """The whole result of one cell.

        Args:
            numbers: A value for each number that was swept.

        Returns:
            A Result.

        Example:
            >>> found = bo.sweep("d6 + bonus", {"bonus": "0..2"})
            >>> found.at(bonus=2).chance("total >= 6")
            50% (exactly 1/2)
        """
        if numbers.keys() != self.over.keys():
            raise RuleError(f"Name a cell by giving {listed(self.over)}.")
        return self.cells.result(tuple(axis.key_of(numbers[axis.name]) for axis in self.cells.axes))

    def estimate(self, cell: Cell, measure: str | Measure | None = None) -> Estimate:
        """A cell that is forbidden, or was not run, has a value of NaN and a note that says so."""
        return self.cells.estimate(cell, self.measure_named(measure))

    def label(self, name: str, value: Key) -> str:
        return next(axis for axis in self.cells.axes if axis.name == name).label(value)

    def rows(self) -> list[FigureRow]:
        """`forbidden` has the reason, or is empty."""
        rows = []
        for cell, found in self.found.items():
            trials, capped, why = (None, False, found) if isinstance(found, str) else (found.trials, found.capped, "")
            notes = {"trials": trials, **({"capped": capped} if self.run.precision else {}), "forbidden": why}
            rows += self.cell_rows(cell, found, notes)
        return rows

    def table(self, measure: str | Measure | None = None) -> "pd.DataFrame":
        """The means as a grid, with the last number across.

        Args:
            measure: A measure, or its label. By default, all of them side by side.

        Returns:
            A DataFrame.

        Example:
            >>> found = bo.sweep("d6 + bonus", {"bonus": "0..2"})
            >>> found.table().shape
            (3, 1)
        """
        import numpy as np
        import pandas as pd

        measures = self.measures if measure is None else (self.measure_named(measure),)
        down, across = self.layout()
        titles = [one.label or one.text for one in measures]
        index = pd.MultiIndex.from_product([self.over[name] for name in down], names=down)
        columns = pd.MultiIndex.from_product([*map(self.over.__getitem__, across), titles], names=[*across, "measure"])
        means = [self.estimate(cell, one).value for cell in self.cells.grid() for one in measures]
        return pd.DataFrame(
            np.reshape(means, (len(index), len(columns))),
            index if len(down) > 1 else index.get_level_values(0),
            columns if across and len(measures) > 1 else columns.get_level_values(0),
        )

    def layout(self) -> tuple[list[str], list[str]]:
        names = list(self.over)
        return (names[:-1], names[-1:]) if len(names) > 1 else (names, [])

    def listings(self) -> list[Listing]:
        from blastodds.analysis.questions.sweep.listings import listings

        return listings(self)

    def named_figures(self) -> list[NamedFigure]:
        section = "casualty_table" if self.is_casualty_table else "sweep"
        return cell_figures(self.cells, self.found, section) + extreme_figures(self.cells, section)

    def csv_listing(self) -> Listing:
        """One row a cell, for a spreadsheet."""
        header = [*self.over, *map(self.cells.heading, self.measures), "Note"]
        rows = [
            [*cell, *(self.estimate(cell, measure) for measure in self.measures), self._note(found)]
            for cell, found in self.found.items()
        ]
        return Listing(f"By {listed(self.over)}", header, rows).trimmed()

    def _note(self, found: Result | str) -> str:
        note = f"forbidden: {found}" if isinstance(found, str) else "hit the cap on trials" if found.capped else ""
        return "; ".join(filter(None, [note, "partial sweep" if self.partial else ""]))

    @property
    def sentences(self) -> list[str]:
        """What each number does to the first measure, and what is missing from the table."""
        stopped = f"Partial: the sweep was stopped after {len(self.found):,} of its {self._size:,} cells."
        sentences = [*([stopped] if self.partial else []), *verdict.sentences(self.cells, self.found)]
        if reasons := [found for found in self.found.values() if isinstance(found, str)]:
            count = "One cell is" if len(reasons) == 1 else f"{len(reasons):,} cells are"
            example = ", such as this" if len(set(reasons)) > 1 else ""
            sentences.append(f"{count} forbidden{example}: {reasons[0].rstrip('.')}.")
        if len(trials := {result.trials or 0 for result in self.cells.results.values()}) > 1:
            sentences.append(f"The cells took from {min(trials):,} to {max(trials):,} trials.")
        return [*sentences, *self.run.shortfall]

    def details(self) -> dict[str, Any]:
        return {"over": {name: list(keys) for name, keys in self.over.items()}, "partial": self.partial}

    @property
    def saved_name(self) -> str:
        return f"sweep of {listed(self.over)}"


def swept(cells: Cells, *, is_casualty_table: bool = False) -> Sweep:
    """Run the whole grid, or as much as there is time for before Ctrl-C."""
    try:
        cells.fill(cells.grid())
    except KeyboardInterrupt:
        if not cells.results:
            raise
        progress.say(f"Stopped. The sweep is partial, with {len(cells.found):,} of its cells.")
    return Sweep(cells, is_casualty_table=is_casualty_table)


@question(
    over=arguments.Ranges(
        "a number to sweep, and its values: 2..8, 1,2,3 or 1..3:0.5",
        missing="There is nothing to sweep. Name a number and its values, as in --over skill=2..8.",
    ),
    measure=arguments.Measures(several=True),
)
def sweep(
    rule: Rule | str,
    over: Over,
    measure: Measures = None,
    **run: Unpack[RunOptions],
) -> Callable[[], Sweep]:
    """The odds for every combination of some numbers' values. Ctrl-C gives back the cells that were finished.

    Args:
        rule: A rule, a rule's name, or dice notation.
        over: Each number's values, as in {"skill": range(2, 9), "flip": "1..3:0.5"}. A name alone gets a usual range.
        measure: An outcome or an expression, or a list of them. By default, the rule's usual one.
        method, trials, seed, threads, precision: As for `odds`, and for each cell.
        executor: A concurrent.futures executor or a Dask client, to share out the cells.

    Returns:
        A Sweep.

    Example:
        >>> found = bo.sweep("d6 + bonus", {"bonus": "0..2"})
        >>> found.frame["mean"].tolist()
        [3.5, 4.5, 5.5]
    """
    rule = as_rule(rule)
    cells = Cells(rule, axes_of(rule, named(over, "over")), measures_of(measure, rule), Runner.asked(**run))
    return lambda: swept(cells)
