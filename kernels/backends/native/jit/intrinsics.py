"""What the engine's own kernels need that Numba has no words for. Each has a twin in Python."""

from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, types

from blastodds.kernels.backends.native.jit.list_methods import is_on_stack
from blastodds.kernels.backends.native.jit.markers import mark
from blastodds.kernels.backends.native.jit.numba_types import I8, I32, I64, SIGNATURE, SLOTS, ListType, builtin, item
from blastodds.kernels.backends.native.memory import CALLED_OFF, called_off, flagged, invoke, part

INTRINSICS = called_off, flagged, invoke, is_on_stack, part
_LINE = llvm.VectorType(I8, 64)


@builtin(flagged, ListType, *[types.Integer] * 3, gives=types.int64)
def _flagged(context: Any, b: Any, sig: Any, args: Any) -> Any:
    def repeated(value: Any) -> Any:
        first = b.insert_element(_LINE(None), b.trunc(value, I8), I64(0))
        return b.shuffle_vector(first, first, llvm.VectorType(I32, _LINE.count)(None))

    first = item(b, sig.args[0].layout, args[0], args[1])
    line, low, high = b.load(b.bitcast(first, _LINE.as_pointer()), align=1), *map(repeated, args[2:])
    return b.bitcast(b.and_(b.icmp_signed(">=", line, low), b.icmp_signed("<=", line, high)), I64)


@builtin(called_off, gives=types.boolean)
def _called_off(context: Any, b: Any, sig: Any, args: Any) -> Any:
    return b.icmp_signed("!=", mark(b, CALLED_OFF, I64), I64(0))


@builtin(is_on_stack, gives=types.boolean)
def _is_on_stack(context: Any, b: Any, sig: Any, args: Any) -> Any:
    return cgutils.bool_t(not context.enable_nrt)


@builtin(invoke, *[types.Integer] * 6, gives=types.int64)
def _invoke(context: Any, b: Any, sig: Any, args: Any) -> Any:
    function = b.inttoptr(args[0], SIGNATURE.as_pointer())
    return b.call(function, [*(b.inttoptr(address, SLOTS) for address in args[1:5]), args[5]])


@builtin(part, ListType, types.Integer, gives=lambda cells, _: cells)
def _part(context: Any, b: Any, sig: Any, args: Any) -> Any:
    first, length = item(b, sig.args[0].layout, *args), b.sub(b.extract_value(args[0], 1), args[1])
    return cgutils.make_anonymous_struct(b, [b.bitcast(first, SLOTS), length])
