"""Best play in a few sentences: the plan, what it gets, any option that is never or always best, and a habit's cost.

Each plan or habit that is stated is first played, just as it is worded.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from blastodds.analysis.questions.play.options import Standing, cost_of
from blastodds.analysis.results.play.picked import is_mixed, picks_made
from blastodds.analysis.results.play.words import aim_words, few, habit_words, mix_words, side_words, subject_words
from blastodds.analysis.results.wording.meaning import capital, is_plural, label
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate
from blastodds.kernels.errors import listed

if TYPE_CHECKING:
    from blastodds.analysis.questions.play.best_play import BestPlay
    from blastodds.kernels.choices.strategy import Strategy

_MOST = 3  # plans or replies that are told one by one
_UNNOTICED = 0.001  # the share of a figure that no player would miss
Choices = set[tuple[str, str]]  # each by its side and its name


def sentences(play: "BestPlay") -> list[str]:
    found, strategy = list(flaws(play.standings)), play.strategy
    moot = {(one.side, one.choice) for one in play.standings if not one.matters}
    told: Choices = set()  # those for which "always" has been said
    plans = list(_picks(play, moot, told))
    if play.rule.choices.beat_the_plan:
        plans.append(f"No plan that was tried does better than this habit: {habit_words(play.rule)}.")
    plans += _plans(play, strategy, moot, told) if strategy else []
    plans += [sentence for one, sentence in found if not one.matters]
    plans = plans or ["Nothing is left to choose: there is only ever one option, or a habit settles it."]
    gets = f"{phrases.rough(play.value)}{'' if play.value.is_chance else ' on average'}"
    rest = [sentence for one, sentence in found if one.matters and (one.side, one.choice) not in told]
    if strategy and not is_mixed(play.rule):
        rest += _habit(play, strategy, told | moot)
    if strategy and strategy.is_rounded:
        rest.append("The options were weighed with fixed scatter directions, so a close call may go the other way.")
    aim = aim_words(play.rule, play.side)
    is_count = is_plural(aim) and not play.value.is_chance
    gets = f"{phrases.rough(play.value)} {aim} on average" if is_count else f"{gets} ({aim})"
    value = f"Best play gets {side_words(play.side)} {gets}."
    return [*plans, value, *_replies(play), *rest]


def _always(options: Sequence[Standing]) -> Standing | None:
    """The option of a choice that is always best, if it is the only one."""
    always = [one for one in options if one.always_best]
    return always[0] if len(always) == 1 and options[1:] else None


def _picks(play: "BestPlay", moot: Choices, told: Choices) -> Iterator[str]:
    for place, (pick, picked) in enumerate(zip(play.picks.picks, picks_made(play.rule), strict=True)):
        choices = {(pick.side, label(play.picks.rule, name)) for name, tried in pick.values.items() if len(tried) > 1}
        if (choices and choices <= moot) or (place and picked.is_idle):
            continue
        unsaid = (name for column, name in enumerate(pick.values) if (place, column) in play.line.moot)
        choices -= {(pick.side, label(play.picks.rule, name)) for name in unsaid}
        who, rivals = subject_words(pick.side), [*picked.shares, *picked.close]
        if len(picked.shares) > 1:
            is_blind = play.picks.is_at_once(place) or play.picks.is_at_once(place - 1)
            yield f"{who} should {'mix at random:' if is_blind else 'then choose'} {mix_words(picked)}."
        elif picked.close and picked.is_simulated:
            yield f"For {side_words(pick.side)}, it is too close to call between {few(rivals)}."
        elif picked.close:
            yield f"{who} should choose {few(rivals, 'or')}, which do equally well here."
        else:
            always = [_always([o for o in play.standings if (o.side, o.choice) == one]) for one in choices - moot]
            is_always = bool(always) and all(always)
            told |= choices if is_always else set()
            yield f"{who} should {'always ' * is_always}choose {few(rivals)}."


def _replies(play: "BestPlay") -> Iterator[str]:
    """What the second pick would be if the first were otherwise."""
    picks = play.picks
    if len(picks.picks) < 2 or picks.picks[1].blind or picks.picks[0].side == picks.picks[1].side:
        return
    taken, replies = next(iter(play.line.mix)), dict[str, list[str]]()
    for first in picks.options[0]:
        line = picks.best((first,))
        if line and not line.close[1] and len(line.mix) == 1:
            reply = next(iter(line.mix))[1]
            if first != taken[0] and (reply != taken[1] or play.line.close[1]):
                replies.setdefault(picks.words(1, reply, line.moot), []).append(picks.words(0, first))
    for words, firsts in list(replies.items())[:_MOST]:
        yield f"Against {few(firsts, 'or')}, the best reply is “{words}”."


def _plans(play: "BestPlay", strategy: "Strategy", moot: Choices, told: Choices) -> Iterator[str]:
    from blastodds.analysis.questions.play.rules_of_thumb import rule_of_thumb

    stated = [some for some in play.dilemmas if (some.side, some.name.replace("_", " ")) not in moot][:_MOST]
    if stated and is_mixed(play.rule):
        yield "What follows is for the likeliest picks."
    for side in dict.fromkeys(some.side for some in stated):
        thumbs = [rule_of_thumb(some) for some in stated if some.side == side]
        cost = cost_of(strategy, side, {thumb.some.point: thumb.wanted for thumb in thumbs})
        if cost.is_missing:
            yield f"No few words give the plan for {side_words(side)}: it is in the table."
            continue
        for thumb in thumbs:
            some, choice = thumb.some, thumb.some.name.replace("_", " ")
            about = "" if some.is_in_words and len({one.name for one in play.dilemmas}) == 1 else f" for {choice}"
            always = _always([one for one in play.standings if (one.side, one.choice) == (side, choice)])
            if always and not thumb.exceptions and not cost.value:
                told.add((side, choice))
                yield f"{subject_words(side)} should always choose {thumb.words()}{about}."
            else:
                hedge = ", as a rule of thumb," if cost.value else ""
                yield f"{subject_words(side)} should{hedge} choose{about and f',{about},'} {thumb.words()}."
        if cost.value:
            yield f"That gets {_against(cost, strategy.value(side))} than best play."


def _against(cost: Estimate, value: float) -> str:
    """What a habit gets, as in "0.61 less"."""
    size = "a hair" if abs(cost.value) < _UNNOTICED * abs(value) else phrases.size(cost)
    return f"{size} {'less' if cost.value > 0 else 'more'}"


def flaws(standings: Sequence[Standing]) -> Iterator[tuple[Standing, str]]:
    """A sentence for each choice that is no choice, or that has options not worth having; with one of its options."""
    for (side, choice), group in groupby(standings, lambda one: (one.side, one.choice)):
        options, alone = list(group), len({one.choice for one in standings if one.side == side}) == 1
        about, never = "" if alone else f" for {choice}", [one for one in options if not one.ever_best]
        if len(options) < 2:
            continue
        if not options[0].matters:
            rest = "" if alone else ", if the rest is played well"
            yield options[0], f"It makes no difference to {side_words(side)} which option is taken{about}{rest}."
        elif always := _always(options):
            yield always, f"{subject_words(side)} should always choose “{always.option}”{about}."
        elif never:
            names = few([one.option if k else capital(one.option) for k, one in enumerate(never)])
            whose = side_words(side) if alone else f"{side_words(side)} ({choice})"
            where = ", where the choice matters" if never[0].is_moot_somewhere else ""
            yield never[0], f"{names} {'are' if never[1:] else 'is'} never best for {whose}{where}."


def _habit(play: "BestPlay", strategy: "Strategy", told: Choices) -> Iterator[str]:
    """What the first side's best plain habit costs: one option for each field that it decides, and no thought."""
    import numpy as np

    own = [(some.side, some.name.replace("_", " ")) for some in play.dilemmas if some.side == play.side]
    if told.issuperset(own):
        return
    costs = []
    for habit in strategy.habits(play.side):
        points = [point for point in strategy.flow.points if point.field in habit]
        wanted = {point: np.array(list(point.options)) == habit[point.field] for point in points}
        if not (cost := cost_of(strategy, play.side, wanted, unaided=True)).is_missing:
            costs.append((cost, habit))
    if not costs:
        return
    cost, habit = min(costs, key=lambda pair: pair[0].value)
    words = {(point.field, code): word for point in strategy.flow.points for code, word in point.options.items()}
    each = [
        f"“{words[name, code]}”{f' for {name}' * (len(habit) > 1)}".replace("_", " ") for name, code in habit.items()
    ]
    allowed = " where allowed" * any(
        point.allowed is not None for point in strategy.flow.points if point.field in habit
    )
    gets = _against(cost, strategy.value(play.side)) if cost.value else "as much"
    article = "A" if sum(other.value == cost.value for other, _ in costs) > 1 else "The"
    yield f"{article} best plain habit, always {listed(each)}{allowed}, gets {gets}."
