"""Compiling on several cores. Numba and LLVM each hold one lock, so that takes processes and not threads.

A forked copy of this process already has Numba loaded and the designer's functions defined, even those of a notebook.
What it compiles comes back through the disk cache. Whatever it fails to deliver, this process compiles as usual.
"""

import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import wait

from blastodds.kernels import job
from blastodds.kernels.backends.native.jit import cache

_MOST = 4  # processes: each compiles the shared helpers for itself
_PATIENCE = 20  # seconds to wait for the others' last tasks


def can_fork() -> bool:
    """Only Linux forks safely, and only from the main thread is no other thread of ours at work."""
    return sys.platform == "linux" and threading.current_thread() is threading.main_thread()


def share(tasks: Sequence[Callable[[], object]]) -> None:
    """Have each task begun by whichever process is free first. Only the first 256 are done."""
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.registry import cpu_target

    import_module("blastodds.kernels.backends.native.jit.step_loop")

    others = min(job.cores(), _MOST, len(tasks)) - 1 if cache.is_writable() else 0
    (queue, filling), (ended, working) = os.pipe(), os.pipe()
    os.write(filling, bytes(range(len(tasks))[:256]))
    os.close(filling)

    def work() -> None:
        while number := os.read(queue, 1):
            tasks[number[0]]()

    children: list[int] = []
    try:
        with cache.lock, global_compiler_lock:  # a lock that another thread held would stay locked in the copy
            cpu_target.typing_context.refresh()  # slow, so it is done once for all
            cpu_target.target_context.refresh()
            with suppress(OSError):
                children.extend(_fork(work) for _ in range(others))
        os.close(working)
        working = -1
        work()
        wait([ended], _PATIENCE)  # it is readable once every copy has gone
    finally:
        for child in children:
            with suppress(OSError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
        for pipe in {queue, ended, working} - {-1}:
            os.close(pipe)


def _fork(work: Callable[[], None]) -> int:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of threads: the copy needs none
        child = os.fork()
    if child == 0:
        try:
            work()
        finally:
            os._exit(0)  # without flushing files or running exit handlers, which belong to the original
    return child
