"""Making a function into machine code."""

from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, codegen
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from blastodds.kernels.backends.native.jit import optimiser
from blastodds.kernels.backends.native.jit.chips import Chip
from blastodds.kernels.backends.native.jit.frame import TRIAL, Frame
from blastodds.kernels.backends.native.jit.markers import NeedsHeap
from blastodds.kernels.backends.native.jit.numba_types import I64, SLOTS


class _Library(codegen.JITCodeLibrary):
    """It is optimised once, as a whole. If it has a `Trial`, that sets its `outgrown` and `cells`."""

    def __init__(self, name: str, chip: Chip, *, may_be_short: bool) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.chip, self.may_be_short, self.vectorised = chip, may_be_short, False
        self.outgrown = 0
        self.cells: list[str] = []

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout  # noqa: SLF001

    def _optimize_final_module(self) -> None:
        linked: Any = self._final_module  # type: ignore[has-type]
        for symbol in (*linked.functions, *linked.global_variables):
            if not symbol.is_declaration and symbol.name not in (self.name, TRIAL):
                symbol.linkage = "internal"
        if self.cells:
            self._final_module, self.vectorised = optimiser.over_trials(linked, self.chip, self.cells, self.outgrown)
        else:
            self._final_module = optimiser.of_the_engine(linked, self.chip)
        self._final_module.name = linked.name


class _NeverRun(_Library):
    def _finalize_final_module(self) -> None:
        pass


def build(name: str, fill: Callable[[Frame], None]) -> tuple[Any, bool, list[str]]:
    """A library with one function; whether it vectorised; and the functions outside it that it may call."""
    library = _compiled(_Library, name, Chip(*cpu_target.target_context.codegen().magic_tuple()), fill)
    declared = [one.name for one in library.get_function(name).module.functions if one.is_declaration]
    return library, library.vectorised, [one for one in declared if not one.startswith(("llvm.", "blastodds_"))]


def vectorises(fill: Callable[[Frame], None], chip: Chip) -> bool:
    """Whether a function would vectorise on a chip, which need not be this computer's."""
    binding.initialize_all_targets()
    return _compiled(_NeverRun, "step", chip, fill).vectorised


def _compiled(kind: type[_Library], name: str, chip: Chip, fill: Callable[[Frame], None]) -> _Library:
    with global_compiler_lock:
        try:
            return _filled(kind(name, chip, may_be_short=True), fill)
        except NeedsHeap:
            return _filled(kind(name, chip, may_be_short=False), fill)


def _filled(library: _Library, fill: Callable[[Frame], None]) -> _Library:
    library.enable_object_caching()
    context = cpu_target.target_context
    context.refresh()
    module = library.create_ir_module(library.name)
    function = ir.Function(module, ir.FunctionType(I64, [SLOTS] * 4 + [I64]), library.name)
    for pointer in function.args[:4]:
        pointer.add_attribute("noalias")
    set.update(function.attributes, library.chip.attributes)  # llvmlite knows no attribute with a value
    builder = ir.IRBuilder(function.append_basic_block())
    frame = Frame(context, builder, *function.args, cgutils.alloca_once_value(builder, I64(0)))  # type: ignore[call-arg]
    with context.push_code_library(library):
        fill(frame)
    builder.ret(builder.load(frame.result))
    library.add_ir_module(module)
    library.finalize()
    return library
