"""Text and tuples of tuples as plain numbers, so that a step with them vectorises.

With no heap a step can make no text, so all that it has are constants. Each becomes a small number, which can be
handed about, kept in a list and tested for equality. Any other use needs Numba's own text.
"""

from typing import Any

from numba.core import cgutils, imputils, types
from numba.extending import models

from blastodds.kernels.backends.native.jit.numba_types import I64, fault_if, from_front

TEXT = types.UnicodeType | types.StringLiteral
_codes: dict[str, int] = {}  # no code leaves the kernel that was compiled with it, so each process has its own


class TextModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, I64)


def code_of(text: str) -> Any:
    return I64(_codes.setdefault(text, len(_codes)))


def texts_compared(sign: str, context: Any, b: Any, sig: Any, args: Any) -> Any:
    sides = (context.cast(b, side, kind, types.unicode_type) for side, kind in zip(args, sig.args, strict=True))
    return b.icmp_signed(sign, *sides)


def is_table(kind: Any) -> bool:
    """Whether it is a tuple of tuples that are alike. Numba would pick one as a whole, which no vector can hold."""
    return isinstance(kind, types.UniTuple | types.NamedUniTuple) and isinstance(kind.dtype, types.BaseTuple)


def _row(context: Any, b: Any, rows: Any, index: Any) -> Any:
    """It goes by way of memory, which LLVM splits into cells."""
    fault_if(context, b, b.icmp_unsigned(">=", index, I64(rows.type.count)))
    picked, done = cgutils.alloca_once(b, rows.type.element), b.append_basic_block()
    b.store(b.extract_value(rows, 0), picked)
    switch = b.switch(index, done)
    for place in range(1, rows.type.count):
        switch.add_case(I64(place), case := b.append_basic_block())
        b.position_at_end(case)
        b.store(b.extract_value(rows, place), picked)
        b.branch(done)
    b.position_at_end(done)
    return b.load(picked)


def row_at(context: Any, b: Any, sig: Any, args: Any) -> Any:
    index = context.cast(b, args[1], sig.args[1], types.int64)
    return _row(context, b, args[0], from_front(b, index, I64(sig.args[0].count)))


@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def next_row(context: Any, b: Any, sig: Any, args: Any, result: Any) -> None:
    iterator = context.make_helper(b, sig.args[0], value=args[0])
    index = b.load(iterator.index)
    result.set_valid(more := b.icmp_signed("<", index, I64(sig.args[0].container.count)))
    with b.if_then(more):
        result.yield_(_row(context, b, iterator.tuple, index))
        b.store(b.add(index, I64(1)), iterator.index)
