"""What a thread keeps while it works on one question, and how it is stopped."""

import ctypes
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass
class Job:
    """What one thread is doing. A worker takes whole runs, and leaves it to its caller to show the progress."""

    cache: dict[Any, Any] | None = None  # what holds while no code is edited; a question's threads share it
    stop: Any = None  # the flag that `call_off` sets
    is_worker: bool = False
    tallier: Any = None  # a worker's last run's memory, which is quicker to reuse than to lay out again


current: ContextVar[Job | None] = ContextVar("job", default=None)


def of_worker() -> Job | None:
    return ongoing if (ongoing := current.get()) and ongoing.is_worker else None


def question_cache() -> dict[Any, Any] | None:
    """Where to keep what holds for as long as no code is edited; or None, if an edit could come at any time."""
    return ongoing.cache if (ongoing := current.get()) else None


def once(key: object, make: Callable[[], T]) -> T:
    """What `make` gives, worked out once for a question, and every time outside one."""
    if (cache := question_cache()) is None:
        return make()
    if key not in cache:
        cache[key] = make()
    found: T = cache[key]
    return found


@contextmanager
def unedited() -> Iterator[None]:
    """While one question is answered, no code is edited. Any that are asked within it share its cache."""
    cache = {} if (shared := question_cache()) is None else shared
    token = current.set(of_worker() or replace(current.get() or Job(), cache=cache))
    try:
        yield
    finally:
        current.reset(token)


class Interrupted(BaseException):
    """Raised in a thread whose work has been called off. Like KeyboardInterrupt, a step cannot catch it by accident."""


_in_python: dict[int, Any] = {}  # each thread that is running a designer's code in Python, with its stop flag
_lock = threading.Lock()


def _stop() -> Any:
    return ongoing.stop if (ongoing := current.get()) else None


def is_stopped() -> bool:
    """Whether this thread's work has been called off."""
    return (stop := _stop()) is not None and bool(stop[0])


@contextmanager
def interruptible() -> Iterator[None]:
    """While this lasts, `call_off` raises Interrupted here, so that even a step that never returns is ended."""
    thread, stop = threading.get_ident(), _stop()
    if stop is None or thread in _in_python:
        yield
        return
    try:
        _in_python[thread] = stop
        if stop[0]:
            raise Interrupted
        yield
    finally:
        with _lock:
            if _in_python.pop(thread, None) is None:
                _raise_in(thread, None)  # one was sent, and must not arrive after this


def call_off(stop: Any) -> None:
    """Stop every thread that has this flag. Kernels watch it, and Python is sent an exception."""
    stop[0] = 1
    with _lock:
        for thread in [thread for thread, flag in _in_python.copy().items() if flag is stop]:
            del _in_python[thread]
            _raise_in(thread, ctypes.py_object(Interrupted))


def _raise_in(thread: int, error: object) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), error)


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
