"""An option that is never best, and a choice that is no choice."""

from collections.abc import Iterator

from blastodds.analysis.questions.check.probe import NEVER_BEST, NO_CHOICE, Finding, Probe
from blastodds.analysis.questions.play.best_play import BestPlay
from blastodds.analysis.questions.play.verdict import flaws


def dominated(probe: Probe) -> Iterator[Finding]:
    if probe.played.choices and probe.played.choices.wants:
        for option, sentence in flaws(BestPlay(probe.played, probe.how).standings):
            kind = NEVER_BEST if option.matters and not option.ever_best else NO_CHOICE
            yield Finding(kind, option.choice, sentence, {})
