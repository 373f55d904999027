"""The section that says how the rule was read."""

from blastodds.analysis.results.listing import Listing
from blastodds.analysis.study.study import Study
from blastodds.kernels.rule import Rule
from blastodds.reports.content import caveats
from blastodds.reports.pdf import blocks
from blastodds.reports.pdf.blocks import Block


def section(study: Study) -> list[Block]:
    rules: dict[str, Rule] = {}
    for rule in caveats.every_rule(study):
        rules.setdefault(rule.name, rule)
    if len(rules) == 1:
        found = blocks.words("paragraph", caveats.rolls_in_words(study) or next(iter(rules.values())).about)
    else:
        found = blocks.table(Listing("", ("Rule", "What it models"), [(n, r.about) for n, r in rules.items()]))
    found += blocks.house_rules(study)
    if readings := caveats.readings(study):
        found += blocks.words("lead", "Where the text is silent or unclear, it was read like this. These are assumed.")
        found += blocks.bullets(readings)
    found += blocks.table(caveats.changes(study.rules), "dense")
    return blocks.section("The rule as read", found + blocks.table(_set_ups(study), "dense"))


def _set_ups(study: Study) -> Listing:
    """The measures that are taken on another rule, or with other numbers."""
    rows = []
    for comparison in study.comparisons[1:]:
        first, rule = (part.results[part.baseline].rule for part in (study.comparisons[0], comparison))
        own = ", ".join(map(caveats.setting, caveats.set_apart(first, rule)))
        rows += [(comparison.heading_of(one), rule.name, own) for one in comparison.measures]
    return Listing("Measures with a set-up of their own", ("Measure", "Rule", "With"), rows)
