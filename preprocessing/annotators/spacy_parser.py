"""spaCy, the fast parser. Its arcs are converted to UD, and its tree is derived from them."""

from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from syntaxbert.core.errors import InputError, first_line, require
from syntaxbert.preprocessing.annotators.base import fingerprint, segments
from syntaxbert.preprocessing.annotators.derived_tree import derive_tree
from syntaxbert.preprocessing.annotators.parser import Parser, Piece, join
from syntaxbert.preprocessing.annotators.to_universal import to_universal
from syntaxbert.preprocessing.rows import Sentence
from syntaxbert.preprocessing.trees import check_penn_tags

DEFAULT_MODEL = "en_core_web_sm"
_TREE_COLUMNS = ("words", "xpos", "heads", "deprels")


def _tree_of(sentence: Sentence) -> str:
    """Derive the tree of given arcs, in the segments that the parser is given."""
    trees = []
    for part in segments(sentence["words"]):
        piece = {name: sentence[name][part] for name in _TREE_COLUMNS}
        piece["heads"] = [
            h - part.start if part.start < h <= part.stop else 0 for h in piece["heads"]
        ]
        with_one_root = join([piece | {"tree": ""}])
        trees.append(derive_tree(*(with_one_root[name] for name in _TREE_COLUMNS)))
    return f"(ROOT {' '.join(trees)})"


class SpacyParser(Parser):
    """`model` is an installed English pipeline, or its folder."""

    batch_size = 1000
    names_first_conversion = True

    def identify(self) -> str:
        """Name the pipeline's version."""
        name = self.model or DEFAULT_MODEL
        if Path(name).is_dir():
            return f"spacy folder {fingerprint(Path(name))}"
        try:
            version = metadata.version(name)
        except metadata.PackageNotFoundError:
            version = self.loaded.meta["version"]
        return f"spacy {name} {version}"

    def load(self) -> Any:
        """Load the tagger and the parser alone."""
        name = self.model or DEFAULT_MODEL
        spacy = require("spacy", f"spacy && python -m spacy download {DEFAULT_MODEL}")
        try:
            pipeline = spacy.load(name, exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])
        except (OSError, ValueError) as error:
            raise InputError(
                f"spaCy could not load {name} ({first_line(error)}). "
                f"Install it with: python -m spacy download {name}"
            ) from None
        if not {"tagger", "parser"} <= set(pipeline.pipe_names):
            raise InputError(f"{name} lacks a tagger or a parser. Use one like {DEFAULT_MODEL}.")
        check_penn_tags(pipeline.get_pipe("tagger").labels, name)
        return pipeline

    def request(self, sentence: Sentence) -> Sentence:
        """Add the tags and arcs that a side has, if its tree is to be derived."""
        given = () if "tree" in sentence else _TREE_COLUMNS
        return super().request(sentence) | {key: sentence[key] for key in given if key in sentence}

    def annotate(self, requests: Sequence[Sentence]) -> list[Sentence]:
        """Have each tree agree with the tags and arcs that were given."""
        results = super().annotate(requests)
        for request, result in zip(requests, results, strict=True):
            if len(request) > 1:
                result["tree"] = _tree_of(result | request)
        return results

    def parse(self, pieces: Sequence[Piece]) -> list[list[Sentence]]:
        """Parse, convert and derive."""
        make, vocabulary = require("spacy.tokens", "spacy").Doc, self.loaded.vocab
        inputs = (each if isinstance(each, str) else make(vocabulary, each) for each in pieces)
        results, strings = [], vocabulary.strings
        for document in self.loaded.pipe(inputs, batch_size=256):
            table = document.to_array(["ORTH", "TAG", "DEP", "HEAD"])
            words, tags, labels = ([strings[key] for key in keys] for keys in table.T[:3].tolist())
            xpos = [tag if tag != "_SP" else "XX" for tag in tags]
            steps = enumerate(table[:, 3].astype("int64").tolist())
            governors = [word + step if step else -1 for word, step in steps]
            heads, deprels = to_universal(words, xpos, governors, labels)
            sentence = {"words": words, "xpos": xpos, "heads": heads, "deprels": deprels}
            results.append([{**sentence, "tree": derive_tree(words, xpos, heads, deprels)}])
        return results
