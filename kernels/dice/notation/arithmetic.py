"""What each sign and function of the notation does to plain numbers."""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import reduce

from blastodds.kernels.dice.notation.pools import check_size
from blastodds.kernels.dice.notation.terms import Operation, Term, walk
from blastodds.kernels.errors import RuleError

OF_ONE: dict[str, Callable[[int], int]] = {"negative": operator.neg, "abs": abs, "not": lambda a: int(not a)}
OF_TWO: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "ceil": lambda a, b: -(-a // b),
    "min": min,
    "max": max,
    "<": lambda a, b: int(a < b),
    "<=": lambda a, b: int(a <= b),
    ">": lambda a, b: int(a > b),
    ">=": lambda a, b: int(a >= b),
    "==": lambda a, b: int(a == b),
    "!=": lambda a, b: int(a != b),
    "and": lambda a, b: int(bool(a and b)),
    "or": lambda a, b: int(bool(a or b)),
}
DIVISIONS = ("//", "ceil", "%")
BY_ZERO = "it can divide by zero. Keep the divisor from being 0, with max() if it is rolled."


def applied(verb: str, numbers: Sequence[int]) -> int:
    if verb in DIVISIONS and not numbers[1]:
        raise RuleError(BY_ZERO)
    result = OF_ONE[verb](numbers[0]) if verb in OF_ONE else reduce(OF_TWO[verb], numbers)
    check_size(abs(result))
    return result


def is_arithmetic(term: Term) -> bool:
    """Whether `value_of` can work it out."""
    return all(
        isinstance(part, int | str) or (isinstance(part, Operation) and part.verb != "repeat") for part in walk(term)
    )


def value_of(term: Term, values: Mapping[str, int]) -> int:
    if isinstance(term, int | str):
        return term if isinstance(term, int) else values[term]
    assert isinstance(term, Operation)
    if term.verb == "if":
        return value_of(term.terms[1 if value_of(term.terms[0], values) else 2], values)
    return applied(term.verb, [value_of(part, values) for part in term.terms])
