"""Choosing a method, and running rules by it."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from blastodds.analysis.results.play.mixture import Mixture
from blastodds.analysis.stats.estimate import Estimate, Reason
from blastodds.kernels import limits, progress
from blastodds.kernels.dice.stream import STREAM
from blastodds.kernels.errors import NotExact, RuleError, shown
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.values import whole_between
from blastodds.kernels.model.tally import Tally
from blastodds.kernels.plan import Plan

TRIALS = 1_000_000
CAP = 100_000_000  # of trials, when a precision is asked for
_FIRST_LOOK = 20_000  # trials; with fewer, a rare and large result could be missed, and the run stop too soon

Figures = Callable[[list[Tally]], Iterable[Estimate]]


@dataclass(frozen=True)
class Run:
    """How a result is to be got, or was: checked options.

    With a `precision`, `trials` is at first the cap, and afterwards what was used. `capped` says that it fell short.
    """

    method: str = "auto"
    trials: int = TRIALS
    seed: int = 0
    threads: int | None = None
    precision: float | None = None
    capped: bool = False

    @classmethod
    def asked(
        cls, method: Any = "auto", trials: Any = None, seed: Any = 0, threads: Any = None, precision: Any = None
    ) -> "Run":
        typed, method = method, values.tidy(method)
        if method not in ("auto", "exact", "simulate"):
            raise RuleError(f"method is {shown(typed)}. Choose from auto, exact or simulate.")
        usual = TRIALS if precision is None else CAP
        trials = trials.replace(",", "") if isinstance(trials, str) else usual if trials is None else trials
        return cls(
            method,
            whole_between("trials", trials, 1, limits.TRIALS),
            whole_between("seed", seed, 0, limits.WHOLE),
            None if threads is None else whole_between("threads", threads, 1, limits.THREADS),
            None if precision is None else _precision(precision),
        )

    @property
    def shortfall(self) -> list[str]:
        """A sentence, if the cap was hit."""
        if not (self.capped and self.precision):
            return []
        asked = f"{self.precision:.12f}".rstrip("0").rstrip(".")
        return [f"The cap of {self.trials:,} trials was hit before every interval had narrowed to ± {asked}."]

    @property
    def saved(self) -> dict[str, Any]:
        """What `to_dict` says of it."""
        exactly = self.method == "exact"
        how = {
            "method": self.method,
            "trials": None if exactly else self.trials,
            "seed": None if exactly else self.seed,
            "dice": None if exactly else STREAM,
        }
        return how if self.precision is None else how | {"precision": self.precision, "capped": self.capped}

    @property
    def repeated(self) -> dict[str, Any]:
        """The options that give it again. A run that stopped at a precision is repeated by running as many trials."""
        return {"method": self.method} | ({} if self.method == "exact" else {"trials": self.trials, "seed": self.seed})


def number_or_percentage(value: Any, advice: str) -> float:
    if isinstance(value, str) and value.strip().endswith("%"):
        return float(values.fraction(value.strip()[:-1], advice) / 100)
    return float(values.fraction(value, advice))


def _precision(value: Any) -> float:
    advice = 'Give how far an interval may reach either side, above 0: 0.001, or "0.1%" for a chance.'
    with values.reading("precision", value):
        if (precision := number_or_percentage(value, advice)) <= 0:
            raise values.Unreadable(advice)
    return precision


def exact_work(method: str, count: int) -> int:
    """The work allowed for each of so many rules. Many share one allowance, down to about the cost of simulating.

    Compiling counts whether or not it has been done already, so that the method never depends on what ran before.
    """
    if method == "exact":
        return limits.EXACT_WORK
    if count == 1:
        return limits.QUICK_WORK + limits.COMPILE_WORK
    return max(min(limits.QUICK_WORK, 10 * limits.QUICK_WORK // count), limits.QUICK_WORK // 20)


def tallies(plans: Sequence[Plan | Mixture], run: Run, figures: Figures) -> tuple[list[Tally], Run]:
    """Each one's tally, all by one method, and the run as it went. A precision is asked of the `figures`."""
    every = [Mixture.of(plan) if isinstance(plan, Plan) else plan for plan in plans]
    if run.method != "simulate":
        try:
            work = exact_work(run.method, len(plans))
            return [one.exact_tally(work) for one in every], replace(run, method="exact", capped=False)
        except NotExact:
            if run.method == "exact":
                raise

    def simulated(trials: range) -> list[Tally]:
        return progress.over(lambda one: one.tally(trials, run.seed, run.threads), every, "rules")

    trials = run.trials if run.precision is None else min(_FIRST_LOOK, run.trials)
    found = simulated(range(trials))
    while (excess := _widest(figures(found)) / run.precision if run.precision else 0) > 1 and trials < run.trials:
        more = range(trials, trials := min(_enough(trials, excess), run.trials))
        found = [so_far + added for so_far, added in zip(found, simulated(more), strict=True)]
    return found, replace(run, method="simulate", trials=trials, capped=excess > 1)


def _widest(estimates: Iterable[Estimate]) -> float:
    """More trials may turn up a case that was never seen, but will not give a mean to what never ends."""
    margins = (math.inf if estimate.reason is Reason.NEVER_SEEN else estimate.margin for estimate in estimates)
    return max((margin for margin in margins if not math.isnan(margin)), default=0)


def _enough(trials: int, excess: float) -> int:
    """The trials that should narrow an interval by this factor, rounded up to two digits.

    It depends on the tallies alone, so it is the same on any machine. Aiming a little past the mark keeps the looks
    few, and so the stop seldom turns on the luck of the last trials, which would bias the interval.
    """
    wanted = math.ceil(trials * min(1.1 * excess * excess, 16))
    unit = 10 ** (len(str(wanted)) - 2)
    return int(-(-wanted // unit) * unit)
