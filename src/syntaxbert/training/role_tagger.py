"""`syntaxbert train-srl`: train our own role labeller on a treebank."""

import logging
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer, TrainingArguments, set_seed

from syntaxbert.evaluation.identity import differences
from syntaxbert.evaluation.span_f1 import span_f1
from syntaxbert.inference.loading import loading
from syntaxbert.preprocessing.annotators.tagger_model import (
    IGNORE,
    RoleTagger,
    RoleTaggerConfig,
    encode_sentences,
)
from syntaxbert.preprocessing.readers.treebank import read_treebank
from syntaxbert.preprocessing.wordpieces import WordTokenizer
from syntaxbert.preprocessing.writing import write_json
from syntaxbert.training.finite import FiniteTrainer
from syntaxbert.training.identity import (
    START,
    digest,
    refuse_changes,
    trainer_settings,
    weights_digest,
)
from syntaxbert.training.output_folder import (
    RESULTS_FILE,
    ReplaceCheckpoints,
    check_no_input_is_replaced,
    check_output_folder,
    own_folder,
    staged,
)

logger = logging.getLogger("syntaxbert")

DEFAULTS = {
    "learning_rate": 2e-4,
    "num_train_epochs": 4,
    "per_device_train_batch_size": 32,
    "warmup_steps": 0.06,
    "train_sampling_strategy": "group_by_length",
    "save_strategy": "epoch",
    "save_total_limit": 1,
    "logging_steps": 100,
}


@dataclass
class TaggerArguments:
    """What `train-srl` takes beside `TrainingArguments`."""

    train_file: str = field(metadata={"help": "JSON Lines with `words` and `frames`."})
    validation_file: str = field(metadata={"help": "Scored after training."})
    model_name_or_path: str = field(metadata={"help": "The pretrained encoder."})
    head_learning_rate: float = field(default=2e-3, metadata={"help": "Rate of the new layers."})
    overwrite_output_dir: bool = field(default=False, metadata={"help": "Replace an earlier run."})


def collate(
    sentences: list[dict[str, Any]], *, tokenizer: WordTokenizer, config: RoleTaggerConfig
) -> dict[str, torch.Tensor]:
    """Pad sentences, and put each frame's tags in the row of its predicate."""
    batch = encode_sentences(tokenizer, [sentence["words"] for sentence in sentences], config)
    tag_ids = {tag: number for number, tag in enumerate(config.tags or ())}
    count, width = batch["first_pieces"].shape
    labels = torch.full((count, width, width), IGNORE)
    for number, sentence in enumerate(sentences):
        for frame in sentence["frames"]:
            ids = torch.tensor([tag_ids[tag] for tag in frame["tags"]])
            labels[number, frame["predicate"], : len(ids)] = ids
    return {**batch, "labels": labels}


def score_tagger(
    model: RoleTagger, tokenizer: WordTokenizer, sentences: list[dict[str, Any]]
) -> dict[str, float]:
    """Measure span F1 with the gold predicates, and with those that the model finds."""
    model.eval()
    sentences = sorted(sentences, key=lambda sentence: len(sentence["words"]))
    given, found = [], []
    for start in range(0, len(sentences), 32):
        part = sentences[start : start + 32]
        batch = encode_sentences(tokenizer, [sentence["words"] for sentence in part], model.config)
        predicates = [[frame["predicate"] for frame in sentence["frames"]] for sentence in part]
        given += model.label(batch, predicates)
        found += model.label(batch)
    gold = [sentence["frames"] for sentence in sentences]
    return {
        "eval_f1_gold_predicates": span_f1(gold, given)["f1"],
        "eval_f1_predicted_predicates": span_f1(gold, found)["f1"],
    }


def train_tagger(options: TaggerArguments, training: TrainingArguments) -> dict[str, float]:
    """Train, save to `training.output_dir`, and return the validation scores."""
    with own_folder(training):
        return _train(options, training)


def _train(options: TaggerArguments, training: TrainingArguments) -> dict[str, float]:
    folder = Path(str(training.output_dir))
    checkpoint = check_output_folder(training, options.overwrite_output_dir)
    train, validation = read_treebank(options.train_file), read_treebank(options.validation_file)
    check_no_input_is_replaced(folder)
    set_seed(training.seed)
    with loading(options.model_name_or_path):
        tokenizer = AutoTokenizer.from_pretrained(options.model_name_or_path)
        encoder = AutoModel.from_pretrained(options.model_name_or_path, dtype=torch.float32)
    tags = {"O"} | {tag for each in train for frame in each["frames"] for tag in frame["tags"]}
    config = RoleTaggerConfig(encoder_config=encoder.config, tags=sorted(tags))
    config.run_identity = trainer_settings(training) | {
        "head_learning_rate": options.head_learning_rate,
        START: weights_digest(encoder),
        "training data (train_file)": digest((each["words"], each["frames"]) for each in train),
    }
    if checkpoint:
        with loading(checkpoint):
            before = RoleTaggerConfig.get_config_dict(checkpoint)[0].get("run_identity")
        if not before:
            logger.warning(f"{checkpoint} is from an earlier release, and cannot be checked.")
        refuse_changes(checkpoint, differences(before or {}, config.run_identity))
    model = RoleTagger(config)
    weights = encoder.state_dict()
    model.encoder.load_state_dict({name: weights[name] for name in model.encoder.state_dict()})
    words = WordTokenizer(tokenizer)
    for sentence in train:  # Length grouping reads this key.
        sentence["input_ids"] = words.assemble(words.split(sentence["words"]))["input_ids"]
    training.remove_unused_columns = False
    training.ddp_find_unused_parameters = True  # A batch may hold no predicate.
    trainer = FiniteTrainer(
        model=model,
        args=training,
        train_dataset=train,
        data_collator=partial(collate, tokenizer=words, config=config),
        processing_class=tokenizer,
        head_learning_rate=options.head_learning_rate,
    )
    is_writer, old = trainer.is_world_process_zero(), ReplaceCheckpoints(folder)
    if replaces := is_writer and not checkpoint:
        trainer.add_callback(old)
    metrics = trainer.train_to_the_end(checkpoint)
    with staged(folder, is_writer, last=RESULTS_FILE) as into:
        trainer.save_model(str(into), _internal_call=True)
        metrics |= score_tagger(model, words, validation)
        if is_writer:
            write_json(into / RESULTS_FILE, metrics)
    if replaces:
        old.remove()
    if training.push_to_hub:
        trainer.push_to_hub()
    return metrics
