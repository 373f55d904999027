"""The values that a search settled on, with the others that a designer should see beside them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from blastodds.analysis.questions.sweep.entry import entry_of
from blastodds.analysis.questions.sweep.names import (
    axis_label,
    cell_figures,
    circumstances,
    figure_at,
    option_clause,
    range_words,
    value_words,
)
from blastodds.analysis.questions.sweep.sweep import Sweep
from blastodds.analysis.results.answer import Answer, StudyEntry
from blastodds.analysis.results.as_json import described, plain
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
from blastodds.kernels.version import VERSION

if TYPE_CHECKING:
    import pandas as pd

_NAMED = 3  # ties, in a verdict
TO_MATCH = "To match"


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


class Solution(Answer):
    """`best` has the values found, `rule` is the variant that uses them, and `estimate` is what it gives.

    `reached` is false if the target is out of reach, or no aim point is safe enough; `best` is then the nearest miss.
    """

    def __init__(
        self,
        cells: Cells,
        findings: Findings,
        asked: tuple[str, dict[str, Any]],
        target: float | Estimate | None = None,
        crossings: Sequence[tuple[Key, Key]] = (),
        matched: Rule | None = None,
    ) -> None:
        self.cells, self.findings, self.asked, self.matched = cells, findings, asked, matched
        self.sweep, self.run = Sweep(cells), findings.shown[findings.best].run
        self.measure: Measure = cells.measures[0]
        self.result, self.reached = findings.shown[findings.best], findings.reached
        self.best, self.rule = cells.numbers(findings.best), self.result.rule
        self.target, self.crossings = target, list(crossings)
        self.estimate, *risk = map(self.result.mean, cells.measures)
        self.risk = risk[0] if risk else None
        self.neighbours, self.ties = (
            [self._option(cell) for cell in of] for of in (findings.neighbours, findings.ties)
        )

    @property
    def varied(self) -> list[str]:
        return list(self.best)

    @property
    def heading(self) -> str:
        return "The best aim" if self.asked[0] == "best_aim" else f"A search for the right {listed(self._labels)}"

    @property
    def _labels(self) -> list[str]:
        return [axis_label(self.cells, axis) for axis in self.cells.axes]

    def study_entry(self) -> StudyEntry:
        key, given = self.asked
        given = given | {"measure": self.measure.text if key == "best_aim" else None}
        if self.matched is None:
            return entry_of(self.cells, self.run, [self.measure], key, given)
        entry = entry_of(self.cells, self.run, [self.measure], key, given | {"target": None, "match": TO_MATCH})
        own = {TO_MATCH: Measure.read(given["target"][1])} if isinstance(given["target"], tuple) else {}
        return replace(entry, rules={**entry.rules, TO_MATCH: self.matched}, own=own)

    def record(self) -> dict[str, Any]:
        return super().record() | ({"matched": described(self.matched)} if self.matched else {})

    def _option(self, cell: Cell) -> Option:
        result = self.findings.shown.get(cell)
        estimate = result.mean(self.measure) if result else self.cells.estimate(cell)
        return Option(self.cells.numbers(cell), estimate, cell in self.findings.ties)

    @property
    def sentences(self) -> list[str]:
        return [*self.findings.sentences, *self.run.shortfall]

    def named_figures(self) -> list[NamedFigure]:
        """The best, the target, and the others that are shown. Each needs the question's own name."""
        cells, section = self.cells, {SECTION: [self.asked[0], "best"]}
        figures = [figure_at(cells, self.findings.best, self.result, one, section) for one in cells.measures]
        if (target := self.target) is not None:
            if not isinstance(target, Estimate):
                target = Estimate.exact(
                    Fraction(str(target)), is_chance=self.estimate.is_chance, unit=self.estimate.unit
                )
            figures.append(NamedFigure(target, {**section, "what": ["target"]}, frozenset({SECTION})))
        shown = cell_figures(cells, self.findings.shown, self.asked[0])
        return figures + [replace(figure, optional=figure.optional - {SECTION}) for figure in shown]

    def _remarks(self) -> list[str]:
        return self.cells.remarks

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
        header = [*map(meaning.capital, self._labels), *(meaning.heading(one, cells.rule) for one in cells.measures)]
        rows: list[list[Any]] = []
        for cell, result, note in found:
            each = zip(cells.axes, cell, strict=True)
            values = [meaning.capital(option_clause(cells, *one)) or value_words(cells, *one) for one in each]
            rows.append([*values, *map(result.mean, cells.measures), note])
        tried = f"{len(cells.found):,} tried: {range_words(cells)}."
        if self.method != "exact":
            tried += " These were then run again with fresh dice, so that luck in the search does not flatter them."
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

    @property
    def frame(self) -> "pd.DataFrame":
        """The best and those near it: a row for each, with its mean and interval."""
        import pandas as pd

        from blastodds.analysis.results.frames import spread_out

        rows = []
        for cell, result, _ in self._rows():
            figures = spread_out(dict(zip(("mean", "risk"), map(result.mean, self.cells.measures), strict=False)))
            figures |= {"best": cell == self.findings.best, "tied": cell in self.findings.ties}
            numbers = self.cells.numbers(cell).items()
            rows.append({f"{name}_number" if name in figures else name: key for name, key in numbers} | figures)
        return pd.DataFrame(rows)

    def to_dict(self) -> dict[str, Any]:
        figures = [
            {"measure": measure.text, "label": str(measure), "variant": self.cells.words(cell)}
            | {"numbers": self.cells.numbers(cell), **plain(result.mean(measure), "mean")}
            for cell, result, _ in self._rows()
            for measure in self.cells.measures
        ]
        return {
            "version": VERSION,
            **described(self.rule),
            **self.run.saved,
            "verdict": self.verdict,
            "best": self.best,
            "estimate": plain(self.estimate),
            **({"risk": plain(self.risk)} if self.risk else {}),
            "target": None if self.target is None else float(self.target),
            "reached": self.reached,
            "neighbours": [option.numbers for option in self.neighbours],
            "ties": [option.numbers for option in self.ties],
            "crossings": [list(ends) for ends in self.crossings],
            "figures": figures,
        }


def ties_in_words(cells: Cells, ties: Sequence[Cell]) -> list[str]:
    """A sentence, if there are any."""
    if not ties:
        return []
    if len(ties) > _NAMED or (len(ties) > 1 and len(cells.axes) > 1):
        where = f"with {len(ties):,} other settings, such as {circumstances(cells, ties[0])}"
    else:
        where = listed((circumstances(cells, cell) for cell in ties), "or")
    return [f"It is just as good {where}." if cells.method == "exact" else f"Within the noise, it is as good {where}."]
