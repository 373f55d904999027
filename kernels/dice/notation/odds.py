"""Works out the exact odds of a term."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import partial, reduce
from threading import Lock

from cachetools import LRUCache

from blastodds.kernels import limits
from blastodds.kernels.dice.notation import pools
from blastodds.kernels.dice.notation.arithmetic import BY_ZERO, DIVISIONS, OF_ONE, OF_TWO
from blastodds.kernels.dice.notation.joint import Joint
from blastodds.kernels.dice.notation.pools import Odds, Score, Test, Work
from blastodds.kernels.dice.notation.suffixes import Pool
from blastodds.kernels.dice.notation.terms import (
    KEEPS,
    Dice,
    Group,
    Operation,
    Script,
    Suffix,
    Term,
    names_in,
    symbols_read,
)
from blastodds.kernels.errors import RuleError

_REMEMBERED_BITS = 500_000_000


def _bits(known: tuple[Odds, int]) -> int:
    return (len(known[0].weights) + 8) * (known[0].total.bit_length() + 600)


# Sub-rolls by term and the numbers in it, each with the work that it took. Using one counts that work again, so
# that whether a roll is refused never depends on what was asked before.
_remembered = LRUCache[tuple[Term, tuple[int, ...]], tuple[Odds, int]](_REMEMBERED_BITS, _bits)
_lock = Lock()


class Roller:
    """Works out terms for one set of named numbers, within one allowance of work."""

    def __init__(self, values: Mapping[str, int], work: Work | None = None) -> None:
        self.values = values
        self.work = work or Work()

    def given(self, values: Mapping[str, int]) -> "Roller":
        return Roller(values, self.work)

    def odds(self, term: Term) -> Odds:
        if isinstance(term, int | str):
            return Odds({term if isinstance(term, int) else self.values[term]: 1}, 1)
        key = term, tuple(self.values[name] for name in names_in(term))
        with _lock:
            known = _remembered.get(key)
        if known:
            self.work.add(known[1])
            return known[0]
        before = self.work.done
        if isinstance(term, Operation):
            odds = self._operation(term)
        elif isinstance(term, Group):
            odds = self._group(term)
        elif isinstance(term, Script) or not term.is_only_numbers:
            odds = Joint(self, symbols_read(term)).totals(term)
        else:
            odds = self._dice(term)
        if len(odds.weights) > limits.TOTALS:
            raise RuleError(f"it has more than {limits.TOTALS:,} different totals. Use fewer dice or sides.")
        pools.check_size(max(map(abs, odds.weights)))
        odds = Odds(dict(sorted(odds.weights.items())), odds.total)
        with _lock, suppress(ValueError):  # which says that it is too large to keep
            _remembered[key] = odds, self.work.done - before
        return odds

    def runs(self, dice: Dice) -> list[tuple[int, int, int]]:
        """The first and last of each run of faces, and how many there are of each face."""
        copies = [self.number(face.copies) for face in dice.faces] or [1] * len(dice.runs)
        runs = [(self.number(run[0]), self.number(run[1]), many) for run, many in zip(dice.runs, copies, strict=True)]
        for first, last, many in runs:
            if last < first and dice.kind == "plain":
                raise RuleError(f"a d{last} has no sides. A die needs at least one.")
            if last < first:
                raise RuleError(f"the faces {first}..{last} run backwards. Write {last}..{first}.")
            if many < 0:
                raise RuleError(f"it has {many} of one face or card. Give it 0 or more.")
        sides = sum((last - first + 1) * many for first, last, many in runs)
        if not sides and dice.kind != "cards":
            raise RuleError("a die has no faces. It needs at least one.")
        if (most := max(sides, sum(last - first + 1 for first, last, _ in runs))) > limits.POOL_SIDES:
            raise RuleError(f"a die has {most:,} sides, and the limit is {limits.POOL_SIDES:,}.")
        self.work.add(4 * most)
        return runs

    def number(self, term: Term | None) -> int:
        assert term is not None
        (value,) = self.odds(term).weights
        return value

    def _operation(self, operation: Operation) -> Odds:
        verb, parts = operation.verb, operation.terms
        if verb == "if":  # a branch that is never taken is never worked out
            passed = pools.changed(self.odds(parts[0]), bool, self.work)
            return pools.mixed(passed, lambda yes: self.odds(parts[1 if yes else 2]), self.work)
        terms = list(map(self.odds, parts))
        if verb == "repeat":
            return pools.mixed(terms[0], lambda count: pools.summed(terms[1], pools.goes(count), self.work), self.work)
        if verb in OF_ONE:
            return pools.changed(terms[0], OF_ONE[verb], self.work)
        if verb in DIVISIONS and 0 in terms[1].weights:
            raise RuleError(BY_ZERO)
        return reduce(partial(pools.combined, combine=OF_TWO[verb], work=self.work), terms)

    def _counts(self, dice: Dice) -> Odds:
        counts = self.odds(dice.count)
        pools.check_count(min(counts.weights))
        pools.check_count(max(counts.weights))
        return counts

    def _dice(self, dice: Dice) -> Odds:
        counts = self._counts(dice)
        pool = Pool(dice, self, max(counts.weights))
        return pool.rolled(pool.most) if counts.total == 1 else pools.mixed(counts, pool.rolled, self.work)

    def _group(self, group: Group) -> Odds:
        kinds: list[tuple[Odds, int]] = []
        for member, copies in Counter(group.members).items():
            if group.of_dice and isinstance(member, Dice):
                (count,) = self._counts(member).weights
                kinds.append((Pool(member, self, limits.POOL_DICE).exploded[0], count * copies))
            else:
                kinds.append((self.odds(member), copies))
        count = sum(count for _, count in kinds)
        is_fixed = not any(isinstance(member, Dice) and names_in(member.count) for member in group.members)
        return pools.kept(kinds, self.ranks(group, count, must_fit=is_fixed), self.score(group), self.work)

    def score(self, rolled: Dice | Group) -> Score:
        """What a result adds to the total: itself; or 1 for a success, -1 for a failure and otherwise 0."""
        tests = {suffix.verb: self.test(suffix) for suffix in rolled.suffixes if suffix.verb in ("cs", "df")}
        if not tests:
            return int
        return lambda face: -1 if "df" in tests and tests["df"](face) else int(tests["cs"](face))

    def test(self, suffix: Suffix) -> Test:
        compare, amount = OF_TWO[suffix.sign], self.number(suffix.amount)
        return lambda face: bool(compare(face, amount))

    def ranks(self, dice: Dice | Group, count: int, *, must_fit: bool) -> range:
        """Which dice are kept, counting from the lowest. A named or rolled count may fall short of the suffix."""
        ranks = range(count)
        for suffix in dice.suffixes:
            if suffix.verb in KEEPS:
                amount = self.number(suffix.amount)
                if amount < 0 or (must_fit and amount > len(ranks)):
                    action = "keep" if suffix.verb[0] == "k" else "drop"
                    raise RuleError(f"it cannot {action} {amount} of {len(ranks)} dice. Choose 0 to {len(ranks)}.")
                rest = max(0, len(ranks) - amount)
                staying = {"kh": ranks[rest:], "kl": ranks[:amount], "dh": ranks[:rest], "dl": ranks[amount:]}
                ranks = staying[suffix.verb]
        return ranks
