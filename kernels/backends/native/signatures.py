"""All that decides a step's machine code, besides the step itself."""

from typing import NamedTuple

from blastodds.kernels.backends.native.memory import STRIDE
from blastodds.kernels.backends.native.sizes import NUMBERS, SMALL
from blastodds.kernels.dice.stream import Dice
from blastodds.kernels.fire.pieces import Blaze
from blastodds.kernels.model.layout import Many, Record, shared
from blastodds.kernels.model.plan_nodes import loops_in
from blastodds.kernels.plan import Plan

DICE = Record("Dice", (("_counter", "int"), ("_salt", "int")), Dice, writable=True)


class Shape(NamedTuple):
    numbers: Record
    state: Record
    items: tuple[str | None, ...]
    masked: bool  # some trials of a block may be out of play
    is_test: bool = False
    stays_if: bool = False  # the result of a test that keeps a trial in play
    outgrown: int = 0  # as in sizes.py
    narrow: tuple[str, ...] = ()  # the fields that are kept in 32 bits


class RollShape(NamedTuple):
    """That of one of a spreading fire's rolls."""

    numbers: Record
    piece: Record
    roll: int
    outgrown: int


def narrow_fields(plan: Plan, outgrown: int) -> tuple[str, ...]:
    """The whole numbers and flags that begin small, except those that the driver or the fire's kernel sets."""
    wide = {loop.counts for loop in loops_in(plan.body, idle=True)}
    wide |= set(Blaze.__annotations__ if plan.fire else ())
    small = (name for name, slot in plan.slots.items() if slot.type != "float" and abs(slot.default) < SMALL)
    return () if outgrown & NUMBERS else tuple(name for name in small if name not in wide)


def state_layout(plan: Plan, narrow: tuple[str, ...], *, writable: bool) -> Record:
    fields = (
        (name, Many(slot.type, STRIDE, writable, per=slot.per, narrow=name in narrow) if slot.per else slot.type)
        for name, slot in plan.slots.items()
    )
    return shared(Record(plan.state.__name__, tuple(fields), writable=writable))
