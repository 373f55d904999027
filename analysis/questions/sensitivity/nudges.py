"""Which numbers of a rule have a step up and a step down, and how large it is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from blastodds.analysis.vary import perturb
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.inputs import values
from blastodds.kernels.rule import Rule

Numbers = str | Sequence[str] | Mapping[str, Any] | None
_CHANCE_STEP = 0.1


@dataclass(frozen=True)
class Nudge:
    """One number, and how far it is moved each way."""

    name: str
    now: str
    step: float
    unit: str
    values: tuple[Any, ...]

    @property
    def size(self) -> str:
        return f"{self.step:g} {self.unit}".strip()


def steppable(rule: Rule) -> list[str]:
    return [name for name in perturb.adjustable(rule) if _can_step(rule, name) and name not in rule.unused]


def nudges(rule: Rule, numbers: Numbers = None) -> list[Nudge]:
    """The numbers named, with their steps; or else every one that can be stepped."""
    numbers = [numbers] if isinstance(numbers, str) else steppable(rule) if numbers is None else numbers
    if not isinstance(numbers, Mapping | Sequence) or not all(isinstance(name, str) for name in numbers):
        raise RuleError(f'numbers is {shown(numbers)}. List names, or give steps as in {{"skill": 1, "flip": 0.5}}.')
    if not numbers:
        raise RuleError(f"{rule.name} has no number to add one to. In dice notation, name one, as in 4d6 <= need.")
    found = []
    for name, step in (numbers if isinstance(numbers, Mapping) else dict.fromkeys(numbers)).items():
        number = rule.variant.numbers.found(name, rule.name)
        if not _can_step(rule, name):
            raise RuleError(f"{name} is {number.text}, so it has no step up or down. Compare its values.")
        size = _step(name, number.kind, step, rule.unit)
        both = perturb.either_side(number, size)
        found.append(Nudge(name, number.text, size, rule.unit * (number.kind == "length"), tuple(both)))
    return found


def _can_step(rule: Rule, name: str) -> bool:
    number = rule.numbers[name]
    if number.value is None or name in rule.choices.numbers:
        return False
    return number.is_quantity or (number.kind == "roll" and not number.parsed.notation.is_check)


def _step(name: str, kind: str, given: Any, unit: str) -> float:
    if given is None:
        return _CHANCE_STEP if kind == "chance" else 1
    with values.reading(f"The step of {name}", given):
        if kind in ("whole", "roll"):
            step: float = values.whole(given)
        elif kind == "length":
            step = values.length(given, unit)
        else:
            step = float(values.chance(given) if kind == "chance" else values.fraction(given))
        if step <= 0:
            raise values.Unreadable("It must be above 0.")
    return step
