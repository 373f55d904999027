"""Few trials for all, and more only for those that are still in doubt."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

K = TypeVar("K")
R = TypeVar("R")  # a round's runner
V = TypeVar("V")


def race(
    entrants: Sequence[K],
    rounds: Iterable[R],
    look: Callable[[Sequence[K], R], Mapping[K, V]],
    in_doubt: Callable[[dict[K, V]], Sequence[K]],
) -> dict[K, V]:
    """Each entrant's last `look`. All are seen in the first round, and only those still `in_doubt` go on."""
    found: dict[K, V] = {}
    for runner in rounds:
        found |= look(entrants, runner)
        if not (entrants := in_doubt(found)):
            break
    return found
