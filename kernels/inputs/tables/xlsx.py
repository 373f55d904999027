"""Reads the visible sheets of an Excel workbook."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import get_column_letter, range_boundaries

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, listed
from blastodds.kernels.inputs.files import read_bytes
from blastodds.kernels.inputs.tables.cells import COMMENT, UNIT, BadCell, Grid, Row, tidy
from blastodds.kernels.inputs.values import Percentage

_BLOCK = re.compile(rb"<(?:\w+:)?(?:mergeCell|hyperlink) [^<>]*?\bref=[\"']([A-Z]+\d+:[A-Z]+\d+)")
# openpyxl cannot tell these, as it reports fullCalcOnLoad for a workbook that does not mention it.
_ASKS_TO_CALCULATE = re.compile(rb"""calcPr\b[^<>]*\b(?:fullCalcOnLoad=["'](?:1|true)|calcOnSave=["'](?:0|false))""")
_LITERAL = re.compile(r'"([^"]*)"|\\(.)')  # in a number format
_FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|[_*].|\[[^\]]*\]|([0#?][0#?.,]*|General)|(.)', re.IGNORECASE)
# What a format may show beside a number that changes its meaning: a unit, dice, or the plus of "4+".
_TELLING = re.compile(rf"# ?(?:{UNIT}|%|\+\+?)|.*(?:(?<![a-z])[dw] ?[\d#]|\d ?[-+x×*] ?#|# ?[-+x×*] ?\d).*", re.I)
_SUMS = re.compile(r"\b(?:SUM|AVERAGE|MEDIAN|SUBTOTAL)\((?:\d+,)?\$?([A-Z]+)\$?\d+:\$?\1\$?\d+\)", re.IGNORECASE)


def grids(path: Path, take: str = "") -> list[Grid]:
    data = read_bytes(path)
    sheets = [sheet for sheet in _load(data, path.name, results=False).worksheets if sheet.sheet_state == "visible"]
    _check_span(path.name, sum(sheet.max_row * sheet.max_column for sheet in sheets))
    found, book = [], None
    for sheet in sheets:
        formulas = [cell.coordinate for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]
        if formulas and book is None:
            book = _load(data, path.name, results=True)
        saved = {place: book[sheet.title][place] for place in formulas} if book else {}
        results = {place: cell.value for place, cell in saved.items() if cell.value is not None}
        remarks = _hidden_columns(sheet)
        if 0 in results.values() and _asks_to_calculate(data):
            # A program that cannot calculate stores 0 for each formula, unless it is handed the result.
            zeros = [place for place, result in results.items() if result == 0]
            if len(zeros) == len(results):
                results = {}
            else:
                remarks.append(
                    f"the formula in {zeros[0]} is saved as 0, and may never have been calculated. "
                    "To be sure, recalculate the file in a spreadsheet and save it."
                )
        results |= {place: None for place, cell in saved.items() if cell.value is None and cell.data_type == "str"}
        title = sheet.title if len(sheets) > 1 else ""
        found.append(Grid(path.name, _rows(sheet, results), sheet=title, remarks=remarks, take=take))
    return found


def _load(data: bytes, name: str, *, results: bool) -> Any:
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl warns of styles and extensions that it does not keep.
            _check_size(name, archive)
            return openpyxl.load_workbook(BytesIO(data), data_only=results, keep_links=False)
    except RuleError:
        raise
    except Exception as error:  # A damaged workbook can raise nearly anything from the zip and XML readers.
        raise RuleError(f"{name} cannot be read as a workbook. Save it as xlsx or CSV, with no password.") from error


def _check_size(name: str, archive: zipfile.ZipFile) -> None:
    """openpyxl makes an object for every cell of a merged or linked block, so those are counted before it loads."""
    if sum(part.file_size for part in archive.infolist()) > limits.UNPACKED_BYTES:
        raise RuleError(
            f"{name} unpacks to over {limits.UNPACKED_BYTES // 1_000_000} MB. Copy the table into a new workbook."
        )
    blocks = (block.decode() for part in archive.infolist() for block in _BLOCK.findall(archive.read(part)))
    corners = map(range_boundaries, blocks)
    _check_span(name, sum((right - left + 1) * (bottom - top + 1) for left, top, right, bottom in corners))


def _check_span(name: str, cells: int) -> None:
    if cells > limits.WORKBOOK_CELLS:
        raise RuleError(f"{name} spans over {limits.WORKBOOK_CELLS:,} cells. Copy the table into a new workbook.")


def _asks_to_calculate(data: bytes) -> bool:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        parts = (archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml"))
        return any(map(_ASKS_TO_CALCULATE.search, parts))


def _hidden_columns(sheet: Any) -> list[str]:
    """A remark on the hidden columns that hold anything."""
    runs = [
        range(run.min, min(run.max, sheet.max_column) + 1) for run in sheet.column_dimensions.values() if run.hidden
    ]
    letters = [
        get_column_letter(column)
        for run in runs
        for column in run
        if any(cell is not None for (cell,) in sheet.iter_rows(min_col=column, max_col=column, values_only=True))
    ]
    if not letters:
        return []
    which = f"columns {listed(letters)} are" if len(letters) > 1 else f"column {letters[0]} is"
    return [f"{which} hidden, and read like any other."]


def _rows(sheet: Any, results: dict[str, object]) -> Iterator[Row]:
    """A merged cell applies to every row beside it, and to every column if the table's reader asks for that."""
    corners = {
        place: sheet.cell(block.min_row, block.min_col) for block in sheet.merged_cells.ranges for place in block.cells
    }
    about, table = sheet.parent.properties, re.search(r"\d+$", sheet.auto_filter.ref or "")
    ours = int(table[0]) if table and about.creator == "blastodds" and not about.lastModifiedBy else 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        shown = [corners.get((number, column), cell) for column, cell in enumerate(row, 1)]
        cells = [_cell(cell, results) if cell.column == column else None for column, cell in enumerate(shown, 1)]
        filled = [(cell, content) for cell, content in zip(shown, cells, strict=True) if content is not None]
        if not filled or (len(filled) > 1 and all(cell.row < number for cell, _ in filled)):
            continue  # blank, or only the lower half of the row above
        first = filled[0][1]
        size = sheet.row_dimensions.get(number)
        is_hidden = size is not None and (size.hidden or size.height == 0)
        is_struck = all(_is_struck(cell) for cell, _ in (filled[:1] if isinstance(first, str) else filled))
        sums = ((cell, _SUMS.search(str(cell.value))) for cell, _ in filled if cell.data_type == "f")
        yield Row(
            number,
            cells,
            merged={at: _cell(cell, results) for at, cell in enumerate(shown) if cell.column != at + 1},
            is_comment=number > ours and isinstance(first, str) and len(first) > 1 and bool(COMMENT.match(first)),
            masked="hidden" if is_hidden else "struck out" if is_struck else "",
            sums=any(found and found[1].upper() == cell.column_letter for cell, found in sums),
            is_ours=number <= ours,
        )


def _is_struck(cell: Any) -> bool:
    try:
        return bool(cell.font.strike)
    except IndexError:  # a style that the workbook does not define
        return False


def _cell(cell: Any, results: dict[str, object]) -> object:
    if cell.data_type == "f" and cell.coordinate not in results:
        return BadCell(
            f"(cell {cell.coordinate}) is a formula with no saved result. "
            "Open the file in a spreadsheet, recalculate it and save it."
        )
    content = tidy(results[cell.coordinate] if cell.data_type == "f" else cell.value)
    if not isinstance(content, int | float) or isinstance(content, bool):
        return content
    try:
        return _as_shown(content, cell.number_format.split(";"))
    except IndexError:  # a style that the workbook does not define
        return content


def _as_shown(number: float, sections: list[str]) -> object:
    """The number with whatever its format shows that is part of its meaning, as `0"d6"` shows 2d6."""
    if "%" in _LITERAL.sub("", sections[0]):
        return Percentage(number)
    if re.fullmatch("00+", sections[0]) and isinstance(number, int) and 0 <= number < 10 ** (len(sections[0]) - 1):
        return str(number).zfill(len(sections[0]))

    def outline(section: str) -> str:
        parts = _FORMAT_PART.findall(section)
        return "".join("#" if digits else quoted + escaped + bare for quoted, escaped, digits, bare in parts).strip()

    if not _TELLING.fullmatch(usual := outline(sections[0])):
        return number
    own = sections[1:2] if number < 0 else sections[2:3] if number == 0 else []
    if own and re.search(r"[dw]\d", outline(own[0]), re.IGNORECASE):
        usual, number = outline(own[0]), abs(number)
    return usual.replace("#", str(number), 1)
