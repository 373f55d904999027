"""Making a function into machine code."""

from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, codegen
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from blastodds.kernels.backends.native.jit.chips import Chip
from blastodds.kernels.backends.native.jit.frame import Frame
from blastodds.kernels.backends.native.jit.numba_types import I64, SLOTS
from blastodds.kernels.backends.native.jit.optimiser import optimised


class _Library(codegen.JITCodeLibrary):
    """It is optimised once, as a whole."""

    def __init__(self, name: str, chip: Chip) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.chip, self.vectorised = chip, False

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout  # noqa: SLF001

    def _optimize_final_module(self) -> None:
        linked: Any = self._final_module  # type: ignore[has-type]
        for symbol in (*linked.functions, *linked.global_variables):
            if not symbol.is_declaration and symbol.name != self.name:
                symbol.linkage = "internal"
        self._final_module, self.vectorised = optimised(linked, self.chip)
        self._final_module.name = linked.name


class _NeverRun(_Library):
    def _finalize_final_module(self) -> None:
        pass


def build(name: str, fill: Callable[[Frame], None]) -> tuple[Any, bool, list[str]]:
    """A library with one function; whether it vectorised; and the functions outside it that it may call."""
    with global_compiler_lock:
        library = _Library(name, Chip(*cpu_target.target_context.codegen().magic_tuple()))
        library.enable_object_caching()
        _compile(library, fill)
    declared = [one.name for one in library.get_function(name).module.functions if one.is_declaration]
    return library, library.vectorised, [one for one in declared if not one.startswith("llvm.")]


def vectorises(fill: Callable[[Frame], None], chip: Chip) -> bool:
    """Whether a function would vectorise on a chip, which need not be this computer's."""
    binding.initialize_all_targets()
    with global_compiler_lock:
        _compile(library := _NeverRun("step", chip), fill)
    return library.vectorised


def _compile(library: _Library, fill: Callable[[Frame], None]) -> None:
    context = cpu_target.target_context
    context.refresh()
    module = library.create_ir_module(library.name)
    function = ir.Function(module, ir.FunctionType(I64, [SLOTS] * 4 + [I64]), library.name)
    for pointer in function.args[:4]:
        pointer.add_attribute("noalias")
    set.add(function.attributes, '"prefer-vector-width"="512"')  # llvmlite knows no attribute with a value
    if library.chip.has_only_avx2:  # tuned for another chip, each gather would become a branch for each trial
        set.add(function.attributes, f'"tune-cpu"="{library.chip.model.name}"')
    builder = ir.IRBuilder(function.append_basic_block())
    frame = Frame(context, builder, *function.args, cgutils.alloca_once_value(builder, I64(0)))  # type: ignore[call-arg]
    with context.push_code_library(library):
        fill(frame)
    builder.ret(builder.load(frame.result))
    library.add_ir_module(module)
    library.finalize()
