"""Repeats a term back in plain words, spelling out the reading taken wherever dice rollers differ."""

from collections import Counter
from collections.abc import Mapping

from blastodds.kernels.dice.notation import terms
from blastodds.kernels.dice.notation.terms import COMPARISONS, KEEPS, LOGIC, Dice, Group, Operation, Suffix, Term
from blastodds.kernels.errors import listed

Values = Mapping[str, int | str]  # of named numbers; text stands in place of the name

_SUMS = ("+", "-", "*")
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
    if isinstance(term, terms.Script):
        *first, last = (f"{words(name, values)} is " * bool(name) + words(part, values) for name, part in term.parts)
        return "; ".join([*first, f"the result is {last}"])
    return _dice(term, values) if isinstance(term, Dice) else _operation(term, values)


def _part(term: Term, values: Values, loose: tuple[str, ...] = ()) -> str:
    """A term inside another, in brackets unless it is simple or one of the `loose` operations."""
    text = words(term, values)
    if terms.is_operation(term, *COMPARISONS, *LOGIC):
        return f"(1 if {text.removeprefix('whether ')}, otherwise 0)"
    is_simple = isinstance(term, int | str) or (isinstance(term, Dice) and term.kind == "plain" and not term.suffixes)
    return text if is_simple or terms.is_operation(term, *loose) else f"({text})"


def condition(term: Term, values: Values, within: str = "") -> str:
    if not terms.is_operation(term, *COMPARISONS, *LOGIC):
        return f"{_part(term, values)} is not 0"
    text = words(term, values).removeprefix("whether ")
    is_bare = term.verb == "not" and isinstance(term.terms[0], str)
    return f"({text})" if within and term.verb in LOGIC and term.verb != within and not is_bare else text


def _operation(operation: Operation, values: Values) -> str:
    verb, (first, *rest) = operation.verb, operation.terms
    if verb == "if":
        passed, failed = _part(rest[0], values, _SUMS), _part(rest[1], values, (*_SUMS, "if"))
        return f"{passed} if {condition(first, values)}, and otherwise {failed}"
    if verb == "not" and isinstance(first, str):
        return f"whether {words(first, values)} is 0"
    if verb in LOGIC:
        sides = f" {verb} ".join(condition(term, values, verb) for term in operation.terms)
        return f"whether {'it is not so that ' * (verb == 'not')}{sides}"
    if verb in ("min", "max"):
        return f"the {'lowest' if verb == 'min' else 'highest'} of {listed(_part(x, values) for x in operation.terms)}"
    if verb in COMPARISONS:
        return "whether " + _PHRASES[verb].format(*(_part(term, values, _SUMS) for term in operation.terms))
    lead = _part(first, values, ("+", "-") if verb in ("+", "-") else ())
    return _PHRASES[verb].format(lead, *(_part(term, values) for term in rest))


def _group(group: Group, values: Values) -> str:
    lead = listed(_part(member, values) for member in group.members)
    suffixes = ", ".join(_phrase(suffix.verb, suffix, values) for suffix in group.suffixes)
    if group.of_dice:
        return f"the dice of {lead.replace('the total of ', '')} together, {suffixes}"
    return f"{lead}, {suffixes.replace('the dice that', 'the totals that')}"


def _run(run: tuple[Term, Term], values: Values) -> str:
    return " to ".join(_part(end, values) for end in dict.fromkeys(run))


def _count(dice: Dice, values: Values) -> str:
    if isinstance(dice.count, Dice):
        return f"({words(dice.count, values)})"
    return "one" if dice.count == 1 else _part(dice.count, values)


def _faces(dice: Dice, values: Values) -> str:
    """Each kind of face once."""
    kinds = Counter[str]()
    for run, face in zip(dice.runs, dice.faces, strict=True):
        symbols = [name if count == 1 else f"{count} {name}" for name, count in face.symbols]
        shows = " & ".join([_run(run, values)] * face.numbered + symbols)
        if isinstance(face.copies, int):
            kinds[shows] += face.copies
        else:
            kinds[f"{shows} ×{_part(face.copies, values)}"] += 1
    return ", ".join(shows if copies == 1 else f"{shows} ×{copies}" for shows, copies in kinds.items())


def _listed(dice: Dice, values: Values) -> str:
    """Symbol dice or cards."""
    one, count, faces = dice.count == 1, _count(dice, values), _faces(dice, values)
    suffixes = [_suffix(suffix, dice, values) for suffix in dice.suffixes]
    if dice.kind == "cards":
        lead = f"{count} card{'s, not put back,' * (not one)} from {dice.name or 'a deck'} ({faces})"
        suffixes = [_of_cards(text) for text in suffixes]
    else:
        lead = f"{count} {f'{dice.name} ' * bool(dice.name)}{'die' if one else 'dice'} ({faces})"
    numbered = [face.numbered for face in dice.faces]
    if dice.has(*KEEPS) and dice.symbols:
        suffixes.append("where the later in the list wins a tie")
    if any(numbered) and not all(numbered):
        suffixes.append("where one with no number is 0")
    if dice.scoring:
        lead = f"the count of {dice.scoring} on {lead}"
    elif any(numbered) and dice.symbols and not dice.has("cs"):
        lead = f"the {'number' if one else 'total of the numbers'} on {lead}"
    elif not (dice.symbols or one or dice.has("cs")):
        lead = f"the total of {lead}"
    return ", ".join([lead, *suffixes])


def _of_cards(suffix: str) -> str:
    suffix = suffix.replace("rerolling any die for as long as it shows", "passing over any that shows")
    return suffix.replace("rolling an extra die, without limit,", "dealing another").replace("the dice", "the cards")


def _dice(dice: Dice, values: Values) -> str:
    if dice.faces:
        return _listed(dice, values)
    one, sides = dice.count == 1, dice.top
    noun = "die" if one else "dice"
    if dice.kind == "digits":
        places = "tens and units" if len(dice.runs) == 6 else "hundreds, tens and units"
        noun, detail = f"D{sides}", f" (D6s read as {places})"
    elif dice.kind == "fudge":
        noun, detail = f"Fudge {noun}", " (-1, 0 or 1)"
    elif dice.kind == "custom":
        noun, detail = f"{dice.name} {noun}".strip(), f" numbered {listed(_run(run, values) for run in dice.runs)}"
    elif isinstance(sides, int) and sides not in (66, 666):
        noun, detail = f"D{sides}", " (1 to 100)" if sides == 100 else ""
    else:
        detail = f" with {_part(sides, values)} sides"
    gap = "" if isinstance(dice.count, int) and not one and noun[0] == "D" else " "
    lead = "" if one or dice.has("cs") else "the total of "
    lead += f"{_count(dice, values)}{gap}{noun}{detail}"
    return ", ".join([lead, *(_suffix(suffix, dice, values) for suffix in dice.suffixes)])


def _suffix(suffix: Suffix, dice: Dice, values: Values) -> str:
    verb = "!!" if suffix.verb == "!" and dice.has(*KEEPS) and not dice.keeps_first else suffix.verb
    text = _phrase(verb, suffix, values)
    if verb in terms.EXPLOSIONS and dice.keeps_first:
        text = f"and then {text}"
    if verb in terms.EXPLOSIONS and dice.has(*terms.REROLLS, "min", "max"):
        return f"{text} (the extra rolls follow the same rules)"
    return text


def _phrase(verb: str, suffix: Suffix, values: Values) -> str:
    if suffix.symbols:
        return _SUFFIXES[verb].format(("no " if suffix.sign == "!=" else "") + listed(suffix.symbols, "or"))
    amount = "its highest face" if suffix.amount is None else _part(suffix.amount, values)
    return _SUFFIXES[verb].format(_FACES[suffix.sign].format(amount))
