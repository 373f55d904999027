"""Many quick runs of a rule and its neighbours, with shared dice, within a count of work."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.play.mixture import Mixture
from blastodds.analysis.results.play.picked import picks_made
from blastodds.analysis.results.play.picks import settled
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.search.ties import sure_direction
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary import perturb
from blastodds.kernels import limits
from blastodds.kernels.backends import engines
from blastodds.kernels.errors import NotExact, RuleError
from blastodds.kernels.model.number import Number
from blastodds.kernels.rule import Rule

Changes = Mapping[str, Any]

NEVER_ENDS, NO_EFFECT, UNREAD_ROW = "never ends", "no effect", "row cannot come up"
WORSE_ODDS, KNIFE_EDGE = "better stat, worse odds", "knife edge"
NEVER_BEST, NO_CHOICE, LOPSIDED = "never best", "no real choice", "lopsided table"

_EXACT_WORK = 300_000  # shared among a rule's numbers; one that takes more is quicker to simulate
_PICKING = 20_000  # trials
_GLANCE_TRIALS, _GLANCE_STEPS = 4_000, 400_000  # at most, for a first look
_CLOSE_TRIALS, _CLOSE_STEPS = 400_000, 20_000_000  # and to confirm a warning
_BUDGET = 400_000_000  # steps, for all the runs of one search
_EACH_RUN = 100_000  # what it is worth to start a run
_EACH_LETTER, _FREE_LETTERS = 100, 5_000  # and to read a long map or table again, for each variant
_EXACT_STEPS = 20  # what a unit of exact work is worth
_COMPARISONS = 100  # about how many differences a check looks at
_FAR: dict[str, list[Any]] = {"chance": [0, 1], "directions": [1, 3, "any"], "roll": [0, 1, 20]}


@dataclass(frozen=True)
class Finding:
    """One warning. `about` is the number, table or outcome, and `numbers` the changes that it takes, if any."""

    kind: str
    about: str
    sentence: str
    numbers: Changes
    variant: str = ""
    rule: str = ""

    def __str__(self) -> str:
        where = ", ".join(filter(None, (self.variant and f"“{self.variant}”", self.rule)))
        return f"{where}: {self.sentence}" if where else self.sentence


class OutOfWork(Exception):
    """A search has used up its allowance."""


class Probe:
    """Runs are exact if the rule is tiny. `nearby` says whether to look at other settings for trouble too.

    `played` is the rule as it was given. In `rule`, any picks are fixed at their best, and are options like any other.
    """

    def __init__(self, rule: Rule, run: Run, *, nearby: bool = True) -> None:
        self.played = rule
        if rule.choices.picks:
            best = rule if picks_made(rule) else settled(rule, Runner(run).but(trials=min(run.trials, _PICKING)))
            rule = best.with_picks_fixed()
        self.rule, self.nearby, self._runner = rule, nearby, Runner(run)
        self._variants: dict[str, Rule | None] = {}
        self._results: dict[tuple[Rule, bool], Result | None] = {}
        letters = sum(len(str(number.value)) for number in rule.numbers.values())
        self._each_variant = _EACH_LETTER * max(letters - _FREE_LETTERS, 0)
        self.reset_budget()
        self.base = self._runner.by_one_method(lambda _: self.run(rule))

    @property
    def is_exact(self) -> bool:
        return self._runner.is_exact

    def reset_budget(self) -> None:
        self._budget = _BUDGET

    def _spend(self, steps: int) -> None:
        if self._budget < 0:
            raise OutOfWork
        self._budget -= steps

    @property
    def how(self) -> Run:
        return (self._runner.but(method="exact") if self.is_exact else self._close_look).run

    @cached_property
    def _close_look(self) -> Runner:
        return self._runner.affording(_CLOSE_STEPS, self.rule, most=_CLOSE_TRIALS)

    @cached_property
    def glance(self) -> Runner:
        return self._close_look.but(threads=1).affording(_GLANCE_STEPS, self.rule, most=_GLANCE_TRIALS)

    @property
    def evidence(self) -> str:
        """What must follow a claim that something never happens."""
        return "" if self.is_exact else f" in {self.how.trials:,} trials"

    def run(self, rule: Rule, *, close: bool = False) -> Result:
        """The rule's result, or the error that it raises."""
        self._spend(_EACH_RUN)
        if self.is_exact:
            work = _EXACT_WORK // max(len(rule.numbers), 5) if rule is self.rule else _EXACT_WORK
            try:
                return Runner(self.how, work=None if self._runner.run.method == "exact" else work).played([rule])[0]
            except NotExact:
                self._budget -= work * _EXACT_STEPS
                raise
        plan = rule.plan()
        (result,) = (self._close_look if close else self.glance).played([rule], mixtures=[Mixture.of(plan)])
        self._budget -= int(result.run.trials * engines.cost(plan) * (1 + result.cut_off * limits.PASSES / 8))
        return result

    def variant(self, changes: Changes) -> Rule | None:
        if (key := repr(sorted(changes.items()))) not in self._variants:
            self._spend(self._each_variant)
            self._variants[key] = perturb.changed(self.rule, **changes) if changes else self.rule
        return self._variants[key]

    def result(self, changes: Changes, *, close: bool = False) -> Result | None:
        """None if the rule forbids these numbers, or cannot be run with them."""
        if (rule := self.variant(changes)) is None:
            return None
        if (key := (rule, close and not self.is_exact)) not in self._results:
            try:
                self._results[key] = self.run(rule, close=close)
            except RuleError:
                self._results[key] = None
        return self._results[key]

    def gap(self, before: Changes, after: Changes, measure: str | Measure) -> tuple[int, Estimate, Estimate]:
        """A close look: which way the measure surely moves, if it does, and its two means."""
        old, new = self.result(before, close=True), self.result(after, close=True)
        if old is None or new is None:
            return 0, Estimate.missing(""), Estimate.missing("")
        return sure_direction(old, new, measure, _COMPARISONS), old.mean(measure), new.mean(measure)

    def options(self) -> Iterator[Changes]:
        """Each other value of each choice and flag."""
        return ({name: value} for name, number in self.rule.numbers.items() for value in number.other_options)

    def finding(self, kind: str, about: str, changes: Changes, rest: str) -> Finding:
        """Its sentence opens with any changes that it takes, as in "With terrain = flammable, "."""
        settings = " and ".join(f"{name} = {self.rule.as_read(name, value).text}" for name, value in changes.items())
        return Finding(kind, about, f"With {settings}, {rest}" if changes else rest[0].upper() + rest[1:], changes)


def near(number: Number) -> list[Any]:
    """A step either way, the other options, and the rivals listed."""
    if number.value is None or not (number.is_quantity or number.kind == "roll"):
        return number.other_options or list(number.plausible)
    down, up = perturb.either_side(number, 0.25 if number.kind == "chance" else 1)
    return [up, down, *number.plausible]


def far(number: Number) -> list[Any]:
    """Values that should get past any cap or threshold."""
    if number.kind in _FAR or not number.is_quantity:
        return _FAR.get(number.kind, [])
    size: float = abs(number.value or 0)
    low = -size - 10 if number.low is None else number.low
    high = min(4 * size + 10, math.inf if number.high is None else number.high)
    return list(dict.fromkeys([low, high, 0, 2 * size + 3, size // 2 if number.kind == "whole" else size / 2]))
