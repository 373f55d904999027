"""A study file as checked TOML: finding it, reading it, and refusing keys and values that have no place in it."""

import re
import tomllib
from collections.abc import Mapping
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from blastodds.analysis.questions.arguments import NUMBER
from blastodds.analysis.questions.registry import QUESTIONS, declared
from blastodds.kernels.errors import RuleError, errors_in, listed, shown, suggestion
from blastodds.kernels.inputs.files import read_text

FORMAT = 1

Entry = dict[str, Any]
Keys = Mapping[str, Any]  # each key's type, or a tuple of types

RUN: Keys = {"method": str, "trials": NUMBER, "seed": NUMBER, "precision": NUMBER}
CHOICES: Keys = {"wants": dict, "pick": (list, dict), "playing": dict, "playing_well": (bool, str)}
_OWN_RULE: Keys = {"rule": str, "numbers": dict, **CHOICES}
SET_UP: Keys = {"variant": str, **_OWN_RULE}  # how a question's section says which rule it is about
_OWN_SECTIONS: Mapping[str, Keys] = {
    "measure": {"label": str, "of": str, "given": str, **_OWN_RULE},
    "variant": {"label": str, "measure": str, **_OWN_RULE},
}
SECTIONS = *_OWN_SECTIONS, *QUESTIONS
# What the outputs are to hold. Each is read by the output that it is for.
WANTED: Keys = {
    "sensitivity": (bool, list, dict),
    "guesses": (bool, list),
    "check": bool,
    "headline": (str, dict),
    "findings": list,
    "recommendation": (str, dict),
    "report": dict,
    "page": dict,
}
TOP: Keys = {
    "format": int,
    "title": str,
    "note": str,
    **RUN,
    **WANTED,
    "dice": dict,
    **_OWN_RULE,
    **dict.fromkeys(SECTIONS, (list, dict)),
}
_PATH = r"""[^"\n]*\.(?:csv|tsv|txt|xlsx|xlsm|py(?::\w*)?)"""
# Every piece of TOML in which a quotation mark can stand, so that a path is only found where a string starts.
_QUOTED = re.compile(
    rf"""\#.*|\"{{3}}(?s:.*?)\"{{3}}|'{{3}}(?s:.*?)'{{3}}|'[^'\n]*'
    |\b(?:title|note|label|headline|recommendation)\ *=\ *"(?!"")(?:\\.|[^"\\\n])*"
    |(?P<quotes>"{{1,2}})(?P<path>(?![\s,\]}}]){_PATH})(?P=quotes)|"(?:\\.|[^"\\\n])*\"""",
    re.IGNORECASE | re.VERBOSE,
)
BELONGS_AT_TOP = "It belongs at the top of the file, above the first [section]."
_NEEDED = {"measure": ["of"], "variant": ["label"]}
_WORDS = {
    str: "text in quotes",
    int: "a number",
    float: "a number",
    bool: "true or false",
    list: "a list in [ ]",
    dict: "a table in { }",
}


def built_in_studies() -> dict[str, Path]:
    games = Path(import_module("blastodds.games").__path__[0])
    return {path.stem: path for path in sorted(games.glob("*/*.toml"))}


def find(name: str | PathLike[str]) -> Path:
    """The file so named, or else the built-in study."""
    if not isinstance(name, str | PathLike):
        raise RuleError(f"The study is {shown(name)}. Give a .toml file, or the name of a built-in study.")
    path, known = Path(name).expanduser(), built_in_studies()
    if not re.fullmatch(r"[\w-]{1,100}", str(name)) or path.is_file():
        return path
    if str(name).lower() in known:
        return known[str(name).lower()]
    nearby = [file.name for file in sorted(Path().glob("*.toml")) if file.name != "pyproject.toml"]
    raise RuleError(f"There is no study {shown(str(name))}. {suggestion(name, [*known, *nearby])}")


def read(path: Path) -> Entry:
    """A study's keys, in which each section is a list of entries."""
    text = read_text(path)
    with errors_in(path.name):
        return _checked(_parsed(text))


def _parsed(text: str) -> Entry:
    try:
        return tomllib.loads(_QUOTED.sub(_portable, text))
    except (ValueError, RecursionError) as error:
        found = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", str(error))
        if not found:
            raise RuleError(f"this is not TOML that can be read: {error}.") from None
        line = text.split("\n")[int(found[2]) - 1].strip(" \t")
        raise RuleError(f"line {found[2]} cannot be read: {line[:80]}\n{_advice(line, found[1])}") from None


def _portable(found: re.Match[str]) -> str:
    """A path pasted from Windows, as TOML: "C:\\new\\squad.csv" has no new line in it, and may bring its own quotes."""
    if (path := found["path"]) is None:
        return found[0]
    is_escaped = "\\" not in re.sub(r"\\\\|\\u[\da-fA-F]{4}", "", path)
    return '"{}"'.format(path if is_escaped else path.replace("\\", "/"))


def _advice(line: str, fault: str) -> str:
    """The likeliest cure for a line that is not TOML."""
    bare = re.sub(r'"[^"]*"', '""', line).partition("#")[0]
    if "overwrite" in fault or "twice" in fault or "Duplicate" in fault:
        return "It is there twice. Remove one; a section that repeats has double brackets, as in [[variant]]."
    for pattern, where, cure in (
        (r"^(```|\[/?code)", line, "Remove the marks that a forum puts round code."),
        (r"[“”‘’„]", bare, 'Use straight quotes ("), not curly ones.'),
        (r"[^\S \t]|[\u200b\ufeff]", bare, "It has an invisible character or a no-break space. Type it again."),
        (r"\\", line, "Write a path with / in place of \\."),
        (r'\d""|=\s*[\d.]+"', line, 'Write inches as "3in".'),
        (r"=\s*[-+]?\d+(,\d+)+\s*$", bare, "Write numbers without commas, as in 1.5 or 1_000_000."),
        (r"=\s*(True|False|TRUE|FALSE|yes|no)\b", bare, "Write true or false, in lower case."),
        (r"^[^=\[]*:", bare, "Write it as name = value."),
        (r"=\s*([^\W\d]|\d+[^\W\d_]|\d+/)", bare, 'Put text, dice and lengths in quotes, as in "2d6" or "25mm".'),
    ):
        if re.search(pattern, where):
            return cure
    return f"{fault}."


def _checked(top: Entry) -> Entry:
    version = top.get("format", FORMAT)
    if type(version) is int and version > FORMAT:
        raise RuleError(
            f"this study is in format {version}, and this blastodds reads up to format {FORMAT}. Upgrade blastodds."
        )
    if type(version) is not int or version < 1:
        raise RuleError(f"format is {shown(version)}. Write format = {FORMAT}.")
    _check_keys(top, TOP)
    for section in SECTIONS:
        given = top.get(section, [])
        top[section] = [given] if isinstance(given, dict) else given
        for number, entry in enumerate(top[section], 1):
            with errors_in(f"[[{section}]] {number}"):
                if not isinstance(entry, dict):
                    raise RuleError(f"it is {shown(entry)}. Write a [[{section}]] line, with its keys below it.")
                _check_keys(entry, _OWN_SECTIONS.get(section) or {**declared(section).keys, **SET_UP})
                for key in _NEEDED.get(section) or declared(section).needs:
                    if entry.get(key, "") == "":
                        raise RuleError(f'it has no "{key}". Add it.')
    return top


def _check_keys(entry: Entry, keys: Keys) -> None:
    for key, value in entry.items():
        if key not in keys:
            raise RuleError(f"there is no key {shown(key)}. {_instead(key, keys)}")
        allowed = keys[key] if isinstance(keys[key], tuple) else (keys[key],)
        if keys is TOP and key in SECTIONS and type(value) not in (list, dict):
            raise RuleError(f"{key} is {shown(value)}. Write a [[{key}]] line, with its keys below it.")
        if type(value) not in allowed:
            words = dict.fromkeys(_WORDS[kind] for kind in allowed)
            raise RuleError(f"{key} is {shown(value)}. It must be {listed(words, 'or')}.")


def _instead(key: str, keys: Keys) -> str:
    if key in TOP:
        return BELONGS_AT_TOP
    advice = suggestion(key, keys)
    return advice if advice.endswith("?") else f'{advice} A rule\'s own numbers go under "numbers".'
