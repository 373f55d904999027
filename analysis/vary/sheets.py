"""A designer's spreadsheet whose columns are a rule's numbers, among others that are no concern of ours."""

import json
import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from blastodds.analysis.vary.perturb import as_read
from blastodds.kernels.errors import RuleError, listed, shown, suggestion
from blastodds.kernels.geometry.formations import SHAPES
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.tables import reader
from blastodds.kernels.inputs.tables.cells import split_unit
from blastodds.kernels.inputs.tables.sources import grids, is_workbook
from blastodds.kernels.model.kinds.annotations import Context
from blastodds.kernels.rule import Rule

_WITH_SHEET = re.compile(r"(.+\.xls[xm]):(.+)", re.IGNORECASE)
_FROM_FILES = ("rows", "table", "bands", "map")


@dataclass(frozen=True)
class Sheet:
    """`where` is the place of the headings. `files` has its file's hash, and `remarks` say how it was read."""

    lines: list[reader.Line]
    columns: tuple[str, ...]
    where: str
    files: Mapping[str, str]
    remarks: tuple[str, ...]

    def numbers(self, rule: Rule, line: reader.Line) -> dict[str, Any]:
        """The row's cells that set the rule's numbers. A file that one names is found from the sheet's folder."""
        folder, known = Path(next(iter(self.files), "")).parent, set(settable(rule))
        try:
            names = [name for name in line.cells if name in known and not _says_none(rule, name, line.cells[name])]
            return {name: checked(rule, name, _unpacked(rule, name, line.cells[name], folder)) for name in names}
        except RuleError as error:
            raise RuleError(f"{line.where}: {error}") from None


def settable(rule: Rule) -> list[str]:
    """Every name that `using` takes."""
    return list(dict.fromkeys([*rule.numbers, *(("spacing", "formation") if rule.variant.has_figures else ())]))


def _says_none(rule: Rule, name: str, cell: Any) -> bool:
    """A dash, as profiles have for no save, is safe to take as empty only where the rule's own value is nothing too."""
    is_dash = isinstance(cell, str) and values.tidy(cell) == "-"
    return is_dash and name in rule.variant.cls._fields and not rule.numbers[name].parsed


def checked(rule: Rule, name: str, value: Any) -> Any:
    """The value, if it can be read as that number and is within its limits."""
    if name in rule.numbers:
        as_read(rule, name, value)
    elif name not in settable(rule):
        raise RuleError(f"{rule.name} has no number {shown(name)}. {suggestion(name, settable(rule))}")
    else:
        with values.reading(name, value):
            if name == "formation" and values.tidy(value) not in SHAPES:
                raise values.Unreadable(f"Choose from {listed(SHAPES, 'or')}.")
            if name == "spacing" and values.length(value, rule.unit) < 0:
                raise values.Unreadable("It must be at least 0.")
    return value


def _unpacked(rule: Rule, name: str, cell: Any, folder: Path) -> Any:
    """A cell may name a file, or hold a formation or a list as a study would write it."""
    kind = rule.numbers[name].kind if name in rule.numbers else ""
    if kind in _FROM_FILES and reader.names_file(cell):
        return str(folder / reader.path_of(cell))
    if kind in (*_FROM_FILES, "list") and isinstance(cell, str) and cell.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
        try:
            return tomllib.loads(f"value = {cell}")["value"]
        except (ValueError, RecursionError):
            raise RuleError(f"{name} is {shown(cell)}. Write it like {{ ranks = 10, spacing = 1.5 }}.") from None
    return cell


def as_cell(value: Any) -> Any:
    """A number's value in a form that one cell can hold, and that is read back the same."""
    if isinstance(value, str) and re.fullmatch(r"-?\d{1,9}(\.\d{1,9})?", value):
        return float(value) if "." in value else int(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value


def split_sheet(source: Any) -> tuple[Any, str]:
    """A source such as "armoury.xlsx:Weapons" as its file and its sheet's title. Any other has no title."""
    found = isinstance(source, str | Path) and _WITH_SHEET.fullmatch(str(source).strip())
    return (found[1], found[2].strip()) if found else (source, "")


def with_file(source: Any, find: Callable[[str], str]) -> Any:
    """The source with its file, if it names one, put through `find`."""
    file, title = split_sheet(source)
    return find(file) + (f":{title}" if title else "") if reader.names_file(file) else source


def titles(source: Any) -> list[str]:
    """The visible sheets of a workbook that has several."""
    if not reader.names_file(source) or not is_workbook(reader.path_of(source)):
        return []
    return [grid.sheet for grid in grids(source, "") if grid.sheet]


def titled(source: Any, name: str) -> str:
    """The workbook's sheet that is called `name`, in the singular or the plural, or else nothing."""
    wanted = name.casefold().removesuffix("s")
    return next((title for title in titles(source) if title.strip().casefold().removesuffix("s") == wanted), "")


def read_sheet(
    source: Any, name: str, columns: Collection[str], *, optional: Collection[str] = (), names: Collection[str] = ()
) -> Sheet:
    """Other columns are passed over, unless one looks like a misspelling of one of `columns`.

    The `optional` columns are read too, but are not guarded so. `names` are other headings for the column "name".
    """
    source, title = split_sheet(source)
    if title and (known := titles(source)) and not (title := titled(source, asked := title)):
        advice = f"Choose from {listed(map(shown, known), 'or')}."
        raise RuleError(f"{reader.path_of(source).name} has no sheet {shown(asked)}. {advice}")
    sheet = titled(source, title or name)
    lines = reader.read(source, [*columns, *optional], name=name, name_headings=names, spare_columns=True, sheet=sheet)
    if not lines:
        raise RuleError(f"{lines.where.rpartition(', row ')[0] or name} has no rows to read. Add at least one.")
    for heading in lines.passed_over:
        if meant := _misspelt(heading, [column for column in columns if column not in lines.columns]):
            raise RuleError(
                f'{lines.where}: there is no column {shown(heading)}. Did you mean "{meant}"? '
                f"If not, call it {shown(f'my {heading}')}, and it will be passed over."
            )
    context = Context(name, "")
    context.opened(source)
    remarks = list(lines.remarks)
    if spare := lines.passed_over:
        place, plural = lines.where.rpartition(", row ")[0] or lines.where, len(spare) > 1
        what = f"the columns {listed(map(shown, spare))} were" if plural else f"the column {shown(spare[0])} was"
        remarks.append(f"In {place}, {what} passed over, as the rule has no use for {'them' if plural else 'it'}.")
    return Sheet(list(lines), lines.columns, lines.where, context.files, tuple(remarks))


def _misspelt(heading: str, columns: Collection[str]) -> str | None:
    """The column that is one slip from the heading, or two in a long word. AP is not taken for "cap"."""
    if values.tidy(heading).startswith("my "):
        return None
    typed = re.sub(r"[\W_]", "", split_unit(heading)[0].casefold())

    def excess(column: str) -> int:
        """A letter added or dropped leaves one unmatched, and a letter changed or moved leaves two."""
        own = column.casefold().replace("_", "")
        shared = sum(block.size for block in SequenceMatcher(None, own, typed).get_matching_blocks())
        allowed = 4 if shared >= 7 else 2 if shared >= 4 or (shared >= 2 and own[0] == typed[0]) else int(shared == 3)
        return len(own) + len(typed) - 2 * shared - allowed

    nearest = min(columns, key=excess, default=None)
    return nearest if nearest and excess(nearest) <= 0 else None
