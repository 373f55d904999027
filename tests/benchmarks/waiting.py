"""How long a designer waits for each built-in study's post and PDF, with its steps already compiled; and for a roll."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from measuring import at_most, typical_times

from blastodds.analysis.study.schema import built_in_studies


def python(*words):
    subprocess.run([sys.executable, *words], check=True, capture_output=True)


def rows():
    """From a study to a post and a PDF, against importing Numba and pandas"""
    yield "Study", "Post", "Target", "PDF", "Target"
    with tempfile.TemporaryDirectory() as folder:
        for study in built_in_studies():
            post = partial(python, "-m", "blastodds", "answer", study)
            pdf = partial(python, "-m", "blastodds", "report", study, "-o", str(Path(folder, "report.pdf")))
            pdf()  # compiles
            base, *taken = typical_times(partial(python, "-c", "import numba, pandas"), post, pdf, rounds=3)
            yield study, *at_most(taken[0] / base, 3), *at_most(taken[1] / base, 7)


def suggestions():
    """A simpler roll from the command line, against importing Numba and pandas"""
    yield "Roll", "Time", "Target"
    rolls = "4d6 <= 14", "4d6dl1", "3d6 > 2d8", "8d4kh4!", "12d10cs>=8", "100d6"
    asked = [partial(python, "-m", "blastodds", "suggest", roll) for roll in rolls]
    base, *taken = typical_times(partial(python, "-c", "import numba, pandas"), *asked, rounds=3)
    for roll, time in zip(rolls, taken, strict=True):
        yield f"`{roll}`", *at_most(time / base, 3)
