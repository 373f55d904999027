"""`blastodds share STUDY -o PAGE.html`"""

import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from blastodds.analysis.questions import typed
from blastodds.cli import options, study_or_rule


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Try: blastodds share warstrike -o grenades.html"
    parser.add_argument("study", help=study_or_rule.HELP)
    parser.add_argument("-o", "--output", metavar="PAGE.html", help="where to write it (STUDY.html, or page.html)")
    parser.add_argument("--title", help="the question that it answers, in place of the study's title")
    about = "the numbers that readers may change, such as skill=3..7"
    parser.add_argument("--control", action="extend", nargs="+", default=[], metavar="NAME[=VALUES]", help=about)
    study_or_rule.add_arguments(parser)


def run(args: Namespace) -> None:
    from blastodds.reports.share.page import check_path

    output = args.output or study_or_rule.usual_output([args.study], "page", ".html", _is_ours)
    check_path(output)
    asked = options.run_of(args)
    page: dict[str, Any] = {"controls": typed.ranges(args.control)} if args.control else {}
    if "trials" in asked and "precision" not in asked:
        page["trials"] = asked["trials"]
    thing = study_or_rule.asked(args.study, args, asked)
    if sys.stderr.isatty():
        print("Working out every setting…", file=sys.stderr)
    written = thing.share(output, title=args.title, **page)
    print(f"Wrote {written}. It opens in any browser, with no need of blastodds or a connection.")


def _is_ours(data: bytes) -> bool:
    return b'name="generator" content="blastodds' in data
