"""Stanza, the default parser."""

from collections.abc import Sequence
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

from huggingface_hub import is_offline_mode

from syntaxbert.core.errors import InputError, refusing, require
from syntaxbert.preprocessing.annotators.base import fingerprint
from syntaxbert.preprocessing.annotators.parser import Parser, Piece
from syntaxbert.preprocessing.annotators.stanza_models import StanzaModels
from syntaxbert.preprocessing.provenance import resources_of
from syntaxbert.preprocessing.rows import ENGLISH, Sentence
from syntaxbert.preprocessing.trees import check_penn_tags, escape

_PLAIN_SENTENCE = "The small dogs were not seen by a man."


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
    tree = sentence.constituency
    return {
        "words": words,
        "xpos": [word.xpos or "XX" for word in sentence.words],
        "heads": [word.head for word in sentence.words],
        "deprels": [word.deprel for word in sentence.words],
        **({"tree": write_tree(tree, words)} if tree else {}),
    }


class StanzaParser(Parser):
    """`model` is a folder that holds resources.json, or the name of a Stanza package."""

    batch_size = 1000

    @cached_property
    def models(self) -> StanzaModels:
        """The models that `model` names."""
        return StanzaModels(self.model, self.language)

    def identify(self) -> str:
        """Name the release, and the checksums of the models that are used and of no others."""
        models = self.models
        if not models.can_be_named():
            _ = self.loaded
        try:
            version = metadata.version("stanza")
        except metadata.PackageNotFoundError:
            version = require("stanza").__version__
        name = "folder" if models.folder or models.stored else models.choice
        if name != "folder" and models.version != resources_of(version):
            name += f"@{models.version}"
        return f"stanza {version} {name} {models.digest}"

    def answers_to(self, signature: str) -> bool:
        """Stored runs may name a folder by the digest of everything in it."""
        if signature == self.signature or not self.models.folder:
            return signature == self.signature
        whole_folder = fingerprint(self.models.folder)
        return signature == self.signature.replace(self.models.digest, whole_folder)

    def stored_model(self) -> str | None:
        """Give a folder as the names of its packages."""
        is_folder = self.model and Path(self.model, "resources.json").is_file()
        return self.models.stored_name() if is_folder else self.model

    def load(self) -> Any:
        """Build the pipeline, downloading only what is not on disk."""
        stanza, models = require("stanza"), self.models
        download = not (models.folder or is_offline_mode())
        mode = " in offline mode" if is_offline_mode() else ""
        fix = (
            f"Download them with: python -c \"import stanza; stanza.download('{self.language}')\", "
            "give a folder with --parser_model, or pass --parser spacy."
        )
        with refusing(f"Stanza's models for {self.language} could not be loaded{mode}", fix):
            if download and not models.resources_file.exists():
                require("stanza.resources.common", "stanza").download_resources_json(
                    str(models.resources_file.parent), resources_version=models.version
                )
            pipeline = stanza.Pipeline(
                self.language,
                dir=str(models.resources_file.parent),
                processors=models.packages(),
                package=None,
                resources_version=models.version,
                device=self.device,
                tokenize_no_ssplit=True,
                download_method=stanza.DownloadMethod.REUSE_RESOURCES if download else None,
                logging_level="ERROR",
            )
        if self.language != ENGLISH:
            return pipeline
        if "constituency" not in pipeline.processors:
            raise InputError(
                f"Stanza's {models.choice} has no constituency model. Give "
                "--parser_model a package or folder that has one."
            )
        tags = [word.xpos or "_" for word in pipeline(_PLAIN_SENTENCE).iter_words()]
        check_penn_tags(tags, f"Stanza's {models.choice}")
        return pipeline

    def _parse_words(self, given: list[list[dict[str, object]]]) -> list[Any]:
        document = require("stanza").Document(given)
        later = [each for each in self.loaded.processors if each not in ("tokenize", "mwt")]
        return self.loaded(document, processors=later).sentences

    def parse(self, pieces: Sequence[Piece]) -> list[list[Sentence]]:
        """Parse texts in bulk, and given words without the tokeniser."""
        texts = [piece for piece in pieces if isinstance(piece, str)]
        given: list[list[dict[str, object]]] = [
            [{"id": number, "text": word} for number, word in enumerate(piece, 1)]
            for piece in pieces
            if not isinstance(piece, str)
        ]
        documents = iter(self.loaded.bulk_process(texts) if texts else ())
        sentences = iter(self._parse_words(given) if given else ())
        return [
            [read_sentence(sentence) for sentence in next(documents).sentences]
            if isinstance(piece, str)
            else [read_sentence(next(sentences))]
            for piece in pieces
        ]
