"""Turns a file, pasted text or Python data into grids of cells."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.inputs import record
from blastodds.kernels.inputs.files import plain_lines, read_text
from blastodds.kernels.inputs.tables import documents
from blastodds.kernels.inputs.tables.cells import Grid, Row, tidy

_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")
_ENDINGS = (".csv", ".tsv", ".txt", ".md", ".markdown", ".json", *_WORKBOOKS, *_OTHER_SPREADSHEETS)
_PART = re.compile(r"(.+\.(?:xls[xm]|md|json)[\"'”]?)(?::(.+?))??(?: ?\((all|visible) rows\))?", re.IGNORECASE)
_FILE_NAME = re.compile(r".*\w\.[a-z]\w{1,7}", re.IGNORECASE)


class Named(NamedTuple):
    """A source such as "book.xlsx:Weapons (visible rows)". `rows` is "all", "visible" or nothing."""

    file: str
    sheet: str = ""
    rows: str = ""

    @classmethod
    def of(cls, source: object) -> "Named":
        name = str(source) if isinstance(source, Path) else unquoted(str(source))
        if not (found := _PART.fullmatch(name)) or not (found[2] or found[3]):
            return cls(name)
        return cls(unquoted(found[1]), (found[2] or "").strip(), (found[3] or "").lower())

    def __str__(self) -> str:
        return self.file + f":{self.sheet}" * bool(self.sheet) + f" ({self.rows} rows)" * bool(self.rows)


def names_file(source: object) -> bool:
    """Whether the source is the name of a table's file, and not the table itself."""
    if isinstance(source, str):
        return len(source) < 5000 and "\n" not in source.strip() and Named.of(source).file.lower().endswith(_ENDINGS)
    return isinstance(source, Path)


def path_of(source: object) -> Path:
    """The file that a source names. A leading ~ is the user's home, and a path typed on Windows serves everywhere."""
    name = Named.of(source).file
    if "\\" in name and not os.path.lexists(name):
        name = name.replace("\\", "/")
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises for "~$squad.xlsx")


def digests(source: object) -> dict[str, str]:
    """The hash of the file that a source names, by its path; or nothing."""
    return {str(path_of(source)): record.digest(path_of(source)) or ""} if names_file(source) else {}


def with_file(source: Any, find: Callable[[str], object]) -> Any:
    """The source with its file, if it names one, put through `find`."""
    if not names_file(source):
        return source
    named = Named.of(source)
    return str(named._replace(file=str(find(named.file))))


def refuse_file_name(text: str, name: str, *, by_ending: bool = True) -> None:
    """One line that names a file of a kind that we do not read is no pasted table."""
    line = unquoted(text)
    if len(line) < 500 and "\n" not in line and ((by_ending and _FILE_NAME.fullmatch(line)) or os.path.isfile(line)):  # noqa: PTH113
        raise RuleError(
            f"{name} is {shown(Path(line).name)}, which is no kind of file that can be read. "
            "Save it as .csv, .xlsx, .txt, .md or .json, with that ending."
        )


def unquoted(name: str) -> str:
    """A path without the quotes of Windows' "Copy as path", or the unseen mark that its Properties box adds."""
    name = name.strip().lstrip("\u202a")
    return name[1:-1].strip() if len(name) > 1 and name[0] + name[-1] in ('""', "''", "“”") else name


def grids(source: object, name: str) -> list[Grid]:
    """Every grid that might be the table. Python data has its headings in row 0, so that its records count from 1."""
    if names_file(source):
        found = _from_file(source)
    elif isinstance(source, str):
        if len(source) > limits.FILE_BYTES:
            raise RuleError(f"{name} is over the limit of {limits.FILE_BYTES:,} characters. Keep only the rows needed.")
        refuse_file_name(source, name)
        found = documents.text_grids(plain_lines(source).lstrip("\n"), name)
    else:
        found = [Grid(name, _from_python(source, name))]
    if not any(grid.head for grid in found):
        raise RuleError(f"{found[0].name if found else name} is empty. Give a row of headings, then the rows below it.")
    return [grid for grid in found if grid.head]


def one_sheet(fitting: Sequence[Grid], source: object) -> None:
    """Refuses a workbook in which several sheets could be the table."""
    if len(sheets := [shown(grid.sheet) for grid in fitting if grid.sheet]) > 1:
        file = fitting[0].file
        raise RuleError(
            f"{file} has such a table on sheets {listed(sheets)}. "
            + (f'Name the one that you want, as in "{file}:{fitting[0].sheet}".' if names_file(source) else "Keep one.")
        )


def titled(found: Iterable[Grid], title: str) -> list[Grid]:
    """The sheets that are called so; or else so in the singular or the plural."""
    sheets, wanted = [(grid.sheet.strip().casefold(), grid) for grid in found if grid.sheet], title.strip().casefold()
    exact = [grid for own, grid in sheets if own == wanted]
    return exact or [grid for own, grid in sheets if own.removesuffix("s") == wanted.removesuffix("s")]


def is_column(cells: object) -> bool:
    return isinstance(cells, list | tuple | range) or getattr(cells, "ndim", 0) == 1


def is_workbook(path: Path) -> bool:
    if path.suffix.lower() in _OTHER_SPREADSHEETS:
        raise RuleError(f"{path.name} is in a format that cannot be read. Open it, and save as xlsx or CSV.")
    return path.suffix.lower() in _WORKBOOKS


def _from_file(source: object) -> list[Grid]:
    path, (_, sheet, rows) = path_of(source), Named.of(source)
    if is_workbook(path):
        from blastodds.kernels.inputs.tables import xlsx

        found = xlsx.grids(path, rows)
    elif path.suffix.lower() == ".json":
        tables = documents.json_tables(read_text(path), path.name)
        found = [Grid(path.name, _from_python(table, path.name), sheet=title) for title, table in tables.items()]
    else:
        found = documents.text_grids(read_text(path), path.name)
    titles = [shown(grid.sheet) for grid in found if grid.sheet and grid.head]
    if sheet and titles and not (found := titled(found, sheet)):
        raise RuleError(f"{path.name} has no sheet {shown(sheet)}. Choose from {listed(titles, 'or')}.")
    return found


def _from_python(source: Any, name: str) -> Iterable[Row]:
    records: Iterable[Iterable[object]]
    if hasattr(source, "columns") and hasattr(source, "itertuples"):
        index = [level for level in source.index.names if level is not None]
        frame = source.reset_index(allow_duplicates=True) if index else source
        numbered = list(frame.columns) == list(range(len(frame.columns)))
        records = chain([[] if numbered else frame.columns], frame.itertuples(index=False, name=None))
    elif isinstance(source, Mapping) and all(map(is_column, source.values())):
        if len({len(cells) for cells in source.values()}) > 1:
            lengths = listed(f"{heading} has {len(cells)}" for heading, cells in source.items())
            raise RuleError(f"The columns of {name} differ in length: {lengths}. Give each a cell for every row.")
        records = chain([source], zip(*source.values(), strict=True))
    elif isinstance(source, list | tuple) and all(isinstance(row, Mapping) for row in source):
        headings = list(dict.fromkeys(chain.from_iterable(source)))
        records = chain([headings], ([row.get(heading) for heading in headings] for row in source))
    elif isinstance(source, list | tuple) and all(map(is_column, source)):
        records = chain([[]], source)
    else:
        raise RuleError(
            f"{name} is {shown(source)}, which is not a table. Give a CSV or xlsx file, "
            "a table as text, a list of dicts, a dict of lists or a DataFrame."
        )
    for number, given in enumerate(records):
        cells = [tidy(cell) for cell in islice(given, limits.SHEET_COLUMNS + 1)]
        if len(cells) > limits.SHEET_COLUMNS or number > limits.SHEET_ROWS:
            raise RuleError(
                f"{name} is over the limit of {limits.SHEET_ROWS:,} rows or {limits.SHEET_COLUMNS:,} columns."
            )
        yield Row(number, cells)
