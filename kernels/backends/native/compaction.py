"""Moving the trials that are still in a loop to the front of their block, and back when the loop is over.

One straggler keeps a whole vector of trials going, so steps are spared most once the stragglers stand together.
A trial's dice go with it, in the KEY column, so no result depends on this.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from blastodds.kernels.backends.native.driver import FLAGS, INTS
from blastodds.kernels.backends.native.memory import BLOCK, IN_PLAY, Packed
from blastodds.kernels.model.layout import Many, Record
from blastodds.kernels.model.plan_nodes import Passes, reads, writes
from blastodds.kernels.plan import Plan, step_runs

COMPACT, RESTORE = range(2)
_NARROWEST = 32  # trials
_OPEN_LOOP = 16  # passes that the stragglers of an open-ended loop are taken to make
_SCAN = 8  # looking for the trials to move costs about as much as moving this many columns

LAYOUT = Record(
    "BlockOrder",
    (
        ("columns", Many(Record("Column", (("slots", INTS), ("is_narrow", "int"))))),
        ("live", FLAGS),
        ("in_play", INTS),
        ("outside", "int"),  # what the IN_PLAY cell held before this loop narrowed it, or else 0
        ("swaps", "int"),  # made so far: each of a place in `fronts` with one in `backs`
        ("fronts", INTS),
        ("backs", INTS),
    ),
    writable=True,
)


def moved_fields(loop: Passes) -> frozenset[str]:
    return reads([loop]) | writes([loop])


def is_worth_it(loop: Passes, plan: Plan) -> bool:
    """Whether the loop has more steps to spare than columns to move."""
    if not (loop.until and loop.count):
        return False
    passes = _OPEN_LOOP if loop.endless else (loop.count + 1) // 2
    return passes * step_runs(loop.body) >= _SCAN + 2 * sum(plan.rows.get(name, 1) for name in moved_fields(loop))


def block_order(live: Any, columns: Sequence[Any]) -> Packed:
    """A thread's record for one loop. Each column has a cell for each trial, of 32 or 64 bits."""
    laid = [{"slots": cells.view(np.int64), "is_narrow": cells.itemsize == 4} for cells in columns]
    places = {name: np.zeros(2 * BLOCK, np.int64) for name in ("fronts", "backs")}
    return Packed(LAYOUT, {"columns": laid, "live": live.view(np.int32), "in_play": live[IN_PLAY:], **places})


def run(m: Any, key: int, task: Any) -> int:
    """Compacting waits until the trials in play fit into half of the room, so each block is moved only a few times."""
    live, width, first, last, way = m.live, m.in_play[0], m.swaps, m.swaps, 1
    if task[0] == RESTORE:
        m.in_play[0] = m.outside if m.outside else width
        first, last, way, m.outside, m.swaps = last - 1, -1, -1, 0, 0
    elif width > _NARROWEST:
        count, narrower = 0, width
        for i in range(width):
            count += live[i]
        while narrower > _NARROWEST and 2 * count <= narrower:
            narrower >>= 1
        if narrower < width:
            fronts, backs, hole = m.fronts, m.backs, first
            for i in range(narrower):
                fronts[hole] = i
                hole += 1 - live[i]
            for i in range(narrower, width):
                backs[last] = i
                last += live[i]
            m.in_play[0], m.outside, m.swaps = narrower, m.outside if m.outside else width, last
    if first != last:
        for column in m.columns:
            _swap(column.slots, column.is_narrow, m.fronts, m.backs, first, last, way)
    return 0


def _swap(slots: Any, is_narrow: int, fronts: Any, backs: Any, at: int, last: int, way: int) -> None:
    while at != last:
        front, back = fronts[at], backs[at]
        if is_narrow:  # two cells to a slot
            front_shift, back_shift = 32 * (front & 1), 32 * (back & 1)
            change = ((slots[front >> 1] >> front_shift) ^ (slots[back >> 1] >> back_shift)) & 0xFFFFFFFF
            slots[front >> 1] ^= change << front_shift
            slots[back >> 1] ^= change << back_shift
        else:
            slots[front], slots[back] = slots[back], slots[front]
        at += way
