"""Successive halving: every setting gets a few trials, and only those that could still win get more."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.run import TRIALS, Run
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.search.goals import Goal, stretched
from blastodds.analysis.stats.estimate import Estimate, Reason
from blastodds.analysis.vary.axis import Axis, Key, setting_of
from blastodds.analysis.vary.bundles import Bundles
from blastodds.analysis.vary.grid import Cell, Cells
from blastodds.kernels.errors import RuleError
from blastodds.kernels.rule import Rule

Setting = tuple[int, ...]  # the place of each number's value on its axis

_GROWTH = 4  # of the trials, from one round to the next
_ROUNDS, _FEWEST = 5, 250  # at most so many rounds, and at least so many trials in the first
_CAUTION = 2  # times its 95% interval, by which a setting must lose to be dropped early: about 1 in 20,000 by luck
_SHARE = 60  # a round may spend one part in so many of what a sweep of the same settings would
_FINALISTS = 6  # but may always take so many settings
_PASSES = 4  # through the rounds


@dataclass(frozen=True)
class Look:
    """What is known of one setting. `miss` and `score` are each the least, the likeliest and the greatest.

    `score` is the measure to be pushed, or else the size of the change, and lower is better.
    """

    setting: Setting
    figures: Sequence[Estimate]
    trials: int
    change: tuple[float, int]
    miss: tuple[float, float, float]
    score: tuple[float, float, float]

    @property
    def rank(self) -> tuple[Any, ...]:
        """Of those that meet the goals, any that surely does comes before one that may not."""
        return self.miss[1], self.miss[1] == 0 < self.miss[2], self.score[1], self.change, self.setting


class Race:
    """`looks` has each setting that has figures, and `refused` why each other one that was tried has none."""

    is_lenient = False  # as for `Cells`

    def __init__(self, rule: Rule, axes: Sequence[Axis], goals: Sequence[Goal], runner: Runner) -> None:
        self.rule, self.axes, self.goals, self.asked = rule, axes, goals, runner
        self.measures = [goal.measure for goal in goals]
        self.runner = runner.searching.but(precision=None)
        self.full = min(runner.run.trials, TRIALS) if runner.run.precision else runner.run.trials
        rounds = [self.full // _GROWTH**k for k in range(_ROUNDS)]
        self.rounds = [trials for trials in rounds[::-1] if trials >= min(_FEWEST, self.full)]
        self.costs = [[axis.change(key) for key in axis.keys] for axis in axes]
        self.pushed = next((place for place, goal in enumerate(goals) if goal.way), None)
        self.looks: dict[Setting, Look] = {}
        self.refused: dict[Setting, str] = {}
        self.spent = 0

    @property
    def tried(self) -> int:
        return len(self.looks) + len(self.refused)

    def keys(self, setting: Setting) -> list[Key]:
        return [axis.keys[place] for axis, place in zip(self.axes, setting, strict=True)]

    def numbers(self, setting: Setting) -> dict[str, Any]:
        return setting_of(self.axes, self.keys(setting))

    def change(self, setting: Setting) -> tuple[float, int]:
        """The sum of each number's move as a share of its range; and to settle a tie, how many numbers move."""
        moves = [costs[place] for costs, place in zip(self.costs, setting, strict=True)]
        return round(math.fsum(moves), 9), sum(move > 0 for move in moves)

    def _name(self, setting: Setting) -> str:
        return f"({', '.join(f'{axis.name} {key}' for axis, key in zip(self.axes, self.keys(setting), strict=True))})"

    def cells(self, bundles: dict[str, dict[str, Any]], runner: Runner) -> Cells:
        axes = [Bundles(self.rule, "the setting", bundles)]
        return Cells(self.rule, axes, self.measures, runner, lenient=self.is_lenient)

    def read(self, cells: Cells, cell: Cell) -> list[Estimate]:
        """A figure for each goal."""
        return [cells.estimate(cell, goal.measure) for goal in self.goals]

    def figures(self, bundles: dict[str, dict[str, Any]], runner: Runner) -> tuple[list[list[Estimate] | str], Run]:
        """Each bundle's figure for each goal, or why the rule forbids it; and the run as it went."""
        try:
            cells = self.cells(bundles, runner)
        except RuleError as error:  # the measures are known to be sound, so every one of these is forbidden
            return [str(error)] * len(bundles), runner.run
        cells.fill(cells.grid())
        self.spent += sum(found.trials or 0 for found in cells.found.values() if isinstance(found, Result))
        return [
            why if isinstance(why := cells.found[cell], str) else self.read(cells, cell) for cell in cells.grid()
        ], cells.run

    def enter(self, settings: Iterable[Setting]) -> None:
        """Give the new ones their first trials."""
        self._run(
            [one for one in dict.fromkeys(settings) if one not in self.looks and one not in self.refused],
            self.rounds[0],
        )

    def _run(self, settings: Sequence[Setting], trials: int) -> None:
        if not settings:
            return
        found, run = self.figures(
            {self._name(one): self.numbers(one) for one in settings}, self.runner.but(trials=trials)
        )
        self.runner = self.runner if run.method == "exact" else self.runner.but(method="simulate")
        trials = self.full if run.method == "exact" else trials
        for setting, figures in zip(settings, found, strict=True):
            self.looks.pop(setting, None)
            if isinstance(figures, str):
                self.refused[setting] = figures
            elif (look := self.judged(setting, figures, trials)) is not None:
                self.looks[setting] = look
            else:
                goal, figure = next(one for one in zip(self.goals, figures, strict=True) if math.isnan(one[1].value))
                self.refused[setting] = f"{goal.measure.heading} has no average: {figure.note}."

    def judged(self, setting: Setting, figures: Sequence[Estimate], trials: int) -> Look | None:
        """None if some measure has no figure, and more trials will not give it one."""
        change, reach = self.change(setting), 1 if trials >= self.full else _CAUTION
        if lacking := {figure.reason for figure in figures if math.isnan(figure.value)}:
            if lacking != {Reason.NEVER_SEEN} or trials >= self.full:
                return None
            least = change[0] if self.pushed is None else -math.inf
            return Look(setting, figures, trials, change, (0, math.inf, math.inf), (least, math.inf, math.inf))
        each = [goal.misses(figure, reach) for goal, figure in zip(self.goals, figures, strict=True) if not goal.way]
        least, likeliest, most = (math.fsum(one[k] for one in each) for k in range(3))
        scores = [change[0]] * 3
        if self.pushed is not None:
            figure, way = figures[self.pushed], self.goals[self.pushed].way
            scores = sorted(-way * value for value in (figure.value, *stretched(figure, reach)))
        return Look(setting, figures, trials, change, (least, likeliest, most), (scores[0], scores[1], scores[2]))

    @property
    def best_feasible_score(self) -> float:
        """The best score that is surely within the goals."""
        return min((look.score[2] for look in self.looks.values() if not look.miss[2]), default=math.inf)

    @property
    def any_feasible(self) -> bool:
        return any(not look.miss[0] for look in self.looks.values())

    def contenders(self) -> list[Look]:
        """Those that could still be the answer, the most promising first."""
        looks = self.looks.values()
        if not self.any_feasible:
            nearest = min((look.miss[2] for look in looks), default=0)
            return sorted((look for look in looks if look.miss[0] <= nearest), key=lambda look: look.rank)
        to_beat = self.best_feasible_score
        feasible = [look for look in looks if not look.miss[0] and look.score[0] <= to_beat]
        return sorted(feasible, key=lambda look: (look.miss[1], look.score[1], look.change, look.setting))

    def run(self, *, for_nearest: bool = True) -> None:
        """Take the contenders through the rounds. Any that find no room in one pass may in the next."""
        for _ in range(_PASSES):
            before = self.spent
            for had, trials in zip(self.rounds, self.rounds[1:], strict=False):
                if not (for_nearest or self.any_feasible):
                    return
                room = max(self.tried * self.full // (_SHARE * trials), _FINALISTS)
                self._run([look.setting for look in self.contenders() if look.trials == had][:room], trials)
            if self.spent == before or self.spent > max(self.tried / 20, 3 * _FINALISTS) * self.full:
                return

    def confirmed(self, look: Look) -> tuple[Look, Run]:
        """The search's own figures flatter its winners, so one is run again, on the dice that were asked for."""
        runner = self.asked.but(method=self.runner.run.method)
        (figures,), run = self.figures({"the best": self.numbers(look.setting)}, runner)
        return (not isinstance(figures, str) and self.judged(look.setting, figures, self.full)) or look, run

    def finalists(self) -> list[Look]:
        """Those that had all their trials, the best first. Of those within the noise of the best, the least change."""
        ranked = sorted((look for look in self.looks.values() if look.trials >= self.full), key=lambda look: look.rank)

        def is_level(look: Look) -> bool:
            if ranked[0].miss[1]:
                return look.miss[0] <= ranked[0].miss[2]
            return look.rank[:2] == ranked[0].rank[:2] and look.score[0] <= ranked[0].score[2]

        level = sorted(filter(is_level, ranked), key=lambda look: (look.change, look.setting))
        return [*level, *(look for look in ranked if not is_level(look))]
