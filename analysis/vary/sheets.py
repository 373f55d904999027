"""A designer's spreadsheet whose columns are a rule's numbers, among others that are no concern of ours."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from blastodds.analysis.vary.perturb import FROM_FILES, as_read, changed
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.files import list_or_table
from blastodds.kernels.inputs.profiles import split_length
from blastodds.kernels.inputs.tables import reader
from blastodds.kernels.inputs.tables.cells import split_unit
from blastodds.kernels.inputs.tables.keys import DATE, DICE, is_key
from blastodds.kernels.inputs.tables.sources import with_file
from blastodds.kernels.model.kinds.base import Context
from blastodds.kernels.rule import Rule

_NO_FIGURES = re.compile(r"my .*|(?:\w+[ _])?id|no\.?|pages?|pg\.?|ref(?:erence)?")  # headings


@dataclass(frozen=True)
class Sheet:
    """`where` is the place of the headings. `files` has its file's hash, and `remarks` say how it was read.

    `columns` has each column's heading, and `spare` the cells under each heading that was passed over.
    `is_settled` says that it is no list from elsewhere: it is Python data, or a workbook that we wrote.
    """

    lines: list[reader.Line]
    columns: Mapping[str, str]
    spare: Mapping[str, list[object]]
    name: str
    where: str
    files: Mapping[str, str]
    notes: tuple[str, ...]
    is_settled: bool

    @property
    def remarks(self) -> tuple[str, ...]:
        if not self.spare:
            return self.notes
        were = f"{the_columns(list(self.spare))} {'were' if len(self.spare) > 1 else 'was'}"
        return (*self.notes, f"In {self.name}, {were} passed over.")

    @property
    def unread_figures(self) -> list[str]:
        """The headings passed over whose numbers or rolls differ between rows, and so may be what sets them apart."""
        spare = self.spare.items()
        return [name for name, cells in spare if not _NO_FIGURES.fullmatch(values.tidy(name)) and _differ(cells)]

    def numbers(self, rule: Rule, line: reader.Line) -> dict[str, Any]:
        """The row's cells that set the rule's numbers. A file that one names is found from the sheet's folder."""
        folder, known = Path(next(iter(self.files), "")).parent, rule.numbers
        try:
            names = [name for name in line.cells if name in known and not _says_none(rule, name, line.cells)]
            cells = _with_steps(rule, {name: _unpacked(rule, name, line.cells[name], folder) for name in names})
            return {name: checked(rule, name, cell) for name, cell in cells.items()}
        except RuleError as error:
            raise RuleError(f"{line.where}: {error}") from None


def the_columns(headings: Sequence[str]) -> str:
    return f"the column{'s' * (len(headings) > 1)} {listed(map(shown, headings))}"


def _differ(cells: list[object]) -> bool:
    """Whether they are numbers or rolls, such as 2, 20/60, "3 lb" or "Heavy D6", and are not all one."""

    def is_figure(cell: object) -> bool:
        if isinstance(cell, dict | list):
            return any(map(is_figure, cell.values() if isinstance(cell, dict) else cell))
        text = values.tidy(cell).lstrip("x×$£€")
        starts = is_key(text) or DICE.match(text) or DICE.fullmatch(text.partition(" ")[2])
        return not isinstance(cell, tuple) and bool(starts) and len(text.split()) < 6 and not DATE.fullmatch(text)

    return len(set(map(values.tidy, cells))) > 1 and any(map(is_figure, cells))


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
    as_read(rule, rule.variant.numbers.found(name, rule.name).name, value)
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
) -> Sheet:
    """Other columns are passed over, unless one looks like a misspelling of one that is not `optional`.

    The `optional` columns hold counts or prices, so in them too 1,300 is no decimal.
    """
    lines = reader.read(source, columns, name=name, wholes=[*wholes, *optional], spare_columns=True)
    if not lines:
        raise RuleError(f"{lines.name or name} has no rows to read. Add at least one.")
    absent = [column for column in columns.names if column not in lines.columns and column not in optional]
    for heading in lines.passed_over:
        if not columns.is_told(heading) and (meant := _misspelt(heading, absent)):
            raise RuleError(
                f'{lines.where}: there is no column {shown(heading)}. Did you mean "{meant}"? '
                f"If not, call it {shown(f'my {heading}')}, and it will be passed over."
            )
    context = Context(name, "")
    context.opened(source)
    is_settled = lines.is_ours or isinstance(source, list | tuple | Mapping)
    return Sheet(
        list(lines), lines.columns, lines.passed_over, lines.name, lines.where, context.files, lines.remarks, is_settled
    )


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
