"""How a battle stands after each turn, over a few trials: enough for a picture."""

from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from blastodds.analysis.results.battlefield import Battlefield
from blastodds.analysis.results.odds import Result
from blastodds.kernels.backends import engines
from blastodds.kernels.plan import Plan

TRIALS = 2_048
_ROLES = "unit_x", "unit_y", "left", "fled", "heat", "has_burnt"


class Survey:
    """Each array is by turn (0 is the start), trial, and unit or piece. A game that is over stays as it ended.

    `at` has places as complex numbers. `fallen` counts the models that were killed in the turn.
    """

    def __init__(self, result: Result, trials: int = TRIALS) -> None:
        mixture, self.trials = result.replay_mixture(), trials
        plans = [share.plan for share in mixture.shares]
        self.table = Battlefield(result.rule, plans[0])
        names = {role: self.table.roles[role] for role in _ROLES if role in self.table.roles}
        shares = [(plan, some) for plan, some in zip(plans, mixture.split(range(trials)), strict=True) if some]
        found = []
        for turn in range(1 + max(map(turn_count, plans))):
            parts = [
                engines.sample(_up_to(plan, turn), list(names.values()), some, result.run.seed)[0]
                for plan, some in shares
            ]
            found.append({role: np.concatenate([part[name] for part in parts]) for role, name in names.items()})

        def stacked(role: str, rows: int, default: int) -> Any:
            return np.array([one.get(role, np.full((trials, rows), default)) for one in found])

        units, pieces = len(self.table.units), len(self.table.pieces)
        self.at = stacked("unit_x", units, 0) + 1j * stacked("unit_y", units, 0)
        self.left = stacked("left", units, 0)
        alive = self.left + stacked("fled", units, 0)
        self.fallen = np.maximum(-np.diff(alive, axis=0, prepend=alive[:1]), 0)
        self.alight = stacked("heat", pieces, -1) >= 0
        self.has_burnt = self.alight.any(axis=0) | (stacked("has_burnt", pieces, 0)[-1] > 0)
        self.turns = len(found) - 1


def turn_count(plan: Plan) -> int:
    """Of a game with no limit, only the first few are followed."""
    return 0 if plan.turns is None else 12 if plan.turns.endless else plan.turns.count


def _up_to(plan: Plan, turn: int) -> Plan:
    """The plan stopped after that turn. Its dice are the same until then."""
    if (loop := plan.turns) is None:
        return plan
    shorter = copy(plan)
    shorter.turns = replace(loop, count=turn, endless=False)
    shorter.body = (*plan.body[: plan.body.index(loop)], shorter.turns)
    return shorter
