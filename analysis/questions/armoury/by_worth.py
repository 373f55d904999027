"""Fair prices where the measure is a chance of winning, which is not in proportion to points.

Each row is first turned into so much of one number, such as models, and that has a price.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from blastodds.analysis.questions.armoury import pricing
from blastodds.analysis.questions.armoury.sheets import Lists
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.search.exchange import Exchange, Reach, yardstick
from blastodds.analysis.stats.estimate import Estimate, combined
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.axis import Key
from blastodds.analysis.vary.grid import Cells
from blastodds.kernels.errors import RuleError
from blastodds.kernels.inputs.values import simplest
from blastodds.kernels.model.declarations import Missing
from blastodds.kernels.rule import Rule

_HALF = Estimate.exact(Fraction(1, 2))


@dataclass(frozen=True)
class Terms:
    """The `number` that rows are measured in, and what one more of it costs, if that is known.

    If the rows `have_no_zero`, they alter something that is there anyway, so only their differences can be priced.
    """

    number: str
    rate: Fraction | None
    have_no_zero: bool


def is_about_winning(rule: Rule, measure: Measure) -> bool:
    """Whether it reads just the outcomes by which the rule says that a side wins."""
    decisive = {name for event in rule.choices.wins.values() for name in _outcomes(rule, event)}
    return bool(decisive) and _outcomes(rule, measure.of) == decisive


def _outcomes(rule: Rule, text: str) -> set[str]:
    return set(Reader(Measure(text), rule.watching(text)).expression.outcomes)


def terms_of(lists: Lists, measure: Measure, number: str | None, rate: Fraction | None) -> Terms | None:
    """None for a list that is priced in proportion. By default the number is the models of the unit that rows alter."""
    rule = lists.rule
    if number is None and not is_about_winning(rule, measure):
        if rate is not None:
            raise RuleError('points is the price of one more of a number. Name that too, as in_terms_of="Reds.models".')
        return None
    cells = [cell for name in lists.weapons.ever_set if (cell := rule.variant.numbers.cell(name))]
    units = list({cell.row for cell in cells if cell.table == rule.roles.renamed.get("units")})
    cure = 'as in in_terms_of="Reds.models", points=10'
    if number is None and (len(units) != 1 or f"{units[0]}.models" not in rule.numbers):
        raise RuleError(
            "A chance of winning is not in proportion to points, so each row is priced by how much of one number "
            f"would do as well. Name that number, and what one more of it costs, {cure}."
        )
    yardstick(rule, number := number or f"{units[0]}.models")
    own = rule.variant.numbers.cell(number)
    if rate is None and own and own.column == "models" and (cost := rule.variant.numbers.cell(f"{own.row}.points")):
        rate = None if cost.value is Missing else simplest(float(cost.value)) or None
    have_no_zero = own is not None and all(cell.row != own.row for cell in cells)
    if have_no_zero and rate is None:
        raise RuleError(f"Nothing in the list shows what one more of {number} costs. Give that as well, {cure}.")
    return Terms(number, rate, have_no_zero)


class ByWorth:
    """`amounts` are by pairing: how far the number must move, as the rule stands, to do as well.

    A row's points are for its `whole` unit, or else for what it adds. Those of the `anchors` are taken to be fair.
    """

    def __init__(self, lists: Lists, cells: Cells, terms: Terms, runner: Runner) -> None:
        self.lists, self.cells, self.terms = lists, cells, terms
        weapons, targets, points = lists.weapons.keys, lists.targets.keys, lists.points
        self.amounts: dict[tuple[Key, Key], Estimate] = {}
        starts = {}
        for target in targets:
            rule = lists.rule.using(**lists.targets.setting(target))
            exchange = Exchange(rule, terms.number, cells.measures[0], runner)
            starts[target] = Estimate.exact(exchange.now)
            for weapon in weapons:
                self.amounts[weapon, target] = _amount(exchange, cells.found[weapon, target])
        weights = list(lists.weights.values())
        gains = {key: pricing.averaged([self.amounts[key, aim] for aim in targets], weights) for key in weapons}
        gains = {key: gain for key, gain in gains.items() if not gain.is_missing}
        plain = [key for key in gains if self._is_as_it_stands(key)]
        self.whole = not terms.have_no_zero and (terms.number in lists.weapons.ever_set or any(map(points.get, plain)))
        start = pricing.averaged(list(starts.values()), weights)
        worths = {key: combined([(Fraction(1), gain), (Fraction(self.whole), start)]) for key, gain in gains.items()}
        self.even = [key for key in gains if any(self._is_even(key, aim) for aim in targets if lists.weights[aim])]
        self.anchors = self.even or plain or (list(gains) if terms.have_no_zero else [])
        if terms.rate is None and not (any(points[key] for key in self.anchors) and _total(worths, self.anchors) > 0):
            self.anchors = list(gains)
        self.fair = {key: self._fair(key, worths) if key in worths else pricing.UNPRICED for key in weapons}

    def _is_as_it_stands(self, weapon: Key) -> bool:
        rule = self.lists.rule
        setting = self.lists.weapons.setting(weapon)
        return all(rule.as_read(name, one).value == rule.numbers[name].value for name, one in setting.items())

    def _is_even(self, weapon: Key, target: Key) -> bool:
        """Whether the sides win equally often, or the unit faces its own image, as it may where one side goes first."""
        result, wins = self.cells.result((weapon, target)), list(self.cells.rule.choices.wins.values())
        if len(wins) == 2:
            lead = result.mean(f"({wins[0]}) - ({wins[1]})")
        else:
            lead = combined([(Fraction(1), self.cells.estimate((weapon, target))), (Fraction(-1), _HALF)])
        return abs(lead.value) <= 2 * lead.margin + 1e-9 or self._faces_its_image(result.rule)

    def _faces_its_image(self, rule: Rule) -> bool:
        """Another row of its table has the same cells, in every column that either sheet sets."""
        numbers = rule.variant.numbers
        if not (own := numbers.cell(self.terms.number)) or self.terms.have_no_zero:
            return False
        columns = {
            cell.column for name in self.lists.columns if (cell := numbers.cell(name)) and cell.table == own.table
        }
        rows = {
            row: [cells.get(one) for one in columns | {own.column}]
            for row, _, cells in numbers.tables.by_name[own.table].rows()
        }
        return list(rows.values()).count(rows[own.row]) > 1

    def _fair(self, weapon: Key, worths: Mapping[Key, Estimate]) -> Estimate:
        """The price moves one way with each worth, so its interval is reached at their ends."""
        anchors, rate = self.anchors, self.terms.rate
        budget = sum(self.lists.points[key] for key in anchors)
        if rate is None and not _total(worths, anchors) > 0:
            return pricing.UNPRICED

        def price(own: str, others: str) -> float:
            at = {key: float(getattr(one, own if key == weapon else others)) for key, one in worths.items()}
            total = sum(at[key] for key in anchors)
            if rate is None:
                return float(budget) * (at[weapon] / total)
            offset = (budget - rate * total) / len(anchors) if anchors else 0
            return round(rate * at[weapon] + offset, 9)

        corners = [price(*ends) for ends in product(("low", "value", "high"), repeat=2)]
        return Estimate(price("value", "value"), min(corners), max(corners))


def _amount(exchange: Exchange, found: Result | str) -> Estimate:
    if isinstance(found, str):
        return Estimate.missing("forbidden")
    match = exchange.match(found)
    is_level = match.reach is Reach.LEVEL and not match.amount.is_missing
    return Estimate.missing("cannot be told") if is_level else match.amount


def _total(worths: Mapping[Key, Estimate], keys: Sequence[Key]) -> float:
    """The least that these are worth together."""
    return sum(worths[key].low for key in keys)
