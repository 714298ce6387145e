"""spaCy, the fast parser. Its English arcs are converted to UD, and give the tree."""

from collections.abc import Sequence
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

from syntaxbert.core.errors import InputError, refusing, require
from syntaxbert.preprocessing.annotators.base import fingerprint, segments
from syntaxbert.preprocessing.annotators.derived_tree import derive_tree
from syntaxbert.preprocessing.annotators.parser import Parser, Piece, join
from syntaxbert.preprocessing.annotators.to_universal import to_universal
from syntaxbert.preprocessing.rows import ENGLISH, Sentence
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
    """`model` is an installed pipeline, or its folder."""

    batch_size = 1000
    names_first_conversion = True

    @cached_property
    def name(self) -> str:
        """The pipeline. Another language's default is one that is installed for it."""
        if self.model or self.language == ENGLISH:
            return self.model or DEFAULT_MODEL
        installed = metadata.entry_points(group="spacy_models").names
        own = [each for each in installed if each.startswith(f"{self.language}_")]
        return min(own, default=f"{self.language}_core_news_sm")

    def identify(self) -> str:
        """Name the pipeline's version."""
        name = self.name
        if Path(name).is_dir():
            return f"spacy folder {fingerprint(Path(name))}"
        try:
            version = metadata.version(name)
        except metadata.PackageNotFoundError:
            version = self.loaded.meta["version"]
        return f"spacy {name} {version}"

    def load(self) -> Any:
        """Load the tagger and the parser alone."""
        name = self.name
        spacy = require("spacy", f"spacy && python -m spacy download {name}")
        fix = f"Install it with: python -m spacy download {name}"
        with refusing(f"spaCy could not load {name}", fix, OSError, ValueError):
            pipeline = spacy.load(name, exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])
        if pipeline.lang != self.language:
            raise InputError(
                f'{name} parses the language "{pipeline.lang}", and this is "{self.language}". '
                "Give another --parser_model, or for a new model another --language."
            )
        labels = pipeline.pipe_labels
        if self.language != ENGLISH:
            if "nsubj" not in labels.get("parser", ()):
                raise InputError(f"{name} gives no Universal Dependencies. Pass --parser stanza.")
        elif {"tagger", "parser"} <= labels.keys():
            check_penn_tags(labels["tagger"], name)
        else:
            raise InputError(f"{name} lacks a tagger or a parser. Use one like {DEFAULT_MODEL}.")
        return pipeline

    def request(self, sentence: Sentence) -> Sentence:
        """Add the tags and arcs that a side has, if its tree is to be derived."""
        given = () if "tree" in sentence or self.language != ENGLISH else _TREE_COLUMNS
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
            xpos = [tag if tag not in ("_SP", "") else "XX" for tag in tags]
            steps = enumerate(table[:, 3].astype("int64").tolist())
            governors = [word + step if step else -1 for word, step in steps]
            sentence: Sentence = {"words": words, "xpos": xpos}
            if self.language == ENGLISH:
                heads, deprels = to_universal(words, xpos, governors, labels)
                sentence["tree"] = derive_tree(words, xpos, heads, deprels)
            else:
                heads, deprels = [each + 1 for each in governors], labels
            results.append([sentence | {"heads": heads, "deprels": deprels}])
        return results
