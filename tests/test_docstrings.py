"""Designers read the docstrings of public names with Shift-Tab, so each has an example, and the example runs."""

import doctest
import inspect

import pytest

import blastodds as bo
from blastodds.analysis.results.answer import Answer

PUBLIC = {name: getattr(bo, name) for name in bo.__all__ if name != "games"}
PUBLIC |= {"Answer": Answer, "Grid": bo.Hexes.__base__}


@pytest.mark.parametrize("name", PUBLIC)
def test_its_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for example in doctest.DocTestFinder().find(PUBLIC[name], name, globs={"bo": bo}):
        runner.run(example)
    assert not runner.failures


@pytest.mark.parametrize("name", PUBLIC)
def test_it_says_what_it_takes_and_gives(name):
    assert name in ("Answer", "Figures", "Grid") or ">>>" in PUBLIC[name].__doc__
    if inspect.isfunction(PUBLIC[name]):
        assert "Args:" in PUBLIC[name].__doc__
        assert "Returns:" in PUBLIC[name].__doc__
