"""Stop gives one line, and so does a full disk, which loses no file."""

import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="no SIGINT to send, and no limit on a file's size")

RULE = """
import ctypes, os, signal, time
import blastodds as bo
def press():
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(30)
def in_a_callback():
    ctypes.CFUNCTYPE(None)(press)()
    for _ in range(3000):
        time.sleep(0.01)
def as_another_error():
    try:
        press()
    except KeyboardInterrupt:
        raise ImportError("a library's own error") from None
class N(bo.Numbers):
    dice: int = 1
    def prepare(self):
        {how}()
class S(bo.State):
    total: int = 0
def roll(dice, n, s):
    s.total = dice.d(6)
rule = bo.Rule(N, S, roll)
"""
ARMOURY = ["armoury", "--weapons", "weapons.csv"]


def run(folder, *words, size=None):
    def set_up():
        import resource

        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a test run in the background inherits an order to ignore it
        if size is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    (folder / "weapons.csv").write_text("Name,Points,dice\nKnife,4,1\nMaul,5,2\n")
    quiet = os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "IPYTHONDIR": str(folder)}
    return subprocess.run(
        [sys.executable, "-m", *words],
        cwd=folder,
        env=quiet,
        capture_output=True,
        text=True,
        preexec_fn=set_up,
        check=False,
    )


@pytest.mark.parametrize(
    ("command", "how"), [(["odds"], "press"), (["odds"], "in_a_callback"), (ARMOURY, "as_another_error")]
)
def test_ctrl_c_prints_one_line(tmp_path, command, how):
    (tmp_path / "slow.py").write_text(RULE.format(how=how))
    done = run(tmp_path, "blastodds", *command, "slow.py")
    assert (done.returncode, done.stdout + done.stderr) == (130, "blastodds: stopped\n")


def test_so_does_stop_in_a_notebook(tmp_path):
    pytest.importorskip("IPython")
    (tmp_path / "slow.py").write_text(RULE.format(how="press"))
    done = run(tmp_path, "IPython", "-c", "import blastodds as bo; bo.odds('slow.py')")
    assert (done.stdout + done.stderr).strip().endswith("Stopped before the answer was ready.")
    assert len((done.stdout + done.stderr).strip().splitlines()) == 1


@pytest.mark.parametrize(
    ("words", "name", "size"),
    [
        ([*ARMOURY, "(dice)d6", "--save"], "old.xlsx", 2000),
        (["report", "2d6", "--sections", "none", "-o"], "old.pdf", 0),
    ],
)
def test_a_full_disk_gives_one_line_and_loses_nothing(tmp_path, words, name, size):
    (tmp_path / name).write_text("what was there")
    done = run(tmp_path, "blastodds", *words, name, size=size)
    assert done.returncode == 2 and "Free some space" in done.stderr and done.stderr.count("\n") == 1
    assert (tmp_path / name).read_text() == "what was there" and len(list(tmp_path.iterdir())) == 2
