"""Reads a map of letters, typed as text or drawn in a spreadsheet, in which a blank cell is open ground."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.inputs.files import plain_lines, read_text
from blastodds.kernels.inputs.tables.cells import refuse_bad
from blastodds.kernels.inputs.tables.sources import grids, is_workbook, names_file, one_sheet, path_of, refuse_file_name
from blastodds.kernels.inputs.tables.text import RULED_LINE
from blastodds.kernels.inputs.values import Unreadable, is_blank

OPEN = "."
_WRAPPING = re.compile(r"\s*```\w*\s*|sep=.")  # a Markdown fence, or the line that tells Excel the separator


class MapText(NamedTuple):
    """A map as text, one row a line, in which white space means nothing; and what a result must say about it."""

    text: str
    remarks: tuple[str, ...] = ()


def read(source: object, name: str) -> MapText:
    """The map in a file, in text, in a list of lines or in a list of rows of cells."""
    if names_file(source):
        path = path_of(source)
        return _of_workbook(source) if is_workbook(path) else of_text(read_text(path), path.name)
    if isinstance(source, list | tuple) and all(isinstance(row, str) for row in source):
        return of_text("\n".join(source), name)
    if isinstance(source, list | tuple) and all(isinstance(row, list | tuple) for row in source):
        return _of_cells([["" if is_blank(cell) else str(cell).strip() for cell in row] for row in source], name)
    if not isinstance(source, str):
        raise Unreadable("Write the map as text, one row a line, or name a .txt, CSV or xlsx file.")
    refuse_file_name(source, name, by_ending=False)
    return of_text(source, name)


def of_text(text: str, name: str) -> MapText:
    if len(text) > 8 * limits.MAP_PIECES:  # too long to look through, however its cells are spaced
        raise RuleError(f"{name} has {len(text):,} characters, and a map's limit is {limits.MAP_PIECES:,} cells.")
    lines = [line for line in plain_lines(text).split("\n") if not _WRAPPING.fullmatch(line)]
    for separator in "\t,;|":
        if separator in text and (rows := _split(lines, separator)):
            return _of_cells(rows, name)
    text = "\n".join(lines) if "```" in text else text
    _check_gaps(text, name)
    return MapText(text)


def _split(lines: list[str], separator: str) -> list[list[str]] | None:
    """The cells of each line, if the separator stands between them all. An empty line has no cells."""
    if separator == "|":
        lines = [line.strip() for line in lines if not ("-" in line and RULED_LINE.fullmatch(line))]
        lines = [line[1:-1] if line.startswith("|") and line.endswith("|") else line for line in lines]
    rows = [[cell.strip().strip('"') for cell in line.split(separator)] if line.strip(" ") else [] for line in lines]
    return None if any(len(cell) > 1 for row in rows for cell in row) else rows


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _of_cells(rows: list[list[str]], name: str) -> MapText:
    wide = max(map(len, rows), default=0)
    limits.at_most("The longer side of the map", wide, limits.MAP_SIDE)
    limits.at_most("The number of cells in the map", sum(map(_filled, rows)), limits.MAP_PIECES)
    for number, row in enumerate(rows, 1):
        for column, cell in enumerate(row, 1):
            if len(cell) > 1:
                raise RuleError(f"{name}, row {number}, column {column} is {shown(cell)}. Put one letter in each cell.")
    drawn = [at for at, row in enumerate(rows) if row]
    if not any(map(_filled, rows)):
        return MapText("")
    rows, remarks = rows[drawn[0] : drawn[-1] + 1], []
    if any(OPEN in row for row in rows):
        # Whoever marks open ground means nothing by a blank line, or by a blank margin.
        rows = [row for row in rows if _filled(row)]
        used = [at for at in range(wide) if any(at < len(row) and row[at] for row in rows)]
        rows, wide = [row[used[0] : used[-1] + 1] for row in rows], used[-1] + 1 - used[0]
    elif not all(rows) and len({len(row) for row in rows if row}) == 1:
        # A spreadsheet writes a blank row as separators. It is an empty line only once the lines' ends are trimmed.
        rows, remarks = [row for row in rows if row], [f"In {name}, an empty line is no row of the map."]
    limits.at_most("The longer side of the map", len(rows), limits.MAP_SIDE)
    limits.at_most("The number of cells in the map", wide * len(rows), limits.MAP_PIECES)
    text = "\n".join("".join(cell or OPEN for cell in row).ljust(wide, OPEN) for row in rows)
    if sum(map(_filled, rows)) < wide * len(rows):
        remarks.append(f"In {name}, blank cells are read as open ground: it is {wide} wide and {len(rows)} deep.")
    return MapText(text, tuple(remarks))


def _of_workbook(source: object) -> MapText:
    """The map starts at cell A1, as it does when the sheet is saved as CSV."""
    sheets = grids(source, "map")
    one_sheet(sheets, source)
    grid = sheets[0]
    drawn = grid.drawn()
    remarks = grid.remarks(drawn)
    wide = max(at + 1 for row in drawn for at in row.places)
    limits.at_most("The longer side of the map", max(len(drawn), wide), limits.MAP_SIDE)
    for row in drawn:
        for cell in row.filled:
            refuse_bad(cell, f"{grid.where(row)}: a cell")
    rows = [["" if cell is None else str(cell) for cell in map(row.at, range(wide))] for row in drawn]
    text, own = _of_cells(rows, grid.name)
    return MapText(text, (*own, *remarks))


def _check_gaps(text: str, name: str) -> None:
    """Refuses a map of letters alone that is unevenly spaced, as its gaps may be meant for open ground."""
    rows = [row.strip() for row in re.split(r"[/\n\r]", text.lstrip("\ufeff"))]
    if not all(letter.isalpha() or letter.isspace() for letter in set("".join(rows))):
        return
    gaps: set[str] = set()
    for number, row in enumerate(filter(None, rows), 1):
        gaps.update(re.findall(r"(?<=\S)\s*(?=\S)", row))
        if len(set(map(len, gaps))) > 1:
            raise RuleError(
                f"{name} has uneven gaps between its letters, from row {number} on. "
                f'If a gap is open ground, write "{OPEN}" for each cell of it. If not, close the gaps.'
            )
