"""Layouts as Numba types. A record is a pointer to 64-bit slots, and a list is a pointer and a length.

Once a step is inlined into the loop over trials, LLVM turns the slots of its dice, numbers and state into registers.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.core.typing import signature, templates
from numba.extending import lower_builtin, lower_getattr_generic, models
from numba.extending import register_model as model_of

from blastodds.kernels.backends.native.jit.markers import TOO_BIG, mark_if
from blastodds.kernels.backends.native.sizes import SMALL
from blastodds.kernels.backends.native.uncompilable import Uncompilable
from blastodds.kernels.model.layout import Layout, Link, Many, Maybe, Record, size

I64, I32, I8 = ir.IntType(64), ir.IntType(32), ir.IntType(8)
SLOTS = I64.as_pointer()
SIGNATURE = ir.FunctionType(I64, [SLOTS] * 4 + [I64])  # of every compiled function, as `memory.invoke` calls it
_SCALARS = {
    "int": types.int64,
    "byte": types.int64,
    "word": types.uint64,
    "float": types.float64,
    "bool": types.boolean,
}


class LayoutType(types.Type):
    """`links` is for a rule whose rows reach other rows or the state, as `linked_rows.py` describes."""

    def __init__(self, layout: Any, links: Any = None) -> None:
        self.layout, self.links = layout, links
        super().__init__(getattr(layout, "name", "list"))

    @property
    def key(self) -> Any:
        return self.layout, self.links


class RecordType(LayoutType):
    def field_type(self, name: str) -> Any:
        """None if it has no such field."""
        return type_of(found[1], self.links) if (found := self.layout.place(name)) else None

    def get(self, context: Any, builder: Any, value: Any, name: str) -> Any:
        """A field; or for a method, the record that it is bound to."""
        found = self.layout.place(name)
        return load(context, builder, found[1], self.address(builder, value, name), self.links) if found else value

    def address(self, builder: Any, record: Any, name: str) -> Any:
        return at(builder, record, self.layout.slot(name))

    def set(self, context: Any, builder: Any, record: Any, name: str, value: Any, given: Any) -> None:
        _, layout = self.layout.place(name)
        if not self.layout.writable or not isinstance(layout, str):
            raise unchangeable(name)
        store(context, builder, layout, self.address(builder, record, name), value, given, f'"{name}"')


class StateType(RecordType):
    """A trial's state, which is read and set where it lies. A field's slot has the address of the trial's cell."""

    def __init__(self, layout: Record, narrow: tuple[str, ...]) -> None:
        self.narrow = narrow
        super().__init__(layout)

    @property
    def key(self) -> Any:
        return self.layout, self.narrow

    def address(self, builder: Any, record: Any, name: str) -> Any:
        slot = super().address(builder, record, name)
        if isinstance(self.layout.place(name)[1], Many):
            return slot
        return builder.load(builder.bitcast(slot, (I32 if name in self.narrow else I64).as_pointer().as_pointer()))


class ListType(LayoutType, types.IterableType):
    @property
    def iterator_type(self) -> "ListIterator":
        return ListIterator(self)

    @property
    def item_type(self) -> Any:
        return type_of(self.layout.of, self.links)

    def load_item(self, context: Any, builder: Any, slot: Any) -> Any:
        return load(context, builder, self.layout.of, slot, self.links)


class ListIterator(types.SimpleIteratorType):
    def __init__(self, of: ListType) -> None:
        self.of = of
        super().__init__("iterator", of.item_type)

    @property
    def key(self) -> Any:
        return self.of


@model_of(RecordType)
@model_of(StateType)
class PointerModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, SLOTS)


@model_of(ListType)
class _ListModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("items", types.CPointer(types.int64)), ("length", types.int64)])


@model_of(ListIterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("of", kind.of), ("next", types.EphemeralPointer(types.int64))])


def is_row(layout: Layout) -> bool:
    return isinstance(layout, Link) or (isinstance(layout, Record) and bool(layout.table))


def type_of(layout: Layout, links: Any = None) -> Any:
    if isinstance(layout, Maybe):
        return types.Optional(type_of(layout.of, links))
    if isinstance(layout, Many):
        return ListType(layout, links if is_row(layout.of) else None)
    if isinstance(layout, Record):
        return links.record_type(layout) if links else RecordType(layout)
    return _SCALARS[layout]


def at(builder: Any, slots: Any, offset: Any) -> Any:
    return builder.gep(slots, [I64(offset) if isinstance(offset, int) else offset], inbounds=True)


def fault_if(context: Any, builder: Any, condition: Any) -> None:
    """Leave the step with an error. The trial is then replayed in Python, which gives the message."""
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_exc(builder)


def from_front(builder: Any, index: Any, length: Any) -> Any:
    """Where an index points, counting a negative one from the end."""
    return builder.select(builder.icmp_signed("<", index, I64(0)), builder.add(index, length), index)


def load(context: Any, builder: Any, layout: Layout, slot: Any, links: Any = None) -> Any:
    if isinstance(layout, Record):
        return links.follow(context, builder, layout, slot) if links and isinstance(layout, Link) else slot
    if isinstance(layout, Many):
        items = builder.load(builder.bitcast(slot, SLOTS.as_pointer()))
        return cgutils.make_anonymous_struct(builder, [items, builder.load(at(builder, slot, 1))])
    if isinstance(layout, Maybe):
        optional = context.make_helper(builder, type_of(layout, links))
        optional.data = load(context, builder, layout.of, slot, links)
        optional.valid = load(context, builder, "bool", at(builder, slot, size(layout.of)))
        return optional._getvalue()  # noqa: SLF001
    value = builder.load(_typed(builder, layout, slot))
    value = builder.sext(value, I64) if value.type in (I8, I32) else value
    return builder.icmp_signed("!=", value, I64(0)) if layout == "bool" else value


def _typed(builder: Any, layout: Layout, slot: Any) -> Any:
    """A slot's address, typed so that a decimal does not pass for a whole number, which may be narrowed."""
    return builder.bitcast(slot, ir.DoubleType().as_pointer()) if layout == "float" else slot


def store(context: Any, builder: Any, layout: Any, slot: Any, value: Any, given: Any, name: str) -> None:
    if layout != "float" and isinstance(getattr(given, "type", given), types.Float):
        holds = "True or False" if layout == "bool" else "whole numbers"
        raise Uncompilable(f"It may store a fraction in {name}, which holds {holds}. Round it with int().")
    value = context.cast(builder, value, given, types.float64 if layout == "float" else types.int64)
    if layout == "bool":
        fault_if(context, builder, builder.icmp_unsigned(">", value, I64(1)))
    slot = _typed(builder, layout, slot)
    if (kind := slot.type.pointee) == I32 and layout == "int":  # such a cell takes only a small number
        mark_if(builder, builder.icmp_unsigned(">=", builder.add(value, I64(SMALL)), I64(2 * SMALL)), TOO_BIG)
    builder.store(value if kind == value.type else builder.trunc(value, kind), slot)


@lower_getattr_generic(RecordType)
def _get(context: Any, builder: Any, record: RecordType, slots: Any, name: str) -> Any:
    return record.get(context, builder, slots, name)


def unchangeable(name: str) -> Uncompilable:
    words = f'"{name}" cannot be changed here: only a step can change the state, and one value at a time'
    return Uncompilable(words, is_mistake=True)


def item(builder: Any, layout: Many, items: Any, index: Any) -> Any:
    slots = builder.extract_value(items, 0)
    if layout.of == "byte" or layout.narrow:
        slots = builder.bitcast(slots, (I32 if layout.narrow else I8).as_pointer())
    return at(builder, slots, builder.mul(index, I64(layout.stride or size(layout.of))))


def row_of(context: Any, builder: Any, layout: Record, numbers: Any, table: str, index: Any) -> Any:
    """An item of one of the numbers' lists."""
    rows: Any = layout.places[table][1]
    items = load(context, builder, rows, at(builder, numbers, layout.slot(table)))
    return load(context, builder, rows.of, item(builder, rows, items, index))


def builtin(function: Any, *kinds: type, gives: Any) -> Callable[[Any], Any]:
    """Decorates the lowering of a function for arguments of these kinds. An Integer may be a flag, and is made int64.

    `gives` is the result's type; or a function of the arguments' types that gives it, or None to refuse the call.
    """

    class Template(templates.AbstractTemplate):
        def generic(self, args: Any, _: Any) -> Any:
            if len(args) != len(kinds):
                return None
            args = [
                types.int64 if kind is types.Integer and isinstance(arg, kind | types.Boolean) else types.unliteral(arg)
                for arg, kind in zip(args, kinds, strict=True)
            ]
            if not all(map(isinstance, args, kinds)):
                return None
            result = gives if isinstance(gives, types.Type) else gives(*args)
            return None if result is None else signature(result, *args)

    templates.infer_global(function)(Template)
    return lower_builtin(function, *kinds)  # type: ignore[no-any-return]


def _checked_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    index = context.cast(builder, args[1], sig.args[1], types.int64)
    if context.enable_boundscheck:
        index = from_front(builder, index, length := builder.extract_value(args[0], 1))
        fault_if(context, builder, builder.icmp_unsigned(">=", index, length))
    return item(builder, sig.args[0].layout, args[0], index)


@builtin(operator.getitem, ListType, types.Integer, gives=lambda items, _: items.item_type)
def _get_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return sig.args[0].load_item(context, builder, _checked_item(context, builder, sig, args))


def _type_of_setting(items: ListType, *_: Any) -> Any:
    return types.none if items.layout.writable else None


@builtin(operator.setitem, ListType, types.Integer, types.Type, gives=_type_of_setting)
def _set_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    slot = _checked_item(context, builder, sig, args)
    store(context, builder, sig.args[0].layout.of, slot, args[2], sig.args[2], "a field with a value for each row")
    return context.get_dummy_value()


@builtin(float, types.Optional, gives=lambda maybe: types.float64 if isinstance(maybe.type, types.Number) else None)
def _float_of_optional(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    """The cast faults on None. Numba's own `float` takes no number that may be None."""
    return context.cast(builder, args[0], sig.args[0], types.float64)


@builtin(len, ListType, gives=types.int64)
def _len(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


@builtin(bool, ListType, gives=types.boolean)
def _has_items(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.icmp_signed("!=", builder.extract_value(args[0], 1), I64(0))


@builtin(operator.not_, ListType, gives=types.boolean)
def _is_empty(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.not_(_has_items(context, builder, sig, args))


@lower_builtin("getiter", ListType)
def _iterate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [args[0], cgutils.alloca_once_value(builder, I64(0))])


@lower_builtin("iternext", ListIterator)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    items, counter = builder.extract_value(args[0], 0), builder.extract_value(args[0], 1)
    index, kind = builder.load(counter), sig.args[0].of
    more = builder.icmp_signed("<", index, builder.extract_value(items, 1))
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(kind.load_item(context, builder, item(builder, kind.layout, items, index)))
        builder.store(builder.add(index, I64(1)), counter)
