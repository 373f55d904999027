"""A race with several winners: each setting competes only with the others of its heat."""

import copy
import math
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import zip_longest
from typing import Any, NamedTuple

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.search.goals import Goal
from blastodds.analysis.search.race import Look, Race
from blastodds.analysis.stats.curve import Curve
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.bundles import Bundles
from blastodds.analysis.vary.grid import Cell, Cells
from blastodds.kernels import limits
from blastodds.kernels.errors import NotExact
from blastodds.kernels.rule import Rule

_CHANCES = 3  # finalists of one heat that may be tried on fresh dice
_TINY = 20  # times less exact work than is quick
GAP = Measure("gap", label="Largest gap")


class Entrant(NamedTuple):
    heat: Hashable
    numbers: Mapping[str, Any]


class Placed(NamedTuple):
    """An entrant, by its `place` in the list, as it did on the dice that were asked for."""

    place: int
    look: Look
    result: Result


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

    def _feasible_heats(self) -> list[Race]:
        """Each as a race of its own."""
        heats: dict[Hashable, Race] = {}
        for setting, look in sorted(self.looks.items()):
            if (heat := self.entrants[setting[0]].heat) not in heats:
                heats[heat] = copy.copy(self)
                heats[heat].looks = {}
            heats[heat].looks[setting] = look
        return [heat for heat in heats.values() if heat.any_feasible]

    def contenders(self) -> list[Look]:
        by_turns = zip_longest(*map(Race.contenders, self._feasible_heats()))
        return [look for looks in by_turns for look in looks if look] or super().contenders()

    def winners(self) -> list[Placed]:
        """Run the race. Each heat's winner still meets the goals on fresh dice; if it does not, the next is tried."""
        self.enter((place,) for place in range(len(self.entrants)))
        self.run()
        waiting = [[look for look in heat.finalists() if not look.miss[1]] for heat in self._feasible_heats()]
        won: list[Placed] = []
        for _ in range(_CHANCES):
            waiting = [looks for looks in waiting if looks]
            passed = {one.place: one for one in self._again([looks[0] for looks in waiting]) if not one.look.miss[1]}
            won += passed.values()
            waiting = [looks[1:] for looks in waiting if looks[0].setting[0] not in passed]
        return sorted(won, key=lambda one: one.place)

    def nearest(self) -> Placed | None:
        """Where there were no winners, the entrant that came nearest."""
        looks = self.finalists() or sorted(self.looks.values(), key=lambda look: look.rank)
        return next(iter(self._again(looks[:1])), None)

    def _again(self, looks: Sequence[Look]) -> list[Placed]:
        """So few may have exact answers, even if the search had to simulate."""
        if not looks:
            return []
        cells = self.cells({str(look.setting[0]): self.numbers(look.setting) for look in looks}, self.asked.but())
        cells.fill(cells.grid())
        return [
            Placed(look.setting[0], again, result)
            for look, cell in zip(looks, cells.grid(), strict=True)
            if isinstance(result := cells.found[cell], Result)
            and (again := self.judged(look.setting, self.read(cells, cell), self.full))
        ]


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

    def read(self, cells: Cells, cell: Cell) -> list[Estimate]:
        now = [curve_of(cells.result(cell), measure) for measure in self.measures]
        gap = max(old.gap(new) for old, new in zip(self.before, now, strict=True))
        margin = max(math.hypot(old.margin, new.margin) for old, new in zip(self.before, now, strict=True))
        figures = gap, max(gap - margin, 0), min(gap + margin, 1)
        value, low, high = (max(one, self.negligible) for one in figures)
        shown = Estimate(*figures, fraction=None if any(figures) else Fraction(0), is_chance=True)
        return [shown, Estimate(value, low, high, is_chance=True)]


def curve_of(result: Result, measure: Measure) -> Curve:
    counts = result.reader(measure).counts(result.tally)
    return Curve.of(counts, trials=None if result.tally.exact else counts.total())
