"""Best play's tables: the payoffs of the picks, the options, and the plan."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from blastodds.analysis.questions.play.options import counted
from blastodds.analysis.results.listing import Cell, Kind, Listing
from blastodds.analysis.results.play.picks import Option, Path
from blastodds.analysis.results.play.words import aim_words, side_words, what_it_gets
from blastodds.analysis.results.wording.meaning import capital
from blastodds.analysis.stats.estimate import Estimate, Reason

if TYPE_CHECKING:
    import pandas as pd

    from blastodds.analysis.questions.play.best_play import BestPlay
    from blastodds.analysis.questions.play.situations import Situations

_SHOWN = 24  # situations in a printed table
_SAVED = 2_000  # and in a saved one


def listings(play: "BestPlay") -> list[Listing]:
    found = [matrix(play)] if len(play.picks.picks) > 1 else []
    found += [_options(play)] if play.standings else []
    found += [matrix(play)] if len(play.picks.picks) == 1 else []
    return found + [_plan(play, some) for every in play.situations if len((some := every.telling).often)]


def grid(play: "BestPlay", side: str) -> tuple[list[Path], list[Path], list[list[Estimate]]]:
    """What a side gets: the earlier picks down, and the last across. With one pick, it goes down."""
    split = max(len(play.picks.picks) - 1, 1)
    allowed = [path for path, found in play.cells.items() if not isinstance(found, str)]
    rows, columns = (list(dict.fromkeys(path[part] for path in allowed)) for part in (slice(split), slice(split, None)))

    def figure(path: Path) -> Estimate:
        if isinstance(found := play.cells[path], str):
            return Estimate.missing("not allowed", Reason.FORBIDDEN)
        return found.mean(play.rule.choices.wants[side])

    return rows, columns, [[figure(row + column) for column in columns] for row in rows]


def path_words(play: "BestPlay", path: Path, first: int = 0) -> str:
    return "; ".join(play.picks.words(place, option) for place, option in enumerate(path, first))


def matrix(play: "BestPlay") -> Listing:
    rows, columns, figures = grid(play, play.side)
    sides = [pick.side.replace("_", " ") for pick in play.picks.picks]
    header = [capital(path_words(play, column, len(rows[0]))) or "Average or chance" for column in columns]
    corner = capital("; ".join(sides[: len(rows[0])])) + (f", down; {sides[-1]}, across" if columns[0] else "")
    cells: list[list[Cell]] = [[capital(path_words(play, row)), *some] for row, some in zip(rows, figures, strict=True)]
    taken = [place for place, row in enumerate(rows) if any(path[: len(row)] == row for path in play.line.mix)]
    title = f"{what_it_gets(play.side)} ({aim_words(play.rule, play.side)})"
    return Listing(title, [corner, *header], cells, kind=Kind.UNORDERED, vital=taken)


def _options(play: "BestPlay") -> Listing:
    one_side, one_choice = len({o.side for o in play.standings}) == 1, len({o.choice for o in play.standings}) == 1
    rows: list[list[Cell]] = [
        [
            "" if one_side else capital(one.side.replace("_", " ")),
            "" if one_choice else capital(one.choice),
            capital(one.option),
            one.share,
            one.always(),
            one.never(),
        ]
        for one in play.standings
    ]
    header = "Side", "Choice", "Option", "How often it is best", "Cost of always taking it", "Cost of never taking it"
    cost = f"Costs are in {aim_words(play.rule, play.standings[0].side)}" if one_side else "A cost is to that side"
    note = f"{cost}, with all else played well. A tie counts as best for both."
    return Listing("The options", header, rows, note).trimmed()


def _plan(play: "BestPlay", some: "Situations") -> Listing:
    assert play.strategy
    is_chance = play.strategy.aims[some.side].is_event
    rows: list[list[Cell]] = []
    for row in some.commonest(_SHOWN):
        seen = [one.word(one.cells[row]).replace("_", " ") for one in some.seen.values()]
        worths = [
            counted(worth, is_chance=is_chance) if is_open else None
            for worth, is_open in zip(some.worths[row], some.is_open[row], strict=True)
        ]
        rows.append([*seen, some.options[some.chosen[row]], counted(some.often[row]), *worths])
    names = [capital(name.replace("_", " ")) for name in some.seen]
    header = [*names, "Best", "Times a trial", *(f"Worth of “{option}”" for option in some.options)]
    note = "A worth counts from that moment on."
    if len(some.often) > _SHOWN:
        note = f"The {_SHOWN} commonest of {len(some.often):,} situations. {note}"
    title = f"The plan for {side_words(some.side)}: {some.name.replace('_', ' ')}"
    return Listing(title, header, rows, note).trimmed()


def policy(play: "BestPlay") -> "pd.DataFrame":
    """A pick's situation is the earlier picks that it sees."""
    import pandas as pd

    rows, picks = [], play.picks
    for place, pick in enumerate(picks.picks):
        seen = place - pick.blind
        for before in dict.fromkeys(path[:seen] for path in play.line.mix):
            paths = {path: share for path, share in play.line.mix.items() if path[:seen] == before}
            row: dict[str, Any] = {"decision": ", ".join(pick.values), "side": pick.side}
            row |= {"after": path_words(play, before), "how_often": float(sum(paths.values()))}
            row["best"] = " or ".join(dict.fromkeys(picks.words(place, path[place]) for path in paths))
            for option in picks.options[place]:
                row[f"worth_{picks.words(place, option)}"] = _worth(play, paths, place, option)
            rows.append(row)
    frames = [pd.DataFrame(rows)] * bool(rows) + [some.frame() for some in play.situations]
    return pd.concat(frames or [pd.DataFrame(columns=["decision", "side", "how_often", "best"])], ignore_index=True)


def _worth(play: "BestPlay", paths: Mapping[Path, Fraction], place: int, option: Option) -> float:
    """What an option gets in place of the one on these paths. A pick made at the same time stays as it was."""
    picks, total = play.picks.picks, 0.0
    end = place + 2 if picks[place + 1 :] and picks[place + 1].blind else place + 1
    for path, share in paths.items():
        line = play.picks.best((*path[:place], option, *path[place + 1 : end]))
        total += share * (
            play.result_of(line).mean(play.rule.choices.wants[picks[place].side]).value if line else math.nan
        )
    return total / sum(paths.values())


def payoffs(play: "BestPlay") -> "pd.DataFrame":
    import pandas as pd

    rows, columns, figures = grid(play, play.side)
    down = pd.Index(
        [path_words(play, row) for row in rows], name="; ".join(pick.side for pick in play.picks.picks[: len(rows[0])])
    )
    names = [path_words(play, column, len(rows[0])) or play.measure.text for column in columns]
    across = pd.Index(names, name=play.picks.picks[-1].side if columns[0] else None)
    return pd.DataFrame([[figure.value for figure in some] for some in figures], down, across)


def records(play: "BestPlay") -> list[dict[str, Any]]:
    """The commonest situations of each decision, as JSON holds them."""
    return [
        {
            "decision": some.name,
            "side": some.side,
            "how_often": float(some.often[row]),
            "best": some.options[some.chosen[row]],
            "seen": {name: one.word(one.cells[row]) for name, one in some.seen.items()},
            "worths": {one: float(some.worths[row, k]) for k, one in enumerate(some.options) if some.is_open[row, k]},
        }
        for some in play.situations
        for row in some.commonest(_SAVED)
    ]
