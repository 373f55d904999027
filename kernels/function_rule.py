"""One function of dice as a rule of one step."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, overload

from blastodds.kernels.dice.rolls import Roll
from blastodds.kernels.errors import RuleError
from blastodds.kernels.model import steps as shapes
from blastodds.kernels.model.bytecode import outdated
from blastodds.kernels.model.declarations import Missing
from blastodds.kernels.model.numbers import Numbers
from blastodds.kernels.model.state import State, outcome
from blastodds.kernels.rule import Rule


@overload
def rule(function: Callable[..., Any], /) -> Rule: ...
@overload
def rule(*, resolution: float) -> Callable[[Callable[..., Any]], Rule]: ...
def rule(function: Callable[..., Any] | None = None, /, *, resolution: float | None = None) -> Any:
    """Make a rule of one function of `dice`. Use it as a decorator.

    Args:
        function: Its keyword defaults are the rule's numbers, and what it returns is the outcome `result`: a whole
            number, or yes and no if annotated as bool.
        resolution: For a result with fractions, the step to which it is rounded.

    Returns:
        The rule.

    Example:
        >>> @bo.rule
        ... def best_of_two(dice, bonus=0):
        ...     return max(dice.d(6), dice.d(6)) + bonus
        >>> print(bo.odds(best_of_two.using(bonus=1)).mean())
        5.47
    """
    if function is None:
        return partial(rule, resolution=resolution)
    function = shapes.function(function, "A rule")
    signature = inspect.signature(function, eval_str=True)
    if not signature.parameters or any("VAR" in p.kind.name for p in signature.parameters.values()):
        raise RuleError(f"{function.__name__} must take dice and then named numbers, as in (dice, bonus=1).")
    numbers = list(signature.parameters.values())[1:]
    defaults = {p.name: Missing if p.default is p.empty else p.default for p in numbers}
    hints = {p.name: p.annotation for p in numbers if p.annotation is not p.empty}
    hints |= {name: int for name in defaults if defaults[name] is Missing and name not in hints}
    hints |= {name: Roll for name in defaults if isinstance(defaults[name], str) and name not in hints}
    returns = signature.return_annotation
    result = float if resolution else int if returns is signature.empty else returns
    # Numba cannot pass **numbers, so the step is written out. Its only variable parts are parameter names.
    arguments = "".join(f", {'' if p.kind is p.POSITIONAL_ONLY else p.name + '='}n.{p.name}" for p in numbers)
    scope = {"function": function}
    exec(compile(f"def step(dice, n, s):\n    s.result = function(dice{arguments})", "<blastodds>", "exec"), scope)
    scope["step"].__name__ = function.__name__
    setattr(scope["step"], outdated.WRITTEN_AS, function)
    fields = {"__annotations__": {"result": result}, "result": outcome(0, resolution=resolution or 0.001)}
    return Rule(
        type("Numbers", (Numbers,), {"__annotations__": hints, **defaults}),
        type("Result", (State,), fields),
        scope["step"],
        name=function.__name__,
        about=inspect.getdoc(function) or "",
    )
