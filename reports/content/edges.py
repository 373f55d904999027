"""Where a small change to the set-up would change a study's first figure a lot, which a reply must own up to."""

import math
from contextlib import suppress
from dataclasses import replace

from blastodds.analysis.questions.check.knife_edge import at_the_rim
from blastodds.analysis.questions.check.probe import OutOfWork, Probe
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.study.study import Study
from blastodds.analysis.vary import perturb
from blastodds.kernels.errors import RuleError
from blastodds.kernels.inputs.values import MILLIMETRES
from blastodds.kernels.model.cells import APART
from blastodds.kernels.rule import Rule
from blastodds.reports.content.key_table import lead

_TRIALS, _STEPS = 100_000, 5_000_000  # at most, for each run
_NOTICED, _CLIFF = 0.03, 0.5  # shares of the figure: a change that is worth telling, and one that is a cliff


def knife_edge(study: Study) -> str:
    """What the spacing does, or else any figure of the baseline that is within a millimetre of a blast's rim."""
    if told := by_spacing(study):
        return told
    if not (comparison := lead(study)) or not study.wanted.get("check", True) or study.partial:
        return ""
    rule, measure = comparison.rules[comparison.baseline], comparison.measure_for(comparison.baseline, None)
    if rule.unit in MILLIMETRES and rule.roles["figures"] in rule.numbers and not rule.choices:
        run = Run("simulate", _TRIALS, comparison.run.seed, threads=comparison.run.threads)
        with suppress(RuleError, OutOfWork):
            if found := at_the_rim(Probe(rule, run, nearby=False), {}, measure):
                return str(replace(found, variant=comparison.baseline if len(comparison.rules) > 1 else ""))
    return ""


def by_spacing(study: Study) -> str:
    """“1 in apart” is measured in two ways, and one unit more may take figures out from under a template."""
    comparison = lead(study)
    if not comparison or len(comparison.rules) > 1 or comparison.is_in_words or not study.wanted.get("check", True):
        return ""
    (rule,), measure = comparison.rules.values(), comparison.measures[0]
    if not (cell := rule.variant.numbers.apart) or rule.choices or study.partial:
        return ""
    figure, name, apart = comparison.mean(comparison.baseline), cell.name, cell.value
    runner = Runner.like(comparison.run).but(trials=_TRIALS).affording(_STEPS, rule)

    def moved(by: float, **numbers: float) -> tuple[Rule, Estimate] | None:
        with suppress(RuleError):
            other = runner.result(rule.using(**numbers))
            if by < perturb.share_moved(figure, mean := other.mean(measure)) < math.inf:
                return other.rule, mean
        return None

    told, (other, way) = [], next(pair for pair in APART.items() if pair[0] != name)
    if found := moved(_NOTICED, **{other: apart}):
        told.append(f"If the {meaning.value(rule, name)} is {way}, it is {phrases.side_by_side(found[1], figure)[0]}.")
    if found := moved(_CLIFF, **{name: math.floor(apart) + 1}):
        verb = "drops" if found[1].value < figure.value else "jumps"
        how = f" {APART[name]}" if told else ""
        told.append(f"At {meaning.value(found[0], name)} apart{how} it {verb} to {phrases.rough(found[1])}.")
    return " ".join(told)
