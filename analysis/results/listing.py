"""A small table for people to read. Every output format prints these, so they cannot disagree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from blastodds.analysis.stats.estimate import Estimate

Cell = str | int | float | Estimate | None


class Kind(Enum):
    """What a table's rows are, which decides the ones to keep when it must be cut."""

    RANKED = auto()  # the first rows matter most
    GRID = auto()  # rows and columns run through ranges of numbers, so an even sample shows the shape
    UNORDERED = auto()  # rows are rivals, so the highest and the lowest matter most


@dataclass(frozen=True)
class Listing:
    """Text cells may be a user's own words, and must stay text in every format.

    `continued` is true if it holds further columns of the table before it, whose title it shares. `vital` has the
    places of any rows that a cut must keep.
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    kind: Kind = Kind.RANKED
    continued: bool = False
    vital: Sequence[int] = ()

    @property
    def figures(self) -> list[Estimate]:
        return [cell for row in self.rows for cell in row if isinstance(cell, Estimate)]

    def with_figures(self, shown: Callable[[Estimate], Cell]) -> "Listing":
        """The same with each figure as it is to be shown."""
        rows = [[shown(cell) if isinstance(cell, Estimate) else cell for cell in row] for row in self.rows]
        return replace(self, rows=rows)

    def trimmed(self) -> "Listing":
        """The same without its empty columns."""
        kept = [
            k for k in range(len(self.header)) if not self.rows or any(row[k] not in ("", None) for row in self.rows)
        ]
        return replace(self, header=[self.header[k] for k in kept], rows=[[row[k] for k in kept] for row in self.rows])
