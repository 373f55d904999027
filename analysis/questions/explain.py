"""One trial in words: roll by roll, or a battle as a short report."""

import textwrap
from dataclasses import dataclass
from typing import Any

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.results import battlefield
from blastodds.analysis.results.battle_game import Game
from blastodds.analysis.results.play.picked import mixture_of, picks_made
from blastodds.analysis.results.play.picks import settled
from blastodds.analysis.results.play.words import how_played
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.wording.battle_report import Report
from blastodds.kernels import limits
from blastodds.kernels.backends.replay import Moment, Replay, words
from blastodds.kernels.inputs.values import whole_between
from blastodds.kernels.rule import Rule

_SHOWN = 300  # lines of a trial that does not end
_WIDTH = 100  # letters in a line of a report


@dataclass(frozen=True, repr=False)
class Explanation:
    """Print it for the story. `state` is every field at the end, and `outcomes` those that a result tallies."""

    rule: Rule
    trial: int
    seed: int
    finished: bool
    state: dict[str, Any]
    _moments: tuple[Moment, ...]
    _report: tuple[tuple[int, str], ...] = ()  # told in place of the rolls

    @property
    def outcomes(self) -> dict[str, Any]:
        return {name: self.state[name] for name in self.rule.outcomes}

    def _worth_telling(self, moment: Moment) -> bool:
        """A step that rolls nothing, and only puts scratch fields back to their starting values, is housekeeping."""
        for name, value in moment.changes.items():
            slot = self.rule.slots[name.partition("[")[0]]
            if slot.is_outcome or words(value) != dict(slot.words).get(slot.default, words(slot.default)):
                return True
        return bool(moment.rolls)

    def __str__(self) -> str:
        lines = [f"{self.rule.name}, trial {self.trial} of seed {self.seed}", *filter(None, [self.rule.house_rule])]
        lines += [*how_played({"": self.rule}), *self.rule.remarks]
        if self._report:
            for depth, line in self._report:
                hanging = "  " * (depth + 1)
                lines += textwrap.wrap("  " * depth + line, _WIDTH, subsequent_indent=hanging, break_on_hyphens=False)
            return "\n".join(lines)
        moments = [moment for moment in self._moments if self._worth_telling(moment)]
        for moment in moments if self.finished else moments[:_SHOWN]:
            changes = ", ".join(f"{name} = {words(value)}" for name, value in moment.changes.items())
            told = " -> ".join(filter(None, ["; ".join(moment.rolls), changes]))
            lines.append(f"  {', '.join([*moment.where, moment.step.strip('_').replace('_', ' ')])}: {told}")
        if not self.finished:
            return "\n".join([*lines, "  ...", f"Not finished after {limits.PASSES:,} turns."])
        slots = self.rule.slots
        ends = (
            f"{name} = {dict(slots[name].words).get(value) or words(value)}" for name, value in self.outcomes.items()
        )
        return "\n".join([*lines, f"Result: {', '.join(ends)}"])

    __repr__ = __str__


def explain(rule: Rule | str, *, trial: int = 0, seed: int = 0, rolls: bool = False) -> Explanation:
    """Replay one trial in Python, with the dice that a simulation with this seed gives it.

    Args:
        rule: A rule, a rule's name, or dice notation. If it has choices, they are played as well as they can be.
            A result's `rule` keeps the picks that were made for it.
        trial: Which trial, from 0.
        seed: That of the simulation.
        rolls: If true, a battle too is told roll by roll, and not as a short report.

    Returns:
        What happened. Print it for each roll and choice; `outcomes` and `state` have the fields at the end.

    Example:
        >>> 2 <= bo.explain("2d6", trial=3).outcomes["total"] <= 12
        True
    """
    rule = as_rule(rule)
    trial, seed = whole_between("trial", trial, 0, limits.TRIALS), whole_between("seed", seed, 0, limits.WHOLE)
    rule = rule if picks_made(rule) else settled(rule, Runner(Run(seed=seed)))
    mixture = mixture_of(rule)
    share = mixture.share_for(trial, seed)
    kind = Replay
    if rule.choices.decisions:
        from blastodds.kernels.backends.replay_choices import ReplayOfChoices

        kind = ReplayOfChoices
    game = Game(rule, share.plan, trial, seed) if battlefield.applies(rule) and not rolls else None
    game = game if game and game.finished else None
    replay = game or kind(share.plan, trial, seed)
    fields = replay.fields | {
        slot.name: slot.checked(slot.value(code)) for slot, code in zip(mixture.slots, share.codes, strict=True)
    }
    state = {
        name: list(value) if isinstance(value, list) else value for name, value in fields.items() if name in rule.slots
    }
    report = tuple(Report(game).lines()) if game else ()
    return Explanation(rule, trial, seed, replay.finished, state, tuple(replay.moments), report)
