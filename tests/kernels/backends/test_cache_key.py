"""Machine code on disk: never used after an edit to the engine that made it, and shared between processes."""

import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import FunctionType, ModuleType

import pytest

import blastodds as bo
from blastodds import kernels
from blastodds.kernels.backends.native.jit import cache
from blastodds.kernels.backends.native.signatures import DICE

ENGINE = Path(kernels.__file__).parent


def test_an_edit_changes_the_name_of_compiled_code_only_if_it_can_reach_machine_code(tmp_path, monkeypatch):
    engine = shutil.copytree(ENGINE, tmp_path / "kernels", ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.setattr(kernels, "__file__", str(engine / "__init__.py"))

    def name_after_editing(*files):
        for file in files:
            file.write_bytes(file.read_bytes() + b"\n")
        cache._toolchain.cache_clear()
        return cache.name_of("a step")

    try:
        first = name_after_editing()
        assert name_after_editing(engine / "plan.py", *(engine / "inputs").rglob("*.py")) == first
        names = {first, *map(name_after_editing, cache.sources())}
        monkeypatch.setattr(cache, "VERSION", "next")
        names.add(name_after_editing())
    finally:
        cache._toolchain.cache_clear()
    assert len(names) == len(cache.sources()) + 2 > 30


def test_the_key_covers_all_that_the_compiler_imports():
    gives_no_code = {"errors", "cache_dir", "version", "job", "progress"}
    compiler = "".join(file.read_text("utf-8") for file in (ENGINE / "backends/native/jit").rglob("*.py"))
    imported = set()
    for module, names in re.findall(r"from blastodds\.kernels\.?(\S*) import (\(.*?\)|[^\n]*)", compiler, re.S):
        place = ENGINE.joinpath(*module.split("."))
        imported |= {place / name for name in re.findall(r"(?<!as )\b\w+", names)} if place.is_dir() else {place}
    files = {place.with_suffix(".py") for place in imported if place.name not in {"as", *gives_no_code}}
    assert len(files) > 20 and files - set(cache.sources()) == set()


def test_the_key_covers_all_that_the_dice_and_tables_call():
    waiting = [one for cls in DICE.methods.__mro__[:-1] for one in vars(cls).values()]
    waiting += [bo.Table.__getitem__, bo.Table.result_at]
    seen = set()
    for one in waiting:
        if isinstance(one, FunctionType | ModuleType) and one not in seen:
            seen.add(one)
            waiting += map(one.__globals__.get, one.__code__.co_names) if isinstance(one, FunctionType) else ()
    files = {Path(inspect.getfile(one)) for one in seen if "blastodds" in inspect.getmodule(one).__name__}
    assert ENGINE / "limits.py" in files and files - set(cache.sources()) == set()


THREE_STEPS = """
import os, sys
import blastodds as bo
from blastodds.kernels import job
from blastodds.kernels.backends.native import side_by_side
from blastodds.kernels.backends.native.jit import codegen

class Switch(bo.Numbers):
    more: bool = False

class State(bo.State):
    total: int = 0

def first(dice, n, s): s.total = 2
def second(dice, n, s): s.total *= 3
def third(dice, n, s): s.total += 1
def idle(dice, n, s): s.total = 0

def build(*arguments, real=codegen.build):
    built.append(1)
    if os.getpid() != original and sys.argv[1] == "dies":
        os._exit(1)
    return real(*arguments)

built, original, codegen.build, job.cores = [], os.getpid(), build, lambda: 2
if sys.argv[1] == "spawns":
    side_by_side.can_fork = lambda: False
rule = bo.Rule(Switch, State, first, second, third, bo.when("more", idle))
print(bo.odds(rule, method="simulate", trials=9).mean().value, len(built))
"""


@pytest.mark.parametrize("other", ["works", "dies", "spawns"])
def test_another_process_shares_the_compiling_of_the_driver_and_the_steps_in_use(tmp_path, other):
    environment = os.environ | {"BLASTODDS_CACHE": str(tmp_path)}
    mean, built = subprocess.check_output([sys.executable, "-c", THREE_STEPS, other], env=environment).split()
    assert float(mean) == 7 and len(list(tmp_path.iterdir())) == 4
    assert (int(built) == 4) == (other == "dies" and sys.platform == "linux")
