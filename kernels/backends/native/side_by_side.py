"""Compiling on several cores. Numba and LLVM each hold one lock, so that takes processes and not threads.

A forked copy of this process already has Numba loaded and the designer's functions defined, even those of a notebook.
Where none can be made, a new process compiles only one of the engine's own kernels. What the others compile comes back
through the disk cache. Whatever they fail to deliver, this process compiles as usual.
"""

import os
import signal
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from multiprocessing.connection import wait
from pathlib import Path
from types import ModuleType
from typing import Any

from blastodds.kernels import job
from blastodds.kernels.backends.native.jit import cache
from blastodds.kernels.backends.native.kernel import engine_code

Task = Callable[[], object]
_MOST = 4  # processes: each compiles the shared helpers for itself
_PATIENCE = 20  # seconds to wait for the others' last tasks
_PROGRAM = """
import gc, importlib, os, sys
gc.disable()
root, module = sys.argv[1:]
sys.path.append(root)
from blastodds.kernels.backends.native.kernel import engine_code
engine_code(importlib.import_module(module))
os._exit(0)  # it is waited for, and has nothing to tidy
"""


def can_fork() -> bool:
    """Only Linux forks safely, and only from the main thread is no other thread of ours at work."""
    return sys.platform == "linux" and threading.current_thread() is threading.main_thread()


def compile_all(kernels: Sequence[ModuleType], steps: Sequence[Task]) -> None:
    """The engine's kernels of these modules, the longest first, and a rule's steps."""
    others = min(job.cores(), _MOST, len(kernels) + len(steps)) - 1 if cache.is_writable() else 0
    tasks: list[Task] = [*(partial(engine_code, module) for module in kernels), *steps]
    if can_fork():
        _share_with_copies(tasks, others)
        return
    can_start = len(steps) > 1 and not vars(sys).get("frozen")  # one step is done before a process could start
    with ExitStack() as started:
        processes = []
        with suppress(OSError):
            for module in kernels[: others * can_start]:
                processes.append(started.enter_context(_start(module)))
                started.callback(processes[-1].kill)
        for task in tasks[len(processes) :]:
            task()
        for process in processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_PATIENCE)


def _start(module: ModuleType) -> "subprocess.Popen[bytes]":
    root = str(Path(sys.modules["blastodds"].__file__ or "").parents[1])
    quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    return subprocess.Popen([sys.executable, "-P", "-c", _PROGRAM, root, module.__name__], **quiet)


def _share_with_copies(tasks: Sequence[Task], others: int) -> None:
    """Have each task begun by whichever process is free first. Only the first 256 are done."""
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.registry import cpu_target

    from blastodds.kernels.backends.native.jit import codegen  # noqa: F401 (imported once for all)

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
