"""The loop over a block of trials that goes round each step.

The loop is innermost and of fixed length, and the step is inlined into it, so the step's branches become vector masks.
"""

from collections.abc import Callable
from types import FunctionType
from typing import Any

from numba.core import cgutils, types

from blastodds.kernels.backends.native.jit import numba_types
from blastodds.kernels.backends.native.jit.draws import dice_of_all
from blastodds.kernels.backends.native.jit.frame import Frame
from blastodds.kernels.backends.native.jit.linked_rows import linked
from blastodds.kernels.backends.native.jit.numba_types import I64, SLOTS, at
from blastodds.kernels.backends.native.memory import FIELDS, LIVE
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
        result, _ = frame.call(function, layouts[:count], [frame.numbers, frame.key, *lists][:count])
        frame.add(result)

    return fill


def over_trials(function: FunctionType, shape: Shape) -> Callable[[Frame], None]:
    """A step for each trial; or a loop's test, which takes trials out of play and counts those left."""

    def fill(frame: Frame) -> None:
        b = frame.builder
        numbers = frame.copied(frame.numbers, shape.numbers)
        layouts, items = _items(frame, shape, numbers)
        dice_of = dice_of_all(frame)
        with frame.each_lane() as lane:
            dice, state = dice_of(lane), _state(frame, shape, lane)
            live = b.icmp_signed("!=", b.load(frame.cell(LIVE, lane)), I64(0)) if shape.masked else cgutils.true_bit
            stays = cgutils.alloca_once_value(b, I64(0))
            kinds, values = linked(b, [shape.numbers, shape.state, *layouts], [numbers, state, *items])
            with b.if_then(live):
                if shape.is_test:
                    ended, kind = frame.call(function, kinds, values)
                    holds = frame.context.cast(b, ended, kind, types.boolean)
                    b.store(b.zext(holds if shape.stays_if else b.not_(holds), I64), stays)
                else:
                    frame.call(function, [DICE, *kinds], [dice, *values])
            if shape.is_test:
                b.store(b.load(stays), frame.cell(LIVE, lane))
                frame.add(b.load(stays))
            for column, (name, layout) in enumerate(shape.state.fields, FIELDS):
                if name in shape.writes and not isinstance(layout, Many):
                    b.store(b.load(at(b, state, shape.state.slot(name))), frame.cell(column, lane))

    return fill


def _items(frame: Frame, shape: Shape, numbers: Any) -> tuple[list[Layout], list[Any]]:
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
        first = b.extract_value(frame.field(shape.numbers, numbers, table), 0)
        row = frame.copied(at(b, first, b.mul(index, I64(size(rows.of)))), rows.of)
        layouts.append(rows.of)
        items.append(numba_types.load(frame.context, b, rows.of, row))
    return layouts, items


def _state(frame: Frame, shape: Shape, lane: Any) -> Any:
    """One trial's state on the stack. For a per-row field, `indices` holds where its rows begin and how many."""
    b = frame.builder
    state, slot = cgutils.alloca_once(b, I64, size=size(shape.state)), 0
    for column, (_, layout) in enumerate(shape.state.fields, FIELDS):
        if isinstance(layout, Many):
            start, count = (b.load(at(b, frame.indices, -2 * (column - FIELDS) - back)) for back in (2, 1))
            b.store(at(b, at(b, frame.rows, start), lane), b.bitcast(at(b, state, slot), SLOTS.as_pointer()))
            b.store(count, at(b, state, slot + 1))
        else:
            b.store(b.load(frame.cell(column, lane)), at(b, state, slot))
        slot += size(layout)
    return state
