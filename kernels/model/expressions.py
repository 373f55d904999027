"""Expressions over a rule's outcomes, such as `enemy_casualties >= 2 and friendly_hit == 0`.

They are parsed, never evaluated as Python, and worked out in exact fractions.
"""

import ast
import math
import operator
import re
import threading
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, listed, shown, suggestion
from blastodds.kernels.inputs.values import Choice
from blastodds.kernels.model.number import NumberMap
from blastodds.kernels.model.state import Slot

parsing = threading.Lock()  # held round `ast.parse`, which some releases of Python cannot do in two threads
Value = int | Fraction | float
Row = Mapping[str, Value]
ENDINGS = ("never_ends", "cut_off")
_LARGEST = 10**100  # so that squares of values still fit in a float
_SYMBOLS = str.maketrans({"−": "-", "–": "-", "×": "*", "≥": ">=", "≤": "<=", "≠": "!=", "\xa0": " "})
COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda left, right: left / (Fraction(right) if isinstance(right, int) else right),
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    **COMPARISONS,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {"abs": abs, "min": min, "max": max}


@dataclass(frozen=True)
class Names:
    """What an expression may name: outcomes (and whether each is true or false), constants, and choices' words."""

    outcomes: Mapping[str, bool]
    constants: Mapping[str, Value]
    words: Mapping[str, Mapping[str, int]]  # by the outcome or number that is a choice
    of_row: Callable[[str], list[str]] = lambda _: []  # the names to offer for a row's that is misspelt

    @classmethod
    def of(cls, slots: Mapping[str, Slot], numbers: NumberMap, *texts: str) -> "Names":
        """A rule's outcomes, and those of its plain figures and choices that the `texts` name, in any case."""
        outcomes = {name: slot for name, slot in slots.items() if slot.is_outcome}
        named = names_in(*texts)
        wanted = {name.lower() for name in named if name not in outcomes or name in numbers}
        meant = (name for name in (*numbers, *named) if name.lower() in wanted and name in numbers)
        parsed = {name.lower(): numbers[name].parsed for name in meant}
        constants: dict[str, Value] = {
            name: Fraction(str(value)) if isinstance(value, float) else value
            for name, value in parsed.items()
            if isinstance(value, int | float | Fraction)
        }
        words = {
            name: {member.word: int(member) for member in type(value)}
            for name, value in parsed.items()
            if isinstance(value, Choice)
        }
        words |= {name: {word: code for code, word in slot.words} for name, slot in outcomes.items() if slot.words}
        events = dict.fromkeys(ENDINGS, True) | {name: slot.type == "bool" for name, slot in outcomes.items()}
        words |= {name: words[name.lower()] for name in named if name.lower() in words}

        def of_row(row: str) -> list[str]:
            counts = (name for name, slot in slots.items() if slot.per or (name in outcomes and slot.type == "int"))
            return [*(f"{row}.{name}" for name in counts if "." not in name), *numbers.tables.names()]

        return cls(events, constants, words, of_row)


@lru_cache(maxsize=512)
def names_in(*texts: str) -> tuple[str, ...]:
    """The names in these expressions, such as "hits" or "Reds.left". Text that cannot be read has none."""
    found = set[str]()
    for text in filter(None, texts):
        with suppress(RuleError):
            found |= _named_in(_parse(text))
    return tuple(sorted(found))


class Expression:
    def __init__(self, text: str, names: Names) -> None:
        self.text, self._names = text, names
        self.outcomes: list[str] = []
        self.constants: set[str] = set()
        self._tree = _parse(text)
        self._value = self._build(self._tree)
        self.is_event = self._is_event(self._tree)

    def slope(self, outcome: str) -> Value | None:
        """What each 1 more of an outcome adds, whatever the others are; None if that is not always the same."""
        return self._slope(self._tree, outcome)

    def _slope(self, node: ast.expr, outcome: str) -> Value | None:
        if outcome not in _named_in(node):
            return 0
        match node:
            case ast.Name() | ast.Constant():
                return 1
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                inner = self._slope(operand, outcome)
                return -inner if inner is not None and isinstance(sign, ast.USub) else inner
            case ast.BinOp(left, ast.Add() | ast.Sub() as symbol, right):
                first, second = self._slope(left, outcome), self._slope(right, outcome)
                return None if first is None or second is None else _OPERATORS[type(symbol)](first, second)
            case ast.BinOp(left, ast.Mult() | ast.Div() as symbol, right):
                if isinstance(symbol, ast.Mult) and outcome in _named_in(right):
                    left, right = right, left
                if (inner := self._slope(left, outcome)) is None or _named_in(right) & self._names.outcomes.keys():
                    return None
                factor = self._build(right)({})
                return inner * factor if isinstance(symbol, ast.Mult) else inner / Fraction(factor) if factor else None
        return None

    def __call__(self, row: Row) -> Value:
        try:
            value = self._value(row)
        except OverflowError:
            value = _LARGEST
        except ZeroDivisionError:
            advice = 'Leave those trials out, as in "a / b given b > 0".'
            raise RuleError(f"The measure {shown(self.text)} divides by zero in some trials. {advice}") from None
        if _LARGEST <= value < math.inf or -math.inf < value <= -_LARGEST:
            raise RuleError(f"The measure {shown(self.text)} is too large in some trials. Scale it down.")
        return value

    def _is_event(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Name):
            return self._names.outcomes.get(node.id, False)
        return isinstance(node, ast.Compare | ast.BoolOp) or (
            isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
        )

    def _build(self, node: ast.expr) -> Callable[[Row], Value]:
        match node:
            case ast.Name(name) | ast.Constant(str(name)):
                return self._named(name)
            case ast.Constant(int(number) | float(number)) if abs(number) < 1e18:
                exact = Fraction(repr(number)) if isinstance(number, float) else int(number)
                return lambda _: exact
            case ast.UnaryOp(ast.Not() | ast.USub() | ast.UAdd() as sign, operand):
                inner = self._build(operand)
                if isinstance(sign, ast.Not):
                    return lambda row: not inner(row)
                return (lambda row: -inner(row)) if isinstance(sign, ast.USub) else inner
            case ast.BinOp(left, symbol, right) if type(symbol) in _OPERATORS:
                apply, first, second = _OPERATORS[type(symbol)], self._build(left), self._build(right)
                return lambda row: apply(first(row), second(row))
            case ast.BoolOp(symbol, operands):
                for part in operands:
                    bare = part.operand if isinstance(part, ast.UnaryOp) else part
                    if isinstance(bare, ast.Constant) and isinstance(bare.value, int | float):
                        raise RuleError(
                            f"The measure {shown(self.text)} has {ast.unparse(part)} on its own. "
                            'Write each comparison in full, as in "hits == 1 or hits == 2".'
                        )
                join, parts = all if isinstance(symbol, ast.And) else any, [self._build(part) for part in operands]
                return lambda row: join(part(row) for part in parts)
            case ast.Compare(left, symbols, rights) if all(type(symbol) in _OPERATORS for symbol in symbols):
                sides = self._compared([left, *rights])
                tests = list(zip((_OPERATORS[type(symbol)] for symbol in symbols), sides, sides[1:], strict=False))
                return lambda row: all(test(a(row), b(row)) for test, a, b in tests)
            case ast.Call(ast.Name(name), given, []) if (
                name in _FUNCTIONS and given and (len(given) == 1) == (name == "abs")
            ):
                arguments = [self._build(argument) for argument in given]
                return lambda row: _FUNCTIONS[name](*(argument(row) for argument in arguments))
        raise RuleError(
            f"The measure {shown(self.text)} cannot use {shown(ast.unparse(node))}. It may use outcomes, numbers, "
            "+ - * / // %, comparisons, and, or, not, abs(), min() and max()."
        )

    def _compared(self, sides: list[ast.expr]) -> list[Callable[[Row], Value]]:
        """A word beside a choice is one of that choice's own: two choices may give the same word different codes."""
        choices = [side.id for side in sides if isinstance(side, ast.Name) and side.id in self._names.words]
        choice = min(choices, key=lambda name: name not in self._names.outcomes, default="")
        words = self._names.words.get(choice, {})
        others = {name for name in choices if name == choice or name in self._names.outcomes or name not in words}

        def build(side: ast.expr) -> Callable[[Row], Value]:
            match side:
                case ast.Name(name) | ast.Constant(str(name)) if choice and name not in others:
                    if (code := words.get(name.lower().replace(" ", "_"))) is None:
                        raise RuleError(f"{choice} is never {shown(name)}. Choose from {listed(words, 'or')}.")
                    return lambda _: code
            return self._build(side)

        return [build(side) for side in sides]

    def _named(self, name: str) -> Callable[[Row], Value]:
        if name in self._names.outcomes:
            if name not in self.outcomes:
                self.outcomes.append(name)
            return operator.itemgetter(name)
        constant = {"true": 1, "false": 0, "yes": 1, "no": 0, **self._names.constants}.get(name.lower())
        if constant is None:
            known = [outcome for outcome in self._names.outcomes if outcome not in ENDINGS]
            advice = suggestion(name, self._names.of_row(name.rpartition(".")[0]) if "." in name else known)
            raise RuleError(f"There is no outcome {shown(name)}. {advice}")
        self.constants.add(name.lower())
        return lambda _: constant


def _named_in(node: ast.expr) -> set[str]:
    """Its names, bare or in quotes."""
    words = (part.id if isinstance(part, ast.Name) else getattr(part, "value", None) for part in ast.walk(node))
    return {word for word in words if isinstance(word, str)}


class _Dotted(ast.NodeTransformer):
    """Makes one name of `Reds.left`, and of `"Red guard".left`."""

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        match self.visit(node.value):
            case ast.Name(row) | ast.Constant(str(row)):
                return ast.Name(f"{row}.{node.attr}")
        return node


@lru_cache(maxsize=512)
def _parse(text: str) -> ast.expr:
    limits.at_most("The number of characters in a measure", len(text), limits.MEASURE_LENGTH)
    plain = " ".join(text.translate(_SYMBOLS).split()).replace("=>", ">=").replace("=<", "<=")
    plain = re.sub(r"(?<![<>=!])=(?!=)", "==", plain)
    plain = re.sub(r"\b(AND|OR|NOT)\b", lambda word: word[0].lower(), plain)
    plain = re.sub(
        r"""(?<!["'])\b(pass|None|break|return|yield|def|del|class|for|from|global|raise|try|while|with)\b""",
        r'"\1"',
        plain,
    )  # a choice's word, not Python's
    try:
        with parsing, warnings.catch_warnings(action="ignore"):  # Python's advice on its own syntax is of no use here
            tree = ast.parse(plain, mode="eval").body
        if "#" not in plain and sum(1 for _ in ast.walk(tree)) < 400:
            return _Dotted().visit(tree)  # type: ignore[no-any-return]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass
    raise RuleError(f'The measure {shown(text)} cannot be read. Write it like "enemy_casualties >= 2 and on_target".')
