import json

import pytest
from hypothesis import given
from nltk import Tree

from syntaxbert.analysis.agreement import SubtreeKernel
from syntaxbert.analysis.studies import count_operators, split_by_premise
from syntaxbert.preprocessing.trees import parse_tree
from tests.helpers import lines, pairs, sentences, write


def brute_force(first, second):
    def subtrees(text):
        tree = Tree.fromstring(text)
        for position in tree.treepositions("leaves"):
            tree[position] = "x"
        return list(tree.subtrees())

    left, right = subtrees(first), subtrees(second)
    scale, shared = (len(left) * len(right)) ** 0.5, 0
    for subtree in left:
        if subtree in right:
            right.remove(subtree)
            shared += 1
    return shared / scale


@given(sentences(), sentences())
def test_the_kernel_equals_brute_force(first, second):
    left, right = (parse_tree(each["tree"]) for each in (first, second))
    expected = brute_force(first["tree"], second["tree"])
    assert SubtreeKernel().similarity(left, right) == pytest.approx(expected)
    assert SubtreeKernel().mean_similarity([left, right, left]) == pytest.approx(
        (2 * expected + 1) / 3
    )


def test_operators_are_whole_words():
    counts = count_operators(["Nobody noted it.", "It isn't, not if he denies it."])
    assert [counts[name]["occurrences"] for name in ("negation", "verbs", "determiners")] == [
        2,
        1,
        0,
    ]
    assert counts["any operator"] == {"occurrences": 4, "pairs": 1}


def test_each_study_from_the_command_line(cli, tmp_path):
    rows = pairs(200)
    data = write(tmp_path / "rows.jsonl", rows)

    def study(*arguments):
        return json.loads(cli("analyze", *arguments, "--json").out)

    groups = study("similarity", data, "--plot", tmp_path / "p.png")["similarity"]
    assert sum(each["n"] for each in groups.values()) == 200
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    assert 0 < study("subcases", data, "--by", "kind")["kind"]["negated"]["hypothesis"] < 1
    assert {each["score"] for each in study("parsers", data, data)["agreement"].values()} == {1}
    assert (
        0.7
        < study("parsers", data, "--parser", "spacy")["agreement"]["labelled_attachment"]["score"]
        < 1
    )
    short = [row | {"label": "neutral"} if len(row["premise_words"]) > 10 else row for row in rows]
    lengths = study("accuracy", data, write(tmp_path / "p.jsonl", short))["premise_length"]
    assert lengths["6 to 10"]["accuracy"] == 1 > lengths["11 to 15"]["accuracy"]
    assert "negation" in cli("analyze", "operators", data).out

    study("hard", data, tmp_path / "hard.jsonl")
    kinds = [row["kind"] for row in lines(tmp_path / "hard.jsonl")]
    assert kinds.count("negated") < kinds.count("swapped")  # "never" gives the label away.
    first, second = ({rows[n]["premise"] for n in half} for half in split_by_premise(rows, 0))
    assert not first & second
