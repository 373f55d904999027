"""Proves, from the steps' source and the numbers, that a field keeps its starting value whatever the dice do.

A simulation cannot tell "never" from "not yet seen". This can, for a field whose every assignment either changes
nothing or stands under a test that these numbers rule out, as harm to friends does when every figure is an enemy.
It is constant propagation over sets of possible values. Whatever it cannot follow proves nothing.
"""

import ast
import linecache
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import lru_cache
from itertools import product
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from blastodds.kernels.model.expressions import COMPARISONS, parsing
from blastodds.kernels.model.numbers import Row
from blastodds.kernels.model.plan_nodes import Call, Planned, walk
from blastodds.kernels.plan import Plan

Possible = list[Any] | None  # every value that an expression may have, or None if that is not known
Guards = tuple[tuple[ast.expr, bool], ...]  # the tests on the way to a statement, and how each must come out
_STATE = object()
_DEEPEST = 8  # helpers within helpers


class Source(NamedTuple):
    """The places in one function at which the state can change."""

    stores: list[tuple[str, ast.expr | None, bool, Guards]]  # the attribute, its value, and whether that is only added
    calls: list[tuple[ast.Call, Guards]]
    rebound: frozenset[str]  # names that are assigned in it
    escaping: frozenset[str]  # names that are used other than as `name.field` or `helper(name)`
    attributes: frozenset[tuple[str, str]]  # each `name.field`


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


@lru_cache(maxsize=64)
def _parsed(text: str) -> tuple[dict[int, ast.FunctionDef], list[CodeType]]:
    """A file's functions by their first lines, and what they compile to."""
    try:
        with parsing:
            tree = ast.parse(text)
        codes = list(_codes(compile(tree, "", "exec", dont_inherit=True)))
    except SyntaxError:
        return {}, []
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    return {(node.decorator_list[0] if node.decorator_list else node).lineno: node for node in functions}, codes


@lru_cache(maxsize=1024)
def _source(code: CodeType, file: str) -> Source | None:
    """None if there is no source, or the file has been edited since the function was made."""
    functions, codes = _parsed("".join(linecache.getlines(file)))
    if code not in codes or code.co_firstlineno not in functions:
        return None
    nodes = [node for line in functions[code.co_firstlineno].body for node in ast.walk(line)]
    if any(isinstance(node, ast.FunctionDef | ast.Lambda | ast.Match | ast.Import | ast.ImportFrom) for node in nodes):
        return None
    names = [node for node in nodes if isinstance(node, ast.Name)]
    dotted = [(node.value, node.attr) for node in nodes if isinstance(node, ast.Attribute)]
    followed = {owner for owner, _ in dotted}.union(*(node.args for node in nodes if isinstance(node, ast.Call)))
    found = Source(
        [],
        [],
        frozenset(name.id for name in names if not isinstance(name.ctx, ast.Load)),
        frozenset(name.id for name in names if name not in followed),
        frozenset((owner.id, field) for owner, field in dotted if isinstance(owner, ast.Name)),
    )
    _note_all(functions[code.co_firstlineno].body, (), found)
    return found


def _note_all(body: Sequence[ast.AST], guards: Guards, found: Source) -> None:
    for node in body:
        match node:
            case ast.If(test, then, otherwise):
                _note_all([test], guards, found)
                _note_all(then, (*guards, (test, True)), found)
                _note_all(otherwise, (*guards, (test, False)), found)
                if isinstance(then[-1], ast.Return | ast.Continue):
                    guards = (*guards, (test, False))
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                _note_all([ast.Assign([one], value) for one, value in zip(targets, values, strict=True)], guards, found)
            case ast.Assign([ast.Attribute(owner, field)], value) | ast.AugAssign(
                ast.Attribute(owner, field), ast.Add() | ast.Sub() | ast.BitOr(), value
            ):
                found.stores.append((field, value, isinstance(node, ast.AugAssign), guards))
                _note_all([owner, value], guards, found)
            case _:
                if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
                    found.stores.append((node.attr, None, False, guards))
                elif isinstance(node, ast.Call):
                    found.calls.append((node, guards))
                for _, part in ast.iter_fields(node):
                    inner = part if isinstance(part, list) else [part]
                    _note_all([one for one in inner if isinstance(one, ast.AST)], guards, found)


class Constants:
    """What can be proved of one plan."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._known: dict[str, bool] = {}

    def holds(self, field: str) -> bool:
        """Whether the field is proved never to change. It is assumed meanwhile, by induction over a trial's steps."""
        if field not in self._known:
            before, self._known[field] = dict(self._known), True
            if self.plan.slots[field].per or not all(self._leaves(node, field) for node in walk(self.plan.body)):
                self._known = before | {name: False for name, held in self._known.items() if not held} | {field: False}
        return self._known[field]

    def _leaves(self, node: Planned, field: str) -> bool:
        if not isinstance(node, Call):
            return node.counts != field or not node.count
        if field not in node.writes:
            return True
        n = self.plan.n
        rows = [list(vars(n)[table]) if table else None for table in node.items]
        is_step = node.function.__code__.co_argcount == 3 + len(rows) and not node.reach.opaque
        return is_step and self._keeps(node.function, [None, [n], [_STATE], *rows], field, 0)

    def _keeps(self, function: FunctionType, arguments: Sequence[Possible], field: str, depth: int) -> bool:
        """Whether a call with these arguments leaves the field as it started."""
        code = function.__code__
        source = _source(code, code.co_filename)
        if source is None or depth > _DEEPEST or len(arguments) > code.co_argcount:
            return False
        given = dict(zip(code.co_varnames, arguments, strict=False))
        states = {name for name, value in given.items() if value and value[0] is _STATE}
        uses_method = any(name in states and part not in self.plan.slots for name, part in source.attributes)
        if uses_method or states & source.escaping:
            return False
        scope = _Scope(self, function, {name: one for name, one in given.items() if name not in source.rebound})
        for name, value, is_added, guards in source.stores:
            if name == field and scope.may_pass(guards):
                harmless = 0 if is_added else self.plan.slots[field].default
                if value is None or (values := scope.possible(value)) is None or any(one != harmless for one in values):
                    return False
        for call, guards in source.calls:
            if any(isinstance(one, ast.Name) and one.id in states for one in call.args) and scope.may_pass(guards):
                helper, *others = scope.possible(call.func) or [None]
                if others or not isinstance(helper, FunctionType) or ast.Starred in map(type, call.args):
                    return False
                if not self._keeps(helper, [scope.possible(one) for one in call.args], field, depth + 1):
                    return False
        return True


class _Scope:
    """The expressions of one call of a function."""

    def __init__(self, constants: Constants, function: FunctionType, given: dict[str, Possible]) -> None:
        self.constants, self.function, self.given = constants, function, given

    def may_pass(self, guards: Guards) -> bool:
        return not any(self._is_surely(test, not wanted) for test, wanted in guards)

    def _is_surely(self, test: ast.expr, truth: bool) -> bool:
        values = self.possible(test)
        return values is not None and all(_is_plain(one) and bool(one) == truth for one in values)

    def possible(self, node: ast.expr) -> Possible:
        match node:
            case ast.Constant(value):
                return [value]
            case ast.Name(name):
                code = self.function.__code__
                if name in (*code.co_varnames, *code.co_cellvars, *code.co_freevars):
                    return self.given.get(name)
                return [self.function.__globals__[name]] if name in self.function.__globals__ else None
            case ast.Attribute(owner, name):
                return self._attribute(self.possible(owner), name)
            case ast.UnaryOp(ast.Not(), operand):
                return next(([not truth] for truth in (True, False) if self._is_surely(operand, truth)), None)
            case ast.BinOp(left, ast.BitAnd() | ast.Mult(), right) | ast.BoolOp(ast.And(), [left, *_, right]):
                parts = node.values if isinstance(node, ast.BoolOp) else [left, right]
                return [0] if any(self._is_surely(part, False) for part in parts[::-1]) else None
            case ast.BinOp(left, ast.BitOr() | ast.Add(), right) | ast.BoolOp(ast.Or(), [left, right]):
                return [0] if self._is_surely(left, False) and self._is_surely(right, False) else None
            case ast.IfExp(test, then, otherwise):
                taken = [one for one, truth in ((then, True), (otherwise, False)) if self.may_pass(((test, truth),))]
                return self.possible(taken[0]) if len(taken) == 1 else None
            case ast.Compare(left, [symbol], [right]) if type(symbol) in COMPARISONS:
                firsts, seconds = self.possible(left), self.possible(right)
                if firsts is None or seconds is None or not all(isinstance(x, int | float) for x in firsts + seconds):
                    return None
                return list({COMPARISONS[type(symbol)](a, b) for a, b in product(set(firsts), set(seconds))})
        return None

    def _attribute(self, owners: Possible, name: str) -> Possible:
        plan = self.constants.plan
        if owners is None:
            return None
        if owners and owners[0] is _STATE:
            return [plan.slots[name].default] if name in plan.slots and self.constants.holds(name) else None
        is_fixed = all(
            (name in vars(one) if one is plan.n or isinstance(one, Row) else False)
            or (isinstance(one, ModuleType) and hasattr(one, name))
            or (isinstance(one, type) and issubclass(one, Enum) and name in one.__members__)
            for one in owners
        )
        return [getattr(one, name) for one in owners] if is_fixed else None


def _is_plain(value: object) -> bool:
    return value is None or isinstance(value, int | float)
