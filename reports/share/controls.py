"""The numbers that a page's reader may change, the values on offer, and where each variant starts among them."""

import copy
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from blastodds.analysis.results.play.picked import is_mixed
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.study.numbers import Folder
from blastodds.analysis.vary.axis import Axis, Key
from blastodds.analysis.vary.bundles import Bundles, axes_of
from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, listed
from blastodds.kernels.model.declarations import Missing
from blastodds.kernels.model.number import FROM_FILES, Number
from blastodds.kernels.rule import Rule
from blastodds.reports.share.subjects import Subject

TABLES = *FROM_FILES, "list"  # the kinds of number whose values are too long to name
_OWN, _BEST = "the author's own", "the best pick"


@dataclass(frozen=True)
class Control:
    """`home` has, for each variant that the control applies to, the first of its rules that it fits.

    `starts` has each such variant's own value. `fitting` has every rule that has the number and leaves it free.
    """

    axis: Axis
    label: str
    number: Number | None
    home: Mapping[str, Rule]
    starts: Mapping[str, Key]
    fitting: Sequence[Rule]

    def words(self, key: Key) -> str:
        if key is None and any(map(self.resolved, self.home.values())):
            return "automatic"
        return self.axis.spoken(key)

    def resolved(self, rule: Rule) -> str:
        """What the rule makes of the number: the side's pick, or the value that it works out for "none"."""
        if (number := rule.numbers.get(self.axis.name)) is None:
            return ""
        text = meaning.value(rule, number.name)
        if number.name in rule.choices.numbers:
            return "a mix" if is_mixed(rule) else text
        return text if number.parsed is None and text != number.text else ""

    def moves(self, variant: str, rule: Rule) -> bool:
        """A measure whose rule has a value of its own for the number keeps that value."""
        if variant not in self.home or not any(rule is one for one in self.fitting):
            return False
        return all(_now(rule, name) == _now(self.home[variant], name) for name in self.axis.ever_set)


def _fits(axis: Axis, rule: Rule) -> bool:
    """Whether the rule has the numbers, with any lengths in the same unit."""
    names = axis.ever_set
    return all(name in rule.numbers for name in names) and (
        rule.unit == axis.unit or not any(Axis(rule, name).kind == "length" for name in names)
    )


def _now(rule: Rule, name: str) -> Any:
    return _BEST if name in rule.choices.numbers else rule.numbers[name].value


def axis_for(subjects: Sequence[Subject], name: str, values: Any, folder: Folder | None) -> Axis:
    """The values are as a sweep takes them, or None for the usual range."""
    rules = [rule for subject in subjects for rule in subject.rules.values()]
    rule = next((rule for rule in rules if name in rule.numbers), rules[0])
    (axis,) = axes_of(rule, {name: folder.values(rule, name, values) if folder else values})
    return axis


def control_of(offered: Axis, subjects: Sequence[Subject], label: str = "") -> Control | None:
    """Each variant's own value joins those on offer. None if there is no rule whose number it could move."""
    home, fitting = dict[str, Rule](), []
    for subject in subjects:
        for variant, rule in subject.rules.items():
            if _fits(offered, rule) and set(offered.ever_set).isdisjoint(subject.fixed.get(variant, ())):
                home.setdefault(variant, rule)
                fitting.append(rule)
    if not home:
        return None
    name, first = offered.name, next(iter(home.values()))
    axis: Axis
    if isinstance(offered, Bundles) or any(name in rule.choices.numbers for rule in home.values()):
        axis, starts = _with_no_change(offered, home, has_results=bool(subjects[0].results))
    else:
        axis = _copied(offered)
        starts = {variant: _start(axis, rule, variant) for variant, rule in home.items()}
        axis.sort_for_slider()
    label = label or meaning.capital(meaning.label(first, name))
    return Control(axis, label, first.numbers.get(name), home, starts, fitting)


def _with_no_change(offered: Axis, home: Mapping[str, Rule], *, has_results: bool) -> tuple[Bundles, dict[str, Key]]:
    """Bundles, and a number that a side picks, start from an option that sets nothing.

    A sweep of bundles has no result for that, and starts from its first.
    """
    bundles = {offered.spoken(key): offered.setting(key) for key in offered.keys}
    if has_results or not isinstance(offered, Bundles):
        picked = all(offered.name in rule.choices.numbers for rule in home.values())
        bundles = {_BEST if picked else _OWN: {}} | bundles
    axis = Bundles(next(iter(home.values())), offered.name, bundles)
    return axis, dict.fromkeys(home, axis.keys[0])


def _copied(axis: Axis) -> Axis:
    """A sweep's own axis must not gain values."""
    fresh = copy.copy(axis)
    vars(fresh).update({name: copy.copy(held) for name, held in vars(axis).items() if type(held) in (list, dict, set)})
    return fresh


def _start(axis: Axis, rule: Rule, variant: str) -> Key:
    """The key of the rule's own value. Where it has none, as in a sweep of a number that is not set, the first."""
    name = axis.name
    if name in rule.variant.unset:
        return axis.keys[0]
    own = _now(rule, name)
    if rule.numbers[name].parsed is Missing:
        raise RuleError(f"{name} cannot be a control, as the figures of “{variant}” are listed one by one.")
    for key in axis.keys:
        with suppress(RuleError):  # a value that the rule forbids is not its own
            if rule.as_read(name, axis.value(key)).value == own:
                return key
    label = _OWN if axis.kind in TABLES else None
    axis.add(own, label)
    return axis.know(own, label)


def check_size(variants: int, controls: Sequence[Control]) -> None:
    sizes = {control.axis.name: len(control.axis.keys) for control in controls}
    if (count := variants * math.prod(sizes.values())) <= limits.PAGE_SETTINGS:
        return
    parts = [f"{variants:,} variants"] if variants > 1 else []
    parts += [f"{size:,} values of {name}" for name, size in sizes.items()]
    largest = sorted(sizes, key=sizes.__getitem__, reverse=True)
    dropped, left = [], count
    while left > limits.PAGE_SETTINGS and largest:
        dropped.append(largest.pop(0))
        left //= sizes[dropped[-1]]
    advice = f"Drop {listed(dropped)}" if left <= limits.PAGE_SETTINGS else "Drop some variants"
    if len(dropped) == 1 and (room := limits.PAGE_SETTINGS // left) > 1:
        advice += f", or cut it to {room:,} values, counting the study's own"
    raise RuleError(
        f"The page would have {count:,} settings ({' × '.join(parts)}), and the limit is {limits.PAGE_SETTINGS:,}. "
        f"{advice}."
    )
