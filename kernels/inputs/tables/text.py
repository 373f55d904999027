"""Splits a table written as text, in each of the ways that it might be meant."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from textwrap import dedent

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError
from blastodds.kernels.inputs.tables.cells import COMMENT, HEAD_ROWS, UNIT, BadCell, Grid, Row, check_length, tidy
from blastodds.kernels.inputs.values import DASHES

_SEPARATOR_LINE = re.compile(r"\"?sep=(.)\"?[,;\t ]*", re.IGNORECASE)
RULED_LINE = re.compile(r"(?=.*(?:[-=─]{3}|\|))[-=─:|+ \t]+|\s*(?:```|~~~)\w*\s*")
# Cells that are two or more spaces apart; then cells one space apart, where "25 mm" and "5 or more" are still one.
_WIDE_CELL = re.compile(r"\S+(?:(?: |(?<=,) +| +(?=,))\S+)*")
_NARROW_CELL = re.compile(
    rf"""\"[^"]*"(?!\S)|(?:up\ to\ )?\S+
    (?:(?<=,)\ +\S+|(?<=\d)\ (?:{UNIT}|or\ (?:more|less)|(?:to|or|[-{DASHES}])\ \d\S*)(?!\S)|\ [(\[]\S+[)\]])*""",
    re.IGNORECASE | re.VERBOSE,
)
_END, _BAR = "\x03", "\x04"  # stand for the end of the text, and for a bar inside a Markdown cell
_FILLED_LINE = re.compile(r"[^\s,;|\"].*")


def grids(text: str, name: str) -> list[Grid]:
    """The text split at each delimiter, the least likely to be an accident first."""
    lines = dedent(text).split("\n")
    if declared := _SEPARATOR_LINE.fullmatch(lines[0].strip(" ")):
        del lines[0]  # Excel hides this line, so it has no row number.
    lines = ["" if RULED_LINE.fullmatch(line) else _closed(line) for line in lines]
    if declared and declared[1] not in '" ':
        return [Grid(name, delimited(lines, declared[1]))]
    splits = [delimited(lines, delimiter) for delimiter in "\t|;" if delimiter in text]
    splits += [_spaced(lines, _WIDE_CELL), delimited(lines, ",")]
    filled = [line.strip() for line in lines[:HEAD_ROWS] if line.strip()]
    if all(2 * sum(delimiter in line for line in filled) <= len(filled) for delimiter in "\t|;"):
        splits.append(_spaced(lines, _NARROW_CELL))  # in a table that has delimiters, a space is part of its cell
    return [Grid(name, rows) for rows in splits]


def _closed(line: str) -> str:
    """The line, without any quotation mark in a comment that would swallow the lines below it."""
    if '"' in line and COMMENT.match(line.lstrip(" ")):
        return line.replace('"', "")
    return line


def check_size(text: str, name: str) -> None:
    """Refuses a huge table before it is split. The empty rows and columns that a spreadsheet may save do not count."""
    lines = [found[0] for found in islice(_FILLED_LINE.finditer(text), HEAD_ROWS + limits.SHEET_ROWS + 1)]
    check_length(name, len(lines) - HEAD_ROWS)
    for line in (line.rstrip(",;\t| ") for line in lines if len(line) > limits.SHEET_COLUMNS):
        gaps = max(map(line.count, ",;\t|")) or len(line.split(maxsplit=limits.SHEET_COLUMNS)) - 1
        if gaps >= limits.SHEET_COLUMNS:
            raise RuleError(f"{name} is over the limit of {limits.SHEET_COLUMNS:,} columns. Keep only those needed.")


def delimited(lines: list[str], delimiter: str) -> Iterator[Row]:
    if delimiter == "|":
        lines = ["" if RULED_LINE.fullmatch(line) else _closed(line).strip().removeprefix("|") for line in lines]
        lines = [line.replace("\\|", _BAR) for line in lines]
    number = 0
    try:
        records = csv.reader([*(line + "\n" for line in lines), _END], delimiter=delimiter, skipinitialspace=True)
        for number, cells in enumerate(records, 1):
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                yield _unclosed(number)
            elif cells:
                is_comment = bool(COMMENT.match(cells[0])) and (len(cells[0]) > 1 or len(cells) == 1)
                cells = [_unmarked(cell) for cell in cells] if delimiter == "|" else cells
                yield Row(number, [tidy(cell) for cell in cells], is_comment=is_comment)
    except csv.Error:
        yield _unclosed(number + 1)


def _unclosed(number: int) -> Row:
    return Row(number, [BadCell("has a quotation mark that is never closed, or is far too long. Mend that cell.")])


def _unmarked(cell: str) -> str:
    """A Markdown cell without its emphasis, code marks and links."""
    cell = re.sub(r"\[([^\[\]]+)\]\([^()\s]*[#/.][^()\s]*\)", r"\1", cell.replace(_BAR, "|")).strip()
    found = re.fullmatch(r"(\*{1,3}|_{1,3}|`)(.+)\1", cell)
    return found[2] if found else cell


def _spaced(lines: list[str], pattern: re.Pattern[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        found = list(pattern.finditer(line.replace("\xa0", " ").expandtabs()))
        cells = [tidy(re.sub(r'^"(.*)"$', r"\1", cell[0])) for cell in found]
        yield Row(number, cells, [cell.span() for cell in found], is_comment=bool(COMMENT.match(line.lstrip(" "))))


def lined_up(row: Row, header: Row, where: str) -> list[object]:
    """A row aligned with spaces, as a cell for anything left of the first heading and then one for each heading."""
    assert row.spans is not None and header.spans is not None
    numbered = str(row.cells[0]).isdecimal() and row.spans[0][1] + 2 <= header.spans[0][0]
    if len(row.cells) == len(header.cells) and not numbered:
        return [None, *row.cells]
    headings = [(0, header.spans[0][0]), *header.spans]
    cells: list[object] = [None] * len(headings)
    for cell, (start, end) in zip(row.cells, row.spans, strict=True):
        under = [i for i, (left, right) in enumerate(headings) if i and start < right and left < end]
        if end <= headings[0][1]:
            under = [0]
        if len(under) != 1 or cells[under[0]] is not None:
            raise RuleError(
                f"{where} has {len(row.cells)} cells under {len(header.cells)} headings. "
                "Line each cell up under its heading, two spaces from the next, or put commas between them."
            )
        cells[under[0]] = cell
    return cells
