"""Dice that take every path through a step, one path for each run of it."""

import math
import operator
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from blastodds.kernels.dice.deck import Deck
from blastodds.kernels.dice.lazy_pool import LazyPool, binomial
from blastodds.kernels.dice.notation.pools import sum_of_fair_dice
from blastodds.kernels.dice.rolls import Drawn
from blastodds.kernels.dice.stream import Dice, check_chance, check_dice, check_drawn, check_tries
from blastodds.kernels.errors import NotExact
from blastodds.kernels.inputs.values import simplest

T = TypeVar("T")

_DEEP, _RARE = 16, 10**16  # a step that goes on rolling is cut off this deep, once its path is this rare
_TOTALS = 3_000_000  # dice times totals


@lru_cache(maxsize=256)
def _totals(count: int, sides: int) -> tuple[tuple[int, int], ...]:
    check_dice(count, sides)
    if count * count * sides > _TOTALS:
        raise NotExact(f'{count}d{sides} has too many totals for an exact answer. Use method="simulate".')
    return tuple(enumerate(sum_of_fair_dice(count, sides), count))


@lru_cache(maxsize=4096)
def _split(passes: int, total: int) -> tuple[tuple[bool, int], ...]:
    return tuple((result, weight) for result, weight in ((True, passes), (False, total - passes)) if weight)


@lru_cache(maxsize=4096, typed=True)
def _ways_under(count: int, sides: int, need: float, inclusive: bool) -> int:
    return sum(ways for total, ways in _totals(count, sides) if total < need or (inclusive and total == need))


class NotRepeatable(Exception):
    """Given the same dice, a step went another way than before."""


class Branching(Dice):
    """After each run of the step, its path has chance `weight` over `total`."""

    class Negligible(BaseException):
        """The path is too deep and rare to follow."""

    def __init__(self) -> None:
        self._taken: list[int] = []
        self._widths: list[int] = []
        self.rewind()

    def rewind(self) -> None:
        """Make ready to run the same path again."""
        self.weight = self.total = 1
        self.work = 0
        self._deep = _DEEP

    def paths(self) -> Iterator[None]:
        """Yields before each run, counting through the branches like an odometer."""
        taken, widths = self._taken, self._widths
        while True:
            self.rewind()
            yield
            while taken and taken[-1] == widths[-1] - 1:
                taken.pop()
                widths.pop()
            if not taken:
                return
            taken[-1] += 1

    def branch(self, results: Sequence[tuple[Any, int]], total: int) -> Any:
        depth = self.work >> 3
        self.work += 8
        if depth == len(self._taken):
            if depth > self._deep and self.weight * _RARE < self.total:
                raise self.Negligible
            self._taken.append(0)
            self._widths.append(len(results))
        elif self._widths[depth] != len(results):
            raise NotRepeatable
        result, weight = results[self._taken[depth]]
        self.weight *= weight
        self.total *= total
        return result

    def _finite_branch(self, results: Sequence[tuple[Any, int]], total: int) -> Any:
        """A branch that only looks further into dice already thrown, so it brings the cut-off no nearer."""
        self._deep += 1
        return self.branch(results, total)

    def d(self, sides: int) -> int:
        return self.roll(1, sides)

    def roll(self, count: int, sides: int) -> int:
        total: int = self.branch(_totals(count & -1, sides & -1), sides**count)  # & refuses a float, as Dice does
        return total

    def pool(self, count: int, sides: int) -> list[int]:
        check_dice(count := operator.index(count), sides := operator.index(sides))
        return LazyPool(count, sides, self._finite_branch)  # type: ignore[return-value]

    def successes(self, count: int, sides: int, need: int) -> int:
        check_dice(count := operator.index(count), sides := operator.index(sides))
        failing = math.ceil(min(max(need - 1, 0), sides))
        passed: int = self.branch(*binomial(count, sides - failing, failing))
        return passed

    def at_most(self, count: int, sides: int, need: int) -> bool:
        ways = _ways_under(count, sides, need, True)
        return bool(self.branch(_split(ways, sides**count), sides**count))

    def at_least(self, count: int, sides: int, need: int) -> bool:
        ways = _ways_under(count, sides, need, False)
        return not self.branch(_split(ways, sides**count), sides**count)

    def chance(self, chance: float) -> bool:
        check_chance(chance)
        exact = simplest(chance)
        return bool(self.branch(_split(exact.numerator, exact.denominator), exact.denominator))

    def binomial(self, count: int, chance: float) -> int:
        check_tries(count := operator.index(count), chance)
        exact = simplest(chance)
        passed: int = self.branch(*binomial(count, exact.numerator, exact.denominator - exact.numerator))
        return passed

    def draw(self, roll: Drawn[T]) -> T:
        check_drawn(len(roll.odds[0]))
        result: T = self.branch(*roll.odds)
        return result

    def draw_at_most(self, roll: Drawn[int], need: int) -> bool:
        weighted, total = roll.odds
        check_drawn(len(weighted))
        sides = [
            (side, sum(weight for result, weight in weighted if (result <= need) == side)) for side in (True, False)
        ]
        return bool(self.branch([side for side in sides if side[1]], total))

    def deal(self, deck: Deck, dealt: int) -> tuple[int, int]:
        taken: tuple[int, int] = self.branch(*deck.choices(dealt & -1))
        return taken

    def uniform(self) -> float:
        raise NotExact(
            "This rule draws from a continuous range, such as a scatter in any direction, so it has no exact answer. "
            'Give it a whole number of directions, or use method="simulate".'
        )

    def scatter(self, distance: float, directions: int = 0) -> tuple[float, float]:
        return super().scatter(distance, directions) if distance else (0.0, 0.0)
