"""All that decides a step's machine code, besides the step itself."""

from typing import NamedTuple

from blastodds.kernels.backends.native.memory import STRIDE
from blastodds.kernels.dice.stream import Dice
from blastodds.kernels.model.layout import Many, Record, shared
from blastodds.kernels.plan import Plan

DICE = Record("Dice", (("_counter", "int"), ("_salt", "int")), Dice, writable=True)


class Shape(NamedTuple):
    numbers: Record
    state: Record
    items: tuple[str | None, ...]
    writes: tuple[str, ...]
    masked: bool  # some trials of a block may be out of play
    is_test: bool
    stays_if: bool = False  # the result of a test that keeps a trial in play


class RollShape(NamedTuple):
    """That of one of a spreading fire's rolls."""

    numbers: Record
    piece: Record
    roll: int


def state_layout(plan: Plan) -> Record:
    fields = (
        (name, Many(slot.type, STRIDE, writable=True, per=slot.per) if slot.per else slot.type)
        for name, slot in plan.slots.items()
    )
    return shared(Record(plan.state.__name__, tuple(fields), writable=True))
