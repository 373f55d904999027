"""The dice that a step rolls. This one class is both run by Python, to replay a trial, and compiled into kernels.

A draw is a function of its position. SplitMix64 (Steele, Lea and Flood, 2014) gives a 64-bit word to each step in
each block of 256 trials, and that word keys a 32-bit hash, of which a chip works out many at once:

    block's key = mix(mix(seed + GAMMA) + block * GAMMA)
    word        = mix(block's key + mix(hash of the step's name and occurrence + path through the loops))
    start       = the word's low half + the trial's place in its block * _ACROSS
    salt        = the word's high half ^ start
    draw k      = hash(start + k * _ALONG, salt)

The hash is two rounds of xorshift and multiply, with multipliers from Wellons's hash-prospector, and the salt between
them. So two trials or steps whose counters happen to meet still roll apart, and over the words each draw is uniform.
Each die takes a draw of its own, and enough of its top bits that no face's chance is off by one part in a million.
"""

import hashlib
from typing import TypeVar

from blastodds.kernels import limits
from blastodds.kernels.dice.deck import Deck, count_bits, place_of_bit
from blastodds.kernels.dice.rolls import Drawn
from blastodds.kernels.errors import RuleError
from blastodds.kernels.geometry.templates import heading

T = TypeVar("T")

GAMMA = 0x9E3779B97F4A7C15
HALF = 0xFFFFFFFF
BLOCK = 256  # trials that share a key, and that pass through a compiled step together
STREAM = 2  # which generator this is, as a saved result records it
_ACROSS, _ALONG = 0x2C9277B5, 0x9E3779B9
_FEW_SIDES, _SPARE_BITS = 64, 6  # so few that a draw's top 26 bits will do, and their product fits 32 bits


def wrap(number: int) -> int:
    """The low 64 bits. In a kernel this is a cast to unsigned."""
    return number & 0xFFFFFFFFFFFFFFFF


def mix(number: int) -> int:
    z = wrap(number)
    z = wrap((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9)
    z = wrap((z ^ (z >> 27)) * 0x94D049BB133111EB)
    return z ^ (z >> 31)


def seed_key(seed: int) -> int:
    return mix(seed + GAMMA)


def stream(key: int, position: int) -> int:
    """The word at a position in the stream of a key."""
    return mix(key + position * GAMMA)


def block_key(seed: int, trial: int) -> int:
    return stream(seed_key(seed), trial // BLOCK)


def name_key(name: str, occurrence: int) -> int:
    return int.from_bytes(hashlib.sha256(f"{name}#{occurrence}".encode()).digest()[:8], "big")


def path_into(path: int, passes: int, index: int) -> int:
    """The path of a loop's pass.

    A loop of one pass adds nothing. Nor do the first passes of the outermost loops, since `mix(0)` is 0. So a step
    keeps its dice when a loop is put round it.
    """
    return stream(path, index) if passes > 1 else path


def first_position(word: int, trial: int) -> tuple[int, int]:
    """A trial's counter and salt, from the word of its block and step."""
    start = ((word & HALF) + (trial & (BLOCK - 1)) * _ACROSS) & HALF
    return start, start ^ ((word >> 32) & HALF)


def check_dice(count: int, sides: int) -> None:
    if sides < 1 or sides > limits.SIDES:
        raise RuleError(f"a die cannot have {sides} sides: it needs from 1 to {limits.SIDES}")
    if count < 0 or count > limits.DICE:
        raise RuleError(f"a roll cannot have {count} dice: it needs from 0 to {limits.DICE}")


def check_chance(chance: float) -> None:
    if not 0 <= chance <= 1:
        raise RuleError(f"a chance must be from 0 to 1, not {chance}")


def check_tries(count: int, chance: float) -> None:
    check_chance(chance)
    if count < 0 or count > limits.POOL_DICE:  # with more, the chance that all fail may be too small for a float
        raise RuleError(f"binomial cannot have {count} tries: it needs from 0 to {limits.POOL_DICE}")


def _binomial_quantile(count: int, chance: float, drawn: float) -> int:
    """The least number of successes whose cumulative chance reaches `drawn`. `chance` is at most a half."""
    term, square = 1.0, 1.0 - chance
    for bit in range(4):  # (1 - chance) ** count by squaring, which every chip rounds alike. Most counts end here.
        term, square = term * square if count >> bit & 1 else term, square * square
    bits = count >> 4
    while bits:
        term, square, bits = term * square if bits & 1 else term, square * square, bits >> 1
    odds, passing = chance / (1.0 - chance), 0
    top = (count + 1) * odds
    while (drawn > term) & (passing < count):
        passing += 1  # the same in every trial that is still here, so one division serves them all
        drawn -= term
        term *= top * (1.0 / passing) - odds
    return passing


def check_drawn(results: int) -> None:
    if results == 0:
        raise RuleError("this table has no roll of its own: read it with table[roll]")


class Dice:
    """The first argument of every step. Each call is a new roll.

    Example:
        >>> @bo.rule
        ... def hits(dice: bo.Dice) -> bool:
        ...     return dice.d(6) >= 5
        >>> print(bo.odds(hits).chance().fraction)
        1/3
    """

    def __init__(self, key: int, trial: int) -> None:
        self._counter, self._salt = first_position(mix(key), trial)

    def _hashed(self) -> int:
        """The next draw, as far as its top half is concerned."""
        z = self._counter & HALF
        self._counter = (z + _ALONG) & HALF
        z = (z ^ (z >> 16)) * 0x21F0AAAD & HALF
        return (z ^ (z >> 15) ^ (self._salt & HALF)) * 0x735A2D97 & HALF

    def _bits(self) -> int:
        """32 bits, of which the low ones are as good as the high."""
        z = self._hashed()
        return z ^ (z >> 16)

    def _die(self, sides: int) -> int:
        z = self._hashed()
        if sides <= _FEW_SIDES:
            return (((z >> _SPARE_BITS) * sides & HALF) >> (32 - _SPARE_BITS)) + 1
        return (z * (sides & HALF) >> 32) + 1

    def d(self, sides: int) -> int:
        """One die, from 1 to `sides`.

        Args:
            sides: How many it has.

        Returns:
            The face.

        Example:
            >>> @bo.rule
            ... def damage(dice):
            ...     return dice.d(6) + 1
            >>> print(bo.odds(damage).mean().fraction)
            9/2
        """
        check_dice(1, sides)
        return self._die(sides)

    def roll(self, count: int, sides: int) -> int:
        """The total of several dice.

        Args:
            count: How many dice.
            sides: The sides of each.

        Returns:
            Their total.

        Example:
            >>> @bo.rule
            ... def charge(dice):
            ...     return dice.roll(2, 6)
            >>> print(bo.odds(charge).mean().fraction)
            7
        """
        check_dice(count, sides)
        total = 0
        for _ in range(count):
            total += self._die(sides)
        return total

    def pool(self, count: int, sides: int) -> list[int]:
        """Several dice as a list, highest first. An exact answer follows each set of faces once, and not each order.

        Args:
            count: How many dice.
            sides: The sides of each.

        Returns:
            The faces, as in `[6, 4, 4, 1]`.

        Example:
            >>> @bo.rule
            ... def best_three(dice):
            ...     return sum(dice.pool(4, 6)[:3])
            >>> print(bo.odds(best_three).mean().fraction)
            15869/1296
        """
        check_dice(count, sides)
        faces = [self._die(sides) for _ in range(count)]
        faces.sort(reverse=True)
        return faces

    def successes(self, count: int, sides: int, need: int) -> int:
        """How many dice show `need` or more. An exact answer follows one branch for each count.

        Args:
            count: How many dice.
            sides: The sides of each.
            need: The lowest face that succeeds.

        Returns:
            A number from 0 to `count`.

        Example:
            >>> @bo.rule
            ... def wounds(dice, shots=30):
            ...     return dice.successes(dice.successes(shots, 6, 3), 6, 4)
            >>> print(bo.odds(wounds).mean().fraction)
            10
        """
        check_dice(count, sides)
        passed = 0
        for _ in range(count):
            passed += self._die(sides) >= need
        return passed

    def at_most(self, count: int, sides: int, need: int) -> bool:
        """Whether the dice total `need` or less. An exact answer follows two branches here, not one for each total.

        Args:
            count: How many dice.
            sides: The sides of each.
            need: The highest total that passes.

        Returns:
            True or False.

        Example:
            >>> @bo.rule
            ... def holds(dice) -> bool:
            ...     return dice.at_most(2, 6, 7)
            >>> print(bo.odds(holds).chance().fraction)
            7/12
        """
        return self.roll(count, sides) <= need

    def at_least(self, count: int, sides: int, need: int) -> bool:
        """Whether the dice total `need` or more.

        Args:
            count: How many dice.
            sides: The sides of each.
            need: The lowest total that passes.

        Returns:
            True or False.

        Example:
            >>> @bo.rule
            ... def arrives(dice) -> bool:
            ...     return dice.at_least(2, 6, 9)
            >>> print(bo.odds(arrives).chance().fraction)
            5/18
        """
        return self.roll(count, sides) >= need

    def chance(self, chance: float) -> bool:
        """True with this chance.

        Args:
            chance: From 0 to 1.

        Returns:
            True or False.

        Example:
            >>> @bo.rule
            ... def dud(dice) -> bool:
            ...     return dice.chance(1 / 8)
            >>> print(bo.odds(dud).chance().fraction)
            1/8
        """
        check_chance(chance)
        return self._bits() - 2**31 < chance * 2**32 - (2**31 + 0.5)  # `uniform() < chance`, in a signed 32 bits

    def binomial(self, count: int, chance: float) -> int:
        """How many of several tries succeed, each with this chance. It is one draw, however many there are.

        Args:
            count: How many tries, from 0 to 1,000. It may differ from trial to trial.
            chance: That of each, from 0 to 1.

        Returns:
            A number from 0 to `count`.

        Example:
            >>> @bo.rule
            ... def kills(dice):
            ...     return dice.binomial(dice.d(6), 1 / 8)
            >>> print(bo.odds(kills).mean().fraction)
            7/16
        """
        check_tries(count, chance)
        share, drawn = float(chance), self.uniform()
        is_likely = share > 0.5  # then the failures are counted
        found = _binomial_quantile(count, 1.0 - share if is_likely else share, 1.0 - drawn if is_likely else drawn)
        return count - found if is_likely else found

    def draw(self, roll: Drawn[T]) -> T:
        """The total of a Roll, or the result of a roll on a Table.

        Args:
            roll: One of the rule's numbers.

        Returns:
            The total, or the table's result.

        Example:
            >>> @bo.rule
            ... def wound(dice, damage="2d4 + 1"):
            ...     return dice.draw(damage)
            >>> print(bo.odds(wound).mean().fraction)
            6
        """
        check_drawn(len(roll.cuts))
        return roll.result_at(self._bits())

    def draw_at_most(self, roll: Drawn[int], need: int) -> bool:
        """Whether a Roll totals `need` or less. An exact answer follows two branches here, not one for each total.

        Args:
            roll: One of the rule's numbers.
            need: The highest total that passes.

        Returns:
            True or False.

        Example:
            >>> @bo.rule
            ... def holds(dice, nerve="2d6") -> bool:
            ...     return dice.draw_at_most(nerve, 7)
            >>> print(bo.odds(holds).chance().fraction)
            7/12
        """
        return self.draw(roll) <= need

    def deal(self, deck: Deck, dealt: int) -> tuple[int, int]:
        """A card that is not put back. A deck that has run out is shuffled afresh.

        Args:
            deck: One of the rule's numbers.
            dealt: Which cards have gone, as the last deal gave it. Keep it in the state, where 0 is a whole deck.

        Returns:
            The card, and what has now been dealt.

        Example:
            >>> @bo.rule
            ... def pair(dice, deck: bo.Deck = "{1: 2, 2: 2}") -> bool:
            ...     first, dealt = dice.deal(deck, 0)
            ...     second, dealt = dice.deal(deck, dealt)
            ...     return first == second
            >>> print(bo.odds(pair).chance().fraction)
            1/3
        """
        free = deck.in_play(dealt)
        return deck.taking(free, place_of_bit(free, self._die(count_bits(free)) - 1))

    def uniform(self) -> float:
        """Any number between 0 and 1. A rule that uses it has no exact answer.

        Returns:
            A decimal, never quite 0 or 1.

        Example:
            >>> @bo.rule
            ... def early(dice) -> bool:
            ...     return dice.uniform() < 1
            >>> print(bo.explain(early).state["result"])
            True
        """
        return (self._bits() + 0.5) * (1 / (HALF + 1))

    def scatter(self, distance: float, directions: int = 0) -> tuple[float, float]:
        """A move (east, north) in one of some evenly spaced directions, the first north; with 0, in any direction.

        Args:
            distance: How far it moves.
            directions: How many there are to choose from, or 0 for any.

        Returns:
            How far it moves east, and how far north.

        Example:
            >>> @bo.rule
            ... def overshoots(dice) -> bool:
            ...     return dice.scatter(3, 8)[1] > 0
            >>> print(bo.odds(overshoots).chance().fraction)
            3/8
        """
        east, north = heading((self.d(directions) - 1) / directions if directions else self.uniform())
        return distance * east, distance * north
