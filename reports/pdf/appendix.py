"""The appendix: how the figures were got, a check on them, and how to get them again."""

import re
from collections.abc import Sequence

from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.play.picked import is_mixed
from blastodds.analysis.study.study import Study
from blastodds.kernels.errors import listed
from blastodds.kernels.inputs import record
from blastodds.kernels.shell import command_line
from blastodds.kernels.version import VERSION
from blastodds.reports.pdf import blocks, crosscheck, distributions
from blastodds.reports.pdf.blocks import Block


def method(study: Study, *, checked: bool) -> list[Block]:
    """If the rule was `checked`, this is where a clean bill is given."""
    is_clean = checked and study.wanted.get("check", True) and not study.warnings
    told = (
        study.warnings.verdict
        if is_clean and study.warnings.cut_short
        else "The checks found no sign of a broken rule."
    )
    clean = blocks.words("paragraph", told) if is_clean else []
    return blocks.together(blocks.section("Appendix: the method", [*_method(study), *_check(study), *clean]))


def rerun(study: Study, attached: Sequence[str]) -> list[Block]:
    return blocks.section("To run it again", _rerun(study, attached))


def _method(study: Study) -> list[Block]:
    runs = list(dict.fromkeys((part.run.method, part.run.trials, part.run.seed) for part in study.parts))
    rows = [
        ("simulated", f"{trials:,}", str(seed), VERSION) if method == "simulate" else ("exact", "none", "none", VERSION)
        for method, trials, seed in runs
    ]
    methods = {method for method, _, _ in runs}
    told = {
        "exact": "An exact figure comes from counting every way that the dice can fall. It is rounded only for print.",
        "simulate": "A simulated figure comes from playing the rule many times. Its margin is a 95% interval, which "
        "holds the true figure 19 times in 20. Variants replay the same dice, so a difference between them is known "
        "better than the two margins suggest. A margin covers luck only, and not a wrong assumption.",
    }
    header = "Method", "Trials for each case", "Seed", "Version of blastodds"
    return [
        *blocks.words("lead", *(words for method, words in told.items() if method in methods)),
        *blocks.table(Listing("", header, list(dict.fromkeys(rows)) if "simulate" in methods else [])),
    ]


def _check(study: Study) -> list[Block]:
    comparison = distributions.subject(study)
    if comparison is not None and (table := blocks.table(crosscheck.listing(comparison))):
        return table
    if comparison is None or any(map(is_mixed, comparison.rules.values())):
        return []
    why = "the rule has too many results to count"
    return blocks.words("paragraph", f"There is no check of exact against simulated figures, as {why}.")


def _rerun(study: Study, attached: Sequence[str]) -> list[Block]:
    if study.text is None:
        in_python = "as it was made in Python. Run the same code with the numbers, trials and seed given here."
        why = "without the author's own files." if study.path else in_python
        return blocks.words("paragraph", f"No study file can repeat this result, {why}")
    files = f"Attached to this PDF: {listed(attached)}."
    if lacking := list(study.files)[len(attached) :]:
        files += f" It also needs the author's {listed(record.own_names(lacking).values())}, not attached."
    found = blocks.words(
        "lead",
        files,
        "Save them in one folder, and run this there:" if len(study.files) > 1 else "Save it, and run this:",
    )
    found += blocks.code(command_line("blastodds", "report", f"./{name}" if (name := attached[0])[0] == "-" else name))
    source = re.sub(r"\[\n +|(?<=,)\n +|,\n\]", _joined, study.text)
    return found + (blocks.code(source) if blocks.fits_two_columns(source) else [])


def _joined(gap: re.Match[str]) -> str:
    """A study that was written by machine has a line for each item of a list, and is shorter to print without."""
    return gap[0].strip(",\n ") or " "
