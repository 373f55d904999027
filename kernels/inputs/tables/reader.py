"""Reads tables as people save them: from CSV, xlsx, pasted text or Python data."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from blastodds.kernels.errors import RuleError, listed, shown, suggestion
from blastodds.kernels.inputs.tables import spare_columns
from blastodds.kernels.inputs.tables.asides import refuse_totals, says_total, without_footnotes
from blastodds.kernels.inputs.tables.cells import (
    BadCell,
    Grid,
    Row,
    check_length,
    decimal_mark,
    is_number,
    may_be_thousandths,
    refuse_bad,
    rows_are,
    small_percentages,
    split_unit,
    value,
)
from blastodds.kernels.inputs.tables.headings import Columns
from blastodds.kernels.inputs.tables.sources import digests, grids, names_file, one_sheet, path_of, titled
from blastodds.kernels.inputs.tables.text import lined_up
from blastodds.kernels.inputs.values import heads_notes

__all__ = ["Columns", "Line", "Sheet", "names_file", "path_of", "read"]

_NO_HEADING = re.compile(r"#|index|Unnamed: \d+")
_HASH_NAME = re.compile(r"# ?(?:\d+[a-z]?|[a-z]\d*|[ivx]+)", re.IGNORECASE)


class Line(NamedTuple):
    """A row's non-empty cells by column name, and where the user will find it: "squad.csv, row 4"."""

    where: str
    cells: dict[str, object]
    spare: dict[str, object]  # by heading, those that were passed over, empty or not


@dataclass(frozen=True)
class Sheet:
    """A table with headings, as it was read."""

    name: str
    where: str  # the place of the headings
    lines: list[Line]
    columns: Mapping[str, str]  # each column's heading
    spare: list[str]  # the headings that were passed over
    files: dict[str, str]  # its file's hash
    notes: tuple[str, ...]
    is_settled: bool  # it is no list from elsewhere, but Python data or a workbook that we wrote

    @property
    def remarks(self) -> tuple[str, ...]:
        """Sentences about how it was read, which a result must repeat."""
        were = f"{spare_columns.the_columns(self.spare)} {'were' if len(self.spare) > 1 else 'was'}"
        return (*self.notes, f"In {self.name}, {were} passed over.") if self.spare else self.notes

    @property
    def unread_figures(self) -> list[str]:
        """The spare headings whose numbers or rolls differ between rows, and so may be what sets the rows apart."""
        return [one for one in self.spare if spare_columns.has_figures(one, [line.spare[one] for line in self.lines])]


def read(
    source: object,
    known: Columns,
    *,
    name: str,
    wholes: Collection[str] = (),
    optional: Collection[str] = (),
    allows_spare: bool = False,
) -> Sheet:
    """A table that has some of the `known` columns. Of several sheets, one called `name` is taken.

    `name` is also what errors call a source that is not a file. In the columns that are `wholes`, 1,300 is no decimal.
    With `allows_spare` an unknown heading is passed over, unless it may be a misspelt column that is not `optional`.
    """
    grid, header = _find_header(source, name, known)
    rows = grid.rows()
    above, below = rows[: rows.index(header)], rows[rows.index(header) + 1 :]
    headings = header.cells if header.spans is None else [None, *header.cells]
    columns, unread = _name_columns(headings, known, grid.where(header), allows_spare)
    names_at = next((at for at, column in columns.items() if column == "name"), None)
    below, remarks = _with_hashed_names(grid, header, [row for row in below if row.cells != header.cells], names_at)
    if header.number:
        below, footnotes = without_footnotes(grid, below)
        remarks += footnotes
    remarks = [*grid.remarks(below), *remarks]
    check_length(grid.name, len(below))
    _check_layout(grid, above, header, below)
    if header.spans is not None:
        below = [Row(row.number, lined_up(row, header, grid.where(row))) for row in below]
    refuse_totals(grid, below, columns.keys() - {names_at})
    below = [row.unmerged(columns) if row.filled[1:] or not allows_spare else row for row in below]

    passed_over = {*unread, _numbering_column(below, columns)}
    mark = decimal_mark(cell for row in below for at, cell in enumerate(row.cells) if at != names_at)
    units = {at: known.unit(headings[at]) for at in columns}
    under = {at: [row.at(at) for row in below] for at in columns}
    whole = {at for at in columns if columns[at] in wholes and not may_be_thousandths(under[at])}
    remarks += [
        f"In {grid.name}, {column} is in percent, so 0.25 there is read as 0.25%, and not as 25%."
        for at, column in columns.items()
        if units[at] == "%" and small_percentages(under[at])
    ]

    def read_cell(cell: object, at: int, where: str) -> object:
        if at not in columns:
            raise _no_heading(cell, at, max(columns), where)
        if at == names_at and not isinstance(cell, BadCell):
            return cell
        return value(cell, f"{where}: {columns[at]}", unit=units[at], mark=mark, whole=at in whole)

    spare = {one: at for at, one in unread.items() if not (heads_notes(one) or _NO_HEADING.fullmatch(one))}
    lines = []
    for row in below:
        where = grid.where(row)
        if cells := {at: read_cell(row.cells[at], at, where) for at in row.places if at not in passed_over}:
            others = {heading: row.at(at) for heading, at in spare.items()}
            lines.append(Line(where, {columns[at]: cell for at, cell in cells.items()}, others))
    absent = [column for column in known.names if column not in (*columns.values(), *optional)]
    spare_columns.refuse_misspelt([one for one in spare if not known.is_told(one)], absent, grid.where(header))
    is_settled = header.is_ours or isinstance(source, list | tuple | Mapping)
    headed = {column: str(headings[at]) for at, column in columns.items()}
    return Sheet(grid.name, grid.where(header), lines, headed, list(spare), digests(source), tuple(remarks), is_settled)


def _check_layout(grid: Grid, above: list[Row], header: Row, below: list[Row]) -> None:
    if not below and header.number:
        raise RuleError(f"{grid.name} has headings but no rows. Add them, or write [] for none.")
    for row in above:
        if _looks_like_data(row, header):
            raise RuleError(
                f"{grid.where(row)} is above the headings in row {header.number}. "
                "Move it below them, or start it with # if it is a note."
            )


def _with_hashed_names(grid: Grid, header: Row, below: list[Row], names_at: int | None) -> tuple[list[Row], list[str]]:
    """The rows, with those whose name is like "#A" or "# 2"; and a remark on any other # row that looks like data.

    "#Gunner" is a name only among other such names, as it is also how a row is commented out.
    """
    names, left_out = [], []
    uses_hashes = any(_HASH_NAME.fullmatch(str(row.filled[0])) for row in [*below, *grid.comments] if row.filled[1:])
    for row in grid.comments:
        first, *rest = row.filled
        if row.number < header.number or not str(first).startswith("#") or not _looks_like_data(row, header):
            continue
        if row.places[0] + (header.spans is not None) != names_at:
            left_out.append(row)
        elif (
            not below
            or _HASH_NAME.fullmatch(str(first))
            or (first == "#" and is_number(rest[0]))
            or (uses_hashes and str(first)[1:2].isalpha())
        ):
            names.append(row)
        elif not says_total(row):
            left_out.append(row)
    remarks = [f"In {grid.name}, {rows_are(left_out)} left out, as # starts a comment."] if left_out else []
    return sorted([*below, *names], key=lambda row: row.number), remarks


def _find_header(source: object, name: str, known: Columns) -> tuple[Grid, Row]:
    """The grid and row that name the most columns. Failing any, the likeliest, so that an error can quote it."""

    def matches(row: Row) -> int:
        return len(set(known.of([cell for cell in row.filled if isinstance(cell, str)])) - {None})

    found = grids(source, name)
    found = titled(found, name) or found
    candidates = [(grid, grid.head[0] if grid.head[0].number == 0 else max(grid.head, key=matches)) for grid in found]
    grid, header = max(candidates, key=lambda pair: (matches(pair[1]), _is_only_headings(pair[1], known)))
    if best := matches(header):
        one_sheet([grid for grid, header in candidates if matches(header) >= min(best, 2)], source)
        return grid, header
    grid = max((grid for grid, _ in candidates), key=lambda grid: len(grid.head[-1].filled))
    header = next(row for row in grid.head if row.number == 0 or len(row.filled) >= len(grid.head[-1].filled))
    if any(map(is_number, header.filled)):
        raise RuleError(
            f"{grid.name} has no headings. Add a first row that names its columns: {listed(known.names, 'or')}."
        )
    return grid, header


def _is_only_headings(row: Row, known: Columns) -> bool:
    """Settles a tie between splits: a lone heading is better read with commas than as aligned with spaces."""
    return row.spans is None and all(known.of(row.filled))


def _name_columns(
    headings: list[object], known: Columns, where: str, allows_spare: bool
) -> tuple[dict[int, str], dict[int, str]]:
    """By position, the column under each heading that is read; and each heading that is passed over."""
    columns, unread = dict[int, str](), dict[int, str]()
    for at, (heading, column) in enumerate(zip(headings, known.of(headings), strict=True)):
        if heading is None:
            continue
        if column is None and (allows_spare or heads_notes(heading)):
            unread[at] = str(heading)
            continue
        refuse_bad(heading, f"{where}: a heading")
        if column in columns.values():
            raise RuleError(f"{where}: the column {shown(column)} is there twice. Remove or rename one.")
        if column is not None:
            columns[at] = column
        elif not _NO_HEADING.fullmatch(str(heading)):
            advice = suggestion(split_unit(heading)[0], known.names)
            raise RuleError(f"{where}: there is no column {shown(heading)}. {advice}")
    if not columns:
        raise RuleError(f"{where}: no column is named. Choose from {listed(known.names, 'or')}.")
    return columns, unread


def _looks_like_data(row: Row, header: Row) -> bool:
    numbers, cells = sum(map(is_number, row.filled)), len(row.filled)
    if row.spans is not None:  # Splitting at spaces also splits the words of a title.
        return numbers == cells or (numbers > 0 and cells == len(header.filled) and 2 * numbers >= cells)
    return numbers >= min(2, cells) or (numbers > 0 and cells >= len(header.filled))


def _numbering_column(rows: list[Row], named: Collection[int]) -> int | None:
    """The position of a nameless first column that only numbers the rows, as pandas writes."""
    for position in range(min(named)):
        cells = [str(row.cells[position]) for row in rows if position < len(row.cells)]
        if all(cell.isdecimal() for cell in cells) and len(set(cells)) == len(rows):
            return position
    return None


def _no_heading(cell: object, position: int, last: int, where: str) -> RuleError:
    refuse_bad(cell, f"{where}: a cell")
    if position < last:
        return RuleError(f"{where}: {shown(cell)} is in a column with no heading. Name the column, or remove it.")
    return RuleError(
        f"{where} has more cells than there are headings: {shown(cell)} is left over. "
        "Add a heading or remove the cell. If a comma split a number, write 1.5 for 1,5."
    )
