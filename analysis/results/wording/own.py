"""The designer's own headline, findings and recommendation, as written and with their figures filled in."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from blastodds.analysis.results.wording.figures import NamedFigure, plain
from blastodds.analysis.stats.estimate import Estimate, Reason
from blastodds.kernels.errors import RuleError, errors_in, listed, refuse_unknown, shown
from blastodds.kernels.inputs.values import simplest
from blastodds.kernels.model.expressions import Expression, Names, Value

KEYS = ("headline", "findings", "recommendation")
NOT_BORNE_OUT = "The figures no longer bear this out"
TOO_CLOSE = "The figures cannot confirm this"
_PARTS = ("say", "lead", "when", "otherwise")
_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")
_MOST_TESTED = 8  # figures in one condition, each of which is tried at both ends of its interval
_MOST_CROSSED = 4  # simulated figures, up to which each is also tried where it meets the others

Written = str | Mapping[str, str]


class Said(NamedTuple):
    """A sentence or a few, with the figures in. `lead` opens a paragraph. `flag` says what is wrong with it."""

    text: str
    lead: str = ""
    flag: str = ""

    @property
    def flagged(self) -> str:
        """The text, behind its flag if it has one."""
        return f"({self.flag}:) {self.text}" if self.flag else self.text

    def __str__(self) -> str:
        return f"{self.lead} {self.flagged}".strip()


@dataclass(frozen=True)
class OwnWords:
    """`written` has the three keys as a study holds them, and the rest are what they come to."""

    written: Mapping[str, Any]
    headline: Said | None = None
    findings: tuple[Said, ...] = ()
    recommendation: Said | None = None

    @property
    def in_doubt(self) -> bool:
        """Whether more trials might settle a condition."""
        return any(said.flag == TOO_CLOSE for said in self.all)

    @property
    def all(self) -> list[Said]:
        return [said for said in (self.headline, *self.findings, self.recommendation) if said]

    @property
    def flagged(self) -> list[Said]:
        return [said for said in self.all if said.flag]

    def to_dict(self) -> dict[str, Any]:
        found = {
            "headline": self.headline and str(self.headline),
            "findings": [str(said) for said in self.findings],
            "recommendation": self.recommendation and str(self.recommendation),
            "flagged": [said.text for said in self.flagged],
        }
        return found if self.all else {}


def paragraphs(told: Sequence[Said | None]) -> list[Said]:
    """The sentences run together, each behind any flag, so that each lead starts a paragraph."""
    found: list[Said] = []
    for said in filter(None, told):
        so_far = found.pop() if found and not said.lead else Said("", said.lead)
        found.append(Said(f"{so_far.text} {said.flagged}".strip(), so_far.lead))
    return found


def checked(given: Mapping[str, Any]) -> dict[str, Any]:
    """The three keys from among these. It refuses the mistakes that can be seen before there are any figures."""
    written = {key: given[key] for key in KEYS if given.get(key)}
    if isinstance(written.get("findings"), str | Mapping):
        written["findings"] = [written["findings"]]
    if not isinstance(written.get("findings", []), list | tuple):
        raise RuleError(f"findings is {shown(written['findings'])}. Give a list of sentences.")
    for place, entry in _entries(written):
        if not isinstance(entry, Mapping) or not all(isinstance(text, str) for text in entry.values()):
            raise RuleError(f'{place} is {shown(entry)}. Give text, or a table of text such as {{ say = "…" }}.')
        refuse_unknown(f"{place}: there is no key", *entry, among=_PARTS)
        for text in entry.values():
            if any(found[0] in "{}" for found in _BRACES.finditer(text)):
                raise RuleError(f"{place}: a brace has no partner in {shown(text)}. Write {{{{ for a brace itself.")
        if not entry.get("say", "").strip():
            raise RuleError(f'{place} has no "say". Add the sentence.')
        if "otherwise" in entry and "when" not in entry:
            raise RuleError(f'{place} has an "otherwise" but no "when". Add the condition.')
    return written


def _entries(written: Mapping[str, Any]) -> list[tuple[str, Any]]:
    findings = {f"finding {k}": entry for k, entry in enumerate(written.get("findings", ()), 1)}
    every = {"headline": written.get("headline"), **findings, "recommendation": written.get("recommendation")}
    kept = ((place, entry) for place, entry in every.items() if entry is not None or place in findings)
    return [(place, {"say": entry} if isinstance(entry, str) else entry) for place, entry in kept]


def fill(written: Mapping[str, Any], figures: Sequence[NamedFigure]) -> OwnWords:
    """`written` is what `checked` gave. A sentence whose `otherwise` is empty is left out when its condition fails."""
    said: dict[str, Said | None] = {}
    for place, entry in _entries(written):
        with errors_in(place):
            said[place] = _said(entry, figures)
    headline, recommendation = said.pop("headline", None), said.pop("recommendation", None)
    return OwnWords(written, headline, tuple(filter(None, said.values())), recommendation)


def _said(entry: Mapping[str, str], figures: Sequence[NamedFigure]) -> Said | None:
    texts = {key: _text(entry[key], figures) for key in ("say", "lead", "otherwise") if key in entry}
    holds = _holds(entry["when"], figures) if "when" in entry else True
    if holds is False and "otherwise" in texts:
        return Said(texts["otherwise"], texts.get("lead", "")) if texts["otherwise"] else None
    return Said(texts["say"], texts.get("lead", ""), "" if holds else TOO_CLOSE if holds is None else NOT_BORNE_OUT)


def figure(names: Sequence[str], figures: Sequence[NamedFigure]) -> tuple[Estimate | str, str]:
    from blastodds.analysis.results.wording.reference import filled  # it needs Result, which is itself an Answer

    with errors_in(f"in {{{'|'.join(names)}}}"):
        return filled(figures, names)


def _text(text: str, figures: Sequence[NamedFigure]) -> str:
    def put(found: re.Match[str]) -> str:
        return found[0][0] if found[1] is None else figure(found[1].split("|"), figures)[1]

    return " ".join(_BRACES.sub(put, text).split())


def _holds(condition: str, figures: Sequence[NamedFigure]) -> bool | None:
    """None if it turns on where a figure lies within its interval, or on a figure that there is not."""
    references = list(dict.fromkeys(found[1] for found in _BRACES.finditer(condition) if found[1] is not None))
    if not 0 < len(references) <= _MOST_TESTED:
        raise RuleError(f"when is {shown(condition)}. Name from 1 to {_MOST_TESTED} figures in it, each in braces.")
    values = {f"figure{k}": figure(names.split("|"), figures)[0] for k, names in enumerate(references)}
    text = _BRACES.sub(lambda found: "{" if found[1] is None else f" figure{references.index(found[1])} ", condition)
    text = re.sub(r"(\d*\.?\d+) ?%(?! ?[\d(])", r"(\1 / 100)", text)
    quoted = [word[1:-1] for word in re.findall(r"""'[^']*'|"[^"]*\"""", text)]
    words = [*quoted, *(value for value in values.values() if isinstance(value, str))]
    codes = {word: -1 - list(map(plain, words)).index(plain(word)) for word in words}
    try:
        test = Expression(text, Names(dict.fromkeys(values, False), {k.lower(): v for k, v in codes.items()}, {}))
    except RuleError:
        test = None
    if test is None or not test.is_event:
        examples = listed(
            ['"{Casualties} > 1"', '"{Lands | Veterans} >= 50%"', "\"{solve | reaction} == 'dive'\""], "or"
        )
        raise RuleError(f"when is {shown(condition)}, which is not a condition. Write it like {examples}.")
    figured = [value for value in values.values() if isinstance(value, Estimate) and value.margin > 0]
    marks = [
        float(number) / scale for number in re.findall(r"(?<![\w.])\d*\.?\d+", text) for scale in (1, -1, 100, -100)
    ]
    marks += [0, *(value.value for value in values.values() if isinstance(value, Estimate) and not value.margin)]
    marks += [value.low for value in figured] if len(figured) <= _MOST_CROSSED else []
    points = [[codes[value]] if isinstance(value, str) else _points(value, marks) for value in values.values()]
    try:
        found = {bool(test(dict(zip(values, row, strict=True)))) for row in product(*points)}
    except RuleError:  # it divides by zero
        return None
    return found.pop() if len(found) == 1 else None


def _points(estimate: Estimate, marks: Sequence[float]) -> list[Value]:
    """The values at which to test it: the ends of its interval, and any `marks` inside, where it may equal another."""
    if estimate.is_missing:
        return [math.inf] if estimate.reason is Reason.ENDLESS else []
    if estimate.fraction is not None:
        return [estimate.fraction]
    inside = (mark for mark in marks if estimate.low < mark < estimate.high)
    return [simplest(float(f"{one:.12g}")) for one in {estimate.low, estimate.value, estimate.high, *inside}]
