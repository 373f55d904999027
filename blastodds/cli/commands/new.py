"""`blastodds new`: a rule or a study to start from."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from blastodds.analysis.load.rules import built_in
from blastodds.analysis.questions.typed import inline
from blastodds.analysis.saved.writing import write_whole
from blastodds.cli.rule_source import source_of
from blastodds.kernels.errors import RuleError, shown, suggestion
from blastodds.kernels.rule import Rule
from blastodds.kernels.shell import command_line

_HERE = Path(__file__).parents[1]
_NEXT = {".py": ("rules", "odds"), ".toml": ("answer", "report")}  # commands to try on the new file


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", help="FILE.toml for a study, or FILE.py for a rule in Python; never overwritten")
    about = "a built-in rule, to copy into FILE.py or to ask about in FILE.toml"
    parser.add_argument("--from", dest="rule", metavar="RULE", help=about)


def run(args: Namespace) -> None:
    path = Path(args.file).expanduser()
    kind = path.suffix.lower()
    if kind not in (".py", ".toml"):
        raise RuleError(f"The file is {shown(args.file)}. End its name in .toml for a study, or .py for a rule.")
    rule = None if args.rule is None else _built_in(args.rule)
    if kind == ".py":
        text = source_of(rule) if rule else (_HERE / "starter_rule.py").read_text(encoding="utf-8")
    else:
        text = _study_of(rule) if rule else (_HERE / "starter_study.toml").read_text(encoding="utf-8")
    _create(path, text)
    commands = [command_line("blastodds", verb, str(path)) for verb in _NEXT[kind]]
    print(f"Wrote {path}. Edit it, and try:", *commands, sep="\n  ")


def _built_in(name: str) -> Rule:
    rules = built_in()
    if (typed := name.strip().lower()) not in rules:
        raise RuleError(f"--from is {shown(name)}, which is no built-in rule. {suggestion(typed, rules)}")
    return rules[typed]


def _create(path: Path, text: str) -> None:
    """The name is claimed first, so that a file made a moment ago by something else is not replaced either."""
    try:
        if not path.parent.exists():
            path.parent.mkdir(parents=True)
        path.touch(exist_ok=False)
    except FileExistsError:
        raise RuleError(f"{path} exists already, and is left as it is. Choose another name.") from None
    except OSError as error:
        raise RuleError(f"{path} cannot be written: {error.strerror}. Choose another place.") from None
    try:
        write_whole(path, text.encode())
    except BaseException:
        path.unlink()
        raise


def _study_of(rule: Rule) -> str:
    """A study of the rule as it stands, with each of its numbers ready to be set."""
    lines = [
        "# A study asks one question of one rule. A line that starts with # does nothing.",
        "format = 1",
        f"title = {inline(f'What are the odds for {rule.name}?')}",
        f"rule = {inline(rule.name)}",
        "",
        "# These are the defaults. To change one, take away the # before its name.",
        "[numbers]",
    ]
    for name, number in rule.numbers.items():
        lines += [f"## {number.note} ({number.origin})", f"# {name} = {inline(number.value)}"]
    lines += ["", f"# What to report. The outcomes are {', '.join(rule.outcomes)}."]
    lines += ["[[measure]]", f"of = {inline(rule.measure)}", ""]
    lines += ["# What to compare. The first is the baseline.", "[[variant]]", 'label = "As it is"', ""]
    lines += ["# [[variant]]", '# label = "My change"', "# numbers = { NAME = VALUE }", ""]
    return "\n".join(lines)
