"""Only named files leave the machine, and with no local path in them. Every push comes here."""

import json
import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

from huggingface_hub import CommitInfo, ModelCard
from huggingface_hub.errors import HfHubHTTPError
from transformers.utils import logging
from transformers.utils.hub import hf_api

from syntaxbert.core.escaping import python_text
from syntaxbert.core.ownership import (
    CARD,
    MODEL_FILES,
    TOKENIZER_FILES,
    WEIGHT_FILES,
    matching,
    our_files,
)
from syntaxbert.core.writing import scratch

logger = logging.get_logger("transformers.syntaxbert")

# What a push may send, of the files that we wrote ourselves.
PUBLIC_FILES = (
    *MODEL_FILES,
    *WEIGHT_FILES,
    *TOKENIZER_FILES,
    *("adapter_config.json", "adapter_model.safetensors"),
    *("*.py", CARD, "all_results.json"),
)
_SETTINGS_FILES = ("*config.json", "trainer_state.json")
_ANNOTATORS = ("parser_model", "srl")
# The settings that may name a local file.
_PLACES = ("*name_or_path", "*_file", "best_model_checkpoint", "deepspeed", *_ANNOTATORS)
_HUB_ID = re.compile(r"[\w-][\w.-]*(/[\w-][\w.-]*)?")
_LABELLER = re.compile(r"[\w-]{2,}:")  # As in allennlp:PATH. A drive has one letter.
_SECRETS_IN_URL = re.compile(r"(?<=//)[^/]*@|\?.*")
_MODEL_IN_CARD = re.compile(r'(?<=pipeline\("syntax-nli", model=).*(?=, trust_remote_code=True\))')


def public_name(place: str) -> str:
    """Keep a name, a Hub id or a URL, and shorten a local path to its last part."""
    labeller = _LABELLER.match(place)
    kind = labeller[0] if labeller else ""
    path = place.removeprefix(kind)
    is_url = path.startswith("//")
    if is_url:
        return _SECRETS_IN_URL.sub("", place)
    if _HUB_ID.fullmatch(path) and not Path(path).exists():
        return place
    return kind + Path(path).name


def _without_paths(settings: dict[str, Any]) -> dict[str, Any]:
    """Shorten the paths in one JSON object."""
    for key in matching(settings, _PLACES):
        place = settings[key]
        if isinstance(place, str) and public_name(place) != place:
            settings[key] = public_name(place)
            if key in _ANNOTATORS:
                logger.warning_once(
                    f"{place} stays on this machine. To read raw text, whoever loads the pushed "
                    f"model needs a copy of it, given as {key}."
                )
    return settings


def card_for(card: str, repo_id: str) -> str:
    """Have a card's example load the repository, and not the folder that it was written for."""
    return _MODEL_IN_CARD.sub(lambda _: python_text(repo_id), card)


def copy_public_files(folder: Path, target: Path, also: Iterable[str] = ()) -> None:
    """Copy what a push sends of a folder to `target`. `also` names more of our files."""
    target.mkdir(parents=True, exist_ok=True)
    names = matching(our_files(folder), PUBLIC_FILES).union(also)
    for name in names:
        if matching([name], _SETTINGS_FILES):
            settings = json.loads((folder / name).read_bytes(), object_hook=_without_paths)
            (target / name).write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")
        else:
            shutil.copyfile(folder / name, target / name)


def upload(public: Path, repo_id: str, **options: Any) -> CommitInfo:
    """Send what `copy_public_files` made, in one commit. `options` are `upload_folder`'s."""
    revision = options.get("revision")
    if revision and not revision.startswith("refs/pr"):
        # Someone who may only open a pull request cannot make a branch.
        with suppress(HfHubHTTPError) if options.get("create_pr") else nullcontext():
            token = options.get("token")
            hf_api().create_branch(repo_id, branch=revision, token=token, exist_ok=True)
    return hf_api().upload_folder(repo_id=repo_id, folder_path=public, **options)


def _with_tags(card: str, tags: Sequence[str]) -> str:
    tagged = ModelCard(card)
    tagged.data["tags"] = list(dict.fromkeys([*(tagged.data.get("tags") or []), *tags]))
    return str(tagged)


def push(
    save: Callable[[Path], object],
    repo_id: str,
    *,
    card: Callable[[str], str | None] = lambda _: None,
    tags: Sequence[str] | None = None,
    private: bool | None = None,
    token: bool | str | None = None,
    **commit_options: Any,
) -> CommitInfo:
    """Be the `push_to_hub` of anything that `save` writes to a folder.

    Args:
        card: returns the card for a repository's full id. With None, the repository keeps its own.
        tags: added to that card.
    """
    repo_id = hf_api().create_repo(repo_id, private=private, token=token, exist_ok=True).repo_id
    with scratch() as folder:
        save(folder / "saved")
        copy_public_files(folder / "saved", folder / "public")
        if text := card(repo_id):
            text = _with_tags(text, tags) if tags else text
            (folder / "public" / CARD).write_text(text, encoding="utf-8", newline="\n")
        return upload(folder / "public", repo_id, token=token, **commit_options)


class PublicPush:
    """Gives a class that has `save_pretrained` a `push_to_hub` by this module's rule."""

    def push_to_hub(self, repo_id: str, **options: Any) -> CommitInfo:
        """Upload what `save_pretrained` writes, in one commit. The repository keeps its card."""
        options.pop("max_shard_size", None)  # It has no weights.
        return push(self.save_pretrained, repo_id, **options)  # type: ignore[attr-defined]
