"""Every weapon against every target: what each does, what it does for its points, and what it should cost."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any, Unpack

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.questions import arguments
from blastodds.analysis.questions.armoury import pricing, wording
from blastodds.analysis.questions.armoury.by_worth import ByWorth, terms_of
from blastodds.analysis.questions.armoury.sheets import Lists, read_lists
from blastodds.analysis.questions.question import question
from blastodds.analysis.questions.sweep.grid_answer import GridAnswer
from blastodds.analysis.questions.worth import IN_TERMS_OF, POINTS, price_of
from blastodds.analysis.results import frames
from blastodds.analysis.results.figure_rows import FigureRow
from blastodds.analysis.results.listing import Cell, Listing
from blastodds.analysis.results.odds import Result, measures_of
from blastodds.analysis.results.run import RunOptions
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.stats.estimate import Estimate, combined
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.stats.rounding import as_number
from blastodds.analysis.vary.axis import Key, setting_of
from blastodds.analysis.vary.grid import Cells
from blastodds.analysis.vary.perturb import refuse_words, runnable
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.rule import Rule

_FAIR = Measure("fair", label="Fair points")
_NOTHING = Estimate.exact(Fraction(0))


class Armoury(GridAnswer):
    """`means` and `fair` are by weapon. `outclassed` has, for a weapon, those that beat it for no more points.

    A pairing that the rule forbids has no figure, and counts as doing nothing. A list that is priced `by_worth` has
    how that was done.
    """

    heading = "The armoury"

    def __init__(self, rule: Rule, lists: Lists, cells: Cells, by_worth: ByWorth | None = None) -> None:
        super().__init__(cells)
        self.by_worth = by_worth
        self.lists, self.rule, self.points = lists, rule, lists.points
        self.weapons, self.targets = lists.weapons.keys, lists.targets.keys
        self._is_in_percent = min(filter(None, self.points.values())) >= 1  # or a chance per point could pass 100%
        self.forbidden = {cell: why for cell in cells.grid() if isinstance(why := cells.found[cell], str)}
        effects = {
            weapon: [_NOTHING if (weapon, aim) in self.forbidden else self.effect(weapon, aim) for aim in self.targets]
            for weapon in self.weapons
        }
        self.means = {key: pricing.averaged(row, list(lists.weights.values())) for key, row in effects.items()}
        self.fair = by_worth.fair if by_worth else pricing.fair_prices(self.means, self.points)
        self.priced = [key for key, fair in self.fair.items() if not fair.is_missing]
        self.outclassed = pricing.outclassed(effects, self.points)
        self.over_priced, self.under_priced = self._mispriced(1), self._mispriced(-1)

    def _mispriced(self, way: int) -> list[Key]:
        """The worst first."""
        found = [key for key in self.weapons if pricing.mispriced(self.points[key], self.fair[key]) == way]
        ratios = {key: self.fair[key].value / self.points[key] if self.points[key] else math.inf for key in found}
        return sorted(found, key=lambda key: way * ratios[key])

    def effect(self, weapon: Key, target: Key) -> Estimate:
        return self.cells.estimate((weapon, target))

    def per_point(self, weapon: Key, target: Key | None = None) -> Estimate:
        """With no target, of the weapon's mean over them all."""
        if not self.points[weapon]:
            return Estimate.missing("free")
        effect = self.means[weapon] if target is None else self.effect(weapon, target)
        share = combined([(1 / self.points[weapon], effect)])
        return replace(share, is_chance=effect.is_chance and self._is_in_percent, unit=effect.unit)

    def at(self, weapon: str, target: str | None = None) -> Result:
        """The whole result of one pairing.

        Args:
            weapon: Its name.
            target: Its name, unless there is only one.

        Returns:
            A Result.

        Example:
            >>> dice = bo.armoury("(dice)d6", weapons=[{"name": "Maul", "points": 5, "dice": 2}])
            >>> dice.at("Maul").chance("total == 7").fraction
            Fraction(1, 6)
        """
        aim = self.targets[0] if target is None and not self.targets[1:] else self.lists.targets.key_of(target)
        return self.cells.result((self.lists.weapons.key_of(weapon), aim))

    @property
    def prices(self) -> frames.Frame:
        """A row for each weapon: its points, its fair price, its mean over the targets, and the verdict on it."""
        rows = {
            key: {"points": as_number(points), "fair": self.fair[key], "mean": self.means[key]}
            | {"per_point": self.per_point(key).value, "verdict": wording.judgement(self, key)}
            | {"outclassed_by": ", ".join(map(str, self.outclassed.get(key, ())))}
            for key, points in self.points.items()
        }
        return frames.of_estimates(rows, "weapon")

    @property
    def sentences(self) -> list[str]:
        return [*wording.sentences(self), *self.run.shortfall]

    def listings(self) -> list[Listing]:
        return wording.listings(self)

    def csv_listing(self) -> Listing:
        header = "Weapon", "Target", "Points", "Fair points", self.subject, "Per point"
        prices = {weapon: (as_number(self.points[weapon]), self.fair[weapon]) for weapon in self.weapons}
        rows: list[Sequence[Cell]] = [
            (str(weapon), str(target), *prices[weapon], self.effect(weapon, target), self.per_point(weapon, target))
            for weapon, target in self.cells.grid()
        ]
        return Listing("", header, rows)

    @property
    def subject(self) -> str:
        """The measure, as a heading."""
        return self.cells.heading(self.measure)

    @cached_property
    def rules(self) -> dict[str, Rule]:
        """One pairing stands for them all, since which guesses matter depends on what the sheets set."""
        first = next(cell for cell in self.cells.grid() if cell not in self.forbidden)
        numbers = {name: one for name, one in setting_of(self.axes, first).items() if name in self.lists.rule.numbers}
        with suppress(RuleError):
            return {self.rule.name: self.lists.rule.using(**numbers)}
        return {self.rule.name: self.rule}

    @property
    def varied(self) -> list[str]:
        return self.lists.columns

    def _remarks(self) -> list[str]:
        return [*self.cells.remarks, *self.lists.remarks]

    def _files(self) -> dict[str, str]:
        return {**self.lists.files, **super()._files()}

    @property
    def as_read(self) -> dict[str, Any]:  # type: ignore[override]
        """Its rows have the numbers' own names, so no column needs mapping."""
        weapons, targets = self.lists.written()
        sheets = {"weapons": weapons, "targets": targets if self.lists.targets.sheet else None}
        return sheets | {"cost": self.lists.cost, "columns": None, "target_columns": None}

    def rows(self) -> list[FigureRow]:
        """Each weapon against each target. `forbidden` has the reason, or is empty."""
        rows = []
        for cell in self.cells.grid():
            notes = {"per_point": self.per_point(*cell).value, "points": as_number(self.points[cell[0]])}
            (row,) = self.cell_rows(cell, self.cells.found[cell], notes | {"forbidden": self.forbidden.get(cell, "")})
            rows.append(replace(row, variant="{} against {}".format(*cell)))
        return rows + [FigureRow(_FAIR, fair, str(key), aside=True) for key, fair in self.fair.items()]

    def details(self) -> dict[str, Any]:
        weapons, targets = self.lists.written()
        priced = {"over_priced": self.over_priced, "under_priced": self.under_priced, "outclassed": self.outclassed}
        return {"weapons": weapons, "targets": targets, **priced}


def _refuse_the_unusable(rule: Rule, lists: Lists) -> None:
    """A row that the rule allows in no pairing at all is a mistake in the sheet."""

    def refusal(weapon: Key, target: Key) -> str:
        found = runnable(rule, **lists.weapons.setting(weapon), **lists.targets.setting(target))
        return found if isinstance(found, str) else ""

    weapons, targets = lists.weapons, lists.targets
    idle = chain(
        ((weapons.place(w), w, targets.keys[0]) for w in weapons.keys if all(refusal(w, t) for t in targets.keys)),
        ((targets.place(t), weapons.keys[0], t) for t in targets.keys if all(refusal(w, t) for w in weapons.keys)),
    )
    for place, weapon, target in idle:
        pairing = f"{shown(weapon)} against {shown(target)}"
        raise RuleError(f"{place}: the rule allows it in no pairing. With {pairing}: {refusal(weapon, target)}")


_HOLDS = "the number that a column of the {} holds, or nothing after the = to leave it out"


@question(
    leads=True,
    weapons=arguments.Table("a sheet with a name, points and the rule's numbers in each row; or BOOK.xlsx:SHEET"),
    targets=arguments.Table("likewise; not needed if the workbook has a Targets sheet"),
    cost=arguments.Argument("the column of points (points, cost, pts or price)", "HEADING", types=str),
    columns=arguments.Settings(_HOLDS.format("weapons"), "HEADING=NUMBER"),
    target_columns=arguments.Settings(_HOLDS.format("targets"), "HEADING=NUMBER"),
    measure=arguments.Measures(),
    in_terms_of=IN_TERMS_OF,
    points=POINTS,
)
def armoury(
    rule: Rule | str,
    weapons: Any,
    targets: Any = None,
    *,
    cost: str | None = None,
    columns: Mapping[str, str | None] | None = None,
    target_columns: Mapping[str, str | None] | None = None,
    measure: str | Measure | None = None,
    in_terms_of: str | None = None,
    points: float | str | None = None,
    **run: Unpack[RunOptions],
) -> Callable[[], Armoury]:
    """Every weapon against every target, with fair prices.

    Args:
        rule: A rule, a rule's name, or dice notation.
        weapons: A CSV or xlsx file, a DataFrame or a list of dicts. A row has a `name`, its points, and any of the
            rule's numbers. A workbook with sheets called Weapons and Targets serves for both.
        targets: Likewise, with a `weight` if some count for more. Without them, the rule's own figures are the target.
        cost: The heading of the points. By default it is points, cost, pts or price.
        columns, target_columns: For a heading of either sheet, the number that it holds, or "" to leave it out.
        measure: What a weapon is good for, where more is better. By default, the rule's usual measure.
        in_terms_of, points: Price each row by its `worth` in this number, of which one more costs so many points. A
            chance of winning is always priced so, by default in the models of the unit that the rows alter.
        method: With `trials`, `seed`, `threads`, `precision` and `executor`, as for `sweep`.

    Returns:
        A result with `frame`, `prices`, `over_priced`, `under_priced` and `outclassed`. It can be saved as .xlsx.

    Example:
        >>> rows = [{"name": "Knife", "points": 4, "dice": 1}, {"name": "Maul", "points": 5, "dice": 2}]
        >>> bo.armoury("(dice)d6", rows).prices["fair"].to_dict()
        {'Knife': 3.0, 'Maul': 6.0}
    """
    rule, runner = as_rule(rule), Runner.asked(**run)
    if (measures := measures_of(measure, rule))[1:]:
        raise RuleError('An armoury is priced by one measure. Join them, as in "enemy_casualties + enemy_pinned / 2".')
    refuse_words(measures[0], rule)
    lists = read_lists(rule.playing_for(measures[0].text), weapons, targets, cost, columns, target_columns)
    _refuse_the_unusable(lists.rule, lists)
    cells = Cells(lists.rule, [lists.weapons, lists.targets], measures, runner)
    terms = terms_of(lists, measures[0], in_terms_of, price_of(points))

    def answer(runner: Runner) -> Armoury:
        cells.runner = runner
        cells.fill(cells.grid())
        like = runner.but(trials=cells.run.trials, precision=None)
        return Armoury(rule, lists, cells, ByWorth(lists, cells, terms, like) if terms else None)

    return lambda: runner.by_one_method(answer, 4 * len(cells.grid())) if terms else answer(runner)
