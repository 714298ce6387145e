"""How a model is run. A command gets these as flags, so nothing here imports torch."""

from dataclasses import dataclass, field, fields
from typing import Any

from syntaxbert.core.errors import InputError

BACKENDS = ("torch", "onnx")
DTYPES = ("float32", "bfloat16", "float16")


def check_batch_size(batch_size: int | None) -> None:
    """Refuse a cap on rows that no batch could meet."""
    if batch_size is not None and batch_size < 1:
        raise InputError(f"The batch size is {batch_size}. It must be 1 or more.")


@dataclass(kw_only=True)
class ServingOptions:
    """How the model is run."""

    device: str | None = field(
        default=None,
        metadata={"help": "Such as cpu, cuda:0 or 0. By default, a GPU if there is one."},
    )
    dtype: str | None = field(
        default=None, metadata={"help": f"The type of the weights: {', '.join(DTYPES)}."}
    )
    backend: str | None = field(
        default=None, metadata={"help": "torch or onnx. By default torch, or onnx for an export."}
    )
    int8: bool = field(default=False, metadata={"help": "Run on onnx, with 8-bit weights."})
    batch_size: int | None = field(
        default=None, metadata={"help": "The most rows in a batch. Batches are sized by tokens."}
    )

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


def take_serving(settings: dict[str, Any]) -> ServingOptions:
    """Take the serving settings out of a call's keywords."""
    names = [each.name for each in fields(ServingOptions) if each.name in settings]
    return ServingOptions(**{name: settings.pop(name) for name in names})
