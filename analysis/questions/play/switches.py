"""Where the best option changes as some numbers do."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.questions.play.options import counted
from blastodds.analysis.questions.sweep.entry import entry_of
from blastodds.analysis.questions.sweep.sweep import Over, axes_of, named
from blastodds.analysis.results.answer import Answer, StudyEntry
from blastodds.analysis.results.as_json import described, plain
from blastodds.analysis.results.listing import Kind, Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.play.decisions import strategy_of
from blastodds.analysis.results.play.picks import settled
from blastodds.analysis.results.play.words import aim_words, what_it_gets
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.results.wording.figures import NamedFigure, of_listings
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.axis import Key
from blastodds.analysis.vary.grid import Cell, Cells
from blastodds.kernels.errors import RuleError, listed
from blastodds.kernels.rule import Rule
from blastodds.kernels.version import VERSION

if TYPE_CHECKING:
    import pandas as pd

_HALVINGS = 10
_LONGEST = 60  # characters of an option that a verdict quotes
_NAMED = 4  # changes, in a verdict


class Switch(NamedTuple):
    """The best option is `before` up to `low`, and `after` from `high`."""

    low: Key
    high: Key
    before: str
    after: str


def best_option(rule: Rule, *, with_ties: bool = True) -> str:
    """For the rule that a result holds: its picks, and how its first real decision is most often made."""
    told = [
        " or ".join(sorted([*picked.shares, *(picked.close if with_ties else ())]))
        for k, picked in enumerate(rule.choices.picked)
        if not (k and picked.is_idle)
    ]
    if strategy := strategy_of(rule):
        from blastodds.analysis.questions.play.rules_of_thumb import rule_of_thumb
        from blastodds.analysis.questions.play.situations import arising, opening

        if first := opening(strategy):
            told.append(first)
        else:
            real = [some for every in arising(strategy, with_ties=True) if len((some := every.real).often)]
            thumbs = map(rule_of_thumb, real[:1])
            told += [thumb.words("{}" if thumb.exceptions else "always {}") for thumb in thumbs]
    return "; ".join(told) or "any"


def _is_clear(rule: Rule) -> bool:
    """Whether its picks are ahead of every other, by more than any noise."""
    return not any(picked.close for k, picked in enumerate(rule.choices.picked) if not (k and picked.is_idle))


class Switches(Answer):
    """`switches` are the changes, in order. `best` has the value at the first, from which the new option is best."""

    def __init__(self, cells: Cells, vary: Over) -> None:
        cells.fill(cells.grid())
        self.cells, self.rule, self.run, self._vary = cells, cells.rule, cells.run, vary
        rules = {cell: one.rule for cell in cells.grid() if isinstance(one := cells.found[cell], Result)}
        self.options = {cell: best_option(rule) for cell, rule in rules.items()}
        self._clear = {cell: option for cell, option in self.options.items() if _is_clear(rules[cell])}
        self.switches: list[Switch] = []
        if len(cells.axes) == 1:
            order = sorted(self._clear) if cells.axes[0].is_ordered else list(self._clear)
            for (low,), (high,) in pairwise(order):
                self.switches += self._between(Switch(low, high, self.options[low,], self.options[high,]), _HALVINGS)
        self.reached = len(set(self._clear.values())) > 1
        self.best = {cells.axes[0].name: self.switches[0].high} if self.switches else {}

    def _between(self, ends: Switch, halvings: int) -> list[Switch]:
        """Halve the gap, as far as the number can be divided and the noise allows."""
        axis, (low, high) = self.cells.axes[0], ends[:2]
        if ends.before == ends.after:
            return []
        if not (halvings and axis.is_quantity and isinstance(low, int | float) and isinstance(high, int | float)):
            return [ends]
        middle = (low + high) // 2 if axis.kind == "whole" else float(f"{(low + high) / 2:.3g}")
        if not low < middle < high:
            return [ends]
        try:
            rule = settled(self.rule.using(**{axis.name: middle}), replace(self.cells.asked, method=self.method))[0]
        except RuleError:
            return [ends]
        option = best_option(rule, with_ties=False)
        if not _is_clear(rule) and (self.method != "exact" or option not in (ends.before, ends.after)):
            return [ends]
        halves = Switch(low, middle, ends.before, option), Switch(middle, high, option, ends.after)
        return [switch for half in halves for switch in self._between(half, halvings - 1)]

    def _remarks(self) -> list[str]:
        return self.cells.remarks

    @property
    def rules(self) -> dict[str, Rule]:
        return {self.rule.name: self.rule}

    @property
    def varied(self) -> list[str]:
        return [axis.name for axis in self.cells.axes]

    @property
    def labels(self) -> list[str]:
        return [meaning.label(self.rule, name) for name in self.varied]

    @property
    def heading(self) -> str:
        return f"The best option, by {listed(self.labels)}"

    @property
    def sentences(self) -> list[str]:
        axis, names = self.cells.axes[0], listed(self.labels)
        taken = list(dict.fromkeys(self._clear.values()))
        if not self.reached and (unclear := len(self.options) - len(self._clear)):
            doubt = "there is a tie" if self.method == "exact" else "it is too close to call"
            if not taken:
                return [f"With every value tried for {names}, {doubt}."]
            return [f"The best option is “{taken[0]}”, but with {unclear} of the values tried for {names} {doubt}."]
        if not self.reached:
            return [f"The best option is “{taken[0]}” with every value tried for {names}."]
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

    @property
    def frame(self) -> "pd.DataFrame":
        """A row for each setting tried: the best option, and what the first side gets."""
        import pandas as pd

        rows = [(*cell, option, value.value, value.low, value.high) for cell, option, value in self._rows()]
        return pd.DataFrame(rows, columns=[*self.varied, "best_option", "mean", "low", "high"])

    def study_entry(self) -> StudyEntry:
        return entry_of(self.cells, self.run, [Measure(self.rule.measure)], "solve", {"vary": self._vary})

    def to_dict(self) -> dict[str, Any]:
        measure = self.cells.measures[0]
        figures = [
            {"measure": measure.text, "label": str(measure), "variant": self.cells.words(cell), "option": option}
            | {"numbers": self.cells.numbers(cell), "is_chance": value.is_chance, **plain(value, "mean")}
            for cell, option, value in self._rows()
        ]
        about = {"version": VERSION, **described(self.rule), **self.run.saved, "verdict": self.verdict}
        return about | {"best": self.best, "switches": [one._asdict() for one in self.switches], "figures": figures}


def planned_switches(rule: Rule | str, vary: Over, *, executor: Any = None, **run: Any) -> Callable[[], Switches]:
    """Validate the arguments, and return a function that runs the search."""
    rule, over = as_rule(rule), named(vary, "vary")
    if not rule.choices:
        raise RuleError(
            f"Give a target, such as 0.5. {rule.name} holds no choices, so it has no best option to follow."
        )
    if len(over) > 2:
        raise RuleError(f"vary names {listed(over)}. Follow the best option over one number or two.")
    sides: Sequence[str] = rule.choices.sides(rule.state)
    aim = rule.choices.aims(rule.variant, rule.state, sides[:1])[sides[0]]
    cells = Cells(rule, axes_of(rule, over), [Measure(aim.text)], Run.asked(**run), executor)
    return lambda: Switches(cells, vary)
