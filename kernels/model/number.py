"""One number of a variant, and the mapping of them all, in which the cells of its tables can be looked up too."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from blastodds.kernels.dice.rolls import Roll
from blastodds.kernels.errors import RuleError, possessive, shown, suggestion
from blastodds.kernels.model import named
from blastodds.kernels.model.cells import APART, BARE, Cell, RowTable, Tables
from blastodds.kernels.model.declarations import Missing, Origin
from blastodds.kernels.model.kinds.rows import RowsKind
from blastodds.kernels.model.kinds.simple import OptionalKind
from blastodds.kernels.model.numbers import Field

QUANTITIES = "whole", "decimal", "length", "chance"
FROM_FILES = "rows", "table", "bands", "map"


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
    table: str = ""  # of a cell, the number that holds it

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
        return (kind.of if isinstance(kind, OptionalKind) else kind).name

    @property
    def choices(self) -> tuple[str, ...]:
        return self.declaration.kind.choices

    @property
    def low(self) -> float | None:
        return self.declaration.declared.low

    @property
    def high(self) -> float | None:
        return self.declaration.declared.high

    @property
    def is_quantity(self) -> bool:
        return self.kind in QUANTITIES

    @property
    def other_options(self) -> list[Any]:
        """The other values of a choice or a flag. Any other kind has none."""
        options: tuple[Any, ...] = (self.choices or (False, True)) if self.kind in ("choice", "flag") else ()
        return [value for value in options if value != self.value]

    @cached_property
    def sets_the_scene(self) -> bool:
        """Whether it is declared with `set_up`, and left at that."""
        known = self.declaration
        if not known.declared.is_set_up or self.plausible:
            return False
        usual = Missing if known.declared.default is Missing else known.default(self.name, self._unit)
        return bool(self.value == replace(self, parsed=usual).value)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The other numbers that its rolls name."""
        return named.names_in(self.parsed)


class NumberMap(dict[str, Number]):
    """A variant's numbers by name. Any cell of its tables can be looked up, but only a guessed one is listed."""

    def __init__(self, numbers: Mapping[str, Number], unit: str, figures: str) -> None:
        super().__init__(numbers)
        self._unit, self._figures = unit, figures

    @property
    def tables(self) -> Tables:
        found = {
            name: RowTable(number.declaration.kind, () if number.parsed is Missing else number.parsed)
            for name, number in self.items()
            if isinstance(number.declaration.kind, RowsKind)
        }
        return Tables(found, self._figures)

    @property
    def apart(self) -> Number | None:
        """The cell that says how far apart the figures' formation stands, unless the rule has its own such number."""
        if any(map(self._is_own, APART)):
            return None
        return next((self[name] for name in APART if name in self and self[name].value), None)

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or self.cell(name) is not None

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401 (this is get)

    def __missing__(self, name: str) -> Number:
        if (cell := self.cell(name)) is None:
            raise KeyError(name)
        value = cell.value
        if value is Missing and cell.row:  # an empty cell takes the rule's number, or else the column's default
            if self._is_own(cell.column) and self[cell.column].parsed is not None:
                value = self[cell.column].parsed
            elif cell.field.declared.default is not Missing:
                value = cell.field.default(cell.column, self._unit)
        known, origin = self.field(name), self[cell.table].origin
        assert known
        return Number(name, origin, known.declared.note, (), {}, value, known, self._unit, table=cell.table)

    def cell(self, name: object) -> Cell | None:
        """None for one of the rule's own numbers, and for a name that is nothing."""
        if not isinstance(name, str) or ("." not in name and name not in BARE) or self._is_own(name):
            return None
        return self.tables.get(name)

    def _is_own(self, name: str) -> bool:
        return super().__contains__(name) and not self[name].table

    def field(self, name: str) -> Field | None:
        """How a cell is read and what it is called, even if its row is yet to come."""
        if self._is_own(name) or (known := self.tables.field(name)) is None:
            return None
        row, _, column = name.rpartition(".")
        label = known.declared.label or column.replace("_", " ")
        label = f"{possessive(row)} {label}" if row else ""
        return replace(known, declared=replace(known.declared, label=label, says="", is_set_up=False))

    def flattened(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """With `Reds = {"models": 3}` as "Reds.models", which is how TOML reads that name without its quotes."""
        found: dict[str, Any] = {}
        for name, value in given.items():
            if isinstance(value, Mapping) and value and name not in self and self._is_row(str(name), value):
                found |= {f"{name}.{column}": one for column, one in value.items()}
            else:
                found[name] = value
        return found

    def _is_row(self, name: str, cells: Mapping[str, Any]) -> bool:
        """The row may be yet to come. A sweep's bundles of numbers by label are no row."""
        if any(row == name for table in self.tables.by_name.values() for row, _, _ in table.rows()):
            return True
        is_plain = not any(isinstance(one, Mapping) and "value" not in one for one in cells.values())
        return is_plain and all(self.tables.field(f"{name}.{column}") for column in cells)

    def names(self) -> list[str]:
        """Every name that can be set."""
        return list(dict.fromkeys([*self, *self.tables.names()]))

    def found(self, name: str, rule: str, *others: str) -> Number:
        """The number, or an error that offers the nearest name among these and the `others`."""
        if name in self:
            return self[name]
        known = [*self, *(bare for bare in BARE if bare in self), *others]
        advice = self.tables.why_not(str(name)) or suggestion(name, dict.fromkeys(known))
        raise RuleError(f"{rule} has no number {shown(name)}. {advice}")
