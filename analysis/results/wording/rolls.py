"""Dice notation as a reader who has never seen it should be told it."""

from collections.abc import Mapping

from blastodds.kernels.dice.notation import describe, terms
from blastodds.kernels.dice.notation.spelling import spelt
from blastodds.kernels.dice.rolls import shared_roll
from blastodds.kernels.rule import Rule

_LONGEST = 130  # letters, of one clause
_MOST_STEPS = 6
_NEEDS = {">=": "{} or more", "<=": "{} or less", ">": "more than {}", "<": "less than {}", "==": "exactly {}"}


def is_plain(rule: Rule) -> bool:
    """Whether any player can read it as it was typed, as they can 2d6 + bonus >= 9."""

    def plain(part: terms.Term) -> bool:
        if isinstance(part, terms.Dice):
            return part.kind == "plain" and not part.suffixes and not terms.names_in(part)
        return isinstance(part, int | str) or terms.is_operation(part, "+", "-", "*", *_NEEDS)

    return all(map(plain, terms.walk(shared_roll(rule.name).notation.term)))


def sentence(subject: str, rule: Rule) -> str:
    """As in "The roll is 2d6". Words that would be long are harder to follow than the notation."""
    term = shared_roll(rule.name).notation.term
    names = {name: f"“{name}”" for name in (*rule.numbers, *dict(terms.named_in(term)))}
    is_in_steps = isinstance(term, terms.Script) or terms.is_operation(term, "if")
    steps = _steps(term, names) if is_in_steps else [_in_words(term, names)]
    if is_plain(rule) or len(steps) > _MOST_STEPS or max(map(len, steps)) > _LONGEST:
        return f"{subject} is {rule.name}."
    return f"{subject} goes like this: {'; '.join(steps)}." if is_in_steps else f"{subject} is {steps[0]}."


def _is_only_die(part: terms.Term, whole: terms.Term) -> bool:
    """Whether it is one ordinary die, and the only one in the whole roll with so many sides."""
    sides = [dice.top for dice in terms.dice_in(whole)]
    return any(part == terms.pool(1, top) for top in sides if isinstance(top, int) and sides.count(top) == 1)


def _steps(term: terms.Term, names: Mapping[str, str]) -> list[str]:
    """A clause for each part, and for each branch of the last, in the order that a player meets them."""
    *first, (_, last) = terms.in_parts(term)
    steps = []
    for name, part in first:
        if len(name) == 1 and _is_only_die(part, term):  # "the D20" says more than a letter does
            steps.append(f"roll {describe.words(part, names)} ({name})")
            names = {**names, name: f"the {spelt(part).upper()}"}
        else:
            steps.append(f"{f'{names[name]} is' if name else 'take'} {describe.words(part, names)}")
    branches: list[str] = []
    while terms.is_operation(last, "if"):
        test, passed, last = last.terms
        condition, result = describe.condition(test, names), describe.words(passed, names)
        branches.append(
            f"failing that, if {condition}, it is {result}" if branches else f"if {condition}, the result is {result}"
        )
    if branches:
        return [*steps, *branches, f"otherwise it is {describe.words(last, names)}"]
    if terms.is_check(last):
        return [*steps, f"it passes if {describe.condition(last, names)}"]
    return [*steps, f"the result is {describe.words(last, names)}"]


def _in_words(term: terms.Term, names: Mapping[str, str]) -> str:
    """As in "5D6, counting the dice that show 5 or more, which needs 2 or more"."""
    if terms.is_operation(term, *_NEEDS):
        roll, need = (describe.words(side, names) for side in term.terms)
        return f"{roll}, which needs {_NEEDS[term.verb].format(need)}"
    return describe.words(term, names)
