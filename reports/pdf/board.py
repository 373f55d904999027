"""The section on where things happen, and when: the board to scale, each figure's risk, a fire's map, and the turns."""

from collections.abc import Sequence

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.results import battlefield, fire_map
from blastodds.analysis.results.battle_survey import game_of
from blastodds.analysis.results.first_trials import first_trials
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording.battle_report import Report
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.study.study import Study
from blastodds.kernels.errors import listed
from blastodds.reports.charts import drawing
from blastodds.reports.charts import turns as turn_charts
from blastodds.reports.pdf import blocks, distributions
from blastodds.reports.pdf.blocks import Block
from blastodds.reports.pdf.options import Options

_DRAWN, _TABLES = 2, 4  # variants, unless the designer names them; and the tables that a battle is drawn on
_HEIGHT, _TALL = 4.1, 4.55  # inches, so that two boards share a page
_TRIALS = 100_000  # following each figure or piece is slow, and a picture has room for few digits


def section(study: Study, options: Options) -> list[Block]:
    if (comparison := distributions.subject(study)) is None:
        return []
    every = study.comparison or comparison
    drawable = [label for label, result in every.results.items() if _kind(result)]
    labels = drawable[:_DRAWN] if options.boards is None else [one for one in options.boards if one in drawable]
    drawn = {label: _fewer(every.results[label]) for label in labels}
    if drawn and all(battlefield.applies(result.rule) for result in drawn.values()):
        return blocks.section("The board", _battles(study.comparisons or [every], labels))
    is_on_page_one = options.chart is not None and options.chart.kind == "burn_map"
    boards = [] if is_on_page_one else [block for label in drawn for block in _board(every, label, drawn[label])]
    if lacking := [f"“{label}”" for label in options.boards or () if label not in drawable]:
        boards += blocks.words("small", f"There is no board to draw for {listed(lacking, 'or')}.")
    if fires := [(label, result) for label, result in drawn.items() if _kind(result) == "burn_map"]:
        return blocks.section("The board", boards + _fire(*fires[0], is_named=len(every.results) > 1))
    return blocks.section("The board" if boards else "Turn by turn", boards + _turns(comparison))


def _fewer(result: Result) -> Result:
    """A battle's pictures play their own few games."""
    return result if battlefield.applies(result.rule) else first_trials(result, _TRIALS)


def _kind(result: Result) -> str | None:
    return next((kind for kind in drawing.kinds(result) if kind in ("board", "burn_map")), None)


def _board(every: Comparison, label: str, result: Result) -> list[Block]:
    """The chart gives each figure's risk, so there is no table of them."""
    kind = _kind(result)
    height = _TALL if battlefield.applies(result.rule) else _HEIGHT if kind == "board" else None
    if len(every.results) == 1:
        return blocks.chart(result, kind, height=height)
    alone = Comparison({label: result}, [every.measure_for(label, None)], {})
    return blocks.chart(alone, kind, height=height, variant=label)


def _turns(comparison: Comparison) -> list[Block]:
    if not all(map(turn_charts.has_turns, comparison.results.values())):
        return []
    fewer = {label: first_trials(result, _TRIALS) for label, result in comparison.results.items()}
    return blocks.chart(Comparison(fewer, comparison.measures, comparison.own_measures), "turns", height=2.4)


def _battles(tables: Sequence[Comparison], labels: Sequence[str]) -> list[Block]:
    """Each game that goes differently, on each measure's own table. The last on the first table is then replayed."""
    games: list[tuple[Comparison, str, Result]] = []
    for table in tables[:_TABLES]:
        for label in labels:
            result, name = table.results[label], f"{label} ({table.measures[0]})" if tables[1:] else label
            if battlefield.applies(result.rule) and all(
                result.tally.rows != other.tally.rows for on, _, other in games if on is table
            ):
                games.append((table, name, result))
    _, name, result = [game for game in games if game[0] is tables[0]][-1]
    is_named = bool(tables[1:]) or len(tables[0].results) > 1
    boards = [
        block
        for _, label, one in games
        for block in (
            blocks.chart(
                Comparison({label: one}, [Measure(one.rule.measure)], {}), "board", variant=label, height=_TALL
            )
            if is_named
            else blocks.chart(one, "board", height=_TALL)
        )
    ]
    return boards + _battle(name, result, is_named=is_named)


def _battle(label: str, result: Result, *, is_named: bool) -> list[Block]:
    found = blocks.words("heading", f"Turn by turn: {label}" if is_named else "Turn by turn")
    found += blocks.chart(result, "battle_turns") + blocks.chart(result, "sample_game")
    opening, turns, ending = Report(game_of(result, 0)).parts()
    told = (f"Turn {number}. {' '.join(lines)}" for number, lines in enumerate(turns, 1) if lines)
    return found + [
        block for text in (" ".join(opening), *told, " ".join(ending)) for block in blocks.words("small", text)
    ]


def _fire(label: str, result: Result, *, is_named: bool) -> list[Block]:
    found = blocks.words("heading", f"“{label}”, turn by turn" if is_named else "Turn by turn")
    found += blocks.chart(result, "fire_turns") + blocks.chart(result, "sample_fire")
    found += [block for listing in fire_map.listings(result) for block in blocks.table(listing, "dense")]
    return found + blocks.words("small", f"These tables are from {result.trials:,} trials." if result.trials else "")
