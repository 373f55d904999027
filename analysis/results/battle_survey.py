"""What a battle's pictures show of a result: how it stands after each turn, over a few trials; and single games."""

from copy import copy
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from blastodds.analysis.results.battle_game import Game
from blastodds.analysis.results.battlefield import Battlefield
from blastodds.analysis.results.odds import Result
from blastodds.kernels import limits
from blastodds.kernels.backends import engines
from blastodds.kernels.errors import RuleError
from blastodds.kernels.inputs.values import whole_between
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
        for turn in range(1 + max(map(_turn_count, plans))):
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


_SURVEYS = WeakKeyDictionary[Result, Survey]()
_LAST_GAMES = WeakKeyDictionary[Result, tuple[int, Game]]()  # an animation asks for it in each frame


def survey_of(result: Result) -> Survey:
    if result not in _SURVEYS:
        _SURVEYS[result] = Survey(result)
    return _SURVEYS[result]


def game_of(result: Result, trial: int) -> Game:
    """The one that `explain` tells, with the result's seed."""
    trial, seed = whole_between("trial", trial, 0, limits.TRIALS), result.run.seed
    if result not in _LAST_GAMES or _LAST_GAMES[result][0] != trial:
        game = Game(result.rule, result.replay_mixture().share_for(trial, seed).plan, trial, seed)
        if not game.turns:
            raise RuleError(f"Trial {trial} is over before its first turn, so there is nothing to draw. Try another.")
        _LAST_GAMES[result] = trial, game
    return _LAST_GAMES[result][1]


def _turn_count(plan: Plan) -> int:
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
