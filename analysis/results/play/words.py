"""Sides, options and habits in words, and the sentences that say how a result's rules were played."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from blastodds.analysis.results.play.decisions import strategy_of
from blastodds.analysis.results.play.picked import Picked, picks_made
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate
from blastodds.kernels.choices.declared import options_of, sides_of
from blastodds.kernels.errors import RuleError, listed
from blastodds.kernels.rule import Rule

_PRONOUNS = {"you": "you", "me": "me", "i": "me", "us": "us", "we": "us", "them": "them", "they": "them"}
_SUBJECTS = {"you": "you", "me": "I", "us": "we", "them": "they"}
_ORDINALS = ("first", "second", "third", "fourth")
_LISTED = 4  # variants whose picks are told one by one


def side_words(side: str) -> str:
    """As it follows "for": "the enemy", "the first player", "you"."""
    if side in _ORDINALS:
        return f"the {side} player"
    return _PRONOUNS.get(side) or (side if side[:1].isupper() or len(side) == 1 else f"the {side.replace('_', ' ')}")


def subject_words(side: str) -> str:
    """As it comes before "should": "The enemy", "I"."""
    words = side_words(side)
    return meaning.capital(_SUBJECTS.get(words, words))


def what_it_gets(side: str) -> str:
    """As a heading: "What the enemy gets", "What I get"."""
    words = side_words(side)
    return f"What {_SUBJECTS[words]} get" if words in _SUBJECTS else f"What {words} gets"


def option_words(rule: Rule, name: str, key: str | int, value: Any) -> str:
    """One value of a picked number. A `key` that is text is the designer's own label."""
    if isinstance(key, str):
        return key
    number = rule.as_read(name, value)
    with_it = rule.with_numbers({**rule.numbers, name: number})
    label, text = meaning.label(rule, name), meaning.value(with_it, name)
    if number.kind == "choice":
        return text
    if number.kind == "flag":
        return meaning.declared_clause(rule, name, number.value, text) or (label if number.value else f"no {label}")
    return f"{label} {text if meaning.is_quotable(number) else key + 1}"


def aim_words(rule: Rule, side: str, varied: Sequence[str] = ()) -> str:
    """What a side wants, with its numbers filled in: "across − 0.5 × turns taken"."""

    def filled(name: re.Match[str]) -> str:
        number = rule.numbers.get(name[0])
        is_price = number and number.kind in ("whole", "decimal") and name[0] not in (*rule.choices.numbers, *varied)
        return meaning.value(rule, name[0]) if is_price else name[0].replace("_", " ")

    words = re.sub(r"[^\W\d]\w*", filled, rule.choices.wants[side])
    return re.sub(r"(?<![\d.])1 × ", "", words.replace("*", "×").replace("-", "−").replace("==", "is"))


def share_words(share: Fraction, *, is_simulated: bool) -> str:
    """Shares from simulated payoffs are given only roughly."""
    simple = share.limit_denominator(8 if is_simulated else 20)
    if is_simulated and simple in (0, 1):
        return "nearly always" if simple else "seldom"
    if is_simulated or simple == share:
        about = "about " if is_simulated else ""
        return f"{about}{simple.numerator} time{'s' if simple.numerator > 1 else ''} in {simple.denominator}"
    return f"{phrases.rough(Estimate.exact(share, is_chance=True))} of the time"


def few(options: Sequence[str], joint: str = "and") -> str:
    """Some options in quotes, and a count of any more."""
    return listed((f"“{option}”" for option in options), joint, most=_LISTED, rest="others")


def mix_words(picked: Picked) -> str:
    shares = picked.shares.items()
    return listed(f"“{one}” {share_words(share, is_simulated=picked.is_simulated)}" for one, share in shares)


def pick_words(picked: Picked) -> str:
    """ "“dodge” for the enemy", with any mixing or doubt."""
    if len(picked.shares) > 1:
        return f"{mix_words(picked)} for {side_words(picked.side)}"
    rivals = f"{'within the noise of' if picked.is_simulated else 'tied with'} {few(picked.close)}"
    return f"“{next(iter(picked.shares))}” for {side_words(picked.side)}" + f" ({rivals})" * bool(picked.close)


def how_played(rules: Mapping[str, Rule], *, who: bool = True, picks: bool = True) -> list[str]:
    """What every output says of rules that hold choices, given by label. It is empty for any others."""
    played = {label: rule for label, rule in rules.items() if rule.choices}
    if not played:
        return []
    sides = list(dict.fromkeys(side for rule in played.values() for side in _free_sides(rule)))
    well = [rule for rule in played.values() if rule.choices.picks != rule.choices.own_picks]
    players = side_words(sides[0]) if len(sides) == 1 else "both sides" if len(sides) == 2 else "all sides"
    sentences = [f"This is with best play by {players}."] if sides and who else []
    if well:
        sentences = [_playing_well(well[0])]
    of_picks = [
        (habits_picked, "Here {}.", "In “{}”, {}."),
        (_picks, "The best picks: {}.", "With “{}”, the best picks are {}."),
    ]
    for told, alone, several in [*of_picks * picks, (habit_words, "By habit, {}.", "With “{}”, by habit, {}.")]:
        each = {label: words for label, rule in played.items() if (words := told(rule))}
        if len(each) == len(rules) and len(set(each.values())) == 1:
            sentences.append(alone.format(next(iter(each.values()))))
        elif len(each) <= _LISTED:
            sentences += [several.format(label, words) for label, words in each.items()]
    if any(rule.choices.beat_the_plan for rule in played.values()):
        sentences.append("A habit is played where it beat the plan that was worked out with fixed scatter directions.")
    if any(map(is_rounded, played.values())):
        from blastodds.kernels.choices.batches import DIRECTIONS

        sentences.append(
            f"The plan was worked out with {DIRECTIONS} scatter directions, and played with any direction."
        )
    return sentences


def _free_sides(rule: Rule) -> list[str]:
    """Those that have something left to choose."""
    choices = rule.choices
    free = {pick.side for pick in choices.picks}
    free |= {side for one in choices.decisions if one.name not in choices.habits for side in sides_of(one, rule.state)}
    return [side for side in choices.sides(rule.state) if side in free]


def _playing_well(rule: Rule) -> str:
    choices = rule.choices
    side = next((side for side, event in choices.wins.items() if choices.wants[side] == event), None)
    others = [one for one in choices.wins if side and one != side and choices.are_opposed(side, one)]
    aims = f" {meaning.capital(side)} plays to win, and {listed(others)} to stop that." if side and others else ""
    how = ", unseen by the other," if choices.well and choices.well.blind else ","
    return f"Each side picks the best of a few habits{how} and a good player may find better.{aims}"


def _picks(rule: Rule) -> str:
    return "; ".join(pick_words(one) for one in picks_made(rule) if not (one.is_idle or one.is_habit))


def habits_picked(rule: Rule) -> str:
    """As in "red keeps the pin in; blue runs from a live grenade"."""
    told = []
    for one in (one for one in picks_made(rule) if one.is_habit and not one.is_idle):
        shares = (f"{words} ({share_words(k, is_simulated=one.is_simulated)})" for words, k in one.shares.items())
        doubt = f" (other habits do {'about ' * one.is_simulated}as well)" if one.close else ""
        told.append(f"{one.side} {' or '.join(shares) if len(one.shares) > 1 else next(iter(one.shares)) + doubt}")
    return "; ".join(told)


def habit_words(rule: Rule) -> str:
    told = []
    for name, habit in rule.choices.habits.items():
        decision = next(one for one in rule.choices.decisions if one.name == name)
        words = options_of(decision, rule.state).get(habit, habit) if isinstance(habit, int) else habit.__name__
        taken = f"is “{words}”" if isinstance(habit, int) else f"follows “{words}”"
        told.append(f"the {name} {taken}{' wherever that is allowed' if decision.allowed else ''}".replace("_", " "))
    return listed(told)


def is_rounded(rule: Rule) -> bool:
    """Whether its plan was worked out with fixed directions, in place of a scatter in any direction."""
    with suppress(RuleError):  # a sweep's rule may be forbidden until the swept numbers are set
        strategy = strategy_of(rule)
        return strategy is not None and strategy.is_rounded
    return False
