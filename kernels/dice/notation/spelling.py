"""Prints a term back as notation, so that a roll can be edited in its parsed form."""

from blastodds.kernels.dice.notation.terms import (
    COMPARISONS,
    KEEPS,
    Dice,
    Face,
    Group,
    Operation,
    Script,
    Suffix,
    Term,
    is_deal,
    walk,
)

# How tightly each sign binds.
_LEVELS = {"or": 1, "and": 2, "not": 3, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "//": 6, "%": 6}
_LEVELS["negative"] = _SIGNED = 7
_ATOM = 8


def spelt(term: Term) -> str:
    """Notation that reads back as the same term. Each named deck is listed first, so that its deals share it."""
    decks = {part.name: _faces(part) for part in walk(term) if is_deal(part) and part.name}
    return "".join(f"{name} = {cards}; " for name, cards in decks.items()) + _part(term)


def _part(term: Term, level: int = 0) -> str:
    """It is in brackets if it binds less tightly than `level`."""
    text, binds = _spelt(term)
    return f"({text})" if binds < level else text


def _spelt(term: Term) -> tuple[str, int]:
    if isinstance(term, int | str):
        return str(term), _SIGNED if isinstance(term, int) and term < 0 else _ATOM
    if isinstance(term, Script):
        return "; ".join(f"{name} = " * bool(name) + _part(part, 1) for name, part in term.parts), 0
    if isinstance(term, Group):
        members = (" + " if term.of_dice else ", ").join(_part(member, 1) for member in term.members)
        return f"{{{members}}}{''.join(map(_suffix, term.suffixes))}", _ATOM
    return (_dice(term), _ATOM) if isinstance(term, Dice) else _operation(term)


def _operation(operation: Operation) -> tuple[str, int]:
    verb, terms = operation.verb, operation.terms
    if verb == "ceil":
        return f"ceil({_part(terms[0], _LEVELS['*'])} / {_part(terms[1], _SIGNED)})", _ATOM
    if (level := _LEVELS.get(verb)) is None:
        return f"{verb}({', '.join(map(_part, terms))})", _ATOM
    if len(terms) == 1:
        return ("not " if verb == "not" else "-") + _part(terms[0], level + 1), level
    left, right = terms
    # Without brackets, 5d6 >= 4 would be refused as likely to mean a count of dice.
    is_pool = isinstance(left, Dice) and left.count != 1 and verb in COMPARISONS and not left.has("cs", *KEEPS)
    is_low = is_pool and isinstance(right, int) and not (isinstance(left.count, int) and right > left.count)  # type: ignore[union-attr]
    first = _part(left, _ATOM + 1 if is_low else level + (verb in COMPARISONS))
    return f"{first} {verb} {_part(right, level + 1)}", level


def _amount(term: Term) -> str:
    return str(term) if isinstance(term, int) and term >= 0 else f"({_part(term)})"


def _dice(dice: Dice) -> str:
    suffixes, sides = "".join(map(_suffix, dice.suffixes)), dice.top
    if dice.kind == "cards":
        return f"deal({_part(dice.count)}, {dice.name or _faces(dice)}){suffixes}"
    plain = f"({sides})" if sides in (66, 666) else _amount(sides)
    die = {"plain": plain, "digits": str(sides), "fudge": "F"}.get(dice.kind, _faces(dice))
    return f"{'' if dice.count == 1 else _amount(dice.count)}d{die}{suffixes}"


def _faces(dice: Dice) -> str:
    return f"{{{', '.join(map(_face, dice.runs, dice.faces or [Face()] * len(dice.runs)))}}}"


def _face(run: tuple[Term, Term], face: Face) -> str:
    number = "..".join(str(end) if isinstance(end, int) else _amount(end) for end in dict.fromkeys(run))
    symbols = " ".join(word for name, count in face.symbols for word in ["-" * (count < 0) + name] * abs(count))
    shows = " & ".join(filter(None, [number * face.numbered, symbols]))
    return shows if face.copies == 1 else f"{shows}: {_part(face.copies, _LEVELS['+'])}"


def _suffix(suffix: Suffix) -> str:
    if suffix.symbols:
        return f"{suffix.verb}{'!=' * (suffix.sign == '!=')}({', '.join(suffix.symbols)})"
    if suffix.amount is None:
        return suffix.verb
    sign = {"==": "=" * (suffix.verb == "x"), "!=": "<>"}.get(suffix.sign, suffix.sign)
    return f"{suffix.verb}{sign}{_amount(suffix.amount)}"
