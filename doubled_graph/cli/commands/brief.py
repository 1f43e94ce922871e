# START_MODULE_CONTRACT
#   PURPOSE: The `brief` command: the brief itself, its audit, and the quiz.
#   SCOPE: Arguments and printing; queries/ does the work.
#   DEPENDS: M-CORE, M-OUTPUT, M-PROJECT, M-QUERIES, M-REPO
#   LINKS: M-CLI
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   configure - add its flags
# END_MODULE_MAP

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from doubled_graph.cli.arguments import command
from doubled_graph.cli.console import emit
from doubled_graph.errors import UserError
from doubled_graph.output.brief import render_audit, render_grade, render_quiz
from doubled_graph.output.terminal import warn, warn_of
from doubled_graph.project.project import Project
from doubled_graph.queries.brief.answer import DEFAULT_BUDGET, SHORT_BUDGET, brief
from doubled_graph.queries.brief.audit import audit
from doubled_graph.queries.brief.quiz import grade, quiz
from doubled_graph.queries.brief.text import brief_text
from doubled_graph.repo.text import decode


def configure(parser: ArgumentParser) -> None:
    examples = [
        "brief",
        "brief --audit --fail-under 90",
        "brief --quiz",
        "brief --grade answers.txt",
    ]
    command(parser, _run, examples=examples)
    add = parser.add_mutually_exclusive_group().add_argument
    add(
        "--budget",
        type=int,
        metavar="TOKENS",
        help=f"the longest that the text may be (default: {SHORT_BUDGET}; JSON: {DEFAULT_BUDGET})",
    )
    add(
        "--audit",
        action="store_true",
        help="score how much of the project is described, out of 100",
    )
    add(
        "--quiz",
        action="store_true",
        help="print questions that test what an agent has learnt about the project",
    )
    add("--grade", metavar="FILE", help="score the answers to --quiz; - reads standard input")
    parser.add_argument(
        "--fail-under",
        type=float,
        metavar="SCORE",
        help="with --audit or --grade: exit 1 below this score, out of 100",
    )


def _run(args: Namespace) -> int:
    if args.audit or args.grade is not None:
        return _score(args)
    if args.fail_under is not None:
        raise UserError("--fail-under needs a score: add --audit or --grade FILE")
    if args.quiz:
        emit(args, quiz(Project.open(args.repo)), render_quiz)
    else:
        usual = DEFAULT_BUDGET if args.format == "json" else SHORT_BUDGET
        budget = usual if args.budget is None else args.budget
        emit(args, brief(Project.open(args.repo), budget), brief_text)
    return 0


def _score(args: Namespace) -> int:
    least = args.fail_under or 0
    if not 0 <= least <= 100:
        raise UserError(f"--fail-under is {least:g}; scores run from 0 to 100")
    project = Project.open(args.repo)
    if args.audit:
        audited = audit(project)
        emit(args, audited, render_audit)
        score = audited["score"]
    else:
        content = sys.stdin.buffer.read() if args.grade == "-" else Path(args.grade).read_bytes()
        graded = grade(project, args.grade, decode(args.grade, content).content)
        emit(args, graded, render_grade)
        warn_of(graded["warnings"])
        score = graded["score"]
    if score < least:
        warn(f"the score, {score}, is under {least:g}")
        return 1
    return 0
