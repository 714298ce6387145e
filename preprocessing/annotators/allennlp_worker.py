"""The script that runs inside AllenNLP's environment. It imports nothing of ours.

It names its libraries in strings, since Transformers demands every library that a checkpoint's code
names in an import statement.
"""

import json
import os
import sys
from importlib import import_module
from typing import Any

SCRIPT = __file__
FRAMES_PER_BATCH = 32
CUDA_11_BUILD = (
    "torch==1.12.1+cu113 torchvision==0.13.1+cu113 "
    "--extra-index-url https://download.pytorch.org/whl/cu113"
)


def check_kernels(cuda: Any, device: int) -> None:
    """Stop if this torch was not compiled for the GPU, as PyPI's 1.12 was not for an A100."""
    major, minor = cuda.get_device_capability(device)
    usable = {f"sm_{major}{earlier}" for earlier in range(minor + 1)}
    if usable.isdisjoint(cuda.get_arch_list()):
        sys.exit(
            f"its torch has no kernels for this GPU, sm_{major}{minor}. For sm_80 to sm_89 run: "
            f"{sys.executable} -m pip install {CUDA_11_BUILD}. Or use the labeller allennlp, which "
            "runs in current torch"
        )


def load(path: str) -> Any:
    """Load an archive, with the downloads that importing AllenNLP would start switched off."""
    cuda = import_module("torch").cuda
    number = int(os.environ.get("SYNTAXBERT_GPU", 0))
    device = number if cuda.is_available() else -1
    if device >= 0:
        check_kernels(cuda, device)
    vars(import_module("nltk"))["download"] = lambda *args, **kwargs: True
    import_module("allennlp_models.structured_prediction")
    archive = import_module("allennlp.models.archival").load_archive(path, cuda_device=device)
    archive.model.eval()
    return archive


def predict(archive: Any, sentences: list[Any]) -> list[list[dict[str, Any]]]:
    """Return AllenNLP's whole output for each predicate of each (words, predicates)."""
    token = import_module("allennlp.data.tokenizers").Token
    reader, places, instances = archive.validation_dataset_reader, [], []
    for number, (words, predicates) in enumerate(sentences):
        for predicate in predicates:
            marks = [int(word == predicate) for word in range(len(words))]
            instances.append(reader.text_to_instance([token(word) for word in words], marks))
            places.append((number, predicate))
    outputs = []
    for start in range(0, len(instances), FRAMES_PER_BATCH):
        outputs += archive.model.forward_on_instances(instances[start : start + FRAMES_PER_BATCH])
    frames: list[list[dict[str, Any]]] = [[] for _ in sentences]
    for (number, predicate), output in zip(places, outputs, strict=True):
        frames[number].append({**output, "predicate": predicate})
    return frames


def main() -> None:
    """Answer requests until standard input closes."""
    answers, sys.stdout = sys.stdout, sys.stderr
    archive = load(sys.argv[1])
    for line in sys.stdin:
        frames = [
            [{"predicate": frame["predicate"], "tags": frame["tags"]} for frame in sentence]
            for sentence in predict(archive, json.loads(line))
        ]
        print(json.dumps(frames), file=answers, flush=True)


if __name__ == "__main__":
    main()
