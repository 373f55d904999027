"""Figures are printed with only the digits that they support."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import blastodds as bo
from blastodds.analysis.stats.evaluate import simulated


@pytest.mark.parametrize(
    ("roll", "figure", "odds"),
    [
        ("d6 > 6", "0%", ""),
        ("d6 > 0", "100%", ""),
        ("d6 = 1", "16.7%", "1 in 6"),
        ("2d6 = 2", "2.78%", "1 in 36"),
        ("d6 > d6", "41.7%", "5 in 12"),
        ("d100 <= 14", "14%", "about 1 in 7.1"),
        ("4+", "50%", "1 in 2"),
        ("2+", "83.3%", "5 in 6"),
        ("d100 <= 83", "83%", "about 5 in 6"),
        ("2d6 > 2", "97.2%", "all but about 1 in 36"),
        ("6d6 > 6", "99.998%", "all but about 1 in 47,000"),
        ("30d6 > 30", "over 99.999999%", ""),
        ("30d6 = 30", "under 0.000001%", ""),
        ("2d6", "7", ""),
        ("4d6kh3", "12.2", ""),
        ("1000d6", "3,500", ""),
    ],
)
def test_exact_figures(roll, figure, odds):
    mean = bo.odds(roll).mean()
    assert (str(mean), mean.one_in) == (figure, odds)


@pytest.mark.parametrize(
    ("counts", "kind", "text"),
    [
        ({1: 4_170, 0: 5_830}, {"is_chance": True}, "41.7% ± 1.0%"),
        ({0: 10**6}, {"is_chance": True}, "under 0.0004%"),
        ({1: 10**6}, {"is_chance": True}, "over 99.9996%"),
        ({1: 1, 0: 10**6 - 1}, {"is_chance": True}, "0.0001% (0.000002% to 0.0006%)"),
        ({0: 10**6}, {}, "under 0.000004"),
        (dict.fromkeys(range(1, 7), 10_000), {"unit": "in"}, "3.50 ± 0.02 in"),
        ({1: 3_000, -1: 1_000, 0: 6_000}, {"is_chance": True, "is_difference": True}, "+20 ± 2 in 100"),
    ],
)
def test_simulated_figures(counts, kind, text):
    assert str(simulated(counts, **kind)) == text


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.integers(1, 10**9), st.integers(1, 10**9))
def test_nearly_is_never_printed_as_never_or_always(hits, misses):
    chance = simulated({1: hits, 0: misses}, is_chance=True)
    printed = float(re.match(r"[\d.]+", chance.short)[0])
    assert 0 < printed < 100
    assert abs(printed / 100 - chance.value) <= chance.margin
