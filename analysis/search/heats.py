"""A race with several winners: each setting competes only with the others of its heat."""

import math
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.search.goals import Goal
from blastodds.analysis.search.race import Look, Placed, Race
from blastodds.analysis.stats.curve import Curve
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.bundles import Bundles
from blastodds.analysis.vary.grid import Cells
from blastodds.kernels import limits
from blastodds.kernels.errors import NotExact
from blastodds.kernels.rule import Rule

_TINY = 20  # times less exact work than is quick
GAP = Measure("gap", label="Largest gap")


class Entrant(NamedTuple):
    heat: Hashable
    numbers: Mapping[str, Any]


class Heats(Race):
    """Of two entrants that do as well, the one listed first wins. We chose them, so a step may well refuse one."""

    is_lenient = True

    def __init__(self, rule: Rule, entrants: Sequence[Entrant], goals: Sequence[Goal], runner: Runner) -> None:
        bundles = {str(place): entrant.numbers for place, entrant in enumerate(entrants)}
        super().__init__(rule, [Bundles(rule, "entrant", bundles)], goals, runner)
        self.entrants, self.costs = entrants, [[float(place) for place in range(len(entrants))]]
        if self.runner.is_exact:  # where the rule is tiny, the odd entrant that is slower need not make all simulate
            with suppress(NotExact):
                Runner(replace(runner.run, method="exact"), work=limits.QUICK_WORK // _TINY).result_once(rule)
                self.runner.work = limits.QUICK_WORK if runner.run.method == "auto" else None

    def heats(self) -> Iterable[Collection[Look]]:
        heats: dict[Hashable, list[Look]] = {}
        for (place,), look in sorted(self.looks.items()):
            heats.setdefault(self.entrants[place].heat, []).append(look)
        return heats.values()

    def confirming(self) -> Runner:
        """The winners are so few that they may have exact answers, even if the search had to simulate."""
        return self.asked.but()

    def winners(self) -> list[Placed]:
        """It runs the race first."""
        self.enter((place,) for place in range(len(self.entrants)))
        self.run()
        return super().winners()


class Likeness(Heats):
    """Each heat is won by the entrant whose odds are most like the rule's own, if its gap is at most `widest`.

    The first of a look's figures is that gap. Gaps under `negligible` count as a tie.
    """

    def __init__(
        self,
        rule: Rule,
        entrants: Sequence[Entrant],
        measures: Sequence[Measure],
        runner: Runner,
        *,
        widest: float,
        negligible: float,
    ) -> None:
        goals = [Goal(GAP, is_chance=True, high=Fraction(str(widest))), Goal(GAP, is_chance=True, way=-1)]
        super().__init__(rule, entrants, goals, runner)
        self.measures, self.negligible = list(measures), negligible
        self.before = [curve_of(runner.result(rule, *measures), measure) for measure in measures]

    def read(self, cells: Cells, result: Result) -> list[Estimate]:
        now = [curve_of(result, measure) for measure in self.measures]
        gap = max(old.gap(new) for old, new in zip(self.before, now, strict=True))
        margin = max(math.hypot(old.margin, new.margin) for old, new in zip(self.before, now, strict=True))
        figures = gap, max(gap - margin, 0), min(gap + margin, 1)
        value, low, high = (max(one, self.negligible) for one in figures)
        shown = Estimate(*figures, fraction=None if any(figures) else Fraction(0), is_chance=True)
        return [shown, Estimate(value, low, high, is_chance=True)]


def curve_of(result: Result, measure: Measure) -> Curve:
    counts = result.reader(measure).counts(result.tally)
    return Curve.of(counts, trials=None if result.tally.exact else counts.total())
