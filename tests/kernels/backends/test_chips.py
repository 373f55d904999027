"""Steps vectorise on the chips that people have, whichever chip runs the test."""

import numpy as np
import pytest

import blastodds as bo
from blastodds.analysis.load.rules import built_in
from blastodds.kernels.backends.native.jit.chips import Chip
from blastodds.kernels.backends.native.jit.codegen import vectorises
from blastodds.kernels.backends.native.kernel import builds

_HASWELL = "64bit avx avx2 bmi bmi2 cmov cx16 f16c fma fsgsbase lzcnt movbe pclmul popcnt rdrnd sse4.1 sse4.2 xsave"
_ZEN_3 = f"{_HASWELL} adx aes clflushopt clwb clzero prfchw rdpid rdseed sha sse4a vaes vpclmulqdq"
_AVX_512 = "avx512bw avx512cd avx512dq avx512f avx512vl"


def x86(name, features):
    return Chip("x86_64-unknown-linux-gnu", name, ",".join(f"+{feature}" for feature in features.split()))


CHIPS = {
    "Zen 3": x86("znver3", _ZEN_3),
    "Skylake with AVX-512": x86("skylake-avx512", f"{_HASWELL} adx aes clflushopt clwb pku {_AVX_512}"),
    "Haswell": x86("haswell", _HASWELL),
    "Alder Lake": x86("alderlake", f"{_HASWELL} adx aes avxvnni gfni sha vaes vpclmulqdq"),
    "Zen 4": x86("znver4", f"{_ZEN_3} {_AVX_512} avx512ifma avx512vbmi avx512vbmi2 avx512vnni gfni"),
    "Apple M1": Chip("arm64-apple-darwin", "apple-m1", "+neon,+fp-armv8,+fullfp16,+dotprod,+lse"),
}
# Every rule on one chip, and the spreading fire, which has the most kinds of loop, on each of them.
CASES = [(rule, chip) for rule in built_in() for chip in CHIPS if chip == "Zen 3" or rule.endswith(".spread")]


def scalar_steps(rule, chip):
    steps = list(builds(rule.plan(), idle=True))
    assert steps
    return [call.function.__name__ for call, shape in steps if not vectorises(call.function, shape, CHIPS[chip])]


@pytest.mark.parametrize(("rule", "chip"), CASES)
def test_every_step_vectorises(rule, chip):
    assert scalar_steps(bo.load(rule), chip) == []


def test_a_step_that_cannot_vectorise_is_found_out_in_silence(capfd):
    @bo.rule
    def in_an_array(dice):
        counts = np.zeros(7)
        counts[dice.d(6)] += 1
        return counts[dice.d(6)] > 0

    found = [len(scalar_steps(in_an_array, chip)) for chip in ("Zen 3", "Apple M1")]
    assert found == [1, 1] and capfd.readouterr().err == ""
