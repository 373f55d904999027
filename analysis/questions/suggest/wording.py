"""What `suggest` says, and its table."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from blastodds.analysis.questions.suggest.present import explodes
from blastodds.analysis.questions.suggest.rulebook import spelt_out
from blastodds.analysis.questions.tune.wording import against_goal, all_of, subject, title, too_close
from blastodds.analysis.results.listing import Cell, Listing
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.results.wording.meaning import capital
from blastodds.analysis.search.goals import Goal
from blastodds.analysis.stats.estimate import Estimate, Reason
from blastodds.kernels.dice.notation.terms import names_in
from blastodds.kernels.errors import listed

if TYPE_CHECKING:
    from blastodds.analysis.questions.suggest.suggest import Proposal, Suggestions

_CLOSE = 0.01  # a gap that leaves no reason to name a closer roll
_UNLIKE = 0.1  # a gap in a roll's own odds that another set-up of the rule may well show
_OFTEN = 1.5  # times as often, for the rarer result of a check, is a change that players notice


def running_on(words: str) -> str:
    return words[:1].lower() + words[1:]


def as_figure(dice: float) -> Estimate:
    return Estimate.exact(Fraction(dice_count(dice)))


def dice_count(dice: float) -> str:
    return f"{dice:.{2 if dice < 2 else 1}f}".rstrip("0").rstrip(".")


def _dice(dice: float) -> str:
    if dice % 1:
        return f"{dice_count(dice)} dice on average"
    return f"{spelt_out(int(dice))} {'die' if dice == 1 else 'dice'}"


def _in_100(gap: Estimate) -> str:
    """Rounded up, since it is given as a limit."""
    places = 1 if gap.high < 0.1 else 0
    return f"{math.ceil(round(gap.high * 10 ** (2 + places), 6)) / 10**places:g} in 100"


def name(found: "Suggestions") -> str:
    """What the roll is called, as in "the drift roll"."""
    present = found.present
    if present.is_notation:
        return present.text
    label = meaning.label(found.rule, present.name)
    kind = "table" if present.table else "roll"
    is_whole = {"roll", "table", "chance", "dice", "die", "check", "test"} & set(label.split())
    return f"the {label}" if is_whole else f"the {label} {kind}"


def heading(found: "Suggestions") -> str:
    return f"{'Changing' if found.goals else 'Simplifying'} {name(found)}"


def _as_goal(found: "Suggestions", place: int) -> Goal:
    """A measure, for the words that a goal's subject gets."""
    return Goal(found.measures[place], found.before[place].is_chance)


def titles(found: "Suggestions") -> list[str]:
    return [title(found, _as_goal(found, place)) for place in range(len(found.measures))]


def sentences(found: "Suggestions") -> list[str]:
    told = _for_goals(found) if found.goals else _for_a_simpler_roll(found)
    if found.shown and (term := found.present.term) is not None:
        kept = names_in(found.shown[0].candidate.term)
        if fixed := [f"{one} = {found.present.wholes[one]}" for one in names_in(term) if one not in kept]:
            told.append(f"This is for {listed(fixed)} only.")
    return told


def _for_a_simpler_roll(found: "Suggestions") -> list[str]:
    present, what = found.present, name(found)
    if not found.shown:
        if present.effort and present.effort <= (1, 0):
            return [f"{what if present.is_notation else capital(what)} is already as simple as a roll can be."]
        return [f"I found no simpler roll that can stand in for {what}."]
    first, *others = found.shown
    if found.proposals:
        told = [f"{'In place of' if present.is_notation else 'For'} {what}, {running_on(first.words)}."]
    else:
        within = f"keeps every chance within {100 * found.widest:g} in 100" if found.widest else "has the same odds"
        told = [f"No simpler roll that I tried for {what} {within}.", f"The nearest is to {running_on(first.words)}."]
    if present.effort and first.dice != present.effort.dice:
        was = present.effort.dice
        told.append(f"That takes {_dice(first.dice)}, where now it takes {_dice(was).split()[0]}.")
    told += _likeness(found, first)
    if found.proposals and not found.by_own_odds and first.candidate.gap > _UNLIKE:
        own = f"{100 * first.candidate.gap:.0f} in 100"
        told.append(f"But the roll's own odds move by up to {own}, which another measure or set-up may show.")
    closer = (one for one in others if one.gap and first.gap and one.gap.high <= first.gap.low / 2)
    if (last := next(closer, None)) and last.gap and first.gap and (first.gap.low > _CLOSE or not last.gap.high):
        how = f"To get within {_in_100(last.gap)}" if last.gap.high else "For the very same odds"
        told.append(f"{how}, {running_on(last.words)}.")
    return told


def _likeness(found: "Suggestions", one: "Proposal") -> list[str]:
    assert one.gap is not None
    what, new, old = subject(found, _as_goal(found, 0)), one.figures[0], found.before[0]
    if not one.gap.high:
        return [f"It does not change {what} at all." if one.candidate.gap else "The odds are the very same."]
    now, was = new.short, old.short
    against = "as it is now" if now == was else f"against {was} now"
    if found.by_own_odds and found.present.is_check:
        told = [f"It passes {now} of the time, {against.replace('it is', 'it does')}."]
    else:
        told = [] if new.reason or old.reason else [f"{capital(what)} is {now}, {against}."]
    if found.measures[1:] or not old.is_chance:
        result = "total" if found.by_own_odds else "result"
        told += _span(found, one)
        told.append(f"The chance of reaching any given {result} moves by at most {_in_100(one.gap)}.")
    elif (rare := min(old.value, 1 - old.value)) and not old.margin and not new.margin:
        times = (new.value if rare == old.value else 1 - new.value) / rare
        if times >= _OFTEN or 0 < times <= 1 / _OFTEN:
            change = f"{max(times, 1 / times):,.{1 if 0.1 < times < 10 else 0}f}".removesuffix(".0")
            told.append(f"That makes the rare result {change} times as {'common' if times > 1 else 'rare'}.")
    return told


def _span(found: "Suggestions", one: "Proposal") -> list[str]:
    """What a simpler roll gives up is mostly the far ends."""
    present = found.present
    if not found.by_own_odds:
        return []
    totals = list(present.weights_of(one.candidate.term))
    if present.is_open_ended:
        return [] if explodes(one.candidate.term) else [f"It never goes above {totals[-1]}."]
    now, was = (f"{ends[0]} to {ends[-1]}" for ends in (totals, present.totals))
    return [] if now == was else [f"It runs from {now}, not {was}."]


def _for_goals(found: "Suggestions") -> list[str]:
    what, goals = name(found), all_of(found.goals)
    pushed = next((goal for goal in found.goals if goal.way), None)
    aim = f"meet {goals}"
    if pushed:
        aim = f"{'raise' if pushed.way > 0 else 'lower'} {subject(found, pushed)}{f' and {aim}' if goals else ''}"
    if not found.shown:
        if found.is_met and not pushed:
            return [f"Nothing need change: {listed(_figures(found, found.before, []))}."]
        return [f"I found no small change to {what} that would {aim}."]
    first, *others = found.shown
    if found.proposals:
        told = [f"To {aim}{' the most' * bool(pushed and not goals)}, change {what}: “{first.words}.”"]
    else:
        told = [f"No change to {what} that I tried meets {goals}.", f"The nearest is: “{first.words}.”"]
    told.append(f"Then {listed(_figures(found, first.figures, found.before))}.")
    told += too_close(found, zip(found.goals, first.figures, strict=False))
    if others and not pushed:
        told.append(f"{listed([f'“{one.words}”' for one in others[:2]], 'or')} would also do.")
    return told


def _figures(found: "Suggestions", figures: Sequence[Estimate], before: Sequence[Estimate]) -> list[str]:
    told = []
    for place, goal in enumerate(found.goals):
        was, notes = before[place] if before else None, []
        if was and was.reason is None:
            notes.append(f"now {against_goal(goal, was)}")
        elif was and was.reason is Reason.ENDLESS:
            notes.append("now it never ends" if found.standing.never_ends == 1 else "now it may never end")
        notes += [] if goal.way else [f"goal: {goal}"]
        aside = f" ({'; '.join(notes)})" if notes else ""
        told.append(f"{subject(found, goal)} is {against_goal(goal, figures[place])}{aside}")
    return told


def before(found: "Suggestions") -> list[Estimate | str]:
    is_endless = found.standing.never_ends == 1
    return ["never ends" if is_endless and one.reason is Reason.ENDLESS else one for one in found.before]


def listing(found: "Suggestions") -> Listing:
    present = found.present
    has_gap = not found.goals and not (len(found.before) == 1 and found.before[0].is_chance)  # which shows its own
    header = ["Rule", "Roll", "Dice", *["Largest gap"] * has_gap, *titles(found)]
    dice = dice_count(present.effort.dice) if present.effort else ""
    rows: list[Sequence[Cell]] = [("As it stands", present.text, dice, *[None] * has_gap, *before(found))]
    rows += [(one.words, one.roll, dice_count(one.dice), *[one.gap] * has_gap, *one.figures) for one in found.shown]
    note = "The gap is the most that the chance of reaching any result moves." * (has_gap and bool(found.shown))
    return Listing("The nearest" if found.nearest else "Proposals", header, rows, note)
