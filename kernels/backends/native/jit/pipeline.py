"""Numba's pipeline, changed so that a plain Python step means in a kernel what it means in Python, or is not compiled.

Nothing is optimised or turned into machine code until the step stands in its loop, which halves the wait.
"""

import inspect
import traceback
from collections.abc import Sequence
from types import FunctionType
from typing import Any

from cachetools import LRUCache
from numba.core import codegen, compiler, config, errors, ir, postproc, typed_passes, untyped_passes
from numba.core.compiler_machinery import register_pass
from numba.core.registry import cpu_target

from blastodds.kernels.backends.native.fire import kernel as fire_kernel
from blastodds.kernels.backends.native.jit.frontend import constants, flow, inlining, ir_tools, stand_ins
from blastodds.kernels.backends.native.jit.frontend.audit import Audit
from blastodds.kernels.backends.native.jit.frontend.ir_tools import assignments, cannot, is_expr
from blastodds.kernels.backends.native.jit.helper_types import in_kernel, is_engines
from blastodds.kernels.backends.native.jit.lowering import Lower
from blastodds.kernels.backends.native.jit.short_lists import short_list_context
from blastodds.kernels.backends.native.uncompilable import NUMBA_LACKS, Uncompilable
from blastodds.kernels.model.bytecode.facts import facts_of
from blastodds.kernels.model.bytecode.reach import reach


def _rewritten(function: FunctionType, *, is_checked: bool) -> Any:
    """The function's IR, ready for Numba's own passes."""
    func_ir = ir_tools.translated(function)
    postproc.PostProcessor(func_ir).run()
    flow.drop_messages(func_ir)
    inlining.inline(func_ir)
    flow.drop_messages(func_ir)
    constants.read_attributes(func_ir)
    constants.replace_sorts(func_ir)
    if is_checked:
        constants.replace_builtins(func_ir)
        flow.pace_while_loops(func_ir)
    maybe_unset = flow.drop_unread(func_ir)
    if is_checked:
        flow.check_unset(func_ir, maybe_unset)
    for assign in assignments(func_ir):
        if is_expr(value := assign.value, "make_function"):
            raise cannot("It hands on a lambda or an inner function. Define that outside the step.", assign)
        if isinstance(value, ir.Global | ir.FreeVar):
            if is_checked:
                constants.check_constant(value.name, constants.frozen(value.value), assign)
            assign.value = ir.Global(value.name, in_kernel(value.value), assign.loc)
    flow.put_in_order(func_ir)
    ir_tools.tidy(func_ir)
    return func_ir


@register_pass(mutates_CFG=True, analysis_only=False)
class _Typing(typed_passes.NopythonTypeInference):
    _name = "blastodds_typing"

    def run_pass(self, state: Any) -> bool:
        try:
            super().run_pass(state)
        except Uncompilable as error:
            error.place = error.place or _place_of(error)
            raise
        state.metadata["summary"] = Audit(state).summary
        return True


def _place_of(error: Exception) -> tuple[str, int] | None:
    """The line that was being typed. Numba notes it only on errors of its own."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    constraint = next((frame.f_locals["constraint"] for frame in frames if "constraint" in frame.f_locals), None)
    return constraint and ir_tools.place_of(constraint)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "blastodds_lowering"
    lowering_class = Lower


_REPLACED = {typed_passes.NopythonTypeInference: _Typing, typed_passes.NativeLowering: _Lowering}
# `_rewritten` has done the work of these.
_LEFT_OUT = untyped_passes.IRProcessing, untyped_passes.WithLifting, untyped_passes.InlineClosureLikes


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.passes = [(_REPLACED.get(step, step), name) for step, name in passes.passes if step not in _LEFT_OUT]
        passes.finalize()
        return [passes]


class Unoptimised(codegen.JITCodeLibrary):
    """A library that only links."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout  # noqa: SLF001

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


# Enough for a rule's steps to share their helpers. Without a limit, each edit of a rule would leave its IR behind.
_compiled: LRUCache[tuple[object, tuple[Any, ...], int], Any] = LRUCache(256)
_under_way: dict[FunctionType, int] = {}  # the functions being compiled, the innermost last, each with its room


def compiled(function: Any, kinds: Sequence[Any], room: int | None = None) -> Any:
    """Numba's result for this function, as it and its helpers stand now, with arguments of these types.

    `room` is how many items a list on the stack may have, or 0 for lists on the heap. A helper has its caller's.
    """
    room = next(reversed(_under_way.values()), 0) if room is None else room
    key = function if is_engines(function) else reach(function).fingerprint, tuple(kinds), room
    if key not in _compiled:
        _compiled[key] = _compile(function, *key[1:])
    return _compiled[key]


def _compile(function: FunctionType, kinds: tuple[Any, ...], room: int) -> Any:
    code = function.__code__
    place = code.co_filename, code.co_firstlineno
    if function in _under_way:
        raise Uncompilable(f"{function.__name__} calls itself. Write it as a loop.", place)
    if facts_of(code).catches:
        raise Uncompilable("It uses `try` or `with`. Test first, with `if`.", place)
    if facts_of(code).imports:
        raise Uncompilable("It imports something. Move the import to the top of the file.", place)
    if code.co_flags & inspect.CO_GENERATOR:
        raise Uncompilable(f"{function.__name__} uses `yield`. Return a list.", place)
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.nrt = True
    flags.forceinline = function.__globals__ is not vars(fire_kernel)  # so big that it would only slow compiling
    # The engine's arithmetic wraps, and only NUMBA_BOUNDSCHECK checks its indices.
    flags.boundscheck = not is_engines(function) or function.__globals__ is vars(stand_ins)
    target = short_list_context(room) if room else cpu_target.target_context
    pipeline = _Pipeline(cpu_target.typing_context, target, Unoptimised(function.__name__), kinds, None, flags, {})
    _under_way[function] = room
    setting, config.BOUNDSCHECK = config.BOUNDSCHECK, config.BOUNDSCHECK or None  # 0 would turn a step's checks off
    try:
        return pipeline.compile_ir(_rewritten(function, is_checked=flags.boundscheck))
    except Uncompilable as error:
        if is_engines(function):
            error.place = None  # the designer's line that called it will be named
        raise
    except errors.NumbaError as error:
        if is_engines(function):
            raise
        raise _in_plain_words(error, place) from error
    finally:
        del _under_way[function]
        config.BOUNDSCHECK = setting


def _in_plain_words(error: Any, start: tuple[str, int]) -> Uncompilable:
    loc = error.loc
    place = (loc.filename, loc.line) if loc and loc.filename == start[0] and loc.line else start
    if isinstance(error, errors.TypingError):
        return Uncompilable(
            "It mixes kinds of value in a way that a kernel cannot. Each variable and each list must keep to one kind, "
            "and an index must be a whole number.",
            place,
        )
    return Uncompilable(NUMBA_LACKS, place)
