"""Find and read an AllenNLP `srl_bert` archive. Nothing in it is run, or unpacked to disk."""

import hashlib
import json
import tarfile
import zlib
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from huggingface_hub import is_offline_mode

from syntaxbert.core.errors import InputError, first_line
from syntaxbert.core.limits import check_expansion
from syntaxbert.preprocessing.cache import default_cache_dir
from syntaxbert.preprocessing.rows import Sentence

PUBLIC_URL = (
    "https://storage.googleapis.com/allennlp-public-models/"
    "structured-prediction-srl-bert.2020.12.15.tar.gz"
)
MEMBERS = ("config.json", "vocabulary/labels.txt", "weights.th")
_FIX = "Give --srl an AllenNLP srl_bert model.tar.gz, or use --srl rules."


class Archive(NamedTuple):
    """The parts of an archive that prediction needs."""

    bert_name: str
    tags: list[str]
    weights: bytes


def predicates_of(sentence: Sentence) -> list[int]:
    """Return the verbs and auxiliaries, which are AllenNLP's predicates."""
    return [word for word, tag in enumerate(sentence["xpos"]) if tag.startswith(("VB", "MD"))]


def locate(source: str | None) -> Path:
    """Return the archive's path. A URL is downloaded once, into the cache."""
    source = source or PUBLIC_URL
    if not source.startswith(("http://", "https://")):
        if not Path(source).is_file():
            raise InputError(f"{source} does not exist. {_FIX}")
        return Path(source)
    path = default_cache_dir() / f"{hashlib.sha256(source.encode()).hexdigest()[:16]}.tar.gz"
    if path.exists():
        return path
    if is_offline_mode():
        raise InputError(f"{source} is not in the cache, and offline mode is on. {_FIX}")
    import torch

    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        torch.hub.download_url_to_file(source, str(path))
    except OSError as error:
        raise InputError(
            f"{source} could not be downloaded ({first_line(error)}). {_FIX}"
        ) from None
    try:
        read_archive(path)
    except InputError as error:
        path.unlink()  # So that the next run downloads it again.
        raise InputError(f"{source}: {error}") from None
    return path


def read_archive(path: Path) -> Archive:
    """Read the three members that we need."""
    found = {}
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                check_expansion(path, path.stat().st_size, member.offset_data + member.size)
                name = str(PurePosixPath(member.name))
                if name in MEMBERS and member.isfile() and (stream := archive.extractfile(member)):
                    found[name] = stream.read()
    except (tarfile.TarError, EOFError, OSError, zlib.error) as error:
        raise InputError(
            f"{path} is damaged or is no archive ({first_line(error)}). {_FIX}"
        ) from None
    if absent := [name for name in MEMBERS if name not in found]:
        raise InputError(f"{path} has no {' or '.join(absent)}. {_FIX}")
    try:
        settings = json.loads(found["config.json"])["model"]
        kind, bert_name = settings["type"], settings.get("bert_model")
        tags = found["vocabulary/labels.txt"].decode().split()
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} has a damaged config ({first_line(error)}). {_FIX}") from None
    if kind != "srl_bert" or not isinstance(bert_name, str):
        raise InputError(f'{path} holds a "{kind}" model that names no BERT to label with. {_FIX}')
    return Archive(bert_name, tags, found["weights.th"])
