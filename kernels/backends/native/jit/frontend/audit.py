"""After types are known: refuse any line, however seldom it runs, whose meaning in a kernel is not Python's.

Most differences show in the types alone. Three do not, since a kernel holds a Fraction as a decimal, a constant list as
a tuple, and NumPy's flags as Python's. Such values are marked, and the marks are followed through the function and its
helpers to any line where the difference would tell.
"""

import inspect
import operator
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from math import ceil, floor, fmod, trunc
from typing import Any

import numpy as np
from numba.core import ir, types

from blastodds.kernels.backends.native.jit.frontend import stand_ins
from blastodds.kernels.backends.native.jit.frontend.constants import FrozenList, Rounded, frozen
from blastodds.kernels.backends.native.jit.frontend.ir_tools import (
    COMPARING,
    Sources,
    cannot,
    is_among,
    is_expr,
    place_of,
    read_by,
)
from blastodds.kernels.backends.native.jit.helper_types import HelperType
from blastodds.kernels.backends.native.jit.numba_types import ListType, RecordType
from blastodds.kernels.backends.native.uncompilable import ROUNDS_A_FRACTION, Fractions, Place, Uncompilable
from blastodds.kernels.dice.stream import Dice


class Difference(Enum):
    FRACTION = ROUNDS_A_FRACTION
    LIST = "It compares or extends a list that a kernel holds as a tuple. Work with its items one by one."
    NUMPY = "It does arithmetic on NumPy's True and False, which do not add up as Python's do. Wrap them in int()."


# A mark is a difference and where the value came from: an argument by its place, a field by its name, or a constant.
Mark = tuple[Difference, int | str | None]

_DIVIDING = {operator.floordiv, operator.ifloordiv, operator.mod, operator.imod}
_LOGICAL = {operator.and_, operator.iand, operator.or_, operator.ior, operator.xor, operator.ixor, operator.not_}
_ROUNDING = int, round, floor, ceil, trunc, divmod, fmod
_ARRAY_PARTS = {"max", "min", "shape", "size", "sort", "sum"}
_SET_PARTS = {"add", "discard"}
_SEQUENCES = types.BaseTuple, types.List, ListType
_SET_ORDER = "It depends on the order of a set, which differs in a kernel. Use sorted(), or a list."


@dataclass
class Summary:
    """What a function does with marks that it cannot judge alone."""

    returned: set[Mark] = field(default_factory=set)
    tells: dict[Mark, Place] = field(default_factory=dict)  # where the difference would tell
    stored: dict[tuple[str, Mark], Place] = field(default_factory=dict)  # fractions put in a field of the state

    def fractions(self) -> Fractions:
        """Of a step: which fields it rounds or compares, and which it stores a decimal from."""
        tells, stored = self.tells.items(), self.stored.items()
        return Fractions(
            {name: place for (how, name), place in tells if how is Difference.FRACTION and isinstance(name, str)},
            [(target, name or "", place) for (target, (_, name)), place in stored if not isinstance(name, int)],
        )


def marks_of(value: Any) -> set[Mark]:
    if isinstance(value, tuple):
        own: set[Mark] = {(Difference.LIST, None)} if isinstance(value, FrozenList) else set()
        return own.union(*map(marks_of, value))
    if isinstance(value, Rounded):
        return {(Difference.FRACTION, None)}
    is_numpy = (type(value).__module__ if not callable(value) else getattr(value, "__module__", "")) == "numpy"
    return {(Difference.NUMPY, None)} if is_numpy or isinstance(value, np.ufunc) else set()


def _only(difference: Difference, marks: set[Mark]) -> set[Mark]:
    return {mark for mark in marks if mark[0] is difference}


def _leaves(kind: Any) -> Iterator[Any]:
    """A type, and the types inside it."""
    yield kind
    if isinstance(kind, types.BaseTuple):
        inner = set(kind.types)
    elif isinstance(kind, types.Optional):
        inner = {kind.type}
    else:
        inner = {kind.dtype} if isinstance(kind, types.List | types.Set | types.Array) else set()
    for one in inner:
        yield from _leaves(one)


def _bare(kind: Any) -> Any:
    return types.unliteral(kind.type if isinstance(kind, types.Optional) else kind)


def _narrows(given: Any, wanted: Any) -> bool:
    """Whether Numba would cut a value down to fit, as it does to store 1.5 in a list of whole numbers."""
    given, wanted = _bare(given), _bare(wanted)
    if isinstance(given, types.BaseTuple) and isinstance(wanted, types.BaseTuple):
        return any(map(_narrows, given.types, wanted.types))
    order = [types.Boolean, types.Integer, types.Float]
    ranks = [next((rank for rank, one in enumerate(order) if isinstance(kind, one)), None) for kind in (given, wanted)]
    return ranks[0] is not None and ranks[1] is not None and ranks[0] > ranks[1]


class Audit:
    """In the engine's own functions, which have no bounds checks, marks are followed but no line is refused."""

    def __init__(self, state: Any) -> None:
        self._types, self._calls, self._sources = state.typemap, state.calltypes, Sources(state.func_ir)
        self._takes_sets = state.func_id.func in stand_ins.ORDER_BLIND
        parameters = inspect.signature(state.func_id.func, follow_wrapped=False).parameters.values()
        self._defaults = [None if p.default is p.empty else frozen(p.default) for p in parameters]
        self._marks: dict[str, set[Mark]] = defaultdict(set)
        self.summary = Summary()
        statements = [statement for block in state.func_ir.blocks.values() for statement in block.body]
        self._changed = True
        while self._changed:
            self._changed = False
            for statement in statements:
                self._follow(statement)
        for statement in statements if state.flags.boundscheck else ():
            self._judge(statement)

    def _type(self, variable: Any) -> Any:
        return self._types.get(variable.name)

    def _of(self, *variables: Any) -> set[Mark]:
        return set[Mark]().union(*(self._marks[variable.name] for variable in variables))

    def _mark(self, variable: Any, marks: set[Mark]) -> None:
        kind = _bare(self._type(variable))
        if isinstance(kind, types.Number | types.Boolean):
            kept = Difference.NUMPY, Difference.FRACTION if isinstance(kind, types.Float) else None
            marks = {mark for mark in marks if mark[0] in kept}
        if not marks <= self._marks[variable.name]:
            self._marks[variable.name] |= marks
            self._changed = True

    def _follow(self, statement: Any) -> None:
        if isinstance(statement, ir.Return):
            self.summary.returned |= self._of(statement.value)
        elif isinstance(statement, ir.SetItem | ir.StaticSetItem) and self._are(types.List, statement.target):
            self._mark(statement.target, self._of(statement.value))
        elif isinstance(statement, ir.Assign):
            self._mark(statement.target, self._made(statement))
            value = statement.value
            is_alias = isinstance(value, ir.Var) or is_expr(value, "phi", "getattr")
            if is_alias and isinstance(self._type(statement.target), types.List | types.BoundFunction):
                for variable in read_by(statement):  # what is put in a list by one name is there by the other
                    self._mark(variable, self._of(statement.target))

    def _made(self, assign: Any) -> set[Mark]:
        value = assign.value
        if isinstance(value, ir.Arg):
            return {(difference, value.index) for difference in Difference} | marks_of(self._defaults[value.index])
        if isinstance(value, ir.Global | ir.FreeVar | ir.Const):
            return marks_of(value.value)
        marks = self._of(*read_by(assign))
        if is_expr(value, "getattr") and isinstance(owner := _bare(self._type(value.value)), RecordType):
            is_table = owner.layout.methods is not None  # its results are known by the name of the table
            return {(Difference.FRACTION, value.attr), *(_only(Difference.FRACTION, marks) if is_table else ())}
        if is_expr(value, "getitem", "static_getitem"):
            is_slice = isinstance(self._type(value.value), ListType) and self._are(types.List, assign.target)
            return self._of(value.value) | ({(Difference.LIST, None)} if is_slice else set())
        if not is_expr(value, "call"):
            return marks
        if isinstance(callee := self._type(value.func), HelperType):
            return {mark for theirs in self._summary_of(value).returned for mark in self._passed(theirs, value, callee)}
        if isinstance(callee, types.BoundFunction):
            self._mark(value.func, marks)
        return set() if is_among(self._sources.constant(value.func), int, bool, len, range) else marks

    def _summary_of(self, call: Any) -> Summary:
        summary: Summary = self._type(call.func).result(self._calls[call].args).metadata["summary"]
        return summary

    def _passed(self, mark: Mark, call: Any, callee: HelperType) -> set[Mark]:
        """A helper's mark, as its caller knows it."""
        difference, origin = mark
        if not isinstance(origin, int):
            return {mark}
        given = [call.func] * len(callee.bound) + list(call.args)
        name = callee.function.__code__.co_varnames[origin]
        variable = given[origin] if origin < len(given) else dict(call.kws).get(name, call.vararg)
        return _only(difference, self._of(variable)) if variable else set()

    def _tells(self, difference: Difference, where: Any, *variables: Any) -> None:
        self._note(_only(difference, self._of(*variables)), place_of(where))

    def _note(self, marks: set[Mark], place: Place) -> None:
        for mark in marks:
            if mark[1] is None:
                raise Uncompilable(mark[0].value, place)
            self.summary.tells.setdefault(mark, place)

    def _store(self, name: str, marks: set[Mark], place: Place) -> None:
        for mark in _only(Difference.FRACTION, marks):
            self.summary.stored.setdefault((name, mark), place)

    def _judge(self, statement: Any) -> None:
        place = place_of(statement)
        if isinstance(statement, ir.SetAttr):
            self._store(statement.attr, self._of(statement.value), place)
        elif isinstance(statement, ir.SetItem | ir.StaticSetItem):
            if isinstance(self._type(statement.target), ListType):
                for _, name in self._of(statement.target):
                    self._store(name if isinstance(name, str) else "", self._of(statement.value), place)
            given = self._type(statement.value)
            if isinstance(target := self._type(statement.target), types.List) and isinstance(given, types.List):
                self._judge_casts(statement, [given.dtype], [target.dtype])  # into a slice
            self._judge_casts(statement, [given], self._calls[statement].args[2:])
        elif isinstance(statement, ir.Assign):
            self._judge_type(statement)
            self._judge_expression(statement.value)

    def _judge_expression(self, value: Any) -> None:
        match value.op if isinstance(value, ir.Expr) else None:
            case "binop" | "inplace_binop":
                self._judge_operator(value)
            case "unary" if value.fn not in _LOGICAL and self._are(types.Boolean, value.value):
                self._tells(Difference.NUMPY, value, value.value)
            case "call":
                self._judge_call(value)
            case "getiter" | "exhaust_iter" if self._are(types.UnicodeType, value.value):
                raise cannot("It looks inside a piece of text. Use a bo.Choice for words.", value)
            case "getiter" | "exhaust_iter" if self._are(types.Set, value.value) and not self._takes_sets:
                raise cannot(_SET_ORDER, value)
            case "getattr" if self._are(types.Set, value.value) and value.attr not in _SET_PARTS:
                raise cannot(_SET_ORDER, value)
            case "getattr" if self._are(types.Array, value.value) and value.attr not in _ARRAY_PARTS:
                raise cannot(
                    f'It uses "{value.attr}" of a NumPy array, which a kernel may not do as NumPy does.', value
                )

    def _are(self, kind: Any, *variables: Any) -> bool:
        return all(isinstance(_bare(self._type(variable)), kind) for variable in variables)

    def _judge_type(self, assign: Any) -> None:
        for kind in _leaves(self._type(assign.target)):
            if isinstance(kind, types.Number) and types.unliteral(kind) not in (types.int64, types.float64):
                raise cannot(
                    f"It uses a number of the type {types.unliteral(kind)}, whose arithmetic differs in a kernel. "
                    "Use plain whole numbers, of under 64 bits, and decimals.",
                    assign,
                )
            if isinstance(kind, types.DictType | types.LiteralStrKeyDict):
                raise cannot("It builds a dict. Use a list, or define the dict outside the step.", assign)
            if isinstance(kind, types.LiteralList):
                raise cannot("It builds a list of different kinds of thing. Use a tuple.", assign)

    def _judge_casts(self, where: Any, given: Sequence[Any], wanted: Sequence[Any]) -> None:
        if any(map(_narrows, given, wanted)):
            raise cannot(
                "It puts a decimal where a kernel keeps whole numbers, or a count where it keeps True and False. "
                "If that is a list, start it with the wider kind, as in [0.0, 0.0] or [0, 0].",
                where,
            )

    def _judge_operator(self, expr: Any) -> None:
        sides = expr.lhs, expr.rhs
        if expr.fn in (operator.is_, operator.is_not):
            is_optional = any(isinstance(self._type(side), types.Optional) for side in sides)
            if self._are(types.Boolean, *sides) and not is_optional:
                self._tells(Difference.NUMPY, expr, *sides)
            elif not any(self._are(types.NoneType, side) for side in sides) and not self._are(types.EnumMember, *sides):
                raise cannot("It compares with `is`, and a kernel keeps only values. Write == or !=.", expr)
        elif any(self._are(types.Set, side) for side in sides):
            raise cannot(_SET_ORDER, expr)
        elif any(self._are(_SEQUENCES, side) for side in sides):
            self._judge_sequences(expr)
        elif expr.fn in COMPARING or expr.fn in _DIVIDING:
            for side, other in sides, sides[::-1]:
                if expr.fn in _DIVIDING or not self._compares_alike(side, other):
                    self._tells(Difference.FRACTION, expr, side)
        if self._are(types.Boolean | types.Array, *sides) and expr.fn not in _LOGICAL | COMPARING:
            self._tells(Difference.NUMPY, expr, *(side for side in sides if self._are(types.Boolean, side)))

    def _compares_alike(self, side: Any, other: Any) -> bool:
        """A Fraction as it was given orders with whole numbers as its decimal does. A draw never ties with it."""
        callee = self._type(drawn.func) if is_expr(drawn := self._sources[other], "call") else None
        if isinstance(callee, HelperType) and callee.function is Dice.uniform:
            return True
        source = self._sources[side]
        is_as_given = isinstance(source, ir.Arg | ir.Global) or is_expr(source, "getattr")
        return is_as_given and self._are(types.Integer, other)

    def _judge_sequences(self, expr: Any) -> None:
        sides = expr.lhs, expr.rhs
        if expr.fn in COMPARING:
            self._tells(Difference.FRACTION, expr, *sides)
        if expr.fn in COMPARING or expr.op == "inplace_binop":
            self._tells(Difference.LIST, expr, *(sides if expr.fn in COMPARING else sides[:1]))
        if self._are(types.List, *sides) and expr.fn not in COMPARING:
            result = self._calls[expr].return_type.dtype
            self._judge_casts(expr, [_bare(self._type(side)).dtype for side in sides], [result, result])

    def _judge_call(self, call: Any) -> None:
        callee, function = self._type(call.func), self._sources.constant(call.func)
        if isinstance(callee, HelperType):
            theirs = self._summary_of(call)
            for mark, place in theirs.tells.items():
                self._note(self._passed(mark, call, callee), place if callee.is_designers else place_of(call))
            for (name, mark), place in theirs.stored.items():
                self._store(name, self._passed(mark, call, callee), place)
            return
        if is_among(function, *_ROUNDING):
            self._tells(Difference.FRACTION, call, *call.args)
        if any(self._are(types.Set, argument) for argument in call.args) and not is_among(function, len, sorted, bool):
            raise cannot(_SET_ORDER, call)
        if isinstance(callee, types.BoundFunction) and isinstance(callee.this, types.List | types.Set):
            method, item = self._sources.method(call), self._type(call.args[-1]) if call.args else None
            if method == "extend":
                item = item.iterator_type.yield_type  # type: ignore[union-attr]
            if method != "pop":
                self._judge_casts(call, [item], [callee.this.dtype])
        self._judge_casts(call, [self._type(argument) for argument in call.args], self._calls[call].args)
