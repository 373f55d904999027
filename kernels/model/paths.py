"""What the exact walk and the search for best play share: the paths of a step's dice, and codes for its fields."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from blastodds.kernels.dice.branching import Branching, NotRepeatable
from blastodds.kernels.errors import RuleError
from blastodds.kernels.model.plan_nodes import Call
from blastodds.kernels.model.state import Slot
from blastodds.kernels.model.step_errors import fault

T = TypeVar("T")


def unrepeatable(call: Call) -> RuleError:
    return RuleError(
        f"{call.subject} gives different results from the same dice, so it takes its luck from somewhere else, or "
        "remembers earlier trials. Roll only with the step's dice, and keep what changes in the state."
    )


def on_path(
    call: Call, play: Callable[[Branching], T], dice: Branching, refusal: Callable[[Call], RuleError] = unrepeatable
) -> T | None:
    """What `play` gives, or None if the path that the dice are on is too rare to follow. A mistake is put in words."""
    try:
        return play(dice)
    except Branching.Negligible:
        return None
    except NotRepeatable:
        raise refusal(call) from None
    except Exception as error:
        raise fault(call.what, error) from error


def in_lowest_terms(chances: Sequence[tuple[T, int, int]]) -> tuple[dict[T, int], int]:
    """From results that each have a weight out of a total of their own: each result's whole weight, and one total."""
    total = math.lcm(*{out_of for _, _, out_of in chances})
    weights: dict[T, int] = defaultdict(int)
    for result, weight, out_of in chances:
        weights[result] += weight * (total // out_of)
    common = math.gcd(total, *weights.values())
    return {result: weight // common for result, weight in weights.items()}, total // common


class Codes:
    """A whole number for each value of a field: itself, or for a float or a value for each row, its place in a list."""

    def __init__(self, slots: Mapping[str, Slot]) -> None:
        self.listed: list[Any] = []
        self.token = object()  # stands for it in a key, which then keeps no list alive
        self._places: dict[tuple[str, Any], int] = {}
        self._by_place = {name for name, slot in slots.items() if slot.type == "float" or slot.per}
        self._members: dict[str, Mapping[int, int]] = {
            name: {0: False, 1: True} if slot.type == "bool" else slot.members or {} for name, slot in slots.items()
        }

    def code(self, name: str, value: Any) -> int:
        if name not in self._by_place:
            return int(value)
        if (key := (name, tuple(value) if isinstance(value, list) else value)) not in self._places:
            self._places[key] = len(self.listed)
            self.listed.append(key[1])
        return self._places[key]

    def value(self, name: str, code: int) -> Any:
        return self.listed[code] if name in self._by_place else self._members[name].get(code, code)
