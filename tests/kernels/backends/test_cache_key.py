"""Machine code on disk: never used after an edit to the engine that made it, and shared between processes."""

import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import FunctionType, ModuleType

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


TWO_STEPS = """
import blastodds as bo
from blastodds.kernels import job
from blastodds.kernels.backends.native.jit import cache

class State(bo.State):
    total: int = 0

def first(dice, n, s): s.total = 2
def second(dice, n, s): s.total *= 3

job.cores = lambda: 2
print(bo.odds(bo.Rule(bo.Numbers, State, first, second), method="simulate", trials=9).mean().value, cache.builds)
"""


def test_on_an_empty_cache_another_process_compiles_the_driver(tmp_path):
    environment = os.environ | {"BLASTODDS_CACHE": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", TWO_STEPS], env=environment, text=True)
    assert printed.split() == ["6.0", "2"] and len(list(tmp_path.iterdir())) == 3
