"""Run an AllenNLP `srl_bert` archive in current torch, without AllenNLP."""

import hashlib
import io
import json
import tarfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from huggingface_hub import is_offline_mode

from syntaxbert.core.errors import InputError, refusing
from syntaxbert.core.limits import check_expansion
from syntaxbert.preprocessing.annotators.base import RoleLabeller, fingerprint
from syntaxbert.preprocessing.bio import viterbi
from syntaxbert.preprocessing.cache import default_cache_dir
from syntaxbert.preprocessing.rows import Sentence

PUBLIC_URL = (
    "https://storage.googleapis.com/allennlp-public-models/"
    "structured-prediction-srl-bert.2020.12.15.tar.gz"
)
MEMBERS = ("config.json", "vocabulary/labels.txt", "weights.th")
_FIX = "Give --srl an AllenNLP srl_bert model.tar.gz, or use --srl rules."
_DAMAGE = (tarfile.TarError, EOFError, OSError, zlib.error)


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

    with refusing(f"{source} could not be downloaded", _FIX, OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        torch.hub.download_url_to_file(source, str(path))
    try:
        read_archive(path)
    except InputError as error:
        path.unlink()  # So that the next run downloads it again.
        raise InputError(f"{source}: {error}") from None
    return path


def read_archive(path: Path) -> Archive:
    """Read the three members that we need."""
    found = {}
    problem = f"{path} is damaged or is no archive"
    with refusing(problem, _FIX, *_DAMAGE), tarfile.open(path) as archive:
        for member in archive:
            check_expansion(path, path.stat().st_size, member.offset_data + member.size)
            name = str(PurePosixPath(member.name))
            if name in MEMBERS and member.isfile() and (stream := archive.extractfile(member)):
                found[name] = stream.read()
    if absent := [name for name in MEMBERS if name not in found]:
        raise InputError(f"{path} has no {' or '.join(absent)}. {_FIX}")
    with refusing(f"{path} has a damaged config", _FIX, ValueError, KeyError, TypeError):
        settings = json.loads(found["config.json"])["model"]
        kind, bert_name = settings["type"], settings.get("bert_model")
        tags = found["vocabulary/labels.txt"].decode().split()
    if kind != "srl_bert" or not isinstance(bert_name, str):
        raise InputError(f'{path} holds a "{kind}" model that names no BERT to label with. {_FIX}')
    return Archive(bert_name, tags, found["weights.th"])


FRAMES_PER_BATCH = 32
RENAMED_ON_THE_HUB = ("bert-base-uncased", "bert-base-cased", "bert-large-uncased")


class SrlBert:
    """The archive's network, with AllenNLP's own way of splitting words."""

    def __init__(self, source: str | None, device: str = "cpu") -> None:
        import torch
        from tokenizers.models import WordPiece
        from transformers import AutoTokenizer, BertConfig, BertModel

        path = locate(source)
        name, self.tags, data = read_archive(path)
        self.lower_case = "uncased" in name
        name = f"google-bert/{name}" if name in RENAMED_ON_THE_HUB else name
        problem = f'{path} takes its vocabulary from "{name}", which could not be loaded'
        with refusing(problem, "Make that model available.", OSError, ValueError):
            tokenizer = AutoTokenizer.from_pretrained(name)
            config = BertConfig.from_pretrained(name)
        # Bare WordPiece: AllenNLP neither splits punctuation nor strips accents.
        self.wordpiece = WordPiece(tokenizer.get_vocab(), unk_token=tokenizer.unk_token)
        self.first, self.last = tokenizer.cls_token_id, tokenizer.sep_token_id
        self.unknown, self.room = tokenizer.unk_token_id, config.max_position_embeddings - 2
        self.network: Any = torch.nn.ModuleDict(
            {
                "bert_model": BertModel(config, add_pooling_layer=False),
                "tag_projection_layer": torch.nn.Linear(config.hidden_size, len(self.tags)),
            }
        )
        try:
            weights = torch.load(io.BytesIO(data), map_location="cpu", weights_only=True)
            self.network.load_state_dict({key: weights[key] for key in self.network.state_dict()})
        except Exception as error:
            raise InputError(
                f"{path} has damaged or foreign weights ({type(error).__name__}). Only plain "
                "tensors of an srl_bert model are loaded. Download the archive again."
            ) from None
        self.device = device
        self.network.eval().to(self.device)

    def split(self, words: Sequence[str]) -> list[list[int]]:
        """Return each word's pieces. Words lose their last pieces if the whole would not fit."""
        pieces = [
            [piece.id for part in word.split() for piece in self.wordpiece.tokenize(part)]
            or [self.unknown]
            for word in (map(str.lower, words) if self.lower_case else words)
        ]
        if sum(map(len, pieces)) > self.room:
            return [word[: max(1, self.room // len(words))] for word in pieces]
        return pieces

    def logits(self, frames: Sequence[tuple[list[list[int]], int]]) -> Any:
        """Return `[frames, pieces, tags]` for each (pieces, predicate), special tokens included."""
        import torch
        from torch.nn.utils.rnn import pad_sequence

        from syntaxbert.modeling_syntaxbert.packing import run_encoder

        ids, marks = [], []
        for pieces, predicate in frames:
            ids.append([self.first, *(piece for word in pieces for piece in word), self.last])
            marks.append([0, *(n == predicate for n, word in enumerate(pieces) for _ in word), 0])
        padded = (
            pad_sequence([torch.tensor(row) for row in rows], True).to(self.device)
            for rows in (ids, [[1] * len(row) for row in ids], marks)
        )
        with torch.inference_mode():
            states = run_encoder(self.network["bert_model"], *padded, pack=True)
            return self.network["tag_projection_layer"](states)


class NativeAllenNlpLabeller(RoleLabeller):
    """`model` is an archive's path or URL. By default it is the public archive."""

    needs = ("words", "xpos")

    def identify(self) -> str:
        """Name the archive by its contents."""
        return f"allennlp {fingerprint(locate(self.model))}"

    def load(self) -> SrlBert:
        """Read the archive."""
        return SrlBert(self.model, self.torch_device())

    def label(self, sentences: Sequence[Sentence]) -> list[list[dict[str, Any]]]:
        """Decode as AllenNLP does: over all pieces, summing probabilities."""
        model = self.loaded
        pieces = [model.split(sentence["words"]) for sentence in sentences]
        sizes = [2 + sum(map(len, each)) for each in pieces]
        jobs = [(n, word) for n, each in enumerate(sentences) for word in predicates_of(each)]
        jobs.sort(key=lambda job: sizes[job[0]])
        frames: list[list[dict[str, Any]]] = [[] for _ in sentences]
        for start in range(0, len(jobs), FRAMES_PER_BATCH):
            batch = jobs[start : start + FRAMES_PER_BATCH]
            scores = model.logits([(pieces[number], word) for number, word in batch]).softmax(-1)
            paths = viterbi(scores.cpu().numpy(), [sizes[n] for n, _ in batch], model.tags)
            for (number, predicate), path in zip(batch, paths, strict=True):
                tags, position = [], 1
                for word in pieces[number]:
                    tags.append(model.tags[path[position]])
                    position += len(word)
                frames[number].append({"predicate": predicate, "tags": tags})
        return frames
