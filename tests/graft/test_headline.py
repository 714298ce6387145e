"""The command that repeats the README's table."""

import numpy as np
from transformers import pipeline

import syntaxbert
from benchmarks import headline
from tests.helpers import pairs, plain


def test_the_authors_files_are_found_and_the_others_are_named(base, tmp_path, capsys):
    rows = plain(pairs(12))
    entails = [row["label"] == "entailment" for row in rows]
    (folder := tmp_path / "paws/final").mkdir(parents=True)
    cells = [
        (r["premise"], r["hypothesis"], str(int(e))) for r, e in zip(rows, entails, strict=True)
    ]
    table = [("sentence1", "sentence2", "label"), *cells]
    (folder / "dev.tsv").write_text("\n".join(map("\t".join, table)))
    headline.main([str(tmp_path), "--model", str(base), "--sets", "paws_dev", "nope"])
    out = capsys.readouterr().out

    answers = pipeline("syntax-nli", model=syntaxbert.graft(base))(rows, top_k=None)
    own = [next(x for x in ranked if x["label"] == "entailment") for ranked in answers]
    before = np.equal([each["base_scores"]["entailment"] > 0.5 for each in own], entails)
    after = np.equal([each["score"] > 0.5 for each in own], entails)
    line = next(line for line in out.splitlines() if line.startswith("| PAWS"))
    _, count, base_score, score, _, fixed, broken = line.strip("| ").split(" | ")
    assert [count, base_score, score] == ["12", *(f"{sum(x) / 0.12:.1f}" for x in (before, after))]
    assert int(fixed) - int(broken) == sum(after) - sum(before)
    assert "NOPE is missing. It is published at https://github.com/nyu-mll/nope" in out
    assert "PAWS has 12 labelled rows here, and 8,000" in out
