"""A cell of a table as a number: "Reds.models" is in the row called Reds, and "spacing" in the first formation.

A cell has no home but its table. Reading one looks into the table's entries, and setting one gives new entries.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, listed, shown, suggestion
from blastodds.kernels.geometry import drawings
from blastodds.kernels.geometry.drawings import Drawing
from blastodds.kernels.geometry.formations import SHAPES, Formation
from blastodds.kernels.inputs import values
from blastodds.kernels.model.declarations import Declared, Missing
from blastodds.kernels.model.kinds.base import Context
from blastodds.kernels.model.kinds.rows import RowsKind
from blastodds.kernels.model.kinds.simple import ChoiceKind, LengthKind, WholeKind
from blastodds.kernels.model.numbers import Field

_Choice: Any = values.Choice
_Shape = _Choice("_Shape", {shape.upper(): code for code, shape in enumerate(SHAPES)}, module=__name__)
SPACING = Field(LengthKind(), Declared(note="Between the centres of neighbours", low=0))
_OF_FORMATION = {
    "spacing": SPACING,
    "gap": Field(SPACING.kind, Declared(note="Between the bases of neighbours", low=0)),
    "formation": Field(ChoiceKind(_Shape), Declared(note="The shape that the figures stand in")),
    "count": Field(WholeKind(), Declared(note="Figures in the formation", low=1, high=limits.ROWS)),
    "wide": Field(WholeKind(), Declared(note="Figures in a full rank", low=1, high=limits.ROWS)),
}
APART = {"spacing": "centre to centre", "gap": "between bases"}  # the two ways to measure a formation
BARE = *APART, "formation"  # those that need no row's name

Entries = Sequence[Any]  # of a table: formations, drawings and dicts of cells


class RowTable(NamedTuple):
    kind: RowsKind
    entries: Entries

    def field(self, column: str) -> Field | None:
        if column in self.kind.columns:
            return None if column == "name" else self.kind.columns[column]
        return _OF_FORMATION.get(column) if "x" in self.kind.columns else None

    def rows(self) -> Iterator[tuple[str, int, Mapping[str, Any]]]:
        """Each row that has a name, with the place of its entry and the cells that were given."""
        for place, entry in enumerate(self.entries):
            for cells in entry.cells() if isinstance(entry, Drawing) else [_given(entry)]:
                if cells.get("name"):
                    yield str(cells["name"]), place, cells


class Cell(NamedTuple):
    """`places` are the entries that hold it, as several rows may share a name. An empty cell's value is Missing."""

    table: str
    row: str
    column: str
    field: Field
    places: tuple[int, ...]
    value: Any


def _given(entry: Any) -> Mapping[str, Any]:
    if not isinstance(entry, Formation):
        return entry  # type: ignore[no-any-return]
    own = {name: getattr(entry, name) for name in ("x", "y", "count", "wide")} | entry.apart
    return {**own, "formation": _Shape[entry.shape.upper()], **entry.columns}


def _split(name: str) -> tuple[str, str]:
    row, _, column = name.rpartition(".")
    return row.strip(), values.tidy(column).replace(" ", "_")


class Tables:
    """A variant's tables of rows by name. `figures` is the one that stands on the board, or nothing."""

    def __init__(self, tables: Mapping[str, RowTable], figures: str) -> None:
        self.by_name = tables
        self.figures = figures if figures in tables and "x" in tables[figures].kind.columns else ""

    def names(self) -> Iterator[str]:
        """The name of every cell."""
        yield from BARE if self.figures else ()
        for table in self.by_name.values():
            for row, _, cells in table.rows():
                columns = dict.fromkeys([*table.kind.columns, *(name for name in _OF_FORMATION if name in cells)])
                yield from (f"{row}.{column}" for column in columns if table.field(column))

    def field(self, name: str) -> Field | None:
        """How the cell's value is read, even if its row is yet to come with another table."""
        if cells := self._matches(name):
            return cells[0].field
        row, column = _split(name)
        return next(filter(None, (table.field(column) for table in self.by_name.values() if row)), None)

    def get(self, name: str) -> Cell | None:
        cells = self._matches(name)
        return cells[0] if len(cells) == 1 else None

    def _matches(self, name: str) -> list[Cell]:
        """More than one where rows of one name are in two tables, or differ in that cell."""
        if name in BARE and self.figures:
            entries = self.by_name[self.figures].entries
            places = tuple(place for place, entry in enumerate(entries) if isinstance(entry, Formation))[:1]
            value = _given(entries[places[0]]).get(name, Missing) if places else Missing
            return [Cell(self.figures, "", name, _OF_FORMATION[name], places, value)]
        (wanted, column), found = _split(name), list[Cell]()
        for title, table in self.by_name.items() if wanted else ():
            if field := table.field(column):
                rows = [one for one in table.rows() if column in table.kind.columns or "formation" in one[2]]
                named = [one for one in rows if wanted in (one[0], f"{title}.{one[0]}")]
                named = named or [one for one in rows if values.tidy(one[0]) == values.tidy(wanted)]
                places = tuple(dict.fromkeys(place for _, place, _ in named))
                held = {repr(cell): cell for _, _, cells in named for cell in [cells.get(column, Missing)]}
                found += [Cell(title, named[0][0], column, field, places, value) for value in held.values()]
        return found

    def why_not(self, name: str) -> str:
        """What is wrong with the name of a cell, if it looks like one."""
        row, column = _split(name)
        if cells := self._matches(name):
            if len(tables := list(dict.fromkeys(cell.table for cell in cells))) > 1:
                return f'{shown(row)} is a row of {listed(tables)}. Say which, as in "{tables[0]}.{name}".'
            return f"Several rows are called {shown(row)}, and their {column} differs. Give each its own name."
        rows = {values.tidy(own): own for table in self.by_name.values() for own, _, _ in table.rows()}
        if not row or not self.by_name:
            return ""
        if not rows:
            return f'No row of {listed(self.by_name, "or")} has a name. Give it one, in a column "name".'
        if (own := rows.get(values.tidy(row))) is None:
            return f"There is no row called {shown(row)}. {suggestion(row, rows.values())}"
        columns = dict.fromkeys(column for name in self.names() for of, column in [_split(name)] if of == own)
        return f"{own} has no column {shown(column)}. {suggestion(column, columns)}"

    def edited(self, cell: Cell, value: Any, unit: str) -> tuple[Any, ...]:
        """The entries of the cell's table, with this value in it."""
        table = self.by_name[cell.table]
        entries = list(table.entries if cell.places else _as_formation(table.entries, cell.column))
        for place in cell.places or (0,):
            entry = entries[place]
            if isinstance(entry, Drawing):
                text = drawings.with_column(entry, cell.row, cell.column, cell.field.kind.plain(value))
                (entries[place],) = table.kind.read(text, Context(cell.table, unit))
            elif not isinstance(entry, Formation):
                entries[place] = entry | {cell.column: value}
            elif cell.field is not _OF_FORMATION.get(cell.column) and cell.column not in ("x", "y"):
                entries[place] = replace(entry, columns={**entry.columns, cell.column: value})
            elif cell.column == "formation":
                entries[place] = replace(entry, shape=value.word)
            else:
                cleared: dict[str, Any] = dict.fromkeys(APART if cell.column in APART else ())
                entries[place] = replace(entry, **cleared | {cell.column: value})
        return tuple(entries)


def _as_formation(entries: Entries, column: str) -> Entries:
    """Plain listed figures can be given a formation, but have no spacing until then."""
    if any(isinstance(entry, Drawing) for entry in entries):
        raise RuleError(f"{column} cannot be set, as the figures are drawn. Change the drawing's scale.")
    if column != "formation" or not entries or any(entry.keys() - {"x", "y", "_where"} for entry in entries):
        raise RuleError(
            f"{column} cannot be set, as the figures are listed one by one. Give them as a formation, "
            "such as { ranks = 10, spacing = 1.5 }."
        )
    return [Formation("line", len(entries))]
