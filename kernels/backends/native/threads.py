"""Sharing trials out among threads, with a progress bar, and stopping them promptly."""

import threading
from collections.abc import Callable
from contextlib import closing
from typing import Any, Protocol, TypeVar

import numpy as np

from blastodds.kernels import job
from blastodds.kernels.backends.native.driver_host import Stopped
from blastodds.kernels.job import cores
from blastodds.kernels.progress import Progress


class Worker(Protocol):
    def play(self, first: int, last: int) -> None: ...


W = TypeVar("W", bound=Worker)


def share_out(make: Callable[[Any], W], trials: range, chunk: int, threads: int | None) -> list[W]:
    """Give each thread a worker, made from the flag that stops it, and hand out chunks in order until none is left.

    If chunks fail, the earliest one's error is raised, so it is the same however many threads there are.
    """
    ongoing, lock = job.of_worker(), threading.Lock()
    stop = np.zeros(1, np.int64) if ongoing is None else ongoing.stop
    starts = trials[::chunk]
    waiting, failures, played = iter(starts), dict[int, BaseException](), [0]
    workers = [make(stop) for _ in range(min(threads or cores(), len(starts)))]

    def work(worker: W) -> None:
        job.current.set(job.of_worker() or job.Job(stop=stop))
        while not failures and not stop[0]:
            with lock:
                if (first := next(waiting, None)) is None:
                    return
                played[0] = first - trials.start
            try:
                worker.play(first, min(first + chunk, trials.stop))
            except (Stopped, job.Interrupted):
                return
            except BaseException as error:
                failures[first] = error

    if ongoing is not None and len(workers) == 1:
        work(workers[0])
    else:
        running = [threading.Thread(target=work, args=(worker,), daemon=True) for worker in workers]
        try:
            _wait(running, lambda: played[0], len(trials) if ongoing is None else None)
        except BaseException:
            job.call_off(stop)
            raise
    if failures:
        raise failures[min(failures)]
    if stop[0]:
        raise Stopped
    return workers


def _wait(threads: list[threading.Thread], played: Callable[[], int], trials: int | None) -> None:
    """The caller's thread only waits, so Ctrl-C reaches it at once, even if a step never returns."""
    with closing(Progress(trials or 0, "trials")) as progress:
        for thread in threads:
            thread.start()
        for thread in threads:
            while thread.is_alive():
                thread.join(0.1)
                if trials:
                    progress.show(played() - progress.done)
