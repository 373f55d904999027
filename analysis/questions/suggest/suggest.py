"""A simpler roll with nearly the same odds, or a small change to a roll that meets some goals."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Unpack

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.questions import arguments
from blastodds.analysis.questions.question import question
from blastodds.analysis.questions.suggest import shortlists, wording
from blastodds.analysis.questions.suggest.present import Candidate, Present
from blastodds.analysis.results import frames
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.figure_rows import FigureRow
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.odds import Measures, Result
from blastodds.analysis.results.run import RunOptions
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.wording.figures import NamedFigure
from blastodds.analysis.search.goals import Goal, read_goals
from blastodds.analysis.search.heats import GAP, Entrant, Heats, Likeness, curve_of
from blastodds.analysis.search.race import Placed
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary import perturb
from blastodds.analysis.vary.loop_guard import Runaway
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.inputs import values
from blastodds.kernels.rule import Rule

_WIDEST = 0.05
_UNRELATED = 0.5  # the gap of a roll that is not worth naming, even as the nearest
_FLUKE = 0.25  # a roll whose own odds are further off may suit only this set-up, and gives way to one that is nearer
_NEGLIGIBLE = 0.005  # of a gap in what a rule gives. Below it, the roll that is most like the present one wins.


@dataclass(frozen=True)
class Proposal:
    """`dice` is how many are thrown on average, and `figures` are the measures with it. `gap` is None with goals."""

    roll: str
    words: str
    dice: float
    gap: Estimate | None
    figures: Sequence[Estimate]
    rule: Rule = field(repr=False)
    candidate: Candidate = field(repr=False)
    result: Result = field(repr=False)


class Suggestions(Answer):
    """`proposals` come simplest first. If there are none, `nearest` is the candidate that came nearest, if any.

    `before` has the measures as the rule stands, and `tried` is how many rolls the rule was run with.
    """

    def __init__(
        self, rule: Rule, present: Present, goals: list[Goal], measures: list[Measure], widest: float, runner: Runner
    ) -> None:
        self.rule, self.present, self.goals, self.measures, self.widest = rule, present, goals, measures, widest
        self.as_read = {
            "goals": goals or None,
            "dice": ",".join(f"d{k}" for k in present.sides) if present.has_own_dice else None,
        }
        self.standing = runner.result(present.rule, *measures)
        self.before = [self.standing.mean(measure) for measure in measures]
        self.by_own_odds = present.is_notation and [one.text for one in measures] == ["total"]
        self.tried, self._stuck = 0, list[set[int]]()
        self.proposals: list[Proposal] = []
        self.nearest: Proposal | None = None
        (self._meet_goals if goals else self._simplify)(runner)
        runs = [self.standing.run, *(one.result.run for one in self.shown)]
        self.run = max(runs, key=lambda run: (run.method != "exact", run.trials))

    def _allowed(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """A loop that one roll never leaves is not left by a roll with fewer totals either, which saves watching it."""
        present, allowed = self.present, []
        for one in candidates:
            with suppress(RuleError):
                if any(present.weights_of(one.term).keys() <= stuck for stuck in self._stuck):
                    continue
                try:
                    perturb.varied(present.rule, **present.numbers_with(one))
                    allowed.append(one)
                except Runaway:
                    self._stuck += [] if one.table or present.is_check else [set(present.weights_of(one.term))]
        self.tried += len(allowed)
        return allowed

    def _proposal(self, candidates: Sequence[Candidate], placed: Placed) -> Proposal:
        one, result = candidates[placed.place], placed.result
        rule = self.present.rule.using(**self.present.numbers_with(one))
        if self.present.is_notation:
            rule = as_rule(one.roll)
            rule = rule.using(**{name: self.present.wholes[name] for name in rule.numbers})
        gap, figures = None if self.goals else placed.look.figures[0], [result.mean(each) for each in self.measures]
        return Proposal(one.roll, one.words, one.effort.dice, gap, figures, rule, one, result)

    def _simplify(self, runner: Runner) -> None:
        for measure in self.measures:
            if not len(curve_of(self.standing, measure).values):
                raise RuleError(
                    f"{shown(measure.given)} never holds, so there are no odds to match. Change the measure."
                )
        if not (candidates := self._allowed(shortlists.simpler(self.present, by_own_odds=self.by_own_odds))):
            return
        entrants = [Entrant((one.effort, one.gap > _FLUKE), self.present.numbers_with(one)) for one in candidates]
        negligible = 0 if self.by_own_odds else min(_NEGLIGIBLE, self.widest)
        race = Likeness(self.present.rule, entrants, self.measures, runner, widest=self.widest, negligible=negligible)
        won, to_beat = race.winners(), 2.0
        alike = [candidates[placed.place] for placed in won if candidates[placed.place].gap <= _FLUKE]
        for placed in won:
            one, (least, _, most) = candidates[placed.place], placed.look.score
            if one.gap > _FLUKE and any(other.effort.dice <= one.effort.dice for other in alike):
                continue
            if most < to_beat:  # more effort must buy a gap that is surely smaller
                self.proposals.append(self._proposal(candidates, placed))
                to_beat = least
        if not self.proposals and (nearest := race.nearest()) and nearest.look.figures[0].value <= _UNRELATED:
            self.nearest = self._proposal(candidates, nearest)

    def _meet_goals(self, runner: Runner) -> None:
        if self.is_met and not any(goal.way for goal in self.goals):
            return
        found: list[tuple[Any, Proposal]] = []
        misses: list[tuple[float, Proposal]] = []
        pushed = next((k for k, goal in enumerate(self.goals) if goal.way), None)
        for wanted, shortlist in shortlists.changes(self.present):
            if len(found) < wanted and (candidates := self._allowed(shortlist())):
                entrants = [Entrant(one.way, self.present.numbers_with(one)) for one in candidates]
                race = Heats(self.present.rule, entrants, self.goals, runner)
                race.measures = [*race.measures, *self.measures[len(self.goals) :]]
                for placed in race.winners():
                    one = self._proposal(candidates, placed)
                    if pushed is None:
                        found.append(((one.candidate.effort, one.candidate.gap), one))
                    elif not self.is_met or placed.look.score[2] < -self.goals[pushed].way * self.before[pushed].value:
                        found.append((placed.look.score[1], one))
                if not found and not self.is_met and (nearest := race.nearest()):
                    misses.append((nearest.look.miss[1], self._proposal(candidates, nearest)))
        for _, one in sorted(found, key=lambda pair: pair[0]):
            if all((one.roll, one.candidate.table) != (other.roll, other.candidate.table) for other in self.proposals):
                self.proposals.append(one)
        if misses and not found:
            miss, one = min(misses, key=lambda pair: pair[0])
            self.proposals, self.nearest = ([], one) if miss else ([one], None)

    @property
    def is_met(self) -> bool:
        """Whether the rule meets the goals as it stands."""
        pairs = zip(self.goals, self.before, strict=False)
        return all(one.reason is None and (goal.way or not goal.misses(one, 1)[1]) for goal, one in pairs)

    @property
    def shown(self) -> list[Proposal]:
        """The proposals, or else the nearest."""
        return self.proposals or ([self.nearest] if self.nearest else [])

    @property
    def sentences(self) -> list[str]:
        return [*wording.sentences(self), *self.run.shortfall]

    def listings(self) -> list[Listing]:
        return [wording.listing(self)]

    @property
    def heading(self) -> str:
        return wording.heading(self)

    @property
    def saved_name(self) -> str:
        return f"suggest {self.rule.name if self.present.is_notation else self.present.name}"

    def _columns(self, one: Proposal) -> dict[str, Any]:
        own = {"roll": one.roll, "words": one.words, "dice": one.dice} | ({} if one.gap is None else {"gap": one.gap})
        names = (measure.label or measure.text for measure in self.measures)
        return own | {f"{name}_mean" if name in own else name: x for name, x in zip(names, one.figures, strict=True)}

    @property
    def frame(self) -> frames.Frame:
        """A row for each proposal."""
        names = [*["gap"] * (not self.goals), *(measure.label or measure.text for measure in self.measures)]
        return frames.of_records(map(self._columns, self.proposals), ["roll", "words", "dice", *names])

    def named_figures(self) -> list[NamedFigure]:
        """A column of the frame, of "proposal=2" or else of the first. With "now", a measure as the rule stands."""
        found = []
        for place, one in enumerate(self.proposals, 1):
            told: dict[str, Any] = {"dice": wording.as_figure(one.dice), "change": wording.running_on(one.words)}
            for name, value in (self._columns(one) | told).items():
                names = {"column": [name], "proposal": [f"proposal={place}"]}
                found.append(NamedFigure(value, names, frozenset({"proposal"} if place == 1 else ())))
        now = {one.label or one.text: figure for one, figure in zip(self.measures, self.before, strict=True)}
        now |= {"dice": wording.as_figure(self.present.effort.dice)} if self.present.effort else {}
        return found + [NamedFigure(value, {"column": [name], "proposal": ["now"]}) for name, value in now.items()]

    def rows(self) -> list[FigureRow]:
        rows = [FigureRow(*pair, "as it stands") for pair in zip(self.measures, self.before, strict=True)]
        for one in self.shown:
            figures = [*zip(self.measures, one.figures, strict=True), *([] if one.gap is None else [(GAP, one.gap)])]
            rows += [FigureRow(measure, figure, one.words, notes={"roll": one.roll}) for measure, figure in figures]
        return rows

    def details(self) -> dict[str, Any]:
        def about(one: Proposal) -> dict[str, Any]:
            table = {"table": one.candidate.table} if self.present.table else {}
            return {"roll": one.roll, "words": one.words, "dice": one.dice, **table}

        nearest = self.nearest and about(self.nearest)
        return {"proposals": list(map(about, self.proposals)), "nearest": nearest, "tried": self.tried}


def _widest(gap: Any) -> float:
    advice = 'Give the most that a chance may move, from 0 to 0.5, as in 0.02 or "2%".'
    return values.number_that(lambda widest: 0 <= widest <= _UNRELATED, "gap", gap, advice)


@question(
    leads=True,
    roll=arguments.Argument("the rule's roll, chance or table to change", "NAME", types=str),
    goals=arguments.Goals(),
    measure=arguments.Measures("what a simpler roll must keep alike, or what to show beside the goals", several=True),
    gap=arguments.Argument("the most that a simpler roll may move any chance; 5%% unless given"),
    dice=arguments.Argument('the dice that players own, such as "d6,d10"', "DICE", types=(str, list)),
)
def suggest(
    rule: Rule | str,
    roll: str | None = None,
    goals: Mapping[str | Measure, Any] | None = None,
    *,
    measure: Measures = None,
    gap: float | str | None = None,
    dice: str | Sequence[str] | None = None,
    **run: Unpack[RunOptions],
) -> Callable[[], Suggestions]:
    """Simpler rolls with nearly the same odds; or with goals, small changes to a roll that meet them.

    Args:
        rule: Dice notation, a rule, or a rule's name.
        roll: The rule's number to change: a roll, a chance or a table. It is judged by what the rule then gives.
        goals: Each measure with a range, as for `tune`.
        measure: What a simpler roll must keep alike; by default, the rule's usual one. With goals, it is only shown.
        gap: The most that a simpler roll may move any chance of at least. By default, 0.05.
        dice: Those that players own, such as "d6". By default, D4 to D20.
        method: With `trials`, `seed`, `threads`, `precision` and `executor`, as for `tune`.

    Returns:
        A result with `proposals`, simplest first, or else the `nearest`. Each has `roll`, `words`, `dice` and `rule`.

    Example:
        >>> bo.suggest("4d6 <= 14").proposals[0].words
        'Roll a D20: 11 or less passes'
    """
    rule, runner = as_rule(rule), Runner.asked(**run)
    present = Present(rule, roll, dice)
    if goals is not None and gap is not None:
        raise RuleError("gap is for a simpler roll with the same odds, and goals are for other odds. Give one of them.")
    if goals is None and not present.totals[1:]:
        raise RuleError(f"{present.text} always gives the same result, so it needs no dice. Give a roll that can vary.")
    given = [] if measure is None else [measure] if isinstance(measure, str | Measure) else list(measure)
    if present.is_notation:
        texts = [Measure.read(one).text for one in (*given, *(goals if isinstance(goals, Mapping) else ()))]
        if named := [name for name in rule.outcomes if name != "total" and re.search(rf"\b{name}\b", " ".join(texts))]:
            raise RuleError(
                f'A roll is judged by its total alone. To judge {named[0]}, end the roll with "; {named[0]}".'
            )
    wanted = [] if goals is None else read_goals(present.rule, goals)
    others = [one for one in map(Measure.read, given) if all(one.text != goal.measure.text for goal in wanted)]
    measures = [*(goal.measure for goal in wanted), *dict.fromkeys(others)] or [Measure.read(present.rule.measure)]
    for one in measures:
        perturb.refuse_words(Reader(one, present.rule).measure, present.rule)
    widest = _WIDEST if gap is None else _widest(gap)
    runner = runner.but(method="exact") if present.is_notation else runner
    return lambda: Suggestions(rule, present, wanted, measures, widest, runner)
