"""What a study works out beside its own questions: warnings, second guesses and sensitivities."""

from typing import TYPE_CHECKING

from blastodds.analysis.questions.check.check import Warnings, of_variants
from blastodds.analysis.questions.second_guess.second_guess import Guesses, of_study
from blastodds.analysis.questions.sensitivity.nudges import Numbers
from blastodds.analysis.questions.sensitivity.sensitivity import Sensitivity, of_baseline
from blastodds.analysis.results.play.picked import picks_made
from blastodds.analysis.results.run import Run
from blastodds.analysis.stats.measure import Measure

if TYPE_CHECKING:
    from blastodds.analysis.study.study import Study


def warnings(study: "Study") -> Warnings:
    if isinstance(study.subject, Warnings):
        return study.subject
    rules = study.all_rules()
    if not study.wanted.get("check", True):
        return Warnings(rules, [], [], study.run)
    variants = [
        (label if len(part.results) > 1 else "", result.rule, part.measure_for(label, None))
        for part in study.comparisons
        for label, result in part.results.items()
    ]
    if not variants and not study.parts[0].varied:
        variants = [("", rule, Measure.read(rule.measure)) for rule in rules.values() if not rule.variant.unset]
    elif not variants:
        variants = [("", rule, Measure.read(rule.measure)) for rule in rules.values() if picks_made(rule)]
    return of_variants(rules, variants, Run(seed=study.run.seed, threads=study.run.threads))


def guesses(study: "Study", *, quick: bool = False) -> Guesses | None:
    if isinstance(study.subject, Guesses):
        return study.subject
    wanted = study.wanted.get("guesses", True)
    if not (study.comparison and wanted and study.has_average):
        return None
    return of_study(study.comparison, None if wanted is True else wanted, quick=quick)


def sensitivity(study: "Study", wanted: Numbers | bool, *, quick: bool = False) -> Sensitivity | None:
    if isinstance(study.subject, Sensitivity):
        return study.subject
    if wanted is False or study.comparison is None or not study.has_average:
        return None
    return of_baseline(study.comparison, wanted, quick=quick)
