"""A table that looks even, as its rows are equally wide, but is rolled on several dice, which favour the middle."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from blastodds.analysis.questions.check.probe import LOPSIDED, Finding, Probe
from blastodds.kernels.dice.rolls import Table
from blastodds.kernels.errors import listed

_POINTS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
_COMPASS = {*_POINTS, "n", "ne", "e", "se", "s", "sw", "w", "nw"}
_MANY = 6  # results in equal bands, which are taken to be meant as equally likely whatever they are
_TOO_OFTEN = 1.4  # times their even share, for the likeliest quarter of the results


def lopsided(probe: Probe) -> Iterator[Finding]:
    for name, number in probe.rule.numbers.items():
        table = number.parsed
        if isinstance(table, Table) and name not in probe.rule.unused and (sentence := _sentence(name, table)):
            yield Finding(LOPSIDED, name, sentence, {})


def _word(result: Any) -> str:
    return str(getattr(result, "word", result))


def _sentence(name: str, table: Table[Any]) -> str:
    if not table.roll:
        return ""
    widths = Counter(table[total] for total in table.roll.totals)
    narrowest, count = min(widths.values()), len(widths)
    are_directions = count >= 4 and all(_word(result).replace("_", "") in _COMPASS for result in widths)
    if max(widths.values()) > narrowest + 1 or not (are_directions or (count >= _MANY and narrowest > 1)):
        return ""
    weights, total = table.odds
    chances = sorted(((weight / total, result) for result, weight in weights), key=lambda pair: -pair[0])
    top = chances[: count // 4]
    share, rarest = sum(chance for chance, _ in top), chances[-1]
    is_flat = len({weight for _, weight in table.roll.odds[0]}) == 1
    if is_flat or share < _TOO_OFTEN * len(top) / count:
        return ""
    words = listed([_word(result).replace("_", " ") for _, result in top], "or")
    seldom = f"{100 * rarest[0]:.2g}%" if rarest[0] >= 0.0001 else "under 0.01%"
    cure = f"roll one D{count}" if count in (4, 6, 8, 10, 12, 20) else "roll one die"
    return (
        f"In {name}, the rows look even, but {table.roll} favours its middle totals: {share:.0%} of rolls "
        f"{'go' if are_directions else 'give'} {words}, and {seldom} {_word(rarest[1]).replace('_', ' ')}. "
        f"To make the {count} {'directions' if are_directions else 'results'} equally likely, {cure}."
    )
