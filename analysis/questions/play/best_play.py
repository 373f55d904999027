"""What good players do with a rule's choices."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.questions.play import listings, options, verdict
from blastodds.analysis.questions.play.options import Standing, counted
from blastodds.analysis.questions.play.pick_options import of_picks
from blastodds.analysis.questions.question import question
from blastodds.analysis.results import frames
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.as_json import plain
from blastodds.analysis.results.figure_rows import FigureRow
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.paired import difference
from blastodds.analysis.results.play.decisions import strategy_of
from blastodds.analysis.results.play.picked import is_mixed
from blastodds.analysis.results.play.picks import Line, Path, Picks
from blastodds.analysis.results.run import TRIALS, Run, RunOptions
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.wording.figures import MEASURE, NamedFigure, of_listings
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels import progress
from blastodds.kernels.backends.replay import rehearse
from blastodds.kernels.errors import RuleError
from blastodds.kernels.rule import Rule

if TYPE_CHECKING:
    from blastodds.analysis.questions.play.situations import Situations

_REHEARSALS = 16
_ALL_TRIALS = 20_000_000  # shared among the combinations of picks, unless the trials are given


class BestPlay(Answer):
    """`side` is the first side, and `rule` has the best picks made. The plan's tables are worked out when asked for."""

    heading = "What good players do"

    def __init__(self, rule: Rule, run: Run) -> None:
        self._asked, self.picks = run, Picks(rule, Runner(run))
        self._results: dict[object, Result] = {}
        line = self.picks.chosen() if rule.choices.picks else Line({(): Fraction(1)})
        self.line, self.rule = line, self.picks.played(line)
        if not (sides := self.picks.sides):
            raise RuleError('The rule does not say what any side wants. Add that, as in .wanting(player="score").')
        self.side, self.measure = sides[0], Measure(rule.choices.wants[sides[0]])
        self.strategy = strategy_of(self.rule)
        if rule.choices.decisions:  # a rehearsal refuses a step that changes something outside the trial
            rehearse(self.rule.plan(), _REHEARSALS, 0.1)
        self.value = self.value_for(self.side)
        self.run = replace(run, method="exact") if self._is_solved(self.side) else self.result.run

    def _is_solved(self, side: str) -> bool:
        """Whether the solver's own figure is the one to give: the true one, where following the plan would be slow."""
        found = self.strategy
        if found is None or found.is_rounded or side not in found.aims or is_mixed(self.rule):
            return False
        graph = found.solved.graph
        return self._asked.method != "simulate" and (
            graph.is_cyclic or graph.size > 20_000 or self.result.method != "exact"
        )

    def value_for(self, side: str) -> Estimate:
        """The average of what a side wants."""
        if self.strategy and self._is_solved(side):
            return counted(self.strategy.value(side), is_chance=self.strategy.aims[side].is_event)
        return self.result.mean(self.rule.choices.wants[side])

    @property
    def result(self) -> Result:
        """All the odds under best play."""
        return self.result_of(self.line)

    def result_of(self, line: Line) -> Result:
        """Any other line is run as the best one was, so that all stand side by side."""
        if (key := tuple(line.mix.items())) not in self._results:
            run = self._asked if self.picks.runner.is_exact else replace(self._asked, method="simulate")
            runner = Runner(run) if line.mix == self.line.mix else Runner.like(self.result.run)
            rule = self.picks.played(line)
            (self._results[key],) = runner.played([rule], lambda found: [found[0].mean(self.measure)])
        return self._results[key]

    @cached_property
    def cells(self) -> dict[Path, Result | str]:
        """For each combination of picks, its odds, or why the rule forbids it."""

        def run(path: Path) -> Result | str:
            rule = self.picks.variant(path)
            return rule if isinstance(rule, str) else self.result_of(Line({path: Fraction(1)}))

        paths = self.picks.paths() if self.picks.picks else []
        return dict(zip(paths, progress.over(run, paths, "picks"), strict=True))

    def _lost(self, side: str, line: Line) -> Estimate:
        if line.mix == self.line.mix:
            return counted(0)
        gap = difference(self.result_of(line), self.result, self.rule.choices.wants[side])
        return gap if gap.is_chance or gap.within_noise else replace(gap, is_difference=False)

    @cached_property
    def situations(self) -> "list[Situations]":
        from blastodds.analysis.questions.play.situations import arising

        return arising(self.strategy) if self.strategy else []

    @cached_property
    def dilemmas(self) -> "list[Situations]":
        """The situations with more than one option open that any best plan may meet, however it settles ties."""
        from blastodds.analysis.questions.play.situations import arising

        if not (found := self.strategy):
            return []
        has_ties = found.solved.visits_with_ties is not found.solved.visits
        every = arising(found, with_ties=True) if has_ties else self.situations
        return [some for one in every if len((some := one.real).often)]

    @cached_property
    def standings(self) -> list[Standing]:
        of_decisions = options.of_decisions(self.strategy, self.dilemmas) if self.strategy else ()
        return [*of_picks(self.picks, self.line, self._lost), *of_decisions]

    @property
    def policy(self) -> frames.Frame:
        """Each situation that arises: how often in a trial, the best option, and what each is worth from there on."""
        return listings.policy(self)

    @property
    def options(self) -> frames.Frame:
        """For each option: how often it is best, and what always or never taking it costs the side that chooses."""
        rows = [
            (one.side, one.choice, one.option, *map(float, (one.share, one.always(), one.never())), not one.ever_best)
            for one in self.standings
        ]
        return frames.of_rows(("side", "choice", "option", "best", "always_costs", "never_costs", "never_best"), rows)

    @property
    def payoffs(self) -> "frames.Frame | None":
        """For picks, what the first side gets from each combination: the last pick across, and the others down."""
        return listings.payoffs(self) if self.picks.picks else None

    @property
    def frame(self) -> frames.Frame:
        return self.options

    @property
    def varied(self) -> list[str]:
        return self.rule.choices.numbers

    def _remarks(self) -> list[str]:
        return [line for one in self.cells.values() if isinstance(one, Result) for line in one.remarks]

    @cached_property
    def sentences(self) -> list[str]:
        return [*verdict.sentences(self), *self.run.shortfall]

    def listings(self) -> list[Listing]:
        return listings.listings(self)

    def named_figures(self) -> list[NamedFigure]:
        source = None if self._is_solved(self.side) else (self.result, self.measure)
        return [
            NamedFigure(self.value, {MEASURE: ["value"]}, frozenset({MEASURE}), source),
            *of_listings(self.listings()),
        ]

    def rows(self) -> list[FigureRow]:
        gets = replace(self.measure, label=f"What {self.side} gets")
        rows = [FigureRow(gets, self.value)]
        for one in self.standings:
            told = ("How often it is best", one.share), ("Cost of always", one.always()), ("Cost of never", one.never())
            where = f"{one.side}, {one.choice}: {one.option}"
            rows += [FigureRow(replace(gets, label=label), value, where) for label, value in told]
        for path, result in self.cells.items():
            if isinstance(result, Result):
                rows.append(FigureRow(gets, result.mean(self.measure), listings.path_words(self, path)))
        return rows

    def details(self) -> dict[str, Any]:
        return {"wants": dict(self.rule.choices.wants), "value": plain(self.value), "policy": listings.records(self)}


@question(leads=True)
def best_play(rule: Rule | str, **run: Unpack[RunOptions]) -> Callable[[], BestPlay]:
    """What good players do with a rule's choices, and which options are not worth having.

    Args:
        rule: A rule with picks or decisions, or its name.
        method, trials, seed, threads, precision: As for `odds`. Decisions are always worked out, never simulated.

    Returns:
        An answer with `value` (what the first side gets), `verdict` (the plan in words), and the tables `policy`,
        `options` and `payoffs`.

    Example:
        >>> game = bo.load("d6 + edge").wanting(you="total >= 5").picking("you", edge=[0, 1])
        >>> bo.best_play(game).value.value
        0.5
    """
    rule, how = as_rule(rule), Runner.asked(**run).run
    if not rule.choices:
        raise RuleError(
            f"{rule.name} holds no choices. Give it some, as in "
            '.wanting(enemy="-enemy_casualties").picking("enemy", reaction=["stand", "dodge"]), or with bo.decide.'
        )
    if run.get("trials") is None and how.precision is None and rule.choices.picks:
        each = _ALL_TRIALS // len(Picks(rule, Runner(how)).paths())
        how = replace(how, trials=min(TRIALS, max(int(float(f"{each:.1g}")), 20_000)))

    def answer() -> BestPlay:
        found = BestPlay(rule, how)
        found.cells  # noqa: B018 (worked out now, while what the search counted is still kept)
        return found

    return answer
