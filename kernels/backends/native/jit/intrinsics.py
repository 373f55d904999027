"""What the engine's own kernels need that Numba has no words for. Each has a twin in Python."""

from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from blastodds.kernels.backends.native.jit import numba_types
from blastodds.kernels.backends.native.jit.list_methods import is_on_stack
from blastodds.kernels.backends.native.jit.numba_types import I8, I64
from blastodds.kernels.backends.native.memory import CALLED_OFF, called_off, flagged, invoke, part

INTRINSICS = called_off, flagged, invoke, is_on_stack, part
_LINE = llvm.VectorType(I8, 64)


@type_callable(flagged)
def _type_flagged(_: Any) -> Any:
    return lambda cells, start, low, high: types.int64


@lower_builtin(flagged, numba_types.ListType, types.Integer, types.Integer, types.Integer)
def _lower_flagged(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    def repeated(value: Any) -> Any:
        first = builder.insert_element(_LINE(None), builder.trunc(value, I8), I64(0))
        return builder.shuffle_vector(first, first, llvm.VectorType(llvm.IntType(32), _LINE.count)(None))

    first = numba_types.item(builder, sig.args[0].layout, args[0], args[1])
    line, low, high = builder.load(builder.bitcast(first, _LINE.as_pointer()), align=1), *map(repeated, args[2:])
    return builder.bitcast(
        builder.and_(builder.icmp_signed(">=", line, low), builder.icmp_signed("<=", line, high)), I64
    )


@type_callable(called_off)
def _type_called_off(_: Any) -> Any:
    return lambda: types.boolean


@lower_builtin(called_off)
def _lower_called_off(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    function = cgutils.get_or_insert_function(builder.module, llvm.FunctionType(I64, []), CALLED_OFF)
    return builder.icmp_signed("!=", builder.call(function, []), I64(0))


@type_callable(is_on_stack)
def _type_is_on_stack(_: Any) -> Any:
    return lambda: types.boolean


@lower_builtin(is_on_stack)
def _lower_is_on_stack(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return cgutils.bool_t(not context.enable_nrt)


@type_callable(invoke)
def _type_invoke(_: Any) -> Any:
    return lambda address, columns, rows, numbers, indices, key: types.int64


@lower_builtin(invoke, types.VarArg(types.Any))
def _lower_invoke(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    function = builder.inttoptr(args[0], llvm.FunctionType(I64, [numba_types.SLOTS] * 4 + [I64]).as_pointer())
    return builder.call(function, [*(builder.inttoptr(address, numba_types.SLOTS) for address in args[1:5]), args[5]])


@type_callable(part)
def _type_part(_: Any) -> Any:
    return lambda cells, start: cells


@lower_builtin(part, numba_types.ListType, types.Integer)
def _lower_part(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    first = numba_types.item(builder, sig.args[0].layout, args[0], args[1])
    length = builder.sub(builder.extract_value(args[0], 1), args[1])
    return cgutils.make_anonymous_struct(builder, [builder.bitcast(first, numba_types.SLOTS), length])
