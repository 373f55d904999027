"""The odds of one rule."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from blastodds.analysis.results.answer import AS_WRITTEN, Answer, StudyEntry
from blastodds.analysis.results.as_json import plain
from blastodds.analysis.results.figure_rows import FigureRow
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.play.mixture import Mixture
from blastodds.analysis.results.play.picked import is_mixed, mixture_of
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.results.wording.figures import MEASURE, NamedFigure
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import NEGLIGIBLE, UNKNOWN, Reader, chance_of
from blastodds.analysis.stats.measure import Measure, both
from blastodds.analysis.stats.phrases import rough
from blastodds.kernels import job
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.limits import PASSES
from blastodds.kernels.model.expressions import Value
from blastodds.kernels.model.tally import CUT_OFF, NEVER_ENDS, Tally
from blastodds.kernels.plan import Plan
from blastodds.kernels.rule import Rule

if TYPE_CHECKING:
    import pandas as pd

    from blastodds.analysis.results.totals import Totals

Measures = str | Measure | Sequence[str | Measure] | None
_TOLD = 5  # results in a sentence


class Line(NamedTuple):
    """One value of a distribution. `label` is the value in words."""

    value: float
    label: str
    exactly: Estimate
    at_least: Estimate
    at_most: Estimate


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

    def reader(self, measure: str | Measure | None) -> Reader:
        read = Measure.read(self.rule.measure if measure is None else measure)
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
        return self.mean(Measure.read(self.rule.measure if measure is None else measure).sd)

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

    def lines(self, measure: str | Measure | None = None) -> list[Line]:
        """The distribution, without pandas. Trials that gave no value come last, and leave the running totals open."""
        if (whole := self.watching(measure)) is not self:
            return whole.lines(measure)
        reader = self.reader(measure)
        counts = reader.counts(self.tally)
        total, unknown = counts.total(), counts.pop(UNKNOWN, 0)
        values = sorted(counts)
        open_ended = Estimate.missing("not known")
        lines = [
            Line(
                float(value),
                _label(value, reader),
                chance_of(counts[value], total, self.tally),
                open_ended if unknown else chance_of(total - so_far + counts[value], total, self.tally),
                open_ended if unknown else chance_of(so_far, total, self.tally),
            )
            for value, so_far in zip(values, accumulate(counts[value] for value in values), strict=True)
        ]
        if lines and not unknown:  # the ends may be certainties
            first, last = values[0], values[-1]
            lines[0] = lines[0]._replace(at_least=reader.chance_between(counts, self.tally, first, math.inf))
            if reader.is_certain(counts, self.tally):
                lines[0] = Line(*lines[0][:2], *[reader.chance_between(counts, self.tally, first, last)] * 3)
        if unknown:
            lines.append(Line(math.nan, "not finished", chance_of(unknown, total, self.tally), open_ended, open_ended))
        return lines

    def likeliest(self, measure: str | Measure | None = None) -> str:
        """The likeliest few results, as in "red 48%, draw 10% and blue 42%"."""
        lines = self.lines(measure)
        kept = sorted(lines, key=lambda line: -line.exactly.value)[:_TOLD]
        told = [f"{line.label.replace('_', ' ')} {rough(line.exactly)}" for line in lines if line in kept]
        return listed([*told, *(["rarer results"] if lines[_TOLD:] else [])]) or "no result came up"

    @property
    def sentences(self) -> list[str]:
        """The usual measure in a sentence, and whether every trial ends."""
        reader, mean = self.reader(None), self.mean()
        name = meaning.heading(reader.measure, self.rule)
        if reader.lacks_friends(self.tally):
            sentences = [f"{name}: {mean.short}, as no friends are on the board."]
        elif reader.words:
            sentences = [f"{name}: {self.likeliest()}."]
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
        measure = Measure.read(self.rule.measure)
        return [NamedFigure(self.mean(), {MEASURE: [str(measure)]}, frozenset({MEASURE}), (self, measure))]

    def _distribution(self, measure: str | Measure | None = None) -> Listing:
        def told(chance: Estimate) -> Estimate | None:
            """That every trial gave at least the least that was seen is no evidence of anything."""
            return None if chance.value == 1 and chance.margin else chance

        rows = [
            (line.label, line.exactly, line.exactly.one_in, told(line.at_least), told(line.at_most))
            for line in self.lines(measure)
        ]
        reader = self.reader(measure)
        width = 3 if reader.is_event or reader.words else 5
        header = f"Value ({reader.unit})" if reader.unit else "Value", "Exactly", "Odds", "At least", "At most"
        return Listing(reader.measure.heading, header[:width], [row[:width] for row in rows])

    def listings(self) -> list[Listing]:
        numeric = [name for name in self.rule.outcomes if not self.reader(name).words]
        idle = [name for name in numeric if self.reader(name).lacks_friends(self.tally)]
        rows = [(name, self.mean(name), self.rule.outcomes[name]) for name in numeric if name not in idle]
        note = "No friends are on the board, so none can be hurt." if idle else ""
        means = Listing("Outcomes", ("Outcome", "Average or chance", "Meaning"), rows, note)
        return [means, self._distribution()] if len(self.rule.outcomes) > 1 else [self._distribution()]

    def table(self, measure: str | Measure | None = None) -> "pd.DataFrame":
        """The distribution of a measure.

        Args:
            measure: An outcome or an expression. By default, the rule's usual one.

        Returns:
            A DataFrame: for each value, the chance of exactly, at least and at most that, and 1 in N.

        Example:
            >>> len(bo.odds("2d6").table())
            11
        """
        from blastodds.analysis.results import frames

        return frames.distribution(self.lines(measure), self.reader(measure))

    def summary(self) -> "pd.DataFrame":
        """Every outcome at a glance.

        Returns:
            A DataFrame of each outcome's mean, with its interval.

        Example:
            >>> bo.odds("2d6").summary()["mean"].tolist()
            [7.0]
        """
        from blastodds.analysis.results import frames

        return frames.of_estimates({name: {"mean": self.mean(name)} for name in self.rule.outcomes}, "outcome")

    @property
    def frame(self) -> "pd.DataFrame":
        """One row for each joint result, with its probability."""
        from blastodds.analysis.results import frames

        return frames.joint(self.tally, self.reader("1"))

    def by_figure(self, table: str = "figures") -> "pd.DataFrame":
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

    def by_turn(self, turns: int | None = None) -> "pd.DataFrame":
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

    def sample(self, trials: int = 1_000, fields: Sequence[str] | None = None) -> "pd.DataFrame":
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
        rows = [(name, one.label, one.exactly, one.at_least, one.at_most) for name in names for one in self.lines(name)]
        return Listing("", ("Outcome", "Value", "Exactly", "At least", "At most"), rows)

    def study_entry(self) -> StudyEntry:
        return StudyEntry(self.run.repeated, {AS_WRITTEN: self.rule}, [self.reader(None).measure])

    def _outcome(self, name: str) -> dict[str, Any]:
        counts = self.reader(name).counts(self.tally)
        total = counts.total()
        shares = {_number(value): counts[value] / total for value in sorted(filter(math.isfinite, counts))}
        return {**plain(self.mean(name), "mean"), "is_chance": self.reader(name).is_event, "distribution": shares}


def _number(value: Value) -> str:
    return str(int(value)) if value == int(value) else repr(float(value))


def _label(value: Value, reader: Reader) -> str:
    if not math.isfinite(value):
        return "never ends"
    if reader.is_event:
        return "yes" if value else "no"
    return reader.words.get(int(value)) or (f"{float(value):.6g}" if isinstance(value, Fraction) else _number(value))


def measures_of(measure: Measures, rule: Rule) -> tuple[Measure, ...]:
    """One measure, several, or the rule's usual one, as a tuple."""
    several = isinstance(measure, Sequence) and not isinstance(measure, str)
    given: Any = measure if several else [] if measure is None else [measure]
    return tuple(dict.fromkeys(Measure.read(one) for one in given or [rule.measure]))
