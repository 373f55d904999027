"""What the suffixes do to a pool of dice of one kind: how they are rerolled, explode and are kept."""

from collections import defaultdict
from functools import cached_property, partial
from typing import TYPE_CHECKING

from blastodds.kernels import limits
from blastodds.kernels.dice.notation import pools
from blastodds.kernels.dice.notation.pools import NOTHING, RARE, Odds, Score, Test
from blastodds.kernels.dice.notation.terms import EXPLOSIONS, KEEPS, REROLLS, Dice, Suffix
from blastodds.kernels.errors import RuleError

if TYPE_CHECKING:
    from blastodds.kernels.dice.notation.odds import Roller


class Pool:
    """Any number of the dice, up to `most`.

    `thrown` is one of them as it falls, and `die` is the same once it has been rerolled and held to its min and max.
    """

    def __init__(self, dice: Dice, roller: "Roller", most: int = 1) -> None:
        self.dice, self.roller, self.work, self.most = dice, roller, roller.work, most
        self.thrown = self._as_thrown()
        self.is_rerolled = self._sets_off(REROLLS)
        self.die = self._rerolled() if dice.has(*REROLLS) else self.thrown
        for suffix in dice.suffixes:
            if suffix.verb in ("min", "max"):
                hold = max if suffix.verb == "min" else min
                self.die = pools.changed(self.die, partial(hold, roller.number(suffix.amount)), self.work)
        self.explodes = self._sets_off(EXPLOSIONS)

    def _as_thrown(self) -> Odds:
        faces = [(face, many) for first, last, many in self.roller.runs(self.dice) for face in range(first, last + 1)]
        return pools.tally(faces, sum(many for _, many in faces))

    def _test(self, suffix: Suffix) -> Test:
        return max(self.die.weights).__eq__ if suffix.amount is None else self.roller.test(suffix)

    def _sets_off(self, verbs: tuple[str, ...]) -> Test:
        tests = [self._test(suffix) for suffix in self.dice.suffixes if suffix.verb in verbs]
        return lambda face: any(test(face) for test in tests)

    @cached_property
    def score(self) -> Score:
        return self.roller.score(self.dice)

    def _ranks(self, count: int) -> range:
        return self.roller.ranks(self.dice, count, must_fit=isinstance(self.dice.count, int))

    def _rerolled(self) -> Odds:
        (going, staying), (faces, sides) = pools.split(self.thrown, self.is_rerolled), self.thrown
        if self.dice.has("ro"):
            pairs = ((face, staying.weights.get(face, 0) * sides + going.total * many) for face, many in faces.items())
            return pools.tally(pairs, sides**2)
        if not staying.total:
            raise RuleError("every face is rerolled, so the roll never ends. Write ro to reroll only once.")
        return staying

    def rolled(self, count: int) -> Odds:
        if self.dice.keeps_first:
            return self._kept_then_exploded(count)
        if self.dice.has("x", "xo") and self.dice.has(*KEEPS):
            return self._exploded_then_kept(count)
        (die, score), ranks = self.exploded, self._ranks(count)
        if 0 < len(ranks) < count:
            return pools.kept([(die, count)], ranks, score, self.work)
        return pools.summed(pools.changed(die, score, self.work), len(ranks), self.work)

    @cached_property
    def exploded(self) -> tuple[Odds, Score]:
        """One of the dice with any extra dice that it earns, and what each of its results adds to the total."""
        if not self.dice.has(*EXPLOSIONS):
            return self.die, self.score
        if self.dice.has("xo"):
            return self._exploded_once(), int
        if self.dice.has("!!", *KEEPS):  # the extra dice add to the die that earned them
            return self._chain(int, self.most), self.score
        return self._chain(self.score, self.most), int

    def _split(self) -> tuple[Odds, Odds]:
        """The die if it explodes, and the die if it does not."""
        going, stopping = pools.split(self.die, self.explodes)
        if not going.total:
            raise RuleError("no face explodes. To compare the total, put a space before the sign.")
        return going, stopping

    def _chain(self, score: Score, count: int) -> Odds:
        """The score of a die and the extra dice that it earns, followed far enough for a roll of `count` such dice."""
        work = self.work
        go, stop = (Odds(pools.changed(part, score, work).weights, self.die.total) for part in self._split())
        if not stop.weights:
            raise RuleError("every face explodes, so the roll never ends.")
        chains: list[Odds] = []
        unfinished = NOTHING
        while sum(unfinished.weights.values()) * RARE * max(count, 1) >= unfinished.total:
            if len(chains) == limits.EXPLOSIONS:
                raise RuleError(f"a die may explode more than {limits.EXPLOSIONS:,} times. Explode on fewer faces.")
            chains.append(pools.combined(unfinished, stop, int.__add__, work))
            unfinished = pools.combined(unfinished, go, int.__add__, work)
        total = unfinished.total
        work.add(sum(len(chain.weights) for chain in chains), total.bit_length(), total.bit_length())
        return pools.merged([(total // chain.total, chain) for chain in chains], total)

    def _exploded_once(self) -> Odds:
        """The score of a die and the one extra die that it may earn."""
        go, stop, extra = (pools.changed(part, self.score, self.work) for part in (*self._split(), self.die))
        return pools.merged(
            [(1, pools.combined(go, extra, int.__add__, self.work)), (extra.total, stop)], extra.total**2
        )

    @cached_property
    def _extra(self) -> Odds:
        """The score that a kept die earns by exploding."""
        is_once = self.dice.has("xo")
        return pools.changed(self.die, self.score, self.work) if is_once else self._chain(self.score, self.most)

    def _kept_then_exploded(self, count: int) -> Odds:
        extra, ranks = self._extra, self._ranks(count)
        # One number holds both the score and how many dice explode, as its two digits in this base.
        base = len(ranks) + 1
        both = pools.kept([(self.die, count)], ranks, lambda x: self.score(x) * base + self.explodes(x), self.work)
        by_explosions: dict[int, Odds] = defaultdict(lambda: Odds({}, both.total))
        for number, weight in both.weights.items():
            by_explosions[number % base].weights[number // base] = weight
        # Horner's rule, with `extra` as the variable.
        odds = by_explosions[most := max(by_explosions)]
        for explosions in reversed(range(most)):
            odds = pools.combined(odds, extra, int.__add__, self.work)
            odds = pools.merged([(1, odds), (odds.total // both.total, by_explosions[explosions])], odds.total)
        return odds

    def _exploded_then_kept(self, count: int) -> Odds:
        """Each extra die is a die of its own, so the pool depends on how many dice explode."""
        die, work, (go, stop), is_once = self.die, self.work, self._split(), self.dice.has("xo")

        def roll(some: int) -> Odds:
            # Without limit, each chain ends in one die that does not explode, so there are `count` of those.
            others = [(stop, count - some), (die, some)] if is_once else [(stop, count)]
            ranks = self.roller.ranks(self.dice, count + some, must_fit=False)
            return pools.kept([(go, some), *others], ranks, self.score, work)

        of_one = pools.changed(die, self.explodes, work) if is_once else self._chain(self.explodes, count)
        return pools.mixed(pools.summed(of_one, count, work), roll, work)
