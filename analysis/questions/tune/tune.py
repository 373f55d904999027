"""The setting of several numbers that meets several goals, with the least change to the rule."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any, Unpack

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.questions import arguments
from blastodds.analysis.questions.question import question
from blastodds.analysis.questions.tune import wording
from blastodds.analysis.results import frames
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.figure_rows import FigureRow
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.run import RunOptions
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.search.goals import Goal, read_goals
from blastodds.analysis.search.race import Look, Race
from blastodds.analysis.search.settings import run_search
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.axis import Axis, Key
from blastodds.analysis.vary.bundles import Over, axes_of, named
from blastodds.analysis.vary.grid import sheet_remarks
from blastodds.analysis.vary.loop_guard import runaway_with
from blastodds.analysis.vary.perturb import runnable
from blastodds.kernels.errors import RuleError
from blastodds.kernels.rule import Rule


class Tuning(Answer):
    """`best` has each number's value, and `reached` says whether that meets every goal.

    `figures` are the goals' measures with it, and `before` without it, if the rule can be run as it stands. Of
    `settings` in all, `tried` were tried, and `complete` is true if none of the rest could be the answer.
    """

    heading = "Tuning the numbers"

    def __init__(self, race: Race) -> None:
        self.race, self.rule, self.goals, self.as_read = race, race.rule, race.goals, {"goals": race.goals}
        self.complete, self.settings = run_search(race), race.size
        self.tried = race.tried
        if not (finalists := race.finalists(race.looks.values())):
            raise RuleError(f"None of the settings that were tried has figures. {next(iter(race.refused.values()))}")
        if placed := next(iter(race.winners()), None) or race.nearest():
            self.chosen, self.run = placed.look, placed.result.run
        else:  # some case is so rare that only the search's dice met it
            self.chosen, self.run = finalists[0], race.runner.run
        self.figures, self.reached = list(self.chosen.figures), self.chosen.meets
        self.best, self.trials_spent = self._numbers(self.chosen), race.spent
        self.others = [look for look in finalists if look.setting != self.chosen.setting]  # with the search's figures
        self.before: list[Estimate] | None = None
        if isinstance(runnable(self.rule), Rule):
            standing = Runner.like(self.run).but(method=race.runner.run.method).result(self.rule, *race.measures)
            self.before = list(map(standing.mean, race.measures))

    def _numbers(self, look: Look) -> dict[str, Key]:
        return {axis.name: key for axis, key in zip(self.axes, self.race.keys(look.setting), strict=True)}

    @property
    def coverage(self) -> float:
        """The share of all the settings that was tried."""
        return self.tried / self.settings

    @property
    def tuned(self) -> Rule:
        """The rule with the best setting."""
        return self.rule.using(**self.race.numbers(self.chosen.setting))

    @cached_property
    def conflicts(self) -> list[tuple[Goal, ...]]:
        """The smallest sets of goals that no setting tried meets together. A set of one is a goal out of reach."""
        ranges = [place for place, goal in enumerate(self.goals) if not goal.way]
        looks = [look for look in self._looks if look.miss.likeliest < float("inf")]
        met = {frozenset(k for k in ranges if not self.goals[k].misses(look.figures[k], 1).likeliest) for look in looks}
        found: list[set[int]] = []
        for size in () if self.reached else sorted({1, 2, 3, len(ranges)}):
            for some in map(set, combinations(ranges, size)):
                if not any(some <= one for one in met) and not any(smaller <= some for smaller in found):
                    found.append(some)
        return [tuple(self.goals[k] for k in sorted(some)) for some in found]

    @property
    def _looks(self) -> list[Look]:
        """Every setting that has figures, the best first."""
        rest = (look for look in self.race.looks.values() if look.setting != self.chosen.setting)
        return [self.chosen, *sorted(rest, key=lambda look: look.rank)]

    @property
    def sentences(self) -> list[str]:
        return [*wording.sentences(self), *self.run.shortfall]

    def listings(self) -> list[Listing]:
        return wording.listings(self)

    def _remarks(self) -> list[str]:
        return [*sheet_remarks(self.axes), *self.tuned.remarks]

    @property
    def axes(self) -> Sequence[Axis]:
        return self.race.axes

    @property
    def left_alone(self) -> list[str]:
        return [axis.name for axis in self.axes if self.best[axis.name] == axis.now]

    @property
    def frame(self) -> frames.Frame:
        """A row for each setting that was tried and is allowed, the best first, with the trials that it was given."""
        names, rows = [measure.label or measure.text for measure in self.race.measures], []
        for look in self._looks:
            trials = look.trials if any(figure.margin for figure in look.figures) else None
            about = {"meets": look.meets, "change": look.change[0], "trials": trials}
            numbers = {f"{name}_number" if name in about else name: key for name, key in self._numbers(look).items()}
            rows.append(numbers | dict(zip(names, look.figures, strict=True)) | about)
        return frames.of_records(rows).astype({"trials": "Int64"})

    def rows(self) -> list[FigureRow]:
        each = zip(self.goals, self.figures, strict=True)
        return [FigureRow(goal.measure, figure, "tuned", notes={"goal": goal.text}) for goal, figure in each]

    def details(self) -> dict[str, Any]:
        return {
            "over": {axis.name: list(axis.keys) for axis in self.axes},
            "target": "; ".join(f"{goal.measure.text}: {goal.text}" for goal in self.goals),
            "best": self.best,
            "reached": self.reached,
            "conflicts": [[goal.measure.text for goal in some] for some in self.conflicts],
            "settings": self.settings,
            "tried": self.tried,
            "complete": self.complete,
            "trials_spent": self.trials_spent,
        }


@question(
    leads=True,
    vary=arguments.Ranges(
        "the numbers that may change, and their values: 2..8, 1,2,3 or 1..3:0.5",
        missing="There is nothing to tune. Name numbers and their values, as in --vary skill=3..7.",
    ),
    goals=arguments.Goals(),
)
def tune(
    rule: Rule | str,
    vary: Over,
    goals: Mapping[str | Measure, Any],
    **run: Unpack[RunOptions],
) -> Callable[[], Tuning]:
    """The least change to some numbers that meets every goal, or else the setting that comes nearest.

    Args:
        rule: A rule, a rule's name, or dice notation.
        vary: Any count of numbers, each with its values as for `sweep`.
        goals: Each measure with a range, such as "1.8..2.6", "..45%" or "2..". One may be "max" or "min" instead.
        trials: What the finalists get. Other settings get far fewer.
        method: With `seed`, `threads`, `precision` and `executor`, as for `sweep`.

    Returns:
        A result with `best`, `reached`, `conflicts`, `coverage`, and the `tuned` rule.

    Example:
        >>> goals = {"total": "11..12", "total < 6": "..2%"}
        >>> found = bo.tune("(count)d6 + bonus", {"count": "1..4", "bonus": "0..3"}, goals)
        >>> found.best, found.reached
        ({'count': 3, 'bonus': 1}, True)
    """
    rule = as_rule(rule)
    axes = [axis.sort() for axis in axes_of(rule, named(vary, "vary"))]
    for axis in (axis for axis in axes if axis.is_ours):
        axis.keys = [key for key in axis.keys if not runaway_with(rule, axis.setting(key))]
    for axis in axes:
        may_follow = axis.now is None and axis.name in rule.numbers and None not in axis.keys  # from other numbers
        if may_follow and isinstance(resolved := meaning.amount(rule, axis.name), Estimate):
            axis.now = axis.know(resolved.fraction)
    race = Race(rule, axes, read_goals(rule, goals), Runner.asked(**run))
    return lambda: Tuning(race)
