"""The other values that an assumed number might really have."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from blastodds.analysis.results.wording import meaning
from blastodds.analysis.vary import perturb
from blastodds.kernels.errors import RuleError, shown, suggestion
from blastodds.kernels.model.number import Number
from blastodds.kernels.rule import Rule

_BETWEEN = 12  # the widest range of whole numbers that is tried in full


@dataclass(frozen=True, eq=False)
class Rival:
    """`value`, which is `read` so, in place of a number that is now `stands_for`. `asked` if the user listed it."""

    name: str
    value: Any
    read: Number
    stands_for: Any
    asked: bool
    clause: str

    def fits(self, rule: Rule) -> bool:
        return self.name in rule.numbers and bool(rule.numbers[self.name].value == self.stands_for)

    def bears_on(self, pair: Sequence[Rule]) -> bool:
        """A number that the variants set differently is the question being asked, and no guess."""
        having = [rule for rule in pair if self.name in rule.numbers]
        guessed = self.asked or any(rule.numbers[self.name].origin == "assumed" for rule in having)
        return bool(having) and guessed and all(map(self.fits, having))


def rivals_of(rules: Sequence[Rule], asked: Mapping[str, Sequence[Any]] | None = None) -> list[Rival]:
    if asked is not None:
        _check(rules, asked)
    found: dict[str, Rival] = {}
    for rule in rules:
        guessed = (n for n in rule.numbers.values() if n.origin == "assumed" and n.name not in rule.unused)
        guesses = {number.name: _plausible(rule, number) for number in guessed}
        for name, others in (guesses | dict(asked or {})).items():
            for value in others if name in rule.numbers else ():
                now, read = rule.numbers[name].value, rule.as_read(name, value)
                if read.value != now and (key := repr((name, now, read.value))) not in found:
                    clause = meaning.clause_if(rule, name, value)
                    found[key] = Rival(name, value, read, now, name in (asked or ()), clause)
    return list(found.values())


def refuse_unguessed(rules: Sequence[Rule], names: Sequence[Any]) -> None:
    guessed = [name for rule in rules for name, number in rule.numbers.items() if number.origin == "assumed"]
    for name in names:
        if name not in guessed:
            raise RuleError(f"{shown(name)} is not an assumed number. {suggestion(name, dict.fromkeys(guessed))}")


def _check(rules: Sequence[Rule], asked: Mapping[str, Sequence[Any]]) -> None:
    example = 'List values to try, as in {"armour": [4, 8]}.'
    if not isinstance(asked, Mapping):
        raise RuleError(f"numbers is {shown(asked)}. {example}")
    for name, others in asked.items():
        if not any(name in rule.numbers for rule in rules):
            rules[0].variant.numbers.found(name, rules[0].name, *(name for rule in rules for name in rule.numbers))
        if isinstance(others, str) or not isinstance(others, Sequence) or not others:
            raise RuleError(f"{name} is {shown(others)}. {example}")


def _plausible(rule: Rule, number: Number) -> list[Any]:
    """Those listed, where two whole numbers round the value are a range. A guess with none gets its neighbours."""
    listed = list(number.plausible)
    if number.kind == "whole" and len(listed) == 2 and all(type(value) is int for value in (*listed, number.value)):
        low, high = sorted(listed)
        if low <= number.value <= high <= low + _BETWEEN:
            return list(range(low, high + 1))
    if listed or number.sets_the_scene or number.value is None:
        return listed
    if not number.is_quantity:
        return number.other_options
    step = 1 if number.kind == "whole" else float(f"{abs(float(number.parsed)) / 4:.2g}")
    step = number.parsed / 4 if number.kind == "chance" else step
    return [value for value in perturb.either_side(number, step) if perturb.changed(rule, **{number.name: value})]


def untried(rules: Sequence[Rule], rivals: Sequence[Rival]) -> list[str]:
    """The assumed numbers that have no rival."""
    tried = {rival.name for rival in rivals}
    assumed = (name for rule in rules for name, number in rule.numbers.items() if number.origin == "assumed")
    idle = frozenset.intersection(*(rule.unused for rule in rules))
    return [name for name in dict.fromkeys(assumed) if name not in tried and name not in idle]
