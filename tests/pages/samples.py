"""Runs and audits with known answers."""

import numpy as np

from syntaxbert.audit.report import summarise
from syntaxbert.evaluation.outcomes import set_outcomes, shown_rows

LABELS = ("entailment", "neutral", "contradiction")
ROWS = [
    {
        "id": f"r{n:03}",
        "premise": f"The </script><b>owl</b> saw {n} foxes in the field behind the barn.",
        "hypothesis": "It saw a hare." if n % 2 else "It saw a fox.",
        "label": LABELS[n % 3],
        "subcase": f"a_rather_long_subcase/number_{n % 2}",
    }
    for n in range(240)
]


def run(system, seed, accuracy, sets=("dev",), encoder="mini", **identity):
    """A run that is right on about that share of `ROWS`."""
    generator = np.random.default_rng([seed, *repr((system, identity)).encode()])
    outcomes = {}
    for name in sets:
        errors = (generator.random(len(ROWS)) >= accuracy) * generator.integers(1, 3, len(ROWS))
        outcomes[name] = set_outcomes(ROWS, [LABELS[(n + by) % 3] for n, by in enumerate(errors)])
    return {
        "system": system,
        "seed": seed,
        "folder": f"runs/{system}/seed-{seed}",
        "parameters": 1000,
        "train_runtime": 1,
        "settings": {"encoder": encoder},
        "identity": identity,
        "sets": outcomes,
        "rows": dict.fromkeys(sets, shown_rows(ROWS)),
    }


def runs(accuracies, seeds=3, **settings):
    return [
        run(system, seed, accuracy, **settings)
        for system, accuracy in accuracies.items()
        for seed in range(seeds)
    ]


def sweep():
    starts = {"bert": 0.4, "dc": 0.42, "dc+compare_words": 0.75, "dc+compare_words+random": 0.38}
    return [
        each
        for shots in (10, 1, 20, 5)
        for each in runs({k: v + shots / 90 for k, v in starts.items()}, few_shot=shots)
    ]


def audit(still_wrong=1):
    """Negation has 30 pairs: one fixed, one still wrong, one broken. Focus has one, failed."""
    answers = [("negation", 0.1, 0.9), ("negation", 0.2, 0.2), ("negation", 0.9, 0.3)]
    answers += [("negation", 0.9, 0.9)] * (28 - still_wrong) + [("focus", 0.1, 0.1)]
    answers += [("negation", 0.0, 0.0)] * (still_wrong - 1)
    rows = [
        ROWS[0]
        | {"construction": name, "model": model, "graft": graft, "base_stands": None}
        | {"model_label": LABELS[0] if model > 0.5 else "non-entailment"}
        | {"graft_label": LABELS[0] if graft > 0.5 else "non-entailment"}
        for name, model, graft in answers
    ]
    return summarise("an-owner/a-model-with-a-long-name", 1, {"focus": 1, "negation": 30}, rows)
