"""Training a head of one's own."""

import json

import numpy as np
import pytest
from datasets import Dataset

from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.map_stage import PreparedSet
from syntaxbert.training.graft_rows import without_decided_rows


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
