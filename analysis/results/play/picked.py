"""The rule that a result holds, which knows how its picks came out."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from blastodds.analysis.results.play.mixture import Mixture, Share
from blastodds.kernels.inputs.values import Choice, simplest
from blastodds.kernels.model.state import Slot, State
from blastodds.kernels.rule import Rule

Mix = Sequence[tuple[Fraction, Rule]]  # each set of picks that is made, with its share of the trials; likeliest first


class Picked(NamedTuple):
    """How a pick came out: each option that is taken, in words, with its share of the time."""

    side: str
    shares: Mapping[str, Fraction]
    close: tuple[str, ...]  # the options that tie with it, or that simulation could not tell from it
    keys: Mapping[str, frozenset[tuple[str, str | int]]]  # for each of those, its numbers and the keys of their values
    is_idle: bool  # it makes no difference
    is_simulated: bool
    is_habit: bool


class PickedRule(Rule):
    """It has the numbers of the likeliest picks. Any variant of it is a plain rule, whose picks are made afresh."""

    picked: Sequence[Picked]
    mix: Mix
    own_slots: Mapping[str, Slot]

    def __init__(self, mix: Mix, picked: Sequence[Picked]) -> None:
        own_slots = _slots_of_picks([rule for _, rule in mix]) if mix[1:] else {}
        vars(self).update(vars(mix[0][1]), mix=mix, picked=picked, own_slots=own_slots)

    @property
    def slots(self) -> Mapping[str, Slot]:
        return {**self.state._slots, **self.own_slots}

    def with_parts(self, **changes: Any) -> Rule:
        return self.mix[0][1].with_parts(**changes)

    def without_prepared(self) -> Rule:
        return PickedRule([(share, rule.without_prepared()) for share, rule in self.mix], self.picked)


def picks_made(rule: Rule) -> Sequence[Picked]:
    return rule.picked if isinstance(rule, PickedRule) else ()


def is_mixed(rule: Rule) -> bool:
    """Whether the picks vary from trial to trial."""
    return isinstance(rule, PickedRule) and len(rule.mix) > 1


def mixture_of(rule: Rule) -> Mixture:
    """What to run for a rule that has no picks left to make."""
    if not isinstance(rule, PickedRule):
        return Mixture.of(rule.plan())
    slots = tuple(rule.own_slots.values())

    def code(slot: Slot, parsed: Any) -> int:
        return slot.code(float(parsed) if slot.resolution else parsed)

    shares = [
        Share(share, one.plan(), tuple(code(slot, one.numbers[slot.name].parsed) for slot in slots))
        for share, one in rule.mix
    ]
    return Mixture(shares, slots)


def _slots_of_picks(rules: Sequence[Rule]) -> Mapping[str, Slot]:
    """An outcome for each plain number that the picks vary, so that a measure can name it."""
    first, hints, slots = rules[0], {}, {}
    for name in [name for name in first.numbers if name in first.choices.numbers and name not in first.slots]:
        taken = [rule.numbers[name].parsed for rule in rules]
        if all(isinstance(one, int | float | Fraction) for one in taken):
            is_whole = all(isinstance(one, int) for one in taken)
            step = None if is_whole else Fraction(1, math.lcm(*(simplest(float(one)).denominator for one in taken)))
            hints[name] = type(taken[0]) if isinstance(taken[0], Choice | bool) else int if is_whole else float
            slots[name] = Slot(taken[0], "As it is picked.", step)
    state: Any = type("Picks", (State,), {"__annotations__": hints, **slots})
    return {name: state._slots[name] for name in slots}
