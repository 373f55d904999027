"""A block's first draws, made before a step begins, and the dice that hand them to it."""

from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any, cast

from numba.core import cgutils, types

from blastodds.kernels.backends.native.jit.frame import Frame
from blastodds.kernels.backends.native.jit.numba_types import I64, at
from blastodds.kernels.backends.native.jit.pipeline import attempt
from blastodds.kernels.backends.native.memory import KEY
from blastodds.kernels.backends.native.signatures import AHEAD, DICE
from blastodds.kernels.dice.stream import APART, GAMMA, HALF, SPENT, mix
from blastodds.kernels.model.layout import size


def dice_of_all(frame: Frame) -> Callable[[Any], Any]:
    """Make the block's first draws, and give what hands a lane its dice."""
    b, keys, ahead = frame.builder, frame.column(), [frame.column() for _ in range(AHEAD)]
    with cgutils.for_range(b, I64(APART)) as pair:
        (words, key), partner = _first_words(frame, b.load(frame.cell(KEY, pair.index))), b.add(pair.index, I64(APART))
        for column, word in zip(ahead, words, strict=True):
            b.store(word, at(b, column, pair.index))
            b.store(b.lshr(word, I64(32)), at(b, column, partner))
        for lane in pair.index, partner:
            b.store(key, at(b, keys, lane))
    return lambda lane: _dice(b, b.load(at(b, keys, lane)), lane, [b.load(at(b, column, lane)) for column in ahead])


def dice_of_one(frame: Frame, lane: Any) -> Any:
    """The same dice, for a lane that is played alone."""
    b = frame.builder
    words, key = _first_words(frame, b.load(frame.cell(KEY, b.and_(lane, I64(APART - 1)))))
    return _dice(b, key, lane, [b.lshr(word, _half(b, lane)) for word in words])


def _first_words(frame: Frame, pairs_key: Any) -> tuple[list[Any], Any]:
    """Those of a pair of trials, and the key of the next."""
    b, words = frame.builder, []
    key = b.add(pairs_key, frame.key)
    for _ in range(AHEAD):
        words.append(attempt(frame.context, b, cast(FunctionType, mix), [types.uint64], [key])[1])
        key = b.add(key, I64(GAMMA))
    return words, key


def _half(b: Any, lane: Any) -> Any:
    return b.select(b.icmp_unsigned("<", lane, I64(APART)), I64(0), I64(32))


def _dice(b: Any, key: Any, lane: Any, words: Sequence[Any]) -> Any:
    slots, draws = cgutils.alloca_once(b, I64, size=size(DICE)), [b.and_(word, I64(HALF)) for word in words]
    for slot, value in enumerate([key, _half(b, lane), I64(0), I64(SPENT), *draws]):
        b.store(value, at(b, slots, slot))
    return slots
