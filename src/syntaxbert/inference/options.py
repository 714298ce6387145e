"""How a model is run. A command gets these as flags, so nothing here imports torch."""

from dataclasses import dataclass, fields
from typing import Any

from syntaxbert.core.errors import InputError
from syntaxbert.core.flags import flag

BACKENDS = ("torch", "onnx")
DTYPES = ("float32", "bfloat16", "float16")


def check_batch_size(batch_size: int | None) -> None:
    """Refuse a cap on rows that no batch could meet."""
    if batch_size is not None and batch_size < 1:
        raise InputError(f"The batch size is {batch_size}. It must be 1 or more.")


@dataclass(kw_only=True)
class LoadingOptions:
    """How the model is loaded."""

    base_labels: str | list[str] | None = flag(
        "What a stock model's outputs mean, in order, joined by commas."
    )
    trust_remote_code: bool = flag("Run the code that the model carries.", False)
    revision: str | None = flag("The model's branch, tag or commit on the Hub.")
    skip_label_check: bool = flag("Do not try a stock model's labels on a few plain pairs.", False)


@dataclass(kw_only=True)
class ServingOptions:
    """How the model is run."""

    device: str | None = flag("Such as cpu, cuda:0 or 0. By default, a GPU if there is one.")
    dtype: str | None = flag(f"The type of the weights: {', '.join(DTYPES)}.")
    backend: str | None = flag("torch or onnx. By default torch, or onnx for an export.")
    int8: bool = flag("Run on onnx, with 8-bit weights.", False)
    batch_size: int | None = flag("The most rows in a batch. Batches are sized by tokens.")

    def __post_init__(self) -> None:
        if self.dtype is not None:
            self.dtype = None if self.dtype == "auto" else str(self.dtype).removeprefix("torch.")
        if self.dtype not in (None, *DTYPES):
            raise InputError(
                f'--dtype is "{self.dtype}". Choose one of {", ".join(DTYPES)}, or pass --int8.'
            )
        if self.backend not in (None, *BACKENDS):
            raise InputError(f'--backend is "{self.backend}". Choose {" or ".join(BACKENDS)}.')
        if self.int8 and self.backend == "torch":
            raise InputError("--int8 runs on ONNX Runtime. Drop --backend torch.")
        if self.int8:
            self.backend = "onnx"
        if self.backend == "onnx" and self.dtype not in (None, "float32"):
            raise InputError(
                f"ONNX Runtime runs in float32, or with --int8, and not in {self.dtype}."
            )
        check_batch_size(self.batch_size)


MODEL_OPTIONS = (LoadingOptions, ServingOptions)


def model_settings(flags: object, *kinds: Any) -> dict[str, Any]:
    """Return the flags of these kinds that were given, as keywords. By default, of both above."""
    names = (each.name for kind in kinds or MODEL_OPTIONS for each in fields(kind))
    given = {name: getattr(flags, name, None) for name in names}
    return {name: each for name, each in given.items() if each is not None and each is not False}


def take_serving(settings: dict[str, Any]) -> ServingOptions:
    """Take the serving settings out of a call's keywords."""
    names = [each.name for each in fields(ServingOptions) if each.name in settings]
    return ServingOptions(**{name: settings.pop(name) for name in names})
