"""Which controls a page has: the designer's choice, or else ours."""

from collections.abc import Iterator, Sequence
from typing import Any

from blastodds.analysis.study.study import Study
from blastodds.analysis.vary import perturb
from blastodds.analysis.vary.axis import Axis
from blastodds.analysis.vary.bundles import refuse_overlap
from blastodds.analysis.vary.default_ranges import usual_values
from blastodds.kernels.errors import RuleError, shown, suggestion
from blastodds.kernels.model.number import Number
from blastodds.kernels.rule import Rule
from blastodds.reports.content import caveats, grounds
from blastodds.reports.content.key_table import focus
from blastodds.reports.share.controls import TABLES, Control, axis_for, check_size, control_of
from blastodds.reports.share.options import Options
from blastodds.reports.share.subjects import Subject, grids_of

# When the choice is ours
_CONTROLS = 4
_SETTINGS = 200
_NEAR = 2  # values on offer to each side of the present one


def controls_of(study: Study, subjects: Sequence[Subject], options: Options) -> list[Control]:
    if options.controls is None:
        axes = _our_choice(study, subjects)
    else:
        axes = [axis_for(subjects, name, values, study.folder) for name, values in options.controls.items()]
        refuse_overlap(axes)
    names = [axis.name for axis in axes]
    for name in options.labels:
        if name not in names:
            raise RuleError(f"labels has {shown(name)}, which is not one of the controls. {suggestion(name, names)}")
    controls = [one for axis in axes if (one := control_of(axis, subjects, options.labels.get(axis.name, "")))]
    for name in set(options.controls or ()) - {control.axis.name for control in controls}:
        raise RuleError(f"{name} cannot be a control, as every measure sets it for itself. Set it under [numbers].")
    check_size(len(subjects[0].rules), controls)
    return controls


def _our_choice(study: Study, subjects: Sequence[Subject]) -> list[Axis]:
    """A sweep's page has all of its numbers. Any other has the first few candidates that keep it small."""
    if grids := grids_of([focus(study)]):
        return list(grids[0].axes)
    chosen: list[Axis] = []
    count, taken = len(subjects[0].rules), set[str]()
    unset = {name for rule in subjects[0].rules.values() for name in rule.variant.unset}
    for axis in _candidates(study, subjects):
        sets = set(axis.ever_set)
        if sets & taken or not (control := control_of(axis, subjects)):
            continue
        size = len(control.axis.keys)
        if sets & unset or (size > 1 and count * size <= _SETTINGS and len(chosen) < _CONTROLS):
            chosen, count, taken = [*chosen, axis], count * size, taken | sets
        if unset <= taken and (len(chosen) >= _CONTROLS or 2 * count > _SETTINGS):
            break
    return chosen


def _candidates(study: Study, subjects: Sequence[Subject]) -> Iterator[Axis]:
    """What the study varies, then the guesses that sway it most, then the numbers that the designer set or wrote."""
    rules = list(subjects[0].rules.values())
    rule = rules[0]
    for grid in grids_of(study.parts):
        if grid.rule.name == rule.name:
            yield from grid.axes
    sway = grounds.sway(study)
    guesses = [one.numbers[name] for one, name in caveats.guessed_in(study)]
    guesses.sort(key=lambda number: (-sway.get(number.name, 0), not number.plausible))
    names = [*study.varied, *(number.name for number in guesses if sway.get(number.name, 1))]
    names += [name for name, number in rule.numbers.items() if number.origin == "yours"]
    names += [] if rule.credit else [name for name in rule.numbers if sway.get(name, 1)]
    for name in dict.fromkeys(names):
        number = rule.numbers.get(name)
        if number is None or number.kind in TABLES or name in (*rule.choices.numbers, *rule.unused):
            continue
        alike = all(name in other.numbers and other.numbers[name].value == number.value for other in rules)
        if alike and (axis := _nearby(rule, number, wide=name in study.varied)):
            refusals = (perturb.passes_by(other, name, axis.value(key)) for other in rules for key in axis.keys)
            if not any(refusals):
                yield axis


def _nearby(rule: Rule, number: Number, *, wide: bool) -> Axis | None:
    """Its rival values and a few round its own, or if `wide` its usual range, less any that the rule forbids."""
    name, axis = number.name, Axis(rule, number.name)
    values: list[Any] = list(number.plausible)
    if number.kind == "whole" and number.value is not None and not wide:
        values += range(number.value - _NEAR, number.value + _NEAR + 1)
    elif (wide or not values) and (axis.is_quantity or number.other_options):
        values += map(axis.value, usual_values(rule, axis, None if wide else 2 * _NEAR).keys)
    if not rule.variant.unset:
        values = [value for value in values if perturb.changed(rule, **{name: value})]
    return Axis(rule, name).take(values) if values else None
