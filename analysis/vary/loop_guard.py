"""Catching a `while` loop inside a step that other numbers have left with no way out, as when a D1 explodes.

So that no search hangs on one, a rule with a `while` first plays some trials in Python, with its lines counted.
"""

import sys
from collections.abc import Mapping
from functools import partial
from types import CodeType, FrameType
from typing import Any

from blastodds.kernels import job
from blastodds.kernels.backends.replay import Replay
from blastodds.kernels.errors import RuleError
from blastodds.kernels.model.bytecode.outdated import designers_functions
from blastodds.kernels.model.bytecode.walk import CodeWalk
from blastodds.kernels.rule import Rule

_TRIALS = 40
_LINES = 30_000  # in one call


class Runaway(RuleError):
    """A step does not finish."""


class _Stop(BaseException):
    """Passes through the replay, which would report an Exception as the step's own fault."""


def _whiles(rule: Rule) -> set[CodeType]:
    """The designer's functions that have a `while`, among the steps and all that they call."""
    found: set[CodeType] = set()
    for _, function in designers_functions(rule.body, ()):
        walk = job.once((CodeWalk, function), partial(CodeWalk, None, {"": function}))
        found.update(*(code.whiles for code in walk.codes))
    return found


def runaway_with(rule: Rule, setting: Mapping[str, Any]) -> str:
    """Why it would not finish with these numbers, or "". One that trips the guard as it stands has only a long loop."""

    def reason(numbers: Mapping[str, Any]) -> str:
        try:
            refuse_runaway(rule.using(**numbers))
        except RuleError as error:
            return str(error) if isinstance(error, Runaway) else ""  # any other fault comes up when it is run
        return ""

    is_watched = job.once((Runaway, rule), lambda: _whiles(rule) and not reason({}))
    return job.once((Runaway, rule, repr(setting)), lambda: reason(setting)) if is_watched else ""


def refuse_runaway(rule: Rule) -> Rule:
    plan = rule.plan()
    if not (whiles := _whiles(rule)):
        return rule
    before = sys.gettrace()
    sys.settrace(partial(_counter, whiles))
    try:
        for trial in range(_TRIALS):
            Replay(plan, trial, 0, passes=20, telling=False)
    except _Stop as stop:
        raise Runaway(f'The while loop in "{stop}" is not finished after {_LINES:,} lines.') from None
    finally:
        sys.settrace(before)
    return rule


def _counter(whiles: set[CodeType], frame: FrameType, *_: Any) -> Any:
    lines = iter(range(_LINES))

    def count(*_: Any) -> Any:
        if next(lines, None) is None:
            raise _Stop(frame.f_code.co_name)
        return count

    return count if frame.f_code in whiles else None
