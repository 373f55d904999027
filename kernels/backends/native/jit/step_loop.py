"""What goes round a step: it is handed a trial's dice, the numbers, the trial's cells of the state, and its rows."""

from types import FunctionType
from typing import Any

from numba.core import cgutils, types

from blastodds.kernels.backends.native.jit.frame import Frame, Trial
from blastodds.kernels.backends.native.jit.linked_rows import links_of
from blastodds.kernels.backends.native.jit.markers import THE_NUMBERS, THE_STATE
from blastodds.kernels.backends.native.jit.numba_types import I32, I64, SLOTS, StateType, at, row_of, type_of
from blastodds.kernels.backends.native.memory import BLOCK, FIELDS, IN_PLAY, LIVE, STRIDE
from blastodds.kernels.backends.native.signatures import DICE, Shape
from blastodds.kernels.backends.native.sizes import SMALL
from blastodds.kernels.model.layout import Many


def over_trials(frame: Frame, function: FunctionType, shape: Shape) -> Trial:
    """A step for each trial; or a loop's test, which takes trials out of play and counts those left."""
    handed = [_item(frame, shape, place) for place in range(len(shape.items))]
    shared = [frame.word_of_block(), frame.indices, frame.numbers, *(value for _, value in handed)]
    wide = [frame.columns, frame.rows]
    trial = Trial(frame, [*wide, *(frame.builder.bitcast(one, I32.as_pointer()) for one in wide)], shared)
    b, (_, _, narrow, _), (word, indices, numbers, *items) = trial.builder, trial.columns, trial.shared
    numbers.name, in_play = THE_NUMBERS, at(b, narrow, 2 * LIVE * STRIDE)
    if shape.masked:
        with b.if_then(b.icmp_signed("==", b.load(in_play), I32(0))):
            b.ret(I64(0))
    links, state = links_of(shape.numbers, shape.state), _state(trial, shape, indices)
    kinds = [type_of(shape.numbers, links), StateType(shape.state, shape.narrow)]
    kinds += [type_of(layout, links) for layout, _ in handed]
    items = [b.and_(item, I64(SMALL - 1)) if item.type == I64 else item for item in items]  # an index is small
    if shape.is_test:
        ended, kind = trial.call(function, kinds, [numbers, state, *items])
        holds = frame.context.cast(b, ended, kind, types.boolean)
        b.store(stays := b.zext(holds if shape.stays_if else b.not_(holds), I32), in_play)
        b.ret(b.zext(stays, I64))
    else:
        trial.call(function, [type_of(DICE), *kinds], [trial.dice(word, narrow), numbers, state, *items])
        b.ret(I64(0))
    count = at(frame.builder, frame.columns, LIVE * STRIDE + IN_PLAY)
    trial.play_all(frame.builder.load(count) if shape.masked else I64(BLOCK))
    return trial


def _item(frame: Frame, shape: Shape, place: int) -> tuple[Any, Any]:
    """What an `each` round the step hands it, a row of its table or the index: its layout, and its value."""
    b = frame.builder
    index = b.load(at(b, frame.indices, place))
    if (table := shape.items[place]) is None:
        return "int", index
    rows: Any = shape.numbers.places[table][1]
    return rows.of, row_of(frame.context, b, shape.numbers, frame.numbers, table, index)


def _state(trial: Trial, shape: Shape, indices: Any) -> Any:
    """The addresses of the trial's cells. For a per-row field, `indices` holds where its rows begin and how many."""
    b, (columns, rows, narrow_columns, narrow_rows) = trial.builder, trial.columns
    state = cgutils.alloca_once(b, I64, size=shape.state.size, name=THE_STATE)
    for place, (name, layout) in enumerate(shape.state.fields):
        slot, start, wide, narrow = shape.state.slot(name), I64((FIELDS + place) * STRIDE), columns, narrow_columns
        if isinstance(layout, Many):
            start, count = (b.load(at(b, indices, -2 * place - back)) for back in (2, 1))
            b.store(count, at(b, state, slot + 1))
            wide, narrow = rows, narrow_rows
        first = at(b, narrow, b.add(start, start)) if name in shape.narrow else at(b, wide, start)
        b.store(b.bitcast(first, SLOTS), b.bitcast(at(b, state, slot), SLOTS.as_pointer()))
    return state
