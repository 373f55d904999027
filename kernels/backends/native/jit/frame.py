"""A compiled function as it is being built: its arguments, and its loop over a block of trials."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from blastodds.kernels.backends.native.jit import numba_types
from blastodds.kernels.backends.native.jit.numba_types import I64, at, type_of
from blastodds.kernels.backends.native.jit.pipeline import attempt
from blastodds.kernels.backends.native.memory import BLOCK, FAULT, STRIDE
from blastodds.kernels.model.layout import Layout, Record, size


@dataclass
class Frame:
    """The function being built, and its arguments."""

    context: Any
    builder: Any
    columns: Any
    rows: Any
    numbers: Any
    indices: Any
    key: Any
    result: Any

    def copied(self, slots: Any, layout: Layout) -> Any:
        """A record's copy on the stack, so that reading it under a branch needs no mask."""
        copy = cgutils.alloca_once(self.builder, I64, size=max(size(layout), 1))
        cgutils.raw_memcpy(self.builder, copy, slots, I64(size(layout)), 8, align=8)
        return copy

    def field(self, record: Record, slots: Any, name: str) -> Any:
        found = record.place(name)
        assert found
        return numba_types.load(self.context, self.builder, found[1], at(self.builder, slots, found[0]))

    def cell(self, column: int, lane: Any) -> Any:
        return at(self.builder, at(self.builder, self.columns, lane), column * STRIDE)

    def add(self, amount: Any) -> None:
        self.builder.store(self.builder.add(self.builder.load(self.result), amount), self.result)

    def call(self, function: FunctionType, layouts: Sequence[Any], values: Sequence[Any]) -> tuple[Any, Any]:
        """Call a function with arguments of these layouts or types, counting a fault. Give its result and its type."""
        kinds = [one if isinstance(one, types.Type) else type_of(one) for one in layouts]
        status, result, kind = attempt(self.context, self.builder, function, kinds, values)
        self.add(self.builder.select(status.is_error, I64(FAULT), I64(0)))
        return result, kind

    def column(self, kind: Any = I64) -> Any:
        """Room on the stack for a value in each trial. LLVM drops the filling of one that is never read."""
        cells = cgutils.alloca_once(self.builder, kind, size=BLOCK)
        cells.align = 64
        return cells

    @contextmanager
    def each_lane(self, width: int = 0) -> Iterator[Any]:
        """A loop over the block. It must vectorise: LLVM's costs overlook that a branch on dice is mispredicted."""
        total = self.result
        with cgutils.for_range(self.builder, I64(BLOCK)) as loop:
            self.result = own = cgutils.alloca_once_value(self.builder, I64(0))  # a sum under a branch would stop it
            yield loop.index
            self.result = total
            self.add(self.builder.load(own))
            latch = self.builder.block
        wide = {"vectorize.width": ir.IntType(32)(width)} if width else {}
        mark_loop(self.builder, latch, {"vectorize.enable": cgutils.true_bit} | wide)


def mark_loop(builder: Any, latch: Any, settings: dict[str, Any]) -> None:
    """Give LLVM's optimiser settings for the loop that ends in this block. One that needs no value has None."""
    add = builder.module.add_metadata
    hints = [add([f"llvm.loop.{name}", *([] if value is None else [value])]) for name, value in settings.items()]
    mark = add([latch.name, *hints])
    mark.operands = mark, *hints  # a loop's mark names itself first
    latch.terminator.set_metadata("llvm.loop", mark)
