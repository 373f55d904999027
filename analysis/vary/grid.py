"""A rule's results for many combinations of some of its numbers, all by one method and with the same dice."""

import math
import random
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import product

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.workers import on_executor
from blastodds.analysis.stats.estimate import Estimate, Reason
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.axis import Axis, Key, setting_of
from blastodds.analysis.vary.bundles import Bundles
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
        self._estimates: dict[tuple[Cell, Measure], Estimate] = {}
        sizes = " × ".join(f"{len(axis.keys):,}" for axis in axes)
        limits.at_most(f"The number of cells ({sizes})", math.prod(len(axis.keys) for axis in axes), limits.SWEEP_CELLS)
        variants = map(self.variant, self.grid())
        allowed = next((variant for variant in variants if isinstance(variant, Rule)), None)
        if allowed is None:
            raise RuleError(f"The rule allows none of these values. {self.variant(self.grid()[0])}")
        self._allowed = allowed
        self.readers = [Reader(measure, allowed) for measure in measures]

    @property
    def remarks(self) -> list[str]:
        """How the sheets and the values tried were read."""
        rules = (found.rule for found in self.found.values() if isinstance(found, Result))
        return [*sheet_remarks(self.axes), *dict.fromkeys(line for rule in rules for line in rule.remarks)]

    def grid(self) -> list[Cell]:
        return list(product(*(axis.keys for axis in self.axes)))

    def numbers(self, cell: Cell) -> dict[str, Key]:
        return {axis.name: key for axis, key in zip(self.axes, cell, strict=True)}

    def words(self, cell: Cell) -> str:
        return ", ".join(f"{axis.name} = {axis.label(key)}" for axis, key in zip(self.axes, cell, strict=True))

    def heading(self, measure: Measure) -> str:
        """Dice notation is its own heading."""
        return self.rule.name if measure == Measure("total") and len(self.rule.outcomes) == 1 else measure.heading

    def variant(self, cell: Cell) -> Rule | str:
        return runnable(self.rule, **setting_of(self.axes, cell))

    def result(self, cell: Cell) -> Result:
        if not isinstance(found := self.found.get(cell, "The sweep was stopped before it."), Result):
            raise RuleError(f"There is no result for {self.words(cell)}. {found}")
        return found

    def estimate(self, cell: Cell, measure: Measure | None = None) -> Estimate:
        key = cell, measure or self.measures[0]
        if key not in self._estimates:
            found = self.found.get(cell)
            absent = Estimate.missing("not run") if found is None else Estimate.missing("forbidden", Reason.FORBIDDEN)
            self._estimates[key] = self._mean(found, key[1]) if isinstance(found, Result) else absent
        return self._estimates[key]

    def estimate_of(self, cell: Cell, found: Found, measure: Measure) -> Estimate:
        """`found` is the cell's own result, or a run of it on other dice."""
        is_other = isinstance(found, Result) and found is not self.found.get(cell)
        return found.mean(measure) if is_other else self.estimate(cell, measure)  # type: ignore[union-attr]

    def _mean(self, result: Result, measure: Measure) -> Estimate:
        reader = next((one for one in self.readers if one.measure == measure and one.fits_any_variant), None)
        return reader.estimate(result.tally) if reader else result.mean(measure)

    @property
    def run(self) -> Run:
        """The run as it went, in the cell that took longest."""
        runs = [found.run for found in self.found.values() if isinstance(found, Result)]
        trials = max((run.trials for run in runs), default=self.runner.run.trials)
        return replace(self.runner.run, method=self.method, trials=trials, capped=any(run.capped for run in runs))

    def fill(self, cells: Iterable[Cell], trials: int | None = None) -> None:
        """Run those that are new, with any other count of `trials`. If it turns to simulating, the old ones are too."""
        wanted = list(dict.fromkeys([*self.found, *cells]))

        def run_new(runner: Runner) -> None:
            if runner.run.method != self.method:
                self.method, self.found, self._estimates = runner.run.method, {}, {}
            is_sent = runner.executor and self.runner.run.method != "auto"
            new = [cell for cell in wanted if cell not in self.found]
            runner = runner.but(trials=trials) if trials and not runner.is_exact else runner
            with closing((self._on_workers if is_sent else self._here)(new, runner)) as coming:
                for cell, found in coming:
                    self._keep(cell, found)

        self.runner.by_one_method(run_new, len(wanted))

    def screen(self, cells: Iterable[Cell], in_doubt: Callable[[], Iterable[Cell]]) -> None:
        """The same for a search: a new cell gets a first look, and all its trials only if it is then `in_doubt`."""
        run = self.runner.run
        first = max(run.trials // _LOOKS_IN_A_RUN, _FIRST_LOOK)
        if run.precision or run.trials < 3 * first:
            return self.fill(cells)
        self.fill(cells, first)

        def is_rough(cell: Cell) -> bool:
            return isinstance(found := self.found[cell], Result) and found.trials == first

        unseen = (Reason.NEVER_SEEN, Reason.HEAVY_TAIL)
        again = [cell for cell in self.found if any(self.estimate(cell, one).reason in unseen for one in self.measures)]
        while again := list(filter(is_rough, again)) or list(filter(is_rough, in_doubt())):
            for cell in again:
                del self.found[cell]
            self._estimates = {key: mean for key, mean in self._estimates.items() if key[0] in self.found}
            self.fill(again)
        return None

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
