"""Running variants on an executor's workers."""

from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import cached_property
from itertools import islice
from queue import SimpleQueue
from typing import Any, TypeVar

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.play.picked import picks_made
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.threads import next_of
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.errors import RuleError
from blastodds.kernels.model.tally import Tally
from blastodds.kernels.rule import Rule
from blastodds.kernels.version import VERSION

K = TypeVar("K")
_IN_FLIGHT = 512  # tasks that an executor holds at once


class _Parcel:
    """A variant on its way to a worker. It goes by value, as a notebook's rule has no file for the worker to import."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule

    def __getstate__(self) -> dict[str, Any]:
        import cloudpickle

        try:
            return {"version": VERSION, "packed": cloudpickle.dumps(self.rule)}
        except Exception as error:
            return {"trouble": f"{self.rule.name} cannot be sent to a worker: {error}."}

    @cached_property
    def rule(self) -> Rule:
        """Unpacked only inside the task, where an error cannot break the pool."""
        import cloudpickle

        sent = vars(self)
        if "trouble" in sent:
            raise Undelivered(sent["trouble"])
        if sent["version"] != VERSION:
            raise Undelivered(f"A worker has blastodds {VERSION}, not {sent['version']}. Install the same on each.")
        try:
            rule: Rule = cloudpickle.loads(sent["packed"])
        except ImportError as error:
            raise Undelivered(f"A worker cannot import what the rule needs: {error}. Install it there too.") from None
        return rule


class Undelivered(RuleError):
    """A rule did not reach a worker, through no fault of its numbers."""


def _task(parcel: _Parcel, run: Run, measures: Sequence[Measure]) -> tuple[Tally, Run, _Parcel | None] | RuleError:
    try:
        result = Runner(run).result(parcel.rule, *measures)
    except RuleError as error:
        return error
    return result.tally, result.run, _Parcel(result.rule) if picks_made(result.rule) else None


def on_executor(
    variants: Iterable[tuple[K, Rule]],
    run: Run,
    measures: Sequence[Measure],
    executor: Any,
    waiting: Callable[[], None],
) -> Generator[tuple[K, Result | RuleError]]:
    """The result of each variant of one rule, as they finish. Closing this cancels what has not begun."""
    unsent, finished, sent = iter(variants), SimpleQueue[Future[Any]](), dict[Future[Any], tuple[K, Rule]]()
    prints: dict[str | None, str] = {}  # variants share their steps, and differ only in what `prepare` read
    try:
        while True:
            for key, rule in islice(unsent, _IN_FLIGHT - len(sent)):
                task = executor.submit(_task, _Parcel(rule), replace(run, threads=run.threads or 1), measures)
                sent[task] = key, rule
                task.add_done_callback(finished.put)
            if not sent:
                return
            task = next_of(finished, waiting)
            (key, rule), back = sent.pop(task), task.result()
            if isinstance(back, Undelivered):
                raise back
            if not isinstance(back, RuleError):
                rule = back[2].rule if back[2] else rule
                if (prepared := rule.variant.fingerprint) not in prints:
                    prints[prepared] = rule.plan().fingerprint
                back = Result(rule, back[0], replace(back[1], threads=run.threads), prints[prepared])
            yield key, back
    finally:
        for task in sent:
            task.cancel()
