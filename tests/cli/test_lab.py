"""`blastodds lab`, short of starting a server: tests/browser does that."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from blastodds.cli.commands import lab
from blastodds.cli.main import main

ROOT = Path(__file__).parents[2]


def notebooks(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.ipynb")}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_it_copies_every_notebook():
    assert main(["lab", "--copy-only"]) == 0
    assert "1_tour.ipynb" in notebooks("blastodds-notebooks")
    assert notebooks("blastodds-notebooks") == notebooks(ROOT / "notebooks")


def test_it_keeps_edits_and_replaces_what_is_missing(capsys):
    main(["lab", "my games/Żółć", "--copy-only"])
    Path("my games/Żółć/1_tour.ipynb").write_bytes(b"my work")
    Path("my games/Żółć/5_rpg.ipynb").unlink()
    assert main(["lab", "my games/Żółć", "--copy-only"]) == 0
    assert notebooks("my games/Żółć") == notebooks(ROOT / "notebooks") | {"1_tour.ipynb": b"my work"}
    assert "Copied 1 notebook to" in capsys.readouterr().out


def test_it_opens_the_tour(monkeypatch, tmp_path):
    launched = []
    monkeypatch.setitem(
        sys.modules, "jupyterlab.labapp", SimpleNamespace(LabApp=SimpleNamespace(launch_instance=launched.extend))
    )
    assert main(["lab", "here", "--no-browser", "--port", "9000"]) == 0
    folder = (tmp_path / "here").resolve()
    assert launched == [str(folder / "1_tour.ipynb"), "--port=9000", f"--ServerApp.root_dir={folder}", "--no-browser"]


@pytest.mark.parametrize(
    ("words", "passed"),
    [
        ("--allow-root here", ["--allow-root"]),
        ("--ip 127.0.0.1 here --debug", ["--ip=127.0.0.1", "--debug"]),
        ("here --ServerApp.open_browser=False", ["--ServerApp.open_browser=False"]),
    ],
)
def test_other_options_go_to_jupyterlab(words, passed, monkeypatch, tmp_path):
    launched = []
    monkeypatch.setitem(
        sys.modules, "jupyterlab.labapp", SimpleNamespace(LabApp=SimpleNamespace(launch_instance=launched.extend))
    )
    assert main(["lab", *words.split()]) == 0
    assert launched[1:] == [f"--ServerApp.root_dir={(tmp_path / 'here').resolve()}", *passed]


def test_without_jupyterlab_it_copies_and_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setattr(lab, "find_spec", lambda name: None)
    assert main(["lab", "here"]) == 2
    assert "pip install jupyterlab ipywidgets" in capsys.readouterr().err and notebooks("here")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["taken"], "cannot be used as a folder"),
        (["--port", "x"], "--port"),
        (["one", "two"], 'no place for "two"'),
        (["--ServerApp.open_browser", "False"], "open_browser=VALUE"),
        (["--allow-root"], "does not start"),
    ],
)
def test_mistakes(words, said, capsys):
    Path("taken").write_text("a file")
    assert main(["lab", "--copy-only", *words]) == 2
    assert said in capsys.readouterr().err and list(Path().iterdir()) == [Path("taken")]


def test_a_wheel_carries_the_notebooks(tmp_path):
    for name in "blastodds", "analysis", "kernels", "reports", "notebooks":
        shutil.copytree(ROOT / name, tmp_path / "source" / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, tmp_path / "source")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", "dist", "source"]
    subprocess.run(build, check=True, timeout=300)
    with zipfile.ZipFile(next(Path("dist").glob("*.whl"))) as wheel:
        wheel.extractall("installed")
    shutil.rmtree("source")
    # -S leaves out the editable install, so only the wheel's files can be found.
    paths = os.pathsep.join([str(tmp_path / "installed"), sysconfig.get_path("purelib")])
    command = [sys.executable, "-S", "-m", "blastodds", "lab", "mine", "--copy-only"]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": paths}, check=True, timeout=120)
    assert notebooks("mine") == notebooks(ROOT / "notebooks")
