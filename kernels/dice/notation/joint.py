"""The odds of several things at once: a roll's total, the counts of its symbols, and its named parts.

A total and its counts are packed as the digits of one whole number, so that to add two results is to add two numbers.
Results that are alike merge after each die, so the work grows with the distinct counts, and not with the orders.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import reduce
from itertools import combinations
from math import lcm
from typing import TYPE_CHECKING

from blastodds.kernels.dice.notation import pools
from blastodds.kernels.dice.notation.arithmetic import applied, is_arithmetic, value_of
from blastodds.kernels.dice.notation.pools import Odds
from blastodds.kernels.dice.notation.symbol_pools import SymbolPool
from blastodds.kernels.dice.notation.terms import (
    Dice,
    Operation,
    Script,
    Term,
    addends,
    names_in,
    provided,
    symbols_in,
    walk,
)

if TYPE_CHECKING:
    from blastodds.kernels.dice.notation.odds import Roller

_BITS = 52  # for each count, which the limits on dice and repeats keep far from overflowing
_HALF, _MASK = 1 << (_BITS - 1), (1 << _BITS) - 1
_ROLL_WORK = 60  # of starting on one part of a roll, with other values for its names

State = tuple[tuple[int, ...], int]  # the named parts that still matter, and the packed counts


class Joint:
    """Works out terms with the counts of some symbols. Others are not followed."""

    def __init__(self, roller: "Roller", symbols: Sequence[str]) -> None:
        self.roller, self.work, self.symbols = roller, roller.work, symbols
        self.unit = 1 << _BITS * len(symbols)  # what each 1 of the total adds
        self._shifts = {symbol: _BITS * place for place, symbol in enumerate(symbols)}
        self._middle = sum(_HALF << shift for shift in self._shifts.values())  # added to make no digit negative

    def packed(self, total: int, counts: Iterable[tuple[str, int]]) -> int:
        return total * self.unit + sum(count << self._shifts[name] for name, count in counts if name in self._shifts)

    def split(self, packed: int) -> tuple[int, int]:
        """The total, and the packed counts."""
        total = (packed + self._middle) // self.unit
        return total, packed - total * self.unit

    def count(self, packed: int, symbol: str) -> int:
        return ((packed + self._middle) >> self._shifts[symbol] & _MASK) - _HALF

    def totals(self, term: Term) -> Odds:
        return pools.changed(self.odds(term), lambda packed: self.split(packed)[0], self.work)

    def odds(self, term: Term) -> Odds:
        if isinstance(term, Script):
            _, states, total = self._played(term, ())
            return pools.tally(((packed, weight) for (_, packed), weight in states.items()), total)
        if isinstance(term, Dice) and not term.is_only_numbers:
            return self._after(term.count, SymbolPool(term, self).rolled)
        if self._shifts.keys().isdisjoint(symbols_in(term)):
            return pools.changed(self.roller.odds(term), self.unit.__mul__, self.work)
        if isinstance(term, Dice):
            return self._after(term.count, lambda count: self.odds(term.times(count)))
        assert isinstance(term, Operation)
        if term.verb == "+":
            return self._sum(addends(term))
        if term.verb == "if":
            return self._after(term.terms[0], lambda passed: self.odds(term.terms[1 if passed else 2]))
        if term.verb == "repeat":
            go = self.odds(term.terms[1])
            return self._after(term.terms[0], lambda count: pools.repeated(go, pools.goes(count), self.work))
        return self._operation(term.verb, [self.odds(part) for part in term.terms])

    def _after(self, first: Term, then: Callable[[int], Odds]) -> Odds:
        """A roll that depends on the total of another. The symbols of both count."""
        odds = self.odds(first)
        rolls = {total: then(total) for total in {self.split(packed)[0] for packed in odds.weights}}
        if odds.total == 1 and not self.split(*odds.weights)[1]:
            return rolls.popitem()[1]

        def both(packed: int) -> Odds:
            total, counts = self.split(packed)
            return pools.changed(rolls[total], counts.__add__, self.work) if counts else rolls[total]

        return pools.mixed(odds, both, self.work)

    def _sum(self, terms: Sequence[Term]) -> Odds:
        """Rolls with the most symbols in common are added first, as their results merge the most."""
        left = [(set(symbols_in(term)) & self._shifts.keys(), self.odds(term)) for term in terms]

        def likeness(pair: tuple[int, int]) -> float:
            first, second = (left[place][0] for place in pair)
            return len(first & second) / (len(first | second) or 1)

        while len(left) > 1:
            self.work.add(len(left) ** 2)
            early, late = max(combinations(range(len(left)), 2), key=likeness)
            (symbols, odds), (others, more) = left.pop(late), left[early]
            left[early] = symbols | others, pools.added(odds, more, self.work)
        return left[0][1]

    def _operation(self, verb: str, operands: list[Odds]) -> Odds:
        def of(*packed: int) -> int:
            totals, counts = zip(*map(self.split, packed), strict=True)
            return applied(verb, totals) * self.unit + int(sum(counts))

        if len(operands) == 1:
            return pools.changed(operands[0], of, self.work)

        def combined(left: Odds, right: Odds) -> Odds:
            self.work.add(12 * len(left.weights) * len(right.weights))
            return pools.combined(left, right, of, self.work)

        return reduce(combined, operands)

    def rows(self, term: Term, outcomes: Sequence[str], total: str) -> tuple[dict[tuple[int, ...], int], int]:
        """The weight of each combination of the outcomes, one of which may be the `total`."""
        weights: Iterable[int]
        if isinstance(term, Script):
            names, states, out_of = self._played(term, outcomes)
            known, results, weights = [state[0] for state in states], [state[1] for state in states], states.values()
        else:
            odds = self.odds(term)
            names, known, results, weights, out_of = [], [], list(odds.weights), odds.weights.values(), odds.total
        results = [packed + self._middle for packed in results]

        def column(name: str) -> list[int]:
            if name in names:
                place = names.index(name)
                return [values[place] for values in known]
            if name == total:
                shift = _BITS * len(self.symbols)
                return [packed >> shift for packed in results]
            shift = self._shifts[name]
            return [(packed >> shift & _MASK) - _HALF for packed in results]

        columns = list(map(column, outcomes))
        pools.check_size(max(max(max(values), -min(values)) for values in columns))
        rows: dict[tuple[int, ...], int] = defaultdict(int)
        for row, weight in zip(zip(*columns, strict=True), weights, strict=True):
            rows[row] += weight
        return rows, out_of

    def _played(self, script: Script, wanted: Collection[str]) -> tuple[list[str], dict[State, int], int]:
        """Each way that the parts can go. A name is dropped once nothing will read it, so that its states merge."""
        names: list[str] = []
        states: dict[State, int] = {((), 0): 1}
        total, rolled = 1, set[str]()
        for place, (name, term) in enumerate(script.parts):
            later = {*wanted, *(read for _, part in script.parts[place + 1 :] for read in names_in(part))}
            reads = [read for read in names_in(term) if read in names or read in rolled]
            self.work.add(len(states) * (3 + 2 * len(reads)))
            keys = [
                tuple([values[names.index(read)] if read in names else self.count(counts, read) for read in reads])
                for values, counts in states
            ]
            rolls = self._each(term, reads, set(keys))
            common = lcm(*{odds.total for odds in rolls.values()})
            self.work.add(sum(4 * len(rolls[key].weights) for key in keys), total.bit_length(), common.bit_length())
            kept = [at for at, old in enumerate(names) if old in later]
            fresh = [new for new in provided(name, term) if new in later]
            is_last = place == len(script.parts) - 1
            moves = {key: self._moves(odds, name, fresh, common, is_last=is_last) for key, odds in rolls.items()}
            following: dict[State, int] = defaultdict(int)
            for ((values, counts), weight), key in zip(states.items(), keys, strict=True):
                old = tuple([values[at] for at in kept])
                for new, added, share in moves[key]:
                    following[old + new, counts + added] += weight * share
                pools.check_results(len(following))
            names, states, total = [*(names[at] for at in kept), *fresh], following, total * common
            rolled.update(symbols_in(term))
        return names, states, total

    def _each(
        self, term: Term, reads: Sequence[str], keys: Collection[tuple[int, ...]]
    ) -> Mapping[tuple[int, ...], Odds]:
        """The odds of a part, for each set of values of the names that it reads."""
        is_plain, size = is_arithmetic(term), sum(1 for _ in walk(term))
        self.work.add(len(keys) * size * (2 if is_plain else _ROLL_WORK))
        rolls = {}
        for key in keys:
            values = {**self.roller.values, **dict(zip(reads, key, strict=True))}
            if is_plain:
                rolls[key] = Odds({value_of(term, values) * self.unit: 1}, 1)
            else:
                rolls[key] = Joint(self.roller.given(values), self.symbols).odds(term)
        return rolls

    def _moves(
        self, odds: Odds, name: str, fresh: Sequence[str], common: int, *, is_last: bool
    ) -> list[tuple[tuple[int, ...], int, int]]:
        """For each result of a part: the values of the `fresh` names, what it adds to the counts, and its weight."""
        moves, scale = [], common // odds.total
        for packed, weight in odds.weights.items():
            total, counts = self.split(packed)
            new = tuple([total if one == name else self.count(counts, one[len(name) + 1 :]) for one in fresh])
            moves.append((new, packed if is_last else counts, weight * scale))
        return moves
