"""`blastodds answer STUDY`"""

import sys
from argparse import ArgumentParser, Namespace

from blastodds.cli import options, study_or_rule
from blastodds.reports import saving
from blastodds.reports.text import forum


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Try: blastodds answer burning_terrain"
    parser.add_argument("study", help=study_or_rule.HELP)
    study_or_rule.add_arguments(parser)
    about = "bgg is BoardGameGeek, and blogger a blog's comments"
    parser.add_argument("--format", type=str.lower, choices=forum.FORMATS, default="markdown", help=about)
    parser.add_argument("--short", action="store_true", help="a reply of about three lines, with no table")
    parser.add_argument(
        "--image", metavar="POST.png", help="also save a picture to post, or a battle or a fire as a .gif"
    )


def run(args: Namespace) -> None:
    if args.image is not None:
        saving.check_picture(args.image)
    found = study_or_rule.asked(args.study, args, options.run_of(args))
    print(found.answer(args.format, short=args.short))
    for said in found.own_words.flagged:
        print(f"warning: {said.flag}: {said.text}", file=sys.stderr)
    if args.image is not None:
        print(f"Wrote {found.save(args.image)}", file=sys.stderr)
