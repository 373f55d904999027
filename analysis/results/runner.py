"""The one way in which a question runs its rules."""

import copy
import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, Self, TypeVar, Unpack

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.paired import Joint, Side, difference
from blastodds.analysis.results.play.mixture import Mixture
from blastodds.analysis.results.play.picked import mixture_of
from blastodds.analysis.results.play.picks import settled
from blastodds.analysis.results.run import Run, RunOptions
from blastodds.analysis.results.threads import on_threads
from blastodds.analysis.stats.estimate import Estimate, Reason
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.stats.rounding import round_count
from blastodds.kernels import limits, progress
from blastodds.kernels.backends import engines
from blastodds.kernels.errors import NotExact, RuleError, shown
from blastodds.kernels.model.tally import Tally
from blastodds.kernels.rule import Rule, is_notation

K = TypeVar("K")
V = TypeVar("V")
Figures = Callable[[list[Result]], Iterable[Estimate]]

_FEWEST = 256  # trials, however slow the rule
_FIRST_LOOK = 20_000  # trials; with fewer, a rare and large result could be missed, and the run stop too soon


def _every_mean(found: Sequence[Result]) -> list[Estimate]:
    return [result.mean(name) for result in found for name in (None, *result.rule.outcomes)]


class Runner:
    """Runs variants on the same dice, all by one method. `run` has the method, trials, seed and threads.

    Its method is "auto" until something has no quick exact answer, and "simulate" from then on. `work` is what one
    exact answer may take, where that is not the usual.
    """

    def __init__(self, run: Run, executor: Any = None, work: int | None = None) -> None:
        self.run, self.executor, self.work = run, _executor(executor), work
        self._cache: dict[object, Any] = {}  # shared with the runners that are made from it

    @classmethod
    def asked(cls, **options: Unpack[RunOptions]) -> Self:
        given: dict[str, Any] = dict(options)
        executor = given.pop("executor", None)
        return cls(Run.asked(**given), executor)

    @classmethod
    def like(cls, run: Run) -> Self:
        """One that runs other rules as this run went, to set their figures beside its own."""
        return cls(replace(run, precision=None, capped=False))

    def but(self, **changes: Any) -> Self:
        """The same with other options."""
        other = copy.copy(self)
        other.run = replace(self.run, **changes)
        return other

    def affording(self, steps: int, *rules: Rule, most: int | None = None) -> Self:
        """The same with at `most` so many trials, and fewer if any of the rules would run more than so many steps.

        No clock decides it, so it is the same on any machine.
        """
        afforded = round_count(max(steps // max(engines.cost(rule.plan()) for rule in rules), _FEWEST), 1)
        return self.but(trials=min(self.run.trials, afforded, most or afforded))

    @property
    def searching(self) -> Self:
        """A search picks whatever was luckiest, so it rolls other dice than the figures that are then reported."""
        return self.but(seed=(self.run.seed + 1) % limits.WHOLE)

    @property
    def is_exact(self) -> bool:
        """Whether all that it has run so far was exact."""
        return self.run.method != "simulate"

    def by_one_method(self, work: Callable[[Self], V], count: int = 1) -> V:
        """`work` of a runner that is exact, or else of one that simulates. It will run about `count` rules."""
        if self.is_exact:
            exactly = self.but(method="exact", capped=False)
            exactly.work = self.work or self._exact_work(count)
            try:
                return work(exactly)
            except NotExact:
                if self.run.method == "exact":
                    raise
                self.run = replace(self.run, method="simulate")
        return work(self)

    def _exact_work(self, count: int) -> int:
        """Many rules share one allowance, down to about the cost of simulating.

        Compiling counts whether or not it has been done already, so that the method never depends on what ran before.
        """
        if self.run.method == "exact":
            return limits.EXACT_WORK
        if count == 1:
            return limits.QUICK_WORK + limits.COMPILE_WORK
        return max(min(limits.QUICK_WORK, 10 * limits.QUICK_WORK // (count or 1)), limits.QUICK_WORK // 20)

    def tally(self, mixture: Mixture, trials: range | None = None) -> Tally:
        def of(runner: Runner) -> Tally:
            if runner.is_exact:
                return mixture.exact_tally(runner.work or limits.EXACT_WORK)
            return mixture.tally(trials or range(self.run.trials), self.run.seed, self.run.threads)

        return self.by_one_method(of)

    def results(self, rules: Sequence[Rule], figures: Figures = _every_mean) -> list[Result]:
        """A result for each rule under best play, all with the same trials. A precision is asked of the `figures`."""
        return self.played([settled(rule, self) for rule in rules], figures)

    def played(
        self, rules: Sequence[Rule], figures: Figures = _every_mean, mixtures: Sequence[Mixture] = ()
    ) -> list[Result]:
        """The same for rules whose picks have been made. `mixtures` are what to run, if the caller has them."""
        mixtures = mixtures or [mixture_of(rule) for rule in rules]

        def read(tallies: Iterable[Tally], run: Run) -> list[Result]:
            each = zip(rules, mixtures, tallies, strict=True)
            return [Result(rule, tally, run, mixture.fingerprint) for rule, mixture, tally in each]

        def of(runner: Runner) -> list[Result]:
            def tallies(trials: range) -> list[Tally]:
                return progress.over(lambda one: runner.tally(one, trials), mixtures, "rules")

            run = runner.run
            if runner.is_exact or not run.precision:
                return read(tallies(range(run.trials)), run)
            found = tallies(range(trials := min(_FIRST_LOOK, run.trials)))
            while (excess := _widest(figures(read(found, run))) / run.precision) > 1 and trials < run.trials:
                more = range(trials, trials := min(_enough(trials, excess), run.trials))
                found = [so_far + added for so_far, added in zip(found, tallies(more), strict=True)]
            return read(found, replace(run, trials=trials, capped=excess > 1))

        return self.by_one_method(of, len(rules))

    def result_once(self, rule: Rule, *measures: Measure, alone: bool = False) -> Result:
        """One rule's result. A precision is asked of the `measures`, or else of every outcome.

        If they are wanted `alone`, it may lack the outcomes that they do not read.
        """
        rule = rule.playing_for(measures[0].text) if measures else rule
        rule = settled(rule.watching(*(one.text for one in measures)), self)
        mixture = mixture_of(rule)
        if alone and not is_notation(rule):
            mixture = mixture.only({slot.name for one in measures for slot in Reader(one, rule).slots})
        figures: Figures = (lambda found: map(found[0].mean, measures)) if measures else _every_mean
        return self.played([rule], figures, [mixture])[0]

    def result(self, rule: Rule, *measures: Measure, alone: bool = False) -> Result:
        """The same, kept for the next time that it is asked for."""
        if (key := (rule, measures, alone, replace(self.run, threads=None))) not in self._cache:
            self._cache[key] = self.result_once(rule, *measures, alone=alone)
        kept: Result = self._cache[key]
        return kept

    def paired(self, base: tuple[Rule, Measure], other: tuple[Rule, Measure]) -> tuple[Estimate, Estimate, Estimate]:
        """Two rules' means and their difference. A simulation plays each trial of both at once."""

        def of(runner: Runner) -> tuple[Estimate, Estimate, Estimate]:
            if runner.is_exact:
                old, new = runner.result(*base, alone=True), runner.result(*other, alone=True)
                return old.mean(base[1]), new.mean(other[1]), difference(old, new, base[1], other[1])
            joint = Joint([side(*base), side(*other)], runner.run)
            return joint.means[0], joint.means[1], joint.combined((-1, 1))

        def side(rule: Rule, measure: Measure) -> Side:
            if (key := (rule, measure, self.run.trials if rule.choices else 0)) not in self._cache:
                rule = settled(rule.watching(measure.text), self)
                self._cache[key] = mixture_of(rule), Reader(measure, rule)
            found: Side = self._cache[key]
            return found

        return self.by_one_method(of, 2)

    def as_finished(self, keys: Sequence[K], work: Callable[[K, Self], V], unit: str) -> Generator[tuple[K, V]]:
        """Each key with its `work`, under one progress bar. Simulations share the cores, a key to each."""
        with progress.Progress(len(keys), unit) as bar:
            coming: Generator[tuple[K, V]] = (
                ((key, work(key, self)) for key in keys)
                if self.is_exact
                else on_threads(keys, lambda key, count: work(key, self.but(threads=count)), self.run.threads, bar.show)
            )
            with closing(coming):
                for found in coming:
                    yield found
                    bar.show(1)

    def each(self, keys: Sequence[K], work: Callable[[K, Self], V], unit: str) -> dict[K, V]:
        """All of those, in the order of the keys. `unit` names the keys, as in "guesses"."""
        found = dict(self.as_finished(keys, work, unit))
        return {key: found[key] for key in keys}

    def rounds(self, first: int, growth: int = 10) -> Iterator[Self]:
        """Runners with few trials, then more, up to its own. An exact one needs only one round."""
        while not self.is_exact and first < self.run.trials:
            yield self.but(trials=first, precision=None)
            first *= growth
        yield self


def _executor(given: Any) -> Any:
    """A concurrent.futures executor, from one or from a Dask client."""
    if given is None:
        return None
    if isinstance(given, type) or not hasattr(given, "submit"):
        raise RuleError(f"executor is {shown(given)}. Give a concurrent.futures executor or a Dask client.")
    return given.get_executor(pure=False) if hasattr(given, "get_executor") else given


def _widest(estimates: Iterable[Estimate]) -> float:
    """More trials may turn up a case that was never seen, but will not give a mean to what never ends."""
    margins = (math.inf if estimate.reason is Reason.NEVER_SEEN else estimate.margin for estimate in estimates)
    return max((margin for margin in margins if not math.isnan(margin)), default=0)


def _enough(trials: int, excess: float) -> int:
    """The trials that should narrow an interval by this factor, rounded up to two digits.

    It depends on the tallies alone, so it is the same on any machine. Aiming a little past the mark keeps the looks
    few, and so the stop seldom turns on the luck of the last trials, which would bias the interval.
    """
    return round_count(math.ceil(trials * min(1.1 * excess * excess, 16)), 2, up=True)
