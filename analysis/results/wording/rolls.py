"""Dice notation as a reader who has never seen it should be told it."""

from blastodds.kernels.dice.notation import describe, terms
from blastodds.kernels.dice.rolls import shared_roll
from blastodds.kernels.rule import Rule

_LONGEST = 130  # letters
_NEEDS = {">=": "{} or more", "<=": "{} or less", ">": "more than {}", "<": "less than {}", "==": "exactly {}"}


def is_plain(rule: Rule) -> bool:
    """Whether any player can read it as it was typed, as they can 2d6 + bonus >= 9."""

    def plain(part: terms.Term) -> bool:
        if isinstance(part, terms.Dice):
            return part.kind == "plain" and not part.suffixes and not terms.names_in(part)
        return isinstance(part, int | str) or (
            isinstance(part, terms.Operation) and part.verb in ("+", "-", "*", *_NEEDS)
        )

    return all(map(plain, terms.walk(shared_roll(rule.name).notation.term)))


def sentence(subject: str, rule: Rule) -> str:
    """As in "The roll is 2d6". Words that would be long are harder to follow than the notation."""
    term = shared_roll(rule.name).notation.term
    if is_plain(rule) or len(words := _in_words(term, list(rule.numbers))) > _LONGEST:
        return f"{subject} is {rule.name}."
    has_verbs = isinstance(term, terms.Script)
    return f"In {subject[0].lower()}{subject[1:]}, {words}." if has_verbs else f"{subject} is {words}."


def _in_words(term: terms.Term, numbers: list[str]) -> str:
    """As in "5D6, counting the dice that show 5 or more, which needs 2 or more". Names are in quotes."""
    own = [name for part in terms.walk(term) if isinstance(part, terms.Script) for name, _ in part.parts if name]
    names = {name: f"“{name}”" for name in (*numbers, *own)}
    if isinstance(term, terms.Operation) and term.verb in _NEEDS:
        roll, need = (describe.words(side, names) for side in term.terms)
        return f"{roll}, which needs {_NEEDS[term.verb].format(need)}"
    return describe.words(term, names)
