"""Best play in a few sentences: the plan, what it gets, any option that is never or always best, and a habit's cost."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from blastodds.analysis.questions.play.options import Standing
from blastodds.analysis.results.play.words import aim_words, pick_words, side_words
from blastodds.analysis.results.wording.meaning import capital
from blastodds.analysis.stats import phrases
from blastodds.kernels.errors import listed

if TYPE_CHECKING:
    from blastodds.analysis.questions.play.best_play import BestPlay
    from blastodds.analysis.questions.play.situations import Situations

_MOST = 3  # plans, replies or options that are told one by one


def sentences(play: "BestPlay") -> list[str]:
    plans = [*_picks(play), *_plans(play.situations)] or [
        "Nothing is left to choose: there is only ever one option, or a habit settles it."
    ]
    gets = f"{phrases.rough(play.value)}{'' if play.value.is_chance else ' on average'}"
    value = f"That gets {side_words(play.side)} {gets} ({aim_words(play.rule, play.side)})."
    return [
        *plans,
        value,
        *_replies(play),
        *(told for one, told in flaws(play.standings) if not _is_told(play, one)),
        *_habit(play),
    ]


def _is_told(play: "BestPlay", one: Standing) -> bool:
    """Whether the plan has already said that this option is always taken."""
    return one.always_best and any(some.name.replace("_", " ") == one.choice for some in play.situations)


def _picks(play: "BestPlay") -> Iterator[str]:
    picked = [one for one in play.rule.choices.picked if not one.is_idle]
    if is_mixed := any(len(one.shares) > 1 for one in picked):
        yield "No one pick is safe, so the best play is to mix them at random."
    if picked:
        yield f"The best pick is {(', and ' if is_mixed else ', and then ').join(map(pick_words, picked))}."
    elif play.rule.choices.picked:
        yield "The picks make no difference."


def _replies(play: "BestPlay") -> Iterator[str]:
    """What the second pick would be if the first were otherwise."""
    picks = play.picks
    if len(picks.picks) < 2 or picks.picks[1].blind or picks.picks[0].side == picks.picks[1].side:
        return
    taken, replies = next(iter(play.line.mix)), dict[str, list[str]]()
    for first in picks.options[0]:
        line = picks.best((first,))
        if line and 1 not in line.idle and len(line.mix) == 1:
            reply = next(iter(line.mix))[1]
            if first != taken[0] and (reply != taken[1] or 1 in play.line.idle):
                replies.setdefault(picks.words(1, reply), []).append(f"“{picks.words(0, first)}”")
    for words, firsts in list(replies.items())[:_MOST]:
        against = listed(firsts, "or") if len(firsts) <= 2 else f"{firsts[0]} and {len(firsts) - 1} others"
        yield f"Against {against}, the best reply is “{words}”."


def _plans(situations: "Sequence[Situations]") -> Iterator[str]:
    real = [some for every in situations if len((some := every.real).often)]
    if real:
        from blastodds.analysis.questions.play.rules_of_thumb import plan_words
    for some in real[:_MOST]:
        words, right = plan_words(some)
        is_plain = some.is_in_words
        about = "" if is_plain and len({one.name for one in real}) == 1 else f", on {some.name.replace('_', ' ')},"
        yield f"The best plan for {side_words(some.side)}{about} is {'' if right == 1 else 'roughly '}this: {words}."
        if some.best.all(axis=0).any():
            yield "So it is no real choice." if not some.best[some.is_open].all() else "Any option would do as well."
        if right < 1:
            yield f"That rule of thumb is right in {min(math.floor(100 * right), 99)}% of decisions."


def flaws(standings: Sequence[Standing]) -> Iterator[tuple[Standing, str]]:
    """A sentence for each choice that is no choice, or that has options not worth having; with one of its options."""
    for (side, choice), group in groupby(standings, lambda one: (one.side, one.choice)):
        options, alone = list(group), len({one.choice for one in standings if one.side == side}) == 1
        whose = side_words(side) if alone else f"{side_words(side)} ({choice})"
        always = [one for one in options if one.always_best]
        never = [one for one in options if not one.ever_best]
        if len(options) < 2:
            continue
        if not options[0].matters:
            yield options[0], f"It makes no difference to {whose} which option is taken."
        elif always:
            yield always[0], f"“{capital(always[0].option)}” is always best for {whose}, so it is no real choice."
        elif never:
            names = [f"“{one.option if k else capital(one.option)}”" for k, one in enumerate(never)]
            names = names if len(names) <= _MOST + 1 else [*names[:_MOST], f"{len(names) - _MOST} more"]
            yield never[0], f"{listed(names)} {'is' if len(never) == 1 else 'are'} never best for {whose}."


def _habit(play: "BestPlay") -> Iterator[str]:
    """What the first side's best plain habit costs, where it has a plan to follow."""
    decided = {some.name.replace("_", " ") for some in play.situations}
    own = [one for one in play.standings if one.side == play.side and one.choice in decided]
    own = [one for one in own if one.choice == own[0].choice]
    if own and not any(one.always_best for one in own):
        costs = [(one.always(), one) for one in own if one.share.value]
        if costs := [(cost, one) for cost, one in costs if not math.isnan(cost.value)]:
            cost, one = min(costs, key=lambda pair: pair[0].value)
            if cost.value > 0:
                yield f"The best plain habit, always “{one.option}”, gets {phrases.size(cost)} less."
