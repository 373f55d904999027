"""Making a function into machine code."""

from types import FunctionType
from typing import Any

from llvmlite import binding
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from blastodds.kernels.backends.native.jit import fire_roll_loop, optimiser, step_loop
from blastodds.kernels.backends.native.jit.cache import Code
from blastodds.kernels.backends.native.jit.chips import Chip
from blastodds.kernels.backends.native.jit.frame import Frame
from blastodds.kernels.backends.native.jit.markers import NeedsHeap
from blastodds.kernels.backends.native.signatures import RollShape, Shape
from blastodds.kernels.backends.native.sizes import list_room
from blastodds.kernels.model.layout import Record


@global_compiler_lock
def build(name: str, function: FunctionType, shape: Shape | RollShape | Record) -> Code:
    """A step, a fire's roll, or one of the engine's own kernels, whose shape is the record that it is handed."""
    target = cpu_target.target_context.codegen()
    chip = Chip(*target.magic_tuple())
    if isinstance(shape, Record):
        (frame := Frame(name, chip)).call_once(function, shape)
        module, code = optimiser.of_the_engine(frame.linked(), chip), Code(name)
    else:
        module, code = _over_trials(name, function, shape, chip)
    module.verify()
    code.machine_code = target._tm.emit_object(module)  # noqa: SLF001
    declared = (one.name for one in module.functions if one.is_declaration)
    outside = (symbol for symbol in declared if not symbol.startswith(("llvm.", "blastodds_")))
    code.foreign = any(symbol.encode() in code.machine_code for symbol in outside)
    code.has_addresses = any(one.name.startswith("numba.dynamic.globals") for one in module.global_variables)
    return code


@global_compiler_lock
def vectorises(function: FunctionType, shape: Shape | RollShape, chip: Chip) -> bool:
    """Whether a step would vectorise on a chip, which need not be this computer's."""
    binding.initialize_all_targets()
    module, code = _over_trials("step", function, shape, chip)
    module.verify()
    return code.vectorised


def _over_trials(name: str, function: FunctionType, shape: Shape | RollShape, chip: Chip) -> tuple[Any, Code]:
    """LLVM's optimised module, and what is known of its code. Lists go on the stack if they can."""
    loop: Any = step_loop if isinstance(shape, Shape) else fire_roll_loop

    def with_lists_of(room: int) -> tuple[Any, Code]:
        frame = Frame(name, chip, room)
        with frame.context.push_code_library(frame.library):  # for what Numba compiles to cast a value
            trial = loop.over_trials(frame, function, shape)
        module, vectorised = optimiser.over_trials(frame.linked(), chip, trial.cells, shape.outgrown)
        return module, Code(name, vectorised, fractions=trial.fractions)

    try:
        return with_lists_of(list_room(shape.outgrown))
    except NeedsHeap:
        return with_lists_of(0)
