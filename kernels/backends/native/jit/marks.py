"""Some of a block's trials, marked by a bit for each, as a column of bytes or one by one."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from blastodds.kernels.backends.native.jit.frame import Frame
from blastodds.kernels.backends.native.jit.numba_types import I8, I64, at
from blastodds.kernels.backends.native.memory import BLOCK

_LINE = 64  # trials to a word. LLVM can take minutes over a vector as long as the block.
_BITS, _BYTES = ir.VectorType(cgutils.bool_t, _LINE), ir.VectorType(I8, _LINE)


def _is_set(b: Any, word: Any) -> Any:
    return b.zext(b.icmp_unsigned("!=", word, I64(0)), I64)


class Marks:
    def __init__(self, frame: Frame, words_at: Any) -> None:
        self._frame, b = frame, frame.builder
        self._words = [b.load(at(b, words_at, line)) for line in range(BLOCK // _LINE)]
        self.count = reduce(b.add, map(b.ctpop, self._words))
        self.bytes = cgutils.alloca_once(b, I8, size=BLOCK)
        self.bytes.align = 64

    def fill_bytes(self) -> None:
        """-1 for each trial that is marked, and 0 for the others."""
        b = self._frame.builder
        for line, word in enumerate(self._words):
            cells = b.bitcast(at(b, self.bytes, line * _LINE), _BYTES.as_pointer())
            b.store(b.sext(b.bitcast(word, _BITS), _BYTES), cells)

    @contextmanager
    def each(self) -> Iterator[Any]:
        """A loop over the marked trials, which sets the byte of each."""
        b = self._frame.builder
        left = cgutils.alloca_once(b, I64, size=len(self._words))
        for line, word in enumerate(self._words):
            b.store(word, at(b, left, line))
        lines = reduce(b.or_, (b.shl(_is_set(b, word), I64(line)) for line, word in enumerate(self._words)))
        waiting = cgutils.alloca_once_value(b, lines)  # a bit for each word that has marks left
        with cgutils.for_range(b, self.count):  # a loop for each word would be mispredicted four times as often
            line = b.cttz(lines := b.load(waiting), cgutils.true_bit)
            word = b.load(at(b, left, line))
            b.store(rest := b.and_(word, b.sub(word, I64(1))), at(b, left, line))
            b.store(b.or_(b.and_(lines, b.sub(lines, I64(1))), b.shl(_is_set(b, rest), line)), waiting)
            lane = b.or_(b.mul(line, I64(_LINE)), b.cttz(word, cgutils.true_bit))
            b.store(I8(-1), at(b, self.bytes, lane))
            yield lane
