"""A compiled function as it is being built, and the function of one trial that it plays for a block."""

import inspect
from collections.abc import Sequence
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target

from blastodds.kernels.backends.native.jit.chips import Chip
from blastodds.kernels.backends.native.jit.helper_types import in_kernel
from blastodds.kernels.backends.native.jit.markers import FAULTS, NeedsHeap, mark, mark_if
from blastodds.kernels.backends.native.jit.numba_types import I64, SIGNATURE, at, type_of
from blastodds.kernels.backends.native.jit.pipeline import Unoptimised, compiled
from blastodds.kernels.backends.native.jit.short_lists import short_list_context
from blastodds.kernels.backends.native.memory import BLOCK_KEY, FAULT, KEY, STRIDE
from blastodds.kernels.backends.native.signatures import DICE
from blastodds.kernels.dice.stream import first_position, mix
from blastodds.kernels.model.layout import Many, Record

TRIAL, ONE_TRIAL, ALL_TRIALS = "trial", "one_trial", "all_trials"  # the last two are made from the first


class Frame:
    """The function being built, and its arguments. `room` is for its step's lists, as in `compiled`."""

    def __init__(self, name: str, chip: Chip, room: int = 0) -> None:
        self.context, self.chip, self.room = cpu_target.target_context, chip, room
        self.context.refresh()
        self.library = Unoptimised(name)
        function = ir.Function(self.library.create_ir_module(name), SIGNATURE, name)
        self.columns, self.rows, self.numbers, self.indices, self._key = function.args
        for pointer in function.args[:4]:
            pointer.add_attribute("noalias")
        set.update(function.attributes, chip.attributes)  # llvmlite knows no attribute with a value
        self.builder = ir.IRBuilder(function.append_basic_block())
        self._result = cgutils.alloca_once_value(self.builder, I64(0))

    def add(self, amount: Any) -> None:
        self.builder.store(self.builder.add(self.builder.load(self._result), amount), self._result)

    def attempt(self, builder: Any, callee: Any, values: Sequence[Any]) -> tuple[Any, Any]:
        """Call what `compiled` gave. Give whether it faulted, and its result."""
        self.library.add_linking_library(callee.library)
        status, result = self.context.call_internal_no_propagate(builder, callee.fndesc, callee.signature, values)
        return status.is_error, result

    def call_once(self, function: FunctionType, layout: Record) -> None:
        """Call one of the engine's own kernels, counting a fault.

        It is handed the record that `numbers` points to, and if it wants them, the key, the rows and the indices.
        """
        b, count = self.builder, function.__code__.co_argcount
        lists = [cgutils.make_anonymous_struct(b, [first, I64(2**62)]) for first in (self.rows, self.indices)]
        kinds = [type_of(layout), types.uint64, *[type_of(Many("int"))] * 2]
        faulted, result = self.attempt(b, compiled(function, kinds[:count]), [self.numbers, self._key, *lists][:count])
        self.add(b.select(faulted, I64(FAULT), I64(0)))
        self.add(result)

    def word_of_block(self) -> Any:
        """What the dice of all the block's trials are made from."""
        b = self.builder
        key = b.add(b.load(at(b, self.columns, KEY * STRIDE + BLOCK_KEY)), self._key)
        return self.attempt(b, compiled(mix, [types.uint64]), [key])[1]

    def linked(self) -> Any:
        """End the function. Give LLVM's module of it and of all that it calls, which nothing outside may call."""
        self.builder.ret(self.builder.load(self._result))
        self.library.add_ir_module(self.builder.module)
        self.library.finalize()
        module = self.library._final_module  # noqa: SLF001
        for symbol in (*module.functions, *module.global_variables):
            if not symbol.is_declaration and symbol.name not in (self.library.name, TRIAL):
                symbol.linkage = "internal"
        return module


class Trial:
    """The function that plays one trial, and gives 0 or 1.

    It is handed `columns`, which point to the trial's own cells, and `shared` values. A column's cells lie one trial
    after another, and so do those at any offset from them. A shared pointer is to memory that is only read.
    """

    def __init__(self, frame: Frame, columns: list[Any], shared: list[Any]) -> None:
        self._frame, self._columns, self._shared, self.context = frame, columns, shared, frame.context
        kind = ir.FunctionType(I64, [one.type for one in (*columns, *shared)])
        function = ir.Function(frame.builder.module, kind, TRIAL)
        for pointer in (one for one in function.args if one.type.is_pointer):
            pointer.add_attribute("noalias")
        set.add(function.attributes, '"no-builtins"')  # or LLVM would turn a loop into a call of memcpy
        self.columns, self.shared = function.args[: len(columns)], function.args[len(columns) :]
        self.cells = [str(one.type.pointee) for one in columns]  # the type of each column
        self.builder = ir.IRBuilder(function.append_basic_block())

    def dice(self, word: Any, narrow: Any) -> Any:
        """`word` is the block's, and `narrow` points to the trial's cell of the first column, in 32 bits."""
        b = self.builder
        slots, place = cgutils.alloca_once(b, I64, size=DICE.size), b.sext(b.load(at(b, narrow, 2 * KEY * STRIDE)), I64)
        _, position = self._frame.attempt(b, compiled(first_position, [types.int64] * 2), [word, place])
        for slot in range(DICE.size):
            b.store(b.extract_value(position, slot), at(b, slots, slot))
        return slots

    def call(self, step: FunctionType, kinds: list[Any], values: list[Any]) -> tuple[Any, Any]:
        """Give the step's result and its type, and note its use of `fractions`."""
        for parameter in list(inspect.signature(step, follow_wrapped=False).parameters.values())[len(kinds) :]:
            default = in_kernel(parameter.default)
            kinds = [*kinds, cpu_target.typing_context.resolve_value_type(default)]
            values = [*values, self.context.get_constant_generic(self.builder, kinds[-1], default)]
        callee = compiled(step, kinds, room := self._frame.room)
        kind, self.fractions = callee.signature.return_type, callee.metadata["summary"].fractions()
        if room and short_list_context(room).holds((*kinds, kind), types.UnicodeType):
            raise NeedsHeap  # the caller has Numba's own text
        faulted, result = self._frame.attempt(self.builder, callee, values)
        mark_if(self.builder, faulted, FAULTS)
        return result, kind

    def play_all(self, count: Any) -> None:
        """Have the frame's function play at least so many trials from the front, and add up what they give."""
        self._frame.add(mark(self._frame.builder, ALL_TRIALS, I64, *self._columns, *self._shared, count))

    def play_one(self, lane: Any) -> None:
        b = self._frame.builder
        self._frame.add(mark(b, ONE_TRIAL, I64, *[at(b, column, lane) for column in self._columns], *self._shared))
