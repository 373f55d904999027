"""Where the best option changes as some numbers do."""

import copy
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, starmap, zip_longest
from typing import Any, NamedTuple

from blastodds.analysis.questions.play.options import counted
from blastodds.analysis.questions.sweep.grid_answer import GridAnswer
from blastodds.analysis.results.figure_rows import FigureRow
from blastodds.analysis.results.listing import Kind, Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.play.decisions import strategy_of
from blastodds.analysis.results.play.picked import picks_made
from blastodds.analysis.results.play.picks import settled
from blastodds.analysis.results.play.words import aim_words, what_it_gets
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.results.wording.figures import NamedFigure, of_listings
from blastodds.analysis.search.refine import grain_for, refine
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.axis import Axis, Key
from blastodds.analysis.vary.bundles import Over, axes_of
from blastodds.analysis.vary.grid import Cells
from blastodds.kernels.errors import RuleError, listed
from blastodds.kernels.rule import Rule

_FINEST = 200  # parts into which halving may cut the range
_LONGEST = 60  # characters of an option that a verdict quotes
_NAMED = 4  # changes, in a verdict


class Switch(NamedTuple):
    """The best option is `before` up to `low`, and `after` from `high`."""

    low: Key
    high: Key
    before: str
    after: str


@dataclass(frozen=True)
class _Option:
    key: Hashable
    words: str = field(compare=False)


@dataclass(frozen=True)
class Best:
    """For each pick, and then the first real decision: the options that are best, or that noise leaves in doubt."""

    options: tuple[frozenset[_Option], ...]

    @classmethod
    def of(cls, rule: Rule) -> "Best":
        """For the rule that a result holds. A mix is one option, and so is a plan that has no one opening."""
        found = []
        for place, picked in enumerate(picks_made(rule)):
            ways = [] if place and picked.is_idle else [sorted(picked.shares), *([one] for one in picked.close)]
            found.append([_Option(frozenset(picked.keys[one] for one in way), " or ".join(way)) for way in ways])
        if strategy := strategy_of(rule):
            from blastodds.analysis.questions.play.rules_of_thumb import rule_of_thumb
            from blastodds.analysis.questions.play.situations import arising, opening

            if not (first := list(starmap(_Option, opening(strategy).items()))):
                real = [some for every in arising(strategy, with_ties=True) if len((some := every.real).often)]
                plans = map(rule_of_thumb, real[:1])
                first = [_Option(plan.key, plan.words("{}" if plan.exceptions else "always {}")) for plan in plans]
            found.append(first)
        return cls(tuple(map(frozenset, found)))

    def shared(self, other: "Best | None") -> "Best | None":
        """What is best in both, if anything is. An empty set stands for any option."""
        if other is None:
            return None
        pairs = list(zip_longest(self.options, other.options, fillvalue=frozenset[_Option]()))
        if any(ours and theirs and not ours & theirs for ours, theirs in pairs):
            return None
        return Best(tuple(ours & theirs or ours | theirs for ours, theirs in pairs))

    def __str__(self) -> str:
        return "; ".join(" or ".join(sorted(one.words for one in some)) for some in self.options if some) or "any"


class Switches(GridAnswer):
    """`switches` are the changes, in order. `best` has the value at the first, from which the new option is best."""

    def __init__(self, cells: Cells, vary: Over) -> None:
        cells.fill(cells.grid())
        super().__init__(cells)
        self.as_read = {"vary": vary, "between": None, "measure": None}
        self._bests = {cell: Best.of(one.rule) for cell in cells.grid() if isinstance(one := cells.found[cell], Result)}
        self.options = {cell: str(best) for cell, best in self._bests.items()}
        self._throughout: Best | None = Best(())
        for best in self._bests.values():
            self._throughout = best.shared(self._throughout)
        self.switches = self._narrowed() if len(cells.axes) == 1 else []
        self.reached = self._throughout is None
        self.best = {cells.axes[0].name: self.switches[0].high} if self.switches else {}

    def _narrowed(self) -> list[Switch]:
        """As far as the number can be divided and the noise allows. The table keeps to the values that were asked."""
        found: dict[Key, Best | None] = {key: best for (key,), best in self._bests.items()}
        axis = copy.copy(self.cells.axes[0])
        axis.keys = list(found)
        axis.grain = grain_for(axis.sort(), _FINEST)

        def look() -> list[Switch]:
            for low, key, high in zip(axis.keys, axis.keys[1:], axis.keys[2:], strict=False):
                if key not in found:
                    found[key] = self._between(axis.setting(key), found[low], found[high])
            return list(_switches([(key, best) for key in axis.keys if (best := found[key])]))

        return refine(look, lambda switches: [(axis, one.low, one.high) for one in switches])

    def _between(self, numbers: Mapping[str, Any], before: Best | None, after: Best | None) -> Best | None:
        """None if the rule forbids these numbers, or noise cannot tell which of its neighbours it sides with."""
        try:
            best = Best.of(settled(self.rule.using(**numbers), self.cells.runner.but(method=self.method)))
        except RuleError:
            return None
        return None if self.method != "exact" and best.shared(before) and best.shared(after) else best

    @property
    def heading(self) -> str:
        return f"The best option, by {listed(self.labels)}"

    @property
    def sentences(self) -> list[str]:
        return [*self._findings(), *self.run.shortfall]

    def _findings(self) -> list[str]:
        axis, names = self.cells.axes[0], listed(self.labels)
        taken = list(map(str, dict.fromkeys(self._bests.values())))
        if best := self._throughout:
            if not taken[1:] and all(len(some) < 2 for some in best.options):
                return [f"The best option is “{best}” with every value tried for {names}."]
            beats = "beats" if self.method == "exact" else "is shown to beat"
            return [f"No other option {beats} “{best}” with any value tried for {names}."]
        if max(map(len, taken)) > _LONGEST:
            steps = [f"from {axis.label(one.low)} to {axis.label(one.high)}" for one in self.switches]
            where = f"as {names} goes {listed(steps)}" if 0 < len(steps) <= _NAMED else f"with {names}"
            return [f"The best plan changes {where}.", "The table has each plan."]
        if not self.switches or len(self.switches) > _NAMED:
            some = [f"“{option}”" for option in taken[:_NAMED]] + (["others"] if taken[_NAMED:] else [])
            return [f"Depending on {names}, the best option is {listed(some, 'or')}."]
        return [
            f"The best option changes from “{one.before}” to “{one.after}” as {names} goes from "
            f"{axis.label(one.low)} to {axis.label(one.high)}."
            for one in self.switches
        ]

    def listings(self) -> list[Listing]:
        side, cells = self.rule.choices.sides(self.rule.state)[0], self.cells
        rows: list[tuple[Any, ...]] = [
            (*map(Axis.label, cells.axes, cell), self.options.get(cell, ""), cells.estimate(cell))
            for cell in cells.grid()
        ]
        pairs = pairwise(map(self._bests.get, cells.grid()))
        vital = [k + end for k, (one, other) in enumerate(pairs) if one != other for end in (0, 1)]
        header = [*map(meaning.capital, self.labels), "Best option", what_it_gets(side)]
        note = f"That is {aim_words(self.rule, side, self.varied)}."
        return [Listing(self.heading, header, rows, note, Kind.GRID, vital=vital[: 2 * _NAMED])]

    def named_figures(self) -> list[NamedFigure]:
        found = [
            NamedFigure(
                counted(float(one.high)) if isinstance(one.high, int | float) else str(one.high),
                {"change": [f"change {k}"]},
                frozenset({"change"} if k == 1 else ()),
                numbers={"before": one.before, "after": one.after},
            )
            for k, one in enumerate(self.switches, 1)
        ]
        return found + of_listings(self.listings())

    def rows(self) -> list[FigureRow]:
        """For each setting tried, what the first side gets."""
        notes = {cell: {"best_option": self.options.get(cell, "")} for cell in self.cells.grid()}
        return [row for cell in notes for row in self.cell_rows(cell, self.cells.found[cell], notes[cell])]

    def details(self) -> dict[str, Any]:
        return {"best": self.best, "switches": [one._asdict() for one in self.switches]}


def _switches(line: Sequence[tuple[Key, Best]]) -> Iterator[Switch]:
    """Wherever nothing that has been best since the last one still is."""
    so_far = line[0][1]
    for (low, _), (high, best) in pairwise(line):
        if not (shared := so_far.shared(best)):
            yield Switch(low, high, str(so_far), str(best))
        so_far = shared or best


def cells_of_choices(rule: Rule, over: Mapping[str, Any], runner: Runner) -> Cells:
    if not rule.choices:
        raise RuleError(
            f"Give a target, such as 0.5. {rule.name} holds no choices, so it has no best option to follow."
        )
    sides: Sequence[str] = rule.choices.sides(rule.state)
    aim = rule.choices.aims(rule.variant, rule.state, sides[:1])[sides[0]]
    return Cells(rule, axes_of(rule, over), [Measure(aim.text)], runner)
