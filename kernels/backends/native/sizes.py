"""How big a rule's whole numbers and lists are taken to be, and playing again when one turns out bigger.

A rule is first compiled for small numbers and short lists, which is all that most games have. That code checks as it
goes. If a check fails, the rule is compiled again without the assumption, and the run begins again with the same dice.
"""

import threading
from collections.abc import Callable, Iterable
from functools import wraps
from typing import TYPE_CHECKING, ParamSpec, TypeVar

if TYPE_CHECKING:
    from blastodds.kernels.plan import Plan

P = ParamSpec("P")
T = TypeVar("T")

SMALL = 2**24  # a small number is from -SMALL to SMALL - 1, so that a sum of many still fits 32 bits
SHORT, LONG = 64, 256  # the most items in a list on the stack: at first, and once a list has outgrown that
NUMBERS, SHORT_LISTS, LONG_LISTS = 1, 2, 4  # what can be outgrown, each a bit
OUTGROW = "blastodds_outgrow"  # the symbol by which a kernel calls `outgrow`

_outgrown: dict[str, int] = {}
_thread = threading.local()


class Outgrown(Exception):
    """A step met a value too big for its code."""


def list_room(outgrown: int) -> int:
    """0 if lists must go on the heap."""
    return 0 if outgrown & LONG_LISTS else LONG if outgrown & SHORT_LISTS else SHORT


def outgrown_by(plan: "Plan") -> int:
    return _outgrown.get(plan.fingerprint, 0) if _outgrown else 0


def outgrow(what: int) -> None:
    """A step calls this, and then faults."""
    _thread.outgrown = what


def raise_if_outgrown(plans: Iterable["Plan"]) -> None:
    """Call this after playing these plans, on the same thread."""
    if what := vars(_thread).pop("outgrown", 0):
        for plan in plans:
            _outgrown[plan.fingerprint] = outgrown_by(plan) | what
        raise Outgrown


def again_if_outgrown(play: Callable[P, T]) -> Callable[P, T]:
    """For a function that makes its own `Kernel`."""

    @wraps(play)
    def retrying(*arguments: P.args, **named: P.kwargs) -> T:
        while True:
            try:
                return play(*arguments, **named)
            except Outgrown:
                continue

    return retrying
