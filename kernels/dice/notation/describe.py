"""Repeats a term back in plain words, spelling out the reading taken wherever dice rollers differ."""

from collections import Counter
from collections.abc import Mapping

from blastodds.kernels.dice.notation.terms import (
    COMPARISONS,
    EXPLOSIONS,
    KEEPS,
    LOGIC,
    Dice,
    Face,
    Group,
    Operation,
    Script,
    Suffix,
    Term,
    has_total,
    is_check,
)
from blastodds.kernels.errors import listed

Values = Mapping[str, int | str]  # of named numbers; text stands in place of the name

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


def words(term: Term, values: Values) -> str:
    if isinstance(term, int):
        return str(term)
    if isinstance(term, str):
        value = values.get(term, term)
        return value if isinstance(value, str) else f"{term} ({value})"
    if isinstance(term, Group):
        return _group(term, values)
    if isinstance(term, Script):
        *first, last = (f"{words(name, values)} is " * bool(name) + words(part, values) for name, part in term.parts)
        return "; ".join([*first, f"the result is {last}"])
    return _dice(term, values) if isinstance(term, Dice) else _operation(term, values)


def _part(term: Term, values: Values, loose: tuple[str, ...] = ()) -> str:
    """A term inside another, in brackets unless it is simple or one of the `loose` operations."""
    text = words(term, values)
    if isinstance(term, Operation) and term.verb in (*COMPARISONS, *LOGIC):
        return f"(1 if {text.removeprefix('whether ')}, otherwise 0)"
    if isinstance(term, Operation):
        return text if term.verb in loose else f"({text})"
    is_long = isinstance(term, Group | Script) or (isinstance(term, Dice) and (term.suffixes or term.kind != "plain"))
    return f"({text})" if is_long else text


def condition(term: Term, values: Values, within: str = "") -> str:
    if not (isinstance(term, Operation) and term.verb != "if" and is_check(term)):
        return f"{_part(term, values)} is not 0"
    text = words(term, values).removeprefix("whether ")
    is_bare = term.verb == "not" and isinstance(term.terms[0], str)
    return f"({text})" if within and term.verb in LOGIC and term.verb != within and not is_bare else text


def _operation(operation: Operation, values: Values) -> str:
    verb, terms = operation.verb, operation.terms
    if verb == "if":
        passed, failed = (
            _part(term, values, ("+", "-", "*", "if") if last else ("+", "-", "*"))
            for last, term in enumerate(terms[1:])
        )
        return f"{passed} if {condition(terms[0], values)}, and otherwise {failed}"
    if verb == "not" and isinstance(terms[0], str):
        return f"whether {words(terms[0], values)} is 0"
    if verb in LOGIC:
        sides = f" {verb} ".join(condition(term, values, verb) for term in terms)
        return f"whether {'it is not so that ' * (verb == 'not')}{sides}"
    if verb in ("min", "max"):
        return f"the {'lowest' if verb == 'min' else 'highest'} of {listed([_part(term, values) for term in terms])}"
    if verb in COMPARISONS:
        return "whether " + _PHRASES[verb].format(*[_part(term, values, ("+", "-", "*")) for term in terms])
    first = _part(terms[0], values, ("+", "-") if verb in ("+", "-") else ())
    return _PHRASES[verb].format(first, *[_part(term, values) for term in terms[1:]])


def _group(group: Group, values: Values) -> str:
    members = [_part(member, values) for member in group.members]
    if group.of_dice:
        lead = f"the dice of {listed(member.replace('the total of ', '') for member in members)} together"
    else:
        lead = listed(members)
    suffixes = [_phrase(suffix.verb, suffix, values) for suffix in group.suffixes]
    if not group.of_dice:
        suffixes = [text.replace("the dice that", "the totals that") for text in suffixes]
    return ", ".join([lead, *suffixes])


def _face(run: tuple[Term, Term], face: Face, values: Values) -> str:
    number = " to ".join(_part(end, values) for end in dict.fromkeys(run))
    symbols = [name if count == 1 else f"{count} {name}" for name, count in face.symbols]
    return " & ".join([number] * face.numbered + symbols)


def _listed(dice: Dice, values: Values) -> str:
    """Symbol dice or cards, with each kind of face once."""
    kinds = Counter[str]()
    for run, face in zip(dice.runs, dice.faces, strict=True):
        if isinstance(face.copies, int):
            kinds[_face(run, face, values)] += face.copies
        else:
            kinds[f"{_face(run, face, values)} ×{_part(face.copies, values)}"] += 1
    faces = ", ".join(face if copies == 1 else f"{face} ×{copies}" for face, copies in kinds.items())
    one, name = dice.count == 1, f"{dice.name} " * bool(dice.name)
    count = (
        "one"
        if one
        else f"({words(dice.count, values)})"
        if isinstance(dice.count, Dice)
        else _part(dice.count, values)
    )
    if dice.kind == "cards":
        lead = f"{count} card{'s, not put back,' * (not one)} from {dice.name or 'a deck'} ({faces})"
    else:
        lead = f"{count} {name}{'die' if one else 'dice'} ({faces})"
    suffixes = [_suffix(suffix, dice, values) for suffix in dice.suffixes]
    if dice.kind == "cards":
        suffixes = [_of_cards(text) for text in suffixes]
    has_symbols = bool(dice.symbols)
    if dice.has(*KEEPS) and has_symbols:
        suffixes.append("where the later in the list wins a tie")
    if has_total(dice) and not dice.scoring and not all(face.numbered for face in dice.faces):
        suffixes.append("where one with no number is 0")
    if dice.scoring:
        lead = f"the count of {dice.scoring} on {lead}"
    elif has_total(dice) and has_symbols and not dice.has("cs"):
        lead = f"the {'number' if one else 'total of the numbers'} on {lead}"
    elif not (has_symbols or one or dice.has("cs")):
        lead = f"the total of {lead}"
    return ", ".join([lead, *suffixes])


def _of_cards(suffix: str) -> str:
    suffix = suffix.replace("rerolling any die for as long as it shows", "passing over any that shows")
    return suffix.replace("rolling an extra die, without limit,", "dealing another").replace("the dice", "the cards")


def _dice(dice: Dice, values: Values) -> str:
    if dice.faces:
        return _listed(dice, values)
    one, noun, detail = dice.count == 1, "die" if dice.count == 1 else "dice", ""
    sides = dice.runs[0][1]
    if dice.kind == "digits":
        places = "tens and units" if len(dice.runs) == 6 else "hundreds, tens and units"
        noun, detail = f"D{dice.runs[-1][1]}", f" (D6s read as {places})"
    elif dice.kind == "fudge":
        noun, detail = f"Fudge {noun}", " (-1, 0 or 1)"
    elif dice.kind == "custom":
        runs = [" to ".join(_part(end, values) for end in dict.fromkeys(run)) for run in dice.runs]
        noun, detail = f"{dice.name} {noun}".strip(), f" numbered {listed(runs)}"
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


def _suffix(suffix: Suffix, dice: Dice, values: Values) -> str:
    verb = "!!" if suffix.verb == "!" and dice.has(*KEEPS) and not dice.keeps_first else suffix.verb
    text = _phrase(verb, suffix, values)
    if verb in EXPLOSIONS and dice.keeps_first:
        text = f"and then {text}"
    if verb in EXPLOSIONS and dice.has("ro", "rr", "min", "max"):
        return f"{text} (the extra rolls follow the same rules)"
    return text


def _phrase(verb: str, suffix: Suffix, values: Values) -> str:
    if suffix.symbols:
        return _SUFFIXES[verb].format(("no " if suffix.sign == "!=" else "") + listed(suffix.symbols, "or"))
    amount = "its highest face" if suffix.amount is None else _part(suffix.amount, values)
    return _SUFFIXES[verb].format(_FACES[suffix.sign].format(amount))
