"""A compiled function as it is being built, and the function of one trial that it plays for a block."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from blastodds.kernels.backends.native.jit import numba_types
from blastodds.kernels.backends.native.jit.markers import FAULTS, mark
from blastodds.kernels.backends.native.jit.numba_types import I64, at, type_of
from blastodds.kernels.backends.native.jit.pipeline import attempt, lists_on_stack
from blastodds.kernels.backends.native.memory import FAULT
from blastodds.kernels.backends.native.sizes import list_room
from blastodds.kernels.model.layout import Layout, Record, size

TRIAL, ONE_TRIAL, ALL_TRIALS = "trial", "one_trial", "all_trials"  # the last two are made from the first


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

    def add(self, amount: Any) -> None:
        self.builder.store(self.builder.add(self.builder.load(self.result), amount), self.result)

    def field(self, record: Record, slots: Any, name: str) -> Any:
        found = record.place(name)
        assert found
        return numba_types.load(self.context, self.builder, found[1], at(self.builder, slots, found[0]))

    def call(self, function: FunctionType, layouts: Sequence[Layout], values: Sequence[Any]) -> Any:
        """Call one of the engine's functions, counting a fault."""
        status, result, _ = attempt(self.context, self.builder, function, [*map(type_of, layouts)], values)
        self.add(self.builder.select(status.is_error, I64(FAULT), I64(0)))
        return result


class Trial:
    """The function that plays one trial, and gives 0 or 1.

    It is handed `columns`, which point to the trial's own cells, and `shared` values. A column's cells lie one trial
    after another, and so do those at any offset from them. A shared pointer is to memory that is only read.
    """

    def __init__(self, frame: Frame, outgrown: int, columns: list[Any], shared: list[Any]) -> None:
        self._frame, self._given, self.context = frame, (columns, shared), frame.context
        self._type = ir.FunctionType(I64, [one.type for one in (*columns, *shared)])
        function = ir.Function(frame.builder.module, self._type, TRIAL)
        for pointer in (one for one in function.args if one.type.is_pointer):
            pointer.add_attribute("noalias")
        set.add(function.attributes, '"no-builtins"')  # or LLVM would turn a loop into a call of memcpy
        self.columns, self.shared = function.args[: len(columns)], function.args[len(columns) :]
        self.builder = ir.IRBuilder(function.append_basic_block())
        self.library = library = frame.context.active_code_library
        library.outgrown, library.cells = outgrown, [str(one.type.pointee) for one in columns]
        self._room = list_room(outgrown) if library.may_be_short else 0

    def call(self, function: FunctionType, layouts: Sequence[Any], values: Sequence[Any]) -> tuple[Any, Any]:
        """Call a function with arguments of these layouts or types. Give its result and its type."""
        kinds = [one if isinstance(one, types.Type) else type_of(one) for one in layouts]
        with lists_on_stack(self._room):
            status, result, kind = attempt(self.context, self.builder, function, kinds, values)
        self.fault_if(status.is_error)
        return result, kind

    def fault_if(self, condition: Any) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            mark(self.builder, FAULTS)

    def copied(self, slots: Any, layout: Layout) -> Any:
        """A record's copy on the stack, whose fields can be set."""
        copy = cgutils.alloca_once(self.builder, I64, size=max(size(layout), 1))
        for slot in range(size(layout)):
            self.builder.store(self.builder.load(at(self.builder, slots, slot)), at(self.builder, copy, slot))
        return copy

    def play_all(self, count: Any) -> None:
        """Have the frame's function play at least so many trials from the front, and add up what they give."""
        self._play(ALL_TRIALS, self._given[0], count)

    def play_one(self, lane: Any) -> None:
        self._play(ONE_TRIAL, [at(self._frame.builder, column, lane) for column in self._given[0]])

    def _play(self, name: str, columns: list[Any], *more: Any) -> None:
        self._frame.add(mark(self._frame.builder, name, I64, *columns, *self._given[1], *more))
