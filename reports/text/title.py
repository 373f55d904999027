"""What a picture, a page or a PDF is called."""

import re

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.study.study import Study
from blastodds.kernels.errors import listed
from blastodds.kernels.rule import is_notation
from blastodds.reports.text import tables


def by_variants(thing: Answer) -> str:
    """A comparison goes by its labels, if they are few or if no one rule is common to them."""
    base, *others = thing.rules or [""]
    is_mixed = len({rule.name for rule in thing.rules.values()}) > 1
    if isinstance(thing, Comparison) and others and (len(others) <= 2 or is_mixed):
        return f"{base} against {listed(others, most=3)}"
    return ""


def title_of(study: Study) -> str:
    """The study's question. A result that was given none goes by its variants, or by what its rule is about."""
    rule = next(iter(study.rules.values()))
    if study.title != rule.name or study.path:
        return tables.one_line(study.title)
    about = "" if is_notation(rule) else re.split(r"(?<=[.:;])\s", rule.about)[0].rstrip(".:;")
    return tables.one_line(by_variants(study.chief) or about or f"The odds of {rule.name}")
