"""A number with no effect. One that only waits for another option, as a dodge does for `reaction`, is no fault."""

from collections.abc import Iterator
from itertools import combinations, islice
from types import FunctionType
from typing import Any

from blastodds.analysis.questions.check.probe import NO_EFFECT, Changes, Finding, Probe, far, near
from blastodds.kernels.backends.outside import designers_calls
from blastodds.kernels.model.bytecode.facts import facts_of
from blastodds.kernels.model.bytecode.walk import is_designers
from blastodds.kernels.model.kinds.rows import RowsKind
from blastodds.kernels.model.number import Number
from blastodds.kernels.model.numbers import Numbers
from blastodds.kernels.model.plan_nodes import loops_in
from blastodds.kernels.model.variant import Variant
from blastodds.kernels.rule import Rule

_TABLES = ("rows", "table", "bands", "map", "list", "text")
_PAIRS = 100  # of options


def idle(probe: Probe, *, only_if_set: bool = False) -> Iterator[Finding]:
    """With `only_if_set`, a rule whose code is all ours is searched only for the numbers that the designer gave."""
    rule = probe.rule
    code = rule.variant.cls, *(call.function for call in designers_calls(rule.plan().body))
    only_if_set &= not any(is_designers(one.__module__) for one in code)
    in_steps, in_any_step = _named_by_steps(rule)
    in_prepare, read = _named_by_prepare(rule), _read_by_prepare(rule)
    suspects: dict[str, list[Any]] = {}
    played = probe.played
    sides = [side for side in played.choices.sides(played.state) if side in played.choices.wants]
    aims = played.choices.aims(played.variant, played.state, sides)
    chosen = set(played.choices.numbers).union(*(aim.constants for aim in aims.values()))
    for name, number in rule.numbers.items():
        if only_if_set and number.origin != "yours":
            continue
        if name in chosen:
            continue  # it is picked, or is a price that the players weigh
        if name in in_prepare and (name not in read or number.other_options):
            continue  # prepare rolls no dice, so only other numbers keep it from mattering
        if name in rule.unused:
            continue  # the rule says that it waits for another option
        if name in in_any_step - in_steps or _is_column(rule, name, in_steps):
            continue
        if number.kind not in _TABLES:
            suspects[name] = [value for value in (*far(number), *near(number)) if _is_in_limits(rule, number, value)]
        elif name not in in_steps | in_prepare | read:
            yield Finding(NO_EFFECT, name, f"{name} has no effect: nothing in the rule reads it.", {})
    suspects = {name: values for name, values in suspects.items() if values}
    for switch in _switches(probe) if suspects else ():
        others = {name: values for name, values in suspects.items() if name not in switch}
        # One run with them all changed usually shows that none matters with this switch.
        together = ({name: values[k % len(values)] for name, values in others.items()} for k in range(2))
        if others and (not switch or any(_matters(probe, switch, changes) for changes in together)):
            for name, values in others.items():
                if any(_matters(probe, switch, {name: value}) for value in values):
                    del suspects[name]
    for name, values in suspects.items():
        if not any(_matters(probe, {}, {name: value}, close=True) for value in values[:2]):
            others_too = ", even with other numbers changed" * (len(rule.numbers) > 1)
            sentence = f"{name} has no effect: no value tried changes any outcome{probe.evidence}{others_too}."
            yield Finding(NO_EFFECT, name, sentence, {})


def _matters(probe: Probe, switch: Changes, changes: Changes, *, close: bool = False) -> bool:
    """Whether the changes alter the odds, or what the rule allows."""
    both = {**switch, **changes}
    if (probe.variant(both) is None) != (probe.variant(switch) is None):
        return True
    if (old := probe.result(switch, close=close)) is None:
        return False
    new = probe.result(both, close=close)
    return new is None or new.tally.rows != old.tally.rows


def _is_in_limits(rule: Rule, number: Number, value: Any) -> bool:
    try:
        rule.as_read(number.name, value)
    except ValueError:
        return False
    return True


def _switches(probe: Probe) -> list[Changes]:
    """Settings in which a number might matter: none, each option, all flags, other amounts, and pairs of options."""
    numbers = probe.rule.numbers
    flags = {name: number.value for name, number in numbers.items() if number.kind == "flag"}
    together = [dict.fromkeys(flags, True), {name: not value for name, value in flags.items()}] * (len(flags) > 1)
    amounts = [number for number in numbers.values() if number.is_quantity]
    amounts.sort(key=lambda number: bool(number.parsed))  # one that is 0, or none, is the likeliest to be a switch
    steps = [{number.name: value} for number in amounts for value in near(number)[:2] or [1]]
    leaps = [{number.name: value} for number in amounts for value in far(number)[:2]]
    cleared = [
        {name: None} for name, n in numbers.items() if n.declaration.kind.name == "optional" and n.value is not None
    ]
    pairs = ({**one, **other} for one, other in combinations(probe.options(), 2) if one.keys() != other.keys())
    row = [{"x": x, "y": 0} for x in (0, 1, 3, 9)]
    table = probe.rule.variant.numbers.tables.figures
    manned = [{table: row}] if table and len(numbers[table].value) < len(row) else []
    found = [*probe.options(), *cleared, *manned, *together, *steps, *leaps, *islice(pairs, _PAIRS)]
    return [{}, *(one for one in found if all(_is_in_limits(probe.rule, numbers[n], v) for n, v in one.items()))]


def _named_by_steps(rule: Rule) -> tuple[set[str], set[str]]:
    """The names that steps and loops use: in those that run, and in any at all."""
    body = rule.plan().body

    def names(*, idle: bool) -> set[str]:
        read = (rule.numbers if call.reach.opaque else call.reach.loaded for call in designers_calls(body, idle=idle))
        return {loop.over or "" for loop in loops_in(body, idle=idle)}.union(*read)

    per = {slot.per or "" for slot in rule.slots.values()}
    return names(idle=False) | per, names(idle=True)


def _named_by_prepare(rule: Rule) -> set[str]:
    classes = [cls for cls in rule.variant.cls.__mro__ if issubclass(cls, Numbers) and cls is not Numbers]
    members = (getattr(member, "fget", member) for cls in classes for member in vars(cls).values())
    return {name for one in members if isinstance(one, FunctionType) for name in facts_of(one.__code__).names}


def _read_by_prepare(rule: Rule) -> set[str]:
    """The numbers that `prepare` looks at with these settings."""
    cls, read = rule.variant.cls, set[str]()

    class Watched(cls):  # type: ignore[valid-type,misc]
        def prepare(self) -> None:
            Watched.__getattribute__ = noting  # type: ignore[method-assign,assignment]
            super().prepare()
            del Watched.__getattribute__

    def noting(self: Numbers, name: str) -> Any:
        read.add(name)
        return object.__getattribute__(self, name)

    Variant(Watched, rule.variant.numbers, rule.roles).prepared  # noqa: B018 (run for what it reads)
    return read


def _is_column(rule: Rule, name: str, in_steps: set[str]) -> bool:
    """Whether the number only fills a table's empty cells, in a column that the steps do read."""
    tables = [number.declaration.kind for number in rule.numbers.values()]
    return name in in_steps and any(isinstance(kind, RowsKind) and name in kind.columns for kind in tables)
