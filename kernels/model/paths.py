"""What the exact walk and the search for best play share: running a step down one path of its dice."""

from collections.abc import Callable
from typing import Any, TypeVar

from blastodds.kernels.dice.branching import Branching, NotRepeatable
from blastodds.kernels.errors import RuleError
from blastodds.kernels.model.plan_nodes import Call
from blastodds.kernels.model.step_errors import fault

T = TypeVar("T")


def on_path(call: Call, unrepeatable: Callable[[Call], RuleError], play: Callable[..., T], *given: Any) -> T | None:
    """What `play` gives, or None if its path is too rare to follow. A mistake is put into words."""
    try:
        return play(*given)
    except Branching.Negligible:
        return None
    except NotRepeatable:
        raise unrepeatable(call) from None
    except Exception as error:
        raise fault(call.what, error) from error


class Numbering(dict[tuple[str, Any], int]):
    """A whole number for each (field, value) that is looked up, for values that are not whole numbers themselves."""

    def __init__(self) -> None:
        self.by_number: list[Any] = []
        self.token = object()  # stands for it in a key

    def __missing__(self, key: tuple[str, Any]) -> int:
        self[key] = len(self.by_number)
        self.by_number.append(key[1])
        return self[key]
