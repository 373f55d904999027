"""Where the best option changes as some numbers do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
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
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.axis import Key
from blastodds.analysis.vary.bundles import Over, axes_of
from blastodds.analysis.vary.grid import Cell, Cells
from blastodds.kernels.errors import RuleError, listed
from blastodds.kernels.rule import Rule

_HALVINGS = 10
_LONGEST = 60  # characters of an option that a verdict quotes
_NAMED = 4  # changes, in a verdict


class Switch(NamedTuple):
    """The best option is `before` up to `low`, and `after` from `high`."""

    low: Key
    high: Key
    before: str
    after: str


@dataclass(frozen=True)
class Best:
    """For each pick, and then the first real decision: the options that are best, or that noise leaves in doubt."""

    options: tuple[frozenset[str], ...]

    @classmethod
    def of(cls, rule: Rule) -> "Best":
        """For the rule that a result holds. A mix is one option, and so is a plan that has no one opening."""
        found = [
            frozenset([" or ".join(sorted(picked.shares)), *picked.close] if not (k and picked.is_idle) else ())
            for k, picked in enumerate(picks_made(rule))
        ]
        if strategy := strategy_of(rule):
            from blastodds.analysis.questions.play.rules_of_thumb import rule_of_thumb
            from blastodds.analysis.questions.play.situations import arising, opening

            if not (first := opening(strategy)):
                real = [some for every in arising(strategy, with_ties=True) if len((some := every.real).often)]
                first = [one.words("{}" if one.exceptions else "always {}") for one in map(rule_of_thumb, real[:1])]
            found.append(frozenset(first))
        return cls(tuple(found))

    def shared(self, other: "Best | None") -> "Best | None":
        """What is best in both, if anything is. An empty set stands for any option."""
        if other is None:
            return None
        pairs = list(zip_longest(self.options, other.options, fillvalue=frozenset[str]()))
        if any(ours and theirs and not ours & theirs for ours, theirs in pairs):
            return None
        return Best(tuple(ours & theirs or ours | theirs for ours, theirs in pairs))

    def __str__(self) -> str:
        return "; ".join(" or ".join(sorted(some)) for some in self.options if some) or "any"


class Switches(GridAnswer):
    """`switches` are the changes, in order. `best` has the value at the first, from which the new option is best."""

    def __init__(self, cells: Cells, vary: Over) -> None:
        cells.fill(cells.grid())
        super().__init__(cells)
        self.as_read = {"vary": vary, "between": None, "measure": None}
        found = {cell: Best.of(one.rule) for cell in cells.grid() if isinstance(one := cells.found[cell], Result)}
        self.options = {cell: str(best) for cell, best in found.items()}
        self._throughout: Best | None = Best(())
        for best in found.values():
            self._throughout = best.shared(self._throughout)
        self.switches: list[Switch] = []
        if len(cells.axes) == 1:
            order = sorted(found) if cells.axes[0].is_ordered else list(found)
            so_far = found[order[0]]
            for (low,), (high,) in pairwise(order):
                self.switches += self._between(low, high, so_far, found[high,], _HALVINGS)
                so_far = so_far.shared(found[high,]) or found[high,]
        self.reached = self._throughout is None
        self.best = {cells.axes[0].name: self.switches[0].high} if self.switches else {}

    def _between(self, low: Key, high: Key, before: Best, after: Best, halvings: int) -> list[Switch]:
        """Halve the gap, as far as the number can be divided and the noise allows."""
        if before.shared(after):
            return []
        axis, whole = self.cells.axes[0], [Switch(low, high, str(before), str(after))]
        if not (halvings and axis.is_quantity and isinstance(low, int | float) and isinstance(high, int | float)):
            return whole
        middle = (low + high) // 2 if axis.kind == "whole" else float(f"{(low + high) / 2:.3g}")
        if not low < middle < high:
            return whole
        try:
            rule = settled(self.rule.using(**{axis.name: middle}), self.cells.runner.but(method=self.method))
        except RuleError:
            return whole
        best = Best.of(rule)
        if self.method != "exact" and best.shared(before) and best.shared(after):
            return whole
        best = best.shared(before) or best
        halves = (low, middle, before, best), (middle, high, best, after)
        return [switch for half in halves for switch in self._between(*half, halvings - 1)]

    @property
    def labels(self) -> list[str]:
        return [meaning.label(self.rule, name) for name in self.varied]

    @property
    def heading(self) -> str:
        return f"The best option, by {listed(self.labels)}"

    @property
    def sentences(self) -> list[str]:
        axis, names = self.cells.axes[0], listed(self.labels)
        taken = list(dict.fromkeys(self.options.values()))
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

    def _rows(self) -> list[tuple[Cell, str, Estimate]]:
        return [(cell, self.options.get(cell, ""), self.cells.estimate(cell)) for cell in self.cells.grid()]

    def listings(self) -> list[Listing]:
        side = self.rule.choices.sides(self.rule.state)[0]
        rows: list[tuple[Any, ...]] = [
            (*(axis.label(key) for axis, key in zip(self.cells.axes, cell, strict=True)), option, value)
            for cell, option, value in self._rows()
        ]
        vital = [k + end for k, (a, b) in enumerate(pairwise(rows)) if a[-2] != b[-2] for end in (0, 1)]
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
        each = (self.cell_rows(cell, self.cells.found[cell], {"best_option": one}) for cell, one, _ in self._rows())
        return [row for rows in each for row in rows]

    def details(self) -> dict[str, Any]:
        return {"best": self.best, "switches": [one._asdict() for one in self.switches]}


def cells_of_choices(rule: Rule, over: Mapping[str, Any], runner: Runner) -> Cells:
    if not rule.choices:
        raise RuleError(
            f"Give a target, such as 0.5. {rule.name} holds no choices, so it has no best option to follow."
        )
    sides: Sequence[str] = rule.choices.sides(rule.state)
    aim = rule.choices.aims(rule.variant, rule.state, sides[:1])[sides[0]]
    return Cells(rule, axes_of(rule, over), [Measure(aim.text)], runner)
