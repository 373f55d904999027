"""One thread's memory for a plan, and the driver's operations that play a block of trials in it."""

from collections.abc import Sequence
from types import ModuleType
from typing import Any

import numpy as np

from blastodds.kernels import limits
from blastodds.kernels.backends.native import compaction, driver
from blastodds.kernels.backends.native.fire import kernel as fire_kernel
from blastodds.kernels.backends.native.kernel import Kernel, engine_code
from blastodds.kernels.backends.native.memory import (
    BLOCK,
    FIELDS,
    IN_PLAY,
    KEY,
    LIVE,
    STRIDE,
    STUCK,
    Packed,
    address,
    aligned,
    bits,
)
from blastodds.kernels.fire.steps import FireCall
from blastodds.kernels.model.plan_nodes import Call, Passes, Planned, loops_in, writes
from blastodds.kernels.model.state import Slot

_EVERY_TRIAL = np.ones(BLOCK, np.int32)


class Program:
    """A subclass may add operations round the passes of a loop, to watch them."""

    compacts = True  # whether trials may change places inside a loop

    def __init__(self, kernel: Kernel, ops: list[dict[str, Any]]) -> None:
        self.kernel, self.plan, self.ops = kernel, kernel.plan, ops
        self.endless = [loop for loop in loops_in(self.plan.body) if loop.endless]
        self._columns = aligned((FIELDS + len(self.plan.slots)) * STRIDE).reshape(-1, STRIDE)
        self._rows = aligned(sum(self.plan.rows.values()) * STRIDE)
        self.live, self.stuck = self._columns[LIVE].view(np.int32)[:BLOCK], self._columns[STUCK, :BLOCK]
        # The index in each `each`; and before those, counting back, where each per-row field begins and its length.
        header = np.zeros(2 * len(self.plan.slots) + limits.NESTING + 1, np.int64)
        self._indices = header[2 * len(self.plan.slots) :]
        self._numbers = np.array(kernel.numbers._slots)
        self._memory = {"columns": address(self._columns), "rows": address(self._rows)}
        self._memory |= {"indices": address(self._indices), "numbers": address(self._numbers)}
        self.fields: dict[str, Any] = {}
        self._columns[KEY].view(np.int32)[:BLOCK] = np.arange(BLOCK)
        self._columns[LIVE, IN_PLAY] = BLOCK
        self.op(driver.KEYS, to=self._columns[KEY])
        if kernel.masks:
            self._copy_flags(self.live, _EVERY_TRIAL)
        if self.endless:
            self.op(driver.FILL, to=self.stuck)
        start, changed = 0, writes(self.plan.body)
        for place, (name, slot) in enumerate(self.plan.slots.items()):
            if slot.per:
                header[2 * (len(self.plan.slots) - place - 1) :][:2] = start, self.plan.rows[name]
                self.fields[name] = self._rows[start : (start := start + self.plan.rows[name] * STRIDE)]
            else:
                self.fields[name] = self._columns[FIELDS + place, :BLOCK]
            value = bits(slot.default) if slot.type == "float" else slot.default
            if name in kernel.narrow:  # two cells to a slot
                self.fields[name] = self.fields[name][: len(self.fields[name]) // 2]
                value = int(np.full(2, value, np.int32).view(np.int64)[0])
            self.fields[name][:] = value
            if name in changed:
                self.op(driver.FILL, to=self.fields[name], value=value)
        self.fire_memory = self._allocate_fire_memory() if self.plan.fire else None
        self._add_ops(self.plan.body, 0, 0, _EVERY_TRIAL)

    def renumber(self, kernel: Kernel) -> None:
        """Play another kernel of the same `form`."""
        self.kernel, self.plan, self._numbers[:] = kernel, kernel.plan, kernel.numbers._slots

    def op(self, code: int, **fields: Any) -> dict[str, Any]:
        self.ops.append(fields | {"code": code})
        return self.ops[-1]

    def _call(self, code: int, call: Call, depth: int) -> dict[str, Any]:
        return self.op(code, function=self.kernel.codes[call].address, key=call.key, depth=depth, **self._memory)

    def call_engine(self, module: ModuleType, record: Packed, task: Sequence[int] = (0,), **fields: Any) -> None:
        """Call one of the engine's own kernels. The operation holds on to the memory that it points to."""
        cells, function = np.array(task, np.int64), engine_code(module).address
        memory = {"numbers": record.address, "rows": address(cells), "held": (record, cells)}
        self.op(driver.CALL, function=function, **memory, **fields)

    def _allocate_fire_memory(self) -> Packed:
        from blastodds.kernels.backends.native.fire.memory import allocate_fire_memory

        assert self.plan.fire
        return allocate_fire_memory(
            self.plan.fire.ground, address(self._columns), self.kernel.numbers.address, self.fields
        )

    def _fire_op(self, call: FireCall, depth: int, items: int) -> None:
        assert self.fire_memory
        task = call.action, *(self.kernel.codes[roll].address for roll in call.rolls), *call.pieces
        indices = address(self._indices[items - 1 :])
        self.call_engine(fire_kernel, self.fire_memory, task, indices=indices, key=call.key, depth=depth)

    def _add_ops(self, body: Sequence[Planned], depth: int, items: int, in_play: Any) -> None:
        """`in_play` is a copy of which trials are in play here, from which a loop with a test brings them back."""
        for node in body:
            if isinstance(node, FireCall):
                self._fire_op(node, depth, items)
            elif isinstance(node, Call):
                self._call(driver.CALL, node, depth)
            elif node.count:
                self._loop(node, depth, items, in_play)
            else:
                self.before_loop(node)

    def _loop(self, loop: Passes, depth: int, items: int, in_play: Any) -> None:
        self.before_loop(loop)
        self.op(driver.ENTER, depth=depth)
        top, handed = len(self.ops), () if loop.items is None else self._indices[items : items + 1]
        exits = [self.op(driver.PASS, depth=depth, count=self.length(loop), value=loop.count, to=handed)]
        if loop.until:
            exits.append(self._call(driver.TEST, loop.until, depth))
        if loop.endless:
            which = {"value": self.endless.index(loop) + 1, "count": len(self.endless)}
            exits.append(self.op(driver.GIVE_UP, depth=depth, to=self.stuck, live=self.live, **which))
        order = self._block_order(loop) if self.compacts and compaction.is_worth_it(loop, self.plan) else None
        if order:
            self.call_engine(compaction, order, [compaction.COMPACT])
        self.round_pass(loop, -1)
        if loop.counts:
            self.op(driver.WIDEN, to=self.fields[loop.counts], narrow=self.live, value=-1)
        has_tests = any(inner.count and inner.until for inner in loops_in(loop.body))
        inside = self._copy_flags(aligned(BLOCK, np.int32), self.live) if loop.until and has_tests else in_play
        self._add_ops(loop.body, depth + 1, items + (loop.items is not None), inside)
        self.round_pass(loop, 1)
        self.op(driver.JUMP, jump=top)
        for op in exits:
            op["jump"] = len(self.ops)
        if order:
            self.call_engine(compaction, order, [compaction.RESTORE])
        if loop.until:
            self._copy_flags(self.live, in_play)
            if self.endless:
                self.op(driver.DROP, live=self.live, mask=self.stuck)

    def _copy_flags(self, to: Any, source: Any) -> Any:
        self.op(driver.COPY, to=to.view(np.int64), source=source.view(np.int64))
        return to

    def _block_order(self, loop: Passes) -> Packed:
        columns = [self._columns[KEY].view(np.int32)[:BLOCK], self.live, *[self.stuck] * bool(self.endless)]
        for name in sorted(compaction.moved_fields(loop)):
            columns += [self.cells(name, row) for row in range(self.plan.rows.get(name, 1))]
        return compaction.block_order(self._columns[LIVE], columns)

    def length(self, loop: Passes) -> int:
        """An open-ended loop begins one pass more than it may finish, to be tested a last time."""
        return loop.count + loop.endless

    def before_loop(self, loop: Passes) -> None:
        pass

    def round_pass(self, loop: Passes, sign: int) -> None:
        """Called with -1 before a pass and 1 after it."""

    def copy(self, column: Any, code: int = driver.UNLESS) -> Any:
        """A copy of a column as it is at this point, for the trials that are not stuck, or ONLY_IF they are."""
        return self.op(code, to=aligned(BLOCK), source=column, mask=self.stuck)["to"]

    def cells(self, name: str, row: int = 0) -> Any:
        """A field's own cells, of 32 or 64 bits."""
        return self.fields[name].view(np.int32 if name in self.kernel.narrow else np.int64)[row * STRIDE :][:BLOCK]

    def column(self, name: str, row: int = 0) -> Any:
        """A field's cells at this point, in 64 bits."""
        cells = self.cells(name, row)
        return self.op(driver.WIDEN, to=aligned(BLOCK), narrow=cells)["to"] if name in self.kernel.narrow else cells

    def coded(self, slot: Slot) -> Any:
        """The column of an outcome's codes at this point."""
        if slot.resolution is None:
            return self.column(slot.name)
        scale = float(1 / slot.resolution)
        return self.op(driver.ROUND, to=aligned(BLOCK), floats=self.fields[slot.name], scale=scale)["to"]
