"""A base whose classes are not in Transformers. Its checkpoint carries their code."""

import hashlib
import inspect
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import transformers
from transformers import PreTrainedConfig, PreTrainedModel
from transformers.dynamic_module_utils import (
    get_class_from_dynamic_module,
    get_relative_import_files,
)

from .stock_weights import HUB_OPTIONS

# `config.base_code`: the two classes as "module.Class", and a digest of their source.
Reference = Mapping[str, str]


class BaseCode(NamedTuple):
    """A base's classes, and the text of the files that define them, by name."""

    config_class: type[PreTrainedConfig]
    model_class: type[PreTrainedModel]
    sources: dict[str, bytes]


# The code that this process runs already, by its digest.
_TRUSTED: dict[str, BaseCode] = {}


def _is_carried(kind: type) -> bool:
    """Whether a class is remote code, or comes from a file of the user's that is no package's."""
    module = kind.__module__
    is_lone_file = "." not in module and module != "__main__"
    return is_lone_file or module.startswith("transformers_modules.")


def _code_of(config_class: type[PreTrainedConfig], model_class: type[PreTrainedModel]) -> BaseCode:
    files = [inspect.getfile(kind) for kind in (config_class, model_class) if _is_carried(kind)]
    files += [needed for file in files for needed in get_relative_import_files(file)]
    sources = {Path(file).name: Path(file).read_bytes() for file in sorted(files)}
    return BaseCode(config_class, model_class, sources)


def _class_name(kind: type) -> str:
    module = kind.__module__.rpartition(".")[2] if _is_carried(kind) else "transformers"
    return f"{module}.{kind.__name__}"


def reference_to(stock: PreTrainedModel) -> Reference | None:
    """Return the `base_code` of a loaded classifier, or None if it has no code of its own."""
    if not _is_carried(type(stock)):
        return None
    code = _code_of(type(stock.config), type(stock))
    digest = hashlib.sha256(repr(code.sources).encode()).hexdigest()[:16]
    _TRUSTED[digest] = code
    return {
        "config": _class_name(code.config_class),
        "model": _class_name(code.model_class),
        "digest": digest,
    }


def register_base_code(name: str | Path | None, options: Mapping[str, Any]) -> None:
    """Import the base's code that a checkpoint carries, if `options` say to trust it."""
    if name is None or not options.get("trust_remote_code"):
        return
    hub = {key: options[key] for key in HUB_OPTIONS if options.get(key) is not None}
    reference = PreTrainedConfig.get_config_dict(name, **hub)[0].get("base_code")
    if not reference:
        return

    def imported(class_name: str) -> Any:
        if class_name.startswith("transformers."):
            return getattr(transformers, class_name.removeprefix("transformers."))
        return get_class_from_dynamic_module(class_name, name, **hub)

    classes = imported(reference["config"]), imported(reference["model"])
    _TRUSTED[reference["digest"]] = _code_of(*classes)


def trusted_code(reference: Reference) -> BaseCode:
    """Return the code that a config refers to, or say how to allow it."""
    if reference["digest"] not in _TRUSTED:
        raise ValueError(
            "Its base has code of its own. To run that, pass --trust_remote_code, or "
            "trust_remote_code=True in Python."
        )
    return _TRUSTED[reference["digest"]]


def save_base_code(reference: Reference, folder: Path) -> None:
    """Write the code beside our own."""
    for name, source in trusted_code(reference).sources.items():
        if (folder / name).exists() and (folder / name).read_bytes() != source:
            raise ValueError(f"The base's code has a file {name}, as ours does. Rename it.")
        (folder / name).write_bytes(source)
