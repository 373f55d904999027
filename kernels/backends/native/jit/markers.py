"""Calls that mark a place in a step's IR. Each is replaced once the step and its helpers are one function."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

FAULTS = "faults"  # the trial does what Python would raise an error for
TOO_LONG = "too_long"  # a list has outgrown its room
TOO_BIG = "too_big"  # a whole number is not small
NEW_ROOM = "new_room"  # gives so many bytes for a new list
THE_NUMBERS, THE_STATE = "the_numbers", "the_state"  # each gives the trial's value of that name


class NeedsHeap(Exception):
    """The step does something with a list or an array that cannot be done in fixed room."""


def mark(builder: Any, marker: str, gives: Any = None, *arguments: Any) -> Any:
    kind = ir.FunctionType(gives or ir.VoidType(), [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, marker), arguments)


def mark_if(builder: Any, condition: Any, marker: str) -> None:
    with cgutils.if_unlikely(builder, condition):
        mark(builder, marker)
