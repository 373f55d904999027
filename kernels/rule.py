"""A rule: numbers, a state and steps, with what a reader should be told about it."""

import copy
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from types import MappingProxyType
from typing import Any

from blastodds.kernels import job, stopping
from blastodds.kernels.choices.declared import Choices, Well, bare, options_of, pick_of
from blastodds.kernels.dice.rolls import shared_roll
from blastodds.kernels.errors import RuleError, listed, refuse_unknown, shown
from blastodds.kernels.inputs import record
from blastodds.kernels.model import row_outcomes
from blastodds.kernels.model import steps as shapes
from blastodds.kernels.model.bytecode import outdated
from blastodds.kernels.model.bytecode.prepare_inputs import row_classes
from blastodds.kernels.model.declarations import Declared, Missing
from blastodds.kernels.model.expressions import names_in
from blastodds.kernels.model.number import Number
from blastodds.kernels.model.numbers import Numbers
from blastodds.kernels.model.roles import Roles, checked_roles
from blastodds.kernels.model.state import Slot, State, with_fields
from blastodds.kernels.model.step_errors import warn_designer
from blastodds.kernels.model.steps import Loop, Node, Part, Step
from blastodds.kernels.model.variant import Variant
from blastodds.kernels.plan import Plan

stopping.in_notebook()  # every question needs a rule


class Rule:
    """Numbers, a state, and the steps of one trial. A rule never changes: `using` gives a variant.

    Args:
        numbers, state: Subclasses of `Numbers` and `State`.
        steps: Functions `step(dice, n, s)`, loops and decisions, in order.
        name, about, credit: What it is called, what it models, and whose game that is.
        readings: Sentences for what is assumed beyond the numbers.
        house_rule: A sentence that every result repeats.
        measure: What is reported unless another is asked for.
        board: The rule's own names for the parts of its board, as in `{"figures": "squad"}`.
        wants: For each side that chooses, the measure that it makes as large as it can.
        wins: For each side, the event that it has won. Unless `wants` says otherwise, it wants to win and not to lose.

    Example:
        >>> class Gun(bo.Numbers):
        ...     need: int = 4
        >>> class Shots(bo.State):
        ...     hits: int = 0
        >>> def shoot(dice, n, s):
        ...     s.hits += dice.d(6) >= n.need
        >>> bo.odds(bo.Rule(Gun, Shots, shoot, shoot)).mean().value
        1.0
    """

    name: str
    about: str
    credit: str
    readings: tuple[str, ...]
    house_rule: str
    measure: str
    variant: Variant
    state: type[State]
    body: tuple[Node, ...]
    roles: Roles
    choices: Choices
    watched: tuple[str, ...] = ()  # the outcomes of named rows that measures have asked after, such as "Reds.left"
    files: Mapping[str, str] = MappingProxyType({})  # hashes of the Python that it came from, and what that read

    def __init__(
        self,
        numbers: type[Numbers],
        state: type[State],
        *steps: Part,
        name: str = "",
        about: str = "",
        credit: str = "",
        readings: Sequence[str] = (),
        house_rule: str = "",
        measure: str = "",
        board: Mapping[str, str | Sequence[str]] | None = None,
        wants: Mapping[str, str] | None = None,
        wins: Mapping[str, str] | None = None,
    ) -> None:
        for given, base in ((numbers, Numbers), (state, State)):
            if not (isinstance(given, type) and issubclass(given, base)):
                raise RuleError(
                    f"Rule(Numbers, State, steps…) needs a subclass of {base.__name__}, not {shown(given)}."
                )
        vars(self).update(name=name or state.__name__.lower(), about=about, credit=credit, house_rule=house_rule)
        body = shapes.nodes(steps)
        vars(self).update(readings=tuple(readings), state=_full_state(numbers, state, body))
        vars(self).update(body=body, roles=checked_roles(board or {}, numbers, self.state))
        vars(self)["variant"] = Variant(numbers, roles=self.roles)
        choices = Choices().winning({} if wins is None else wins).wanting({} if wants is None else wants)
        vars(self)["choices"] = _with_decisions(choices, self.state, body)
        vars(self)["measure"] = measure or self.roles.usual_measure(list(self.outcomes))
        vars(self).update(vars(self.watching(self.measure, *self.choices.wants.values())))

    def __setattr__(self, name: str, value: object) -> None:
        raise RuleError(f"A rule cannot be changed. Make a variant with rule.using({name}=…).")

    def with_parts(self, **changes: Any) -> "Rule":
        changed = copy.copy(self)
        vars(changed).update(changes)
        return changed

    def watching(self, *measures: str) -> "Rule":
        """The rule with an outcome for whatever these measures ask of a named row; itself if it has them all."""
        asked = [part for text in measures if "." in text for part in re.split(r"\bgiven\b", text)]
        if not (names := [name for name in names_in(*asked) if "." in name and name not in self.slots]):
            return self
        state, new = row_outcomes.with_row_outcomes(self.state, self.variant, names)
        return self.with_parts(state=state, watched=(*self.watched, *new)) if new else self

    def with_body(self, body: tuple[Node, ...]) -> "Rule":
        state = _full_state(self.variant.cls, self.state, body)
        return self.with_parts(state=state, body=body, choices=_with_decisions(self.choices, state, body))

    def with_numbers(self, numbers: Mapping[str, Number]) -> "Rule":
        """The rule with numbers that have already been read, in place of its own."""
        return self.with_parts(variant=self.variant.with_numbers(numbers))

    def as_read(self, name: str, value: Any) -> Number:
        """The number as it would be with this value, whether or not the rule would allow that."""
        return self.variant.read_number(name, Declared(value))

    def without_prepared(self) -> "Rule":
        """The same without what `prepare` has made, which for a big map is too much to keep for many variants."""
        return self.with_numbers(self.variant.numbers)

    @property
    def slots(self) -> Mapping[str, Slot]:
        """The fields that a measure can name."""
        return self.state._slots

    @property
    def numbers(self) -> Mapping[str, Number]:
        """Each number by name, with its value, origin and note."""
        return MappingProxyType(self.variant.numbers)

    @property
    def outcomes(self) -> Mapping[str, str]:
        """Each outcome by name, with its note."""
        return {name: slot.note for name, slot in self.slots.items() if slot.is_outcome}

    @property
    def unit(self) -> str:
        return self.variant.cls.unit

    @property
    def unused(self) -> frozenset[str]:
        """The numbers that cannot matter as it is set up. With picks, one may bear on an option that is not taken."""
        if not self.choices.picks or self.choices.own_picks:
            return frozenset(() if self.choices.picks else self.variant.unused)
        if self.variant.unused_by_any_habit is None:  # each habit is tried alone
            start, offered = self._before_habits(), (one for pick in self.choices.picks for one in pick.values.items())
            others = [(key, one) for key, some in offered for one in some.values() if one != start.numbers[key].value]
            tried = [start, *(start.with_numbers(start.numbers | {k: self.as_read(k, one)}) for k, one in others)]
            self.variant.unused_by_any_habit = self.variant.unused.intersection(*(one.unused for one in tried))
        return self.variant.unused_by_any_habit

    @property
    def remarks(self) -> tuple[str, ...]:
        """Sentences on how its rolls and files were read, where that may surprise. Every result repeats them."""
        own = shared_roll(self.name).notation.remarks if is_notation(self) else ()
        read = (line for number in self.numbers.values() for line in number.remarks)
        return tuple(dict.fromkeys([*self._outdated(), *own, *read]))

    def _functions(self) -> outdated.Functions:
        habits = tuple(self.choices.habits.values())
        key = "functions", id(self.body), habits  # the body is held with them, so no id comes twice
        functions, _ = job.once(key, lambda: (outdated.designers_functions(self.body, habits), self.body))
        return functions

    def _outdated(self) -> list[str]:
        """A sentence for each part of it that the designer has since replaced."""
        if not self.files:
            classes = [self.state, self.variant.cls, *row_classes(self.variant.cls)]
            return list(outdated.redefinitions(self._functions(), classes))
        edited = [record.own_name(file) for file, was in self.files.items() if record.digest(file) not in (was, None)]
        return [
            f"Outdated: {name} has been edited, and this still uses the old one. Load the rule again."
            for name in edited
        ]

    def is_edited_since(self, moment: int) -> bool:
        """Whether it would now run other code than at this `history.now()`, as after an edit to a helper."""
        return outdated.is_edited_since(moment, self._functions(), self.variant.cls)

    def using(self, /, **numbers: Any) -> "Rule":
        """A variant with other numbers. "Reds.models" is a cell of a table, and `spacing` one of a formation.

        Args:
            numbers: Each by name. One wrapped in `assumed` is marked as a guess. One that a side picked is now fixed.

        Returns:
            The variant. The rule itself is unchanged.

        Example:
            >>> bo.odds(bo.load("d6 + bonus >= 5").using(bonus=1)).mean().value
            0.5
        """
        numbers = self.variant.numbers.flattened(numbers)
        start, choices, refusals = self._before_habits(), self.choices.without(numbers), []
        for picks in chain([{}], choices.settings()):  # the rule may allow these numbers only with some of the picks
            try:
                variant = start.using(picks | numbers, self.name)
                return self.with_parts(variant=variant, choices=choices.with_habits(variant))
            except RuleError as error:
                refusals.append(error)
        raise refusals[0]

    def _before_habits(self) -> Variant:
        """A result's rule holds the habits that were picked for it, which another variant may not offer."""
        variant, habits = self.variant, (name for pick in self.choices.picks if pick.is_habit for name in pick.values)
        usual = {name: variant.read_number(name, variant.numbers[name].declaration.declared) for name in habits}
        return variant.with_numbers({**variant.numbers, **usual}) if usual else variant

    def with_picks_fixed(self) -> "Rule":
        """The rule with its picked numbers as they now are, and no longer anyone's to pick."""
        return self.with_parts(choices=self.choices.without(dict.fromkeys(self.choices.numbers)))

    def wanting(self, /, **wants: str) -> "Rule":
        """A variant in which these sides want other things.

        Args:
            wants: For each side, the measure whose average it makes as large as it can.

        Returns:
            The variant.

        Example:
            >>> cautious = bo.load("d6 + bonus").wanting(you="-total").picking("you", bonus=[0, 2])
            >>> bo.odds(cautious).mean().value
            3.5
        """
        return self.with_parts(choices=self.choices.wanting(wants)).watching(*wants.values())

    def playing_for(self, measure: str) -> "Rule":
        """Sides that play well, where this is one side's chance of winning, play to raise it and to lower it.

        A side that would otherwise trade wins for draws could make a weapon seem to be worth less than nothing.
        """
        choices = self.choices
        side = next((side for side, event in choices.wins.items() if bare(event) == bare(measure)), None)
        if not (side and choices.well and choices.wants == choices.usual_wants()):
            return self
        event = choices.wins[side]
        return self.wanting(**{one: event if one == side else f"-({event})" for one in choices.wins})

    def picking(self, side: str, /, *, blind: bool = False, **numbers: Any) -> "Rule":
        """A variant in which a side picks some numbers before any dice are rolled, having seen the earlier picks.

        Args:
            side: Who picks. `wanting` says what for.
            blind: If true, it does not see the pick just before, so both sides may do best to mix their picks.
            numbers: For each, a list of its options, or a dict of them by label.

        Returns:
            The variant, whose odds are those with the best picks.

        Example:
            >>> duel = bo.load("d6 + edge - guard").wanting(you="total", them="-total")
            >>> bo.odds(duel.picking("you", edge=[0, 2]).picking("them", guard=[0, 1])).mean().value
            4.5
        """
        numbers = self.variant.numbers.flattened(numbers)
        pick = pick_of(side, numbers, blind, lambda name, value: _check_option(self, name, value))
        taken = {name: one for name, one in self.numbers.items() if not (one.table and name in pick.values)}
        for name in taken.keys() & pick.values.keys():  # it is no longer anyone's guess, and needs no setting
            now = next(iter(pick.values[name].values())) if name in self.variant.unset else taken[name].value
            taken[name] = self.as_read(name, now)
        variant = self.variant.with_numbers(taken)
        return self.with_parts(variant=variant, choices=self.choices.picking(pick).with_habits(variant))

    def playing_well(self, *, blind: bool = False) -> "Rule":
        """A variant in which each side picks the best of the rule's own habits, afresh whenever a number changes.

        Args:
            blind: If true, the second side does not see the first one's pick. A habit that you have set stays set.

        Returns:
            The variant.

        Example:
            >>> bo.load("generic.battle").playing_well().choices.numbers
            ['red_throws', 'blue_on_grenade']
        """
        if self.variant.cls.sane_habits is Numbers.sane_habits:
            raise RuleError(
                f"{self.name} offers no habits to play well with. List each side's options with picking, or in a "
                "study with pick."
            )
        fixed = {name for name, one in self.numbers.items() if one.origin != one.declaration.declared.origin}
        well = Well(bool(blind), frozenset(fixed.difference(self.choices.numbers)))
        return self.with_parts(choices=replace(self.choices, well=well).with_habits(self.variant))

    def playing(self, /, **habits: Any) -> "Rule":
        """A variant with a habit in place of best play: that option wherever it is allowed, and the best elsewhere.

        Args:
            habits: For each decision's field, an option, or a function `habit(n, s)` that gives one. None drops it.
                For a number that a side picks, the value that it always takes.

        Returns:
            The variant.

        Example:
            >>> rash = bo.load("burning_terrain.advance").playing(route="through")
        """
        fixed = {name: option for name, option in habits.items() if name in self.choices.numbers}
        rule = self.using(**fixed) if fixed else self
        others = {name: habit for name, habit in habits.items() if name not in fixed}
        return rule.with_parts(choices=rule.choices.playing(others, rule.state))

    def replacing(self, step: str | Callable[..., Any], *steps: Part) -> "Rule":
        """A variant with other steps in place of this one. The first of them rolls the same dice as the old step."""
        new = list(shapes.nodes(steps))
        if isinstance(new[0], Step):
            return self._edited(step, lambda old: [Step(new[0].function, old.name), *new[1:]])  # type: ignore[union-attr]
        return self._edited(step, lambda _: new)

    def adding(self, *steps: Part, after: str | Callable[..., Any] | None = None) -> "Rule":
        """A variant with more steps: after the step named, inside the same loops, or else at the end."""
        if after is not None:
            return self._edited(after, lambda old: [old, *shapes.nodes(steps)])
        return self.with_body((*self.body, *shapes.nodes(steps)))

    def extended(self, *classes: type[Numbers] | type[State]) -> "Rule":
        """A variant with more numbers or fields, for the steps that you add or replace. What is set stays set.

        Args:
            classes: Subclasses of `Numbers` or `State`. A `prepare` in one must call `super().prepare()`.

        Returns:
            The variant.

        Example:
            >>> class Jams(bo.Numbers):
            ...     jam: bo.Chance = "1/6"
            >>> class Jammed(bo.State):
            ...     jammed: bool = False
            >>> def check_jam(dice, n, s):
            ...     s.jammed = dice.chance(n.jam)
            >>> gun = bo.load("generic.attack").extended(Jams, Jammed).adding(check_jam)
            >>> print(bo.odds(gun.using(jam="1/4")).chance("jammed").fraction)
            1/4
        """
        old = self.variant
        joined: dict[type, Any] = {Numbers: old.cls, State: self.state}
        for more in classes:
            if not (base := next((one for one in joined if isinstance(more, type) and issubclass(more, one)), None)):
                raise RuleError(f"extended needs subclasses of Numbers or State, not {shown(more)}.")
            # Under the designer's own qualified name, it would be taken for an old definition of their class.
            names = {"__module__": more.__module__, "__qualname__": f"extended.{more.__name__}"}
            joined[base] = type(more.__name__, (more, joined[base]), names)
        new = Variant(joined[Numbers], roles=old.roles)
        numbers = dict(new.numbers)
        for name, number in old.numbers.items():
            if new.cls._fields.get(name) is old.cls._fields.get(name):
                numbers[name] = number
            elif number.origin == "yours" or numbers[name].parsed is Missing:  # declared anew, as for more columns
                numbers[name] = replace(new.read_number(name, Declared(number.value)), files=number.files)
        return self.with_parts(variant=new.with_numbers(numbers), state=joined[State]).with_body(self.body)

    def _edited(self, step: str | Callable[..., Any], edit: Callable[[Step], Sequence[Node]]) -> "Rule":
        name = step if isinstance(step, str) else shapes.function(step, "The step").__name__
        known = {node.name: None for node, _ in shapes.walk(self.body) if isinstance(node, Step)}
        refuse_unknown(f"{self.name} has no step", name, among=known)
        changed = self.with_parts(readings=(*self.readings, f'This variant changes the steps, at "{name}".'))
        return changed.with_body(shapes.edited(self.body, lambda old: edit(old) if old.name == name else [old]))

    def plan(self) -> Plan:
        """The rule ready to run, with its decisions solved. Its picks are made by whatever asks for a result."""
        if is_notation(self) and (unset := self.variant.unset) and self.remarks:
            raise RuleError(
                f"No value is set for {listed(unset)}. Set it, as in {unset[0]}=3. {' '.join(self.remarks)}"
            )
        checked, key = job.question_cache(), ("outdated", self.body, self.variant.cls, *self.choices.habits.values())
        if checked is None or checked.setdefault(key, mark := object()) is mark:  # once for a question's many runs
            for sentence in self._outdated():
                warn_designer(sentence)
        body = row_outcomes.recording(self.body, self.state, self.variant, self.watched)
        plan = Plan(self.variant, self.state, body)
        if not self.choices.decisions:
            return plan
        from blastodds.kernels.choices.played import Played

        return Played(plan, body, self.choices)

    def __str__(self) -> str:
        from blastodds.reports.text import display

        return display.text(self)

    def _repr_html_(self) -> str:
        from blastodds.reports.text import display

        return display.html(self)

    def __repr__(self) -> str:
        yours = [f"{name}={number.value!r}" for name, number in self.numbers.items() if number.origin == "yours"]
        return f"<Rule {self.name}{': ' * bool(yours)}{', '.join(shown(part).strip(chr(34)) for part in yours)}>"


def _with_decisions(choices: Choices, state: type[State], body: tuple[Node, ...]) -> Choices:
    decisions = tuple(shapes.decisions(body))
    for decision in decisions:
        options_of(decision, state)
    habits = {name: habit for name, habit in choices.habits.items() if any(one.name == name for one in decisions)}
    return replace(choices, decisions=decisions, habits=habits)


def _check_option(rule: Rule, name: str, value: Any) -> None:
    """Refuse a value that cannot be read. One that the rule forbids is only no option."""
    if name in rule.numbers:
        rule.as_read(name, value)
    else:
        rule.using(**{name: value})


def _full_state(numbers: type[Numbers], state: type[State], body: tuple[Node, ...]) -> type[State]:
    """The state, checked, with the `per` fields of its rows, and an outcome for each loop that counts its passes."""
    loops = [node for node, _ in shapes.walk(body) if isinstance(node, Loop)]
    rows = (base for row in row_classes(numbers) for base in reversed(row.__mro__))
    state = with_fields(state, {name: one for row in rows for name, one in vars(row).get("_for_state", {}).items()})
    state = with_fields(state, {loop.counts: (int, 0) for loop in loops if loop.counts})
    for name in {loop.counts for loop in loops if loop.counts}:
        if state._slots[name].type != "int" or state._slots[name].per:
            raise RuleError(f'A loop counts its passes in "{name}", so that must be an int field.')
    if not (outcomes := [name for name, slot in state._slots.items() if slot.is_outcome]):
        raise RuleError(f"{state.__name__} has no outcome. Give it an int or bool field, or a float a resolution.")
    for name in outcomes:
        if name in numbers._fields and numbers._fields[name].settable:
            raise RuleError(f'"{name}" is both a number and an outcome. Rename one; a loop takes counts="…".')
    return state


class NotationNumbers(Numbers):
    """The numbers of a rule that is dice notation, whose name is the roll."""


def is_notation(rule: Rule) -> bool:
    return issubclass(rule.variant.cls, NotationNumbers)
