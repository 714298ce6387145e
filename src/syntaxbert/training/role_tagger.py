"""`syntaxbert train-srl`: train our own role labeller on a treebank."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch
from transformers import (
    AutoModel,
    AutoTokenizer,
    PreTrainedTokenizerBase,
    TrainingArguments,
    set_seed,
)

from syntaxbert.core.errors import InputError
from syntaxbert.core.flags import flag
from syntaxbert.core.writing import scratch, write_json
from syntaxbert.evaluation.outcomes import differences
from syntaxbert.inference.loading import loading
from syntaxbert.modeling_syntaxbert.checkpoints import weights_digest
from syntaxbert.preprocessing.annotators.tagger_model import (
    IGNORE,
    RoleTagger,
    RoleTaggerConfig,
    encode_sentences,
)
from syntaxbert.preprocessing.bio import tags_to_spans
from syntaxbert.preprocessing.readers.frames import read_treebank
from syntaxbert.preprocessing.rows import Sentence
from syntaxbert.preprocessing.wordpieces import WordTokenizer
from syntaxbert.training.earlier_runs import open_run
from syntaxbert.training.hub import HubPusher
from syntaxbert.training.identity import START, digest, trainer_settings
from syntaxbert.training.launch import check_batch
from syntaxbert.training.output_folder import OutputFolder
from syntaxbert.training.results import RESULTS_FILE
from syntaxbert.training.resuming import refuse_changes
from syntaxbert.training.saving import SavingTrainer
from syntaxbert.training.step_checkpoints import saved_identity

Frames = Sequence[Sequence[dict[str, Any]]]  # Each sentence's frames.


def span_f1(gold: Frames, predicted: Frames) -> dict[str, float]:
    """Score arguments: one is right if its predicate, role and both ends are. V is not counted."""

    def arguments(sentences: Frames) -> set[tuple[Any, ...]]:
        return {
            (number, frame["predicate"], *span)
            for number, frames in enumerate(sentences)
            for frame in frames
            for span in tags_to_spans(frame["tags"])
            if span[0] not in ("V", "C-V")
        }

    expected, found = arguments(gold), arguments(predicted)
    right = len(expected & found)
    return {
        "precision": right / max(len(found), 1),
        "recall": right / max(len(expected), 1),
        "f1": 2 * right / max(len(found) + len(expected), 1),
    }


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
    head_learning_rate: float = flag("Rate of the new layers.", 2e-3)
    overwrite_output_dir: bool = flag("Replace an earlier run.", False)
    drop_overlap: bool = flag("false also trains on the validation file's sentences.", True)


def collate(
    sentences: list[Sentence], *, tokenizer: WordTokenizer, config: RoleTaggerConfig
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
    model: RoleTagger, tokenizer: WordTokenizer, sentences: list[Sentence]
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


def _without_overlap(train: list[Sentence], validation: list[Sentence]) -> list[Sentence]:
    def text(sentence: Sentence) -> str:
        return " ".join(sentence["words"]).casefold()

    held_out = set(map(text, validation))
    kept = [sentence for sentence in train if text(sentence) not in held_out]
    if not kept:
        raise InputError(
            "Every training sentence is also in the validation file, so nothing is left to train "
            "on. Give other sentences to score, or pass --drop_overlap false to fit these."
        )
    if dropped := len(train) - len(kept):
        logger.info(f"{dropped:,} training sentences are in the validation file, and were dropped.")
    return kept


def _new_tagger(
    options: TaggerArguments, training: TrainingArguments, train: list[Sentence]
) -> tuple[RoleTagger, PreTrainedTokenizerBase]:
    """Put a tagger for the treebank's tags on the encoder, and record what run it belongs to."""
    set_seed(training.seed)
    with loading(options.model_name_or_path):
        tokenizer = AutoTokenizer.from_pretrained(options.model_name_or_path)
        encoder = AutoModel.from_pretrained(options.model_name_or_path, dtype=torch.float32)
    frames = (frame for sentence in train for frame in sentence["frames"])
    tags = {"O"}.union(*(frame["tags"] for frame in frames))
    config = RoleTaggerConfig(encoder_config=encoder.config, tags=sorted(tags))
    config.run_identity = trainer_settings(training) | {
        "head_learning_rate": options.head_learning_rate,
        "drop_overlap": options.drop_overlap,
        START: weights_digest(encoder.state_dict()),
        "training data (train_file)": digest((each["words"], each["frames"]) for each in train),
    }
    model, weights = RoleTagger(config), encoder.state_dict()
    model.encoder.load_state_dict({name: weights[name] for name in model.encoder.state_dict()})
    return model, tokenizer


def _trainer(
    options: TaggerArguments,
    training: TrainingArguments,
    model: RoleTagger,
    tokenizer: PreTrainedTokenizerBase,
    train: list[Sentence],
) -> SavingTrainer:
    words = WordTokenizer(tokenizer)
    for sentence in train:  # Length grouping reads this key.
        sentence["input_ids"] = words.assemble(words.split(sentence["words"]))["input_ids"]
    training.remove_unused_columns = False
    training.ddp_find_unused_parameters = True  # A batch may hold no predicate.
    return SavingTrainer(
        model=model,
        args=training,
        train_dataset=train,
        data_collator=partial(collate, tokenizer=words, config=model.config),
        processing_class=tokenizer,
        head_learning_rate=options.head_learning_rate,
    )


def train_tagger(options: TaggerArguments, training: TrainingArguments) -> dict[str, float]:
    """Train, save to `training.output_dir`, and return the validation scores."""
    folder = OutputFolder(training, options.model_name_or_path, last=RESULTS_FILE)
    with folder.locked(), scratch() as workspace:
        folder.choose_start(options.overwrite_output_dir)
        train = read_treebank(options.train_file)
        validation = read_treebank(options.validation_file)
        if folder.resumed and "drop_overlap" not in saved_identity(folder.resumed):
            options.drop_overlap = False  # As the earlier release that began the run had it.
        if options.drop_overlap:
            train = _without_overlap(train, validation)
        check_batch(training, len(train))
        model, tokenizer = _new_tagger(options, training, train)
        if folder.resumed:
            before = open_run(folder.resumed).identity
            refuse_changes(folder.resumed, differences(before, model.config.run_identity))
        folder.claim([RESULTS_FILE], tokenizer)
        hub = HubPusher(training, workspace)
        trainer = _trainer(options, training, model, tokenizer, train)
        trainer.accelerator.wait_for_everyone()  # Every process has checked the folder.
        metrics = trainer.train_in(folder, hub)
        with trainer.finishing(folder) as into:
            metrics |= score_tagger(model, WordTokenizer(tokenizer), validation)
            if folder.is_writer:
                write_json(into / RESULTS_FILE, metrics)
        hub.push_run(folder.path)
    return metrics
