"""What goes round a step: it is handed a trial's dice, the numbers, the trial's cells of the state, and its rows."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

from numba.core import cgutils, types

from blastodds.kernels.backends.native.jit import numba_types
from blastodds.kernels.backends.native.jit.draws import dice_of, word_of_block
from blastodds.kernels.backends.native.jit.frame import Frame, Trial
from blastodds.kernels.backends.native.jit.linked_rows import handed_types
from blastodds.kernels.backends.native.jit.markers import THE_NUMBERS, THE_STATE
from blastodds.kernels.backends.native.jit.numba_types import I32, I64, SLOTS, StateType, at
from blastodds.kernels.backends.native.memory import BLOCK, FIELDS, IN_PLAY, LIVE, STRIDE
from blastodds.kernels.backends.native.signatures import DICE, Shape
from blastodds.kernels.backends.native.sizes import SMALL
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
        b, (_, _, narrow, _), (word, indices, numbers, *items) = trial.builder, trial.columns, trial.shared
        numbers.name, in_play = THE_NUMBERS, at(b, narrow, 2 * LIVE * STRIDE)
        if shape.masked:
            with b.if_then(b.icmp_signed("==", b.load(in_play), I32(0))):
                b.ret(I64(0))
        kinds, state = handed_types(shape.numbers, shape.state, layouts), _state(trial, shape, indices)
        kinds.insert(1, StateType(shape.state, shape.narrow))
        items = [b.and_(item, I64(SMALL - 1)) if item.type == I64 else item for item in items]  # an index is small
        if shape.is_test:
            ended, kind = trial.call(function, kinds, [numbers, state, *items])
            holds = frame.context.cast(b, ended, kind, types.boolean)
            b.store(stays := b.zext(holds if shape.stays_if else b.not_(holds), I32), in_play)
            b.ret(b.zext(stays, I64))
        else:
            trial.call(function, [DICE, *kinds], [dice_of(trial, word, narrow), numbers, state, *items])
            b.ret(I64(0))
        count = at(frame.builder, frame.columns, LIVE * STRIDE + IN_PLAY)
        trial.play_all(frame.builder.load(count) if shape.masked else I64(BLOCK))

    return fill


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
    """The addresses of the trial's cells. For a per-row field, `indices` holds where its rows begin and how many."""
    b, (columns, rows, narrow_columns, narrow_rows) = trial.builder, trial.columns
    state = cgutils.alloca_once(b, I64, size=size(shape.state), name=THE_STATE)
    for place, (name, layout) in enumerate(shape.state.fields):
        slot, start, wide, narrow = shape.state.slot(name), I64((FIELDS + place) * STRIDE), columns, narrow_columns
        if isinstance(layout, Many):
            start, count = (b.load(at(b, indices, -2 * place - back)) for back in (2, 1))
            b.store(count, at(b, state, slot + 1))
            wide, narrow = rows, narrow_rows
        first = at(b, narrow, b.add(start, start)) if name in shape.narrow else at(b, wide, start)
        b.store(b.bitcast(first, SLOTS), b.bitcast(at(b, state, slot), SLOTS.as_pointer()))
    return state
