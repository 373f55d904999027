"""The loop over a block of trials that goes round each of a spreading fire's three rolls.

Behind the front of a fire, and far ahead of it, a piece rolls in only a few of a block's trials. Those are played one
by one. Packing them into vectors is no quicker, even on a chip that has an instruction for it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from blastodds.kernels.backends.native.fire.kernel import MARKS
from blastodds.kernels.backends.native.jit.frame import Frame, Trial
from blastodds.kernels.backends.native.jit.markers import FAULTS, mark_if
from blastodds.kernels.backends.native.jit.numba_types import I8, I32, I64, SLOTS, at, type_of
from blastodds.kernels.backends.native.memory import BLOCK
from blastodds.kernels.backends.native.signatures import DICE, RollShape
from blastodds.kernels.errors import RuleError
from blastodds.kernels.fire.pieces import MOST, OUT
from blastodds.kernels.fire.reference import TRIES
from blastodds.kernels.model.layout import Record

_FEW_WITH_AVX_512, _FEW = 6, 24  # the most trials that are quicker one by one than with the whole block
_LINE = 64  # trials to a word. LLVM can take minutes over a vector as long as the block.
_BITS, _BYTES = ir.VectorType(cgutils.bool_t, _LINE), ir.VectorType(I8, _LINE)


def over_trials(frame: Frame, function: FunctionType, shape: RollShape) -> Trial:
    """`rows` takes the results. `indices` has the addresses of each piece's columns and bytes, and then the marks."""
    b = frame.builder
    marked = _MarkedTrials(b, at(b, frame.indices, MARKS))
    about = [b.load(at(b, b.bitcast(frame.indices, SLOTS.as_pointer()), place)) for place in range(MARKS)]
    about = about[: 4 if shape.roll == TRIES else 2]
    as_bytes = [b.bitcast(cells, I8.as_pointer()) for cells in (frame.rows, *about[1::2])]
    columns = [b.bitcast(frame.columns, I32.as_pointer()), marked.bytes, *as_bytes]
    frame.numbers.attributes.dereferenceable = 8 * shape.numbers.size  # so they are read once, not in each trial
    frame.numbers.attributes.align = 8
    trial = Trial(frame, columns, [frame.word_of_block(), frame.numbers, *about[::2]])
    _roll(trial, function, shape)
    most = _FEW_WITH_AVX_512 if frame.chip.has_avx_512 else _FEW
    with b.if_else(b.icmp_unsigned("<=", marked.count, I64(most))) as (few, many):
        with few, marked.each() as lane:
            trial.play_one(lane)
        with many:
            marked.fill_bytes()
            trial.play_all(I64(BLOCK))
    return trial


def _roll(trial: Trial, function: FunctionType, shape: RollShape) -> None:
    b, (columns, wanted, result, *flames), (word, numbers, *records) = trial.builder, trial.columns, trial.shared
    before = b.load(result)
    after = cgutils.alloca_once_value(b, I8(0) if shape.roll == TRIES else before)
    with b.if_then(b.icmp_signed("<", b.load(wanted), I8(0))):
        pieces = [_copied(b, record, shape.piece) for record in records]
        for piece, cells in zip(pieces, flames, strict=True):
            for name, start in ("strength", 0), ("fuel", BLOCK):
                b.store(b.sext(b.load(at(b, cells, start)), I64), at(b, piece, shape.piece.slot(name)))
        kinds = [*map(type_of, [DICE, shape.numbers, *[shape.piece] * len(pieces)])]
        rolled = trial.call(function, kinds, [trial.dice(word, columns), numbers, *pieces])
        b.store(_as_byte(trial, *rolled, shape.roll), after)
    b.store(b.or_(b.load(after), before) if shape.roll == TRIES else b.load(after), result)  # an earlier success stays
    b.ret(I64(0))


def _copied(b: Any, slots: Any, layout: Record) -> Any:
    """A record's copy on the stack, whose fields can be set."""
    copy = cgutils.alloca_once(b, I64, size=layout.size)
    for slot in range(layout.size):
        b.store(b.load(at(b, slots, slot)), at(b, copy, slot))
    return copy


def _as_byte(trial: Trial, rolled: Any, kind: Any, roll: int) -> Any:
    b = trial.builder
    if roll == TRIES:
        if isinstance(kind, types.Optional | types.NoneType):
            raise TypeError("it does not always return True or False")
        return b.zext(trial.context.cast(b, rolled, kind, types.boolean), I8)
    if not isinstance(kind, types.Integer | types.Boolean):
        raise RuleError("a fire's strength must always be a whole number, or -1 for none")
    strength = trial.context.cast(b, rolled, kind, types.int64)
    mark_if(b, b.icmp_signed(">", strength, I64(MOST)), FAULTS)
    return b.trunc(b.select(b.icmp_signed("<", strength, I64(OUT)), I64(OUT), strength), I8)


class _MarkedTrials:
    """The trials that roll, which come as a bit for each, as a column of bytes or one by one."""

    def __init__(self, b: Any, words_at: Any) -> None:
        self._builder = b
        self._words = [b.load(at(b, words_at, line)) for line in range(BLOCK // _LINE)]
        self.count = reduce(b.add, map(b.ctpop, self._words))
        self.bytes = cgutils.alloca_once(b, I8, size=BLOCK)
        self.bytes.align = 64

    def fill_bytes(self) -> None:
        """-1 for each trial that is marked, and 0 for the others."""
        b = self._builder
        for line, word in enumerate(self._words):
            cells = b.bitcast(at(b, self.bytes, line * _LINE), _BYTES.as_pointer())
            b.store(b.sext(b.bitcast(word, _BITS), _BYTES), cells)

    @contextmanager
    def each(self) -> Iterator[Any]:
        """A loop over the marked trials, which sets the byte of each."""
        b = self._builder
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


def _is_set(b: Any, word: Any) -> Any:
    return b.zext(b.icmp_unsigned("!=", word, I64(0)), I64)
