"""The loop over a block of trials that goes round each of a spreading fire's three rolls.

Behind the front of a fire, and far ahead of it, a piece rolls in only a few of a block's trials. Those are played one
by one. Packing them into vectors is no quicker, even on a chip that has an instruction for it.
"""

from collections.abc import Callable
from types import FunctionType
from typing import Any

from numba.core import cgutils, types

from blastodds.kernels.backends.native.fire.kernel import MARKS
from blastodds.kernels.backends.native.jit.draws import dice_of_all
from blastodds.kernels.backends.native.jit.frame import Frame
from blastodds.kernels.backends.native.jit.marks import Marks
from blastodds.kernels.backends.native.jit.numba_types import I8, I64, SLOTS, at
from blastodds.kernels.backends.native.memory import BLOCK, FAULT
from blastodds.kernels.backends.native.signatures import DICE, RollShape
from blastodds.kernels.errors import RuleError
from blastodds.kernels.fire.pieces import MOST, OUT
from blastodds.kernels.fire.reference import TRIES

# The most trials that are quicker one by one than with the whole block, and how many then go side by side.
_NARROW, _WIDE = (40, 16), (12, 32)


def over_trials(function: FunctionType, shape: RollShape) -> Callable[[Frame], None]:
    """`rows` takes the results. `indices` has the addresses of each piece's columns and bytes, and then the marks."""

    def fill(frame: Frame) -> None:
        b, roll, chip = frame.builder, _Roll(frame, function, shape), frame.context.active_code_library.chip
        most, width = _WIDE if chip.has_avx_512 else _NARROW
        with b.if_else(b.icmp_unsigned("<=", roll.marks.count, I64(most))) as (few, many):
            with few:
                roll.one_by_one()
            with many:
                roll.whole_block(width)

    return fill


class _Roll:
    """Two ways to make a roll in the trials that are marked. They give the same results."""

    def __init__(self, frame: Frame, function: FunctionType, shape: RollShape) -> None:
        self._frame, self._function, self._shape, b = frame, function, shape, frame.builder
        self._numbers, self.marks = (
            frame.copied(frame.numbers, shape.numbers),
            Marks(frame, at(b, frame.indices, MARKS)),
        )
        about = [b.load(at(b, b.bitcast(frame.indices, SLOTS.as_pointer()), place)) for place in range(MARKS)]
        self._pieces = [frame.copied(record, shape.piece) for record in about[: 4 if shape.roll == TRIES else 2 : 2]]
        self._results = b.bitcast(frame.rows, I8.as_pointer())
        # Each piece's strength and fuel: where the roll reads it, and the bytes in which the fire keeps it.
        self._fields = [at(b, piece, shape.piece.slot(name)) for piece in self._pieces for name in ("strength", "fuel")]
        kept = [b.bitcast(flames, I8.as_pointer()) for flames in about[1 : 2 * len(self._pieces) : 2]]
        self._bytes = [at(b, flames, start) for flames in kept for start in (0, BLOCK)]

    def _see(self, lane: Any) -> None:
        b = self._frame.builder
        for field, cells in zip(self._fields, self._bytes, strict=True):
            b.store(b.sext(b.load(at(b, cells, lane)), I64), field)

    def _rolled(self, dice: Any) -> Any:
        frame, shape = self._frame, self._shape
        layouts = [DICE, shape.numbers, *[shape.piece] * len(self._pieces)]
        return _as_byte(frame, *frame.call(self._function, layouts, [dice, self._numbers, *self._pieces]), shape.roll)

    def _kept(self, old: Any, new: Any) -> Any:
        """A try that fails leaves an earlier one's success."""
        return self._frame.builder.or_(old, new) if self._shape.roll == TRIES else new

    def _roll_if(self, wanted: Any, dice: Any, otherwise: Any) -> Any:
        b = self._frame.builder
        result = cgutils.alloca_once_value(b, otherwise)
        with b.if_then(wanted):
            b.store(self._kept(otherwise, self._rolled(dice)), result)
        return b.load(result)

    def whole_block(self, width: int) -> None:
        frame, b = self._frame, self._frame.builder
        dice_of, rolling = dice_of_all(frame), self.marks.as_bytes()
        with frame.each_lane(width) as lane:
            self._see(lane)
            cell, wanted = at(b, self._results, lane), b.icmp_signed("<", b.load(at(b, rolling, lane)), I8(0))
            b.store(self._roll_if(wanted, dice_of(lane), b.load(cell)), cell)

    def one_by_one(self) -> None:
        b, dice_of = self._frame.builder, dice_of_all(self._frame)
        with self.marks.each() as lane:
            self._see(lane)
            cell = at(b, self._results, lane)
            b.store(self._kept(b.load(cell), self._rolled(dice_of(lane))), cell)


def _as_byte(frame: Frame, rolled: Any, kind: Any, roll: int) -> Any:
    b = frame.builder
    if roll == TRIES:
        if isinstance(kind, types.Optional | types.NoneType):
            raise TypeError("it does not always return True or False")
        return b.zext(frame.context.cast(b, rolled, kind, types.boolean), I8)
    if not isinstance(kind, types.Integer | types.Boolean):
        raise RuleError("a fire's strength must always be a whole number, or -1 for none")
    strength = frame.context.cast(b, rolled, kind, types.int64)
    frame.add(b.select(b.icmp_signed(">", strength, I64(MOST)), I64(FAULT), I64(0)))
    return b.trunc(b.select(b.icmp_signed("<", strength, I64(OUT)), I64(OUT), strength), I8)
