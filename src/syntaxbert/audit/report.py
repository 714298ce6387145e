"""An audit's figures, as JSON, tables and a page."""

from collections.abc import Mapping, Sequence
from typing import Any

from syntaxbert.evaluation.statistics import wilson
from syntaxbert.pages.render import page
from syntaxbert.pages.tables import Table, percent
from syntaxbert.preprocessing.augmentation.material import ENTAILED
from syntaxbert.preprocessing.rows import Row

WORST = 5
# docs/audit.md has the method behind this figure.
LABELS_NOTE = (
    "The pairs and their labels are made by rules. Of 195 such pairs from web text, a language "
    "model judged 189 to be right. So a few failures may be the rules' and not the model's."
)
GRAFT_NOTE = (
    "The graft was trained on pairs of these kinds, made from other sentences. Its gain here does "
    "not show a gain on other constructions."
)
METHOD = (
    "A pair is failed if the model is on the wrong side of 50% for entailment. Intervals are 95% "
    "Wilson intervals, and treat the pairs as independent."
)


def _fails(row: Row, system: str) -> bool:
    return (row[system] > 0.5) != (row["label"] == ENTAILED)


def _figures(rows: Sequence[Row], system: str) -> dict[str, Any]:
    def rate(members: Sequence[Row]) -> float | None:
        return sum(_fails(row, system) for row in members) / len(members) if members else None

    failed = sum(_fails(row, system) for row in rows)
    return {
        "failed": failed,
        "failure_rate": rate(rows),
        "interval": wilson(failed, len(rows)),
        "entailed": rate([row for row in rows if row["label"] == ENTAILED]),
        "non_entailed": rate([row for row in rows if row["label"] != ENTAILED]),
    }


def _construction(rows: Sequence[Row], systems: Sequence[str]) -> dict[str, Any]:
    wrong = [row for row in rows if _fails(row, "model")]
    result = {"pairs": len(rows), **{system: _figures(rows, system) for system in systems}}
    result["worst"] = sorted(wrong, key=lambda row: -abs(row["model"] - 0.5))[:WORST]
    if "graft" in systems:
        broken = [row for row in rows if _fails(row, "graft") and not _fails(row, "model")]
        fixed = sum(not _fails(row, "graft") for row in wrong)
        result |= {"fixed": fixed, "broken": len(broken), "broken_examples": broken[:WORST]}
    return result


def summarise(
    model: str, sentences: int, made: Mapping[str, int], rows: Sequence[Row]
) -> dict[str, Any]:
    """Build the JSON report.

    Args:
        made: how many pairs each construction gave, before sampling.
        rows: scored pairs, with the probability of entailment under `model` and perhaps `graft`.
    """
    systems = [name for name in ("model", "graft") if name in rows[0]]
    groups = {name: [row for row in rows if row["construction"] == name] for name in made}
    found = {name: _construction(own, systems) for name, own in groups.items() if own}
    notes = [LABELS_NOTE, *[GRAFT_NOTE] * ("graft" in systems), METHOD]
    if len(rows) < sum(made.values()):
        notes.insert(
            0,
            f"The pairs are a random sample of the {sum(made.values()):,} that were made.",
        )
    if empty := [name for name in made if name not in found]:
        notes.insert(0, f"The sentences gave no pairs for {', '.join(empty)}.")
    return {
        "model": model,
        "sentences": sentences,
        "pairs_made": dict(made),
        "overall": _construction(rows, systems),
        "constructions": dict(
            sorted(found.items(), key=lambda each: -each[1]["model"]["failure_rate"])
        ),
        "notes": notes,
    }


def _rate(figures: dict[str, Any]) -> str:
    return f"{percent(figures['failure_rate'])} ({' to '.join(map(percent, figures['interval']))})"


def audit_tables(report: dict[str, Any]) -> list[Table]:
    """Return each construction's worst pair, and then the failure rates."""
    rates, worst, has_graft = [], [], "graft" in report["overall"]
    for name, each in (*report["constructions"].items(), ("all", report["overall"])):
        halves = (percent(each["model"][half]) for half in ("entailed", "non_entailed"))
        repair = (
            [_rate(each["graft"]), str(each["fixed"]), str(each["broken"])]
            if has_graft
            else [""] * 3
        )
        rates.append([name, f"{each['pairs']:,}", _rate(each["model"]), *halves, *repair])
        for row in each["worst"][: name != "all"]:
            scores = (percent(row.get(system)) for system in ("model", "graft"))
            worst.append([name, row["premise"], row["hypothesis"], row["label"], *scores])
    return [
        table.trimmed()
        for table in (
            Table(
                "The worst pairs, with the % given to entailment",
                ["Construction", "Premise", "Hypothesis", "Label", "Model", "Graft"],
                worst,
            ),
            Table(
                f"{report['model']}: % of pairs failed, from {report['sentences']:,} sentences",
                [
                    *("Construction", "Pairs", "Model", "Entailed", "Not entailed"),
                    *("Graft", "Fixed", "Broken"),
                ],
                rates,
            ),
        )
        if table.rows
    ]


def audit_page(report: dict[str, Any]) -> str:
    """Return one self-contained page."""
    title = f"Where {report['model']} fails"
    return page("audit.html", title=title, report=report, percent=percent)
