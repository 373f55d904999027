"""What a picture, a page or a PDF is called."""

import re

from blastodds.analysis.study.study import Study
from blastodds.kernels.rule import is_notation
from blastodds.reports.text import tables


def title_of(study: Study) -> str:
    """The study's question. A result that was given none goes by what its rule is about."""
    rule = next(iter(study.rules.values()))
    if study.title != rule.name or study.path:
        return tables.one_line(study.title)
    about = "" if is_notation(rule) else re.split(r"(?<=[.:;])\s", rule.about)[0].rstrip(".:;")
    return tables.one_line(about or f"The odds of {rule.name}")
