"""The dice that a step is handed in each trial of a block."""

from collections.abc import Callable
from types import FunctionType
from typing import Any, cast

from numba.core import cgutils, types

from blastodds.kernels.backends.native.jit.frame import Frame
from blastodds.kernels.backends.native.jit.numba_types import I64, at
from blastodds.kernels.backends.native.jit.pipeline import attempt
from blastodds.kernels.backends.native.memory import BLOCK_KEY, KEY
from blastodds.kernels.backends.native.signatures import DICE
from blastodds.kernels.dice.stream import first_position, mix
from blastodds.kernels.model.layout import size


def dice_of_all(frame: Frame) -> Callable[[Any], Any]:
    """Work out the step's word, and give what hands a lane its dice."""
    b = frame.builder
    key = b.add(b.load(frame.cell(KEY, I64(BLOCK_KEY))), frame.key)
    word = attempt(frame.context, b, cast(FunctionType, mix), [types.uint64], [key])[1]

    def dice_of(lane: Any) -> Any:
        slots, given = cgutils.alloca_once(b, I64, size=size(DICE)), [word, b.load(frame.cell(KEY, lane))]
        position = attempt(frame.context, b, cast(FunctionType, first_position), [types.int64] * 2, given)[1]
        for slot in range(size(DICE)):
            b.store(b.extract_value(position, slot), at(b, slots, slot))
        return slots

    return dice_of
