"""Results in a form that later versions will open, and what has changed since one was saved."""

import json
from os import PathLike
from pathlib import Path
from typing import Any

from blastodds.analysis.results.answer import Answer
from blastodds.analysis.saved.diff import Changes
from blastodds.analysis.saved.migration import migrated, respell
from blastodds.analysis.saved.snapshot import Snapshot
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.inputs.files import read_text

FORMAT = 2
_CONTENTS = {"figures", "outcomes", "comparisons", "warnings"}  # a result has at least one of these keys


def as_json(result: Answer) -> bytes:
    text = json.dumps({"format": FORMAT, **result.to_dict()}, indent=1, allow_nan=False, ensure_ascii=False)
    return f"{text}\n".encode(errors="backslashreplace")


def opened(path: str | PathLike[str]) -> dict[str, Any]:
    """A saved result. What `--format json` prints serves too."""
    file = Path(path).expanduser()
    refusal = RuleError(f'{file.name} is not a saved result. Make one with .save("result.json"), or report --save.')
    text = read_text(file, is_input=False)
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        if '"version"' not in text:
            raise refusal from None
        line = shown(text.split("\n")[error.lineno - 1].strip()[:60])
        raise RuleError(
            f"{file.name} is damaged at line {error.lineno}, {line}. Use the file as it was saved."
        ) from None
    except (ValueError, RecursionError):
        raise refusal from None
    if not isinstance(data, dict) or "version" not in data or _CONTENTS.isdisjoint(data):
        raise refusal
    if type(format := data.get("format", FORMAT)) not in (int, float):
        raise RuleError(f"{file.name} is damaged: its format is {shown(format)}, and should be a number.")
    if format > FORMAT:
        raise RuleError(
            f"{file.name} is in format {format}, and this blastodds reads up to format {FORMAT}. Upgrade blastodds."
        )
    return data


def against(new: Answer | str | PathLike[str], old: Answer | str | PathLike[str]) -> Changes:
    """Which inputs have changed since a saved result, and which figures have moved by more than noise.

    Args:
        new: A result or a study, or a saved file.
        old: The .json file that `save` wrote, or a result.

    Returns:
        An answer with `inputs`, those that changed, and `moved`, the figures that did.

    Example:
        >>> saved = bo.odds("2d6").save("before.json")
        >>> bo.against(bo.odds("2d6"), saved).moved
        []
    """
    if isinstance(old, Answer) and not isinstance(new, Answer):
        new, old = old, new
    respell(was := _snapshot(old), now := _snapshot(new))
    return Changes(was, now, new if isinstance(new, Answer) else None)


def _snapshot(given: object) -> Snapshot:
    if isinstance(given, Answer):
        return Snapshot(json.loads(json.dumps(given.to_dict())))
    if not isinstance(given, str | PathLike):
        raise RuleError(f"against needs a result and a saved .json file, not {shown(given)}.")
    data = opened(given)
    try:
        return Snapshot(migrated(data))
    except (KeyError, TypeError, AttributeError, ValueError):
        raise RuleError(f"{Path(given).name} is damaged: part of the saved result is missing or altered.") from None
