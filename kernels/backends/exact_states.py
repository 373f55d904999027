"""The states of an exact walk, and their weights.

A state is one big integer with a lane of bits for each field, so masking gives the fields that a step looks at and
adding applies what it does. Weights are whole numbers over one denominator.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from blastodds.kernels.backends import alike
from blastodds.kernels.backends.outside import Guard
from blastodds.kernels.model.plan_nodes import Call
from blastodds.kernels.model.state import Slot
from blastodds.kernels.plan import Plan

_LANE = 96
_ZERO = 1 << (_LANE - 1)
_FULL = (1 << _LANE) - 1


@dataclass
class Mass:
    """States with weights out of a total."""

    weights: dict[int, int] = field(default_factory=dict)
    total: int = 1

    def only(self, wanted: Callable[[int], bool]) -> "Mass":
        return Mass({state: weight for state, weight in self.weights.items() if wanted(state)}, self.total)


def merged(parts: Sequence[Mass]) -> Mass:
    total = math.lcm(*(part.total for part in parts))
    weights: dict[int, int] = defaultdict(int)
    for part in parts:
        scale = total // part.total
        for state, weight in part.weights.items():
            weights[state] += weight * scale
    return Mass(weights, total)


class Packing:
    """States as integers. A whole number is stored as itself, and anything else by its place in a list."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.shifts = {name: place * _LANE for place, name in enumerate(plan.slots)}
        self.listed = {name for name, slot in plan.slots.items() if slot.per or slot.type != "int"}
        self.choices = {name: slot.members for name, slot in plan.slots.items() if slot.members and not slot.per}
        self.guard = Guard(plan)
        self.numbering = alike.numbering(plan)
        self.start = self.pack(plan.start(), plan.slots)
        self._masks: dict[frozenset[str], int] = {}

    def mask(self, names: Iterable[str]) -> int:
        if (names := frozenset(names)) not in self._masks:
            self._masks[names] = sum(_FULL << self.shifts[name] for name in names)
        return self._masks[names]

    def pack(self, fields: dict[str, Any], names: Iterable[str]) -> int:
        state = 0
        for name in names:
            value = fields[name]
            if name in self.listed:
                state += self.numbering[name, tuple(value) if isinstance(value, list) else value] << self.shifts[name]
            else:
                state += (value + _ZERO) << self.shifts[name]
        return state

    def change(self, call: Call, left: Sequence[Any]) -> tuple[int, int]:
        """The lanes that a step clears and what it then adds, from what it left in its `writes`. None is no change."""
        lanes = new = 0
        for name, value in zip(call.writes, left, strict=True):
            if name in call.counters:
                new += value << self.shifts[name]
            elif value is not None:
                lanes += _FULL << self.shifts[name]
                new += (self.numbering[name, value] if name in self.listed else value + _ZERO) << self.shifts[name]
        return lanes, new

    def value(self, state: int, name: str) -> Any:
        lane = (state >> self.shifts[name]) & _FULL
        if name in self.listed:
            return self.numbering.by_number[lane]
        return self.choices[name].get(lane - _ZERO, lane - _ZERO) if name in self.choices else lane - _ZERO

    def codes(self, states: Iterable[int], slot: Slot) -> list[int]:
        """An outcome's code in each state."""
        lanes = list(map(self.mask([slot.name]).__and__, states))
        codes = {lane: slot.code(self.value(lane, slot.name)) for lane in set(lanes)}
        return [codes[lane] for lane in lanes]
