"""Whether a log of games played is within a rule's luck: bad dice, or a bad model?"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Unpack

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.questions import arguments
from blastodds.analysis.questions.playtest import wording
from blastodds.analysis.questions.playtest.fitting import Fit, candidates, fitted, results_of, with_few_settings
from blastodds.analysis.questions.playtest.log import Log
from blastodds.analysis.questions.playtest.luck import Luck
from blastodds.analysis.questions.question import question
from blastodds.analysis.results import frames
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.figure_rows import FigureRow
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.run import Run, RunOptions
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.stats.rounding import as_number
from blastodds.analysis.vary.axis import Axis, Key
from blastodds.analysis.vary.bundles import Over, named
from blastodds.kernels import progress
from blastodds.kernels.errors import RuleError
from blastodds.kernels.rule import Rule

_ALL_TRIALS, _FEWEST_TRIALS = 10_000_000, 20_000  # shared by a log's settings; and the least for one
_IF_IN_DOUBT = 5  # times as many trials, for a verdict that is too close to call


class Playtest(Answer):
    """A log set against a rule. `fits` is true if it is within the rule's luck, at 95%."""

    heading = "The playtest log"

    def __init__(
        self, log: Log, run: Run, fit: Mapping[str, Any] | None, executor: Any = None, *, shares_trials: bool = False
    ) -> None:
        """If it `shares_trials` among the log's settings, they get more only if the verdict hangs on it."""
        self.log, self.rule, self._asked = log, log.rule, fit
        shared = max(_ALL_TRIALS // len(log.settings.keys), _FEWEST_TRIALS) if shares_trials else run.trials
        for trials in sorted({min(shared, run.trials), min(_IF_IN_DOUBT * shared, run.trials)}):
            results, self.run = results_of(log, log.rule, Runner(replace(run, trials=trials), executor))
            self._terms = log.one_trial(results)
            log.refuse_impossible(self._terms)
            self.luck = Luck(log, self._terms, run.seed)
            self.fits = self.luck.fits
            if self.run.method == "exact" or trials == run.trials or not self.luck.is_in_doubt:
                break

    @property
    def rarity(self) -> Estimate:
        """The chance that the rule's own luck gives a log at least this far out."""
        return self.luck.rarity

    @property
    def more_trials(self) -> int | None:
        """How many more trials would show the log's gap, were it real: 0 for a misfit, and None if there is no gap."""
        return self.luck.more_trials

    @cached_property
    def axes(self) -> list[Axis]:
        return candidates(self.log, self._asked)

    @cached_property
    def fitted(self) -> list[Fit]:
        """The numbers that the log says something about, the one that explains it best first."""
        log = with_few_settings(self.log, self._terms)
        # A row that was moved may be impossible where it now is, which a simulation takes only as very unlikely.
        run = self.run if log is self.log else replace(self.run, method="simulate")
        fits = progress.over(lambda axis: fitted(log, axis, run), self.axes, "numbers")
        kept = [fit for fit in fits if fit.matters or (self._asked and fit.suitable)]
        return sorted(kept, key=lambda fit: (-round(fit.peak, 6), fit.axis.change(fit.best)))

    @property
    def best(self) -> dict[str, Key]:
        """For each of those numbers, the value that fits the log best while the others stay as they are."""
        return {fit.axis.name: fit.best for fit in self.fitted}

    @property
    def shown_fits(self) -> list[Fit]:
        """A log that fits needs no explaining, unless that was asked for."""
        return self.fitted if self._asked or not self.fits else []

    @cached_property
    def is_explained(self) -> bool:
        """Whether the log fits the rule with the best of those changes, on fresh dice."""
        if not self.fitted:
            return False
        fit, runner = self.fitted[0], Runner.like(self.run).searching
        runner = runner.but(method="auto") if runner.is_exact else runner
        try:
            results, _ = results_of(self.log, self.rule.using(**fit.axis.setting(fit.best)), runner)
            terms = self.log.one_trial(results)
            self.log.refuse_impossible(terms)
        except RuleError:
            return False
        return Luck(self.log, terms, runner.run.seed).fits

    @property
    def sentences(self) -> list[str]:
        return [*wording.sentences(self), *self.run.shortfall]

    def listings(self) -> list[Listing]:
        return wording.listings(self)

    def _remarks(self) -> list[str]:
        return list(self.log.sheet.remarks)

    @property
    def varied(self) -> list[str]:
        return self.log.settings.varied

    @property
    def faults(self) -> int:
        return int(not self.fits)

    @property
    def frame(self) -> frames.Frame:
        """A row for each thing counted: what the log has, what the rule expects, and how often luck is as far out."""
        return frames.of_records(
            {"outcome": count.outcome, "counted": wording.band(self.log, count) or "total", "trials": count.trials}
            | {"seen": as_number(count.seen), "expected": count.expected, "rarity": count.p_value}
            for count in self.luck.counts
        )

    @property
    def as_read(self) -> dict[str, Any]:  # type: ignore[override]
        return {"log": self.log.written()}

    def _files(self) -> dict[str, str]:
        return dict(self.log.sheet.files)

    def rows(self) -> list[FigureRow]:
        rows = [FigureRow(Measure("rarity", label="How rare the log is"), self.rarity)]
        for count in self.luck.counts:
            expected = Measure(count.outcome, label=f"{wording.name(self.log, count)}, as expected")
            rows.append(FigureRow(expected, count.expected, notes={"seen": as_number(count.seen)}))
        return rows

    def details(self) -> dict[str, Any]:
        fitted = {fit.axis.name: {"best": fit.best, "suitable": fit.suitable} for fit in self.shown_fits}
        return {"logged_trials": self.log.trials, "fits": self.fits, "more_trials": self.more_trials, "fitted": fitted}


@question(
    leads=True,
    log=arguments.Table("a sheet with a row for each trial and a column for each outcome", "log", option="log"),
    fit=arguments.Ranges("numbers whose best-fitting value is wanted (the assumed ones, for a misfit)"),
)
def playtest(
    rule: Rule | str,
    log: Any,
    *,
    fit: Over | None = None,
    **run: Unpack[RunOptions],
) -> Callable[[], Playtest]:
    """Whether games played are within a rule's luck.

    Args:
        rule: A rule, a rule's name, or dice notation.
        log: A CSV or xlsx file, a DataFrame or a list of dicts, with a row for each trial and a column for each outcome
            noted. A row may also give the rule's numbers in that trial, or add up so many `trials`.
        fit: Numbers whose best-fitting value is wanted, by name or with the values to try. By default the assumed
            numbers are tried, if the log does not fit.
        method: With `trials`, `seed`, `threads`, `precision` and `executor`, as for `sweep`.

    Returns:
        A result with `fits`, `rarity`, `more_trials` and `best`.

    Example:
        >>> bo.playtest("d6 >= 4", [{"trials": 40, "total": 9}]).fits
        False
    """
    runner, read, wanted = Runner.asked(**run), Log(as_rule(rule), log), None if fit is None else named(fit, "fit")
    candidates(read, wanted or {})
    shares_trials = run.get("trials") is None and runner.run.precision is None
    return lambda: Playtest(read, runner.run, wanted, runner.executor, shares_trials=shares_trials)
