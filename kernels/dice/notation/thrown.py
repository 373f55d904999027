"""How many dice a roll takes at the table, on average: with its rerolls and extra dice, less any that it can skip."""

from dataclasses import replace

from blastodds.kernels.dice.notation.odds import Roller
from blastodds.kernels.dice.notation.terms import (
    EXPLOSIONS,
    Dice,
    Operation,
    Script,
    Suffix,
    Term,
    is_rolled,
    parts_of,
)

Parts = tuple[tuple[str, Term], ...]
_REROLLS = ("ro", "rr")
_SEVERAL = {("plain", 100): 2, ("plain", 1000): 3, ("digits", 66): 2, ("digits", 666): 3}  # dice that are read as one


def dice_thrown(term: Term, roller: Roller, before: Parts = (), times: Term = 1) -> float:
    """The term is rolled so many `times`, which may depend on the named parts `before` it. A card counts as a die."""
    if not is_rolled(term):
        return 0
    if isinstance(term, Script):
        each = enumerate(term.parts)
        return sum(dice_thrown(part, roller, before + term.parts[:k], times) for k, (_, part) in each)
    parts = parts_of(term)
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

    throws, again = _throws(term, roller), _explodes(term, roller)
    explosions = mean(term.count) * again
    if term.keeps_first:  # only the dice that are kept can explode
        *keeps, explosion = term.suffixes[: 1 + max(k for k, one in enumerate(term.suffixes) if one.verb in EXPLOSIONS)]
        explosions = mean(replace(term, suffixes=(*keeps, _counting(explosion, term, roller))))
    extra = explosions if term.has("xo") or not again else explosions / (1 - again)
    size = _SEVERAL.get((term.kind, term.runs[-1][1]), 1)  # type: ignore[arg-type]
    return inner + (mean(term.count) + extra) * throws * size


def _product(one: Term, other: Term) -> Term:
    return other if one == 1 else one if other == 1 else Operation("*", (one, other))


def _counting(suffix: Suffix, dice: Dice, roller: Roller) -> Suffix:
    """What counts the dice that set off this explosion."""
    return Suffix("cs", max(roller.die(dice).weights) if suffix.amount is None else suffix.amount, suffix.sign)


def _faces(dice: Dice, roller: Roller, verbs: tuple[str, ...]) -> list[tuple[float, bool]]:
    """The chance of each face, and whether it sets off a suffix with one of these verbs."""
    runs = roller.runs(dice)
    sides, top = sum((last - first + 1) * copies for first, last, copies in runs), max(run[1] for run in runs)

    def sets_off(suffix: Suffix, place: int, number: int) -> bool:
        if suffix.symbols:
            return any(symbol in suffix.symbols for symbol, _ in dice.faces[place].symbols) != (suffix.sign == "!=")
        return number == top if suffix.amount is None else roller.test(suffix)(number)

    return [
        (copies / sides, any(sets_off(suffix, place, number) for suffix in dice.suffixes if suffix.verb in verbs))
        for place, (first, last, copies) in enumerate(runs)
        for number in range(first, last + 1)
    ]


def _rerolled(dice: Dice, roller: Roller) -> float:
    return sum(chance for chance, is_off in _faces(dice, roller, _REROLLS) if is_off) if dice.has(*_REROLLS) else 0


def _throws(dice: Dice, roller: Roller) -> float:
    """To settle one die."""
    return 1 / (1 - _rerolled(dice, roller)) if dice.has("rr") else 1 + _rerolled(dice, roller)


def _explodes(dice: Dice, roller: Roller) -> float:
    """The chance that a die does, once it is settled."""
    if not dice.has(*EXPLOSIONS):
        return 0
    both = zip(_faces(dice, roller, EXPLOSIONS), _faces(dice, roller, _REROLLS), strict=True)
    exploding = [(chance, is_rerolled) for (chance, explodes), (_, is_rerolled) in both if explodes]
    at_once, rerolled = sum(chance for chance, is_rerolled in exploding if not is_rerolled), _rerolled(dice, roller)
    return at_once / (1 - rerolled) if dice.has("rr") else at_once + rerolled * sum(chance for chance, _ in exploding)
