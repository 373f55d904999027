"""Rows through which a step can reach other rows and the trial's state, as in `unit.enemies[0].left`.

A row is still one pointer. The numbers and the state are reached by markers, which stand for the trial's own.
"""

import operator
from typing import Any, NamedTuple

from numba.core import types
from numba.extending import register_model

from blastodds.kernels.backends.native.jit import numba_types
from blastodds.kernels.backends.native.jit.markers import THE_NUMBERS, THE_STATE, mark
from blastodds.kernels.backends.native.jit.numba_types import SLOTS, RecordType, at, is_row, item, load, type_of
from blastodds.kernels.model.layout import Link, Many, Record


class Links(NamedTuple):
    """The layouts of the numbers and of the state."""

    numbers: Record
    state: Record

    def record_type(self, layout: Record) -> RecordType:
        if isinstance(layout, Link):
            rows: Any = self.numbers.places[layout.name][1]
            layout = rows.of
        return LinkedRecord(layout, self) if is_row(layout) or layout == self.numbers else RecordType(layout)

    def follow(self, context: Any, b: Any, link: Link, slot: Any) -> Any:
        """The row whose index is in this slot."""
        return numba_types.row_of(context, b, self.numbers, mark(b, THE_NUMBERS, SLOTS), link.name, b.load(slot))


def links_of(numbers: Record, state: Record) -> Links | None:
    """None if no row reaches anything."""
    tables = {name: one.of for name, one in numbers.fields if isinstance(one, Many) and is_row(one.of)}
    columns = (layout for row in tables.values() if isinstance(row, Record) for _, layout in row.fields)
    by_row = any(isinstance(layout, Many) and layout.per in tables for _, layout in state.fields)
    by_column = any(isinstance(getattr(layout, "of", layout), Link) for layout in columns)
    return Links(numbers, state) if by_row or by_column else None


class LinkedRecord(RecordType):
    """The numbers, or a row of one of their tables."""

    def _in_state(self, name: str) -> Many | None:
        """The field of the state that has a value for each of this table's rows. A column of its name comes first."""
        _, layout = self.links.state.place(name) or (0, None)
        is_ours = isinstance(layout, Many) and layout.per == self.layout.table and name not in self.layout.places
        return layout if is_ours else None

    def _cell(self, context: Any, b: Any, value: Any, name: str, cells: Many) -> Any:
        column = load(context, b, cells, at(b, mark(b, THE_STATE, SLOTS), self.links.state.slot(name)))
        return item(b, cells, column, self.get(context, b, value, "index"))

    def field_type(self, name: str) -> Any:
        return type_of(cells.of) if (cells := self._in_state(name)) else super().field_type(name)

    def get(self, context: Any, builder: Any, value: Any, name: str) -> Any:
        if cells := self._in_state(name):
            return load(context, builder, cells.of, self._cell(context, builder, value, name, cells))
        return super().get(context, builder, value, name)

    def set(self, context: Any, builder: Any, record: Any, name: str, value: Any, given: Any) -> None:
        if not (cells := self._in_state(name)) or not cells.writable:
            raise numba_types.unchangeable(name)
        slot = self._cell(context, builder, record, name, cells)
        numba_types.store(context, builder, cells.of, slot, value, given, f'"{name}"')


register_model(LinkedRecord)(numba_types.PointerModel)


def _type_of_comparison(row: LinkedRecord, other: LinkedRecord) -> Any:
    return types.boolean if row.layout.table and row == other else None


@numba_types.builtin(operator.eq, LinkedRecord, LinkedRecord, gives=_type_of_comparison)
def _are_equal(context: Any, b: Any, sig: Any, args: Any) -> Any:
    return b.icmp_signed("==", *(sig.args[0].get(context, b, row, "index") for row in args))


@numba_types.builtin(operator.ne, LinkedRecord, LinkedRecord, gives=_type_of_comparison)
def _differ(context: Any, b: Any, sig: Any, args: Any) -> Any:
    return b.not_(_are_equal(context, b, sig, args))
