"""The loop over a block of trials that goes round each of a spreading fire's three rolls.

Behind the front of a fire, and far ahead of it, a piece rolls in only a few of a block's trials. Those are played one
by one. Packing them into vectors is no quicker, even on a chip that has an instruction for it.
"""

from collections.abc import Callable
from types import FunctionType
from typing import Any

from numba.core import cgutils, types

from blastodds.kernels.backends.native.fire.kernel import MARKS
from blastodds.kernels.backends.native.jit.draws import dice_of, word_of_block
from blastodds.kernels.backends.native.jit.frame import Frame, Trial
from blastodds.kernels.backends.native.jit.marks import Marks
from blastodds.kernels.backends.native.jit.numba_types import I8, I32, I64, SLOTS, at
from blastodds.kernels.backends.native.memory import BLOCK
from blastodds.kernels.backends.native.signatures import DICE, RollShape
from blastodds.kernels.errors import RuleError
from blastodds.kernels.fire.pieces import MOST, OUT
from blastodds.kernels.fire.reference import TRIES
from blastodds.kernels.model.layout import size

_FEW_WITH_AVX_512, _FEW = 6, 24  # the most trials that are quicker one by one than with the whole block


def over_trials(function: FunctionType, shape: RollShape) -> Callable[[Frame], None]:
    """`rows` takes the results. `indices` has the addresses of each piece's columns and bytes, and then the marks."""

    def fill(frame: Frame) -> None:
        b, marks = frame.builder, Marks(frame, at(frame.builder, frame.indices, MARKS))
        about = [b.load(at(b, b.bitcast(frame.indices, SLOTS.as_pointer()), place)) for place in range(MARKS)]
        about = about[: 4 if shape.roll == TRIES else 2]
        as_bytes = [b.bitcast(cells, I8.as_pointer()) for cells in (frame.rows, *about[1::2])]
        columns, shared = (
            [b.bitcast(frame.columns, I32.as_pointer()), marks.bytes, *as_bytes],
            [word_of_block(frame), frame.numbers, *about[::2]],
        )
        frame.numbers.attributes.dereferenceable = 8 * size(
            shape.numbers
        )  # so that they are read once, not in each trial
        frame.numbers.attributes.align = 8
        _roll(trial := Trial(frame, shape.outgrown, columns, shared), function, shape)
        most = _FEW_WITH_AVX_512 if trial.library.chip.has_avx_512 else _FEW
        with b.if_else(b.icmp_unsigned("<=", marks.count, I64(most))) as (few, many):
            with few, marks.each() as lane:
                trial.play_one(lane)
            with many:
                marks.fill_bytes()
                trial.play_all(I64(BLOCK))

    return fill


def _roll(trial: Trial, function: FunctionType, shape: RollShape) -> None:
    b, (columns, wanted, result, *flames), (word, numbers, *records) = trial.builder, trial.columns, trial.shared
    before = b.load(result)
    after = cgutils.alloca_once_value(b, I8(0) if shape.roll == TRIES else before)
    with b.if_then(b.icmp_signed("<", b.load(wanted), I8(0))):
        pieces = [trial.copied(record, shape.piece) for record in records]
        for piece, cells in zip(pieces, flames, strict=True):
            for name, start in ("strength", 0), ("fuel", BLOCK):
                b.store(b.sext(b.load(at(b, cells, start)), I64), at(b, piece, shape.piece.slot(name)))
        layouts = [DICE, shape.numbers, *[shape.piece] * len(pieces)]
        rolled = trial.call(function, layouts, [dice_of(trial, word, columns), numbers, *pieces])
        b.store(_as_byte(trial, *rolled, shape.roll), after)
    b.store(b.or_(b.load(after), before) if shape.roll == TRIES else b.load(after), result)  # an earlier success stays
    b.ret(I64(0))


def _as_byte(trial: Trial, rolled: Any, kind: Any, roll: int) -> Any:
    b = trial.builder
    if roll == TRIES:
        if isinstance(kind, types.Optional | types.NoneType):
            raise TypeError("it does not always return True or False")
        return b.zext(trial.context.cast(b, rolled, kind, types.boolean), I8)
    if not isinstance(kind, types.Integer | types.Boolean):
        raise RuleError("a fire's strength must always be a whole number, or -1 for none")
    strength = trial.context.cast(b, rolled, kind, types.int64)
    trial.fault_if(b.icmp_signed(">", strength, I64(MOST)))
    return b.trunc(b.select(b.icmp_signed("<", strength, I64(OUT)), I64(OUT), strength), I8)
