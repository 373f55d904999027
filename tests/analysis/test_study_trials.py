"""A study that names no trials runs as many as its figures need."""

import pytest

import blastodds as bo

# 1.96 × sd ÷ √trials is within 1% of the mean from (196 × sd ÷ mean)² trials on. For a chance p, sd² = p × (1 − p).
ROLL = 'rule = "d100 <= need"\nmethod = "simulate"\n'


@pytest.fixture
def study(tmp_path):
    def run(text, **options):
        (tmp_path / "study.toml").write_text(text)
        return bo.study(tmp_path / "study.toml", **options)

    return run


@pytest.mark.parametrize(("need", "trials"), [(90, 20_000), (50, 50_000), (30, 100_000), (1, 1_000_000)])
def test_a_rarer_chance_gets_more_trials(study, need, trials):
    """They need 4,300, 38,000, 90,000 and 3,800,000."""
    found = study(f"{ROLL}numbers = {{ need = {need} }}")
    assert found.run.trials == trials
    outright = bo.odds(bo.load("d100 <= need").using(need=need), method="simulate", trials=trials)
    assert found.comparison.mean("As written") == outright.mean()


def test_what_is_named_stands(study):
    assert study(f"{ROLL}trials = 777\nnumbers = {{ need = 1 }}").run.trials == 777
    assert study(f"{ROLL}numbers = {{ need = 90 }}", trials=1_000_000).run.trials == 1_000_000
    assert study(f"{ROLL}precision = 0.01\nnumbers = {{ need = 1 }}").run.trials == 20_000


def test_every_question_gets_what_the_neediest_does(study):
    found = study(f"{ROLL}numbers = {{ need = 90 }}\n[[sweep]]\nover = {{ need = [20, 30] }}")
    assert [part.run.trials for part in found.parts] == [100_000, 100_000]


def test_a_small_difference_gets_more_trials(study):
    """Both are about 250, and the wilder needs 38,000. To put their difference within 0.5 takes over 700,000."""
    variants = 'variant = [{ label = "A", rule = "d100 + 200" }, { label = "B", rule = "500 * (d2 - 1)" }]'
    assert study(ROLL + variants).run.trials == 1_000_000


def test_what_was_never_seen_gets_the_most(study):
    assert study('rule = "12d6 >= 72"\nmethod = "simulate"').run.trials == 1_000_000


def test_a_sentence_in_doubt_gets_the_most(study):
    found = study(ROLL + 'numbers = { need = 90 }\nheadline = { say = "Safe.", when = "{As written} > 89.85%" }')
    assert (found.run.trials, found.faults) == (1_000_000, 0)
