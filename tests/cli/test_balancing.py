"""`blastodds sweep` and `blastodds solve`."""

import csv
import json
import shlex
import signal
import subprocess
import sys

import pytest

from blastodds.cli.main import main


@pytest.fixture
def ask(capsys):
    def ask(line, format="json"):
        assert main([*shlex.split(line), "--format", format]) == 0
        printed = capsys.readouterr().out
        return json.loads(printed) if format == "json" else printed

    return ask


def test_a_sweep_of_two_ranges(ask):
    found = ask("sweep 'd20 + bonus >= need' --over bonus=0,5 --over need=11..21:10")
    assert [figure["mean"] for figure in found["figures"]] == [0.5, 0, 0.75, 0.25]


def test_a_wide_sweep_keeps_every_cell_in_csv(ask):
    rows = list(csv.reader(ask("sweep 'd20 + bonus >= need' --over bonus=0,1 need=2..20", "csv").splitlines()))
    assert [float(row[2]) for row in rows[1:]] == [
        (21 - need + bonus) / 20 for bonus in (0, 1) for need in range(2, 21)
    ]


def test_set_may_be_allowed_only_in_some_cells(ask):
    found = ask("sweep warstrike.grenade --set movement=double --over distance=10cm,6in --casualties --trials 500")
    assert ["forbidden" in figure for figure in found["figures"]] == [False, False, True, True]
    assert [figure["measure"] for figure in found["figures"][:2]] == ["enemy_casualties", "friendly_casualties"]


@pytest.mark.parametrize(
    "line",
    [
        "odds 'd20 <= 10'",
        "compare 'd20 <= 10' 'd20 <= 11'",
        "sweep 'd20 <= need' --over need=10,11",
        "solve 'd20 <= need' --vary need=9..11 --target 50%",
    ],
)
def test_precision_and_its_cap(ask, line):
    met = ask(f"{line} --method simulate --precision 0.5%")
    assert (met["precision"], met["capped"]) == (0.005, False) and 38_000 < met["trials"] < 60_000
    assert "cap of 2,000 trials" in ask(f"{line} --method simulate --precision 0.5% --trials 2000", "markdown")


def test_solving_for_a_target_a_match_and_an_aim(ask):
    assert ask("solve 'd20 <= need' --vary need --target 35%")["best"] == {"need": 7}
    assert ask("solve 'd20 <= need' --vary need --match 'd4 == 1'")["best"] == {"need": 5}
    assert ask("solve 'd20 + k >= need' --set k=0 --set need=11 --vary k --match need=8")["best"] == {"k": 3}
    assert ask("solve 'd6 + k' --vary k --match d4 --match-measure '3 * total'")["best"] == {"k": 4}
    aimed = "solve warstrike.grenade --set skill=10 --set 'figures=[{x=5, y=0}]' --aim --vary aim_x=0,5,9 aim_y=0"
    assert ask(aimed)["best"] == {"aim_x": 5, "aim_y": 0}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("sweep warstrike.grenade", "nothing to sweep"),
        ("sweep warstrike.grenade --over skill=", "empty"),
        ("sweep warstrike.grenade --over skill=1..3:0", "step must be above 0"),
        ("sweep warstrike.grenade --over skill=1..3:0.5", "whole number"),
        ("sweep warstrike.grenade --over flip=1..3furlongs", "Write a length"),
        ("sweep warstrike.grenade --over skill=1 skill=2", "two ranges"),
        ("sweep warstrike.grenade --over skill --set ap=lots", 'ap is "lots"'),
        ("solve warstrike.grenade --target 1", "nothing to solve for"),
        ("solve warstrike.grenade --vary skill --target 1 --limit 5%", "--limit goes with --aim"),
        ("solve warstrike.grenade --vary skill --aim", "not skill"),
    ],
)
def test_a_mistake_exits_2(capsys, line, words):
    assert main(shlex.split(line)) == 2
    assert words in capsys.readouterr().err


SLOW = """
import time
import blastodds as bo

class Numbers(bo.Numbers):
    bonus: int = 0

    def prepare(self):
        if self.bonus == 3:
            print("waiting", flush=True)
            time.sleep(100)

class Roll(bo.State):
    total: int = 0

def roll(dice, n, s):
    s.total = dice.d(6) + n.bonus

slow = bo.Rule(Numbers, Roll, roll)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="no SIGINT to send")
def test_ctrl_c_prints_the_finished_cells(tmp_path):
    (tmp_path / "slow.py").write_text(SLOW)
    line = [sys.executable, "-m", "blastodds", "sweep", "slow.py", "--over", "bonus=1,3,5", "--format", "json"]

    def heed_ctrl_c():  # a test run in the background inherits an order to ignore it
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(line, cwd=tmp_path, stdout=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c) as command:
        assert command.stdout.readline() == "waiting\n"
        command.send_signal(signal.SIGINT)
        found = json.loads(command.stdout.read())
    assert (command.returncode, found["partial"]) == (130, True)
    assert [figure["mean"] for figure in found["figures"]] == [4.5, 8.5]
