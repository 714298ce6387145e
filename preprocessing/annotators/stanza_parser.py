"""Stanza, the default parser."""

import hashlib
import json
import os
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from huggingface_hub import is_offline_mode

from syntaxbert.preprocessing.annotators.base import fingerprint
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

    def _resources(self) -> Path:
        """Return resources.json, which lists the models. Loading downloads it."""
        common = require("stanza.resources.common", "stanza")
        return Path(self.folder or common.DEFAULT_MODEL_DIR, "resources.json")

    def _packages(self) -> dict[str, str]:
        """Map processors to packages. Few English ones have a constituency model of their own."""
        name, path = "default" if self.folder else self.model or "default", self._resources()
        packages = dict.fromkeys(("tokenize", *PROCESSORS.split(",")), name)
        if name != "default" and path.exists():
            english = json.loads(path.read_bytes())["en"]
            if name not in (*english.get("packages", ()), *english["depparse"]):
                raise InputError(
                    f'Stanza has no English package "{name}". Give --parser_model one of '
                    f"{', '.join(english.get('packages', english['depparse']))}."
                )
            own = english.get("packages", {}).get(name, {})
            packages = {k: name if k in own or name in english[k] else "default" for k in packages}
        return packages

    def _name(self, digest: str) -> str:
        try:
            version = metadata.version("stanza")
        except metadata.PackageNotFoundError:
            version = require("stanza").__version__
        return f"stanza {version} {'folder' if self.folder else self.model or 'default'} {digest}"

    def identify(self) -> str:
        """Name the release, and the checksums of the models that are used and of no others."""
        if self.folder:
            return self._name(fingerprint(self.folder))
        if not self._resources().exists():
            _ = self.loaded
        common = require("stanza.resources.common", "stanza")
        resources = json.loads(self._resources().read_bytes())
        models = common.maintain_processor_list(resources, "en", None, self._packages())
        used = common.flatten_processor_list(common.add_dependencies(resources, "en", models))
        sums = sorted((k, resources["en"][k].get(name, {}).get("md5", name)) for k, name in used)
        return self._name(hashlib.sha256(repr(sums).encode()).hexdigest()[:12])

    def load(self) -> Any:
        """Build the pipeline, on a GPU if there is one, downloading only what is not on disk."""
        stanza, download = require("stanza"), not (self.folder or is_offline_mode())
        try:
            if download and not self._resources().exists():
                require("stanza.resources.common", "stanza").download_resources_json()
            pipeline = stanza.Pipeline(
                "en",
                dir=str(self._resources().parent),
                processors=self._packages(),
                package=None,
                tokenize_no_ssplit=True,
                download_method=stanza.DownloadMethod.REUSE_RESOURCES if download else None,
                logging_level="ERROR",
            )
        except InputError:
            raise
        except Exception as error:
            mode = " in offline mode" if is_offline_mode() else ""
            raise InputError(
                f"Stanza's English models could not be loaded{mode} ({first_line(error)}). "
                "Download them with: python -c \"import stanza; stanza.download('en')\", give a "
                "folder with --parser_model, or pass --parser spacy."
            ) from None
        if "constituency" not in pipeline.processors:
            raise InputError(
                f"Stanza's {self.model or 'default'} has no constituency model. Give "
                "--parser_model a package or folder that has one."
            )
        return pipeline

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
