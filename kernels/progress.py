"""The one bar that a long job shows, on a terminal or in a notebook."""

import sys
import time
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from html import escape
from importlib import import_module
from typing import Any, Self, TypeVar

from blastodds.kernels import job

T = TypeVar("T")
R = TypeVar("R")

_QUIET = 1.5  # seconds before it appears
_REDRAW = 0.2  # seconds between redraws in a notebook
_PASSING = {"raw": True, "metadata": {"blastodds": "progress"}}  # the mark lets a saved notebook be rid of them

_innermost: ContextVar["Progress | None"] = ContextVar("progress", default=None)


class Progress:
    """A count of work done. One that is opened inside another has no bar, and fills the other's current unit.

    A quick job shows no bar, and nor does one whose errors go to a file or a pipe.
    """

    def __init__(self, total: int, unit: str) -> None:
        self._total, self._unit, self._began = total, unit, time.monotonic()
        self._outer = _innermost.get()
        self._bar: _TerminalBar | _NotebookBar | None = None
        self._reached = 0.0  # `done`, and the part of the next unit that inner work has covered
        self.done = 0
        _innermost.set(self)

    def show(self, more: int = 0) -> None:
        self.done += more
        self._advance(0)

    def _advance(self, part: float) -> None:
        self._reached = min(max(self._reached, self.done + part), self._total)
        if self._outer is not None:
            Progress._advance(self._outer, self._reached / (self._total or 1))
        elif self._bar is not None:
            self._bar.move_to(self._reached)
        elif time.monotonic() - self._began > _QUIET and job.of_worker() is None:  # a job's caller shows its bar
            if _in_notebook():
                self._bar = _NotebookBar(self._total, self._unit, self._reached)
            elif sys.stderr is not None and sys.stderr.isatty():
                self._bar = _TerminalBar(self._total, self._unit, self._reached)

    def close(self) -> None:
        _innermost.set(self._outer)
        if self._bar is not None:
            self._bar.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def over(function: Callable[[T], R], items: Iterable[T], unit: str) -> list[R]:
    """`function` of each item, under one bar. `unit` names the items, as in "rules"."""
    waiting, found = list(items), []
    if len(waiting) == 1:  # its own bar says more than "0 of 1"
        return [function(waiting[0])]
    with Progress(len(waiting), unit) as progress:
        for item in waiting:
            found.append(function(item))
            progress.show(1)
    return found


def say(notice: str) -> None:
    """Explain a wait, once for each question. A notebook would show standard error as a red box."""
    if (said := job.question_cache()) is not None:
        if notice in said:
            return
        said[notice] = True
    if _in_notebook():
        import_module("IPython.display").display({"text/plain": notice}, **_PASSING)
    else:
        print(notice, file=sys.stderr, flush=True)


def _in_notebook() -> bool:
    kernel = sys.modules.get("ipykernel.kernelapp")
    return kernel is not None and bool(kernel.IPKernelApp.initialized())


class _TerminalBar:
    def __init__(self, total: int, unit: str, reached: float) -> None:
        from tqdm import tqdm

        form = "{l_bar}{bar}| {n:,.0f}/{total:,} [{remaining} left, {rate_fmt}]"
        look = {"bar_format": form, "unit": f" {unit}", "unit_scale": total > 9999, "leave": False, "miniters": 0}
        self._bar: Any = tqdm(total=total, **look)
        self.move_to(reached)

    def move_to(self, reached: float) -> None:
        if reached > self._bar.n:
            self._bar.update(reached - self._bar.n)

    def close(self) -> None:
        self._bar.close()


class _NotebookBar:
    """An output that is updated in place, which needs no widgets and works in Colab."""

    def __init__(self, total: int, unit: str, reached: float) -> None:
        self._total, self._unit, self._drawn = total, escape(unit), time.monotonic()
        self._output = import_module("IPython.display").display(self._html(reached), display_id=True, **_PASSING)

    def _html(self, reached: float) -> dict[str, str]:
        share = reached / (self._total or 1)
        return {"text/html": f'<progress value="{share:.3f}"></progress> {share:.0%} of {self._total:,} {self._unit}'}

    def move_to(self, reached: float) -> None:
        if time.monotonic() - self._drawn > _REDRAW:
            self._drawn = time.monotonic()
            self._output.update(self._html(reached), **_PASSING)

    def close(self) -> None:
        self._output.update({"text/plain": ""}, **_PASSING)
