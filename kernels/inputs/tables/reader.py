"""Reads tables as people save them: from CSV, xlsx, pasted text or Python data."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from blastodds.kernels.errors import RuleError, listed, shown, suggestion
from blastodds.kernels.inputs.files import read_text
from blastodds.kernels.inputs.tables.asides import refuse_totals, says_total, without_footnotes
from blastodds.kernels.inputs.tables.cells import (
    BadCell,
    Grid,
    Row,
    check_length,
    decimal_mark,
    is_number,
    may_be_thousandths,
    rows_are,
    small_percentages,
    split_unit,
    value,
)
from blastodds.kernels.inputs.tables.headings import Columns
from blastodds.kernels.inputs.tables.lookups import read_pairs
from blastodds.kernels.inputs.tables.sources import grids, names_file, one_sheet, path_of, titled
from blastodds.kernels.inputs.tables.text import lined_up
from blastodds.kernels.inputs.values import heads_notes

__all__ = ["Columns", "Line", "Lines", "names_file", "path_of", "read", "read_pairs", "read_text"]

_NO_HEADING = re.compile(r"#|index|Unnamed: \d+")
_HASH_NAME = re.compile(r"# ?(?:\d+[a-z]?|[a-z]\d*|[ivx]+)", re.IGNORECASE)


class Line(NamedTuple):
    """A row's non-empty cells by column name, and where the user will find it: "squad.csv, row 4"."""

    where: str
    cells: dict[str, object]


class Lines(list[Line]):
    """A table's rows, with the heading of each of its `columns`, and `where` those are in the table called `name`.

    `passed_over` has each other heading with its cells, one for each row. `remarks` are sentences about how the table
    was read, which a result must repeat. `is_ours` says that it is in a workbook as we wrote it.
    """

    name = where = ""
    is_ours = False
    columns: Mapping[str, str] = {}
    passed_over: Mapping[str, list[object]] = {}
    remarks: tuple[str, ...] = ()


def read(
    source: object,
    columns: Collection[str] | Columns,
    *,
    name: str,
    wholes: Collection[str] = (),
    spare_columns: bool = False,
) -> Lines:
    """The rows of a table that has some of `columns`. Of several sheets, one called `name` is taken.

    `name` is also what errors call a source that is not a file. In the columns that are `wholes`, 1,300 is no decimal.
    With `spare_columns`, an unknown heading is passed over and not refused.
    """
    if isinstance(source, list | tuple) and not source:
        return Lines()
    known = columns if isinstance(columns, Columns) else Columns(columns)
    grid, header = _find_header(source, name, known)
    rows = grid.rows()
    above, below = rows[: rows.index(header)], rows[rows.index(header) + 1 :]
    headings = header.cells if header.spans is None else [None, *header.cells]
    meant = known.of(headings)
    unread = {at: str(one) for at, one in enumerate(headings) if one is not None and meant[at] is None}
    unread = {at: heading for at, heading in unread.items() if spare_columns or heads_notes(heading)}
    named = _name_columns(
        [None if at in unread else one for at, one in enumerate(headings)], meant, known, grid, header
    )
    below, remarks = _with_hashed_names(grid, header, [row for row in below if row.cells != header.cells], named)
    if header.number:
        below, footnotes = without_footnotes(grid, below)
        remarks += footnotes
    remarks = [*grid.remarks(below), *remarks]
    check_length(grid.name, len(below))
    _check_layout(grid, above, header, below)
    if header.spans is not None:
        below = [Row(row.number, lined_up(row, header, grid.where(row))) for row in below]
    refuse_totals(grid, below, {at for at, (column, _) in named.items() if column != "name"})
    below = [row.unmerged(named) if row.filled[1:] or not spare_columns else row for row in below]
    numbering = _numbering_column(below, named)
    mark = decimal_mark(cell for row in below for at, cell in enumerate(row.cells) if meant[at : at + 1] != ["name"])

    def under(position: int, rows: list[Row]) -> list[object]:
        return [row.cells[position] if position < len(row.cells) else None for row in rows]

    whole = {at for at, (column, _) in named.items() if column in wholes and not may_be_thousandths(under(at, below))}
    lines, kept = Lines(), []
    for row in below:
        where, cells = grid.where(row), {}
        for at, cell in enumerate(row.cells):
            if cell is None or at == numbering or at in unread:
                continue
            if at not in named:
                raise _no_heading(cell, at, max(named), where)
            column, unit = named[at]
            is_text = column == "name" and not isinstance(cell, BadCell)
            cells[column] = (
                cell if is_text else value(cell, f"{where}: {column}", unit=unit, mark=mark, whole=at in whole)
            )
        if cells:
            lines.append(Line(where, cells))
            kept.append(row)
    remarks += [
        f"In {grid.name}, {column} is in percent, so 0.25 there is read as 0.25%, and not as 25%."
        for at, (column, unit) in named.items()
        if unit == "%" and small_percentages(under(at, below))
    ]
    lines.name, lines.where, lines.remarks = grid.name, grid.where(header), tuple(remarks)
    lines.is_ours = header.is_ours
    lines.columns = {column: str(headings[at]) for at, (column, _) in named.items()}
    spare = {at: one for at, one in unread.items() if not (heads_notes(one) or _NO_HEADING.fullmatch(one))}
    lines.passed_over = {heading: under(at, kept) for at, heading in spare.items()}
    return lines


def _check_layout(grid: Grid, above: list[Row], header: Row, below: list[Row]) -> None:
    if not below and header.number:
        raise RuleError(f"{grid.name} has headings but no rows. Add them, or write [] for none.")
    for row in above:
        if _looks_like_data(row, header):
            raise RuleError(
                f"{grid.where(row)} is above the headings in row {header.number}. "
                "Move it below them, or start it with # if it is a note."
            )


def _with_hashed_names(
    grid: Grid, header: Row, below: list[Row], named: dict[int, tuple[str, str]]
) -> tuple[list[Row], list[str]]:
    """The rows, with those whose name is like "#A" or "# 2"; and a remark on any other # row that looks like data.

    "#Gunner" is a name only among other such names, as it is also how a row is commented out.
    """
    names, left_out = [], []
    uses_hashes = any(_HASH_NAME.fullmatch(str(row.filled[0])) for row in [*below, *grid.comments] if row.filled[1:])
    for row in grid.comments:
        first, *rest = row.filled
        if row.number < header.number or not str(first).startswith("#") or not _looks_like_data(row, header):
            continue
        position = row.cells.index(first) + (header.spans is not None)
        if position not in named or named[position][0] != "name":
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
    headings: list[object], meant: list[str | None], known: Columns, grid: Grid, header: Row
) -> dict[int, tuple[str, str]]:
    """The name and unit of each column that has a heading, by position."""
    named, where = dict[int, tuple[str, str]](), grid.where(header)
    for position, (heading, column) in enumerate(zip(headings, meant, strict=True)):
        if isinstance(heading, BadCell):
            raise RuleError(f"{where}: a heading {heading.complaint}")
        if heading is None or (column is None and _NO_HEADING.fullmatch(str(heading))):
            continue
        if column is None:
            advice = suggestion(split_unit(heading)[0], known.names)
            raise RuleError(f"{where}: there is no column {shown(heading)}. {advice}")
        if any(column == other for other, _ in named.values()):
            raise RuleError(f"{where}: the column {shown(column)} is there twice. Remove or rename one.")
        named[position] = column, known.unit(heading)
    if not named:
        raise RuleError(f"{where}: no column is named. Choose from {listed(known.names, 'or')}.")
    return named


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
    if isinstance(cell, BadCell):
        return RuleError(f"{where}: a cell {cell.complaint}")
    if position < last:
        return RuleError(f"{where}: {shown(cell)} is in a column with no heading. Name the column, or remove it.")
    return RuleError(
        f"{where} has more cells than there are headings: {shown(cell)} is left over. "
        "Add a heading or remove the cell. If a comma split a number, write 1.5 for 1,5."
    )
