"""`python -m benchmarks.quality DATA [--srl FOLDER]`: the annotators against gold and Stanza."""

import argparse
from pathlib import Path

from syntaxbert.analysis.agreement import parser_agreement
from syntaxbert.pages.tables import Table, percent
from syntaxbert.preprocessing.annotators.derived_tree import derive_tree
from syntaxbert.preprocessing.annotators.role_rules import RuleLabeller
from syntaxbert.preprocessing.annotators.spacy_parser import SpacyParser
from syntaxbert.preprocessing.annotators.tagger import TrainedLabeller
from syntaxbert.preprocessing.readers.frames import read_treebank
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import SIDES, Sentence, get_side
from syntaxbert.training.role_tagger import score_tagger, span_f1

MEASURES = ("unlabelled_attachment", "labelled_attachment", "labelled_brackets")


def with_derived_tree(sentence: Sentence) -> Sentence:
    """Replace a sentence's tree by the one derived from its own dependencies."""
    columns = (sentence[name] for name in ("words", "xpos", "heads", "deprels"))
    return sentence | {"tree": f"(ROOT {derive_tree(*columns)})"}


def main() -> None:
    """Print the two tables as Markdown."""
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="The folder that holds treebank/ and parsed/.")
    arguments.add_argument("--srl", help="A folder from train-srl.")
    arguments.add_argument("--split", default="test", choices=("dev", "test"))
    flags, parser = arguments.parse_args(), SpacyParser(None, 1)
    gold = read_treebank(flags.data / f"treebank/ewt_{flags.split}.jsonl.gz")
    rows = Source(str(flags.data / f"parsed/sick_{flags.split}.jsonl.gz")).rows()
    stanza = list({row[side]: get_side(row, side) for row in rows for side in SIDES}.values())
    on_words = parser.annotate([{"words": each["words"]} for each in gold])

    def from_text(sentences: list[Sentence]) -> list[Sentence]:
        return parser.annotate([parser.request({"text": each["text"]}) for each in sentences])

    parses = {
        "EWT gold, given its words": (gold, on_words),
        "EWT gold, from raw text": (gold, from_text(gold)),
        "EWT gold, tree derived from the gold arcs": (gold, list(map(with_derived_tree, gold))),
        "Stanza on SICK, from raw text": (stanza, from_text(stanza)),
    }
    table = []
    for name, (reference, own) in parses.items():
        scores = parser_agreement(zip(reference, own, strict=True))
        table.append([name, f"{len(own):,}", *(percent(scores[each]) for each in MEASURES)])
    print(Table("spaCy", ["Against", "Sentences", "UAS", "LAS", "Bracket F1"], table).markdown())

    frames = [each["frames"] for each in gold]
    roles = {
        f"rules, on {name} parses": span_f1(frames, RuleLabeller().label(sentences))["f1"]
        for name, sentences in (("gold", gold), ("spaCy's", on_words))
    }
    if flags.srl:
        model, tokenizer = TrainedLabeller(flags.srl).load()
        roles |= score_tagger(model, tokenizer, gold)
    print(
        Table(
            "Roles", ["Labeller", "Span F1"], [[k, percent(v)] for k, v in roles.items()]
        ).markdown()
    )


if __name__ == "__main__":
    main()
