"""Layouts as Numba types. A record is a pointer to 64-bit slots, and a list is a pointer and a length.

Once a step is inlined into the loop over trials, LLVM turns the slots of its dice, numbers and state into registers.
"""

import operator
from types import FunctionType
from typing import Any, cast

from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.core.typing import signature, templates
from numba.extending import infer_getattr, lower_builtin, lower_getattr_generic, models
from numba.extending import register_model as model_of

from blastodds.kernels.backends.native.jit.markers import TOO_BIG, mark
from blastodds.kernels.backends.native.sizes import SMALL
from blastodds.kernels.backends.native.uncompilable import Missing, Uncompilable
from blastodds.kernels.model.layout import Layout, Many, Maybe, Record, size

I64, I32, I8 = ir.IntType(64), ir.IntType(32), ir.IntType(8)
SLOTS = I64.as_pointer()
_SCALARS = {
    "int": types.int64,
    "byte": types.int64,
    "word": types.uint64,
    "float": types.float64,
    "bool": types.boolean,
}


class Laid(types.Type):
    def __init__(self, layout: Any) -> None:
        self.layout = layout
        super().__init__(getattr(layout, "name", "list"))

    @property
    def key(self) -> Any:
        return self.layout


class RecordType(Laid):
    def field_type(self, name: str) -> Any:
        """None if it has no such field."""
        return type_of(found[1]) if (found := self.layout.place(name)) else None

    def get(self, context: Any, builder: Any, value: Any, name: str) -> Any:
        """A field; or for a method, the record that it is bound to."""
        found = self.layout.place(name)
        return load(context, builder, found[1], self.address(builder, value, name)) if found else value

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


class ListType(Laid, types.IterableType):
    @property
    def iterator_type(self) -> "ListIterator":
        return ListIterator(self)

    @property
    def item_type(self) -> Any:
        return type_of(self.layout.of)

    def load_item(self, context: Any, builder: Any, items: Any, slot: Any) -> Any:
        return load(context, builder, self.layout.of, slot)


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
class ListModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("items", types.CPointer(types.int64)), ("length", types.int64)])


@model_of(ListIterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("of", kind.of), ("next", types.EphemeralPointer(types.int64))])


def type_of(layout: Layout) -> Any:
    if isinstance(layout, Maybe):
        return types.Optional(type_of(layout.of))
    if isinstance(layout, Many):
        return ListType(layout)
    return RecordType(layout) if isinstance(layout, Record) else _SCALARS[layout]


def at(builder: Any, slots: Any, offset: Any) -> Any:
    return builder.gep(slots, [I64(offset) if isinstance(offset, int) else offset], inbounds=True)


def fault_if(context: Any, builder: Any, condition: Any) -> None:
    """Leave the step with an error. The trial is then replayed in Python, which gives the message."""
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_exc(builder)


def load(context: Any, builder: Any, layout: Layout, slot: Any) -> Any:
    if isinstance(layout, Record):
        return slot
    if isinstance(layout, Many):
        items = builder.load(builder.bitcast(slot, SLOTS.as_pointer()))
        return cgutils.make_anonymous_struct(builder, [items, builder.load(at(builder, slot, 1))])
    if isinstance(layout, Maybe):
        optional = context.make_helper(builder, type_of(layout))
        optional.data = load(context, builder, layout.of, slot)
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
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", builder.add(value, I64(SMALL)), I64(2 * SMALL))):
            mark(builder, TOO_BIG)
    builder.store(value if kind == value.type else builder.trunc(value, kind), slot)


@infer_getattr
class _Fields(templates.AttributeTemplate):
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        from blastodds.kernels.backends.native.jit.helper_types import MethodType

        if (kind := record.field_type(name)) is not None:
            return kind
        method = getattr(record.layout.methods, name, None)
        if record.layout.methods and isinstance(method, FunctionType):
            return MethodType(method, record)
        known = (*record.layout.places, *(dir(record.layout.methods) if record.layout.methods else ()))
        raise Uncompilable("", missing=Missing(record.layout.name, name, known))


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


def _checked_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    index = context.cast(builder, args[1], sig.args[1], types.int64)
    # NUMBA_BOUNDSCHECK=0 must not turn a step's checks off.
    if context.enable_boundscheck or context._boundscheck:  # noqa: SLF001
        length = builder.extract_value(args[0], 1)
        index = builder.select(builder.icmp_signed("<", index, I64(0)), builder.add(index, length), index)
        fault_if(context, builder, builder.icmp_unsigned(">=", index, length))
    return item(builder, sig.args[0].layout, args[0], index)


def _is_index(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean)


@templates.infer_global(operator.getitem)
class _GetItem(templates.AbstractTemplate):
    def generic(self, args: Any, _: Any) -> Any:
        if isinstance(args[0], ListType) and _is_index(args[1]):
            return signature(args[0].item_type, args[0], types.int64)
        if isinstance(args[0], ListType) and isinstance(args[1], types.SliceType):
            return signature(types.List(args[0].item_type), *args)
        if isinstance(args[0], RecordType) and _is_index(args[1]) and (cells := args[0].layout.place("_cells")):
            return signature(type_of(cells[1].of), args[0], types.int64)
        return None


@lower_builtin(operator.getitem, ListType, types.Integer)
def _get_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return sig.args[0].load_item(context, builder, args[0], _checked_item(context, builder, sig, args))


@lower_builtin(operator.getitem, ListType, types.SliceType)
def _get_slice(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    from blastodds.kernels.backends.native.jit.frontend.stand_ins import sliced
    from blastodds.kernels.backends.native.jit.pipeline import call

    return call(context, builder, cast(FunctionType, sliced), sig.args, args)


@lower_builtin(operator.getitem, RecordType, types.Integer)
def _look_up(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    from blastodds.kernels.backends.native.jit.pipeline import call

    return call(context, builder, sig.args[0].layout.methods.__getitem__, sig.args, args)


@templates.infer_global(operator.setitem)
class _SetItem(templates.AbstractTemplate):
    def generic(self, args: Any, _: Any) -> Any:
        if isinstance(args[0], ListType) and args[0].layout.writable and _is_index(args[1]):
            return signature(types.none, args[0], types.int64, types.unliteral(args[2]))
        return None


@lower_builtin(operator.setitem, ListType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    slot = _checked_item(context, builder, sig, args)
    store(context, builder, sig.args[0].layout.of, slot, args[2], sig.args[2], "a field with a value for each row")
    return context.get_dummy_value()


@templates.infer_global(len)
class _Len(templates.AbstractTemplate):
    def generic(self, args: Any, _: Any) -> Any:
        return signature(types.int64, *args) if len(args) == 1 and isinstance(args[0], ListType) else None


@lower_builtin(len, ListType)
def _len(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


class _Truth(templates.AbstractTemplate):
    def generic(self, args: Any, _: Any) -> Any:
        return signature(types.boolean, *args) if len(args) == 1 and isinstance(args[0], ListType) else None


templates.infer_global(bool)(_Truth)
templates.infer_global(operator.not_)(_Truth)


@lower_builtin(bool, ListType)
def _has_items(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.icmp_signed("!=", builder.extract_value(args[0], 1), I64(0))


@lower_builtin(operator.not_, ListType)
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
        result.yield_(kind.load_item(context, builder, items, item(builder, kind.layout, items, index)))
        builder.store(builder.add(index, I64(1)), counter)
