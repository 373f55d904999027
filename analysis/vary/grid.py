"""A rule's results for many combinations of some of its numbers, all by one method and with the same dice."""

import math
import random
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import product
from typing import Any

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.play.picks import settled
from blastodds.analysis.results.run import Run, exact_work
from blastodds.analysis.stats.estimate import Estimate, Reason
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.axis import Axis, Key, setting_of
from blastodds.analysis.vary.bundles import Bundles
from blastodds.analysis.vary.executors import executor_of, light, on_executor, on_threads, run_one
from blastodds.kernels import limits
from blastodds.kernels.backends import engines
from blastodds.kernels.errors import NotExact, RuleError
from blastodds.kernels.progress import Progress
from blastodds.kernels.rule import Rule

Cell = tuple[Key, ...]
Found = Result | str  # the text says why the cell is forbidden
Coming = Generator[tuple[Cell, Found | RuleError]]


def sheet_remarks(axes: Iterable[Axis]) -> list[str]:
    """How the sheets that any of these came from were read."""
    return [line for axis in axes if isinstance(axis, Bundles) and axis.sheet for line in axis.sheet.remarks]


class Cells:
    """`found` holds the cells that have been run. Making one checks the question, and runs nothing.

    If `lenient`, a cell in which a step goes wrong is only marked: that is for values that the user did not choose.
    """

    def __init__(
        self,
        rule: Rule,
        axes: Sequence[Axis],
        measures: Sequence[Measure],
        run: Run,
        executor: Any = None,
        *,
        lenient: bool = False,
    ) -> None:
        self.rule, self.axes, self.measures = (
            rule.watching(*(one.text for one in measures)),
            tuple(axes),
            tuple(measures),
        )
        self.asked, self.method, self.executor, self.lenient = run, run.method, executor_of(executor), lenient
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
        try:
            rule = self.rule.using(**setting_of(self.axes, cell))
            rule.variant.prepared  # noqa: B018 (a number that is still unset is an error too)
        except RuleError as error:
            return str(error)
        return rule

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

    def _mean(self, result: Result, measure: Measure) -> Estimate:
        reader = next((one for one in self.readers if one.measure == measure and one.fits_any_variant), None)
        return reader.estimate(result.tally) if reader else result.mean(measure)

    @property
    def run(self) -> Run:
        """The run as it went, in the cell that took longest."""
        runs = [found.run for found in self.found.values() if isinstance(found, Result)]
        trials = max((run.trials for run in runs), default=self.asked.trials)
        method = "simulate" if self.method == "auto" else self.method
        return replace(self.asked, method=method, trials=trials, capped=any(run.capped for run in runs))

    def fill(self, cells: Iterable[Cell]) -> None:
        """Run those that are new. If `auto` finds one with no quick exact answer, all are simulated, old ones too."""
        new = [cell for cell in dict.fromkeys(cells) if cell not in self.found]
        if self.asked.method == "auto" and self.method != "simulate":
            self.method, old = "exact", list(self.found)
            try:
                return self._keep(self._exactly, new)
            except NotExact:
                self.method, self.found, self._estimates, new = "simulate", {}, {}, old + new
        return self._keep(
            self._sent if self.executor else self._exactly if self.method == "exact" else self._simulated, new
        )

    def _keep(self, how: Callable[[Sequence[Cell], Progress], Coming], cells: Sequence[Cell]) -> None:
        with closing(Progress(len(cells), "cells")) as progress, closing(how(cells, progress)) as coming:
            for cell, found in coming:
                if isinstance(found, RuleError) and (isinstance(found, NotExact) or not self.lenient):
                    raise type(found)(f"With {self.words(cell)}: {found}") from found.__cause__
                if isinstance(found, Result):
                    found.rule = light(found.rule)
                self.found[cell] = str(found) if isinstance(found, RuleError) else found
                with suppress(RuleError):  # now, while other cells run; a mistake comes up again when it is asked for
                    self.estimate(cell)
                progress.show(1)

    def _exactly(self, cells: Sequence[Cell], progress: Progress) -> Coming:
        """The ends first and the rest shuffled, so that if some region has no exact answer, it is met early."""
        middle = list(cells[1:-1])
        random.Random(0).shuffle(middle)
        work, run = (
            exact_work(self.asked.method, len(self.found) + len(cells) or 1),
            replace(self.asked, method="exact"),
        )
        for cell in dict.fromkeys([*cells[-1:], *cells[:1], *middle]):
            found: Rule | Found | RuleError = self.variant(cell)
            if isinstance(found, Rule):
                try:
                    rule, mixture = settled(found, run, work)
                    found = Result(rule, mixture.exact_tally(work), run, mixture.fingerprint)
                except RuleError as error:
                    found = error
            yield cell, found

    def _simulated(self, cells: Sequence[Cell], progress: Progress) -> Coming:
        def work(cell: Cell, threads: int) -> Found | RuleError:
            if isinstance(rule := self.variant(cell), str):
                return rule
            try:
                result = run_one(rule, replace(self.asked, method="simulate", threads=threads), self.measures)
            except RuleError as error:
                return error
            result.run = replace(result.run, threads=self.asked.threads)
            return result

        if not self.found:
            self._compile()
        return on_threads(cells, work, self.asked.threads, progress.show)

    def _compile(self) -> None:
        """In the caller's thread, where Ctrl-C and warnings belong. A mistake comes up again in its own cell."""

        with suppress(RuleError):
            engines.compile_steps(self._allowed.plan())

    def _sent(self, cells: Sequence[Cell], progress: Progress) -> Coming:
        forbidden: list[tuple[Cell, str]] = []

        def allowed() -> Iterator[tuple[Cell, Rule]]:
            for cell in cells:
                if isinstance(variant := self.variant(cell), str):
                    forbidden.append((cell, variant))
                else:
                    yield cell, light(variant)

        yield from on_executor(
            allowed(), replace(self.asked, method=self.method), self.measures, self.executor, progress.show
        )
        yield from forbidden
