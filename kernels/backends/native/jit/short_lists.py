"""Lists and sets in fixed room on the stack, in place of Numba's on the heap, so that a step with them vectorises.

Numba still types them. A value is two pointers, to the length and to the items. They are apart so that LLVM can keep
the length in a register, and see where it is the same in every trial. `list_room.py` finds the room for both.
"""

import copy
import operator
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NoReturn

from llvmlite import ir
from numba.core import cgutils, cpu, imputils, types
from numba.core.datamodel import DataModelManager
from numba.core.registry import cpu_target
from numba.cpython import slicing

from blastodds.kernels.backends.native.jit import list_methods, plain_values
from blastodds.kernels.backends.native.jit.helper_types import call
from blastodds.kernels.backends.native.jit.markers import NEW_ROOM, TOO_LONG, NeedsHeap, mark, mark_if
from blastodds.kernels.backends.native.jit.numba_types import I64, ListType, at, fault_if, from_front
from blastodds.kernels.backends.native.jit.plain_values import TEXT

_POINTER = cgutils.voidptr_t
_PLACE = ir.LiteralStructType([I64, _POINTER])  # of an iterator: its index, and the items
_LISTS = types.List, types.Set
_OURS = types.List | types.Set | types.ListIter | types.SetIter


class _List:
    def __init__(self, context: Any, b: Any, kind: Any, pointers: Any = None) -> None:
        """Without `pointers` it is a new list, which is empty."""
        self.context, self.b, self.item_type = context, b, kind.dtype
        stored = context.get_data_type(kind.dtype)
        if is_new := pointers is None:
            if not isinstance(kind.dtype, _LISTS) and context.data_model_manager[kind.dtype].contains_nrt_meminfo():
                raise NeedsHeap
            sizes = 8, context.room * context.get_abi_sizeof(stored)
            pointers = [mark(b, NEW_ROOM, _POINTER, I64(size)) for size in sizes]
        self.value = cgutils.make_anonymous_struct(b, pointers)
        self._length = b.bitcast(pointers[0], I64.as_pointer())
        self._items = b.bitcast(pointers[1], stored.as_pointer())
        if is_new:
            b.store(I64(0), self._length)

    def length(self) -> Any:
        return self.b.load(self._length)

    def resize(self, length: Any) -> None:
        mark_if(self.b, self.b.icmp_unsigned(">", length, I64(self.context.room)), TOO_LONG)
        self.b.store(length, self._length)

    def __getitem__(self, index: Any) -> Any:
        return self.context.unpack_value(self.b, self.item_type, at(self.b, self._items, index))

    def put(self, index: Any, item: Any, given: Any) -> None:
        item = self.context.cast(self.b, item, given, self.item_type)
        self.context.pack_value(self.b, self.item_type, item, at(self.b, self._items, index))

    def place(self, index: Any) -> Any:
        index = from_front(self.b, index, length := self.length())
        if self.context.enable_boundscheck:
            fault_if(self.context, self.b, self.b.icmp_unsigned(">=", index, length))
        return index

    def append(self, item: Any, given: Any) -> None:
        length = self.length()
        self.resize(self.b.add(length, I64(1)))
        self.put(length, item, given)

    def extend(self, items: Any, kind: Any) -> None:
        if isinstance(kind, TEXT):
            raise NeedsHeap
        if isinstance(kind, _LISTS):  # it may be this very list
            with cgutils.for_range(self.b, (other := _of(self.context, self.b, kind, items)).length()) as loop:
                self.append(other[loop.index], kind.dtype)
        else:
            with imputils.for_iter(self.context, self.b, kind, items) as loop:
                self.append(loop.value, kind.iterator_type.yield_type)


def _of(context: Any, b: Any, kind: Any, value: Any) -> _List:
    return _List(context, b, kind, cgutils.unpack_tuple(b, value, 2))


def _joined(context: Any, b: Any, sig: Any, args: Any) -> Any:
    """A new list of the items of each argument."""
    new = _List(context, b, sig.return_type)
    for items, kind in zip(args, sig.args, strict=True):
        new.extend(items, kind)
    return new.value


def _repeated(context: Any, b: Any, sig: Any, args: Any) -> Any:
    new, side = _List(context, b, sig.return_type), not isinstance(sig.args[0], types.List)
    with cgutils.for_range(b, context.cast(b, args[1 - side], sig.args[1 - side], types.int64)):
        new.extend(args[side], sig.args[side])
    return new.value


def _get(own: _List, sig: Any, index: Any) -> Any:
    context, b = own.context, own.b
    if not isinstance(sig.args[1], types.SliceType):
        return own[own.place(index)]
    new, part = _List(context, b, sig.return_type), context.make_helper(b, sig.args[1], index)
    slicing.guard_invalid_slice(context, b, sig.args[1], part)
    slicing.fix_slice(b, part, own.length())
    new.resize(length := slicing.get_slice_length(b, part))
    with cgutils.for_range(b, length) as loop:
        new.put(loop.index, own[b.add(part.start, b.mul(loop.index, part.step))], own.item_type)
    return new.value


def _set(own: _List, sig: Any, index: Any, item: Any) -> None:
    if isinstance(sig.args[1], types.SliceType):
        raise NeedsHeap
    own.put(own.place(index), item, sig.args[2])


def _pop_last(own: _List) -> Any:
    fault_if(own.context, own.b, own.b.icmp_signed("==", own.length(), I64(0)))
    own.resize(last := own.b.sub(own.length(), I64(1)))
    return own[last]


def _extended(own: _List, sig: Any, items: Any) -> Any:
    own.extend(items, sig.args[1])
    return own.value if isinstance(sig.return_type, types.List) else None


def _iterate(own: _List, _: Any) -> Any:
    b = own.b
    place = cgutils.alloca_once_value(b, cgutils.make_anonymous_struct(b, [I64(0), b.extract_value(own.value, 1)]))
    return cgutils.make_anonymous_struct(b, [b.extract_value(own.value, 0), b.bitcast(place, I64.as_pointer())])


@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next(context: Any, b: Any, sig: Any, args: Any, result: Any) -> None:
    length, counter = cgutils.unpack_tuple(b, args[0], 2)
    index, items = cgutils.unpack_tuple(b, b.load(b.bitcast(counter, _PLACE.as_pointer())), 2)
    own = _List(context, b, sig.args[0].container, [length, items])
    result.set_valid(more := b.icmp_signed("<", index, own.length()))
    with b.if_then(more):
        result.yield_(own[index])
        b.store(b.add(index, I64(1)), counter)


def _method(method: Callable[..., Any], context: Any, b: Any, sig: Any, args: Any) -> Any:
    result = method(_of(context, b, sig.args[0], args[0]), sig, *args[1:])
    return context.get_dummy_value() if result is None else result


def _call_method(function: Any, context: Any, b: Any, sig: Any, args: Any) -> Any:
    """Call one of `list_methods`, to which a set is a list."""
    if any(isinstance(kind, types.SliceType) for kind in sig.args):
        raise NeedsHeap
    kinds = [types.List(kind.dtype) if isinstance(kind, _LISTS) else types.unliteral(kind) for kind in sig.args]
    args = [
        context.cast(b, arg, kind, types.unicode_type) if isinstance(kind, TEXT) else arg
        for arg, kind in zip(args, sig.args, strict=True)
    ]
    return call(context, b, function, kinds, args)


def _new_set(context: Any, b: Any, sig: Any, args: Any) -> Any:
    new = _List(context, b, sig.return_type).value
    if args:
        _call_method(list_methods.add_all, context, b, types.none(sig.return_type, *sig.args), [new, *args])
    return new


# Each by what Numba calls it and its number of arguments.
_METHODS: dict[tuple[Any, int], Callable[..., Any]] = {
    (len, 1): lambda own, _: own.length(),
    **dict.fromkeys([(bool, 1), (operator.truth, 1)], lambda own, _: own.b.icmp_signed("!=", own.length(), I64(0))),
    (operator.not_, 1): lambda own, _: own.b.icmp_signed("==", own.length(), I64(0)),
    (operator.getitem, 2): _get,
    (operator.setitem, 3): _set,
    ("getiter", 1): _iterate,
    ("append", 2): lambda own, sig, item: own.append(item, sig.args[1]),
    **dict.fromkeys([("extend", 2), (operator.iadd, 2)], _extended),
    ("pop", 1): lambda own, _: _pop_last(own),
    ("clear", 1): lambda own, _: own.resize(I64(0)),
}
_WRITTEN_IN_PYTHON: dict[tuple[Any, int], Any] = {
    ("pop", 2): list_methods.pop,
    (operator.delitem, 2): list_methods.delete,
    ("insert", 3): list_methods.insert,
    ("remove", 2): list_methods.remove,
    ("reverse", 1): list_methods.reverse,
    ("add", 2): list_methods.add,
    (operator.eq, 2): list_methods.are_equal,
    (operator.ne, 2): list_methods.differ,
}
_LOWERINGS: dict[tuple[Any, int], Callable[..., Any]] = {
    **{key: partial(_method, method) for key, method in _METHODS.items()},
    **{key: partial(_call_method, function) for key, function in _WRITTEN_IN_PYTHON.items()},
    **dict.fromkeys([(list, 0), (list, 1), ("copy", 1), (operator.add, 2)], _joined),
    **dict.fromkeys([(set, 0), (set, 1)], _new_set),
    (operator.mul, 2): _repeated,
    ("iternext", 1): _next,
}
# Numba's own code for these only hands a list on.
_HANDED_ON = enumerate, zip, "getiter", "iternext", operator.getitem, "static_getitem", len


class _NoHeap:
    """Stands in for Numba's run-time support."""

    def incref(self, *_: Any) -> None:
        pass

    decref = incref

    def __getattr__(self, name: str) -> NoReturn:
        raise NeedsHeap


def _plain_lowering(key: Any, kinds: Any) -> Any:
    if key in (operator.eq, operator.ne) and all(isinstance(kind, TEXT) for kind in kinds):
        return partial(plain_values.texts_compared, "==" if key is operator.eq else "!=")
    if key is operator.getitem and plain_values.is_table(kinds[0]) and isinstance(kinds[1], types.Integer):
        return plain_values.row_at
    if key == "iternext" and isinstance(kinds[0], types.UniTupleIter) and plain_values.is_table(kinds[0].container):
        return plain_values.next_row
    return None


class _Context(cpu.CPUContext):
    room: int  # the most items in a list

    def get_constant_generic(self, builder: Any, ty: Any, val: Any) -> Any:
        return plain_values.code_of(val) if ty == types.unicode_type else super().get_constant_generic(builder, ty, val)

    def cast(self, builder: Any, val: Any, fromty: Any, toty: Any) -> Any:
        if isinstance(fromty, types.StringLiteral) and toty == types.unicode_type:
            return plain_values.code_of(fromty.literal_value)
        return super().cast(builder, val, fromty, toty)

    def subtarget(self, **options: Any) -> Any:
        return super().subtarget(**options | {"enable_nrt": False})

    def build_list(self, builder: Any, list_type: Any, items: Any) -> Any:
        new = _List(self, builder, list_type)
        for item in items:
            new.append(item, list_type.dtype)
        return new.value

    def build_set(self, builder: Any, set_type: Any, items: Any) -> Any:
        listed = types.List(set_type.dtype)
        return _new_set(self, builder, set_type(listed), [self.build_list(builder, listed, items)])

    def get_function(self, fn: Any, sig: Any, _firstcall: bool = True) -> Any:
        key, whole = getattr(fn, "typing_key", fn), sig.as_function()
        key = key[1] if isinstance(key, tuple) else key.rpartition(".")[2] if isinstance(key, str) else key
        is_handed_on = key in _HANDED_ON and isinstance(whole.args[0], types.BaseTuple | ListType)
        is_handed_on |= key == "getiter" and isinstance(whole.args[0], types.IteratorType)  # Python 3.13 asks twice
        is_listed = not is_handed_on and any(isinstance(kind, _OURS) for kind in (*whole.args[:1], whole.return_type))
        if lowering := _LOWERINGS.get((key, len(whole.args))) if is_listed else _plain_lowering(key, whole.args):
            return lambda builder, args, loc=None: lowering(self, builder, whole, args)
        if is_listed and key in ("static_getitem", "static_setitem"):
            raise NotImplementedError  # Numba then asks for the plain one
        if key in _HANDED_ON:
            is_foreign = any(isinstance(kind, TEXT) for kind in whole.args)
        else:
            is_none_test = key in (operator.is_, operator.is_not) and types.none in whole.args
            is_foreign = not is_none_test and self.holds((*whole.args, whole.return_type), _OURS | TEXT)
        if is_foreign or isinstance(whole.return_type, types.Array):
            raise NeedsHeap
        return super().get_function(fn, sig, _firstcall)

    def holds(self, kinds: Any, wanted: Any) -> bool:
        """Whether any of these types is or contains one of those wanted."""
        models = (self.data_model_manager[kind] for kind in kinds if kind is not None)
        return any(isinstance(part, wanted) for model in models for part in model.traverse_types())


@cache
def short_list_context(room: int) -> Any:
    """Numba's target context, but for its lists and text. It raises NeedsHeap for what it cannot keep on the stack."""
    context = copy.copy(cpu_target.target_context)
    context.__class__ = _Context
    own = DataModelManager({types.UnicodeType: plain_values.TextModel}).chain(context.data_model_manager)
    vars(context).update(room=room, data_model_manager=own, nrt=_NoHeap(), enable_nrt=False, cached_internal_func={})
    vars(context).pop("call_conv", None)  # it belongs to the original
    return context
