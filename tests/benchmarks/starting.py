"""How long the command line takes to start."""

import os
import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from shlex import split

from measuring import at_most, milliseconds, typical_times, verdict

HEAVY = {"numba", "pandas", "matplotlib.pyplot"}
# The command, the imports that it is set beside, the most that it may take of their time, and what it must not load.
COMMANDS = [
    ("--help", "import numpy", 1.5, HEAVY),
    ('odds "4d6 <= 14"', "import numpy", 1.5, HEAVY),
    ("odds warstrike.grenade --method simulate --trials 1000000", "import numba, pandas", 2, set()),
]


def commands():
    """Start-up, with bytecode and kernels cached on both sides"""
    yield "Command", "Time", "Beside", "Its time", "Ratio", "Target", "Heavy imports"
    with tempfile.TemporaryDirectory() as bytecode:
        environment = os.environ | {"PYTHONPYCACHEPREFIX": bytecode}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        run = partial(subprocess.run, env=environment, check=True, capture_output=True, text=True)
        for words, imports, target, forbidden in COMMANDS:
            command = [Path(sys.executable).with_name("blastodds"), *split(words)]
            ours, theirs = typical_times(partial(run, command), partial(run, [sys.executable, "-c", imports]), rounds=8)
            imported = run(command, env=environment | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
            heavy = HEAVY.intersection(re.findall(r"\| +(\S+)$", imported, re.MULTILINE))
            yield (
                *(f"`blastodds {words}`", milliseconds(ours), f"`{imports}`", milliseconds(theirs)),
                *at_most(ours / theirs, target),
                verdict(", ".join(sorted(heavy)) or "none", not heavy & forbidden),
            )
