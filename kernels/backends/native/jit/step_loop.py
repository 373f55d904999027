"""Round a step: a trial's state is loaded from its columns, the step is inlined, and the state is stored."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

from numba.core import cgutils, types

from blastodds.kernels.backends.native.jit import numba_types
from blastodds.kernels.backends.native.jit.draws import dice_of, word_of_block
from blastodds.kernels.backends.native.jit.frame import Frame, Trial
from blastodds.kernels.backends.native.jit.linked_rows import handed_types
from blastodds.kernels.backends.native.jit.markers import THE_NUMBERS, THE_STATE
from blastodds.kernels.backends.native.jit.numba_types import I32, I64, SLOTS, at, cell, put
from blastodds.kernels.backends.native.memory import FIELDS, LIVE, STRIDE
from blastodds.kernels.backends.native.signatures import DICE, Shape
from blastodds.kernels.model.layout import Layout, Many, Record, size


def whole(function: FunctionType, layout: Record) -> Callable[[Frame], None]:
    """One of the engine's own functions, called once.

    It is handed the record that `numbers` points to, and if it wants them, the key, the rows and the indices.
    """

    def fill(frame: Frame) -> None:
        lists = [cgutils.make_anonymous_struct(frame.builder, [at, I64(2**62)]) for at in (frame.rows, frame.indices)]
        layouts: list[Layout] = [layout, "word", Many("int"), Many("int")]
        count = function.__code__.co_argcount
        frame.add(frame.call(function, layouts[:count], [frame.numbers, frame.key, *lists][:count]))

    return fill


def over_trials(function: FunctionType, shape: Shape) -> Callable[[Frame], None]:
    """A step for each trial; or a loop's test, which takes trials out of play and counts those left."""

    def fill(frame: Frame) -> None:
        layouts, items = _items(frame, shape)
        shared = [word_of_block(frame), frame.indices, frame.numbers, *items]
        wide = [frame.columns, frame.rows]
        trial = Trial(
            frame, shape.outgrown, [*wide, *(frame.builder.bitcast(one, I32.as_pointer()) for one in wide)], shared
        )
        b, (columns, _, narrow, _), (word, indices, numbers, *items) = trial.builder, trial.columns, trial.shared
        numbers.name, in_play = THE_NUMBERS, at(b, columns, LIVE * STRIDE)
        if shape.masked:
            with b.if_then(b.icmp_signed("==", b.load(in_play), I64(0))):
                b.ret(I64(0))
        kinds, state = handed_types([shape.numbers, shape.state, *layouts]), _state(trial, shape, indices)
        if shape.is_test:
            ended, kind = trial.call(function, kinds, [numbers, state, *items])
            holds = frame.context.cast(b, ended, kind, types.boolean)
            b.store(stays := b.zext(holds if shape.stays_if else b.not_(holds), I64), in_play)
            b.ret(stays)
        else:
            trial.call(function, [DICE, *kinds], [dice_of(trial, word, narrow), numbers, state, *items])
            for column, (name, layout) in enumerate(shape.state.fields, FIELDS):
                if name in shape.writes and not isinstance(layout, Many):
                    put(b, b.load(cell(b, layout, at(b, state, shape.state.slot(name)))), _field(trial, shape, column))
            b.ret(I64(0))
        trial.play_all()

    return fill


def _field(trial: Trial, shape: Shape, column: int) -> Any:
    """The address of the trial's cell."""
    b, (wide, _, narrow, _), (name, layout) = trial.builder, trial.columns, shape.state.fields[column - FIELDS]
    return at(b, narrow, 2 * column * STRIDE) if name in shape.narrow else cell(b, layout, at(b, wide, column * STRIDE))


def _items(frame: Frame, shape: Shape) -> tuple[list[Layout], list[Any]]:
    """What each `each` round the step hands it: a row of its table, or the index."""
    b = frame.builder
    layouts: list[Layout] = []
    items = []
    for place, table in enumerate(shape.items):
        index = b.load(at(b, frame.indices, place))
        if table is None:
            layouts.append("int")
            items.append(index)
            continue
        rows = dict(shape.numbers.fields)[table]
        assert isinstance(rows, Many)
        first = b.extract_value(frame.field(shape.numbers, frame.numbers, table), 0)
        layouts.append(rows.of)
        items.append(numba_types.load(frame.context, b, rows.of, at(b, first, b.mul(index, I64(size(rows.of))))))
    return layouts, items


def _state(trial: Trial, shape: Shape, indices: Any) -> Any:
    """One trial's state on the stack. For a per-row field, `indices` holds where its rows begin and how many."""
    b, (_, rows, _, narrow_rows) = trial.builder, trial.columns
    state, slot = cgutils.alloca_once(b, I64, size=size(shape.state), name=THE_STATE), 0
    for column, (_, layout) in enumerate(shape.state.fields, FIELDS):
        if isinstance(layout, Many):
            start, count = (b.load(at(b, indices, -2 * (column - FIELDS) - back)) for back in (2, 1))
            first = at(b, narrow_rows, b.add(start, start)) if layout.narrow else at(b, rows, start)
            b.store(b.bitcast(first, SLOTS), b.bitcast(at(b, state, slot), SLOTS.as_pointer()))
            b.store(count, at(b, state, slot + 1))
        else:
            value = b.load(_field(trial, shape, column))
            b.store(b.sext(value, I64) if value.type == I32 else value, cell(b, layout, at(b, state, slot)))
        slot += size(layout)
    return state
