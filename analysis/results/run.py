"""The options of a run."""

from dataclasses import dataclass
from typing import Any, TypedDict

from blastodds.kernels import limits
from blastodds.kernels.dice.stream import STREAM
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.values import whole_between

TRIALS = 1_000_000
CAP = 100_000_000  # of trials, when a precision is asked for
METHODS = "auto", "exact", "simulate"
DEFAULTS = {"method": "auto", "trials": None, "seed": 0, "threads": None, "precision": None, "executor": None}


class RunOptions(TypedDict, total=False):
    method: str
    trials: int | None
    seed: int
    threads: int | None
    precision: float | str | None
    executor: Any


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
        usual = TRIALS if precision is None else CAP
        trials = trials.replace(",", "") if isinstance(trials, str) else usual if trials is None else trials
        return cls(
            values.one_of("method", method, METHODS),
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


def _precision(value: Any) -> float:
    advice = 'Give how far an interval may reach either side, above 0: 0.001, or "0.1%" for a chance.'
    return values.number_that(lambda reach: reach > 0, "precision", value, advice)
