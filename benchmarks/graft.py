"""A base against its graft, or its adapted model: `python -m benchmarks.graft BASE RUNS`."""

import argparse

from syntaxbert.evaluation.comparison import check_same_rows, find_runs
from syntaxbert.evaluation.outcomes import read_outcomes, row_values
from syntaxbert.evaluation.statistics import difference
from syntaxbert.pages.tables import Table, percent


def table(base_folder: str, folder: str) -> Table:
    """Set the runs under `folder` against the base's one run. Counts are means over the runs."""
    base, *runs = (
        {**read_outcomes(each), "folder": each} for each in find_runs([base_folder, folder])
    )
    rows = []
    for run in runs:
        check_same_rows(base, run)
    for name in runs[0]["sets"]:
        before, after = row_values([base], name, "correct"), row_values(runs, name, "correct")
        # A run that stands twice adds no variance, which leaves that of the rows.
        change = difference(after.repeat(1 if runs[1:] else 2, 0), before.repeat(2, 0))
        low, high = change.interval or (0, 0)
        spread = f" ± {percent(after.mean(1).std(ddof=1))}" if runs[1:] else ""
        rows.append(
            [
                name,
                f"{before.shape[1]:,}",
                percent(before.mean()),
                percent(after.mean()) + spread,
                f"{100 * change.value:+z.1f} ({100 * low:+z.1f} to {100 * high:+z.1f})",
                *(f"{count.sum(1).mean():,.0f}" for count in (after > before, after < before)),
            ]
        )
    header = ["Set", "Rows", "Base", "Corrected", "Difference", "Fixed", "Broken"]
    return Table(f"{folder}: {len(runs)} runs", header, rows)


def main() -> None:
    """Print the table as Markdown."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", help="A run of the architecture stock.")
    parser.add_argument("runs", help="A run, or a folder of its seeds.")
    flags = parser.parse_args()
    print(table(flags.base, flags.runs).markdown())


if __name__ == "__main__":
    main()
