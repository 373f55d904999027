"""The states of an exact walk, and their weights.

A state is one big integer with a lane of bits for each field, so masking gives the fields that a step looks at and
adding applies what it does. Weights are whole numbers over one denominator.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from operator import mul
from typing import Any

from blastodds.kernels.backends import alike
from blastodds.kernels.backends.outside import Guard
from blastodds.kernels.model.plan_nodes import Call
from blastodds.kernels.model.state import Slot
from blastodds.kernels.plan import Fields, Plan

_LANE = 96
_ZERO = 1 << (_LANE - 1)
_FULL = (1 << _LANE) - 1


@dataclass
class Mass:
    """States with weights out of a total."""

    weights: dict[int, int] = field(default_factory=dict)
    total: int = 1

    def split(self, test: Callable[[int], bool]) -> tuple["Mass", "Mass"]:
        """The states that pass, and the others."""
        passed, others = Mass({}, self.total), Mass({}, self.total)
        for state, weight in self.weights.items():
            (passed if test(state) else others).weights[state] = weight
        return passed, others


def merged(parts: Sequence[Mass]) -> Mass:
    total = math.lcm(*(part.total for part in parts))
    weights: dict[int, int] = defaultdict(int)
    for part in parts:
        scale = total // part.total
        for state, weight in part.weights.items():
            weights[state] += weight * scale
    return Mass(weights, total)


class Packing:
    """States as integers. Each lane holds a field's code, plus enough that it is never negative."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.guard, self.codes = plan, Guard(plan), alike.codes(plan)
        self.shifts = {name: place * _LANE for place, name in enumerate(plan.slots)}
        self.start = self.pack(plan.start())
        self._masks: dict[frozenset[str], int] = {}

    def mask(self, names: Iterable[str]) -> int:
        if (names := frozenset(names)) not in self._masks:
            self._masks[names] = sum(_FULL << self.shifts[name] for name in names)
        return self._masks[names]

    def pack(self, fields: Fields) -> int:
        return sum((self.codes.code(name, value) + _ZERO) << self.shifts[name] for name, value in fields.items())

    def change(self, call: Call, left: Sequence[Any]) -> tuple[int, int]:
        """The lanes that a step clears and what it then adds, from what it left in its `writes`. None is no change."""
        lanes = new = 0
        for name, value in zip(call.writes, left, strict=True):
            if name in call.counters:
                new += value << self.shifts[name]
            elif value is not None:
                lanes += _FULL << self.shifts[name]
                new += (self.codes.code(name, value) + _ZERO) << self.shifts[name]
        return lanes, new

    def value(self, state: int, name: str) -> Any:
        return self.codes.value(name, ((state >> self.shifts[name]) & _FULL) - _ZERO)

    def tallied(self, states: Iterable[int], slot: Slot) -> list[int]:
        """What an outcome is tallied as in each state."""
        lanes = list(map(self.mask([slot.name]).__and__, states))
        codes = {lane: slot.code(self.value(lane, slot.name)) for lane in set(lanes)}
        return [codes[lane] for lane in lanes]

    def mean(self, mass: Mass, slot: Slot) -> Fraction:
        total = sum(map(mul, self.tallied(mass.weights, slot), mass.weights.values()))
        return Fraction(total, mass.total) * (slot.resolution or 1)
