"""A study as a forum post, which reads well with no picture."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.wording.own import Said, paragraphs
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.rounding import DIGITS, places_for
from blastodds.analysis.study.study import Study
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.inputs import values
from blastodds.kernels.version import VERSION
from blastodds.reports.content import caveats, summary
from blastodds.reports.content.key_table import ROWS, focus, key_table, lead
from blastodds.reports.text import tables
from blastodds.reports.text.forum_forms import FORMS, Form

FORMATS = {key: form.name for key, form in FORMS.items()}
# Ever harder cuts for a forum with a limit: the rows of the table, and the characters of a paragraph.
_CUTS = (ROWS, 600), (6, 400), (4, 300), (0, 200), (0, 80)
_REMARK = 300  # characters that are kept of each, once nothing else is left to cut


class Post(str):
    """Text that shows as itself, and not in quotes, when it is left last in a notebook's cell."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        """One click selects it all."""
        style = "white-space:pre-wrap;-webkit-user-select:all;user-select:all"
        return f'<pre class="tex2jax_ignore mathjax_ignore" style="{style}">{tables.html_text(self)}</pre>'


@dataclass(frozen=True)
class _Draft:
    """A post's words, before any forum's marks. `above` and `below` are the paragraphs on each side of the table."""

    title: str
    above: list[Said]
    table: Listing
    remarks: list[str]
    below: list[Said]
    method: str
    rerun: str
    command: str
    ending: str = f"Made with blastodds {VERSION}."  # where there is no command

    def written(self, form: Form, longest: int | None = None) -> str:
        def cut(words: str) -> str:
            return words if longest is None or len(words) <= longest else f"{words[:longest].rpartition(' ')[0]}…"

        def paragraph(said: Said) -> str:
            return " ".join(filter(None, [form.strong(cut(said.lead)), form.text(cut(said.text))]))

        parts = [form.strong(cut(self.title)), *map(paragraph, self.above)]
        if self.table.rows:
            table = self.table.with_figures(lambda figure: _Bare(**vars(figure)))
            parts += [form.strong(cut(table.title)), form.table(table), form.text(cut(table.note))]
        parts += [f"{form.strong(summary.REMARKS)} {form.text(' '.join(self.remarks))}"] if self.remarks else []
        parts += map(paragraph, self.below)
        ending = self.ending
        if self.command and (longest is None or len(self.command) <= longest):
            code = form.code(self.command)
            ending = f"{form.text(cut(self.rerun))}{'' if code[0].isspace() else ' '}{code}"
        return "\n\n".join(filter(None, [*parts, f"{form.text(self.method)} {ending}".strip()]))


def answer(
    thing: Answer, format: str = "markdown", *, title: str | None = None, note: str | None = None, short: bool = False
) -> Post:
    """The post in one of the `FORMATS`, or if `short` a reply of a few lines."""
    form = FORMS[values.one_of("format", format, FORMS)]
    for name, text in ("title", title), ("note", note):
        if not isinstance(text, str | None):
            raise RuleError(f"{name} is {shown(text)}. Write it as text.")
    study = Study.of(thing, title=title, note=note)
    return _fitted(_reply(study) if short else _draft(study), study, form)


def posts(thing: Answer) -> dict[str, str]:
    """The post in every format, worded once."""
    study = Study.of(thing)
    draft = _draft(study)
    return {key: _fitted(draft, study, form) for key, form in FORMS.items()}


def _draft(study: Study) -> _Draft:
    brief = summary.brief(study)
    headline = Said("", str(brief.headline))  # all of it in bold
    above = paragraphs([headline, *brief.findings, brief.recommendation])
    grounds = [said for said in brief.rests_on if said.lead != summary.REMARKS]
    below = paragraphs([*grounds, *summary.working(study)])
    rerun = f"To rerun it, with my {listed(study.needs)}:" if study.needs else "To rerun it:"
    command = tables.one_line(study.command)
    title = study.title if study.has_title else ""
    return _Draft(title, above, brief.table, study.remarks, below, _method(study, brief.table), rerun, command)


def _reply(study: Study) -> _Draft:
    finding, *grounds = summary.reply(study)
    method = "Exact" if focus(study).method == "exact" else "Simulated"
    above, below = [Said("", finding)], list(map(Said, grounds))
    return _Draft("", above, Listing("", (), ()), study.remarks, below, "", "", "", f"({method}, with blastodds.)")


def _method(study: Study, table: Listing) -> str:
    part = focus(study)
    if {one.run.method for one in study.parts} == {"exact"}:
        return "Exact figures."
    if part.run.method == "exact":
        return "Some figures are exact, and the others are simulated."
    figures = table.figures
    if (comparison := lead(study)) and not comparison.is_in_words:
        figures.append(comparison.mean(comparison.baseline))
    return caveats.method(part, caveats.luck(figures))


class _Bare(Estimate):
    """A figure that prints with no margin, as one line of the post gives the widest."""

    def __str__(self) -> str:
        scale = 100 if self.is_chance else 1
        is_plain = self.margin and self.low * self.high > 0 and not (self.is_chance and self.value > 0.99)
        if is_plain and places_for(scale * self.margin) > (places := max(places_for(scale * self.value, DIGITS), 0)):
            wider = 2 * 10.0**-places / scale  # a margin that supports only those places
            return replace(self, low=self.value - wider, high=self.value + wider).short
        return self.short


def _fitted(draft: _Draft, study: Study, form: Form) -> Post:
    """The fullest post that fits in one message. Forums count characters as UTF-16 does."""
    for text in _ever_shorter(draft, study, form):
        if form.limit is None or len(text.encode("utf-16-le", "replace")) <= 2 * form.limit:
            break
    return Post(text)


def _ever_shorter(draft: _Draft, study: Study, form: Form) -> Iterator[str]:
    """The table goes first, then words, then whole paragraphs. The headline and the remarks are cut last."""
    yield draft.written(form)
    for rows, longest in _CUTS:
        table = key_table(study, rows) if rows and draft.table.rows else replace(draft.table, rows=[])
        draft = replace(draft, table=table)
        yield draft.written(form, longest)
    while draft.above[1:] or draft.below:
        draft = replace(draft, above=draft.above[:-1]) if draft.above[1:] else replace(draft, below=draft.below[:-1])
        yield draft.written(form, longest)
    remarks = [line if len(line) <= _REMARK else f"{line[:_REMARK]}…" for line in draft.remarks]
    for kept in range(len(remarks), -1, -1):
        more = [f"There is no room for {len(remarks) - kept} more: see the full answer."] if remarks[kept:] else []
        yield replace(draft, remarks=[*remarks[:kept], *more], command="").written(form, longest)
