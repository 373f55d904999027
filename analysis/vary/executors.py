"""Running many variants at once: on this machine's threads, or on an executor's workers."""

import contextlib
import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import cached_property
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from blastodds.analysis.results.odds import Result, results
from blastodds.analysis.results.run import Run
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels import job
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.model.tally import Tally
from blastodds.kernels.model.variant import Variant
from blastodds.kernels.progress import Progress
from blastodds.kernels.rule import Rule
from blastodds.kernels.version import VERSION

K = TypeVar("K")
V = TypeVar("V")
_IN_FLIGHT = 512  # tasks that an executor holds at once
_NAP = 0.05  # seconds
_GRACE = 0.5  # seconds that threads get to stop


def run_one(rule: Rule, run: Run, measures: Sequence[Measure]) -> Result:
    return results([rule], run, lambda found: map(found[0].mean, measures))[0]


def light(rule: Rule) -> Rule:
    """The variant without what it has prepared, which for a big map is too much to keep for every cell."""
    return rule.with_parts(variant=Variant(rule.variant.cls, rule.variant.numbers))


def on_threads(
    keys: Sequence[K], work: Callable[[K, int], V], threads: int | None, waiting: Callable[[], None]
) -> Generator[tuple[K, V]]:
    """Each key with its `work(key, threads)`, as they finish. Closing this stops the work.

    A thread takes a whole key, so its Python overlaps the others' kernels. The last few spread over the threads that
    fall idle. `waiting` is called now and then meanwhile.
    """
    import numpy as np

    count, stop = threads or job.cores(), np.zeros(1, np.int64)
    turns, lock, idle = enumerate(keys), threading.Lock(), threading.Event()
    finished, learnt = SimpleQueue[Future[tuple[K, V]]](), job.learnt()
    learnt = {} if learnt is None else learnt

    def take_turns() -> None:
        job.current.set(job.Job(stop, learnt))
        while not stop[0]:
            with lock:
                if (turn := next(turns, None)) is None:
                    return idle.set()
            outcome, (place, key) = Future[tuple[K, V]](), turn
            try:
                outcome.set_result((key, work(key, -(-count // (len(keys) - place)))))
            except BaseException as error:
                outcome.set_exception(error)
            finished.put(outcome)

    running = [
        threading.Thread(target=take_turns, name="blastodds sweep", daemon=True) for _ in range(min(count, len(keys)))
    ]
    try:
        for thread in running:
            thread.start()
        for _ in keys:
            if finished.empty():
                idle.wait(_NAP)  # waking for each key would hold up the threads
            yield _next_of(finished, waiting).result()
    except KeyboardInterrupt:
        job.call_off(stop)
        while not finished.empty():
            if not (late := finished.get()).exception():
                yield late.result()
        raise
    finally:
        job.call_off(stop)
        for thread in filter(threading.Thread.is_alive, running):
            thread.join(_GRACE / len(running))


def in_one_job(keys: Sequence[K], work: Callable[[K, int], V], threads: int | None, unit: str) -> dict[K, V]:
    """`on_threads` for all the keys, under one progress bar. `unit` names them, as in "guesses"."""
    found = {}
    with (
        Progress(len(keys), unit) as progress,
        contextlib.closing(on_threads(keys, work, threads, progress.show)) as coming,
    ):
        for key, value in coming:
            found[key] = value
            progress.show(1)
    return {key: found[key] for key in keys}


def _next_of(finished: SimpleQueue[V], waiting: Callable[[], None]) -> V:
    while True:
        with contextlib.suppress(Empty):
            return finished.get(timeout=0.1)
        waiting()


def executor_of(given: Any) -> Any:
    """A concurrent.futures executor, from one or from a Dask client."""
    if given is None:
        return None
    if isinstance(given, type) or not hasattr(given, "submit"):
        raise RuleError(f"executor is {shown(given)}. Give a concurrent.futures executor or a Dask client.")
    return given.get_executor(pure=False) if hasattr(given, "get_executor") else given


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
        result = run_one(parcel.rule, run, measures)
    except RuleError as error:
        return error
    return result.tally, result.run, _Parcel(result.rule) if result.rule.choices.picked else None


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
            task = _next_of(finished, waiting)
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
