"""A comparison as tables, plain words, a plot, and files in four formats."""

import base64
import io
import logging
from pathlib import Path
from typing import Any

from syntaxbert.evaluation.statistics import ALPHA
from syntaxbert.pages import page
from syntaxbert.preprocessing.writing import atomic_bytes, write_json, write_text
from syntaxbert.tables import Table, percent

logger = logging.getLogger("syntaxbert")

METHOD = (
    "Intervals are 95% and cover both seeds and examples. Verdicts use p-values corrected by "
    "Holm's method over every system and set, so an interval can exclude 0 and still be within "
    "noise. McNemar's test compares two single runs and ignores seeds, so it decides no verdict."
)


def _mean_and_spread(scores: dict[str, Any]) -> str:
    spread = "" if scores["std"] is None else f" ± {percent(scores['std'])}"
    return percent(scores["mean"]) + spread


def _contrast_row(each: dict[str, Any]) -> list[str]:
    tested = each["p"] is not None
    significant = sum(test["p_corrected"] < ALPHA for test in each["mcnemar"])
    return [
        each["set"],
        each["system"],
        f"{100 * each['difference']:+.1f}",
        " to ".join(f"{100 * end:+.1f}" for end in each["interval"]) if tested else "-",
        f"{each['p_corrected']:.3f}" if tested else "-",
        f"{significant} of {len(each['mcnemar'])}",
        each["verdict"],
    ]


def comparison_tables(comparison: dict[str, Any]) -> list[Table]:
    """Return the accuracy, two-way, difference, agreement and settings tables that apply."""
    systems, sets, baseline = comparison["systems"], comparison["sets"], comparison["baseline"]
    accuracy = [
        [
            name,
            str(len(each["seeds"])),
            *(_mean_and_spread(each["scores"][key]) for key in sets),
            f"{each['parameters']:,}",
            f"{each['train_seconds']:.0f}" if each["train_seconds"] else "-",
        ]
        for name, each in systems.items()
    ]
    two_way = [key for key in sets if "entailed" in systems[baseline]["scores"][key]]
    halves = [(key, half) for key in two_way for half in ("entailed", "non_entailed")]
    by_label = [
        [name, *(percent(each["scores"][key][half]) for key, half in halves)]
        for name, each in systems.items()
    ]
    tables = [
        Table(
            "Accuracy: mean ± standard deviation over seeds",
            [
                "System",
                "Seeds",
                *(f"{k} ({n:,})" for k, n in sets.items()),
                "Parameters",
                "Train s",
            ],
            accuracy,
        ),
        Table(
            "Two-way sets, by gold label",
            ["System", *(f"{key} {half.replace('_', '-')}" for key, half in halves)],
            by_label if halves else [],
        ),
        Table(
            f"Difference from {baseline}, in points",
            ["Set", "System", "Difference", "Interval", "Corrected p", "McNemar: runs", "Verdict"],
            [_contrast_row(each) for each in comparison["contrasts"]],
        ),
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
    return [table for table in tables if table.rows]


def conclusions(comparison: dict[str, Any]) -> list[str]:
    """Say in plain words what each system's differences amount to."""
    baseline, sentences = comparison["baseline"], []
    for system in list(comparison["systems"])[1:]:
        own = [each for each in comparison["contrasts"] if each["system"] == system]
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


def plot(comparison: dict[str, Any]) -> bytes:
    """Draw each run's accuracy, with the mean and its interval around the baseline, as a PNG."""
    from matplotlib.figure import Figure

    systems, sets = comparison["systems"], comparison["sets"]
    figure = Figure((1.5 + 2.2 * len(sets), 1.3 + 0.35 * len(systems)), layout="constrained")
    panels = figure.subplots(1, len(sets), sharey=True, squeeze=False)[0]
    for panel, name in zip(panels, sets, strict=True):
        base = 100 * systems[comparison["baseline"]]["scores"][name]["mean"]
        panel.axvline(base, color="0.6", linestyle="--", linewidth=1)
        for height, system in enumerate(systems.values()):
            runs = [100 * each for each in system["scores"][name]["accuracies"]]
            panel.plot(runs, [height] * len(runs), "o", color="tab:blue", alpha=0.6, markersize=5)
            panel.plot(
                100 * system["scores"][name]["mean"], height, "|", color="black", markersize=13
            )
        for each in comparison["contrasts"]:
            if each["set"] == name and each["interval"]:
                ends = [base + 100 * end for end in each["interval"]]
                panel.hlines(list(systems).index(each["system"]), *ends, color="0.3", linewidth=1)
        panel.set_title(name, parse_math=False)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(range(len(systems)), list(systems), parse_math=False)
    panels[0].set_ylim(len(systems) - 0.5, -0.5)
    figure.supxlabel("Accuracy. Dots: runs. Dashes: baseline. Lines: 95% intervals.", fontsize=9)
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=130)
    return buffer.getvalue()


def write_reports(comparison: dict[str, Any], folder: Path) -> None:
    """Write report.json, .md, .tex, .html and .png."""
    tables, words, picture = (
        comparison_tables(comparison),
        conclusions(comparison),
        plot(comparison),
    )
    write_json(folder / "report.json", comparison)
    with atomic_bytes(folder / "report.png") as stream:
        stream.write(picture)
    summary = Table("Conclusions", ["In plain words"], [[sentence] for sentence in words])
    texts = {
        "md": "\n".join([*(table.markdown() for table in (*tables, summary)), METHOD + "\n"]),
        "tex": "\n".join(table.latex() for table in tables),
        "html": page(
            "comparison.html",
            title="Did structure help?",
            conclusions=words,
            plot=base64.b64encode(picture).decode(),
            tables=tables,
            method=METHOD,
        ),
    }
    for ending, text in texts.items():
        write_text(folder / f"report.{ending}", text)
    logger.info(f"Reports: {folder / 'report'}.html, .md, .tex, .json and .png")
