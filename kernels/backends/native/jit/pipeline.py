"""Numba's pipeline, changed so that a plain Python step means in a kernel what it means in Python, or is not compiled.

Nothing is optimised or turned into machine code until the step stands in its loop, which halves the wait.
"""

import inspect
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from types import FunctionType
from typing import Any

from cachetools import LRUCache
from numba.core import codegen, compiler, errors, ir, typed_passes, types, untyped_passes
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.registry import cpu_target

from blastodds.kernels.backends.native.jit.frontend import constants, flow, inlining, ir_tools, stand_ins
from blastodds.kernels.backends.native.jit.frontend.audit import Audit, Difference, Summary
from blastodds.kernels.backends.native.jit.frontend.ir_tools import assignments, cannot, is_expr
from blastodds.kernels.backends.native.jit.helper_types import in_kernel, is_engines
from blastodds.kernels.backends.native.jit.lowering import Lower
from blastodds.kernels.backends.native.jit.markers import NeedsHeap
from blastodds.kernels.backends.native.jit.short_lists import short_list_context
from blastodds.kernels.backends.native.uncompilable import Fractions, Uncompilable
from blastodds.kernels.model.bytecode.facts import facts_of
from blastodds.kernels.model.bytecode.reach import reach


class _Pass(FunctionPass):
    def __init__(self) -> None:
        super().__init__()


@register_pass(mutates_CFG=True, analysis_only=False)
class _Translation(_Pass):
    _name = "blastodds_translation"

    def run_pass(self, state: Any) -> bool:
        state.func_ir = ir_tools.translated(state.func_id)
        return True


@register_pass(mutates_CFG=True, analysis_only=False)
class _Rewriting(_Pass):
    _name = "blastodds_rewriting"

    def run_pass(self, state: Any) -> bool:
        func_ir, is_checked = state.func_ir, state.flags.boundscheck
        flow.drop_messages(func_ir)
        inlining.inline(func_ir)
        flow.drop_messages(func_ir)
        constants.read_attributes(func_ir)
        constants.replace_sorts(func_ir)
        if is_checked:
            constants.replace_builtins(func_ir)
            flow.pace_while_loops(func_ir)
        ir_tools.drop_unread(func_ir)
        if is_checked:
            flow.check_unset(func_ir)
        for _, assign in assignments(func_ir):
            if is_expr(value := assign.value, "make_function"):
                raise cannot("It hands on a lambda or an inner function. Define that outside the step.", assign)
            if isinstance(value, ir.Global | ir.FreeVar):
                if is_checked:
                    constants.check_constant(value.name, constants.frozen(value.value), assign)
                assign.value = ir.Global(value.name, in_kernel(value.value), assign.loc)
        ir_tools.put_in_order(func_ir)
        ir_tools.tidy(func_ir)
        return True


@register_pass(mutates_CFG=True, analysis_only=False)
class _Typing(typed_passes.NopythonTypeInference):
    _name = "blastodds_typing"

    def run_pass(self, state: Any) -> bool:
        function = state.func_id.func
        try:
            super().run_pass(state)
        except Uncompilable as error:
            error.place = error.place or _place_of(error)
            raise
        parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
        defaults = [None if p.default is p.empty else constants.frozen(p.default) for p in parameters]
        takes_sets = function in stand_ins.ORDER_BLIND
        state.metadata["summary"] = Audit(
            state, defaults, judging=state.flags.boundscheck, takes_sets=takes_sets
        ).summary
        return True


def _place_of(error: Exception) -> tuple[str, int] | None:
    """The line that was being typed. Numba notes it only on errors of its own."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    constraint = next((frame.f_locals["constraint"] for frame in frames if "constraint" in frame.f_locals), None)
    return constraint and (constraint.loc.filename, constraint.loc.line)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "blastodds_lowering"
    lowering_class = Lower


_REPLACED = {
    untyped_passes.TranslateByteCode: _Translation,
    untyped_passes.InlineClosureLikes: _Rewriting,
    typed_passes.NopythonTypeInference: _Typing,
    typed_passes.NativeLowering: _Lowering,
}


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.passes = [(_REPLACED.get(step, step), name) for step, name in passes.passes]
        passes.finalize()
        return [passes]


class _Unoptimised(codegen.JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout  # noqa: SLF001

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


_BIG = "blastodds.kernels.backends.native.fire.kernel"  # too big to inline: that would only slow compiling
# Enough for a rule's steps to share their helpers. Without a limit, each edit of a rule would leave its IR behind.
_compiled: LRUCache[tuple[object, tuple[Any, ...], int], Any] = LRUCache(256)
_under_way: set[FunctionType] = set()
_room = ContextVar("room", default=0)


@contextmanager
def lists_on_stack(room: int) -> Iterator[None]:
    """Say how many items a list may have in the functions that are compiled meanwhile. With 0, it is on the heap."""
    token = _room.set(room)
    try:
        yield
    finally:
        _room.reset(token)


def compiled(function: FunctionType, kinds: Sequence[Any]) -> Any:
    """Numba's result for this function, as it and its helpers stand now, with arguments of these types."""
    key = function if is_engines(function) else reach(function).fingerprint, tuple(kinds), _room.get()
    if key not in _compiled:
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
        flags.forceinline = function.__module__ != _BIG
        # The engine's arithmetic wraps, and only NUMBA_BOUNDSCHECK checks its indices.
        flags.boundscheck = not is_engines(function) or function.__module__ == stand_ins.__name__
        library = _Unoptimised(cpu_target.target_context.codegen(), function.__name__)
        _under_way.add(function)
        try:
            contexts = cpu_target.typing_context, short_list_context(key[2]) if key[2] else cpu_target.target_context
            _compiled[key] = compiler.compile_extra(*contexts, function, key[1], None, flags, {}, library, _Pipeline)
        except Uncompilable as error:
            if is_engines(function):
                error.place = None  # the designer's line that called it will be named
            raise
        except errors.NumbaError as error:
            if is_engines(function):
                raise
            raise _in_plain_words(error, place) from error
        finally:
            _under_way.discard(function)
    return _compiled[key]


def _in_plain_words(error: Any, start: tuple[str, int]) -> Uncompilable:
    loc = error.loc
    place = (loc.filename, loc.line) if loc and loc.filename == start[0] and loc.line else start
    if isinstance(error, errors.TypingError):
        return Uncompilable(
            "It mixes kinds of value in a way that a kernel cannot. Each variable and each list must keep to one kind, "
            "and an index must be a whole number.",
            place,
        )
    return Uncompilable("It uses a part of Python that Numba lacks.", place)


def use_of_fractions(function: FunctionType) -> Fractions:
    """Which fields a step that has been compiled rounds or compares, and which it stores a decimal from."""
    fingerprint = reach(function).fingerprint
    summaries: list[Summary] = [one.metadata["summary"] for (of, *_), one in _compiled.items() if of == fingerprint]
    return Fractions(
        {
            name: place
            for one in summaries
            for (how, name), place in one.tells.items()
            if how is Difference.FRACTION and isinstance(name, str)
        },
        [
            (field, name or "", place)
            for one in summaries
            for (field, (_, name)), place in one.stored.items()
            if not isinstance(name, int)
        ],
    )


def attempt(
    context: Any, builder: Any, function: FunctionType, kinds: Sequence[Any], values: Any
) -> tuple[Any, Any, Any]:
    """Call a function, and give its status, its result and the result's type."""
    for parameter in list(inspect.signature(function, follow_wrapped=False).parameters.values())[len(kinds) :]:
        default = in_kernel(parameter.default)
        kinds = [*kinds, cpu_target.typing_context.resolve_value_type(default)]
        values = [*values, context.get_constant_generic(builder, kinds[-1], default)]
    result = compiled(function, kinds)
    if (room := _room.get()) and short_list_context(room).holds(
        (*kinds, result.signature.return_type), types.UnicodeType
    ):
        raise NeedsHeap  # the caller has Numba's own text
    context.add_linking_libs([result.library])
    return *context.call_internal_no_propagate(
        builder, result.fndesc, result.signature, values
    ), result.signature.return_type


def call(context: Any, builder: Any, function: FunctionType, kinds: Sequence[Any], values: Any) -> Any:
    """Call a function, and pass on any fault."""
    result = compiled(function, kinds)
    context.add_linking_libs([result.library])
    return context.call_internal(builder, result.fndesc, result.signature, values)
