"""The kind of number that is a table of rows: read from a file, a drawing, formations or Python data."""

from collections.abc import Mapping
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
from blastodds.kernels.model.layout import Many, Record

if TYPE_CHECKING:
    from blastodds.kernels.inputs.tables.headings import Columns
    from blastodds.kernels.inputs.tables.reader import Line
    from blastodds.kernels.model.numbers import Row

STAT_LINES = "weapons", "units"  # what a class of rows may declare that its table lists
Entry = Formation | Drawing | dict[str, Any]


class RowsKind(Kind):
    """A table of figures, walls or the like. Its value is a tuple of formations, drawings and dicts of cells."""

    name = "rows"

    def __init__(self, row: "type[Row]", record: Record) -> None:
        self.row, self.layout = row, Many(record)
        self.columns = {name: field for name, field in row._fields.items() if field.settable}

    def read(self, value: Any, context: Context) -> tuple[Entry, ...]:
        if value is None or (isinstance(value, str) and values.tidy(value) == "none"):
            return ()
        if isinstance(value, int | str) and str(value).isdecimal():
            formation = f" or a formation such as {{ ranks = {value}, spacing = 1.5 }}" * ("x" in self.columns)
            raise Unreadable(f"Give a table of them{formation}.")
        single = isinstance(value, Formation) or (isinstance(value, Mapping) and _is_one_entry(value))
        entries = [value] if single else value
        if drawn := self._drawn(value, context):
            found: list[Entry] = [drawn]
        elif isinstance(entries, list | tuple):
            _check_count(len(entries), context)
            found = [self._entry(entry, number, context) for number, entry in enumerate(entries, 1)]
        else:
            found = [self._cells(cells, at, context) | {"_where": at} for at, cells, _ in self._lines(value, context)]
        _check_count(sum(1 if isinstance(entry, dict) else entry.count for entry in found), context)
        return tuple(found)

    def _stat_lines(self, context: Context) -> str:
        """What its class of rows says that it lists, or else its own name if that is one of those; or nothing."""
        return self.row._stat_lines or (context.name if context.name in STAT_LINES else "")

    def _lines(self, source: object, context: Context) -> "list[Line]":
        """A sheet of weapons may be an armoury's, whose columns of words are passed over."""
        from blastodds.kernels.inputs.tables import reader

        wholes = [name for name, column in self.columns.items() if column.kind.name == "whole"]
        of_weapons = self._stat_lines(context) == "weapons"
        sheet = reader.read(source, self._headings(context), name=context.name, wholes=wholes, allows_spare=of_weapons)
        _check_count(len(sheet.lines), context)
        for heading in sheet.unread_figures:
            raise RuleError(
                f"{sheet.where}: there is no column {shown(heading)}, and its figures differ between rows. If they "
                f"do not matter, call it {shown(f'my {heading}')}. {suggestion(heading, self.columns)}"
            )
        context.files |= sheet.files
        context.remarks += sheet.remarks
        return sheet.lines

    def _entry(self, entry: object, number: int, context: Context) -> Entry:
        where = f"{context.name}, row {number}"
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
        context.note(source, drawing.remarks)
        figures = []
        for where, cells in drawing.figures:
            if cells.get("cover") is True and "cover" not in self.columns:
                raise RuleError(f"{where} is a figure in cover, and this rule has no cover. Draw it as e or f.")
            if cells.get("cover") is True and "half" in self.columns["cover"].kind.choices:
                cells = cells | {"cover": "half"}
            figures.append(Placed(where, self._cells(cells, where, context)))
        return replace(drawing, figures=tuple(figures))

    def _drawn_walls(self, numbers: Mapping[str, Any], context: Context) -> list[dict[str, Any]]:
        """Those of any drawing among the rule's numbers, as rows of this table."""
        tables = (value for value in numbers.values() if type(value) is tuple)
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
            if isinstance(value, str) and values.tidy(value) == "-":
                declared = self.columns[name].declared
                if not declared.default and self._stat_lines(context):
                    value = declared.default  # as a stat line has for no save
                elif declared.step:
                    value = 0  # no scatter
            cells[name] = self.columns[name].read(value, replace(context, name=f"{where}: {name}"))
            as_typed[name] = value
        if "mm" in str(as_typed.get("base")) and may_be_millimetres(as_typed.get("depth"), context.unit):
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
        """A table of weapons or units takes the headings of an armoury's sheets."""
        from blastodds.kernels.inputs.tables import headings

        if not (of := self._stat_lines(context)):
            return headings.Columns(self.columns)
        others = {**headings.STAT_LINES[of], "points": headings.COSTS}
        return headings.Columns(self.columns, [of.removesuffix("s")], others)

    def plain(self, value: Any) -> list[dict[str, Any]]:
        return [self._plain_entry(entry) for entry in value]

    def _plain_entry(self, entry: Any) -> dict[str, Any]:
        if isinstance(entry, Drawing):
            return {"drawing": entry.text}
        return entry.description() | self._plain(entry.columns) if isinstance(entry, Formation) else self._plain(entry)

    def _plain(self, cells: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self.columns[name].kind.plain(cell) for name, cell in cells.items() if name != "_where"}

    def show(self, value: Any, unit: str) -> str:
        formations = (entry for entry in value if isinstance(entry, Formation))
        parts = [", ".join([_in_words(one, unit), *self._words(one.columns, unit)]) for one in formations]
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

    def rows(self, numbers: Mapping[str, Any], walls: str, context: Context) -> "list[Row]":
        """Fresh rows for one variant, with the empty cells filled in. Drawn walls join the table called `walls`."""
        fallback = {}
        for name, field in self.row._fields.items():
            if field.settable and numbers.get(name) is not None:
                fallback[name] = numbers[name]
            elif field.declared.default is not Missing:
                fallback[name] = field.default(name, context.unit)
        rows: list[Row] = []
        for entry in (*numbers[context.name], *(self._drawn_walls(numbers, context) if context.name == walls else ())):
            if isinstance(entry, Drawing) and entry.walls and walls not in numbers:
                raise RuleError(f"{context.name} is drawn with walls, and this rule has none. Rub them out.")
            for cells in [entry] if isinstance(entry, dict) else entry.cells(fallback):
                row = object.__new__(self.row)
                vars(row).update(fallback | cells, index=len(rows))
                where = vars(row).setdefault("_where", f"{context.name}, row {len(rows) + 1}")
                if missing := [name for name in self.columns if name not in vars(row)]:
                    raise RuleError(f"{where} has no {listed(missing, 'or')}. Fill it in.")
                row._settle()
                rows.append(row)
        return rows


def _check_count(rows: int, context: Context) -> None:
    limits.at_most(f"The number of rows in {context.name}", rows, limits.ROWS)


def _in_words(formation: Formation, unit: str) -> str:
    place = f" at ({formation.x:g}, {formation.y:g})" if formation.x or formation.y else ""
    if formation.count == 1:
        return f"1 on its own{place}"
    shape = f"ranks of {formation.wide}" if formation.shape == "ranks" else f"a {formation.shape}"
    apart = LengthKind().show(next(iter(formation.apart.values())), unit)
    how = "apart centre to centre" if formation.gap is None else "between bases"
    return f"{formation.count} in {shape}{place}, {apart} {how}"


def _is_one_entry(value: Mapping[str, Any]) -> bool:
    return not any(hasattr(cell, "__len__") and not isinstance(cell, str) for cell in value.values())
