"""Rows through which a step can reach other rows and the trial's state, as in `unit.enemies[0].left`.

A row is still one pointer. The numbers and the state are reached by markers, which stand for the trial's own.
"""

import operator
from typing import Any, NamedTuple

from numba.core import types
from numba.core.typing import signature, templates
from numba.extending import lower_builtin
from numba.extending import register_model as model_of

from blastodds.kernels.backends.native.jit import numba_types
from blastodds.kernels.backends.native.jit.markers import THE_NUMBERS, THE_STATE, mark
from blastodds.kernels.backends.native.jit.numba_types import SLOTS, ListType, RecordType, at, item, load, type_of
from blastodds.kernels.model.layout import Layout, Link, Many, Maybe, Record, size


class Layouts(NamedTuple):
    """The layouts of the numbers and of the state."""

    numbers: Record
    state: Record

    def rows(self, table: str) -> Many:
        layout = self.numbers.places[table][1]
        assert isinstance(layout, Many)
        return layout

    def type_of(self, layout: Layout) -> Any:
        if isinstance(layout, Maybe):
            return types.Optional(self.type_of(layout.of))
        if isinstance(layout, Link):
            layout = self.rows(layout.name).of
        if isinstance(layout, Many) and _is_row(layout.of):
            return LinkedList(layout, self)
        return LinkedRecord(layout, self) if _is_row(layout) or layout == self.numbers else type_of(layout)

    def load(self, context: Any, b: Any, layout: Layout, slot: Any) -> Any:
        if isinstance(layout, Maybe) and isinstance(layout.of, Link):
            optional = context.make_helper(b, self.type_of(layout))
            optional.data = self.load(context, b, layout.of, slot)
            optional.valid = load(context, b, "bool", at(b, slot, size(layout.of)))
            return optional._getvalue()  # noqa: SLF001
        if isinstance(layout, Link):
            numbers = mark(b, THE_NUMBERS, SLOTS)
            rows = load(context, b, self.rows(layout.name), at(b, numbers, self.numbers.slot(layout.name)))
            slot = item(b, self.rows(layout.name), rows, b.load(slot))
        return load(context, b, layout, slot)


def _is_row(layout: Layout) -> bool:
    return isinstance(layout, Link) or (isinstance(layout, Record) and bool(layout.table))


class LinkedRecord(RecordType):
    """The numbers, or a row of one of their tables."""

    def __init__(self, layout: Any, layouts: Layouts) -> None:
        self.layouts = layouts
        super().__init__(layout)

    @property
    def key(self) -> Any:
        return self.layout, self.layouts

    def _in_state(self, name: str) -> Many | None:
        """The field of the state that has a value for each of this table's rows. A column of its name comes first."""
        _, layout = self.layouts.state.place(name) or (0, None)
        is_ours = isinstance(layout, Many) and layout.per == self.layout.table and name not in self.layout.places
        return layout if is_ours and isinstance(layout, Many) else None

    def _cell(self, context: Any, b: Any, value: Any, name: str, cells: Many) -> Any:
        column = load(context, b, cells, at(b, mark(b, THE_STATE, SLOTS), self.layouts.state.slot(name)))
        return item(b, cells, column, self.get(context, b, value, "index"))

    def field_type(self, name: str) -> Any:
        if cells := self._in_state(name):
            return type_of(cells.of)
        return self.layouts.type_of(found[1]) if (found := self.layout.place(name)) else None

    def get(self, context: Any, builder: Any, value: Any, name: str) -> Any:
        if cells := self._in_state(name):
            return load(context, builder, cells.of, self._cell(context, builder, value, name, cells))
        offset, layout = self.layout.place(name)
        return self.layouts.load(context, builder, layout, at(builder, value, offset))

    def set(self, context: Any, builder: Any, record: Any, name: str, value: Any, given: Any) -> None:
        if not (cells := self._in_state(name)) or not cells.writable:
            raise numba_types.unchangeable(name)
        slot = self._cell(context, builder, record, name, cells)
        numba_types.store(context, builder, cells.of, slot, value, given, f'"{name}"')


class LinkedList(ListType):
    """A table, or a list of some of its rows."""

    def __init__(self, layout: Any, layouts: Layouts) -> None:
        self.layouts = layouts
        super().__init__(layout)

    @property
    def key(self) -> Any:
        return self.layout, self.layouts

    @property
    def item_type(self) -> Any:
        return self.layouts.type_of(self.layout.of)

    def load_item(self, context: Any, builder: Any, items: Any, slot: Any) -> Any:
        return self.layouts.load(context, builder, self.layout.of, slot)


model_of(LinkedRecord)(numba_types.PointerModel)
model_of(LinkedList)(numba_types.ListModel)


class _Comparing(templates.AbstractTemplate):
    def generic(self, args: Any, _: Any) -> Any:
        are_rows = len(args) == 2 and isinstance(args[0], LinkedRecord) and args[0].layout.table
        return signature(types.boolean, *args) if are_rows and args[0] == args[1] else None


def _comparison(sign: str) -> Any:
    def compare(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return builder.icmp_signed(sign, *(sig.args[0].get(context, builder, row, "index") for row in args))

    return compare


for _operator, _sign in (operator.eq, "=="), (operator.ne, "!="):
    templates.infer_global(_operator)(_Comparing)
    lower_builtin(_operator, LinkedRecord, LinkedRecord)(_comparison(_sign))


def handed_types(numbers: Record, state: Record, rows: list[Layout]) -> list[Any]:
    """The types with which to hand a step its numbers and then its rows."""
    known = Layouts(numbers, state)
    return [*map(known.type_of if _has_links(known) else type_of, [numbers, *rows])]


def _has_links(known: Layouts) -> bool:
    tables = {name: one.of for name, one in known.numbers.fields if isinstance(one, Many) and _is_row(one.of)}
    columns = (layout for row in tables.values() if isinstance(row, Record) for _, layout in row.fields)
    by_row = any(isinstance(layout, Many) and layout.per in tables for _, layout in known.state.fields)
    return by_row or any(isinstance(getattr(layout, "of", layout), Link) for layout in columns)
