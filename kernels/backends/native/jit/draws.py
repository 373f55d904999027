"""The dice that a step is handed in each trial of a block."""

from types import FunctionType
from typing import Any, cast

from numba.core import cgutils, types

from blastodds.kernels.backends.native.jit.frame import Frame, Trial
from blastodds.kernels.backends.native.jit.numba_types import I64, at
from blastodds.kernels.backends.native.jit.pipeline import attempt
from blastodds.kernels.backends.native.memory import BLOCK_KEY, KEY, STRIDE
from blastodds.kernels.backends.native.signatures import DICE
from blastodds.kernels.dice.stream import first_position, mix
from blastodds.kernels.model.layout import size


def word_of_block(frame: Frame) -> Any:
    b = frame.builder
    key = b.add(b.load(at(b, frame.columns, KEY * STRIDE + BLOCK_KEY)), frame.key)
    return attempt(frame.context, b, cast(FunctionType, mix), [types.uint64], [key])[1]


def dice_of(trial: Trial, word: Any, narrow: Any) -> Any:
    """`narrow` points to the trial's cell of the first column, in 32 bits."""
    b = trial.builder
    slots, given = (
        cgutils.alloca_once(b, I64, size=size(DICE)),
        [word, b.sext(b.load(at(b, narrow, 2 * KEY * STRIDE)), I64)],
    )
    position = attempt(trial.context, b, cast(FunctionType, first_position), [types.int64] * 2, given)[1]
    for slot in range(size(DICE)):
        b.store(b.extract_value(position, slot), at(b, slots, slot))
    return slots
