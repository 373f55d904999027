"""How many dice a roll takes at the table, on average: with its rerolls and extra dice, less any that it can skip."""

from dataclasses import replace

from blastodds.kernels.dice.notation import pools, terms
from blastodds.kernels.dice.notation.joint import Joint
from blastodds.kernels.dice.notation.odds import Roller
from blastodds.kernels.dice.notation.suffixes import Pool
from blastodds.kernels.dice.notation.symbol_pools import SymbolPool
from blastodds.kernels.dice.notation.terms import EXPLOSIONS, REROLLS, Dice, Operation, Parts, Script, Suffix, Term

# How many dice are read as one.
_SEVERAL: dict[tuple[str, Term], int] = {("plain", 100): 2, ("plain", 1000): 3, ("digits", 66): 2, ("digits", 666): 3}


def dice_thrown(term: Term, roller: Roller, before: Parts = (), times: Term = 1) -> float:
    """The term is rolled so many `times`, which may depend on the named parts `before` it. A card counts as a die."""
    if not terms.is_rolled(term):
        return 0
    if isinstance(term, Script):
        each = enumerate(term.parts)
        return sum(dice_thrown(part, roller, before + term.parts[:k], times) for k, (_, part) in each)
    if name := _rolled_setting(term, roller):  # so each of its results is taken in turn
        results = roller.odds(Script((*before, ("", name)))).weights
        cases = [(roller.given({**roller.values, name: one}), Operation("==", (name, one))) for one in results]
        return sum(dice_thrown(term, given, before, _product(times, holds)) for given, holds in cases)
    parts = terms.parts_of(term)
    goes: list[Term] = [1] * len(parts)
    if isinstance(term, Operation):
        yes, no = (Operation(sign, (parts[0], 0)) for sign in ("!=", "=="))
        lazy: dict[str, list[Term]] = {"if": [1, yes, no], "and": [1, yes], "or": [1, no], "repeat": [1, parts[0]]}
        goes = lazy.get(term.verb, goes)
    inner = sum(dice_thrown(part, roller, before, _product(times, go)) for part, go in zip(parts, goes, strict=True))
    if not isinstance(term, Dice):
        return inner

    def mean(count: Term) -> float:
        count = _product(times, count)
        weights, total = roller.odds(Script((*before, ("", count))) if before else count)
        return sum(value * weight for value, weight in weights.items()) / total

    dice = mean(term.count)
    if term.has(*REROLLS, *EXPLOSIONS):
        pool = Pool(term, roller) if term.is_only_numbers else SymbolPool(term, Joint(roller, ()))
        rerolled, again = _chance(pool.thrown, pool.is_rerolled), _chance(pool.die, pool.explodes)
        explosions = mean(_kept_that_explode(pool)) if term.keeps_first else dice * again
        dice += explosions if term.has("xo") else explosions / (1 - again)
        dice *= 1 / (1 - rerolled) if term.has("rr") else 1 + rerolled
    return inner + dice * _SEVERAL.get((term.kind, term.top), 1)


def _rolled_setting(term: Term, roller: Roller) -> str:
    """Of dice that may be thrown again, any earlier roll that their faces or suffixes read."""
    is_again = isinstance(term, Dice) and term.has(*REROLLS, *EXPLOSIONS)
    names = [name for setting in terms.parts_of(term)[1:] for name in terms.names_in(setting)] if is_again else []
    return next((name for name in names if name not in roller.values), "")


def _product(one: Term, other: Term) -> Term:
    return other if one == 1 else one if other == 1 else Operation("*", (one, other))


def _chance(die: pools.Odds, test: pools.Test) -> float:
    return pools.split(die, test)[0].total / (die.total or 1)


def _kept_that_explode(pool: Pool) -> Dice:
    """The same dice, with a count in place of the explosion and of what follows it."""
    suffixes = pool.dice.suffixes
    place, explosion = next((place, one) for place, one in enumerate(suffixes) if one.verb in EXPLOSIONS)
    count = Suffix("cs", max(pool.die.weights) if explosion.amount is None else explosion.amount, explosion.sign)
    return replace(pool.dice, suffixes=(*suffixes[:place], count))
