"""Repeats a term back in plain words, spelling out the reading taken wherever dice rollers differ."""

from collections.abc import Mapping

from blastodds.kernels.dice.notation.terms import COMPARISONS, EXPLOSIONS, KEEPS, Dice, Group, Operation, Suffix, Term
from blastodds.kernels.errors import listed

_PHRASES = {
    "+": "{} plus {}",
    "-": "{} minus {}",
    "*": "{} times {}",
    "//": "{} divided by {}, rounded down",
    "ceil": "{} divided by {}, rounded up",
    "%": "the remainder when {} is divided by {}",
    "repeat": "the sum of {} separate goes of {}",
    "negative": "minus {}",
    "abs": "{}, ignoring any minus sign",
    "<": "{} is less than {}",
    "<=": "{} is at most {}",
    ">": "{} is more than {}",
    ">=": "{} is at least {}",
    "==": "{} is exactly {}",
    "!=": "{} is not {}",
}
_FACES = {
    "<": "less than {0} (not {0} itself)",
    "<=": "{0} or less",
    ">": "more than {0} (not {0} itself)",
    ">=": "{0} or more",
    "==": "{0}",
    "!=": "anything but {0}",
}
_SUFFIXES = {
    "kh": "keeping the highest {}",
    "kl": "keeping the lowest {}",
    "dh": "dropping the highest {}",
    "dl": "dropping the lowest {}",
    "min": "counting any die below {0} as {0}",
    "max": "counting any die above {0} as {0}",
    "ro": "rerolling once any die that shows {}",
    "rr": "rerolling any die for as long as it shows {}",
    "cs": "counting the dice that show {}",
    "df": "taking one off for each that shows {}",
    "x": "rolling an extra die, without limit, for each that shows {}",
    "xo": "rolling one extra die, which cannot explode, for each that shows {}",
    "!": "rolling an extra die, without limit, for each that shows {}",
    "!!": "rolling again and adding to the same die whenever it shows {}",
}


def words(term: Term, values: Mapping[str, int]) -> str:
    if isinstance(term, int):
        return str(term)
    if isinstance(term, str):
        return f"{term} ({values[term]})" if term in values else term
    if isinstance(term, Group):
        return _group(term, values)
    return _dice(term, values) if isinstance(term, Dice) else _operation(term, values)


def _part(term: Term, values: Mapping[str, int], loose: tuple[str, ...] = ()) -> str:
    """A term inside another, in brackets unless it is simple or one of the `loose` operations."""
    text = words(term, values)
    if isinstance(term, Operation) and term.verb in COMPARISONS:
        return f"(1 if {text.removeprefix('whether ')}, otherwise 0)"
    if isinstance(term, Operation):
        return text if term.verb in loose else f"({text})"
    is_long = isinstance(term, Group) or (isinstance(term, Dice) and (term.suffixes or term.kind != "plain"))
    return f"({text})" if is_long else text


def _operation(operation: Operation, values: Mapping[str, int]) -> str:
    verb, terms = operation.verb, operation.terms
    if verb in ("min", "max"):
        return f"the {'lowest' if verb == 'min' else 'highest'} of {listed([_part(term, values) for term in terms])}"
    if verb in COMPARISONS:
        return "whether " + _PHRASES[verb].format(*[_part(term, values, ("+", "-", "*")) for term in terms])
    first = _part(terms[0], values, ("+", "-") if verb in ("+", "-") else ())
    return _PHRASES[verb].format(first, *[_part(term, values) for term in terms[1:]])


def _group(group: Group, values: Mapping[str, int]) -> str:
    members = [_part(member, values) for member in group.members]
    if group.of_dice:
        lead = f"the dice of {listed(member.replace('the total of ', '') for member in members)} together"
    else:
        lead = listed(members)
    suffixes = [_phrase(suffix.verb, suffix, values) for suffix in group.suffixes]
    if not group.of_dice:
        suffixes = [text.replace("the dice that", "the totals that") for text in suffixes]
    return ", ".join([lead, *suffixes])


def _dice(dice: Dice, values: Mapping[str, int]) -> str:
    one, noun, detail = dice.count == 1, "die" if dice.count == 1 else "dice", ""
    sides = dice.runs[0][1]
    if dice.kind == "digits":
        places = "tens and units" if len(dice.runs) == 6 else "hundreds, tens and units"
        noun, detail = f"D{dice.runs[-1][1]}", f" (D6s read as {places})"
    elif dice.kind == "fudge":
        noun, detail = f"Fudge {noun}", " (-1, 0 or 1)"
    elif dice.kind == "custom":
        runs = [" to ".join(_part(end, values) for end in dict.fromkeys(run)) for run in dice.runs]
        detail = f" numbered {listed(runs)}"
    elif isinstance(sides, int) and sides not in (66, 666):
        noun, detail = f"D{sides}", " (1 to 100)" if sides == 100 else ""
    else:
        detail = f" with {_part(sides, values)} sides"
    count = "one" if one else _part(dice.count, values)
    if isinstance(dice.count, Dice):
        count = f"({words(dice.count, values)})"
    gap = "" if isinstance(dice.count, int) and not one and noun[0] == "D" else " "
    lead = "" if one or dice.has("cs") else "the total of "
    return ", ".join([f"{lead}{count}{gap}{noun}{detail}", *(_suffix(each, dice, values) for each in dice.suffixes)])


def _suffix(suffix: Suffix, dice: Dice, values: Mapping[str, int]) -> str:
    verb = "!!" if suffix.verb == "!" and dice.has(*KEEPS) and not dice.keeps_first else suffix.verb
    text = _phrase(verb, suffix, values)
    if verb in EXPLOSIONS and dice.keeps_first:
        text = f"and then {text}"
    if verb in EXPLOSIONS and dice.has("ro", "rr", "min", "max"):
        return f"{text} (the extra rolls follow the same rules)"
    return text


def _phrase(verb: str, suffix: Suffix, values: Mapping[str, int]) -> str:
    amount = "its highest face" if suffix.amount is None else _part(suffix.amount, values)
    return _SUFFIXES[verb].format(_FACES[suffix.sign].format(amount))
