"""Each figure's share of an outcome, such as its chance of falling."""

from typing import NamedTuple

from blastodds.analysis.results.breakdown import counted_in, mean_of
from blastodds.analysis.results.odds import Result
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import NEGLIGIBLE
from blastodds.kernels.backends import engines
from blastodds.kernels.board import Board
from blastodds.kernels.errors import RuleError, shown, suggestion
from blastodds.kernels.plan import Plan

_TRIALS = 2_048  # of an exact result, to see whether a figure can count twice
_ONE_THREAD = 20_000  # trials, up to which a second thread costs more than it saves


class Risks(NamedTuple):
    """What is counted, and each figure's share of it."""

    counted: str
    shares: list[Estimate]

    @property
    def words(self) -> str:
        """As in "chance of falling" or "average damage"."""
        fate = {"casualties": "falling", "hit": "being hit"}.get(self.counted, f"counting as “{self.counted}”")
        return f"chance of {fate}" if self.shares[0].is_chance else f"average {self.counted}"


def risks(result: Result, plan: Plan, outcome: str | None, most_trials: int) -> Risks | None:
    """Of a pair of outcomes, a figure has its own side's. Its average is a chance if it adds only 0 or 1."""
    rule, board = result.rule, Board(result.rule, plan)
    loops = plan.over(rule.roles["figures"])
    if not board.figures or not loops or result.never_ends or result.cut_off > NEGLIGIBLE:
        return None
    counted = counted_in(plan, loops)
    if outcome is None and not counted:
        return None
    outcome = outcome or next(name for name in (rule.measure, *board.harm.names, *counted) if name in counted)
    if not isinstance(outcome, str) or not {outcome, board.outcome_for(outcome, friend=False)} & {*counted}:
        raise RuleError(f"{shown(outcome)} is not an outcome that is counted by figure. {suggestion(outcome, counted)}")
    plain = outcome if outcome in counted else board.outcome_for(outcome, friend=False)
    sided = (board.outcome_for(outcome, friend=figure.friend) for figure in board.figures)
    names = [name if name in counted else plain for name in sided]
    if any(result.mean(name).is_missing for name in set(names)):
        return None
    plan, count, trials = plan.only(names), loops[0].count, min(result.trials or _TRIALS, most_trials)
    threads = result.run.threads if trials > _ONE_THREAD else 1
    rows = engines.by_pass(plan, loops, count, trials, result.run.seed, threads)
    is_chance = all(slot.type != "float" for slot in plan.outcomes) and all(
        row[name].keys() <= {0, 1} for row, name in zip(rows, names, strict=True)
    )
    added = zip(rows if result.trials else engines.by_pass(plan, loops, count, None), names, strict=True)
    shares = [mean_of(row[name], is_chance=is_chance, whole=result.tally.is_whole) for row, name in added]
    return Risks(board.without_side(outcome).replace("_", " "), shares)
