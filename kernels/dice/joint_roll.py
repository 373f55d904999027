"""A roll with several outcomes, such as its named parts and its symbols, which one step draws at once."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from itertools import chain
from types import FunctionType
from typing import Any

from blastodds.kernels.dice.rolls import Roll


class JointRoll(Roll):
    """`rows` has each combination of the outcomes, with its weight out of `total`.

    A draw gives the place in `cells` at which a row starts.
    """

    def __init__(self, text: str, named: Mapping[str, int]) -> None:
        super().__init__(text, **named)
        self.outcomes = self.notation.outcomes
        self.rows, self.total = self.notation.joint_odds(self.named)

    @cached_property
    def cells(self) -> tuple[int, ...]:
        return tuple(chain.from_iterable(sorted(self.rows)))

    @cached_property
    def odds(self) -> tuple[tuple[tuple[int, int], ...], int]:
        width = len(self.outcomes)
        return tuple((place * width, self.rows[row]) for place, row in enumerate(sorted(self.rows))), self.total

    def row_in_words(self, start: int) -> str:
        return ", ".join(f"{name} {self.cells[place]}" for place, name in enumerate(self.outcomes, start))


@lru_cache(maxsize=256)
def drawing(outcomes: tuple[tuple[str, bool], ...]) -> Callable[..., Any]:
    """The step that draws `n._roll`, and stores each outcome. One that is marked True is a yes or no.

    Numba cannot set a field by a name in a variable, so the step is written out. Its fields get their names only once
    it is compiled, as a symbol may be called `pass`.
    """
    stores = (f"s.field{k} = n._roll.cells[start + {k}]{' != 0' * flag}" for k, (_, flag) in enumerate(outcomes))
    scope: dict[str, Any] = {}
    exec(
        compile(f"def roll(dice, n, s): start = dice.draw(n._roll); {'; '.join(stores)}", "<blastodds>", "exec"), scope
    )
    code, names = scope["roll"].__code__, {f"field{k}": name for k, (name, _) in enumerate(outcomes)}
    return FunctionType(code.replace(co_names=tuple(names.get(name, name) for name in code.co_names)), {})
