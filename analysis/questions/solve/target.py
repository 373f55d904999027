"""Which value of a number, or which pair, comes nearest a target?"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, Unpack

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.questions import arguments
from blastodds.analysis.questions.play.switches import Switches, cells_of_choices
from blastodds.analysis.questions.question import question
from blastodds.analysis.questions.solve.solution import Findings, Solution, ties_in_words
from blastodds.analysis.questions.solve.target_argument import Between, Matched
from blastodds.analysis.questions.solve.target_argument import Target as TargetArgument
from blastodds.analysis.questions.sweep.names import circumstances, range_words
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.run import RunOptions
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.search.target import Search, to_search
from blastodds.analysis.search.ties import surely_further
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.bundles import Over, named
from blastodds.analysis.vary.grid import Cell, Cells
from blastodds.kernels.errors import NotExact, RuleError, listed, shown
from blastodds.kernels.inputs import values
from blastodds.kernels.rule import Rule

Match = tuple[Rule, Measure]
Target = float | Fraction | str | Estimate | Rule | Result | tuple[Rule | str, str | Measure]
_RIVALS = 8  # that are run again and tested against the best; any more within noise are called ties untested


def _target(given: Any, reader: Reader, *, usual: bool) -> Fraction | Match:
    """A number, or another variant with the measure to read from it."""
    advice = 'Give a number such as 0.5, "50%" or "1/3", or another rule to match.'
    if isinstance(given, Estimate):
        given = given.value if given.fraction is None else given.fraction
    try:
        number = values.length(given, reader.unit) if reader.unit else values.number_or_percentage(given, advice)
    except values.Unreadable:
        is_pair = isinstance(given, Matched) or (isinstance(given, tuple) and len(given) == 2)
        other, own = given[:2] if is_pair else (given, None)
        if not isinstance(other, Rule | Result | str):
            raise RuleError(f"target is {shown(given)}. {advice}") from None
        try:
            return _match(other, own or reader.measure, usual=usual and not own)
        except RuleError as error:
            named = other if isinstance(other, str) else (other.rule if isinstance(other, Result) else other).name
            raise RuleError(f"target is {shown(named)}. {error} {advice}") from None
    if reader.is_event and not 0 <= number <= 1:
        raise RuleError(f'target is {shown(given)}, but a chance runs from 0 to 1. Write it like 0.5 or "50%".')
    return given if isinstance(given, Fraction) else values.simplest(number)


def _match(other: Rule | Result | str, measure: str | Measure, *, usual: bool) -> Match:
    """If no measure was named, and the other rule lacks this one's `usual` measure, it gives its own."""
    rule = other.rule if isinstance(other, Result) else as_rule(other)
    rule.plan()  # a number that is not set is refused before any work
    try:
        read = Reader(Measure.read(measure), rule).measure
    except RuleError:
        if not usual:
            raise
        read = Measure.read(rule.measure)
    return rule, other.reader(read).measure if isinstance(other, Result) else read


class _Solver:
    def __init__(self, cells: Cells, runner: Runner, target: Fraction | Match, label: str) -> None:
        self.matching = f"“{label}”" if label else "the other variant"
        self.cells, self.runner, self.measure = cells, runner, cells.measures[0]
        self.target, self.match = target, target if isinstance(target, tuple) else None

    def _goal(self) -> Estimate:
        if isinstance(self.target, Fraction):
            return Estimate.exact(self.target)
        rule, measure = self.target
        try:
            goal = self.cells.runner.result(rule, measure).mean(measure)
        except NotExact as error:
            raise NotExact(f"In the variant to match: {error}") from None
        if goal.is_missing:
            raise RuleError(f"The variant to match has no average of {measure} ({goal.note}).")
        return goal

    def _searched(self) -> Search:
        """The variant to match is run as the cells are, so it starts again if they turn to simulating."""
        search, method = Search(self.cells, self._goal()), self.cells.runner.run.method
        search.run()
        return self._searched() if self.match and self.cells.runner.run.method != method else search

    def solution(self, over: Over) -> Solution:
        search, cells = self._searched(), self.cells
        means, ranked = search.means(), search.ranked()
        if not ranked:
            first = cells.found[cells.grid()[0]]
            why = first if isinstance(first, str) else f"It has none: {cells.mean(first, self.measure).note}."
            raise RuleError(f"No value that was tried gives an average of {self.measure}. {why}")
        best, goal, crossings = ranked[0], search.target, search.crossings()
        least, doubt = search.gap(means[best]), means[best].margin + 2 * goal.margin
        close = [cell for cell in ranked[1:] if search.gap(means[cell]) - least <= means[cell].margin + doubt]
        neighbours = [cell for _, cell in search.beside(best) if cell in means]
        if not all(axis.is_ordered for axis in cells.axes):
            neighbours += _either_side(search, ranked)
        others = [min(ends, key=ranked.index) for ends in crossings[:_RIVALS]] + ranked[1 : 3 * len(best) - 2]
        neighbours = list(dict.fromkeys(neighbours))
        wanted = list(dict.fromkeys([best, *neighbours, *close[:_RIVALS], *others]))
        if cells.method == "exact":
            found, ties = {cell: cells.result(cell) for cell in wanted}, close
        else:
            found, goal, ties = self._confirmed(wanted, goal)
            ties += [cell for cell in close if cell not in found]
        afresh = Search(cells, goal)
        reached = search.brackets() or not afresh.side(found[best].mean(self.measure))
        sentences = self._sentences(afresh, best, found, neighbours, reached) + ties_in_words(cells, ties)
        sentences += self._shape(search, crossings)
        if not reached and not ties and search.at_open_end(best):
            sentences.append("A wider range may reach it.")
        if lost := [cell for cell in cells.grid() if cell not in means]:
            why = first if isinstance(first := cells.found[lost[0]], str) else cells.estimate(lost[0]).note
            count = f"{len(lost):,} of the {len(cells.found):,} tried gave no figure"
            sentences.append(
                f"{count}, {'such as' if lost[1:] else 'namely'} {circumstances(cells, lost[0])}: {why.rstrip('.')}."
            )
        findings = Findings(best, found, neighbours, ties, reached, sentences)
        target, ends = goal if self.match else goal.value, [(a[0], b[0]) for a, b in crossings]
        read = {"vary": over, "between": None, "target": Matched(*self.match) if self.match else self.target}
        return Solution(cells, findings, read, target, ends, self.match and self.match[0])

    def _confirmed(self, wanted: list[Cell], goal: Estimate) -> tuple[dict[Cell, Result], Estimate, list[Cell]]:
        """These cells and the target again, with the user's own seed; and which of them tie with the first."""
        questions = [(self.cells.result(cell).rule, self.measure) for cell in wanted] + [*filter(None, [self.match])]
        rules, measures = zip(*questions, strict=True)
        again = self.runner.but(method="simulate").results(rules, lambda found: map(Result.mean, found, measures))
        figures = list(zip(again, measures, strict=True))
        target = figures[-1] if self.match else goal.value
        rivals = zip(wanted[1:], figures[1:], strict=False)
        ties = [cell for cell, figure in rivals if not surely_further(figure, figures[0], target)]
        return dict(zip(wanted, again, strict=False)), again[-1].mean(measures[-1]) if self.match else goal, ties

    def _sentences(
        self, search: Search, best: Cell, found: Mapping[Cell, Result], neighbours: Sequence[Cell], reached: bool
    ) -> list[str]:
        cells, mean, goal = self.cells, found[best].mean(self.measure), search.target
        beside = {cell: found[cell].mean(self.measure) for cell in neighbours if len(best) == 1}
        text, matched, *others = phrases.side_by_side(mean, replace(goal, is_chance=mean.is_chance), *beside.values())
        typed = f"{100 * goal.value:.6g}%" if mean.is_chance else f"{goal.value:.6g}{mean.suffix}"
        aim = f"the {matched} of {self.matching}" if self.match else f"the target of {typed}"
        where = circumstances(cells, best)
        if not reached:
            end = "least" if search.miss(mean) > 0 else "most"
            return [f"{aim} is out of reach with {range_words(cells)}.", f"The {end} is {text}, {where}."]
        if cells.method == "exact" and not search.miss(mean):
            sentences = [f"{aim} is met exactly {where}."]
        elif any(search.gap(other.mean(self.measure)) < search.gap(mean) for other in found.values()):
            sentences = [f"{text} {where}, about as near as any to {aim}."]
        else:
            sentences = [f"{text} {where}, the nearest to {aim}."]
        if beside:
            told = (f"{figure} {circumstances(cells, cell)}" for cell, figure in zip(beside, others, strict=True))
            sentences.append(f"It is {', and '.join(told)}.")
        return sentences

    def _shape(self, search: Search, crossings: Sequence[tuple[Cell, Cell]]) -> list[str]:
        axis = self.cells.axes[0]
        if len(crossings) > 1:
            ends = [(axis.label(a[0]), axis.label(b[0])) for a, b in crossings[:_RIVALS]]
            places = [f"at {a}" if a == b else f"from {a} to {b}" for a, b in ends]
            places += ["elsewhere"] if len(crossings) > _RIVALS else []
            return [f"As {axis.called} grows, the target is met or passed {len(crossings)} times: {listed(places)}."]
        return [f"The figure both rises and falls as {axis.called} grows."] if search.turns() else []


def _either_side(search: Search, ranked: Sequence[Cell]) -> list[Cell]:
    """Choices have no order, so their neighbours are the next nearest below the target and above it."""
    means = search.means()
    sides = ([cell for cell in ranked[1:] if (search.miss(means[cell]) > 0) == above] for above in (False, True))
    return [cell for side in sides for cell in side[:1]]


@question(
    measure=arguments.Measures(),
    vary=arguments.Ranges(
        "one or two numbers to solve for, each with a range if you like: flip=0..6",
        missing="There is nothing to solve for. Name a number, as in --vary skill.",
    ),
    between=Between(""),
    target=TargetArgument("a mean, or a chance such as 50%%; with none, where the best option changes"),
)
def solve(
    rule: Rule | str,
    measure: str | Measure | None = None,
    *,
    target: Target | None = None,
    vary: Over,
    between: tuple[float | str, float | str] | None = None,
    **run: Unpack[RunOptions],
) -> Callable[[], Solution | Switches]:
    """The value of one number, or of a pair, that brings a measure nearest a target.

    Args:
        rule: A rule, a rule's name, or dice notation.
        measure: An outcome or an expression. By default, the rule's usual one.
        target: A mean, a chance such as "50%", another variant to match, or (variant, its own measure). With none, for
            a rule that holds choices, it finds where the best option changes.
        vary: A name, two names, or {name: values}. With no values, the range comes from the number's limits and size.
        between: The two ends of the range, for one number.
        method, trials, seed, threads, precision, executor: As for `sweep`.

    Returns:
        A Solution, whose `best` has the values, `rule` the variant that uses them, and `estimate` what it gives.

    Example:
        >>> bo.solve("2d6 >= need", target="40%", vary={"need": "2..12"}).best
        {'need': 8}
    """
    rule, runner = as_rule(rule), Runner.asked(**run)
    over = rule.variant.numbers.flattened(named(vary, "vary"))
    if len(over) > 2:
        raise RuleError(f"vary names {listed(over)}. Solve for one number or two, and set the others first.")
    if between is not None:
        if list(over.values()) != [None]:
            raise RuleError(
                'between is for one number alone. For a pair, write vary={"skill": "2..8", "flip": "0..6"}.'
            )
        if not isinstance(between, str) and not (isinstance(between, tuple | list) and len(between) == 2):
            raise RuleError(f"between is {shown(between)}. Give the two ends of the range, as in between=(0, 6).")
        over = dict.fromkeys(over, between if isinstance(between, str) else f"{between[0]}..{between[1]}")
    if target is None:
        return partial(Switches, cells_of_choices(rule, over, runner), over)
    axes = [to_search(rule, name, given, len(over)) for name, given in over.items()]
    read = Measure.read(rule.measure if measure is None else measure)
    cells = Cells(rule, axes, [read], runner.searching, lenient=None in list(over.values()))
    goal = _target(target, cells.readers[0], usual=measure is None)
    return partial(_Solver(cells, runner, goal, getattr(target, "label", "")).solution, over)
