"""`blastodds share STUDY -o PAGE.html`"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from blastodds.cli import options, study_or_rule
from blastodds.kernels.errors import RuleError


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Try: blastodds share warstrike -o grenades.html"
    parser.add_argument("study", help="a study file, a built-in study, a rule or dice notation")
    parser.add_argument(
        "-o", "--output", metavar="PAGE.html", help="where to write it (the study's name, or page.html)"
    )
    parser.add_argument("--title", help="the question that it answers, in place of the study's title")
    options.add_ranges(parser, "--control", "the numbers that readers may change, such as skill=3..7")
    study_or_rule.add_arguments(parser)


def run(args: Namespace) -> None:
    from blastodds.reports.share import page as share

    output = _usual_name(args.study) if args.output is None else args.output
    share.check_path(output)
    asked = options.run_of(args)
    page: dict[str, Any] = {"controls": options.ranges(args.control)} if args.control else {}
    if "trials" in asked and "precision" not in asked:
        page["trials"] = asked["trials"]
    thing = study_or_rule.asked(args.study, args, asked)
    if sys.stderr.isatty():
        print("Working out every setting…", file=sys.stderr)
    written = share.share(thing, output, title=args.title, **page)
    print(f"Wrote {written}. It opens in any browser, with no need of blastodds or a connection.")


def _usual_name(study: str) -> str:
    """A page that is there already is replaced only if blastodds made it."""
    name = f"{Path(study).stem}.html" if study_or_rule.is_study(study) else "page.html"
    if Path(name).is_file() and b'name="generator" content="blastodds' not in Path(name).read_bytes():
        raise RuleError(f"{name} is here already, and is not one of our pages. Name the file to write with -o.")
    return name
