"""A comparison as tables, plain words, a plot, and files."""

import base64
import csv
import io
import logging
import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from syntaxbert.evaluation.statistics import ALPHA
from syntaxbert.evaluation.task_metrics import METRICS
from syntaxbert.pages.render import page
from syntaxbert.pages.tables import Table, highest, latex_tables, p_value, percent
from syntaxbert.preprocessing.escaping import spreadsheet_text
from syntaxbert.preprocessing.writing import atomic_bytes, atomic_text, write_json, write_text

logger = logging.getLogger("syntaxbert")

PANELS_PER_ROW = 4
METHOD = (
    "Intervals are 95% and cover both seeds and examples. Verdicts use p-values corrected by "
    "Holm's method over every system and set, so an interval can exclude 0 and still be within "
    "noise. McNemar's test compares two single runs and ignores seeds, so it decides no verdict. "
    "A model or a file that was given as it is has no seeds, and its verdict is about it alone."
)


CHANGE_COLUMNS = (
    *("set", "system", "change", "id", "premise", "hypothesis"),
    *("label", "before", "after", "groups"),
)
PAGE_ROWS, TERMINAL_ROWS = 3000, 5  # Of each kind of change, for one system and set.


def _mean_and_spread(scores: dict[str, Any] | None) -> str:
    if scores is None:
        return "missing"
    spread = "" if scores["std"] is None else f" ± {percent(scores['std'])}"
    return percent(scores["mean"]) + spread


def _changes(comparison: dict[str, Any]) -> dict[tuple[str, ...], list[dict[str, Any]]]:
    """Group the changed rows by set, system and kind of change."""
    groups: dict[tuple[str, ...], list[dict[str, Any]]] = defaultdict(list)
    for each in comparison.get("changes", ()):
        groups[each["set"], each["system"], each["change"]].append(each)
    return groups


def _contrast_row(each: dict[str, Any], changes: dict[tuple[str, ...], Any]) -> list[str]:
    significant = sum(test["p_corrected"] < ALPHA for test in each["mcnemar"])
    counts = (len(changes[each["set"], each["system"], kind]) for kind in ("fixed", "broken"))
    return [
        each["set"],
        each["system"],
        f"{100 * each['difference']:+z.1f}",
        " to ".join(f"{100 * end:+z.1f}" for end in each["interval"] or ()) or "-",
        p_value(each.get("p_corrected")),
        f"{significant} of {len(each['mcnemar'])}" if each["mcnemar"] else "-",
        *(f"{count:,}" if any(changes.values()) else "-" for count in counts),
        each["verdict"],
    ]


def _score_title(comparison: dict[str, Any]) -> str:
    names = dict.fromkeys(comparison.get("metrics", {"": "accuracy"}).values())
    return " and ".join(METRICS[name] for name in names)


def _score_tables(comparison: dict[str, Any]) -> list[Table]:
    systems, sets = comparison["systems"], comparison["sets"]

    def column(name: str, key: str) -> list[float | None]:
        return [each["scores"].get(name, {}).get(key) for each in systems.values()]

    rows = [
        [
            name,
            str(len(each["seeds"])) if each["seeds"] != [None] else "-",
            *(_mean_and_spread(each["scores"].get(key)) for key in sets),
            f"{each['parameters']:,}" if each["parameters"] else "-",
            f"{each['train_seconds']:.0f}" if each["train_seconds"] else "-",
        ]
        for name, each in systems.items()
    ]
    halves = {
        f"{key} {half.replace('_', '-')}": column(key, half)
        for key in sets
        for half in ("entailed", "non_entailed")
        if set(column(key, half)) != {None}
    }
    has_seeds = any(len(each["seeds"]) > 1 for each in systems.values())
    return [
        Table(
            _score_title(comparison) + ": mean ± standard deviation over seeds" * has_seeds,
            [
                "System",
                "Seeds",
                *(f"{k} ({n:,})" for k, n in sets.items()),
                "Parameters",
                "Train s",
            ],
            rows,
            {(row, n) for n, key in enumerate(sets, 2) for row in highest(column(key, "mean"))},
        ),
        Table(
            "Two-way sets, by gold label",
            ["System", *halves],
            [[name, *(percent(v[n]) for v in halves.values())] for n, name in enumerate(systems)],
            {(row, n) for n, values in enumerate(halves.values(), 1) for row in highest(values)},
        ),
    ]


def _group_tables(comparison: dict[str, Any]) -> Iterator[Table]:
    systems = list(comparison["systems"])
    for (name, kind), groups in groupby(comparison.get("breakdowns", ()), itemgetter("set", "by")):
        table = Table(
            f"Accuracy on {name}, by {kind.replace('_', ' ')}", ["Group", "Rows", *systems], []
        )
        for row, each in enumerate(groups):
            values = [each["accuracy"].get(system) for system in systems]
            table.rows.append([each["group"], f"{each['n']:,}", *map(percent, values)])
            table.bold |= {(row, 2 + column) for column in highest(values)}
        yield table


def change_tables(comparison: dict[str, Any]) -> list[Table]:
    """Return a few rows of each kind of change."""
    return [
        Table(
            f"Rows of {name} that {system} {'fixed' if kind == 'fixed' else 'broke'}: "
            f"{min(len(rows), TERMINAL_ROWS)} of {len(rows):,}",
            [column.capitalize() for column in CHANGE_COLUMNS[3:-1]],
            [[row[column] for column in CHANGE_COLUMNS[3:-1]] for row in rows[:TERMINAL_ROWS]],
        ).trimmed()
        for (name, system, kind), rows in _changes(comparison).items()
    ]


def comparison_tables(comparison: dict[str, Any]) -> list[Table]:
    """Return the tables that apply, without their empty columns."""
    systems, changes = comparison["systems"], _changes(comparison)
    tables = [
        *_score_tables(comparison),
        Table(
            f"Difference from {comparison['baseline']}, in points",
            [
                *("Set", "System", "Difference", "Interval", "Corrected p", "McNemar: runs"),
                *("Fixed", "Broken", "Verdict"),
            ],
            [_contrast_row(each, changes) for each in comparison["contrasts"]],
        ),
        *_group_tables(comparison),
        Table(
            "Agreement: share of rows given the same label. The diagonal is between seeds",
            ["System", *systems],
            [[name, *map(percent, row.values())] for name, row in comparison["agreement"].items()],
        ),
        Table(
            "Settings that differ",
            ["Setting", *systems],
            [
                [key, *(str(values.get(name, "-")) for name in systems)]
                for key, values in comparison.get("differences", {}).items()
            ],
        ),
    ]
    return [table for table in map(Table.trimmed, tables) if len(table.header) > 1]


def conclusions(comparison: dict[str, Any]) -> list[str]:
    """Say in plain words what each system's differences amount to."""
    baseline, sentences = comparison["baseline"], []
    for system in list(comparison["systems"])[1:]:
        own = [each for each in comparison["contrasts"] if each["system"] == system]
        if not own:
            sentences.append(f"{system} and {baseline} were scored on no set in common.")
            continue
        if any(each["p"] is None for each in own):
            sentences.append(
                f"{system} against {baseline}: one seed cannot show whether a difference holds "
                "across seeds. Run more."
            )
            continue
        parts = [
            f"{each['verdict']} on {each['set']} by {abs(100 * each['difference']):.1f} points"
            for each in own
            if each["verdict"] != "within noise"
        ]
        if noise := [each["set"] for each in own if each["verdict"] == "within noise"]:
            parts.append(f"the difference is within noise on {', '.join(noise)}")
        sentences.append(f"{system} against {baseline}: {'; '.join(parts)}.")
    return sentences


def plot(comparison: dict[str, Any], ending: str = "png") -> bytes:
    """Draw each run's accuracy, with the mean and its interval around the baseline."""
    from matplotlib.figure import Figure

    systems, sets = comparison["systems"], comparison["sets"]
    rows = math.ceil(len(sets) / PANELS_PER_ROW)
    columns = math.ceil(len(sets) / rows)
    width = max(5, 0.08 * max(map(len, systems)) + 0.8 + 2.2 * columns)
    figure = Figure((width, 0.5 + rows * (0.8 + 0.35 * len(systems))), layout="constrained")
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    for spare in panels[len(sets) :]:
        spare.remove()
    for panel, name in zip(panels, sets, strict=False):
        base = 100 * systems[comparison["baseline"]]["scores"].get(name, {}).get("mean", math.nan)
        panel.axvline(base, color="0.6", linestyle="--", linewidth=1)
        for height, system in enumerate(systems.values()):
            if scores := system["scores"].get(name):
                runs = [100 * each for each in scores["accuracies"]]
                panel.plot(
                    runs, [height] * len(runs), "o", color="tab:blue", alpha=0.6, markersize=5
                )
                panel.plot(100 * scores["mean"], height, "|", color="black", markersize=13)
        for each in comparison["contrasts"]:
            if each["set"] == name and each["interval"]:
                ends = [base + 100 * end for end in each["interval"]]
                panel.hlines(list(systems).index(each["system"]), *ends, color="0.3", linewidth=1)
        panel.set_title(name, parse_math=False, fontsize=10)
        panel.locator_params("x", nbins=4)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(range(len(systems)), list(systems), parse_math=False)
    panels[0].set_ylim(len(systems) - 0.5, -0.5)
    legend = "Dots: runs. Dashes: baseline. Lines: 95% intervals."
    figure.supxlabel(f"{_score_title(comparison)}. {legend}", fontsize=9)
    buffer = io.BytesIO()
    figure.savefig(buffer, format=ending, dpi=130)
    return buffer.getvalue()


def write_reports(comparison: dict[str, Any], folder: Path) -> None:
    """Write report.json, .md, .tex and .html, the figure in three formats, and the changed rows."""
    tables, words = comparison_tables(comparison), conclusions(comparison)
    pictures = {ending: plot(comparison, ending) for ending in ("png", "pdf", "svg")}
    write_json(folder / "report.json", comparison)
    for ending, picture in pictures.items():
        with atomic_bytes(folder / f"report.{ending}") as stream:
            stream.write(picture)
    changes = comparison.get("changes", [])
    cells = ([spreadsheet_text(row[column]) for column in CHANGE_COLUMNS] for row in changes)
    with atomic_text(folder / "report.csv") as text_stream:
        csv.writer(text_stream, lineterminator="\n").writerows([CHANGE_COLUMNS, *cells])
    summary = Table("Conclusions", ["In plain words"], [[sentence] for sentence in words])
    texts = {
        "md": "\n".join([*(table.markdown() for table in (*tables, summary)), METHOD + "\n"]),
        "tex": latex_tables(tables),
        "html": page(
            "comparison.html",
            title="Did structure help?",
            conclusions=words,
            plot=base64.b64encode(pictures["svg"]).decode(),
            baseline=comparison["baseline"],
            changes=[row for rows in _changes(comparison).values() for row in rows[:PAGE_ROWS]],
            total=len(changes),
            tables=tables,
            method=METHOD,
        ),
    }
    for ending, text in texts.items():
        write_text(folder / f"report.{ending}", text)
    logger.info(f"Reports: {folder / 'report'}.html, .md, .tex, .json, .csv, .png, .pdf and .svg")
