"""Works out the exact odds of a term."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial, reduce
from threading import Lock

from cachetools import LRUCache

from blastodds.kernels import limits
from blastodds.kernels.dice.notation import mixed_pools, pools
from blastodds.kernels.dice.notation.arithmetic import BY_ZERO, DIVISIONS, OF_ONE, OF_TWO
from blastodds.kernels.dice.notation.joint import Joint
from blastodds.kernels.dice.notation.pools import Odds, Work
from blastodds.kernels.dice.notation.terms import (
    EXPLOSIONS,
    KEEPS,
    Dice,
    Group,
    Operation,
    Script,
    Suffix,
    Term,
    names_in,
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
        elif isinstance(term, Script) or term.kind == "cards" or term.symbols:
            odds = Joint.following(self, term).totals(term)
        else:
            odds = self._dice(term)
        if len(odds.weights) > limits.TOTALS:
            raise RuleError(f"it has more than {limits.TOTALS:,} different totals. Use fewer dice or sides.")
        pools.check_size(max(map(abs, odds.weights)))
        with _lock, suppress(ValueError):  # which says that it is too large to keep
            _remembered[key] = odds, self.work.done - before
        return odds

    def runs(self, dice: Dice) -> list[tuple[int, int, int]]:
        """The first and last of each run of faces, and how many there are of each face."""
        copies = [self._number(face.copies) for face in dice.faces] or [1] * len(dice.runs)
        runs = [(self._number(run[0]), self._number(run[1]), many) for run, many in zip(dice.runs, copies, strict=True)]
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

    def die(self, dice: Dice) -> Odds:
        """One of the dice, before any suffix."""
        faces = [(face, copies) for first, last, copies in self.runs(dice) for face in range(first, last + 1)]
        return pools.tally(faces, sum(copies for _, copies in faces))

    def _number(self, term: Term | None) -> int:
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
        most = max(counts.weights)
        if dice.keeps_first:
            roll = self._kept_then_exploded(dice, max(most, 1))
        elif dice.has("x", "xo") and dice.has(*KEEPS):
            roll = self._exploded_then_kept(dice)
        else:
            roll = self._pool(dice, max(most, 1))
        return roll(most) if counts.total == 1 else pools.mixed(counts, roll, self.work)

    def _pool(self, dice: Dice, most: int) -> Callable[[int], Odds]:
        """The roll for any number of dice, where each die is settled before any is dropped."""
        die, score = self._scored_die(dice, most)

        def roll(count: int) -> Odds:
            ranks = self.ranks(dice, count, must_fit=isinstance(dice.count, int))
            if 0 < len(ranks) < count:
                return pools.kept(die, count, ranks, score, self.work)
            return pools.summed(pools.changed(die, score, self.work), len(ranks), self.work)

        return roll

    def _kept_then_exploded(self, dice: Dice, most: int) -> Callable[[int], Odds]:
        die, score = self._rerolled_die(dice), self.score(dice)
        again = self._explodes(dice, die)
        if dice.has("xo"):
            extra = pools.changed(die, score, self.work)
        else:
            extra = pools.exploded(die, again, score, most, self.work)

        def roll(count: int) -> Odds:
            ranks = self.ranks(dice, count, must_fit=isinstance(dice.count, int))
            return mixed_pools.kept_then_exploded(die, count, ranks, score, again, extra, self.work)

        return roll

    def _exploded_then_kept(self, dice: Dice) -> Callable[[int], Odds]:
        die, score = self._rerolled_die(dice), self.score(dice)
        again, ranks = self._explodes(dice, die), partial(self.ranks, dice, must_fit=False)
        roll = mixed_pools.exploded_once_then_kept if dice.has("xo") else mixed_pools.exploded_then_kept
        return lambda count: roll(die, count, ranks, score, again, self.work)

    def _group(self, group: Group) -> Odds:
        kinds: list[tuple[Odds, int]] = []
        for member, copies in Counter(group.members).items():
            if group.of_dice and isinstance(member, Dice):
                (count,) = self._counts(member).weights
                kinds.append((self._scored_die(member, limits.POOL_DICE)[0], count * copies))
            else:
                kinds.append((self.odds(member), copies))
        count = sum(count for _, count in kinds)
        is_fixed = not any(isinstance(member, Dice) and names_in(member.count) for member in group.members)
        return mixed_pools.kept(kinds, self.ranks(group, count, must_fit=is_fixed), self.score(group), self.work)

    def _rerolled_die(self, dice: Dice) -> Odds:
        """One of the dice, once it has been rerolled and held to its min and max."""
        die = self.die(dice)
        if tests := [self.test(suffix) for suffix in dice.suffixes if suffix.verb in ("ro", "rr")]:
            die = pools.rerolled(die, lambda face: any(test(face) for test in tests), once=dice.has("ro"))
        for suffix in dice.suffixes:
            if suffix.verb in ("min", "max"):
                hold = max if suffix.verb == "min" else min
                die = pools.changed(die, partial(hold, self._number(suffix.amount)), self.work)
        return die

    def _scored_die(self, dice: Dice, count: int) -> tuple[Odds, Callable[[int], int]]:
        """One of the dice once it has exploded too, and what each of its results adds to the total."""
        die, score = self._rerolled_die(dice), self.score(dice)
        if not dice.has(*EXPLOSIONS):
            return die, score
        again = self._explodes(dice, die)
        if dice.has("xo"):
            return pools.exploded_once(die, again, score, self.work), int
        if dice.has("!") and not dice.has(*KEEPS):
            return pools.exploded(die, again, score, count, self.work), int
        return pools.exploded(die, again, int, count, self.work), score

    def _explodes(self, dice: Dice, die: Odds) -> Callable[[int], bool]:
        suffix = next(suffix for suffix in dice.suffixes if suffix.verb in EXPLOSIONS)
        return max(die.weights).__eq__ if suffix.amount is None else self.test(suffix)

    def score(self, rolled: Dice | Group) -> Callable[[int], int]:
        """What a result adds to the total: itself; or 1 for a success, -1 for a failure and otherwise 0."""
        tests = {suffix.verb: self.test(suffix) for suffix in rolled.suffixes if suffix.verb in ("cs", "df")}
        if not tests:
            return int
        return lambda face: -1 if "df" in tests and tests["df"](face) else int(tests["cs"](face))

    def test(self, suffix: Suffix) -> Callable[[int], bool]:
        compare, amount = OF_TWO[suffix.sign], self._number(suffix.amount)
        return lambda face: bool(compare(face, amount))

    def ranks(self, dice: Dice | Group, count: int, *, must_fit: bool) -> range:
        """Which dice are kept, counting from the lowest. A named or rolled count may fall short of the suffix."""
        ranks = range(count)
        for suffix in dice.suffixes:
            if suffix.verb in KEEPS:
                amount = self._number(suffix.amount)
                if amount < 0 or (must_fit and amount > len(ranks)):
                    action = "keep" if suffix.verb[0] == "k" else "drop"
                    raise RuleError(f"it cannot {action} {amount} of {len(ranks)} dice. Choose 0 to {len(ranks)}.")
                rest = max(0, len(ranks) - amount)
                ranks = {"kh": ranks[rest:], "kl": ranks[:amount], "dh": ranks[:rest], "dl": ranks[amount:]}[
                    suffix.verb
                ]
        return ranks
