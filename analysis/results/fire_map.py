"""A spreading fire by turn, by piece and by place. Like a table by figure, it comes of playing the seed again."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from blastodds.analysis.results.breakdown import Breakdown, mean_of
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.run import Run
from blastodds.analysis.stats import intervals
from blastodds.analysis.stats.estimate import Estimate
from blastodds.kernels import limits
from blastodds.kernels.backends import engines
from blastodds.kernels.backends.replay import Replay
from blastodds.kernels.board import Board
from blastodds.kernels.errors import RuleError
from blastodds.kernels.fire.ground import Ground
from blastodds.kernels.fire.reference import Fire
from blastodds.kernels.inputs.values import whole_between
from blastodds.kernels.model import steps
from blastodds.kernels.plan import Plan
from blastodds.kernels.rule import Rule

_SHOWN_TURNS = 12
_FEW = 30  # fires, which is too few to say when a piece typically catches
_LISTED_PIECES = 24

_surveyed: WeakKeyDictionary[Result, "FireMap"] = WeakKeyDictionary()


def applies(rule: Rule) -> bool:
    return steps.spreads(rule.body)


def checked_turns(plan: Plan, turns: Any) -> list[int]:
    """The turns at which each piece is looked at: those asked for, or all, or a dozen that are evenly spread."""
    if not plan.fire or plan.turns is None:
        raise RuleError("This rule has no fire that spreads turn by turn. Try burning_terrain.spread.")
    asked = turns_up_to(plan.turns.count, turns)
    limits.at_most("The number of turns times pieces", len(asked) * len(plan.fire.ground), limits.SAMPLE // 10)
    return asked


def turns_up_to(count: int, turns: Any) -> list[int]:
    if turns is None:
        return sorted(range(count, 0, -max(math.ceil(count / _SHOWN_TURNS), 1))) or [0]
    asked = turns if isinstance(turns, Sequence) and not isinstance(turns, str) else [turns]
    return sorted({whole_between("A turn in turns", turn, 0, count) for turn in asked})


class FireMap:
    """`turns` are those at which each piece was looked at. Pieces are numbered as in `ground`."""

    def __init__(self, plan: Plan, run: Run, turns: Any = None) -> None:
        self.turns = checked_turns(plan, turns)
        assert plan.fire and plan.turns
        self.ground: Ground = plan.fire.ground
        self.plan, self.run = plan, run
        self._places = {name: at for name, at in self.ground.places.items() if at}
        self._places["any edge"] = self.ground.find("any edge")
        trials = None if run.method == "exact" else run.trials
        self.found = engines.survey(plan, self.turns, list(self._places.values()), trials, run.seed, run.threads)
        self.chance = cache(self._chance_of)

    @classmethod
    def of(cls, result: Result, turns: Any = None) -> "FireMap":
        plan = result.replay_plan()
        if result not in _surveyed or _surveyed[result].turns != checked_turns(plan, turns):
            _surveyed[result] = cls(plan, replace(result.run, trials=result.trials or 0), turns)
        return _surveyed[result]

    def ever(self) -> Any:
        """Each piece's chance of ever burning, as an array for a chart."""
        return (self.found.powers[0] / self.found.total).astype(float)

    def alight(self, turn: int) -> Any:
        """Each piece's chance of being alight at the end of one of `turns`, as an array for a chart."""
        return (self.found.alight[turn] / self.found.total).astype(float)

    def sample(self, trial: int = 0) -> list[Fire]:
        """One trial's fire, at the start and after each turn: the strength and fuel of each piece that has burnt."""
        trial = whole_between("trial", trial, 0, limits.TRIALS)
        return Replay(self.plan, trial, self.run.seed, telling=False).fires

    def _chance_of(self, weight: Any) -> Estimate:
        counts = Counter({1: weight, 0: self.found.total - weight})
        return mean_of(Fraction(weight) if self.run.method == "exact" else counts, is_chance=True)

    def by_turn(self) -> Breakdown:
        chances = {"all_out", *(slot.name for slot in self.plan.outcomes if slot.type == "bool")}
        rows = ({name: mean_of(row[name], is_chance=name in chances) for name in row} for row in self.found.turns)
        return Breakdown("turn", dict(enumerate(rows, 1)))

    def by_place(self) -> Breakdown:
        rows = zip(self._places.items(), self.found.places, strict=True)
        return Breakdown("place", {name: {"pieces": len(at), "reached": self.chance(n)} for (name, at), n in rows})

    def by_piece(self) -> dict[str, list[Any]]:
        """Column by column, since a map may have very many pieces."""
        powers, alight = self.found.powers.tolist(), self.found.alight.items()
        return {
            "piece": [self.ground.label(piece) for piece in range(len(self.ground))],
            **self.ground.where(),
            "burns": list(map(self.chance, powers[0])),
            "catches_on_turn": list(map(self._catching, *powers)),
            **{f"alight_turn_{turn}": list(map(self.chance, weights.tolist())) for turn, weights in alight},
        }

    def _catching(self, fires: Any, total: Any, squares: Any, cubes: Any) -> Estimate:
        """The mean turn in which a piece first catches, among the trials in which it does."""
        if fires and self.run.method == "exact":
            return Estimate.exact(total / fires)
        if fires and not total:  # it is alight from the start
            return Estimate.exact(Fraction(0))
        if fires < _FEW:
            return Estimate.missing(
                "too rare to say" if fires else "never" if self.run.method == "exact" else "not seen"
            )
        mean = Fraction(total, fires)
        about_mean = float(squares - mean * total), float(cubes - 3 * mean * squares + 2 * mean * mean * total)
        below, above = intervals.of_moments(fires, *about_mean)
        unseen = intervals.of_chance(0, fires)[1]  # the share that might catch a turn sooner or later than any seen
        return Estimate(float(mean), mean - max(below, unseen), mean + max(above, unseen))


def listings(result: Result) -> list[Listing]:
    """The tables of a report. Only a few pieces are worth listing: a map shows many better."""
    found = FireMap.of(result)
    turns, shown = found.by_turn().rows, ["alight", "caught", "burnt_out", "all_out"]
    if (board := Board(result.rule, found.plan)).occupied:
        shown += [name for name in result.rule.outcomes if board.without_side(name) == "casualties"]
    rows = {turn: {name: turns[turn][name] for name in shown} for turn in found.turns if turn}
    note = "Pieces alight, newly caught and burnt out at the end of the turn, and the chance that none is alight."
    tables = [replace(Breakdown("turn", rows).listing(), note=note)] if rows else []
    tables.append(replace(found.by_place().listing(), note="The chance that the fire ever reaches each place."))
    if len(found.ground) <= _LISTED_PIECES:
        pieces = found.by_piece()
        lines = list(zip(pieces["piece"], pieces["burns"], pieces["catches_on_turn"], strict=True))
        note = "The chance that it ever burns; and if it does, the turn in which it catches, on average."
        tables.append(Listing("By piece", ("Piece", "Burns", "Catches on turn"), lines, note))
    return tables
