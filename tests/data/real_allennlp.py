"""Run in AllenNLP's environment: train a small archive, and record its logits on EWT."""

import gzip
import json
import runpy
import sys
from pathlib import Path

import nltk
import numpy as np

nltk.download = lambda *args, **kwargs: True
from allennlp.commands.train import train_model  # noqa: E402
from allennlp.common import Params  # noqa: E402
from allennlp.data.tokenizers import Token  # noqa: E402
from allennlp_models.structured_prediction.dataset_readers.srl import SrlReader  # noqa: E402

data, work = map(Path, sys.argv[1:])
worker = runpy.run_path(
    str(Path(__file__).parents[2] / "preprocessing/annotators/allennlp_worker.py")
)


def read(name, count):
    with gzip.open(data / f"treebank/ewt_{name}.jsonl.gz") as stream:
        return [json.loads(line) for line in stream][:count]


def instances(reader, _path):
    for sentence in [each for each in read("train", 3000) if len(each["words"]) < 16][:300]:
        for frame in sentence["frames"]:
            marks = [int(n == frame["predicate"]) for n in range(len(sentence["words"]))]
            yield reader.text_to_instance(list(map(Token, sentence["words"])), marks, frame["tags"])


SrlReader._read = instances  # Its own reader wants OntoNotes' files.
bert = str(work / "bert-uncased")
settings = {
    "dataset_reader": {"type": "srl", "bert_model_name": bert},
    "train_data_path": "ewt",
    "model": {"type": "srl_bert", "bert_model": bert, "ignore_span_metric": True},
    "data_loader": {"batch_size": 16, "shuffle": True},
    "trainer": {"optimizer": {"type": "adam", "lr": 4e-4}, "num_epochs": 2, "cuda_device": -1},
}
train_model(Params(settings), work / "run")
(work / "run/model.tar.gz").rename(work / "model.tar.gz")
sentences = [
    [each["words"], [n for n, tag in enumerate(each["xpos"]) if tag.startswith(("VB", "MD"))]]
    for each in read("dev", 300)
]
outputs = worker["predict"](worker["load"](str(work / "model.tar.gz")), sentences)
logits = {f"{n}-{f['predicate']}": f["logits"] for n, frames in enumerate(outputs) for f in frames}
np.savez(work / "logits.npz", **logits)
