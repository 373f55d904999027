"""A study's `wants`, `pick` and `playing` keys: putting them on a rule, and writing a rule's own back out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from blastodds.analysis.study.schema import Entry
from blastodds.analysis.vary.axis import Axis
from blastodds.kernels.choices.declared import options_of
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.rule import Rule

Values = Callable[[str, Any], Any]


def with_choices(rule: Rule, entry: Mapping[str, Any], values: Values = lambda _, tried: tried) -> Rule:
    """`values` finds any files among a number's options."""
    if "wants" in entry:
        rule = rule.wanting(**entry["wants"])
    picks = entry.get("pick", [])
    for pick in [picks] if isinstance(picks, dict) else picks:
        if (
            not isinstance(pick, dict)
            or not isinstance(pick.get("by"), str)
            or not isinstance(pick.get("blind", False), bool)
        ):
            raise RuleError(
                f'A pick is {shown(pick)}. Write it like {{ by = "enemy", reaction = ["stand", "dodge"] }}.'
            )
        numbers = {
            name: _options(rule, name, values(name, tried))
            for name, tried in rule.variant.numbers.flattened(pick).items()
            if name not in ("by", "blind")
        }
        rule = rule.picking(pick["by"], blind=pick.get("blind", False), **numbers)
    if (well := entry.get("playing_well")) is not None:
        if well not in (True, "in turn", "blind"):
            raise RuleError(f'playing_well is {shown(well)}. Write true or "blind", or leave it out.')
        rule = rule.playing_well(blind=well == "blind")
    return rule.playing(**entry["playing"]) if "playing" in entry else rule


def _options(rule: Rule, name: str, tried: Any) -> Any:
    """Text is read as a sweep reads it, and None is every value of a choice or a flag."""
    if tried is None and name in rule.numbers and rule.numbers[name].kind in ("choice", "flag"):
        return list(rule.numbers[name].choices or (False, True))
    if isinstance(tried, str):
        axis = Axis(rule, name).take(tried)
        return [axis.value(key) for key in axis.keys]
    return tried


def written(rule: Rule, named: Rule) -> Entry | None:
    """The keys that, with its numbers, make `rule` of the rule that its name loads. None if a habit is a function."""
    own, theirs = rule.choices, named.choices
    keys: Entry = {"wants": {side: aim for side, aim in own.wants.items() if theirs.wants.get(side) != aim}}
    fixed = {name: None for name in theirs.numbers if name not in own.numbers}
    if own.own_picks != theirs.without(fixed).own_picks:
        keys["pick"] = [
            {"by": pick.side, **({"blind": True} if pick.blind else {})}
            | {name: _written(rule, name, tried) for name, tried in pick.values.items()}
            for pick in own.own_picks
        ]
    keys["playing_well"] = own.well and ("blind" if own.well.blind else True)
    keys["playing"] = {name: rule.numbers[name].value for name in fixed if name in rule.numbers}
    for name, habit in own.habits.items():
        if habit != theirs.habits.get(name):
            if not isinstance(habit, int):
                return None
            every = [options_of(one, rule.state) for one in own.decisions if one.name == name]
            keys["playing"][name] = next(options[habit] for options in every if habit in options)
    return keys


def _written(rule: Rule, name: str, tried: Mapping[str | int, Any]) -> Mapping[str | int, Any] | Sequence[Any]:
    plain = {key: rule.as_read(name, value).value for key, value in tried.items()}
    return plain if any(isinstance(key, str) for key in plain) else list(plain.values())
