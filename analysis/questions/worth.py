"""What is a change worth, in terms of another number?"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, Unpack

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.questions import arguments
from blastodds.analysis.questions.question import question
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.figure_rows import FigureRow
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.paired import difference
from blastodds.analysis.results.run import RunOptions
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.results.wording.figures import SECTION, NamedFigure
from blastodds.analysis.search.exchange import Exchange, Reach, bound_words, yardstick
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate, scaled
from blastodds.analysis.stats.measure import Measure, spoken
from blastodds.analysis.stats.rounding import places_for, upper
from blastodds.analysis.vary.perturb import refuse_words
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.inputs import values
from blastodds.kernels.rule import Rule

WITHOUT = "As it stands"
_RUNS = 8  # about how many variants it takes
_AMOUNT, _POINTS = Measure("amount", label="Worth"), Measure("points", label="Points")


class Worth(Answer):
    """`amount` is how far the number must move to do what the change does, and `points` is that at its price.

    Where there is no such amount, its value is NaN and its `note` says why. `before` and `after` are whole results.
    """

    is_about_a_change = True

    def __init__(self, exchange: Exchange, after: Result, read: Mapping[str, Any], price: Fraction | None) -> None:
        self.exchange, self.after, self.as_read, self.price = exchange, after, read, price
        self.measure, self.measures, self.run = exchange.measure, [exchange.measure], after.run
        exchange.result(Fraction(0))
        self.before = exchange.cells.result((exchange.axis.now,))
        self.rule, self.label = self.before.rule, read["label"] or "With the change"
        for result, when in (self.before, "without"), (after, "with"):
            if (mean := result.mean(self.measure)).is_missing:
                raise RuleError(f"{self.measure} has no average {when} the change ({mean.note}). Use another measure.")
        self.difference = difference(self.before, after, self.measure)
        self.match = exchange.match(after)
        self.amount = replace(self.match.amount, unit=self.rule.unit if exchange.axis.kind == "length" else "")
        self.points = Estimate.missing("no price") if price is None else scaled(self.amount, price)
        if price is not None and self.amount.is_missing:
            self.points = Estimate.missing("unknown")
        self.beside = {move: found for move in self.match.moves if move and (found := exchange.result(move))}

    @property
    def number(self) -> str:
        """The number that it is measured in, in words."""
        return self.exchange.axis.called

    @property
    def heading(self) -> str:
        return f"The worth of “{self.label}”" if self.as_read["label"] else "What the change is worth"

    @property
    def rules(self) -> dict[str, Rule]:
        return {WITHOUT: self.rule, self.label: self.after.rule}

    @property
    def saved_name(self) -> str:
        return f"worth of {self.as_read['label'] or listed(self.as_read['change'])}"

    @property
    def sentences(self) -> list[str]:
        return [self._finding(), self._figures(), *self._cautions(), *self.run.shortfall]

    def _change(self) -> str:
        if self.as_read["label"]:
            return f"“{self.label}”"
        numbers = [self.after.rule.numbers[name] for name in self.as_read["change"]]
        if len(numbers) > 2 or not all(map(meaning.is_quotable, numbers)):
            return f"The change to {listed(spoken(one.name) for one in numbers)}"
        clauses = [clause for one in numbers for clause in meaning.changes(self.rule, self.after.rule, one.name)]
        return f"If {meaning.joined(clauses)}, that"

    def _amount(self, size: str, way: float) -> str:
        if meaning.is_plural(self.number) and "." not in self.exchange.axis.name and size != "1":
            return f"{size} {'more' if way > 0 else 'fewer'} {self.number}"
        return self._move(size, way)

    def _move(self, size: str, way: float) -> str:
        return f"adding {size} to {self.number}" if way > 0 else f"taking {size} from {self.number}"

    def _finding(self) -> str:
        change, match, amount = self._change(), self.match, self.amount
        if not self.difference.value and not self.difference.margin:
            return f"{change} makes no difference."
        if self.difference.within_noise:
            most = max(-amount.low, amount.high)
            size = "" if math.isnan(most) else upper(most, places_for(most)) + amount.suffix
            bound = size and f": at most {size} in {self.number}"
            return f"{change} is worth nothing that the trials can show{bound}."
        if match.least:
            size = bound_words(match.least) + (f" {amount.unit}" if amount.unit else "")
            how = "more than" if match.reach is Reach.BEYOND else "at least as much as"
            return f"{change} does {how} {self._move(size, match.least)}."
        if amount.is_missing:
            return f"{change} cannot be measured in {self.number}."
        price = phrases.rough(self.points)
        cost = "" if self.price is None else f", or {price} point{'s' * (price != '1')}"
        return f"{change} is worth the same as {self._amount(phrases.size(amount), amount.value)}{cost}."

    def _figures(self) -> str:
        before, after = phrases.side_by_side(self.before.mean(self.measure), self.after.mean(self.measure))
        return f"{self.heading_of(self.measure)}: {after} with it, and {before} without."

    def _cautions(self) -> Iterable[str]:
        match, curve = self.match, self.exchange.curve()
        tried = f"{self.exchange.label(min(curve))} to {self.exchange.label(max(curve))}"
        if match.reach is Reach.LEVEL and not (match.least or abs(match.amount.value) > 0):
            yield f"The figure has levelled off against {self.number} too, so it may be unable to show any worth."
        elif match.reach is Reach.LEVEL:
            yield "The figure has levelled off there, so it cannot tell that move from a bigger one."
        elif match.reach is not Reach.MET:
            is_flat = max(one.low for one in curve.values()) <= min(one.high for one in curve.values())
            found = "the figure does not move" if is_flat else "none gives that figure"
            yield f"Of the values of {self.number} that were tried, from {tried}, {found}."
        if match.turns:
            more = listed(self._move(f"about {abs(one):.2g}", one) for one in match.others[:3])
            nearest = f", so this is only the nearest match: {more} would do too" if more else ""
            yield f"The figure both rises and falls as {self.number} goes from {tried}{nearest}."

    def _cases(self) -> list[tuple[str, Result]]:
        moved = [(f"With {self.number} at {self.exchange.label(k)} instead", one) for k, one in self.beside.items()]
        return [(WITHOUT, self.before), (self.label, self.after), *moved]

    def listings(self) -> list[Listing]:
        moves = [Fraction(0), None, *self.beside]
        rows = []
        for (label, result), move in zip(self._cases(), moves, strict=True):
            amount = self.amount if move is None else Estimate.exact(move, unit=self.amount.unit)
            points = self.price and (self.points if move is None else scaled(amount, self.price))
            rows.append((label, result.mean(self.measure), amount, points or None))
        header = "Case", self.heading_of(self.measure), f"Worth, in {self.number}", "Points"
        note = "Its worth is read off a straight line between the neighbouring values." * (len(self.match.moves) > 1)
        return [Listing("", header, rows, note).trimmed()]

    def rows(self) -> list[FigureRow]:
        """The amount and the points come first."""
        found = [FigureRow(_AMOUNT, self.amount, self.label)]
        found += [FigureRow(_POINTS, self.points, self.label)] * (self.price is not None)
        for label, result in self._cases():
            gap = self.difference if result is self.after else None
            found.append(FigureRow(self.measure, result.mean(self.measure), label, {}, gap, {}, (result, self.measure)))
        return found

    def details(self) -> dict[str, Any]:
        return {"change": self.as_read["change"], "in_terms_of": self.exchange.axis.name}

    def named_figures(self) -> list[NamedFigure]:
        """It goes by its label, or as "worth". Alone that is the amount; "points", "before" or "after" may follow."""
        section = {SECTION: [*filter(None, [self.as_read["label"]]), "worth"]}
        figures = [
            NamedFigure(self.amount, {**section, "what": ["amount"]}, frozenset({"what"})),
            NamedFigure(self.points, {**section, "what": ["points"]}),
        ]
        for name, one, gap in ("before", self.before, None), ("after", self.after, lambda: self.difference):
            named = {**section, "what": [name]}
            figures.append(NamedFigure(one.mean(self.measure), named, source=(one, self.measure), gap=gap))
        return figures


def price_of(points: Any) -> Fraction | None:
    """What one more of the number costs."""
    if points is None:
        return None
    advice = "Give what one more of that number costs, such as 10."
    with values.reading("points", points):
        if not (price := values.fraction(points, advice)):
            raise values.Unreadable(advice)
    return price


class _Change(arguments.Settings):
    """In a study it may be a variant's label."""

    def from_study(self, name: str, section: arguments.Section) -> Any:
        if not isinstance(given := section.given[name], str):
            return {number: section.values(number, {"": value})[""] for number, value in given.items()}
        base, other = section.rule, section.variant(given)[0]
        if (other.variant.cls, other.body) != (base.variant.cls, base.body):
            raise RuleError(f"{shown(given)} has a rule of its own, and a change can only set numbers.")
        own = {name: one.value for name, one in other.numbers.items() if not one.table}
        if not (changed := {name: value for name, value in own.items() if value != base.numbers[name].value}):
            raise RuleError(f"{shown(given)} has the numbers that this section starts from. Name another variant.")
        return changed


class _Label(arguments.Argument):
    def from_study(self, name: str, section: arguments.Section) -> Any:
        change = section.given["change"]
        return section.given.get(name, change if isinstance(change, str) else None)


IN_TERMS_OF = arguments.Argument("the number to measure it in, such as Reds.models", "NAME", types=str)
POINTS = arguments.Argument("what one more of that number costs")


@question(
    leads=True,
    change=_Change("the numbers that the change sets", types=(dict, str)),
    measure=arguments.Measures(),
    in_terms_of=IN_TERMS_OF,
    points=POINTS,
    label=_Label("what to call the change", "TEXT", types=str),
)
def worth(
    rule: Rule | str,
    change: Mapping[str, Any],
    measure: str | Measure | None = None,
    *,
    in_terms_of: str,
    points: float | str | None = None,
    label: str | None = None,
    **run: Unpack[RunOptions],
) -> Callable[[], Worth]:
    """How far one number must move, without a change, to do what the change does.

    Args:
        rule: A rule, a rule's name, or dice notation. Its sides pick afresh in each case.
        change: The numbers that it sets, as in {"Reds.carries": "rifle, 2 grenade"}.
        measure: An outcome or an expression. By default, the rule's usual one.
        in_terms_of: The number to measure it in, such as "Reds.models".
        points: What one more of that number costs.
        label: What the answer calls the change.
        method, trials, seed, threads, precision, executor: As for `sweep`. The precision is that of the measure.

    Returns:
        A result whose `amount` and `points` are Estimates.

    Example:
        >>> attack = bo.load("(dice)d6 + bonus").using(dice=2, bonus=0)
        >>> bo.worth(attack, {"dice": 3}, in_terms_of="bonus", points=4).verdict.split(". ")[0]
        'If the number of dice is 3, that is worth the same as adding 3.5 to bonus, or 14 points'
    """
    rule, runner, price = as_rule(rule), Runner.asked(**run), price_of(points)
    if not isinstance(change, Mapping) or not change:
        raise RuleError(
            f'change is {shown(change)}. Name the numbers that it sets, as in {{"skill": 6}} or --change skill=6.'
        )
    if in_terms_of is None:
        raise RuleError("There is nothing to measure it in. Name a number, as in --in-terms-of Reds.models.")
    read = Measure.read(rule.measure if measure is None else measure)
    rule = rule.playing_for(read.text).watching(read.text)
    yardstick(rule, in_terms_of)
    rule.variant.prepared  # noqa: B018 (a number that is still unset is an error)
    changed = rule.using(**(change := rule.variant.numbers.flattened(change)))
    refuse_words(read, rule)
    plain = {name: changed.numbers[name].value for name in change}
    given = {"change": {name: "none" if one is None else one for name, one in plain.items()}, "label": label}

    def answer(runner: Runner) -> Worth:
        after = runner.result(changed, read)
        exchange = Exchange(rule, in_terms_of, read, runner.but(trials=after.run.trials, precision=None))
        return Worth(exchange, after, given, price)

    return lambda: runner.by_one_method(answer, _RUNS)
