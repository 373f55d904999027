"""How long a designer waits: for a first simulation, and once the steps are compiled, for a study's outputs."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from measuring import at_most, times, typical_times

from blastodds.analysis.study.schema import built_in_studies


def python(*words, **environment):
    subprocess.run([sys.executable, *words], env=os.environ | environment, check=True, capture_output=True)


IMPORTING = partial(python, "-c", "import numba, pandas")


def rows():
    """From a study to a post and a PDF, against importing Numba and pandas"""
    yield "Study", "Post", "Target", "PDF", "Target"
    with tempfile.TemporaryDirectory() as folder:
        for study in built_in_studies():
            post = partial(python, "-m", "blastodds", "answer", study)
            pdf = partial(python, "-m", "blastodds", "report", study, "-o", str(Path(folder, "report.pdf")))
            pdf()  # compiles
            base, *taken = typical_times(IMPORTING, post, pdf, rounds=3)
            if study == "battle":  # its post finds best play for both sides
                yield study, *at_most(taken[0] / base, 10), times(taken[1] / base), ""
            else:
                yield study, *at_most(taken[0] / base, 3), *at_most(taken[1] / base, 7)


def pages():
    """From a study to a shared page, against importing Numba and pandas"""
    yield "Study", "Page", "Target"
    with tempfile.TemporaryDirectory() as folder:
        for study in built_in_studies():
            page = partial(python, "-m", "blastodds", "share", study, "-o", str(Path(folder, "page.html")))
            page()  # compiles
            base, taken = typical_times(IMPORTING, page, rounds=3)
            yield study, *at_most(taken / base, 7)


def _first_simulation(rule):
    with tempfile.TemporaryDirectory() as empty:
        python("-m", "blastodds", "odds", rule, "--method", "simulate", "--trials", "10000", BLASTODDS_CACHE=empty)


def first():
    """A rule's first simulation, with nothing compiled, against importing Numba and pandas"""
    yield "Rule", "Wait", "Ratio", "Target"
    for rule in "warstrike.grenade", "generic.blast", "burning_terrain.spread":
        base, taken = typical_times(IMPORTING, partial(_first_simulation, rule), rounds=3)
        yield rule, f"{taken:.1f} s", *at_most(taken / base, 4)


def suggestions():
    """A simpler roll from the command line, against importing Numba and pandas"""
    yield "Roll", "Time", "Target"
    rolls = "4d6 <= 14", "4d6dl1", "3d6 > 2d8", "8d4kh4!", "12d10cs>=8", "100d6"
    asked = [partial(python, "-m", "blastodds", "suggest", roll) for roll in rolls]
    base, *taken = typical_times(IMPORTING, *asked, rounds=3)
    for roll, time in zip(rolls, taken, strict=True):
        yield f"`{roll}`", *at_most(time / base, 3)
