"""A designer's spreadsheet whose columns are a rule's numbers, among others that are no concern of ours."""

import json
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from blastodds.analysis.vary.perturb import changed
from blastodds.kernels.errors import RuleError, errors_in, listed
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.files import list_or_table
from blastodds.kernels.inputs.profiles import split_length
from blastodds.kernels.inputs.tables import reader
from blastodds.kernels.inputs.tables.sources import with_file
from blastodds.kernels.model.number import FROM_FILES
from blastodds.kernels.rule import Rule


def numbers_in(sheet: reader.Sheet, line: reader.Line, rule: Rule) -> dict[str, Any]:
    """The row's cells that set the rule's numbers. A file that one names is found from the sheet's folder."""
    folder, known = Path(next(iter(sheet.files), "")).parent, rule.numbers
    with errors_in(line.where):
        names = [name for name in line.cells if name in known and not _says_none(rule, name, line.cells)]
        cells = _with_steps(rule, {name: _unpacked(rule, name, line.cells[name], folder) for name in names})
        return {name: checked(rule, name, cell) for name, cell in cells.items()}


def _with_steps(rule: Rule, cells: dict[str, Any]) -> dict[str, Any]:
    """The cells, with the unit of a roll such as "d6 cm" given to the number that the rule has for it."""
    found = dict(cells)
    for name, cell in cells.items():
        step = rule.numbers[name].declaration.declared.step
        if step and isinstance(cell, str) and (split := split_length(cell))[1]:
            if step in cells:
                raise RuleError(f"{name} is in {split[1]}, and {step} gives its unit too. Keep one of the two.")
            found |= {name: split[0], step: f"1 {split[1]}"}
    return found


def _says_none(rule: Rule, name: str, cells: Mapping[str, Any]) -> bool:
    """A dash, as profiles have for no save, is safe to take as empty only where the rule's own value is nothing too."""
    is_dash = isinstance(cells[name], str) and values.tidy(cells[name]) == "-"
    if not is_dash or name not in rule.variant.cls._fields or (number := rule.numbers[name]).parsed:
        return False
    nought = changed(rule, **{name: 0}) if number.kind == "roll" and number.parsed is None else None
    if nought and (instead := sorted(nought.unused - rule.unused)) and cells.keys().isdisjoint(instead):
        raise RuleError(f"{name} is a dash. Write 0 for none at all, or leave it empty to go by {listed(instead)}.")
    return True


def checked(rule: Rule, name: str, value: Any) -> Any:
    """The value, if it can be read as that number and is within its limits."""
    rule.as_read(rule.variant.numbers.found(name, rule.name).name, value)
    return value


def _unpacked(rule: Rule, name: str, cell: Any, folder: Path) -> Any:
    """A cell may name a file, or hold a formation or a list as a study would write it."""
    kind = rule.numbers[name].kind
    if kind in FROM_FILES and reader.names_file(cell):
        return with_file(cell, lambda name: folder / reader.path_of(name))
    if kind in (*FROM_FILES, "list") and isinstance(cell, str) and cell.startswith(("{", "[")):
        return list_or_table(name, cell)
    return cell


def as_cell(value: Any) -> Any:
    """A value in a form that one cell can hold, and that is read back the same. So 007 and 1.50 stay text."""
    if isinstance(value, str) and re.fullmatch(r"-?(0|[1-9]\d{0,8})(\.\d{0,3}[1-9])?", value) and value != "-0":
        return float(value) if "." in value else int(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value


def read_sheet(
    source: Any,
    name: str,
    columns: reader.Columns,
    *,
    optional: Collection[str] = (),
    wholes: Collection[str] = (),
) -> reader.Sheet:
    """Other columns are passed over, unless one looks like a misspelling of one that is not `optional`.

    The `optional` columns hold counts or prices, so in them too 1,300 is no decimal.
    """
    sheet = reader.read(source, columns, name=name, wholes=[*wholes, *optional], optional=optional, allows_spare=True)
    if not sheet.lines:
        raise RuleError(f"{sheet.name} has no rows to read. Add at least one.")
    return sheet
