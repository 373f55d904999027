"""Successive halving: every setting gets a few trials, and only those that could still win get more."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.rounds import race
from blastodds.analysis.results.run import TRIALS
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.search.goals import Bounds, Goal, stretched
from blastodds.analysis.stats.estimate import Estimate, Reason
from blastodds.analysis.vary.axis import Axis, Key, setting_of
from blastodds.analysis.vary.bundles import Bundles
from blastodds.analysis.vary.grid import Cells
from blastodds.kernels.errors import RuleError
from blastodds.kernels.rule import Rule

Setting = tuple[int, ...]  # the place of each number's value on its axis

_GROWTH = 4  # of the trials, from one round to the next
_ROUNDS, _FEWEST = 5, 250  # at most so many rounds, and at least so many trials in the first
_CAUTION = 2  # times its 95% interval, by which a setting must lose to be dropped early: about 1 in 20,000 by luck
_SHARE = 60  # a round may spend one part in so many of what a sweep of the same settings would
_FINALISTS = 6  # but may always take so many settings
_PASSES = 4  # through the rounds
_CHANCES = 4  # finalists of one heat that may be tried on fresh dice


@dataclass(frozen=True)
class Look:
    """What is known of one setting. `score` is the measure to be pushed, or else the change, and lower is better."""

    setting: Setting
    figures: Sequence[Estimate]
    trials: int
    change: tuple[float, int]
    miss: Bounds
    score: Bounds

    @property
    def meets(self) -> bool:
        return not self.miss.likeliest

    @property
    def rank(self) -> tuple[Any, ...]:
        """Of those that meet the goals, any that surely does comes before one that may not."""
        return self.miss.likeliest, self.meets and self.miss.most > 0, self.score.likeliest, self.change, self.setting


class Placed(NamedTuple):
    """A setting as it did in one run."""

    look: Look
    result: Result

    @property
    def place(self) -> int:
        """On the first axis."""
        return self.look.setting[0]


class Race:
    """`looks` has each setting that has figures, and `refused` why each other one that was tried has none."""

    is_lenient = False  # as for `Cells`

    def __init__(self, rule: Rule, axes: Sequence[Axis], goals: Sequence[Goal], runner: Runner) -> None:
        self.rule, self.axes, self.goals, self.asked = rule, axes, goals, runner
        self.measures = [goal.measure for goal in goals]
        self.full = min(runner.run.trials, TRIALS) if runner.run.precision else runner.run.trials
        self.runner = runner.searching.but(precision=None, trials=self.full)
        counts = (math.ceil(self.full / _GROWTH**k) for k in range(_ROUNDS))
        self._first = min(trials for trials in counts if trials >= min(_FEWEST, self.full))
        self.costs = [[axis.change(key) for key in axis.keys] for axis in axes]
        self.size = math.prod(map(len, self.costs))
        self.pushed = next((place for place, goal in enumerate(goals) if goal.way), None)
        self.looks: dict[Setting, Look] = {}
        self.refused: dict[Setting, str] = {}
        self._confirmed: list[Placed] = []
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

    def heats(self) -> Iterable[Collection[Look]]:
        """The groups that each have a winner."""
        return [self.looks.values()]

    def read(self, cells: Cells, result: Result) -> list[Estimate]:
        """A figure for each goal."""
        return [cells.mean(result, goal.measure) for goal in self.goals]

    def enter(self, settings: Iterable[Setting]) -> None:
        """Give the new ones their first trials."""
        new = [one for one in dict.fromkeys(settings) if one not in self.looks and one not in self.refused]
        self._look(new, self._first)

    def run(self) -> None:
        """Take the contenders through the rounds. Any that find no room in one pass may in the next."""

        def promote(contenders: Sequence[Setting], runner: Runner) -> dict[Setting, Look]:
            trials = runner.run.trials
            due = [one for one in contenders if self.looks[one].trials < trials <= _GROWTH * self.looks[one].trials]
            self._look(due[: max(self.tried * self.full // (_SHARE * trials), _FINALISTS)], trials)
            return self.looks

        def in_doubt(_: object = None) -> list[Setting]:
            return [look.setting for look in self.contenders()]

        for _ in range(_PASSES):
            before = self.spent
            race(in_doubt(), self.runner.rounds(_GROWTH * self._first, _GROWTH), promote, in_doubt)
            if self.spent == before or self.spent > max(self.tried / 20, 3 * _FINALISTS) * self.full:
                return

    def _look(self, settings: Sequence[Setting], trials: int) -> None:
        runner = self.runner.but(trials=trials)
        for setting, found in zip(settings, self._tried(settings, runner), strict=True):
            self.looks.pop(setting, None)
            if isinstance(found, str):
                self.refused[setting] = found
            else:
                self.looks[setting] = found.look
        self.runner = self.runner.but(method=runner.run.method)  # once some have to be simulated, all the rest are

    def _tried(self, settings: Sequence[Setting], runner: Runner) -> list[Placed | str]:
        """How each one does, or why it has no figures."""
        if not settings:
            return []
        bundles = {self._name(setting): self.numbers(setting) for setting in settings}
        try:
            axis = Bundles(self.rule, "the setting", bundles)
            cells = Cells(self.rule, [axis], self.measures, runner, lenient=self.is_lenient)
        except RuleError as error:  # the measures are known to be sound, so every one of these is forbidden
            return [str(error)] * len(settings)
        cells.fill(cells.grid())
        self.spent += sum(result.trials or 0 for result in cells.results.values())
        each = zip(settings, map(cells.found.__getitem__, cells.grid()), strict=True)
        return [one if isinstance(one, str) else self._judged(at, one, self.read(cells, one)) for at, one in each]

    def _name(self, setting: Setting) -> str:
        return f"({', '.join(f'{axis.name} {key}' for axis, key in zip(self.axes, self.keys(setting), strict=True))})"

    def _judged(self, setting: Setting, result: Result, figures: Sequence[Estimate]) -> Placed | str:
        """Or else which measure has no figure, if more trials will not give it one."""
        trials = self.full if result.run.precision else result.trials or self.full
        change, reach = self.change(setting), 1 if trials >= self.full else _CAUTION
        pairs = list(zip(self.goals, figures, strict=True))
        if lacking := [(goal, figure) for goal, figure in pairs if figure.is_missing]:
            if trials >= self.full or any(figure.reason is not Reason.NEVER_SEEN for _, figure in lacking):
                return f"{lacking[0][0].measure.heading} has no average: {lacking[0][1].note}."
            miss = Bounds(0, math.inf, math.inf)
            score = miss._replace(least=change[0] if self.pushed is None else -math.inf)
        else:
            each = [goal.misses(figure, reach) for goal, figure in pairs if not goal.way]
            miss, score = Bounds(*(math.fsum(one[k] for one in each) for k in range(3))), Bounds(*[change[0]] * 3)
            if self.pushed is not None:
                goal, figure = pairs[self.pushed]
                score = Bounds(*sorted(-goal.way * value for value in (figure.value, *stretched(figure, reach))))
        return Placed(Look(setting, figures, trials, change, miss, score), result)

    def contenders(self) -> list[Look]:
        """Those that could still win a heat, the most promising of each first; or else that could come nearest."""
        if feasible := [look for looks in zip_longest(*map(_may_win, self.heats())) for look in looks if look]:
            return feasible
        nearest = min((look.miss.most for look in self.looks.values()), default=0)
        return sorted((look for look in self.looks.values() if look.miss.least <= nearest), key=lambda look: look.rank)

    def finalists(self, looks: Iterable[Look]) -> list[Look]:
        """Those that had all their trials, the best first. Of those within the noise of the best, the least change."""
        ranked = sorted((look for look in looks if look.trials >= self.full), key=lambda look: look.rank)

        def is_level(look: Look) -> bool:
            if not ranked[0].meets:
                return look.miss.least <= ranked[0].miss.most
            return look.rank[:2] == ranked[0].rank[:2] and look.score.least <= ranked[0].score.most

        level = sorted(filter(is_level, ranked), key=lambda look: (look.change, look.setting))
        return [*level, *(look for look in ranked if not is_level(look))]

    def winners(self) -> list[Placed]:
        """Each heat's best that meets the goals on the user's dice too, as the search's own figures flatter it."""
        waiting = [[look for look in self.finalists(heat) if look.meets][:_CHANCES] for heat in self.heats()]
        won: dict[Setting, Placed] = {}
        while waiting := [looks for looks in waiting if looks]:
            won |= {one.look.setting: one for one in self._confirm([looks[0] for looks in waiting]) if one.look.meets}
            waiting = [looks[1:] for looks in waiting if looks[0].setting not in won]
        return [won[setting] for setting in sorted(won)]

    def nearest(self) -> Placed | None:
        """Where there were no winners, the setting that came nearest on the user's dice."""
        if not self._confirmed:
            looks = self.looks.values()
            self._confirm((self.finalists(looks) or sorted(looks, key=lambda look: look.rank))[:1])
        return min(self._confirmed, key=lambda one: one.look.miss.likeliest, default=None)

    def confirming(self) -> Runner:
        """It has the user's dice, and the search's method."""
        return self.asked.but(method=self.runner.run.method)

    def _confirm(self, looks: Sequence[Look]) -> list[Placed]:
        tried = self._tried([look.setting for look in looks], self.confirming())
        self._confirmed += (placed := [one for one in tried if isinstance(one, Placed)])
        return placed


def score_to_beat(looks: Iterable[Look]) -> float:
    """The best score that is surely within the goals."""
    return min((look.score.most for look in looks if not look.miss.most), default=math.inf)


def _may_win(heat: Collection[Look]) -> list[Look]:
    to_beat = score_to_beat(heat)
    feasible = [look for look in heat if not look.miss.least and look.score.least <= to_beat]
    return sorted(feasible, key=lambda look: (look.miss.likeliest, look.score.likeliest, look.change, look.setting))
