"""Sharing work among this machine's threads."""

import contextlib
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import TypeVar

from blastodds.kernels import job

K = TypeVar("K")
V = TypeVar("V")
_NAP = 0.05  # seconds
_GRACE = 0.5  # seconds that threads get to stop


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
    finished, cache = SimpleQueue[Future[tuple[K, V]]](), job.question_cache()
    cache = {} if cache is None else cache

    def take_turns() -> None:
        job.current.set(job.Job(cache, stop, is_worker=True))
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
            yield next_of(finished, waiting).result()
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


def next_of(finished: SimpleQueue[V], waiting: Callable[[], None]) -> V:
    while True:
        with contextlib.suppress(Empty):
            return finished.get(timeout=0.1)
        waiting()
