"""The limit: our own generator, compiled as the kernels are, making a rule's draws and doing nothing with them."""

from unittest import mock

import blastodds as bo
from blastodds.kernels.backends.native.kernel import engine_code
from blastodds.kernels.backends.native.memory import Packed, invoke
from blastodds.kernels.backends.native.signatures import DICE
from blastodds.kernels.dice.stream import Dice
from blastodds.kernels.model.layout import Record

JOB = Record("Job", (*DICE.fields, ("draws", "int")), Dice, writable=True)


def draws_a_trial(rule, trials=200):
    """The mean number of 32-bit draws that a replayed trial takes. A kernel also draws for the lanes that it masks."""
    with mock.patch.object(Dice, "_hashed", autospec=True, side_effect=Dice._hashed) as draw:
        for trial in range(trials):
            bo.explain(rule, trial=trial)
    return draw.call_count / trials


def _draws(dice):
    folded = 0
    for _ in range(dice.draws):
        folded ^= dice._hashed()
    return folded


def bare(draws):
    """A play of trials of so many draws each."""
    code = engine_code(_draws, JOB)

    def play(trials):
        job = Packed(JOB, {"draws": round(trials * draws)})
        return invoke(code.address, 0, 0, job.address, 0, 0)

    return play
