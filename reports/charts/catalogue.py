"""Which charts each kind of answer has. A chart's own module registers it here."""

from collections.abc import Callable, Iterator
from functools import singledispatch

from blastodds.analysis.results.answer import Answer
from blastodds.analysis.study.study import Study

Chart = Callable[..., object]  # with its result bound: it takes an Axes and options
Charts = Iterator[tuple[str, Chart]]


@singledispatch
def charts(answer: Answer, variant: str | None = None) -> Charts:
    """Each chart by name, the usual one first. `variant` picks one out of a comparison."""
    return iter(())


@charts.register
def _(study: Study, variant: str | None = None) -> Charts:
    for part in [study.subject] if study.subject else study.parts:
        yield from charts(part, variant)
    if study.sensitivity:  # last, as it takes work
        yield from charts(study.sensitivity)
