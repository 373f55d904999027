"""A tuning's verdict and tables."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.listing import Cell, Listing
from blastodds.analysis.results.wording.events import in_words
from blastodds.analysis.results.wording.meaning import capital
from blastodds.analysis.search.goals import Bounds, Goal
from blastodds.analysis.search.race import Look
from blastodds.analysis.stats import phrases, rounding
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.vary.axis import Axis, Key
from blastodds.kernels.errors import counted, listed

if TYPE_CHECKING:
    from blastodds.analysis.questions.tune.tune import Tuning

_OTHERS = 5  # settings in the table of the next best
_CONFLICTS = 2  # in the verdict
MET, MISSED, CLOSE = "yes", "no", "too close to call"


def subject(found: Answer, goal: Goal) -> str:
    """What a goal is about, as in "the chance of no enemy casualties"."""
    if goal.measure.label:
        return f"“{goal.measure.label}”"
    if goal.measure.inside_sd:
        return f"the {goal.measure}"
    words = in_words(goal.measure.text, found.rule)
    if goal.measure.text == "total":
        return "the chance of success" if goal.is_chance else "the average total"
    if goal.is_chance:
        return f"the chance of {f'“{words}”' if goal.measure.of in found.rule.outcomes else words}"
    return f"the average number of {words}" if re.fullmatch(r"\w+s", goal.measure.of) else f"the average of “{words}”"


def title(found: Answer, goal: Goal) -> str:
    return goal.measure.label or capital(subject(found, goal).removeprefix("the "))


def status(goal: Goal, figure: Estimate) -> str:
    return "" if goal.way or figure.is_missing else _met(goal.misses(figure, 1))


def all_of(goals: Sequence[Goal]) -> str:
    """Those that have a range, as in "both goals". Empty if none has."""
    return ["", "the goal", "both goals", "every goal"][min(sum(not goal.way for goal in goals), 3)]


def too_close(found: Answer, pairs: Iterable[tuple[Goal, Estimate]]) -> list[str]:
    """A sentence, if noise leaves it open whether some figures meet their goals."""
    close = [subject(found, goal) for goal, figure in pairs if status(goal, figure) == CLOSE]
    verb = "are" if close[1:] else "is"
    return [f"{capital(listed(close))} {verb} so near the limit that it is {CLOSE}."] if close else []


def _met(miss: Bounds) -> str:
    return MET if not miss.most else MISSED if miss.least else CLOSE


def _moves(found: "Tuning", look: Look, *, before: bool = True) -> list[str]:
    """Each number that changes, as in "skill from 5 to 6". One that followed from others may no longer do so."""
    moves, pinned = [], []
    for axis, key in zip(found.axes, found.race.keys(look.setting), strict=True):
        if key != axis.now:
            was = f" from {axis.spoken(axis.now)}" if before and axis.now is not None else ""
            moves.append(f"{axis.called}{was} to {axis.spoken(key)}")
        elif axis.name in found.rule.numbers and found.rule.numbers[axis.name].value is None and key is not None:
            pinned.append(f"{axis.called} to a fixed {axis.spoken(key)}")
    return moves and moves + pinned


def against_goal(goal: Goal, figure: Estimate) -> str:
    """Two digits, unless rounding would put it on the wrong side of the goal, or on its end."""
    if goal.way or figure.is_missing:
        return phrases.rough(figure)
    rounded = round(figure.value, rounding.places_for(figure.value, 2))
    return phrases.rough(figure) if bool(goal.miss(rounded)) == bool(goal.misses(figure, 1).likeliest) else figure.short


def sentences(found: "Tuning") -> list[str]:
    moves, pairs = _moves(found, found.chosen), list(zip(found.goals, found.figures, strict=True))
    verb = "change" if any(axis.now is not None for axis in found.axes) else "set"
    goals, pushed = all_of(found.goals), [goal for goal in found.goals if goal.way]
    if not found.reached:
        told = [f"No setting {'' if found.complete else 'that I tried '}meets {goals}.", *_conflicts(found)]
        told.append(f"The nearest is to {verb} {listed(moves)}." if moves else "The rule as it stands comes nearest.")
    elif pushed:
        aim = f"{subject(found, pushed[0])} {pushed[0]}{f' while meeting {goals}' if goals else ''}"
        told = [f"To make {aim}, {f'{verb} {listed(moves)}' if moves else 'leave the rule as it stands'}."]
    else:
        told = [f"To meet {goals}, {verb} {listed(moves)}." if moves else f"The rule meets {goals} as it stands."]
    figures = [
        f"{subject(found, goal)} is {against_goal(goal, figure)}{'' if goal.way else f' (goal: {goal})'}"
        for goal, figure in pairs
    ]
    told.append(f"Then {listed(figures)}." if moves else f"{capital(listed(figures))}.")
    told += too_close(found, pairs)
    as_it_stands = zip(found.goals, found.before or (), strict=False)
    if moves and not pushed and found.before and all(status(goal, figure) == MET for goal, figure in as_it_stands):
        told.append(f"The rule already meets {goals} as it stands, with values that were not on offer.")
    return [*told, *_rivals(found), *_coverage(found)]


def _conflicts(found: "Tuning") -> list[str]:
    told = []
    for some in found.conflicts[:_CONFLICTS]:
        names = [subject(found, goal) for goal in some]
        if names[1:]:
            told.append(f"The goals for {listed(names)} pull against each other.")
        elif sum(not goal.way for goal in found.goals) > 1:
            told.append(f"The goal for {names[0]} is out of reach even by itself.")
    return told


def _rivals(found: "Tuning") -> list[str]:
    """Settings that the dice could not tell from the answer."""
    if found.method == "exact" or not found.reached:
        return []
    chosen = found.race.looks[found.chosen.setting]
    others = [look for look in found.race.contenders() if look.setting != chosen.setting]
    if found.race.pushed is not None:
        others = [look for look in others if look.score.least <= chosen.score.most]
        return [f"The dice could not tell it from {counted(len(others), 'other setting')}."] if others else []
    if not (smaller := [look for look in others if look.change[0] < chosen.change[0]]):
        return []
    moves = _moves(found, min(smaller, key=lambda look: look.change), before=False)
    what = f"A smaller change, {listed(moves)}," if moves else "The rule as it stands"
    return [f"{what} may do as well, but is {CLOSE}."]


def _coverage(found: "Tuning") -> list[str]:
    if found.complete:
        return []
    percent = 100 * found.coverage
    share = "under 0.01" if percent < 0.01 else rounding.fixed(percent, max(rounding.places_for(percent), 0))
    return [f"I searched {found.tried:,} of {found.settings:,} settings ({share}%), so there may be a better one."]


def listings(found: "Tuning") -> list[Listing]:
    before: Sequence[Estimate | None] = found.before or [None] * len(found.goals)
    goals: list[Sequence[Cell]] = [
        (title(found, goal), str(goal), was, figure, status(goal, figure))
        for goal, was, figure in zip(found.goals, before, found.figures, strict=True)
    ]
    header = "Measure", "Goal", "As it stands", "Tuned" if found.reached else "Nearest", "Met"
    numbers = [(*now_and_best(axis, found.best[axis.name]), _tried(axis)) for axis in found.axes]
    refused = found.race.refused
    first = next(iter(refused.values()), "")
    why = first and f"{capital(counted(len(refused), 'setting'))} had no figures. For one: {first}"
    told = [
        Listing("The goals", header, goals),
        Listing("The numbers", ("Number", "As it stands", header[3], "Values tried"), numbers, why),
    ]
    rows: list[Sequence[Cell]] = [
        (capital(listed(_moves(found, look, before=False)) or "none"), *look.figures, _met(look.miss))
        for look in found.others[:_OTHERS]
    ]
    heads = ["Change", *(str(row[0]) for row in goals), "Meets the goals"]
    return [*told, Listing("The next best settings", heads, rows)] if rows else told


def now_and_best(axis: Axis, best: Key) -> tuple[str, str, str]:
    """The start of a number's row in a table."""
    return capital(axis.called), "" if axis.now is None else axis.spoken(axis.now), axis.spoken(best)


def _tried(axis: Axis) -> str:
    if axis.is_ordered and len(axis.keys) > 3:
        return f"{len(axis.keys):,}, from {axis.spoken(axis.keys[0])} to {axis.spoken(axis.keys[-1])}"
    return listed((axis.spoken(key) for key in axis.keys), "or")
