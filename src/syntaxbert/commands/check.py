"""Tell whether this machine is ready to train, and print a report to paste into a bug."""

import json
import sys
from collections.abc import Sequence
from functools import partial

from syntaxbert.commands.flags import Parser
from syntaxbert.core.errors import InputError, first_line
from syntaxbert.core.writing import scratch


def main(argv: Sequence[str]) -> None:
    """Print the report as Markdown, and end with status 1 if a check failed."""
    parser = Parser("check", __doc__)
    parser.add_argument("--no_timing", action="store_true", help="Skip the speed check.")
    parser.add_argument(
        "--json", action="store_true", help="Print JSON, with the report on standard error."
    )
    flags = parser.parse_args(argv)

    from transformers.utils.logging import disable_progress_bar

    from syntaxbert.training import readiness
    from syntaxbert.training.launch import driver_problem

    if problem := driver_problem():
        raise InputError(problem)
    disable_progress_bar()
    report = partial(print, file=sys.stderr if flags.json else sys.stdout, flush=True)
    for table in readiness.environment():
        report(table.markdown())
    with scratch() as folder:
        checks = readiness.training_checks(folder)
    report(readiness.checks_table(checks).markdown())
    failed, speed = sum(check.status == "failed" for check in checks), None
    try:
        speed = None if flags.no_timing else readiness.speed_check()
        report(speed.table.markdown() if speed else "Timing was skipped.\n")
    except RuntimeError as error:  # Most often, too little memory.
        report(f"Timing FAILED: {first_line(error)}\n")
        failed += 1
    report(f"Not ready: {failed} checks failed." if failed else "Ready, but for anything skipped.")
    if flags.json:
        statuses, ratio = readiness.by_architecture(checks), speed.ratio if speed else None
        print(json.dumps({"architectures": statuses, "speed_ratio": ratio}))
    if failed:
        raise SystemExit(1)
