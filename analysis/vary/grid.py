"""A rule's results for many combinations of some of its numbers, all by one method and with the same dice."""

import math
import random
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain, product, repeat
from weakref import WeakKeyDictionary

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.rounds import race
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.workers import on_executor
from blastodds.analysis.stats.estimate import Estimate, Reason
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.axis import Axis, Key, setting_of
from blastodds.analysis.vary.bundles import Bundles
from blastodds.analysis.vary.loop_guard import runaway_with
from blastodds.analysis.vary.perturb import runnable
from blastodds.kernels import limits
from blastodds.kernels.backends import engines
from blastodds.kernels.errors import NotExact, RuleError
from blastodds.kernels.progress import Progress
from blastodds.kernels.rule import Rule

Cell = tuple[Key, ...]
Found = Result | str  # the text says why the cell is forbidden
Coming = Generator[tuple[Cell, Found | RuleError]]
_FIRST_LOOK, _LOOKS_IN_A_RUN = 10_000, 50  # the fewest trials of a search's first look, and else its share


def sheet_remarks(axes: Iterable[Axis]) -> list[str]:
    """How the sheets that any of these came from were read."""
    return [line for axis in axes if isinstance(axis, Bundles) and axis.sheet for line in axis.sheet.remarks]


class Cells:
    """`found` holds the cells that have been run. Making one checks the question, and runs nothing.

    If `lenient`, a cell in which a step goes wrong is only marked: that is for values that the user did not choose.
    If the measures are wanted `alone`, the results may lack the other outcomes.
    """

    def __init__(
        self,
        rule: Rule,
        axes: Sequence[Axis],
        measures: Sequence[Measure],
        runner: Runner,
        *,
        lenient: bool = False,
        alone: bool = False,
    ) -> None:
        self.rule = rule.watching(*(one.text for one in measures))
        self.axes, self.measures, self.runner, self.lenient = tuple(axes), tuple(measures), runner, lenient
        self._alone = alone
        self.method = "exact" if runner.is_exact else "simulate"
        self.found: dict[Cell, Found] = {}
        self._means = WeakKeyDictionary[Result, dict[Measure, Estimate]]()  # a result that is replaced is let go
        sizes = " × ".join(f"{len(axis.keys):,}" for axis in axes)
        limits.at_most(f"The number of cells ({sizes})", math.prod(len(axis.keys) for axis in axes), limits.SWEEP_CELLS)
        allowed = next((variant for variant in map(self.variant, self.grid()) if isinstance(variant, Rule)), None)
        if allowed is None:
            raise RuleError(f"The rule allows none of these values. {self.variant(self.grid()[0])}")
        self._allowed = allowed
        self.readers = [Reader(measure, allowed) for measure in measures]

    @property
    def results(self) -> dict[Cell, Result]:
        """The cells that have been run, but for the forbidden ones."""
        return {cell: found for cell, found in self.found.items() if isinstance(found, Result)}

    @property
    def remarks(self) -> list[str]:
        """How the sheets and the values tried were read."""
        own = (line for result in self.results.values() for line in result.rule.remarks)
        return [*sheet_remarks(self.axes), *dict.fromkeys(own)]

    def grid(self) -> list[Cell]:
        return list(product(*(axis.keys for axis in self.axes)))

    def numbers(self, cell: Cell) -> dict[str, Key]:
        return {axis.name: key for axis, key in zip(self.axes, cell, strict=True)}

    def words(self, cell: Cell) -> str:
        return ", ".join(f"{axis.name} = {axis.label(key)}" for axis, key in zip(self.axes, cell, strict=True))

    def change(self, cell: Cell) -> float:
        """How far it is from the rule as it stands."""
        return sum(map(Axis.change, self.axes, cell))

    def heading(self, measure: Measure) -> str:
        """Dice notation is its own heading."""
        return self.rule.name if measure == Measure("total") and len(self.rule.outcomes) == 1 else measure.heading

    def variant(self, cell: Cell) -> Rule | str:
        for axis, key in zip(self.axes, cell, strict=True):
            if axis.is_ours and (why := runaway_with(self.rule, axis.setting(key))):
                return why
        return runnable(self.rule, **setting_of(self.axes, cell))

    def result(self, cell: Cell) -> Result:
        if not isinstance(found := self.found.get(cell, "The sweep was stopped before it."), Result):
            raise RuleError(f"There is no result for {self.words(cell)}. {found}")
        return found

    def estimate(self, cell: Cell, measure: Measure | None = None) -> Estimate:
        found = self.found.get(cell)
        return Estimate.missing("not run") if found is None else self.mean(found, measure or self.measures[0])

    def mean(self, found: Found, measure: Measure) -> Estimate:
        """Of what a cell gave, on these dice or on others."""
        if isinstance(found, str):
            return Estimate.missing("forbidden", Reason.FORBIDDEN)
        means = self._means.setdefault(found, {})
        if measure not in means:
            reader = next((one for one in self.readers if one.measure == measure and one.fits_any_variant), None)
            means[measure] = reader.estimate(found.tally) if reader else found.mean(measure)
        return means[measure]

    @property
    def run(self) -> Run:
        """The run as it went, in the cell that took longest."""
        runs = [result.run for result in self.results.values()]
        trials = max((run.trials for run in runs), default=self.runner.run.trials)
        return replace(self.runner.run, method=self.method, trials=trials, capped=any(run.capped for run in runs))

    def fill(self, cells: Iterable[Cell]) -> None:
        """Run those that are new."""
        self._run(self._new(cells), self.runner)

    def screen(self, cells: Iterable[Cell], in_doubt: Callable[[], Iterable[Cell]]) -> None:
        """The same for a search: a new cell gets a first look, and all its trials only if it is then `in_doubt`."""
        run = self.runner.run
        first = max(run.trials // _LOOKS_IN_A_RUN, _FIRST_LOOK)

        def to_run_in_full(_: object) -> list[Cell]:
            rough = dict.fromkeys(cell for cell, result in self.results.items() if result.trials == first)
            unseen = [cell for cell in rough if any(self.estimate(cell, m).needs_more_trials for m in self.measures)]
            return unseen or [cell for cell in (in_doubt() if rough else ()) if cell in rough]

        if run.precision or run.trials < 3 * first:
            self.fill(cells)
        else:
            rounds = chain([self.runner.but(trials=first)], repeat(self.runner))  # a full run may put others in doubt
            race(self._new(cells), rounds, self._run, to_run_in_full)

    def _new(self, cells: Iterable[Cell]) -> list[Cell]:
        return [cell for cell in dict.fromkeys(cells) if cell not in self.found]

    def _run(self, cells: Sequence[Cell], like: Runner) -> dict[Cell, Found]:
        """Run them with the trials of `like`. If it turns to simulating, the old ones are run again too."""
        every = list(dict.fromkeys([*self.found, *cells]))

        def by(runner: Runner) -> dict[Cell, Found]:
            wanted = cells
            if runner.run.method != self.method:
                self.method, self.found, wanted = runner.run.method, {}, every
            is_sent = runner.executor and self.runner.run.method != "auto"
            runner = runner if runner.is_exact else runner.but(trials=like.run.trials)
            with closing((self._on_workers if is_sent else self._here)(wanted, runner)) as coming:
                for cell, found in coming:
                    self._keep(cell, found)
            return self.found

        return self.runner.by_one_method(by, len(every))

    def _keep(self, cell: Cell, found: Found | RuleError) -> None:
        if isinstance(found, RuleError) and (isinstance(found, NotExact) or not self.lenient):
            raise type(found)(f"With {self.words(cell)}: {found}") from found.__cause__
        if isinstance(found, Result):
            found.rule, found.run = found.rule.without_prepared(), replace(found.run, threads=self.runner.run.threads)
        self.found[cell] = str(found) if isinstance(found, RuleError) else found
        with suppress(RuleError):  # now, while other cells run; a mistake comes up again when it is asked for
            self.estimate(cell)

    def _here(self, cells: Sequence[Cell], runner: Runner) -> Coming:
        def work(cell: Cell, runner: Runner) -> Found | RuleError:
            try:
                rule = self.variant(cell)
                return rule if isinstance(rule, str) else runner.result_once(rule, *self.measures, alone=self._alone)
            except RuleError as error:
                return error

        if runner.is_exact:  # the ends first and the rest shuffled, so that a region with no exact answer is met early
            random.Random(0).shuffle(middle := list(cells[1:-1]))
            cells = list(dict.fromkeys([*cells[-1:], *cells[:1], *middle]))
        elif not self.found:
            with suppress(RuleError):  # in this thread, where Ctrl-C and warnings belong; a mistake comes up again
                engines.compile_steps(self._allowed.plan())
        return runner.as_finished(cells, work, "cells")

    def _on_workers(self, cells: Sequence[Cell], runner: Runner) -> Coming:
        forbidden: list[tuple[Cell, str]] = []

        def allowed() -> Iterator[tuple[Cell, Rule]]:
            for cell in cells:
                if isinstance(variant := self.variant(cell), str):
                    forbidden.append((cell, variant))
                else:
                    yield cell, variant.without_prepared()

        with Progress(len(cells), "cells") as progress:
            with closing(on_executor(allowed(), runner.run, self.measures, runner.executor, progress.show)) as coming:
                for found in coming:
                    yield found
                    progress.show(1)
            yield from forbidden
