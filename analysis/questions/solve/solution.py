"""The values that a search settled on, with the others that a designer should see beside them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from blastodds.analysis.questions.sweep import names
from blastodds.analysis.questions.sweep.grid_answer import GridAnswer
from blastodds.analysis.questions.sweep.sweep import Sweep
from blastodds.analysis.results.as_json import described, plain
from blastodds.analysis.results.figure_rows import FigureRow
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.results.wording.figures import SECTION, NamedFigure
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.axis import Key
from blastodds.analysis.vary.grid import Cell, Cells
from blastodds.kernels.errors import listed
from blastodds.kernels.rule import Rule

_NAMED = 3  # ties, in a verdict


class Option(NamedTuple):
    """Values that were tried, and what they gave. `tied` means that they cannot be told from the best."""

    numbers: dict[str, Key]
    estimate: Estimate
    tied: bool


@dataclass(frozen=True)
class Findings:
    """`shown` has the results to print, by the run that was asked for. A tie may be missing from it, if many tie."""

    best: Cell
    shown: Mapping[Cell, Result]
    neighbours: Sequence[Cell]
    ties: Sequence[Cell]
    reached: bool
    sentences: Sequence[str]


class Solution(GridAnswer):
    """`best` has the values found, `rule` is the variant that uses them, and `estimate` is what it gives.

    `reached` is false if the target is out of reach, or no aim point is safe enough; `best` is then the nearest miss.
    """

    def __init__(
        self,
        cells: Cells,
        findings: Findings,
        read: Mapping[str, Any],
        target: float | Estimate | None = None,
        crossings: Sequence[tuple[Key, Key]] = (),
        matched: Rule | None = None,
    ) -> None:
        super().__init__(cells)
        self.findings, self.matched, self.as_read = findings, matched, read
        self.result, self.reached = findings.shown[findings.best], findings.reached
        self.sweep, self.run = Sweep(cells), self.result.run
        self.best, self.rule = cells.numbers(findings.best), self.result.rule
        self.target, self.crossings = target, list(crossings)
        self.estimate, *risk = map(self.result.mean, cells.measures)
        self.risk = risk[0] if risk else None
        self.neighbours, self.ties = (list(map(self._option, some)) for some in (findings.neighbours, findings.ties))

    @property
    def heading(self) -> str:
        return "The best aim" if self.target is None else f"A search for the right {listed(self.labels)}"

    def heading_of(self, measure: Measure) -> str:
        return meaning.heading(measure, self.cells.rule)  # and not by the variant that it was to match

    def _option(self, cell: Cell) -> Option:
        estimate = self.cells.mean(self.findings.shown.get(cell) or self.cells.found[cell], self.measure)
        return Option(self.cells.numbers(cell), estimate, cell in self.findings.ties)

    @property
    def sentences(self) -> list[str]:
        first, *rest = self.findings.sentences
        return [meaning.headed(f"{self.heading_of(self.measure)}:", first), *rest, *self.run.shortfall]

    def named_figures(self) -> list[NamedFigure]:
        """The best, the target, and the others that are shown. Each needs the question's own name."""
        cells, key = self.cells, "best_aim" if self.target is None else "solve"
        section = {SECTION: [key, "best"]}
        figures = [names.figure_at(cells, self.findings.best, self.result, one, section) for one in cells.measures]
        if (target := self.target) is not None:
            if not isinstance(target, Estimate):
                like = self.estimate
                target = Estimate.exact(Fraction(str(target)), is_chance=like.is_chance, unit=like.unit)
            figures.append(NamedFigure(target, {**section, "what": ["target"]}, frozenset({SECTION})))
        shown = names.cell_figures(cells, self.findings.shown, key)
        return figures + [replace(figure, optional=figure.optional - {SECTION}) for figure in shown]

    @property
    def rules(self) -> dict[str, Rule]:
        best = {self.cells.words(self.findings.best): self.rule}
        return best if self.matched is None else best | {"to match": self.matched}

    def _rows(self) -> list[tuple[Cell, Result, str]]:
        def place(cell: Cell) -> list[Any]:
            each = zip(self.cells.axes, cell, strict=True)
            return [key if axis.is_ordered else axis.keys.index(key) for axis, key in each]

        found, tie = self.findings, "as good" if self.method == "exact" else "cannot be told apart"
        notes = dict.fromkeys(found.ties, tie) | {found.best: "best" if found.reached else "nearest"}
        return [(cell, found.shown[cell], notes.get(cell, "")) for cell in sorted(found.shown, key=place)]

    def listings(self) -> list[Listing]:
        cells, found = self.cells, self._rows()
        header = [*map(meaning.capital, self.labels), *map(self.heading_of, cells.measures)]
        rows: list[list[Any]] = [
            [*names.row_labels(self.axes, cell), *map(one.mean, self.measures), note] for cell, one, note in found
        ]
        tried = f"{len(cells.found):,} tried: {names.range_words(cells)}."
        best = [place for place, row in enumerate(found) if row[0] == self.findings.best]
        return [Listing("The best, and those near it", [*header, "Note"], rows, tried, vital=best)]

    def csv_listing(self) -> Listing:
        """Its columns have the numbers' own names, as a sweep's do."""
        (table,), cells = self.listings(), self.cells
        rows = [
            [table.title, *(axis.label(key) for axis, key in zip(cells.axes, cell, strict=True)), *row[len(cell) :]]
            for (cell, *_), row in zip(self._rows(), table.rows, strict=True)
        ]
        return Listing("", ["Table", *self.best, *map(cells.heading, cells.measures), "Note"], rows).trimmed()

    def rows(self) -> list[FigureRow]:
        """The best and those near it."""
        best, ties = self.findings.best, self.findings.ties
        each = (
            self.cell_rows(cell, one, {"best": cell == best, "tied": cell in ties}) for cell, one, _ in self._rows()
        )
        return [row for rows in each for row in rows]

    @property
    def saved_name(self) -> str:
        return f"search for {listed(self.best)}"

    def details(self) -> dict[str, Any]:
        return {
            "best": self.best,
            "estimate": plain(self.estimate),
            **({"risk": plain(self.risk)} if self.risk else {}),
            "target": None if self.target is None else float(self.target),
            "reached": self.reached,
            "neighbours": [option.numbers for option in self.neighbours],
            "ties": [option.numbers for option in self.ties],
            "crossings": [list(ends) for ends in self.crossings],
            **({"matched": described(self.matched)} if self.matched else {}),
        }


def ties_in_words(cells: Cells, ties: Sequence[Cell]) -> list[str]:
    """A sentence, if there are any."""
    if not ties:
        return []
    if len(ties) > _NAMED or (len(ties) > 1 and len(cells.axes) > 1):
        where = f"with {len(ties):,} other settings, such as {names.circumstances(cells, ties[0])}"
    else:
        where = listed((names.circumstances(cells, cell) for cell in ties), "or")
    return [f"It is just as good {where}." if cells.method == "exact" else f"Within the noise, it is as good {where}."]
