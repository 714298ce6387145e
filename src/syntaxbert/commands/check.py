"""Tell whether this machine is ready to train, and print a report to paste into a bug."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from syntaxbert.commands.flags import Parser
from syntaxbert.pages.tables import Table
from syntaxbert.preprocessing.errors import first_line


def main(argv: Sequence[str]) -> None:
    """Print the report as Markdown, and end with status 1 if a check failed."""
    parser = Parser("check", __doc__)
    parser.add_argument("--no_timing", action="store_true", help="Skip the speed check.")
    flags = parser.parse_args(argv)

    from transformers.utils.logging import disable_progress_bar

    from syntaxbert.training.readiness import environment, speed_check, training_checks

    disable_progress_bar()
    print(*(table.markdown() for table in environment()), sep="\n", flush=True)
    with tempfile.TemporaryDirectory(prefix="syntaxbert-") as folder:
        rows = list(training_checks(Path(folder)))
    header = ["Architecture", "Precision", "Weights, resumed", "Logits, against the CPU", "Result"]
    print(Table("Train, save and resume: largest differences", header, rows).markdown(), flush=True)
    failed = sum(row[-1].startswith("FAILED") for row in rows)
    try:
        print("Timing was skipped.\n" if flags.no_timing else speed_check().markdown())
    except RuntimeError as error:  # Most often, too little memory.
        print(f"Timing FAILED: {first_line(error)}\n")
        failed += 1
    print(f"Not ready: {failed} checks failed." if failed else "Ready, but for anything skipped.")
    if failed:
        raise SystemExit(1)
