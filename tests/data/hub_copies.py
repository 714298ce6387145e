"""Local folders with each named set's Hub schema, filled with synthetic pairs."""

from datasets import ClassLabel, Dataset, DatasetDict

from syntaxbert.preprocessing.rows import SIDES
from tests.helpers import pairs

THREE = ["entailment", "neutral", "contradiction"]
USUAL = ("train", "validation", "test")
ROUNDS = [f"{use}_r{number}" for use in ("train", "dev", "test") for number in (1, 2, 3)]
# Name: splits, text columns, label column, and how labels are stored.
SCHEMAS = {
    "snli": (USUAL, "premise", "hypothesis", "label", "class"),
    "mnli": (
        ("train", "validation_matched", "validation_mismatched"),
        "premise",
        "hypothesis",
        "label",
        "class",
    ),
    "anli": (ROUNDS, "premise", "hypothesis", "label", "class"),
    "hans": (USUAL[:2], "premise", "hypothesis", "label", "two classes"),
    "sick": (USUAL, "sentence_A", "sentence_B", "label", "class"),
    "med": (("train",), "sentence1", "sentence2", "gold_label", "two names"),
    "help": (("train",), "ori_sentence", "new_sentence", "gold_label", "two names"),
    "wanli": (("train", "test"), "premise", "hypothesis", "gold", "name"),
    "lingnli": (USUAL[:2], "premise", "hypothesis", "label", "name"),
    "fever": (("train", "dev", "test"), "hypothesis", "premise", "label", "number"),
    "breaking_nli": (("full",), "sentence1", "sentence2", "label", "class"),
}
ROWS = pairs(16)


def _parses(tree, binary):
    columns = {tree.format(side): [row[f"{side}_tree"] for row in ROWS] for side in SIDES}
    return columns | {binary.format(side): [f"( {row[side]} )" for row in ROWS] for side in SIDES}


OTHER_COLUMNS = {
    "mnli": {"promptID": [7] * 16, "pairID": ["7e"] * 16, "genre": ["fiction"] * 16}
    | _parses("{}_parse", "{}_binary_parse"),
    "hans": {"heuristic": ["h"] * 16, "subcase": ["a", "b"] * 8, "template": ["temp1"] * 16}
    | _parses("parse_{}", "binary_parse_{}"),
    "anli": {"uid": list("abcdefghijklmnop"), "reason": [""] * 16},
    "sick": {"id": list(map(str, range(16))), "relatedness_score": [4.5] * 16},
}


def write_copy(name, folder, parquet=False, blank=False):
    splits, first, second, column, style = SCHEMAS[name]
    numbers = [THREE.index(row["label"]) for row in ROWS]
    numbers = [min(number, 1) for number in numbers] if "two" in style else numbers
    table = Dataset.from_dict(
        {
            first: [row["premise"] for row in ROWS],
            second: [row["hypothesis"] for row in ROWS[:-1]]
            + ["" if blank else ROWS[-1]["hypothesis"]],
            column: [THREE[number] for number in numbers] if "name" in style else numbers,
            **OTHER_COLUMNS.get(name, {}),
        }
    )
    if "class" in style:
        names = ["entailment", "non-entailment"] if "two" in style else THREE
        table = table.cast_column(column, ClassLabel(names=names))
    if not parquet:
        DatasetDict(dict.fromkeys(splits, table)).save_to_disk(folder / name)
        return
    for split in splits:
        table.to_parquet(folder / name / "data" / f"{split}-00000-of-00001.parquet")


GLUE = {
    "cola": ["unacceptable", "acceptable"],
    "sst2": ["negative", "positive"],
    "mrpc": ["not_equivalent", "equivalent"],
    "qqp": ["not_duplicate", "duplicate"],
    "stsb": None,
    "mnli": ["entailment", "neutral", "contradiction"],
    **dict.fromkeys(("qnli", "rte"), ("entailment", "not_entailment")),
    "wnli": ["not_entailment", "entailment"],
}


def write_glue(task, columns, folder):
    names = GLUE[task]
    texts = {name: [row[side] for row in ROWS] for name, side in zip(columns, SIDES, strict=False)}
    labels = [n % len(names) if names else n / 4 for n in range(len(ROWS))]
    table = Dataset.from_dict({**texts, "label": labels, "idx": range(len(ROWS))})
    table = table.cast_column("label", ClassLabel(names=list(names))) if names else table
    splits = ["validation_matched", "validation_mismatched"] if task == "mnli" else ["validation"]
    DatasetDict(dict.fromkeys(["train", *splits], table)).save_to_disk(folder / "glue" / task)
