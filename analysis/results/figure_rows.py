"""The one long table of an answer's figures, from which its frame, its JSON, its CSV and their names all come."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from blastodds.analysis.results import frames
from blastodds.analysis.results.as_json import plain
from blastodds.analysis.results.listing import Cell, Listing
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure

if TYPE_CHECKING:
    from blastodds.analysis.results.odds import Result


@dataclass(frozen=True)
class FigureRow:
    """One figure. Its measure's label and its `variant` name it in a saved result, so they must not be reworded.

    `keys` are the columns that say which case it is, and `notes` any that follow it. `source` is the trials that it was
    read from. One that is `aside` is saved, but is of another kind than the rest, and so is left out of their table.
    """

    measure: Measure
    mean: Estimate | None
    variant: str = ""
    keys: Mapping[str, Any] = field(default_factory=dict)
    difference: Estimate | None = None
    notes: Mapping[str, Any] = field(default_factory=dict)
    source: "tuple[Result, Measure] | None" = None
    aside: bool = False

    def saved(self) -> dict[str, Any]:
        about = {"measure": self.measure.text, "label": str(self.measure), "variant": self.variant}
        about |= {"of": self.source[1].text} if self.source else {}
        figures = {} if self.mean is None else plain(self.mean, "mean")
        is_chance = any(one.is_chance for one in (self.mean, self.difference) if one is not None)
        notes = {name: None if note != note else note for name, note in self.notes.items() if note != ""}  # no NaN
        gap = self.difference and plain(self.difference)
        return about | {"numbers": dict(self.keys), **figures, "is_chance": is_chance, "difference": gap, **notes}


def as_frame(rows: Sequence[FigureRow]) -> frames.Frame:
    """A number that has the name of another column gets `_number` after it."""
    has_gaps = any(row.difference is not None for row in rows)

    def cells(row: FigureRow) -> dict[str, Any]:
        gap = row.difference or Estimate.missing("")
        figures: dict[str, Any] = {"difference": gap.value, "low": gap.low, "high": gap.high}
        if row.mean is not None:
            figures = frames.spread_out({"mean": row.mean} | ({"difference": gap} if has_gaps else {}))
        figures |= {"within_noise": gap.within_noise} if has_gaps else {}
        named = {"measure": row.measure.label or row.measure.text} | ({} if row.keys else {"variant": row.variant})
        rest = {**named, **figures, **row.notes}
        return {f"{name}_number" if name in rest else name: key for name, key in row.keys.items()} | rest

    frame = frames.of_records(map(cells, rows))
    return frame.astype({"trials": "Int64"}) if "trials" in frame else frame


def lines_of(rows: Iterable[FigureRow]) -> list[tuple[Cell, ...]]:
    """Each row's measure, variant, mean and difference, and whether that may be nothing."""
    return [
        (one.measure.heading, one.variant, one.mean, gap, "within the noise" if gap and gap.within_noise else "")
        for one in rows
        for gap in [one.difference]
    ]


def as_listing(rows: Iterable[FigureRow]) -> Listing:
    """A row for each figure, for a spreadsheet."""
    return Listing("", ("Measure", "Variant", "Average or chance", "Difference", "Note"), lines_of(rows)).trimmed()
