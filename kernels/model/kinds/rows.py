"""The kind of number that is a table of rows: read from a file, a drawing, formations or Python data."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, listed, shown, suggestion
from blastodds.kernels.geometry import drawings
from blastodds.kernels.geometry.drawings import Drawing, Placed
from blastodds.kernels.geometry.formations import Formation
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.values import Unreadable
from blastodds.kernels.model.declarations import Missing
from blastodds.kernels.model.kinds.base import Context, Kind
from blastodds.kernels.model.kinds.simple import LengthKind, may_be_millimetres
from blastodds.kernels.model.layout import Layout, Many, Record

if TYPE_CHECKING:
    from blastodds.kernels.inputs.tables.headings import Columns
    from blastodds.kernels.inputs.tables.reader import Lines
    from blastodds.kernels.model.numbers import Row

_STAT_LINES = "weapons", "units"


class RowsKind(Kind):
    """A table of figures, walls or the like. Its value is a tuple of formations, drawings and dicts of cells."""

    name = "rows"

    def __init__(self, row: "type[Row]", record: Callable[[], Record]) -> None:
        self.row, self._record = row, record
        self.columns = {name: field for name, field in row._fields.items() if field.settable}
        self._defaults: dict[tuple[str, str], Any] = {}  # each column's, as read in a unit

    @property
    def layout(self) -> Layout:
        return Many(self._record())

    def read(self, value: Any, context: Context) -> tuple[Formation | Drawing | dict[str, Any], ...]:
        if value is None or (isinstance(value, str) and values.tidy(value) == "none"):
            return ()
        if isinstance(value, int | str) and str(value).isdecimal():
            formation = f" or a formation such as {{ ranks = {value}, spacing = 1.5 }}" * ("x" in self.columns)
            raise Unreadable(f"Give a table of them{formation}.")
        single = isinstance(value, Formation) or (isinstance(value, Mapping) and _is_one_entry(value))
        entries = [value] if single else value
        if drawn := self._drawn(value, context):
            found: list[Formation | Drawing | dict[str, Any]] = [drawn]
        elif isinstance(entries, list | tuple):
            found = [self._entry(entry, number, context) for number, entry in enumerate(entries, 1)]
        else:
            found = [self._cells(cells, at, context) | {"_where": at} for at, cells in self._lines(value, context)]
        count = sum(entry.count if isinstance(entry, Formation | Drawing) else 1 for entry in found)
        limits.at_most(f"The number of rows in {context.name}", count, limits.ROWS)
        return tuple(found)

    def _lines(self, source: object, context: Context) -> "Lines":
        """A sheet of weapons may be an armoury's, whose columns of words are passed over."""
        from blastodds.kernels.inputs.tables import reader, spare_columns

        wholes = [name for name, column in self.columns.items() if column.kind.name == "whole"]
        headings = self._headings(context)
        lines = reader.read(source, headings, name=context.name, wholes=wholes, spare_columns=context.name == "weapons")
        limits.at_most(f"The number of rows in {context.name}", len(lines), limits.ROWS)
        spare_columns.refuse_misspelt(lines, headings)
        for heading in spare_columns.with_figures(lines.passed_over):
            raise RuleError(
                f"{lines.where}: there is no column {shown(heading)}, and its figures differ between rows. If they "
                f"do not matter, call it {shown(f'my {heading}')}. {suggestion(heading, self.columns)}"
            )
        context.opened(source)
        context.remarks += [*lines.remarks, *spare_columns.remarks(lines.name, lines.passed_over)]
        return lines

    def _entry(self, entry: object, number: int, context: Context) -> Formation | Drawing | dict[str, Any]:
        where = f"{context.name}, row {number}"
        limits.at_most(f"The number of rows in {context.name}", number, limits.ROWS)
        if isinstance(entry, Mapping) and entry.keys() == {"drawing"}:
            if drawn := self._drawn(entry["drawing"], context):
                return drawn
            raise RuleError(f'{where} is no drawing. Draw it in letters, with a line such as "scale: 1".')
        if isinstance(entry, Mapping):
            entry = Formation.described(entry) or entry
        if isinstance(entry, Formation):
            if not {"x", "y"} <= self.columns.keys():
                raise RuleError(f"{context.name} has no x and y, so it cannot be a formation. List its rows.")
            return replace(entry.in_unit(context.unit), columns=self._cells(entry.columns, context.name, context))
        if not isinstance(entry, Mapping):
            raise RuleError(f"{where} is {shown(entry)}. Write each row as a dict of {listed(self.columns)}.")
        return self._cells(entry, where, context)

    def _drawn(self, source: object, context: Context) -> Drawing | None:
        """The figures of a table that is drawn in letters. Its walls are read by the rule's table of `walls`."""
        if not (found := drawings.find(source, context.name)):
            return None
        if not {"x", "y"} <= self.columns.keys():
            advice = "Give it as figures: its walls come with it" if "x1" in self.columns else "List its rows"
            raise RuleError(f"{context.name} has no x and y, so it cannot be a drawing. {advice}.")
        drawing = drawings.read(*found, context.unit, as_areas="letter" in self.columns)
        context.opened(source)
        context.remarks += drawing.remarks
        figures = []
        for where, cells in drawing.figures:
            if cells.get("cover") is True and "cover" not in self.columns:
                raise RuleError(f"{where} is a figure in cover, and this rule has no cover. Draw it as e or f.")
            if cells.get("cover") is True and "half" in self.columns["cover"].kind.choices:
                cells = cells | {"cover": "half"}
            figures.append(Placed(where, self._cells(cells, where, context)))
        return replace(drawing, figures=tuple(figures))

    def _drawn_walls(self, numbers: Mapping[str, Any], context: Context) -> list[dict[str, Any]]:
        """For the table called `walls`, those of any drawing among the rule's numbers."""
        tables = (value for value in numbers.values() if type(value) is tuple) if context.name == "walls" else ()
        drawn = (wall for table in tables for entry in table if isinstance(entry, Drawing) for wall in entry.walls)
        return [self._cells(cells, where, context) | {"_where": where} for where, cells in drawn]

    def _cells(self, given: Mapping[str, object], where: str, context: Context) -> dict[str, Any]:
        cells, other_names, as_typed = {}, self._other_names(given, context), {}
        for typed, value in given.items():
            name = other_names.get(typed) or values.tidy(typed).replace(" ", "_")
            if typed == "_where" or values.is_blank(value) or (name not in self.columns and values.heads_notes(name)):
                continue
            if name not in self.columns:
                raise RuleError(f"{where}: there is no column {shown(typed)}. {suggestion(name, self.columns)}")
            if name in cells:
                raise RuleError(f"{where}: the column {shown(name)} is there twice. Remove one.")
            default = self.columns[name].declared.default
            if isinstance(value, str) and values.tidy(value) == "-" and not default and context.name in _STAT_LINES:
                value = default  # as a stat line has for no save
            elif isinstance(value, str) and values.tidy(value) == "-" and self.columns[name].declared.step:
                value = 0  # no scatter
            cells[name] = self.columns[name].read(value, replace(context, name=f"{where}: {name}"))
            as_typed[name] = value
        if (
            "depth" in cells
            and may_be_millimetres(as_typed["depth"], context.unit)
            and "mm" in str(as_typed.get("base"))
        ):
            depth = f"{as_typed['depth']} {context.unit}"
            context.remarks.append(f"In {where}, depth has no unit, so it is {depth}, though base is in millimetres.")
        return cells

    def _other_names(self, given: Mapping[str, object], context: Context) -> dict[str, str]:
        """The columns meant by keys such as "label", which a file may have as headings too."""
        if given.keys() - {"_where"} <= self.columns.keys():
            return {}
        known = self._headings(context)
        meant = zip(given, known.of(list(given)), strict=True)
        return {typed: name for typed, name in meant if name and not known.unit(typed)}

    def _headings(self, context: Context) -> "Columns":
        """A table called weapons or units takes the headings of an armoury's sheets."""
        from blastodds.kernels.inputs.tables.headings import COSTS, STAT_LINES, Columns

        if context.name not in _STAT_LINES:
            return Columns(self.columns)
        return Columns(self.columns, [context.name.removesuffix("s")], {**STAT_LINES[context.name], "points": COSTS})

    def plain(self, value: Any) -> list[dict[str, Any]]:
        return [self._plain_entry(entry) for entry in value]

    def _plain_entry(self, entry: Any) -> dict[str, Any]:
        if isinstance(entry, Drawing):
            return {"drawing": entry.text}
        return entry.description() | self._plain(entry.columns) if isinstance(entry, Formation) else self._plain(entry)

    def _plain(self, cells: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self.columns[name].kind.plain(cell) for name, cell in cells.items() if name != "_where"}

    def show(self, value: Any, unit: str) -> str:
        parts = []
        for entry in value:
            if isinstance(entry, Formation):
                place = f" at ({entry.x:g}, {entry.y:g})" if entry.x or entry.y else ""
                shape = f"ranks of {entry.wide}" if entry.shape == "ranks" else f"a {entry.shape}"
                apart = LengthKind().show(next(iter(entry.apart.values())), unit)
                apart += " apart centre to centre" if entry.gap is None else " between bases"
                words = [f"{entry.count} in {shape}{place}", apart]
                if entry.count == 1:
                    words = [f"1 on its own{place}"]
                parts.append(", ".join(words + self._words(entry.columns, unit)))
        parts += [entry.words for entry in value if isinstance(entry, Drawing)]
        singles = [entry for entry in value if isinstance(entry, dict)]
        if len(singles) > 5:
            parts.append(f"{len(singles)} listed one by one")
        else:
            parts += [", ".join(self._words(entry, unit)) or "one with the defaults" for entry in singles]
        return "; ".join(parts) or "none"

    def _words(self, cells: Mapping[str, Any], unit: str) -> list[str]:
        placed = "x" in cells and "y" in cells
        rest = [name for name in cells if name != "_where" and not (placed and name in ("x", "y"))]
        words = [f"{name} {self.columns[name].kind.show(cells[name], unit)}" for name in rest]
        return [f"({cells['x']:g}, {cells['y']:g})", *words] if placed else words

    def rows(self, value: Any, numbers: Mapping[str, Any], context: Context) -> "list[Row]":
        """Fresh rows for one variant, with the empty cells filled in."""
        fallback = {}
        for name, field in self.row._fields.items():
            if field.settable and numbers.get(name) is not None:
                fallback[name] = numbers[name]
            elif field.declared.default is not Missing:
                if (key := (name, context.unit)) not in self._defaults:
                    self._defaults[key] = field.read(field.declared.default, replace(context, name=name))
                fallback[name] = self._defaults[key]
        rows: list[Row] = []
        for entry in (*value, *self._drawn_walls(numbers, context)):
            if isinstance(entry, Drawing) and entry.walls and "walls" not in numbers:
                raise RuleError(f"{context.name} is drawn with walls, and this rule has none. Rub them out.")
            placed = entry.cells(fallback) if isinstance(entry, Formation) else None
            for cells in placed or ([entry] if isinstance(entry, dict) else entry.cells()):
                row = object.__new__(self.row)
                vars(row).update(fallback | cells, index=len(rows))
                where = vars(row).setdefault("_where", f"{context.name}, row {len(rows) + 1}")
                if missing := [name for name in self.columns if name not in vars(row)]:
                    raise RuleError(f"{where} has no {listed(missing, 'or')}. Fill it in.")
                row._settle()
                rows.append(row)
        return rows


def _is_one_entry(value: Mapping[str, Any]) -> bool:
    return not any(hasattr(cell, "__len__") and not isinstance(cell, str) for cell in value.values())
