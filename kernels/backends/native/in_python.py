"""A step run in Python on a kernel's memory, as a function that the driver can call."""

import ctypes
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from blastodds.kernels import job
from blastodds.kernels.backends.native.jit.cache import Code
from blastodds.kernels.backends.native.memory import BLOCK, BLOCK_KEY, FAULT, FIELDS, KEY, LIVE, STRIDE, Function, view
from blastodds.kernels.backends.native.signatures import Shape
from blastodds.kernels.backends.native.sizes import NUMBERS, SMALL, outgrow
from blastodds.kernels.backends.outside import Guard
from blastodds.kernels.dice.stream import Dice
from blastodds.kernels.model.plan_nodes import Call
from blastodds.kernels.plan import Plan


def callback(play: Callable[..., int]) -> Code:
    """An exception is a fault, which the replay will put into words."""

    def guarded(*arguments: int) -> int:
        try:
            with job.interruptible():
                return play(*arguments)
        except BaseException:
            return FAULT

    function = Function(guarded)
    return Code(address=ctypes.cast(function, ctypes.c_void_p).value or 0, in_python=function)


def fields_in(plan: Plan, narrow: tuple[str, ...], columns_at: int, rows_at: int) -> dict[str, Any]:
    """Each field's memory in a block, with the trial as its first index."""
    columns, arrays, start = view(columns_at, FIELDS + len(plan.slots), STRIDE), {}, 0
    for column, (name, slot) in enumerate(plan.slots.items(), FIELDS):
        kind, size = np.float64 if slot.type == "float" else np.int32 if name in narrow else np.int64, 0
        if slot.per:
            size = plan.rows[name] * STRIDE
            arrays[name] = view(rows_at + 8 * start, size).view(kind)[:size].reshape(-1, STRIDE).T[:BLOCK]
        else:
            arrays[name] = columns[column].view(kind)[:BLOCK]
        start += size
    return arrays


def step_in_python(plan: Plan, call: Call, shape: Shape, guard: Guard) -> Callable[..., int]:
    """It takes a compiled step's arguments, and then, if not all, which of the block's trials to play."""
    used = {name: plan.slots[name] for name in call.reads | call.writes}

    def run(fields: dict[str, Any], items: list[Any], key: int, lane: int) -> dict[str, Any]:
        return plan.after(call, Dice(key, lane), fields, items)

    def play(
        columns_at: int, rows_at: int, _: int, indices_at: int, key: int, lanes: Iterable[int] = range(BLOCK)
    ) -> int:
        columns, arrays = view(columns_at, FIELDS, STRIDE), fields_in(plan, shape.narrow, columns_at, rows_at)
        items = plan.handed(call, view(indices_at, len(call.items) + 1).tolist())
        known = {
            name: (arrays[name] != 0 if slot.type == "bool" else arrays[name]).tolist() for name, slot in used.items()
        }
        for name, slot in used.items():
            if slot.members:
                known[name] = [
                    list(map(slot.checked, cell)) if slot.per else slot.checked(cell) for cell in known[name]
                ]
        places, live = columns[KEY].view(np.int32).tolist(), columns[LIVE].view(np.int32)[:BLOCK]
        key += int(columns[KEY, BLOCK_KEY])
        for lane in lanes:
            if shape.masked and not live[lane]:
                continue
            fields = {name: cells[lane] for name, cells in known.items()}
            if shape.is_test:
                live[lane] = guard.tested(call, fields, items) == shape.stays_if
                continue
            after = run(fields, items, key, places[lane])
            if call in guard.foreign:
                guard.check_repeats(call, after, partial(run, fields, items, key, places[lane]))
            for name in call.writes:
                known[name][lane] = after[name]
        for name in call.writes:
            cells = np.array(known[name], np.int64 if name in shape.narrow else arrays[name].dtype)
            if name in shape.narrow and not ((cells >= -SMALL) & (cells < SMALL)).all():
                outgrow(NUMBERS)
                return FAULT
            arrays[name][:] = cells
        return int(live.sum()) if shape.is_test else 0

    return play
