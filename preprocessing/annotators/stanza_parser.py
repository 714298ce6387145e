"""Stanza, the default parser."""

import os
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from syntaxbert.preprocessing.annotators.base import fingerprint, is_offline
from syntaxbert.preprocessing.annotators.parser import Parser, Piece
from syntaxbert.preprocessing.errors import InputError, first_line, require
from syntaxbert.preprocessing.rows import Sentence
from syntaxbert.preprocessing.trees import escape

PROCESSORS = "pos,lemma,depparse,constituency"


def write_tree(root: Any, words: Sequence[str]) -> str:
    """Print Stanza's tree below its ROOT, taking the leaves from `words` by position."""
    leaves, parts = iter(words), []
    waiting = list(reversed(root.children))
    while waiting:
        node = waiting.pop()
        if node is None:
            parts.append(")")
        elif node.is_leaf():
            parts.append(" " + (escape(next(leaves)).strip() or "_"))
        else:
            parts.append(f" ({escape(node.label)}")
            waiting += [None, *reversed(node.children)]
    return "".join(parts).lstrip()


def read_sentence(sentence: Any) -> Sentence:
    """Take the columns from `words`, since a token may hold several."""
    words = [word.text for word in sentence.words]
    return {
        "words": words,
        "xpos": [word.xpos or "XX" for word in sentence.words],
        "heads": [word.head for word in sentence.words],
        "deprels": [word.deprel for word in sentence.words],
        "tree": write_tree(sentence.constituency, words),
    }


class StanzaParser(Parser):
    """`model` is a folder that holds resources.json, or the name of an English Stanza package."""

    batch_size = 1000

    @property
    def folder(self) -> Path | None:
        """The user's own model folder, if they gave one."""
        if self.model and (Path(self.model).is_dir() or os.sep in self.model):
            if not Path(self.model, "resources.json").is_file():
                raise InputError(
                    f"{self.model} has no resources.json. Give --parser_model a folder of Stanza "
                    "models, or the name of a Stanza package."
                )
            return Path(self.model)
        return None

    def identify(self) -> str:
        """Name the release and the models. resources.json lists each model's checksum."""
        if self.folder:
            name, files = "folder", self.folder
        else:
            common = require("stanza.resources.common", "stanza")
            name, files = self.model or "default", Path(common.DEFAULT_MODEL_DIR, "resources.json")
            if not files.exists():
                _ = self.loaded
        try:
            version = metadata.version("stanza")
        except metadata.PackageNotFoundError:
            version = require("stanza").__version__
        return f"stanza {version} {name} {fingerprint(files)}"

    def load(self) -> Any:
        """Build the pipeline, on a GPU if there is one, downloading only what is not on disk."""
        stanza = require("stanza")
        where = {"dir": str(self.folder)} if self.folder else {"package": self.model or "default"}
        download = not (self.folder or is_offline())
        try:
            return stanza.Pipeline(
                "en",
                processors="tokenize," + PROCESSORS,
                tokenize_no_ssplit=True,
                download_method=stanza.DownloadMethod.REUSE_RESOURCES if download else None,
                logging_level="ERROR",
                **where,
            )
        except Exception as error:
            mode = " in offline mode" if is_offline() else ""
            raise InputError(
                f"Stanza's English models could not be loaded{mode} ({first_line(error)}). "
                "Download them with: python -c \"import stanza; stanza.download('en')\", give a "
                "folder with --parser_model, or pass --parser spacy."
            ) from None

    def parse(self, pieces: Sequence[Piece]) -> list[list[Sentence]]:
        """Parse texts in bulk, and given words without the tokeniser."""
        texts = [piece for piece in pieces if isinstance(piece, str)]
        given = [
            [{"id": number, "text": word} for number, word in enumerate(piece, 1)]
            for piece in pieces
            if not isinstance(piece, str)
        ]
        documents = iter(self.loaded.bulk_process(texts) if texts else ())
        document = require("stanza").Document(given)
        sentences = iter(self.loaded(document, processors=PROCESSORS).sentences if given else ())
        return [
            [read_sentence(sentence) for sentence in next(documents).sentences]
            if isinstance(piece, str)
            else [read_sentence(next(sentences))]
            for piece in pieces
        ]
