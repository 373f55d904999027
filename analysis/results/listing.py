"""A small table for people to read. Every output format prints these, so they cannot disagree."""

import math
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

    `vital` has the places of any rows that a cut must keep. The first `labels` columns name a row. Of the others, up
    to `across` are printed side by side, if that is set, and each `group` of them stays together.
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    kind: Kind = Kind.RANKED
    vital: Sequence[int] = ()
    labels: int = 1
    across: int = 0
    group: int = 1

    @property
    def figures(self) -> list[Estimate]:
        return [cell for row in self.rows for cell in row if isinstance(cell, Estimate)]

    def with_figures(self, shown: Callable[[Estimate], Cell]) -> "Listing":
        """The same with each figure as it is to be shown."""
        rows = [[shown(cell) if isinstance(cell, Estimate) else cell for cell in row] for row in self.rows]
        return replace(self, rows=rows)

    def trimmed(self) -> "Listing":
        """The same without its empty columns."""
        columns = enumerate(zip(*self.rows, strict=True))
        return self.only([k for k, cells in columns if any(c not in ("", None) for c in cells)]) if self.rows else self

    def only(self, columns: Sequence[int]) -> "Listing":
        rows = [[row[k] for k in columns] for row in self.rows]
        return replace(self, header=[self.header[k] for k in columns], rows=rows)

    def blocks(self) -> list["Listing"]:
        """As it is printed: in parts of about equal width, which each have the labels. The last has the note."""
        rest = range(self.labels, len(self.header))
        if not 0 < self.across < len(rest):
            return [self]
        groups = len(rest) // self.group
        width = self.group * math.ceil(groups / math.ceil(groups / max(self.across // self.group, 1)))
        found = []
        for first in range(0, len(rest), width):
            title = f"{self.title} (continued)" if first and self.title else self.title
            block = self.only([*range(self.labels), *rest[first : first + width]])
            found.append(replace(block, title=title, note="" if rest[first + width :] else self.note))
        return found
