"""One variant's numbers: what was set, where each came from, and the prepared object that the steps read."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from blastodds.kernels import job
from blastodds.kernels.dice.rolls import Table
from blastodds.kernels.errors import RuleError, listed
from blastodds.kernels.inputs import values
from blastodds.kernels.model import links, named
from blastodds.kernels.model.bytecode.prepare_inputs import PrepareInputs
from blastodds.kernels.model.declarations import Declared, Missing
from blastodds.kernels.model.ground_scale import refuse_mixed_scales
from blastodds.kernels.model.kinds.base import Context
from blastodds.kernels.model.kinds.rows import RowsKind
from blastodds.kernels.model.layout import Layout, Many, Record, shared
from blastodds.kernels.model.number import Number, NumberMap
from blastodds.kernels.model.numbers import Field, Fields, Numbers, Row, record_of
from blastodds.kernels.model.roles import USUAL, Roles
from blastodds.kernels.model.step_errors import blamed_on

_PLAIN = frozenset({int, float, bool, str})


class Variant:
    """A Numbers class with a value for each number."""

    def __init__(self, cls: type[Numbers], numbers: Mapping[str, Number] | None = None, roles: Roles = USUAL) -> None:
        self.cls, self.roles = cls, roles
        self.fingerprint: str | None = None  # the fingerprint of `prepare`, once it has run
        self.fractions: set[str] = set()  # the prepared numbers and columns that hold a Fraction, such as a Chance
        self.objects: dict[str, list[object]] = {}  # those that hold something that a step could change
        self.linked: set[str] = set()  # the tables whose rows are named by a column or by another number
        self.unused_by_any_habit: frozenset[str] | None = None  # kept here by a rule whose sides play well
        self._inputs: PrepareInputs | None = None
        self._newer: Variant | None = None
        if numbers is not None:
            self.numbers = NumberMap(numbers, cls.unit, roles["figures"])

    def __reduce__(self) -> tuple[Any, ...]:
        return Variant, (self.cls, dict(self.numbers), self.roles)

    @cached_property
    def numbers(self) -> NumberMap:
        fields = self.cls._fields
        own = {name: self.read_number(name, fields[name].declared) for name in fields if fields[name].settable}
        return NumberMap(own, self.cls.unit, self.roles["figures"])

    def with_numbers(self, numbers: Mapping[str, Number]) -> "Variant":
        return Variant(self.cls, numbers, self.roles)

    def read_number(self, name: str, given: Declared) -> Number:
        own, context = self.cls._fields.get(name), Context(name, self.cls.unit)
        known = own if own and own.settable else self.numbers.field(name) or own or named.OWN
        value, context = _read(known, given.default, context)
        note = given.note or known.declared.note
        remarks = tuple(dict.fromkeys(context.remarks))
        return Number(name, given.origin, note, given.plausible, context.files, value, known, self.cls.unit, remarks)

    def using(self, changes: Mapping[str, Any], rule: str) -> "Variant":
        """Whole tables are set first, then their cells, and last the user's own numbers that any of those name."""
        changes = self.numbers.flattened(changes)
        given = {name: value if isinstance(value, Declared) else Declared(value) for name, value in changes.items()}
        whole = {name: one for name, one in self.numbers.items() if not one.table}
        read = {name: self.read_number(name, given.pop(name)) for name in changes if name in whole}
        guessed_cells = {name: one for name, one in self.numbers.items() if one.table and one.table not in read}
        variant = self.with_numbers(whole | read | guessed_cells)
        for name in sorted(given, key=lambda name: name != "formation"):  # which gives listed figures a spacing
            if name in variant.numbers:
                variant = variant.with_cell(name, given.pop(name))
        own = {name for number in variant.numbers.values() for name in number.names} - self.cls._fields.keys()
        for name in given:
            if name not in own:
                variant.numbers.found(name, rule, *sorted(own))
            variant.numbers[name] = self.read_number(name, given[name])
        if not variant.unset:
            variant.prepared  # noqa: B018 (a forbidden action is refused here and now)
        return variant

    def with_cell(self, name: str, given: Declared) -> "Variant":
        """Where the rest of the table is a guess, it stays one, and its rivals get the same cell."""
        cell, number = self.numbers.cell(name), self.read_number(name, given)
        assert cell
        old = self.numbers[cell.table]
        table = replace(old, parsed=self.numbers.tables.edited(cell, number.parsed, self.cls.unit), plausible=())
        table = replace(table, remarks=(*old.remarks, *number.remarks), origin="yours")
        if old.origin == "assumed" and cell.row:
            rivals = []
            for rival in old.plausible:
                with suppress(RuleError):  # it may lack the row
                    changed = self.using({cell.table: rival, name: given.default}, "")
                    rivals.append(changed.numbers[cell.table].value)
            table = replace(table, origin="assumed", plausible=tuple(rivals))
        same = {other for other, one in self.numbers.items() if one.table and self.numbers.cell(other) == cell}
        numbers = {other: one for other, one in self.numbers.items() if other not in same} | {cell.table: table}
        if given.origin == "assumed":
            numbers[name] = replace(number, table=cell.table)
        return self.with_numbers(numbers)

    @cached_property
    def unused(self) -> frozenset[str]:
        """The numbers that cannot matter in this set-up, as far as the rule says."""
        try:
            idle = {*self.prepared.cannot_matter()}
        except RuleError:  # a sweep's rule may be forbidden, or incomplete, until the swept numbers are set
            return frozenset()
        idle |= {
            name
            for name, one in self.numbers.items()
            if (one.table in idle if one.table else name not in self.cls._fields)
        }
        return frozenset(idle.difference(*(one.names for name, one in self.numbers.items() if name not in idle)))

    @property
    def unset(self) -> list[str]:
        return [name for name, number in self.numbers.items() if number.parsed is Missing]

    @cached_property
    def prepared(self) -> Numbers:
        if self.unset:
            raise RuleError(f"No value is set for {listed(self.unset)}. Set it, as in {self.unset[0]}=3.")
        refuse_mixed_scales(self.numbers, self.roles, self.cls.unit)
        given = {name: number.parsed for name, number in self.numbers.items() if not number.table}
        wholes, has_names = named.wholes_of(given), any(number.names for number in self.numbers.values())
        n = object.__new__(self.cls)
        for name, known in self.cls._fields.items():
            if not known.settable:
                if known.declared.default is not Missing:
                    setattr(n, name, known.default(name, self.cls.unit))
            elif isinstance(known.kind, RowsKind):
                setattr(n, name, rows := known.kind.rows(given, self.roles["walls"], Context(name, self.cls.unit)))
                named.resolve_rows(rows if has_names else (), known.kind.columns, wholes)
            else:
                setattr(n, name, named.resolved(given[name], known.kind, name, wholes))
        inputs = PrepareInputs(self.cls, [value for value in given.values() if type(value) is str])
        with inputs.preparing():
            with blamed_on("prepare", own_words=True):
                n.prepare()
            tables = links.tables_of(n)  # held to the end, so that no row's id is used again
        listed_rows = links.number_rows(n, tables)
        for record in (*(row for name in tables for row in vars(n)[name]), n):
            self._freeze(record, listed_rows)
        self._inputs, self.fingerprint = inputs, inputs.fingerprint
        return n

    def current(self) -> "Variant":
        """This variant, or a fresh one if something that `prepare` calls or reads has been edited since it ran."""
        if self._inputs is None or not self._inputs.edited():
            return self
        self._newer = self._newer.current() if self._newer else self.with_numbers(self.numbers)
        return self._newer

    def _freeze(self, record: Fields, listed_rows: Mapping[int, Row]) -> None:
        cells = vars(record)
        for name, known in record._fields.items():
            layout = known.kind.layout
            if name not in cells:
                raise RuleError(f'prepare does not set "{name}" on {type(record).__name__}.')
            if layout == "int" and not isinstance(cells[name], int):
                with values.reading(f"After prepare, {name}", cells[name]):
                    cells[name] = values.whole(cells[name])
            elif layout == "bool":
                cells[name] = bool(cells[name])
        for name, value in cells.items():
            if type(value) is Fraction:
                self.fractions.add(name)
            elif value is not None and not isinstance(value, int) and type(value) not in _PLAIN:
                cells[name] = self._frozen(name, value, listed_rows)
        cells["_frozen"] = True

    def _frozen(self, name: str, value: Any, listed_rows: Mapping[int, Row], index: int = 0) -> Any:
        """Lists as tuples, NumPy values as Python's, and each row as the one that its table has, or else a copy."""
        if isinstance(value, Row):
            if (row := listed_rows.get(id(value))) is None:
                self._freeze(row := links.numbered(value, index), listed_rows)
            elif row is not value:
                self.linked.add(vars(row)["_table"])
            return row
        if isinstance(value, values.GroundLength):
            return float(value)
        if type(value).__module__ == "numpy":
            value = value.tolist()
        if type(value) in _PLAIN or value is None:
            return value
        if type(value) in (list, tuple):
            return tuple(self._frozen(name, item, listed_rows, place) for place, item in enumerate(value))
        if isinstance(value.bands[0].result if isinstance(value, Table) else value, Fraction):
            self.fractions.add(name)
        elif not isinstance(value, int) and not type(value).__module__.startswith("blastodds."):
            self.objects.setdefault(name, []).append(value)
        return value

    @cached_property
    def layout(self) -> Record:
        n = self.prepared
        fields: list[tuple[str, Layout]] = []
        for name, layout in record_of(self.cls, vars(n)).fields:
            rows = vars(n).get(name)
            if rows and isinstance(rows, tuple) and isinstance(rows[0], Row):  # with the columns that prepare added
                layout = Many(record_of(type(rows[0]), _samples(rows)))
            if isinstance(layout, Many) and isinstance(layout.of, Record) and layout.of.methods is None:
                layout = Many(links.with_links(layout.of, name, n))
            fields.append((name, layout))
        return shared(Record(self.cls.__name__, tuple(fields)))


def _read(known: Field, given: Any, context: Context) -> tuple[Any, Context]:
    """A table that is typed out is read once for a question, since each variant of a study sets it again."""
    if given is Missing:
        return Missing, context
    if not (isinstance(given, str) and "\n" in given):
        return known.read(given, context), context
    key = "read", id(known), context.name, context.unit, given  # the field is held with it, so no id comes twice
    table, read_in, _ = job.once(key, lambda: (known.read(given, context), context, known))
    return table, read_in


def _samples(rows: tuple[Row, ...]) -> dict[str, Any]:
    """A value of each undeclared column: a float if any row has one."""
    names = vars(rows[0]).keys() - rows[0]._fields.keys()
    return {name: max((vars(row).get(name) for row in rows), key=lambda v: isinstance(v, float)) for name in names}
