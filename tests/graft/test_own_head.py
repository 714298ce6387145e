"""Training a head of one's own."""

import json

import numpy as np
import pytest
from datasets import Dataset
from torch.testing import assert_close

from syntaxbert.core.errors import InputError
from syntaxbert.grafting.heads import SHIPPED_HEAD, read_head
from syntaxbert.preprocessing.map_stage import PreparedSet
from syntaxbert.training.data import without_decided_rows
from tests.helpers import lines, pairs, plain, write


def test_rows_that_the_base_or_a_rule_decides_are_left_out():
    def prepared(obstacles, proofs):
        ids = list(range(len(proofs)))
        table = Dataset.from_dict({"row": [json.dumps({"id": number}) for number in ids]})
        columns = {"obstacle": [[x] for x in obstacles], "proof": [[x] for x in proofs]}
        features = Dataset.from_dict(columns | {"length": ids})
        return PreparedSet("rows", table, features, {}, np.array(ids) == 3)

    kept = without_decided_rows(prepared([0, 2, 0, 0], [0, 0, 1, 0]))
    assert [row["id"] for row in kept.rows()] == kept.features.data["length"].to_pylist() == [0, 3]
    assert kept.truncated.tolist() == [False, True]
    with pytest.raises(InputError, match="no pair for the head"):
        without_decided_rows(prepared([1, 0], [0, 1]))


@pytest.fixture
def own_head(train, base, tmp_path):
    data = write(tmp_path / "raw.jsonl", plain(pairs(16)))
    held_out = write(tmp_path / "held_out.jsonl", plain(pairs(24, seed=1)))
    flags = ["--model_name_or_path", base, "--architecture", "graft", "--train_file", data]
    flags += ["--validation_file", held_out, "--max_steps", 1, "--head_learning_rate", 1e-12]
    return lambda *more, **options: train(*flags, *more, **options)


def test_a_head_starts_from_the_shipped_one_and_is_compared_with_it(own_head):
    def figures(run, name):
        results = json.loads((run.folder / "all_results.json").read_text())
        return [results[f"against_shipped_head_{name}_{each}"] for each in ("gained", "lost")]

    def right(run):
        found = lines(run.folder / "predictions_validation.jsonl")
        answers = [line["label"] for line in found]
        return np.array(answers) == [row["label"] for row in pairs(24, seed=1)]

    run = own_head()
    assert_close(read_head(run.folder)[1], read_head(SHIPPED_HEAD)[1])
    assert figures(run, "validation") == figures(run, "built_in_logic_pairs") == [0, 0]

    far = own_head("--head_learning_rate", 1, "--head_schedule", "step", name="far")
    trained, shipped = right(far), right(run)
    assert figures(far, "validation") == [sum(trained & ~shipped), sum(shipped & ~trained)]
    assert figures(far, "built_in_logic_pairs")[1] > 0
    assert "Against the shipped head" in far.out


def test_a_head_can_start_from_zero(own_head):
    run = own_head("--start_from_zero", "--parser", "spacy", "--clue_width", 40)
    assert not read_head(run.folder)[1]["output.weight"].round(decimals=6).any()
    assert "Against the shipped head" in run.out
