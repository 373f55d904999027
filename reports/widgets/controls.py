"""A slider, a drop-down or a box for each of a rule's numbers. Only `explore` imports this, as it needs ipywidgets."""

from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets

from blastodds.analysis.results.wording import meaning
from blastodds.analysis.vary import perturb
from blastodds.analysis.vary.axis import Axis
from blastodds.analysis.vary.default_ranges import usual_span, usual_values
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.model.declarations import Missing
from blastodds.kernels.model.number import Number
from blastodds.kernels.rule import Rule

_STEPS = 24  # of a slider, at most
_NEAR = 3  # whole numbers on offer to each side of the present one
_TABLES = "rows", "table", "bands"
_MAP_ROWS = 8, 24  # of a map's box, at least and at most
_TOOLTIP = "tooltip" if int(widgets.__version__.partition(".")[0]) >= 8 else "description_tooltip"
MAP_STYLE = "<style>.blastodds-map textarea {font-family: monospace; white-space: pre; overflow: auto}</style>"


class Control:
    """The widget for one number. `value` is what `using` takes for where it stands."""

    def __init__(self, rule: Rule, name: str) -> None:
        self.name, self._axis = name, Axis(rule, name)
        axis, number = self._axis, rule.numbers[name]
        self.label = meaning.capital(meaning.label(rule, name))
        look: dict[str, Any] = {
            "description": self.label,
            _TOOLTIP: f"{name}: {number.note} ({number.origin})",
            "style": {"description_width": "14em"},
            "layout": {"width": "auto", "flex": "none"},
        }
        self._typed = axis.kind in ("roll", "text", "map", "list", "flag")
        if axis.kind == "flag" and number.value is not None:
            self.widget = widgets.Checkbox(number.value, **look)
        elif axis.kind == "map":
            rows = min(max(len(_text(number).splitlines()) + 1, _MAP_ROWS[0]), _MAP_ROWS[1])
            look["style"] = {"description_width": "3em"}
            self.widget = widgets.Textarea(_text(number), rows=rows, continuous_update=False, **look)
            self.widget.add_class("blastodds-map")
        elif self._typed:
            self.widget = widgets.Text(_text(number), continuous_update=False, **look)
        else:
            now = self._fill(rule)
            options = [(axis.label(key), place) for place, key in enumerate(axis.keys)]
            if axis.is_quantity:
                self.widget = widgets.SelectionSlider(options=options, value=now, continuous_update=False, **look)
            else:
                self.widget = widgets.Dropdown(options=options, value=now, **look)
        self._start = self.widget.value

    def _fill(self, rule: Rule) -> int:
        """Give the axis the values to offer. Gives the place of the present one."""
        axis, number = self._axis, rule.numbers[self.name]
        if number.value is None:
            axis.add(None)
        elif number.kind in _TABLES:
            axis.take({"as given": number.value} | {f"rival {k}": one for k, one in enumerate(number.plausible, 1)})
            return 0
        usual_values(rule, axis, _STEPS)
        for value in (*number.plausible, number.value):
            axis.add(value)
        if axis.kind == "whole":  # wide limits make wide steps, but the next few values matter most
            low, high = usual_span(rule, axis)
            near = int(low) + _NEAR if axis.now is None else axis.now
            for value in range(max(int(low), near - _NEAR), min(int(high), near + _NEAR) + 1):
                axis.add(value)
        axis.sort_for_slider()
        return axis.keys.index(axis.now)

    @property
    def is_moved(self) -> bool:
        return bool(self.widget.value != self._start)

    @property
    def value(self) -> Any:
        if self._typed:
            return self.widget.value
        key = self._axis.keys[self.widget.value]
        return key if self._axis.is_quantity else self._axis.value(key)

    def reset(self) -> None:
        self.widget.value = self._start


def _text(number: Number) -> str:
    """A value as it would be typed."""
    parts = number.value if isinstance(number.value, list) else [number.value]
    return ", ".join(str(part) for part in parts if part is not None)


def controls(rule: Rule, names: str | Sequence[str] | None) -> list[Control]:
    """For the numbers named, or else for all but the tables that have no rivals."""

    def has_control(number: Number) -> bool:
        is_missing_cell = number.table and number.parsed is Missing
        return (number.kind not in _TABLES or bool(number.plausible)) and not is_missing_cell

    usual = [name for name, number in perturb.adjustable(rule).items() if has_control(number)]
    names = usual if names is None else [names] if isinstance(names, str) else names
    if not isinstance(names, Sequence) or not all(isinstance(name, str) for name in names):
        raise RuleError(f'numbers is {shown(names)}. List their names, as in ["skill", "flip"].')
    for name in names:
        if not has_control(rule.variant.numbers.found(name, rule.name)):
            raise RuleError(f"{name} has no slider or drop-down. Set it first, as in explore(rule.using({name}=…)).")
    if not names:
        raise RuleError(f"{rule.name} has no number to explore. In dice notation, name one, as in 4d6 <= need.")
    return [Control(rule, name) for name in dict.fromkeys(names)]
