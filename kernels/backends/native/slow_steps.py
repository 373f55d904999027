"""Telling a designer that a step will run in Python, and why; unless the reason is a mistake, which is raised."""

from difflib import get_close_matches

from blastodds.kernels import limits
from blastodds.kernels.backends.exact import exact
from blastodds.kernels.backends.native.uncompilable import Missing, Uncompilable
from blastodds.kernels.backends.replay import rehearse
from blastodds.kernels.errors import NotExact, RuleError, SlowStepWarning, suggestion
from blastodds.kernels.model.bytecode.prepare_inputs import row_classes
from blastodds.kernels.model.bytecode.walk import CodeWalk, own_members
from blastodds.kernels.model.numbers import Row
from blastodds.kernels.model.plan_nodes import Call
from blastodds.kernels.model.step_errors import at_line, warn_designer
from blastodds.kernels.plan import Plan

_SLIPS = AttributeError, NameError, TypeError, RuleError
_NEAR = 0.7  # how like a known name a missing one must be, to be taken for a slip of the finger


def look_for_mistakes(plan: Plan) -> None:
    """Python's own error says more than the compiler's. The exact walk finds one even on a rare roll."""
    rehearse(plan, 256, 0.1)
    try:
        exact(plan, limits.QUICK_WORK // 4)
    except NotExact:
        pass
    except RuleError as error:
        if isinstance(error.__cause__, _SLIPS):
            raise


def warn(plan: Plan, call: Call, why: Uncompilable) -> None:
    code = call.function.__code__
    line = at_line(*(why.place or (code.co_filename, code.co_firstlineno)))
    is_mistake, reason = _about(why.missing, plan) if why.missing else (why.is_mistake, why.reason)
    if is_mistake:
        raise RuleError(f"In {call.what}: {reason} ({line})")
    warn_designer(
        f"Numba cannot compile {call.what}, so it runs in Python, about 1,000 times slower ({line}). {reason}",
        SlowStepWarning,
    )


def _about(missing: Missing, plan: Plan) -> tuple[bool, str]:
    """Whether it is a typo, and the words for it. Python runs a step whose missing name is on a line never reached."""
    owner, name, known = missing
    classes = [plan.state, plan.variant.cls, *row_classes(plan.variant.cls)]
    rows = [
        value[0] for value in vars(plan.n).values() if isinstance(value, tuple) and value and isinstance(value[0], Row)
    ]
    holders = [holder for holder in (plan.n, *rows) if type(holder).__name__ == owner]
    if any(name in vars(holder) for holder in holders):
        return False, f'It reads "{name}", which is text or an object. Work out numbers from it in prepare.'
    if any(name in dir(cls) for cls in (*classes, *map(type, holders)) if cls.__name__ == owner):
        return False, f'It uses "{name}", which belongs to the class {owner}. Make it a plain function or a number.'
    if any(name in code.stored for code in CodeWalk(None, own_members(classes)).codes):
        return False, f'It reads "{name}", which prepare has not set. Set it in every case.'
    public = [one for one in known if not one.startswith("_")]
    near = get_close_matches(name, public, n=1, cutoff=_NEAR)
    if owner == plan.state.__name__:
        return True, f'the state has no field "{name}". {suggestion(name, public)}'.rstrip(".")
    lack = f'{owner} has no "{name}"' if owner else f'"{name}" is not defined'
    if near:
        return True, f'{lack}. Did you mean "{near[0]}"?'
    return False, f"{lack}, so that line will fail if it is reached."
