"""The controls of `explore`, in folding groups where there are many. A group's title counts what is in it."""

import math
from collections.abc import Iterator, Sequence

import ipywidgets as widgets

from blastodds.kernels.errors import counted
from blastodds.kernels.rule import Rule
from blastodds.reports.widgets.controls import MAP_STYLE, Control

_IN_VIEW = 14  # controls that fit beside the chart
_YOURS, _GUESSES, _SET_UP, _GIVEN = _TITLES = "Your own numbers", "Guesses", "The set-up", "From the rules"


def _title(rule: Rule, name: str) -> str:
    if (number := rule.numbers[name]).table and not number.plausible:
        return _SET_UP
    if number.origin == "assumed":
        return _SET_UP if number.sets_the_scene else _GUESSES
    return _YOURS if number.origin == "yours" else _GIVEN


def _groups(rule: Rule, controls: Sequence[Control]) -> Iterator[tuple[str, list[Control]]]:
    """A group too long to fit beside the chart is cut into even parts."""
    for title in _TITLES:
        members = [control for control in controls if _title(rule, control.name) == title]
        parts = math.ceil(len(members) / _IN_VIEW)
        for part in range(parts):
            some = members[part * len(members) // parts : (part + 1) * len(members) // parts]
            yield f"{title} ({some[0].label} … {some[-1].label})" if parts > 1 else title, some


class Panel:
    """`widget` holds every control. One group is open at a time, so that the chart stays in view."""

    def __init__(self, rule: Rule, controls: Sequence[Control]) -> None:
        self._groups = list(_groups(rule, controls)) if len(controls) > _IN_VIEW else []
        self._folds = widgets.Accordion([widgets.VBox([one.widget for one in some]) for _, some in self._groups])
        self._folds.selected_index = 0 if self._groups else None
        parts = [self._folds] if self._groups else [control.widget for control in controls]
        self.widget = widgets.VBox([*parts, widgets.HTML(MAP_STYLE)], layout={"flex": "0 0 34em", "max_width": "100%"})
        self.count_changes()

    def count_changes(self) -> None:
        for place, (title, members) in enumerate(self._groups):
            changed = sum(control.is_moved for control in members)
            count = counted(len(members), "number")
            self._folds.set_title(place, f"{title}: {count}, {changed} changed" if changed else f"{title}: {count}")
