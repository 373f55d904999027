"""The setting of several numbers that meets several goals, with the least change to the rule."""

from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.questions.question import RANGES, Question, Section
from blastodds.analysis.questions.sweep.entry import written_range
from blastodds.analysis.questions.sweep.sweep import Over, named
from blastodds.analysis.questions.tune import wording
from blastodds.analysis.results.answer import AS_WRITTEN, Answer, StudyEntry
from blastodds.analysis.results.as_json import described, plain
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.search.goals import Goal, read_goals
from blastodds.analysis.search.race import Look, Race
from blastodds.analysis.search.settings import run_search, size_of
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.bundles import axes_of
from blastodds.analysis.vary.grid import sheet_remarks
from blastodds.kernels.errors import RuleError
from blastodds.kernels.rule import Rule
from blastodds.kernels.version import VERSION

if TYPE_CHECKING:
    import pandas as pd

_CHANCES = 4  # finalists that may be tried on fresh dice


class Tuning(Answer):
    """`best` has each number's value, and `reached` says whether that meets every goal.

    `figures` are the goals' measures with it, and `before` without it, if the rule can be run as it stands. Of
    `settings` in all, `tried` were tried, and `complete` is true if none of the rest could be the answer.
    """

    def __init__(self, race: Race, vary: Mapping[str, Any]) -> None:
        self.race, self.rule, self.goals, self._vary = race, race.rule, race.goals, vary
        self.complete, self.settings = run_search(race), size_of(race)
        self.tried = race.tried
        if not (finalists := race.finalists()):
            raise RuleError(f"None of the settings that were tried has figures. {next(iter(race.refused.values()))}")
        self.chosen, self.before, self.run = self._confirmed(finalists)
        self.figures, self.reached = list(self.chosen.figures), not self.chosen.miss[1]
        self.best = dict(zip((axis.name for axis in race.axes), race.keys(self.chosen.setting), strict=True))
        self.trials_spent = race.spent

    def _confirmed(self, finalists: list[Look]) -> tuple[Look, list[Estimate] | None, Run]:
        """If the best finalist fails on fresh dice, the next is tried."""
        race, found = self.race, []
        for look in [one for one in finalists[:_CHANCES] if not one.miss[1]] or finalists[:1]:
            found.append(race.confirmed(look))
            if not found[-1][0].miss[1]:
                break
        chosen, run = min(found, key=lambda one: one[0].miss[1])
        (before,), _ = race.figures({"as it stands": {}}, Runner.like(run).but(method=race.runner.run.method))
        return chosen, None if isinstance(before, str) else before, run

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
        looks = [look for look in self.race.looks.values() if look.miss[1] < float("inf")]
        looks = [self.chosen if look.setting == self.chosen.setting else look for look in looks]
        met = {frozenset(k for k in ranges if not self.goals[k].misses(look.figures[k], 1)[1]) for look in looks}
        found: list[set[int]] = []
        for size in () if self.reached else sorted({1, 2, 3, len(ranges)}):
            for some in map(set, combinations(ranges, size)):
                if not any(some <= one for one in met) and not any(smaller <= some for smaller in found):
                    found.append(some)
        return [tuple(self.goals[k] for k in sorted(some)) for some in found]

    @property
    def others(self) -> list[Look]:
        """The next best settings, with the search's own figures."""
        return [look for look in self.race.finalists() if look.setting != self.chosen.setting]

    @property
    def sentences(self) -> list[str]:
        return [*wording.sentences(self), *self.run.shortfall]

    def listings(self) -> list[Listing]:
        return wording.listings(self)

    @property
    def heading(self) -> str:
        return "Tuning the numbers"

    def _remarks(self) -> list[str]:
        return [*sheet_remarks(self.race.axes), *self.rule.using(**self.race.numbers(self.chosen.setting)).remarks]

    @property
    def rules(self) -> dict[str, Rule]:
        return {self.rule.name: self.rule}

    @property
    def varied(self) -> list[str]:
        return [name for axis in self.race.axes for name in axis.varied]

    @property
    def frame(self) -> "pd.DataFrame":
        """A row for each setting that was tried and is allowed, the best first, with the trials that it was given."""
        import pandas as pd

        from blastodds.analysis.results.frames import spread_out

        rest = (look for look in self.race.looks.values() if look.setting != self.chosen.setting)
        rows = []
        for look in self.chosen, *sorted(rest, key=lambda look: look.rank):
            numbers = zip((axis.name for axis in self.race.axes), self.race.keys(look.setting), strict=True)
            figures = {
                goal.measure.label or goal.measure.text: one for goal, one in zip(self.goals, look.figures, strict=True)
            }
            trials = look.trials if any(figure.margin for figure in look.figures) else None
            about = {"meets": not look.miss[1], "change": look.change[0], "trials": trials}
            rows.append(
                {f"{name}_number" if name in about else name: key for name, key in numbers}
                | spread_out(figures)
                | about
            )
        return pd.DataFrame(rows).astype({"trials": "Int64"})

    def study_entry(self) -> StudyEntry:
        """The search is repeated as it was asked for, as another method or other trials would take another path."""
        asked, axes = self.race.asked.run, {axis.name: axis for axis in self.race.axes}
        how: dict[str, Any] = {"method": asked.method, "trials": asked.trials, "seed": asked.seed}
        how |= {"precision": asked.precision} if asked.precision else {}
        section = {
            "vary": {name: written_range(self.rule, axes[name], given) for name, given in self._vary.items()},
            "goals": {goal.measure.label or goal.measure.text: goal.text for goal in self.goals},
        }
        labelled = [goal.measure for goal in self.goals if goal.measure.label]
        return StudyEntry(how, {AS_WRITTEN: self.rule}, labelled, sections={"tune": section})

    def to_dict(self) -> dict[str, Any]:
        figures = [
            {"measure": goal.measure.text, "label": str(goal.measure), "variant": "tuned", "goal": goal.text}
            | plain(figure, "mean")
            | {"is_chance": goal.is_chance}
            for goal, figure in zip(self.goals, self.figures, strict=True)
        ]
        return {
            "version": VERSION,
            **described(self.rule),
            **self.run.saved,
            "over": {axis.name: list(axis.keys) for axis in self.race.axes},
            "target": "; ".join(f"{goal.measure.text}: {goal.text}" for goal in self.goals),
            "best": self.best,
            "reached": self.reached,
            "conflicts": [[goal.measure.text for goal in some] for some in self.conflicts],
            "settings": self.settings,
            "tried": self.tried,
            "complete": self.complete,
            "trials_spent": self.trials_spent,
            "verdict": self.verdict,
            "figures": figures,
        }


def _planned(
    rule: Rule, vary: Over, goals: Any, labelled: Mapping[str, Measure], executor: Any = None, **run: Any
) -> Callable[[], Tuning]:
    """Validate the arguments, and return a function that runs the search."""
    ranges = rule.variant.numbers.flattened(named(vary, "vary"))
    axes = axes_of(rule, ranges)
    for axis in axes:
        axis.sort()
        if axis.now is None and axis.name in rule.numbers:  # left as none, it may follow from other numbers
            resolved = meaning.amount(rule, axis.name)
            axis.now = (
                axis.know(resolved.fraction) if isinstance(resolved, Estimate) and None not in axis.keys else None
            )
    wanted, asked = read_goals(rule, goals, labelled), Runner.asked(executor=executor, **run)
    return lambda: Tuning(Race(rule, axes, wanted, asked), ranges)


def tune(
    rule: Rule | str,
    vary: Over,
    goals: Mapping[str | Measure, Any],
    *,
    method: str = "auto",
    trials: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    precision: float | str | None = None,
    executor: Any = None,
) -> Tuning:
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
    run = {"method": method, "trials": trials, "seed": seed, "threads": threads, "precision": precision}
    return _planned(as_rule(rule), vary, goals, {}, executor, **run)()


def _plan(section: Section) -> Callable[[], Tuning]:
    labelled = {measure.label: measure for measure in section.measures if measure.label}
    return _planned(section.rule, section.ranges("vary"), section.given["goals"], labelled, **section.options)


QUESTION = Question(
    "tune",
    {"vary": RANGES, "goals": dict},
    _plan,
    example="""rule = "generic.blast"
numbers = { hit = 1, directions = 4, figures = { line = 5, spacing = 1.5 } }
[[variant]]
label = "As printed"
[[tune]]
vary = { template = [3, 6], kill = "25..75%:25" }
goals = { enemy_casualties = "2..3", "enemy_casualties == 0" = "..2%" }""",
    needs=("vary", "goals"),
    leads=True,
)
