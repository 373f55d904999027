"""All that decides a step's machine code, besides the step itself."""

from typing import NamedTuple

from blastodds.kernels.backends.native.memory import STRIDE
from blastodds.kernels.dice.stream import Dice
from blastodds.kernels.model.layout import Many, Record, shared
from blastodds.kernels.plan import Plan

AHEAD = 4  # draws in the queue below


class _LaneDice(Dice):
    """Dice whose first draws were made before the step began, a word at a time for each pair of trials.

    They wait in a queue. LLVM drops the making of any draw that cannot reach its front.
    """

    _a: int
    _b: int
    _c: int
    _d: int

    def _bits(self) -> int:
        first, self._a, self._b, self._c = self._a, self._b, self._c, self._d
        self._d = self._fresh()
        return first

    _fresh = Dice._bits  # noqa: SLF001 (the method that this class overrides)


DICE = Record(
    "Dice",
    (("_key", "word"), *((name, "int") for name in ("_half", "_spare", "_combinations", "_a", "_b", "_c", "_d"))),
    _LaneDice,
    writable=True,
)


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
        (name, Many(slot.type, STRIDE, writable=True) if slot.per else slot.type) for name, slot in plan.slots.items()
    )
    return shared(Record(plan.state.__name__, tuple(fields), writable=True))
