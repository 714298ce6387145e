"""Local folders with each named set's Hub schema, filled with synthetic pairs."""

from datasets import ClassLabel, Dataset, DatasetDict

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


def write_copy(name, folder, parquet=False):
    splits, first, second, column, style = SCHEMAS[name]
    numbers = [THREE.index(row["label"]) for row in ROWS]
    numbers = [min(number, 1) for number in numbers] if "two" in style else numbers
    table = Dataset.from_dict(
        {
            first: [row["premise"] for row in ROWS],
            second: [row["hypothesis"] for row in ROWS],
            column: [THREE[number] for number in numbers] if "name" in style else numbers,
            **({"heuristic": ["h"] * 16, "subcase": ["a", "b"] * 8} if name == "hans" else {}),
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
