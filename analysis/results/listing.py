"""A small table for people to read. Every output format prints these, so they cannot disagree."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from blastodds.analysis.stats.estimate import Estimate

Cell = str | int | float | Estimate | None


class Code(str):
    """A cell that is a name as it is typed, which a PDF sets as code."""


class Badge(str):
    """A cell that a PDF makes stand out."""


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

    @property
    def columns(self) -> list[list[Cell]]:
        return [[row[k] for row in self.rows] for k in range(len(self.header))]

    @property
    def figure_columns(self) -> list[int]:
        """The places of the columns that hold any estimate."""
        return [k for k, cells in enumerate(self.columns) if any(isinstance(cell, Estimate) for cell in cells)]

    def with_intervals(self, joint: str, end_of: Callable[[Estimate, str], Cell] = getattr) -> "Listing":
        """Each column of simulated figures is followed by their "low" and "high" ends, under headings so joined."""
        header, columns = [], []
        for name, cells in zip(self.header, self.columns, strict=True):
            figures = [cell if isinstance(cell, Estimate) and not cell.is_missing else None for cell in cells]
            ends = ("low", "high") if any(one.margin > 0 for one in figures if one) else ()
            header += [name, *(name + joint + end for end in ends)]
            columns += [cells, *([one and end_of(one, end) for one in figures] for end in ends)]
        return replace(self, header=header, rows=list(zip(*columns, strict=True)))

    def with_figures(self, shown: Callable[[Estimate], Cell]) -> "Listing":
        """The same with each figure as it is to be shown."""
        rows = [[shown(cell) if isinstance(cell, Estimate) else cell for cell in row] for row in self.rows]
        return replace(self, rows=rows)

    def trimmed(self) -> "Listing":
        """The same without its empty columns."""
        kept = [k for k, cells in enumerate(self.columns) if any(cell not in ("", None) for cell in cells)]
        return self.only(kept) if self.rows else self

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
