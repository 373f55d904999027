"""What stands between braces in a sentence, such as `{Casualties | Flammable | change}`, worked out and written."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from blastodds.analysis.results.paired import difference, unpaired
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.results.wording.figures import NamedFigure, counterpart, pick, plain, why_none
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.errors import RuleError, listed, shown

_COMPARED = ("difference", "change", "ratio")
_STYLES: dict[str, Callable[[Estimate], str]] = {
    "odds": phrases.times,
    "in": lambda chance: chance.one_in or phrases.rough(chance),
    "whole": phrases.whole,
    "full": str,
}
_AGAINST = "against "


class Filled(NamedTuple):
    """`value` is what a condition tests, and `text` what the sentence says."""

    value: Estimate | str
    text: str


def filled(figures: Sequence[NamedFigure], names: Sequence[str]) -> Filled:
    given = [name.strip() for name in names if name.strip()]
    opposed = [name for name in given if plain(name).startswith(_AGAINST)]
    figure = pick(figures, given, [*_COMPARED, *_STYLES, *map(plain, opposed)])
    left = figure.unmatched(given)
    against = [name[len(_AGAINST) :] for name in left if name in opposed]
    how, style = (_one_of(words, left) for words in (_COMPARED, tuple(_STYLES)))
    other = next((name for name in left if name not in opposed and plain(name) not in (how, style)), "")
    try:
        own, text = _narrowed(figure, other)
    except _Unknown as error:
        advice = why_none(figures, [name for name in given if name not in left or name == other])
        raise RuleError(f"{advice} {error}".strip()) from None
    if how:
        base, _ = _narrowed(counterpart(figures, figure, against), other)
        return _compared(replace(own, gap=None) if against else own, base, how, style)
    if against:
        raise RuleError(f"Say how to set one against the other: add {listed(_COMPARED, 'or')}.")
    if isinstance(own.value, str) or text:
        return Filled(own.value, text or str(own.value))
    if style in ("odds", "in") and not own.value.is_chance and not own.value.is_missing:
        raise RuleError(f'It is an average, not a chance, so it cannot be written as "{style}".')
    return Filled(own.value, _STYLES.get(style, phrases.rough)(own.value))


class _Unknown(RuleError):
    """A name is no figure's, and no number or measure of the rule either."""


def _one_of(words: Sequence[str], names: Sequence[str]) -> str:
    found = list(dict.fromkeys(plain(name) for name in names if plain(name) in words))
    if len(found) > 1:
        raise RuleError(f"It asks for both {listed(map(shown, found))}. Keep one.")
    return "".join(found)


def _narrowed(figure: NamedFigure, other: str) -> tuple[NamedFigure, str]:
    """The figure, or the number or other measure of its trials that is named. A number comes with its own text."""
    for name, value in figure.numbers.items():
        if plain(name) == plain(other):
            return replace(figure, value=value, source=None, gap=None), str(value)
    if figure.source is None:
        return figure, ""
    result, measure = figure.source
    rule = result.rule
    for name in rule.numbers:
        if plain(name) == plain(other):
            return replace(figure, value=meaning.amount(rule, name), source=None, gap=None), meaning.value(rule, name)
    if other:
        try:
            measure = Measure.read(other)
            reads_outcome = result.reader(measure).expression.outcomes
        except RuleError as error:
            raise _Unknown(f"Nor is it a measure: {error}") from None
        if not reads_outcome:
            raise _Unknown("")
        figure = replace(figure, value=result.mean(measure), source=(result, measure), gap=None)
    if words := list(result.reader(measure).words.values()):
        raise RuleError(f'{measure.of} is in words, and has no average. Name a chance: "{measure.of} == {words[-1]}".')
    return figure, ""


def _compared(figure: NamedFigure, base: NamedFigure, how: str, style: str) -> Filled:
    if isinstance(figure.value, str) or isinstance(base.value, str):
        raise RuleError(f"It is in words, so it has no {how}.")
    if figure.gap:
        gap = figure.gap()
    elif figure.source and base.source and figure.source[0].run.repeated == base.source[0].run.repeated:
        gap = difference(base.source[0], figure.source[0], base.source[1], figure.source[1])
    else:
        gap = unpaired(base.value, figure.value)
    if how == "difference":
        return Filled(gap, str(gap) if style == "full" else _STYLES.get(style, phrases.rough)(gap).lstrip("+-"))
    ratio = phrases.ratio(figure.value, base.value, gap)
    if how == "ratio":
        return Filled(ratio, _STYLES.get(style, phrases.rough)(ratio))
    share = replace(ratio, value=ratio.value - 1, low=ratio.low - 1, high=ratio.high - 1)
    if gap.is_missing:
        return Filled(share, gap.note)
    if gap.within_noise or not gap.value:
        return Filled(share, "much the same" if gap.margin else "the same")
    return Filled(share, phrases.change(ratio) or f"{phrases.size(gap)} {'more' if gap.value > 0 else 'less'}")
