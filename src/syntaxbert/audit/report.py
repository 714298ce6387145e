"""An audit's figures, as JSON, tables and a page."""

from collections.abc import Mapping, Sequence
from typing import Any

from syntaxbert.augmentation.material import ENTAILED
from syntaxbert.evaluation.statistics import wilson
from syntaxbert.pages.render import page
from syntaxbert.pages.tables import Table, counted, percent
from syntaxbert.preprocessing.rows import Row

EXAMPLES = 5
FEWEST_RANKED = 20  # With fewer pairs, a failure rate's interval may be over 40 points wide.
# docs/audit.md has the method behind this figure.
LABELS_NOTE = (
    "The pairs and their labels are made by rules. In samples, a language model judged 92% to "
    "99% of such labels right. So a few failures may be the rules' and not the model's."
)
GRAFT_NOTE = (
    "The graft was designed or trained on pairs of these kinds, from other sentences. Its gain "
    "here does not show a gain on other constructions."
)
METHOD = (
    "A pair is failed if the model is on the wrong side of 50% for entailment. Intervals are 95% "
    "Wilson intervals, and treat the pairs as independent."
)

Report = dict[str, Any]


def _fails(row: Row, system: str) -> bool:
    return row[f"{system}_label"] != row["label"]


def _failure_rate(rows: Sequence[Row], system: str) -> float | None:
    return sum(_fails(row, system) for row in rows) / len(rows) if rows else None


def _figures(rows: Sequence[Row], system: str) -> Report:
    failed = sum(_fails(row, system) for row in rows)
    return {
        "failed": failed,
        "failure_rate": _failure_rate(rows, system),
        "interval": wilson(failed, len(rows)),
        "entailed": _failure_rate([row for row in rows if row["label"] == ENTAILED], system),
        "non_entailed": _failure_rate([row for row in rows if row["label"] != ENTAILED], system),
    }


def _group(rows: Sequence[Row]) -> Report:
    wrong = [row for row in rows if _fails(row, "model")]
    surest_first = sorted(wrong, key=lambda row: -abs(row["model"] - 0.5))
    group = {
        "pairs": len(rows),
        "is_small": len(rows) < FEWEST_RANKED,
        "model": _figures(rows, "model"),
        "worst": surest_first[:EXAMPLES],
    }
    if "graft" not in rows[0]:
        return group
    broken = [row for row in rows if _fails(row, "graft") and not _fails(row, "model")]
    fixed = [row for row in surest_first if not _fails(row, "graft")]
    return group | {
        "graft": _figures(rows, "graft"),
        "fixed": len(fixed),
        "broken": len(broken),
        "fixed_examples": fixed[:EXAMPLES],
        "still_wrong_examples": [row for row in surest_first if _fails(row, "graft")][:EXAMPLES],
        "broken_examples": broken[:EXAMPLES],
    }


def _notes(made: Mapping[str, int], rows: Sequence[Row]) -> list[str]:
    notes = []
    if empty := [name for name, count in made.items() if not count]:
        notes.append(f"The sentences gave no pairs for {', '.join(empty)}.")
    if len(rows) < sum(made.values()):
        notes.append(f"The pairs are a random sample of the {sum(made.values()):,} that were made.")
    notes.append(LABELS_NOTE)
    if "graft" in rows[0]:
        notes.append(GRAFT_NOTE)
    return [*notes, METHOD]


def summarise(model: str, sentences: int, made: Mapping[str, int], rows: Sequence[Row]) -> Report:
    """Build the JSON report, with the most failed constructions first and the small ones last.

    Args:
        made: how many pairs each construction gave, before sampling.
        rows: pairs with their answers.
    """
    members = {name: [row for row in rows if row["construction"] == name] for name in made}
    groups = {name: _group(own) for name, own in members.items() if own}

    def rank(name: str) -> tuple[bool, float]:
        return groups[name]["is_small"], -groups[name]["model"]["failure_rate"]

    return {
        "model": model,
        "sentences": sentences,
        "pairs_made": dict(made),
        "overall": _group(rows),
        "constructions": {name: groups[name] for name in sorted(groups, key=rank)},
        "notes": _notes(made, rows),
    }


def _rate(figures: Report) -> str:
    low, high = map(percent, figures["interval"])
    return f"{percent(figures['failure_rate'])} ({low} to {high})"


def _rates_table(report: Report) -> Table:
    header = ["Construction", "Pairs", "Model", "Entailed", "Not entailed"]
    if "graft" in report["overall"]:
        header += ["Graft", "Fixed", "Broken"]
    sentences = counted(report["sentences"], "sentence")
    table = Table(f"{report['model']}: % of pairs failed, from {sentences}", header, [])
    for name, group in (*report["constructions"].items(), ("all", report["overall"])):
        model = group["model"]
        row = [f"{name} (few pairs)" if group["is_small"] else name, f"{group['pairs']:,}"]
        row += [_rate(model), percent(model["entailed"]), percent(model["non_entailed"])]
        if "graft" in group:
            row += [_rate(group["graft"]), str(group["fixed"]), str(group["broken"])]
        table.rows.append(row)
    return table


def _examples_table(title: str, report: Report, key: str) -> Table:
    header = ["Construction", "Premise", "Hypothesis", "Label", "Model", "Graft"]
    table = Table(f"{title}: one for each construction", header, [])
    for name, group in report["constructions"].items():
        for row in group.get(key, [])[:1]:
            scores = [percent(row["model"]), percent(row.get("graft"))]
            table.rows.append([name, row["premise"], row["hypothesis"], row["label"], *scores])
    return table


def audit_tables(report: Report) -> list[Table]:
    """Return each construction's worst pair and one of each outcome, and then the failure rates."""
    tables = [
        _examples_table("The worst pairs, with the % given to entailment", report, "worst"),
        _examples_table("Pairs that the graft fixed", report, "fixed_examples"),
        _examples_table("Pairs that are still wrong", report, "still_wrong_examples"),
        _examples_table("Pairs that the graft broke", report, "broken_examples"),
        _rates_table(report),
    ]
    return [table.trimmed() for table in tables if table.rows]


def audit_page(report: Report) -> str:
    """Return one self-contained page."""
    title = f"Where {report['model']} fails"
    return page("audit.html", title=title, report=report, fewest_ranked=FEWEST_RANKED)
