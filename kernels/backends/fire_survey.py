"""Where and when a fire burns, which the final outcomes cannot tell; and the exact way of finding out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from blastodds.kernels import limits
from blastodds.kernels.backends.exact import Walk
from blastodds.kernels.backends.exact_states import Mass, Packing
from blastodds.kernels.model.plan_nodes import Passes
from blastodds.kernels.model.state import Slot
from blastodds.kernels.plan import Plan

POWERS = 4  # of the turn in which a piece catches, from the 0th, that are summed


@dataclass(frozen=True)
class Survey:
    """Weights out of `total`: counts of trials, or exact fractions of 1. Turn 0 is the start."""

    total: int
    turns: list[dict[str, Any]]  # from turn 1: each column's mean, or if simulated, how often it had each value
    powers: Any  # [power, piece], so that row 0 is the weight with which each piece ever burns
    alight: dict[int, Any]  # for each turn asked for, each piece's weight
    places: list[Any]


def watched(plan: Plan) -> list[Slot]:
    """The fields that are followed turn by turn."""
    return [plan.slots["_caught"], plan.slots["_went_out"], *(slot for slot in plan.outcomes if not slot.words)]


def columns(now: Mapping[str, Any], before: Mapping[str, Any], all_out: Any) -> dict[str, Any]:
    """A turn's row, from the watched fields after and before it: either their means, or arrays of trials."""
    row = {"alight": now["alight"], "caught": now["_caught"] - before["_caught"]}
    row |= {"went_out": now["_went_out"] - before["_went_out"], "burnt_out": now["burnt"] - now["alight"]}
    row |= {"burnt": now["burnt"], "all_out": all_out}
    return row | {name: value for name, value in now.items() if not name.startswith("_")}


def exactly(plan: Plan, loop: Passes, turns: Sequence[int], places: Sequence[Sequence[int]]) -> Survey:
    assert plan.fire
    packing, fires, after = Packing(plan), plan.fire.burning.fires, list[Mass]()
    pieces = len(plan.fire.ground)

    def watch(at: Passes, _index: int, _before: Mass, mass: Mass) -> bool:
        if at is loop:
            after.append(mass)
        return False

    walk = Walk(packing, limits.EXACT_WORK, watch)
    kept = frozenset(plan.slots) - {"strength"}
    place = plan.body.index(loop)
    after.append(walk.run(plan.body[:place], Mass({packing.start: 1}), (), frozenset(plan.slots)))
    end = walk.run(plan.body[place:], after[0], (), kept)

    def chances(mass: Mass, name: str) -> dict[Any, Fraction]:
        weights = Counter[Any]()
        for state, weight in mass.weights.items():
            weights[packing.value(state, name)] += weight
        return {value: Fraction(weight, mass.total) for value, weight in weights.items()}

    def by_piece(mass: Mass, *, alight: bool) -> Any:
        found = np.full(pieces, Fraction(0))
        for fire, chance in chances(mass, "_fire").items():
            found[[piece for piece, (strength, _) in fires[fire].items() if strength >= 0 or not alight]] += chance
        return found

    means = [{slot.name: packing.mean(mass, slot) for slot in watched(plan)} for mass in after]
    rows = [
        columns(now, before, chances(mass, "alight").get(0, Fraction(0)))
        for now, before, mass in zip(means[1:], means, after[1:], strict=False)
    ]
    new = np.diff([by_piece(mass, alight=False) for mass in (*after[:-1], end)], axis=0, prepend=0)
    powers = np.array([[turn**power for turn in range(len(new))] for power in range(POWERS)], object) @ new
    last = chances(end, "_fire").items()
    reached = [sum((p for fire, p in last if not fires[fire].keys().isdisjoint(at)), Fraction(0)) for at in places]
    return Survey(1, rows, powers, {turn: by_piece(after[turn], alight=True) for turn in turns}, reached)
