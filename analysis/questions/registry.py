"""Every question that a study can hold, in the order in which it answers them."""

from blastodds.analysis.questions.armoury import armoury
from blastodds.analysis.questions.play import best_play
from blastodds.analysis.questions.playtest import playtest, times
from blastodds.analysis.questions.solve import aim, target
from blastodds.analysis.questions.sweep import casualties, sweep
from blastodds.analysis.questions.tune import tune

QUESTIONS = {
    question.key: question
    for question in (
        best_play.QUESTION,
        armoury.QUESTION,
        tune.QUESTION,
        playtest.QUESTION,
        times.QUESTION,
        sweep.QUESTION,
        casualties.QUESTION,
        target.QUESTION,
        aim.QUESTION,
    )
}
