"""What a rule says about its players: what each side wants, what it picks before the dice, and any habits."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import product
from types import FunctionType
from typing import Any, NamedTuple

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, errors_in, listed, refuse_unknown, shown, suggestion
from blastodds.kernels.inputs import values
from blastodds.kernels.model import steps
from blastodds.kernels.model.expressions import Expression, Names
from blastodds.kernels.model.state import Slot, State
from blastodds.kernels.model.steps import Decision
from blastodds.kernels.model.variant import Variant

Habit = int | FunctionType


@dataclass(frozen=True)
class Pick:
    """A side sets some numbers. Each has its values by label, or by place if they were given as a list."""

    side: str
    values: Mapping[str, Mapping[str | int, Any]]
    blind: bool = False
    is_habit: bool = False  # the rule offered these options, for this variant


class Well(NamedTuple):
    """The sides pick among the habits that the rule offers, but for those that have been `fixed`."""

    blind: bool
    fixed: frozenset[str]


@dataclass(frozen=True)
class Choices:
    """True for a rule that is played."""

    decisions: tuple[Decision, ...] = ()
    wants: Mapping[str, str] = field(default_factory=dict)
    wins: Mapping[str, str] = field(default_factory=dict)  # for each side, the event that it has won
    well: Well | None = None
    picks: tuple[Pick, ...] = ()
    habits: Mapping[str, Habit] = field(default_factory=dict)
    retired: frozenset[str] = frozenset()  # sides whose picks have been fixed
    beat_the_plan: bool = False  # the habits were taken up because a plan on fixed directions did worse

    def __bool__(self) -> bool:
        return bool(self.decisions or self.picks)

    @property
    def numbers(self) -> list[str]:
        """Those that the sides pick for themselves."""
        return [name for pick in self.picks for name in pick.values]

    @property
    def own_picks(self) -> tuple[Pick, ...]:
        """Those that the designer listed."""
        return tuple(pick for pick in self.picks if not pick.is_habit)

    @property
    def combinations(self) -> int:
        return math.prod(len(tried) for pick in self.picks for tried in pick.values.values())

    def settings(self) -> Iterator[dict[str, Any]]:
        """Each combination of the designer's own picks."""
        picked = {name: tried.values() for pick in self.own_picks for name, tried in pick.values.items()}
        return (dict(zip(picked, one, strict=True)) for one in product(*picked.values()) if picked)

    def winning(self, wins: Mapping[str, str]) -> "Choices":
        """Each side then wants to win and not to lose."""
        declared = replace(self, wins=Choices().wanting(wins).wants)
        return declared.wanting(declared.usual_wants())

    def usual_wants(self) -> dict[str, str]:
        return {
            side: " - ".join(f"({self.wins[one]})" for one in dict.fromkeys([side, *self.wins])) for side in self.wins
        }

    def are_opposed(self, one: str, other: str) -> bool:
        """Whether it is plain from what they want that one side's gain is the other's loss."""
        ours, theirs = (bare(self.wants[side]) for side in (one, other))
        is_duel = self.wins.keys() == {one, other} and self.usual_wants().items() <= self.wants.items()
        return is_duel or f"-({ours})" == theirs or f"-({theirs})" == ours

    def with_habits(self, variant: Variant) -> "Choices":
        """With a pick for each side among the habits that can matter, whatever else is picked."""
        if not self.well:
            return self
        offered: dict[str, dict[str, dict[str | int, Any]]] = {}
        for setting in list(self.settings()) or [{}]:
            with suppress(RuleError):  # these picks are forbidden, or a number is yet to be set
                for side, name, options in (variant.using(setting, "") if setting else variant).prepared.sane_habits():
                    if name not in self.well.fixed and name not in setting:
                        offered.setdefault(side, {}).setdefault(name, {}).update(options)
        sides = [side for side in dict.fromkeys([*self.wants, *offered]) if side in offered]
        picks = (Pick(side, offered[side], self.well.blind and k == 1, True) for k, side in enumerate(sides))
        return replace(self, picks=(*self.own_picks, *picks))

    def sides(self, state: type[State]) -> list[str]:
        """Those that choose something, in the order of `wants`."""
        found = [pick.side for pick in self.picks] + [side for one in self.decisions for side in sides_of(one, state)]
        return [side for side in dict.fromkeys([*self.wants, *found]) if side in found]

    def wanting(self, wants: Mapping[str, Any]) -> "Choices":
        if not isinstance(wants, Mapping):
            raise RuleError(f'wants is {shown(wants)}. Give each side its measure, as in {{"player": "score"}}.')
        for side, measure in wants.items():
            if not isinstance(measure, str):
                raise RuleError(
                    f'What {side} wants is {shown(measure)}. Write a measure as text, such as "-casualties".'
                )
        return replace(self, wants={**self.wants, **wants})

    def picking(self, pick: Pick) -> "Choices":
        """A number that was picked before is now picked here."""
        picks = self.without(pick.values).own_picks
        if pick.blind and (not picks or picks[-1].blind):
            raise RuleError(
                "A blind pick is made at the same time as the pick before it, which must not be blind itself."
            )
        choices = replace(self, picks=(*picks, pick))
        limits.at_most("The number of combinations of picks", choices.combinations, limits.PICKS)
        return choices

    def without(self, numbers: Mapping[str, Any]) -> "Choices":
        """A number that has been set is no longer anyone's to pick."""
        picks: list[Pick] = []
        has_partner = False
        for pick in self.picks:
            left = {name: tried for name, tried in pick.values.items() if name not in numbers}
            if left:
                picks.append(replace(pick, values=left, blind=pick.blind and has_partner))
            has_partner = bool(left)
        retired = self.retired | {pick.side for pick in self.picks} - {pick.side for pick in picks}
        well = self.well and self.well._replace(fixed=self.well.fixed.union(numbers))
        return replace(self, picks=tuple(picks), retired=retired, well=well)

    def playing(self, habits: Mapping[str, Any], state: type[State]) -> "Choices":
        refuse_unknown("The rule has no decision", *habits, among=dict.fromkeys(one.name for one in self.decisions))
        read = dict(self.habits)
        for name, habit in habits.items():
            found = [one for one in self.decisions if one.name == name]
            if habit is None:
                read.pop(name, None)
            else:
                read[name] = steps.function(habit, "The habit") if callable(habit) else _option(found, state, habit)
        return replace(self, habits=read)

    def aims(self, variant: Variant, state: type[State], sides: Sequence[str]) -> dict[str, Expression]:
        """What each of these sides wants, checked."""
        every = self.sides(state)
        for side in self.wants.keys() - {*every, *self.retired, *self.wins}:
            if get_close_matches(side, every) or (self.decisions and not self.picks):
                raise RuleError(f"There is no side {shown(side)} to want anything. {suggestion(side, every)}")
        names, found = Names.of(state._slots, variant.numbers, *self.wants.values()), {}
        for side in sides:
            if side not in self.wants:
                raise RuleError(
                    f"The side {shown(side)} has a choice, but the rule does not say what it wants. Name the measure "
                    f'that it makes as large as it can, as in wants={{"{side}": "score"}} or .wanting({side}="score").'
                )
            with errors_in(f"In what {side} wants"):
                found[side] = Expression(self.wants[side], names)
        return found


def bare(measure: str) -> str:
    return re.sub(r"""[\s"']""", "", measure)


def sides_of(decision: Decision, state: type[State]) -> list[str]:
    slot = state._slots.get(decision.by)
    return [word for _, word in slot.words] if slot and slot.words and not slot.per else [decision.by]


def options_of(decision: Decision, state: type[State]) -> dict[int, str]:
    """Each option's value and word, in the order in which ties are settled."""
    slot = state._slots.get(decision.name)
    if slot is None:
        raise RuleError(f"The state has no field {shown(decision.name)}. {suggestion(decision.name, state._slots)}")
    every = dict(slot.words) or ({0: "no", 1: "yes"} if slot.type == "bool" else None)
    if slot.per or slot.type == "float" or not (every or decision.options):
        raise RuleError(
            f'"{slot.name}" cannot be decided. Make it a Choice or a bool, or an int with options=range(…) in decide.'
        )
    options = {value: word_of(slot, value) for value in decision.options or every or ()}
    if every and options.keys() - every.keys():
        raise RuleError(f'"{slot.name}" cannot be {min(options.keys() - every.keys())}, so that is no option.')
    if max(options) - min(options) >= limits.OPTIONS:
        raise RuleError(f'The options of "{slot.name}" must be numbered within a range of {limits.OPTIONS}.')
    return options


def word_of(slot: Slot, value: Any) -> str:
    """A field's value as a player would say it."""
    if isinstance(value, tuple):
        return f"[{', '.join(word_of(slot, cell) for cell in value)}]"
    if slot.type == "bool":
        return "yes" if value else "no"
    return dict(slot.words).get(value) or (f"{value:g}" if slot.type == "float" else str(int(value)))


def _option(decisions: Sequence[Decision], state: type[State], given: Any) -> int:
    options = {value: word for one in decisions for value, word in options_of(one, state).items()}
    typed = {"true": "yes", "false": "no"}.get(values.tidy(given), values.tidy(given)).replace(" ", "_")
    for value, word in options.items():
        if typed == word or (isinstance(given, int) and given == value):
            return value
    raise RuleError(f"{decisions[0].name} has no option {shown(given)}. Choose from {listed(options.values(), 'or')}.")


def pick_of(side: str, numbers: Mapping[str, Any], blind: bool, check: Callable[[str, Any], object]) -> Pick:
    """`check` refuses a number that the rule lacks, or a value that it cannot read."""
    if not isinstance(side, str) or not numbers:
        raise RuleError('picking takes a side and its numbers, as in picking("enemy", reaction=["stand", "dodge"]).')
    found: dict[str, Mapping[str | int, Any]] = {}
    for name, tried in numbers.items():
        if not isinstance(tried, Mapping | list | tuple | range) or not 0 < len(tried) <= limits.PICKS:
            raise RuleError(f"{side} picks {name} from {shown(tried)}. Give a list of 1 to {limits.PICKS:,} values.")
        found[name] = (
            {str(k): one for k, one in tried.items()} if isinstance(tried, Mapping) else dict(enumerate(tried))
        )
        for value in found[name].values():
            check(name, value)
    return Pick(side, found, bool(blind))
