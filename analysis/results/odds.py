"""The odds of one rule."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from blastodds.analysis.results import distribution, frames
from blastodds.analysis.results.answer import AS_WRITTEN, Answer, StudyEntry
from blastodds.analysis.results.as_json import plain
from blastodds.analysis.results.distribution import Distribution
from blastodds.analysis.results.figure_rows import FigureRow
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.play.mixture import Mixture
from blastodds.analysis.results.play.picked import is_mixed, mixture_of
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.wording.figures import MEASURE, NamedFigure
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import NEGLIGIBLE, Reader
from blastodds.analysis.stats.measure import Measure, both
from blastodds.kernels import job
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.limits import PASSES
from blastodds.kernels.model.expressions import Value
from blastodds.kernels.model.tally import CUT_OFF, NEVER_ENDS, Tally
from blastodds.kernels.plan import Plan
from blastodds.kernels.rule import Rule

if TYPE_CHECKING:
    from blastodds.analysis.results.totals import Totals

Measures = str | Measure | Sequence[str | Measure] | None


class Result(Answer):
    """The odds of one rule, as `odds` gives them. Where a measure is left out, it is the rule's usual one.

    Example:
        >>> bo.odds("2d6").verdict
        '2d6: 7 on average.'
    """

    def __init__(self, rule: Rule, tally: Tally, run: Run, fingerprint: str, condition: str = "") -> None:
        self.rule = rule
        self.tally, self.run, self._fingerprint, self.condition = tally, run, fingerprint, condition
        self._watching: dict[tuple[str, ...], Result] = {}

    @property
    def trials(self) -> int | None:
        return None if self.tally.exact else self.tally.total

    @property
    def seed(self) -> int | None:
        return None if self.tally.exact else self.run.seed

    @property
    def never_ends(self) -> float:
        """The chance of a trial that is proved never to end."""
        return self._share(NEVER_ENDS)

    @property
    def cut_off(self) -> float:
        """The chance of a trial that was not followed to its end."""
        return self._share(CUT_OFF) + (self.tally.total - sum(self.tally.rows.values())) / self.tally.total

    def _share(self, ending: int) -> float:
        return sum(weight for row, weight in self.tally.rows.items() if row[-1] == ending) / self.tally.total

    def measure_named(self, measure: str | Measure | None) -> Measure:
        return Measure.read(self.rule.measure if measure is None else measure)

    def reader(self, measure: str | Measure | None) -> Reader:
        read = self.measure_named(measure)
        return Reader(replace(read, given=both(self.condition, read.given)), self.rule)

    def watching(self, *measures: str | Measure | None) -> "Result":
        """This result, or the same trials played again if a measure asks after a named row that was not tallied."""
        if (rule := self.rule.watching(*(Measure.read(one).text for one in measures if one))) is self.rule:
            return self
        if rule.watched not in self._watching:
            self.replay_mixture()  # which refuses a rule that has since been edited
            from blastodds.analysis.results.runner import Runner  # which makes results

            found = Runner.like(self.run).but(trials=self.trials or self.run.trials).result(rule)
            found.run, found.condition = self.run, self.condition
            self._watching[rule.watched] = found
        return self._watching[rule.watched]

    @property
    def can_replay(self) -> bool:
        """Whether it is every trial of one plan, which can then be played again for what the rows cannot give."""
        return not (self.condition or is_mixed(self.rule))

    def replay_plan(self) -> Plan:
        """The plan again, for what the rows cannot give."""
        if self.condition:
            raise RuleError(
                "A table by figure, turn or trial covers all the trials. Ask the result itself, not its given()."
            )
        if is_mixed(self.rule):
            raise RuleError("The sides mix their picks, so there is no one trial to look into. Fix them with using().")
        last: dict[Result, Plan] = job.once(Result.replay_plan, dict)  # one picture asks for it several times
        if (plan := last.get(self)) is None:
            last.clear()
            plan = last[self] = self.replay_mixture().shares[0].plan
        return plan

    def replay_mixture(self) -> Mixture:
        """What was run, which is one plan unless the sides mix their picks."""
        mixture = mixture_of(self.rule)
        if mixture.fingerprint != self._fingerprint:
            raise RuleError(f"The code of {self.rule.name} has changed since this result was made. Ask again.")
        return mixture

    def mean(self, measure: str | Measure | None = None) -> Estimate:
        """The average of a measure. Of something true or false, that is its chance.

        Args:
            measure: An outcome or an expression. By default, the rule's usual one.

        Returns:
            An Estimate.

        Example:
            >>> bo.odds("2d6").mean("total - 2")
            5
        """
        return self.reader(measure).estimate(self.watching(measure).tally)

    def sd(self, measure: str | Measure | None = None) -> Estimate:
        """The swing of a measure: its standard deviation, or how far a result typically strays from the average.

        Args:
            measure: An outcome or an expression. By default, the rule's usual one.

        Returns:
            An Estimate.

        Example:
            >>> bo.odds("2d6").sd()
            2.42
        """
        return self.mean(self.measure_named(measure).sd)

    def chance(self, event: str | Measure | None = None) -> Estimate:
        """The chance of an event.

        Args:
            event: Something true or false, such as "enemy_casualties >= 2 and friendly_hit == 0".

        Returns:
            An Estimate.

        Example:
            >>> bo.odds("2d6").chance("total == 7")
            16.7% (exactly 1/6)
        """
        reader, tally = self.reader(event), self.watching(event).tally
        if not reader.is_event:
            if reader.is_sd or not reader.counts(tally).keys() <= {0, 1}:
                of = reader.measure.of
                raise RuleError(
                    f'{shown(of)} is a number, not an event. Ask for its mean, or the chance of "{of} >= 1".'
                )
            reader.is_event = True
        return reader.estimate(tally)

    def given(self, event: str) -> "Result":
        """The odds among the trials in which something holds.

        Args:
            event: Such as "on_target == 0".

        Returns:
            A Result.

        Example:
            >>> bo.odds("d6").given("total > 3").mean()
            5
        """
        if (whole := self.watching(event)) is not self:
            return whole.given(event)
        narrowed = Result(self.rule, self.tally, self.run, self._fingerprint, both(self.condition, event))
        if not narrowed.reader("1").counts(self.tally):
            why = "cannot happen" if self.tally.exact else f"did not happen in {self.trials:,} trials"
            raise RuleError(f"{shown(narrowed.condition)} {why}, so there are no odds given it.")
        return narrowed

    def times(self, count: int, chance: str | Sequence[str] = ()) -> "Totals":
        """What so many separate trials add up to.

        Args:
            count: How many trials, up to a million.
            chance: Any events among the totals that its verdict should open with.

        Returns:
            A result with `chance`, `mean` and `table`, in which each outcome stands for its total.

        Example:
            >>> bo.odds("d6 >= 4").times(40).chance("total <= 9")
            0.0340%
        """
        from blastodds.analysis.results.totals import Totals

        return Totals(self, count, chance)

    @property
    def sentences(self) -> list[str]:
        """The usual measure in a sentence, and whether every trial ends."""
        reader, mean = self.reader(None), self.mean()
        name = self.heading_of(reader.measure)
        if reader.lacks_friends(self.tally):
            sentences = [f"{name}: {mean.short}, as no friends are on the board."]
        elif reader.words:
            sentences = [f"{name}: {Distribution(self, None).likeliest()}."]
        elif mean.has_no_end and self.never_ends == 1:
            return [f"{name}: it never ends{'' if self.tally.exact else ', in any trial'}.", *self.run.shortfall]
        else:
            sentences = [f"{name}: {phrases.stated(mean)}."]
        if self.never_ends:
            sentences.append(f"The chance that it never ends is {self.chance('never_ends').stated}.")
        if self.cut_off > NEGLIGIBLE:
            sentences.append(
                f"The chance that it is not finished after {PASSES:,} turns is {self.chance('cut_off').short}."
            )
        return [*sentences, *self.run.shortfall]

    def named_figures(self) -> list[NamedFigure]:
        measure = self.measure_named(None)
        return [NamedFigure(self.mean(), {MEASURE: [str(measure)]}, frozenset({MEASURE}), (self, measure))]

    def _distribution(self) -> Listing:
        def told(chance: Estimate) -> Estimate | None:
            """That every trial gave at least the least that was seen is no evidence of anything."""
            return None if chance.value == 1 and chance.margin else chance

        spread = Distribution(self, None)
        rows = [
            (spread.label(value), exactly, exactly.one_in, told(at_least), told(at_most))
            for value, exactly, at_least, at_most in spread.lines()
        ]
        header = distribution.heading([spread], "Value"), "Exactly", "Odds", "At least", "At most"
        return Listing(self.heading_of(spread.reader.measure), header, rows).only(range(3 if spread.is_worded else 5))

    def listings(self) -> list[Listing]:
        numeric = [name for name in self.rule.outcomes if not self.reader(name).words]
        idle = [name for name in numeric if self.reader(name).lacks_friends(self.tally)]
        rows = [(name, self.mean(name), self.rule.outcomes[name]) for name in numeric if name not in idle]
        note = "No friends are on the board, so none can be hurt." if idle else ""
        means = Listing("Outcomes", ("Outcome", "Average or chance", "Meaning"), rows, note)
        return [means, self._distribution()] if len(self.rule.outcomes) > 1 else [self._distribution()]

    def table(self, measure: str | Measure | None = None) -> frames.Frame:
        """The distribution of a measure.

        Args:
            measure: An outcome or an expression. By default, the rule's usual one.

        Returns:
            A DataFrame: for each value, the chance of exactly, at least and at most that, and 1 in N.

        Example:
            >>> len(bo.odds("2d6").table())
            11
        """
        spread, rows = Distribution(self, measure), {}
        for value, exactly, at_least, at_most in spread.lines():
            key = spread.label(value) if spread.reader.words else _plain(value)
            one_in = 1 / exactly.value if exactly.value else math.inf
            rows[key] = {"exactly": exactly, "at_least": at_least, "at_most": at_most, "one_in": one_in}
        return frames.of_estimates(rows, spread.reader.measure.of)

    def summary(self) -> frames.Frame:
        """Every outcome at a glance.

        Returns:
            A DataFrame of each outcome's mean, with its interval.

        Example:
            >>> bo.odds("2d6").summary()["mean"].tolist()
            [7.0]
        """
        return frames.of_estimates({name: {"mean": self.mean(name)} for name in self.rule.outcomes}, "outcome")

    @property
    def frame(self) -> frames.Frame:
        """One row for each joint result, with its probability."""
        return frames.joint(self.tally, self.reader("1"))

    def by_figure(self, table: str = "figures") -> frames.Frame:
        """What each figure adds to each outcome on average: for a count of casualties, its chance of falling.

        Args:
            table: The number that holds the figures.

        Returns:
            A DataFrame with a row for each figure.

        Example:
            >>> blast = bo.load("generic.blast").using(hit=1, figures=bo.line(3, spacing=1))
            >>> len(bo.odds(blast).by_figure())
            3
        """
        from blastodds.analysis.results import breakdown

        return breakdown.by_figure(self, table).frame()

    def by_turn(self, turns: int | None = None) -> frames.Frame:
        """Each outcome's mean at the end of each turn.

        Args:
            turns: How many to show, where the rule has no limit.

        Returns:
            A DataFrame with a row for each turn.

        Example:
            >>> len(bo.odds("burning_terrain.lifetime").by_turn(4))
            4
        """
        from blastodds.analysis.results import breakdown

        return breakdown.by_turn(self, turns).frame()

    def sample(self, trials: int = 1_000, fields: Sequence[str] | None = None) -> frames.Frame:
        """The first trials of this seed.

        Args:
            trials: How many.
            fields: The state's fields to show. By default, the outcomes.

        Returns:
            A DataFrame with a row for each trial.

        Example:
            >>> len(bo.odds("2d6").sample(5))
            5
        """
        from blastodds.analysis.results import breakdown

        return breakdown.sample(self, trials, fields)

    def rows(self) -> list[FigureRow]:
        """Its measure, unless that is just an outcome."""
        measure = self.reader(None).measure
        return [] if self.rule.measure in self.rule.outcomes else [FigureRow(measure, self.mean())]

    def details(self) -> dict[str, Any]:
        outcomes = {name: self._outcome(name) for name in self.rule.outcomes}
        given = {"given": self.condition} if self.condition else {}
        return given | {"never_ends": self.never_ends, "cut_off": self.cut_off, "outcomes": outcomes}

    def csv_listing(self) -> Listing:
        """Each outcome's distribution."""
        names = self.rule.outcomes if self.rule.measure in self.rule.outcomes else [self.rule.measure]
        spreads = {name: Distribution(self, name) for name in names}
        rows = [
            (name, spread.label(value) if spread.is_worded or not math.isfinite(value) else _plain(value), *chances)
            for name, spread in spreads.items()
            for value, *chances in spread.lines()
        ]
        return Listing("", ("Outcome", "Value", "Exactly", "At least", "At most"), rows)

    def study_entry(self) -> StudyEntry:
        return StudyEntry(self.run.repeated, {AS_WRITTEN: self.rule}, [self.reader(None).measure])

    def _outcome(self, name: str) -> dict[str, Any]:
        spread = Distribution(self, name)
        shares = {str(_plain(value)): spread.share(value) for value in spread.values}
        return {**plain(self.mean(name), "mean"), "is_chance": spread.reader.is_event, "distribution": shares}


def _plain(value: Value) -> int | float:
    return int(value) if value % 1 == 0 else float(value)


def measures_of(measure: Measures, rule: Rule) -> tuple[Measure, ...]:
    """One measure, several, or the rule's usual one, as a tuple."""
    several = isinstance(measure, Sequence) and not isinstance(measure, str)
    given: Any = measure if several else [] if measure is None else [measure]
    return tuple(dict.fromkeys(Measure.read(one) for one in given or [rule.measure]))
