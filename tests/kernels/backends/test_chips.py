"""Steps vectorise on the chips that people have, whichever chip runs the test; and compiling leaves no trace."""

import os
import subprocess
import sys

import numba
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
    fills = [(build.call.function.__name__, build.fill) for build in builds(rule.plan(), idle=True)]
    assert fills
    return [name for name, fill in fills if not vectorises(fill(), CHIPS[chip])]


@pytest.mark.skipif(numba.version_info.short < (0, 62), reason="its LLVM cannot vectorise a choice of three ways")
@pytest.mark.parametrize(("rule", "chip"), CASES)
def test_every_step_vectorises(rule, chip):
    assert scalar_steps(bo.load(rule), chip) == []


def test_a_step_that_cannot_vectorise_is_found_out_in_silence(capfd, monkeypatch):
    @bo.rule
    def until_a_six(dice):
        rolls = 1
        while dice.d(6) < 6:
            rolls += 1
        return rolls

    with monkeypatch.context() as patch:
        patch.delattr(os, "dup2")  # another thread may be drawing a progress bar on standard error
        found = [len(scalar_steps(until_a_six, chip)) for chip in ("Zen 3", "Apple M1")]
    assert found == [1, 1] and capfd.readouterr().err == ""


def test_other_users_of_numba_get_the_same_code_afterwards(tmp_path):
    program = """
import re, numba, numpy as np, blastodds as bo

def loops():
    # With our threshold, LLVM would make a copy of this loop for each value of the flag.
    lines = "".join(f"        x = x * x + {k}\\n" for k in range(60))
    ending = "        if flag: out[i] = x\\n        else: out[0] += x\\n"
    exec(f"def f(out, flag):\\n    for i in range(len(out)):\\n        x = out[i]\\n{lines}{ending}", scope := {})
    compiled = numba.njit("void(float64[::1], boolean)")(scope["f"])
    return compiled.inspect_llvm(compiled.signatures[0]).count("fmul")

before = loops()
bo.odds(bo.load("burning_terrain.ignition"), method="simulate", trials=10)
after = loops()
from blastodds.kernels.backends.native.jit.optimiser import _our_options
with _our_options():
    print(before, after, loops())
"""
    environment = os.environ | {"BLASTODDS_CACHE": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True, check=True)
    before, after, with_ours = done.stdout.split()
    assert before == after != with_ours
