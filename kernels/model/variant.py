"""One variant's numbers: what was set, where each came from, and the prepared object that the steps read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from blastodds.kernels.dice.rolls import Roll, Table
from blastodds.kernels.errors import RuleError, listed, shown, suggestion
from blastodds.kernels.geometry.drawings import Drawing
from blastodds.kernels.geometry.formations import SHAPES, Formation
from blastodds.kernels.inputs import values
from blastodds.kernels.model import links, named
from blastodds.kernels.model.bytecode.prepare_inputs import PrepareInputs
from blastodds.kernels.model.declarations import Declared, Missing, Origin
from blastodds.kernels.model.kinds import annotations as kinds
from blastodds.kernels.model.kinds.annotations import Context
from blastodds.kernels.model.layout import Layout, Many, Record, shared
from blastodds.kernels.model.numbers import Field, Fields, Numbers, Row, RowsKind, record_of
from blastodds.kernels.model.step_errors import blamed_on

_PLAIN = frozenset({int, float, bool, str})


@dataclass(frozen=True)
class Number:
    """One number of a variant. `origin` is "rules", "elsewhere", "assumed" or "yours"."""

    name: str
    origin: Origin
    note: str
    plausible: tuple[Any, ...]
    files: Mapping[str, str]
    parsed: Any = field(repr=False)
    declaration: Field = field(repr=False)
    _unit: str = field(repr=False)
    remarks: tuple[str, ...] = ()  # sentences on how the value was read, which every result repeats

    @property
    def value(self) -> Any:
        """In a form that JSON can hold and `using` takes back. Lengths are in the game's unit."""
        return None if self.parsed is Missing else self.declaration.kind.plain(self.parsed)

    @property
    def text(self) -> str:
        """The value in words, with its unit."""
        return "not set" if self.parsed is Missing else self.declaration.kind.show(self.parsed, self._unit)

    @property
    def kind(self) -> str:
        """whole, decimal, flag, length, chance, directions, choice, roll, table, bands, rows, list, map or text."""
        if isinstance(self.parsed, Roll):  # also a chance that is a check with named numbers
            return "roll"
        kind = self.declaration.kind
        return (kind.of if isinstance(kind, kinds.OptionalKind) else kind).name

    @property
    def choices(self) -> tuple[str, ...]:
        return self.declaration.kind.choices

    @property
    def low(self) -> float | None:
        return self.declaration.declared.low

    @property
    def high(self) -> float | None:
        return self.declaration.declared.high

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The other numbers that its rolls name."""
        return named.names_in(self.parsed)


class Variant:
    """A Numbers class with a value for each number."""

    def __init__(self, cls: type[Numbers], numbers: Mapping[str, Number] | None = None) -> None:
        self.cls = cls
        self.fingerprint: str | None = None  # the fingerprint of `prepare`, once it has run
        self.fractions: set[str] = set()  # the prepared numbers and columns that hold a Fraction, such as a Chance
        self.objects: dict[str, list[object]] = {}  # those that hold something that a step could change
        self.linked: set[str] = set()  # the tables whose rows are named by a column or by another number
        self._inputs: PrepareInputs | None = None
        self._newer: Variant | None = None
        if numbers is not None:
            self.numbers = dict(numbers)

    def __reduce__(self) -> tuple[Any, ...]:
        return Variant, (self.cls, self.numbers)

    @cached_property
    def numbers(self) -> dict[str, Number]:
        fields = self.cls._fields
        return {name: self.read_number(name, fields[name].declared) for name in fields if fields[name].settable}

    def read_number(self, name: str, given: Declared) -> Number:
        known, context = self.cls._fields.get(name, named.OWN), Context(name, self.cls.unit)
        value = Missing if given.default is Missing else known.read(given.default, context)
        note = given.note or known.declared.note
        remarks = tuple(dict.fromkeys(context.remarks))
        return Number(name, given.origin, note, given.plausible, context.files, value, known, self.cls.unit, remarks)

    def using(self, changes: Mapping[str, Any], rule: str) -> "Variant":
        numbers = dict(self.numbers)
        arranging = {"spacing", "formation"} - numbers.keys() if self.has_figures else set()
        given = {name: value if isinstance(value, Declared) else Declared(value) for name, value in changes.items()}
        numbers |= {name: self.read_number(name, given[name]) for name in given if name in numbers}
        own = {name for number in numbers.values() for name in number.names} - numbers.keys() - arranging
        own -= self.cls._fields.keys()
        numbers |= {name: self.read_number(name, given[name]) for name in given if name in own}
        for name in changes:
            if name not in numbers and name not in arranging:
                advice = suggestion(name, [*numbers, *sorted(arranging | own)])
                raise RuleError(f"{rule} has no number {shown(name)}. {advice}")
        if arranged := {name: changes[name] for name in arranging & changes.keys()}:
            numbers["figures"] = self._arranged(numbers["figures"], arranged)
        variant = Variant(self.cls, numbers)
        if not variant.unset:
            variant.prepared  # noqa: B018 (a forbidden action is refused here and now)
        return variant

    @cached_property
    def unused(self) -> frozenset[str]:
        """The numbers that cannot matter in this set-up, as far as the rule says."""
        if self.unset:
            return frozenset()
        idle = {*self.prepared.cannot_matter(), *(self.numbers.keys() - self.cls._fields.keys())}
        return frozenset(idle.difference(*(one.names for name, one in self.numbers.items() if name not in idle)))

    @property
    def has_figures(self) -> bool:
        figures = self.cls._fields.get("figures")
        return figures is not None and isinstance(figures.kind, RowsKind) and "x" in figures.kind.columns

    def _arranged(self, figures: Number, changes: dict[str, Any]) -> Number:
        """The figures rearranged. A guessed spacing or formation makes them a guess, and its rivals theirs."""
        guesses = {name: change for name, change in changes.items() if isinstance(change, Declared)}
        plain = changes | {name: guess.default for name, guess in guesses.items()}
        entries = [] if figures.parsed is Missing else list(figures.parsed)
        rivals = [plain | {name: rival} for name, guess in guesses.items() for rival in guess.plausible]
        origin: Origin = next((guess.origin for guess in guesses.values()), "yours")
        plausible = tuple(self.read_number("figures", Declared(_rearranged(entries, rival))).value for rival in rivals)
        arranged = self.read_number("figures", Declared(_rearranged(entries, plain), origin, plausible=plausible))
        return replace(arranged, remarks=figures.remarks)

    @property
    def unset(self) -> list[str]:
        return [name for name, number in self.numbers.items() if number.parsed is Missing]

    @cached_property
    def prepared(self) -> Numbers:
        if self.unset:
            raise RuleError(f"No value is set for {listed(self.unset)}. Set it, as in {self.unset[0]}=3.")
        given = {name: number.parsed for name, number in self.numbers.items()}
        wholes, has_names = named.wholes_of(given), any(number.names for number in self.numbers.values())
        n = object.__new__(self.cls)
        for name, known in self.cls._fields.items():
            context = Context(name, self.cls.unit)
            if not known.settable:
                if known.declared.default is not Missing:
                    setattr(n, name, known.read(known.declared.default, context))
            elif isinstance(known.kind, RowsKind):
                setattr(n, name, rows := known.kind.rows(given[name], given, context))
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
        self._newer = self._newer.current() if self._newer else Variant(self.cls, self.numbers)
        return self._newer

    def _freeze(self, record: Fields, listed_rows: Mapping[int, Row]) -> None:
        cells = vars(record)
        for name, layout in record._layouts.items():
            if name not in cells:
                raise RuleError(f'prepare does not set "{name}" on {type(record).__name__}.')
            if layout == "int" and not isinstance(cells[name], int):
                with values.reading(f"After prepare, {name}", cells[name]):
                    cells[name] = values.whole(cells[name])
            elif layout == "bool":
                cells[name] = bool(cells[name])
        for name, value in cells.items():
            if type(value) not in _PLAIN:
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


def _rearranged(entries: list[Any], changes: Mapping[str, Any]) -> list[Any]:
    """Figures with their first formation respaced or reshaped. Plain listed figures can be given one."""
    if not any(isinstance(entry, Formation) for entry in entries):
        if any(isinstance(entry, Drawing) for entry in entries):
            raise RuleError(f"{listed(changes)} cannot be set, as the figures are drawn. Change the drawing's scale.")
        if "formation" not in changes or any(entry.keys() - {"x", "y", "_where"} for entry in entries):
            raise RuleError(
                f"{listed(changes)} cannot be set, as the figures are listed one by one. Give them as a formation, "
                "such as { ranks = 10, spacing = 1.5 }."
            )
        entries = [Formation("line", len(entries))]
    place, old = next((k, entry) for k, entry in enumerate(entries) if isinstance(entry, Formation))
    shape = values.tidy(changes.get("formation", old.shape))
    if shape not in SHAPES:
        raise RuleError(f"formation is {shown(changes['formation'])}. Choose from {listed(SHAPES, 'or')}.")
    new = replace(old, shape=shape, spacing=changes.get("spacing", old.spacing))
    return [*entries[:place], new, *entries[place + 1 :]]


def _samples(rows: tuple[Row, ...]) -> dict[str, Any]:
    """A value of each undeclared column: a float if any row has one."""
    names = vars(rows[0]).keys() - rows[0]._fields.keys()
    return {name: max((vars(row).get(name) for row in rows), key=lambda v: isinstance(v, float)) for name in names}
