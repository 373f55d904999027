"""What a step reads from outside itself, fixed as it is now. The fingerprint sees any later edit."""

import builtins
import math
import operator
from collections.abc import Iterable
from enum import Enum, IntEnum
from fractions import Fraction
from inspect import getattr_static
from types import MemberDescriptorType, ModuleType
from typing import Any

import numpy as np
from numba.core import ir, types
from numba.extending import typeof_impl

from blastodds.kernels.backends.native.jit import list_methods
from blastodds.kernels.backends.native.jit.frontend import stand_ins
from blastodds.kernels.backends.native.jit.frontend.ir_tools import (
    Sources,
    Writer,
    assignments,
    cannot,
    editing,
    is_among,
    is_expr,
)
from blastodds.kernels.backends.native.uncompilable import Missing
from blastodds.kernels.model.bytecode.walk import is_designers, is_helper, unjitted

# What Numba is trusted with. Anything else that is not a plain Python function sends the step to Python.
_BUILTINS = abs, bool, divmod, enumerate, float, int, len, list, max, min, range, round, set, slice, sorted, zip
_NUMPY = np.arange, np.array, np.clip, np.full, np.max, np.min, np.ones, np.sort, np.sum, np.where, np.zeros
_STAND_INS: dict[Any, Any] = {sum: stand_ins.sum_of, any: stand_ins.any_of, all: stand_ins.all_of, pow: stand_ins.power}
_STAND_INS |= {reversed: stand_ins.reversed_list}
_OF_ONE_LIST = {max: stand_ins.max_of, min: stand_ins.min_of}
_METHODS = {"count": stand_ins.count, "index": stand_ins.index}
_ABSENT = object()


class FrozenList(tuple[Any, ...]):
    """A list in Python, and a tuple in a kernel."""


@typeof_impl.register(FrozenList)
def _type_of_list(items: FrozenList, context: Any) -> Any:
    return typeof_impl(tuple(items), context)


class Rounded(float):
    """A Fraction in Python, and a decimal in a kernel."""


def frozen(value: Any) -> Any:
    """What a constant is in a kernel."""
    if isinstance(value, IntEnum):
        return int(value)
    if type(value) in (tuple, list, FrozenList):
        return (tuple if type(value) is tuple else FrozenList)(frozen(item) for item in value)
    if isinstance(value, tuple) and type(value).__init__ is object.__init__:  # a namedtuple
        return tuple.__new__(type(value), (frozen(item) for item in value))
    return Rounded(value) if isinstance(value, Fraction) else unjitted(value)


def _is_namespace(value: object) -> bool:
    is_own = is_designers(type(value).__module__) and not isinstance(value, tuple | Enum)
    return isinstance(value, ModuleType | type | IntEnum) or is_own


def read_attributes(func_ir: Any) -> None:
    """Put its value in place of each `module.name`, `Class.name` and `object.name`."""
    sources, changed = Sources(func_ir), True
    while changed:
        changed = False
        for assign in assignments(func_ir):
            value = assign.value
            if isinstance(value, ir.Global | ir.FreeVar) and value.value is ir.UNDEFINED:
                known = (*func_ir.func_id.func.__globals__, *func_ir.func_id.code.co_varnames, *vars(builtins))
                raise cannot("", assign, missing=Missing("", value.name, known))
            if is_expr(value, "getattr") and _is_namespace(owner := sources.constant(value.value)):
                assign.value, changed = ir.Global(value.attr, _attribute(owner, value.attr, assign), assign.loc), True


def _attribute(owner: Any, name: str, where: Any) -> Any:
    is_plain = isinstance(owner, ModuleType | type | Enum)
    found = getattr(owner, name, _ABSENT) if is_plain else getattr_static(owner, name, _ABSENT)
    if found is _ABSENT and getattr_static(owner, "__getattr__", None) and not is_plain:
        raise cannot(f'It reads "{name}" from an object that works its attributes out.', where)
    if found is _ABSENT:
        called = owner.__name__ if isinstance(owner, ModuleType | type) else type(owner).__name__
        raise cannot("", where, missing=Missing(called, name, tuple(dir(owner))))
    if isinstance(found, MemberDescriptorType) and not is_plain:
        return getattr(owner, name, None)
    if not is_plain and getattr_static(type(found), "__get__", None):
        raise cannot(f'It uses "{name}", a method or property of an object. Make that a plain function.', where)
    return found


def replace_sorts(func_ir: Any) -> None:
    """Call our own sort for `sorted` and `.sort`, in the engine's functions too."""
    sources = Sources(func_ir)
    for assign, new in editing(func_ir.blocks.values(), "call"):
        if dict((call := assign.value).kws).keys() <= {"reverse"} and not call.vararg:
            if sources.constant(call.func) is sorted and len(call.args) == 1:
                call.func, call.args = new.function(stand_ins.sorted_list), [_uniform(new, sources, call.args[0])]
            elif sources.method(call) == "sort" and not call.args:
                call.func, call.args = new.function(list_methods.sort), [sources.unbind(call)]


def replace_builtins(func_ir: Any) -> None:
    """Call stand-ins where Numba's own function is missing, or means something else."""
    sources = Sources(func_ir)
    for assign, new in editing(func_ir.blocks.values(), "unary", "binop", "getitem", "getiter", "call"):
        match (value := assign.value).op:
            case "unary" if value.fn is operator.invert:  # to Numba ~True is False, and to Python -2
                assign.value = new.binop(operator.sub, new.temp(-1), value.value)
            case "binop" if value.fn is operator.contains and not sources.call(value.lhs, range):
                if isinstance(items := sources.constant(value.lhs), set | frozenset | dict | range):
                    value.lhs = new.outside("items", _widened(sorted(items, key=repr)))
                assign.value = new.calling(stand_ins.contains, value.lhs, value.rhs)
            case "getitem" if type(table := sources.constant(value.value)) is dict:
                assign.value = new.calling(stand_ins.look_up, *_columns(new, table), value.index)
            case "getitem" if sources.constant(value.index, _ABSENT) is not _ABSENT:
                pass  # a fixed place can be read from items of any types
            case "getitem" | "getiter":
                value.value = _uniform(new, sources, value.value)
            case "call":
                _replace_call(new, assign, sources)


def _replace_call(new: Writer, assign: Any, sources: Sources) -> None:
    call = assign.value
    function = sources.constant(call.func)
    if call.vararg and function in (round, pow):
        raise cannot("It unpacks arguments with a star.", assign)
    if function is round and len(call.args) + len(call.kws) > 1:
        raise cannot(
            "It rounds to a decimal place, which a kernel does differently. Use whole tenths, as in round(10 * x).",
            assign,
        )
    if function is zip and [sources.constant(value) for _, value in call.kws] == [False]:
        call.kws = ()  # strict=False
    if "key" in dict(call.kws) and not is_helper(function):
        raise cannot("It uses key= other than to sort, or in min or max of one list. Write a loop.", assign)
    if is_among(function, math.hypot, math.dist) and len(call.args) == 2:
        call.func = new.function(stand_ins.hypot if function is math.hypot else stand_ins.dist)
    elif is_among(function, *_STAND_INS, *_OF_ONE_LIST, list, enumerate, zip):
        call.args = [_uniform(new, sources, argument) for argument in call.args]
        stand_in = _STAND_INS.get(function) or (_OF_ONE_LIST.get(function) if len(call.args) == 1 else None)
        call.func = new.function(stand_in) if stand_in else call.func
    elif (name := sources.method(call)) and not call.kws and not call.vararg:
        table = sources.constant(sources[call.func].value)
        if name in _METHODS and len(call.args) == 1:
            assign.value = new.calling(_METHODS[name], _uniform(new, sources, sources.unbind(call)), *call.args)
        elif name in ("keys", "values", "items") and type(table) is dict and not call.args:
            sources.unbind(call)
            assign.value = ir.Global("items", FrozenList(_widened(getattr(table, name)())), assign.loc)
        elif name == "get" and type(table) is dict:
            sources.unbind(call)
            assign.value = new.calling(stand_ins.look_up_or, *_columns(new, table), *call.args)


def _columns(new: Writer, table: dict[Any, Any]) -> list[Any]:
    return [new.outside("items", _widened(column)) for column in (table, table.values())]


def _uniform(new: Writer, sources: Sources, variable: Any) -> Any:
    """A kernel can loop over a constant list, or index it by a roll, only if its items are all of one type."""
    if type(items := sources.constant(variable)) in (range, dict):
        items = tuple(items)
    if type(items) not in (list, tuple):
        return variable
    return new.outside("items", type(frozen(items))(_widened(items)))


def _widened(items: Iterable[Any]) -> tuple[Any, ...]:
    """Flags among whole numbers as whole numbers, and either among decimals as decimals. Rows go column by column."""
    cells = [frozen(item) for item in items]
    if cells and all(type(row) in (tuple, FrozenList) and len(row) == len(cells[0]) > 0 for row in cells):
        if all(type(row) is FrozenList for row in cells):
            flat, width = _widened(cell for row in cells for cell in row), len(cells[0])
            return tuple(FrozenList(flat[start : start + width]) for start in range(0, len(flat), width))
        rows = zip(*map(_widened, zip(*cells, strict=True)), strict=True)
        return tuple(type(old)(row) for old, row in zip(cells, rows, strict=True))
    kinds = {type(cell) for cell in cells}
    if len(kinds) < 2 or not kinds <= {bool, int, float, Rounded}:
        return tuple(cells)
    widest = next(kind for kind in (Rounded, float, int) if kind in kinds)
    return tuple(map(widest, cells))


def check_constant(name: str, value: Any, where: Any) -> None:
    """Raise unless a kernel holds this frozen value faithfully."""
    if isinstance(value, tuple):
        for item in value:
            check_constant(name, item, where)
    elif value is print:
        raise cannot("It prints.", where)
    elif isinstance(value, dict | set | frozenset):
        kind, uses = ("dict", "to look a key up") if isinstance(value, dict) else ("set", "after `in`")
        raise cannot(f'It uses the {kind} "{name}" other than {uses}.', where)
    elif not _is_trusted(value):
        what = "calls" if callable(value) else "hands on" if isinstance(value, ModuleType) else "uses the object"
        raise cannot(f'It {what} "{name}", which a kernel cannot do as Python does.', where)


def _is_trusted(value: Any) -> bool:
    if type(value) in (type(None), bool, int, float, Rounded, str, slice, np.ndarray) or is_helper(value):
        return True
    if isinstance(value, np.number | np.bool_ | np.ufunc | Enum | types.Type):
        return True
    is_math = getattr(value, "__self__", None) is math
    return is_math or is_among(value, *_BUILTINS, *_NUMPY, np.int64, np.float64, np.bool_)
