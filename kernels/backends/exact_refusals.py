"""Saying why a rule has no exact answer within reach, and what would give it one."""

from collections.abc import Mapping

from blastodds.kernels import limits
from blastodds.kernels.errors import NotExact, listed
from blastodds.kernels.model.plan_nodes import Call
from blastodds.kernels.model.state import Slot

_TOO_MANY = "This rule has too many branches for an exact answer."
_SIMULATE = 'method="simulate"'
_NAMED = 3  # fields


class OutOfWork(NotExact):
    """The work allowed is spent. Whoever knows the states at that point gives a fuller reason."""

    def __str__(self) -> str:
        return f"{_TOO_MANY} Use {_SIMULATE}."


def too_many_paths(call: Call, ways: int | None) -> NotExact:
    count = f"over {_round(ways)}" if ways else "too many"
    return NotExact(
        f"{_TOO_MANY} In {call.what} the dice can fall in {count} ways. Where their order does not matter, roll them "
        "together with dice.successes, dice.roll or dice.pool, and look at only the part of a pool that you need. "
        "Or give each roll a step of its own, with bo.each, or for a `while` loop bo.repeat(…, until=…). "
        f"Otherwise use {_SIMULATE}."
    )


def too_many_states(slots: Mapping[str, Slot], values: Mapping[str, int], *, past_limit: bool) -> NotExact:
    """`values` is how many different ones each field was seen to have."""
    lead = f"An exact answer needs over {limits.EXACT_STATES:,} states." if past_limit else _TOO_MANY
    varied = [name for name in values if values[name] > 2 and not name.startswith("_")]
    worst = sorted(varied, key=lambda name: -values[name])[:_NAMED]
    if not worst:
        return NotExact(f"{lead} Try fewer dice, figures or turns, or use {_SIMULATE}.")
    advice = ["use fewer dice, figures or turns"]
    if any(slots[name].per for name in worst):
        advice.insert(0, "keep a count in place of a value for each row")
    if any(slots[name].is_outcome for name in worst):
        advice.insert(0, "make any outcome that you do not need scratch()")
    fields = listed(f'"{name}"' for name in worst)
    return NotExact(
        f"{lead} It has to follow every value of {fields}. You could {listed(advice, 'or')}. Otherwise use {_SIMULATE}."
    )


def _round(count: int) -> str:
    """Rounded down to one digit."""
    if count >= 10**15:
        return "1,000 trillion"
    unit = 10 ** (len(str(count)) - 1)
    for size, word in (10**12, "trillion"), (10**9, "billion"), (10**6, "million"):
        if count >= size:
            return f"{count // unit * unit // size} {word}"
    return f"{count // unit * unit:,}"
