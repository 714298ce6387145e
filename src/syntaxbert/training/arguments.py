"""The flags of `run_nli.py`."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, make_dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal, TypeVar

import torch
from transformers import TrainingArguments
from transformers.utils import is_torch_tf32_available

from syntaxbert.architectures import ARCHITECTURES
from syntaxbert.augmentation.transforms import choose_transforms
from syntaxbert.core.errors import InputError
from syntaxbert.core.flags import flag, switch
from syntaxbert.evaluation.task_metrics import METRICS
from syntaxbert.modeling_syntaxbert import SyntaxBertConfig
from syntaxbert.plugins import HELP, load_plugins, take_plugins
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.training.launch import check_attention, fall_back_to_cpu, settle_device
from syntaxbert.training.recipe_names import shipped_recipes
from syntaxbert.training.recipes import RecipeParser, leading_recipe, read_recipe

Flags = TypeVar("Flags")

# Where the thesis's recipe differs from the defaults of TrainingArguments.
TRAINING_DEFAULTS = {
    "learning_rate": 3e-5,
    "warmup_steps": 0.1,
    "per_device_train_batch_size": 32,
    "per_device_eval_batch_size": 64,
    "ddp_find_unused_parameters": False,
    "save_total_limit": 2,
}
# The layers that compare words have more to learn than the papers' readouts.
COMPARE_WORDS_DEFAULTS = {"head_learning_rate": 3e-3, "head_schedule": "encoder"}
GLUE, _OF_GLUE = "nyu-mll/glue", ("dataset_name", "dataset_config_name", "id_column", "eval_sets")


@dataclass(kw_only=True)
class ModelSettings:
    """Fields of `SyntaxBertConfig`. One left unset keeps its default, or the checkpoint's value."""

    architecture: str | None = flag(f"{', '.join(ARCHITECTURES)} or a plugin's. By default dc.")
    num_graph_layers: int | None = flag("Depth of the graph stack (1). 0 is the no-graph control.")
    dependency_labels: str | None = flag("fine (the default), mid, coarse or none.")
    graph_order: str | None = flag("For dc: con_first, or dep_first as under --compare_words.")
    carry: float | None = flag("For dc: 0 as in the thesis, or 1 as under --compare_words.")
    num_frames: int | None = flag("Role frames kept for each sentence (3).")
    role_size: int | None = flag("Width of role embeddings (10).")
    word_pooling: str | None = flag("mean (the default), or conv as in SemBERT.")
    reading_loss: float | None = flag("For align: weight of the encoder's own loss (1).")
    dropout: float | None = flag(
        "Dropout in the new layers. By default the encoder's, or 0 under --compare_words."
    )
    max_words: int | None = flag("Words kept for each side. By default, all that fit the encoder.")
    keep_classifier: bool | None = switch(
        "Start at the logits of a fine-tuned --model_name_or_path. By default, if it has the "
        "task's labels."
    )
    compare_words: bool | None = switch(
        "For the papers' five: align words before the structure layers, and compare them after."
    )
    freeze_encoder: bool | None = switch(
        "Train only the new layers. On an NLI classifier, the papers' five correct its logits."
    )
    encoder_layers: list[str] | None = flag(
        "For the papers' five: the layers that they read, from 1, or first, middle and last."
    )
    graph_size: int | None = flag("For the papers' five: their width. By default the encoder's.")
    max_length: int | None = flag("Wordpieces kept for each pair.", aliases=["--max_seq_length"])
    structure_control: str | None = flag("Train and test on random, chain or unlabelled structure.")
    pack_rows: bool | None = flag("false runs the encoder on padded rows.")
    attn_implementation: str | None = flag("sdpa, eager or flash_attention_2.")

    def given(self) -> dict[str, Any]:
        """Return the settings that were set."""
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(kw_only=True)
class DataArguments:
    """Which rows to train on and to score."""

    dataset_name: list[str] | None = flag("Names or Hub ids to train on. Several are mixed.")
    dataset_config_name: str | None = flag("The subset of a Hub data set.")
    train_file: list[str] | None = flag(
        "Files to train on, mixed with any --dataset_name. Any set as X@500 is a sample of it."
    )
    validation_file: str | None = flag("Scored as eval_accuracy, and used to select a checkpoint.")
    test_file: str | None = flag("The rows that --do_predict labels.")
    eval_sets: list[str] | None = flag("NAME or NAME=PATH, each scored as eval_NAME_accuracy.")
    max_train_samples: int | None = flag("Train on a fixed sample, with the labels' shares.")
    augment: list[str] | None = flag("Transforms whose pairs join the training data, all or none.")
    max_augmented_samples: int | None = flag(
        "At most this many new pairs, shared by the transforms."
    )
    augment_seed: int | None = flag("Draw the same new pairs for every --seed.")
    max_eval_samples: int | None = flag("Score such a sample of each evaluation set.")
    max_predict_samples: int | None = flag("Predict such a sample of the test set.")
    pad_to_max_length: bool = flag("Give every row one fixed shape.", False)
    drop_overlap: bool = flag("false lets a model be scored on pairs that it trains on.", True)
    few_shot: int | None = flag("Train on this many rows per group, and score none of the pool.")
    few_shot_column: str = flag("The column that groups --few_shot rows.", "subcase")
    few_shot_pool: int = flag("Rows per group that all seeds draw --few_shot rows from.", 50)
    structure_noise: float = flag("Make this share of the training rows' structure wrong.", 0.0)
    eval_structure_control: str | None = flag("A control for evaluation only, or none.")
    eval_shuffle_words: bool = flag("Shuffle each side's words in evaluation.", False)
    two_way_rule: Literal["sum", "argmax"] = flag("How two-way sets are scored.", "sum")
    metric_name: str | None = flag(
        "For a task other than NLI, the one to compare by: accuracy (the default), macro_f1, "
        "matthews_correlation, or f1 for the classes 0 and 1 and for GLUE's; in regression, "
        "pearson (the default) or spearmanr."
    )


@dataclass(kw_only=True)
class RunArguments:
    """Where a run starts, and how its new layers learn."""

    model_name_or_path: str = flag(
        "An encoder, or a checkpoint to continue from. {architecture} and {seed} are filled in.",
        "google-bert/bert-base-uncased",
    )
    task_name: str | None = flag("A GLUE task. Its recipe in glue/ lies under the one given.")
    model_revision: str | None = flag("The branch, tag or commit of a model on the Hub.")
    token: str | None = flag("For private models and sets on the Hub. It is never saved.")
    tokenizer_name: str | None = flag("Where the tokenizer is, if not with the model.")
    config_name: str | None = flag("Where a new model's encoder has its config, likewise.")
    use_fast_tokenizer: bool = flag("As in Transformers 5, it changes nothing.", True)
    overwrite_cache: bool = flag("Make the cached features again.", False)
    early_stopping_patience: int | None = flag(
        "Stop after this many evaluations with no better score, and keep the best model."
    )
    head_learning_rate: float | None = flag(
        "Learning rate of everything outside the encoder. Under --compare_words, 3e-3.", 5e-4
    )
    head_schedule: Literal["step", "encoder"] = flag(
        "Step decay, or as the encoder. Under --compare_words, encoder.", "step"
    )
    head_milestones: list[float] | None = flag("Epochs after which the rate steps down (1).")
    head_decay: float = flag("The factor of each step.", 0.1)
    overwrite_output_dir: bool = flag("Replace the run that --output_dir holds.", False)
    ignore_mismatched_sizes: bool = flag(
        "Give a checkpoint a new classifier, for other labels.", False
    )
    license: str = flag("For the model card: a Hub licence id, such as apache-2.0.", "other")
    plugins: list[str] | None = flag(HELP)
    max_cache_gb: float = flag("The most gigabytes of a frozen base's states to cache.", 50.0)
    skip_label_check: bool = flag("Do not try a frozen base's labels on a few plain pairs.", False)
    trust_remote_code: bool = flag("Run the plugin that the starting checkpoint carries.", False)

    @property
    def hub(self) -> dict[str, Any]:
        """The options for fetching the starting model."""
        return {"revision": self.model_revision} if self.model_revision else {}


@dataclass
class Arguments:
    """Everything that a run is told."""

    run: RunArguments
    model: ModelSettings
    data: DataArguments
    reading: ReadOptions
    annotation: AnnotationOptions
    training: TrainingArguments


_OTHER_KINDS = (RunArguments, DataArguments, ReadOptions, AnnotationOptions, TrainingArguments)


def _own_settings() -> dict[str, Any]:
    """Return the settings that architectures bring, with their defaults."""
    common = {each.name for each in fields(SyntaxBertConfig)}
    return {
        name: default
        for architecture in ARCHITECTURES.values()
        for name, default in architecture.correcting().settings.items()
        if name not in common
    }


def _model_settings() -> type[ModelSettings]:
    """Return `ModelSettings`, with a flag for each architecture's own settings."""
    taken = {each.name for kind in (ModelSettings, *_OTHER_KINDS) for each in fields(kind)}
    added = []
    for name, default in _own_settings().items():
        if name in ("compare_words", "encoder_layers", "graph_size"):  # They are declared above.
            continue
        owners = (key for key, each in ARCHITECTURES.items() if name in each.correcting().settings)
        owner = ", ".join(owners)
        if name in taken:
            raise InputError(
                f'"{owner}" has a setting "{name}", which is a flag already. Rename it.'
            )
        if type(default) in (bool, int, float, str):
            text = f"For {owner} ({default}).".replace("%", "%%")
            declare = switch if isinstance(default, bool) else flag
            added.append((name, type(default) | None, declare(text)))
    return make_dataclass("ModelSettings", added, bases=(ModelSettings,), kw_only=True)


def settings_for(architecture: str, given: dict[str, Any]) -> dict[str, Any]:
    """Leave out the settings of other architectures, so that one recipe serves a comparison."""
    definition = ARCHITECTURES.get(architecture)
    if definition and given.get("freeze_encoder"):
        definition = definition.correcting()
    own = definition.settings if definition else {}
    return {key: value for key, value in given.items() if key in own or key not in _own_settings()}


def build(kind: type[Flags], values: dict[str, Any]) -> Flags:
    """Fill one dataclass from parsed flags."""
    names = [each.name for each in fields(kind) if each.init]  # type: ignore[arg-type]
    try:
        return kind(**{name: values[name] for name in names})
    except ValueError as error:
        raise InputError(str(error)) from None


def build_training(values: dict[str, Any]) -> TrainingArguments:
    """Fill the Trainer's arguments from parsed flags, for the device that is there."""
    if not (values["use_cpu"] or torch.accelerator.is_available()):
        fall_back_to_cpu()
        values["use_cpu"] = True
    if values["use_cpu"]:
        values["dataloader_pin_memory"] = False
    elif values["tf32"] is None and is_torch_tf32_available():
        values["tf32"] = True
    training = build(TrainingArguments, values)
    settle_device(training)
    return training


def _task_recipe(values: dict[str, Any]) -> dict[str, Any]:
    """Return the settings of --task_name. Data that the user names takes the place of GLUE's."""
    if not values["task_name"]:
        return {}
    folder = shipped_recipes()["glue/base"].parent
    tasks = sorted(path.stem for path in folder.glob("*.yaml") if path.stem != "base")
    if (name := values["task_name"].lower()) not in tasks:
        raise InputError(f'--task_name "{name}" is not one of {", ".join(tasks)}.')
    recipe = read_recipe(folder / f"{name}.yaml") | {"dataset_name": [GLUE]}
    is_own = values["train_file"] or values["dataset_name"] not in (None, [GLUE])
    return {key: value for key, value in recipe.items() if not (is_own and key in _OF_GLUE)}


def _stop_early(values: dict[str, Any]) -> None:
    """Turn on what early stopping needs: evaluations, saves, and its count after a resume."""
    if values["eval_strategy"] == "no":
        values["eval_strategy"] = "epoch"
    values["save_strategy"] = values["eval_strategy"]
    values["load_best_model_at_end"] = values["restore_callback_states_from_checkpoint"] = True


def parse_flags(argv: Sequence[str]) -> dict[str, Any]:
    """Read `[RECIPE] [flags]` into one dictionary."""
    argv = take_plugins(argv)
    if recipe := leading_recipe(argv):
        plugins = read_recipe(recipe).get("plugins") or []
        load_plugins(map(str, plugins if isinstance(plugins, list) else [plugins]))
    parser = RecipeParser(
        [_model_settings(), *_OTHER_KINDS],
        usage="%(prog)s [RECIPE] [flags]",
        description="Train and evaluate an NLI model. Flags override the recipe, which is a YAML "
        f"or JSON file, or one of {', '.join(shipped_recipes())}.",
    )
    parser.add_argument("--no_pad_to_max_length", dest="pad_to_max_length", action="store_false")
    values = vars(parser.parse(argv, TRAINING_DEFAULTS))
    task = _task_recipe(values)
    defaults = TRAINING_DEFAULTS | task
    values = vars(parser.parse(argv, defaults)) if task else values
    if settings_for(values["architecture"] or "dc", values).get("compare_words"):
        values = vars(parser.parse(argv, defaults | COMPARE_WORDS_DEFAULTS))
    if values["token"]:  # Every call to the Hub finds it there, and nothing that is saved has it.
        os.environ["HF_TOKEN"], values["token"] = values["token"], None
    for name in ("model_name_or_path", "output_dir"):
        if values[name]:
            values[name] = str(values[name]).replace("{seed}", str(values["seed"]))
            values[name] = values[name].replace("{architecture}", values["architecture"] or "dc")
    return values


def _check_start(values: dict[str, Any]) -> None:
    """Name the shipped recipe that writes a starting checkpoint which is not there yet."""
    start = values["model_name_or_path"]
    is_missing = start.startswith("runs/") and not Path(start).exists()
    for name, path in shipped_recipes().items() if is_missing else ():
        pattern = re.sub(r"\{\w+\}", "*", read_recipe(path).get("output_dir", ""))
        if fnmatchcase(start, pattern):
            raise InputError(
                f"{start} does not exist. Run the recipe {name} first, with the architecture and "
                "the seed in that path, or give another --model_name_or_path."
            )


def check_ranges(values: dict[str, Any]) -> None:
    """Refuse a count or a share that no run could have."""
    caps = (f"max_{use}_samples" for use in ("train", "augmented", "eval", "predict"))
    for name in (*caps, "few_shot", "early_stopping_patience"):
        if values[name] is not None and values[name] < 1:
            raise InputError(f"--{name} is {values[name]}. It must be 1 or more.")
    if not 0 <= values["structure_noise"] <= 1:
        raise InputError(f"--structure_noise is {values['structure_noise']}. Give 0 to 1.")
    if (values["few_shot"] or 0) > values["few_shot_pool"]:
        raise InputError(
            f"--few_shot is {values['few_shot']}, and the pool has {values['few_shot_pool']} rows "
            "in each group. Raise --few_shot_pool."
        )


def parse_arguments(argv: Sequence[str]) -> Arguments:
    """Parse and check a run's flags. With no --do_ flag, it does what its data allows."""
    values = parse_flags(argv)
    _check_start(values)
    if not (values["do_train"] or values["do_eval"] or values["do_predict"]):
        values["do_train"] = bool(values["train_file"] or values["dataset_name"])
        values["do_eval"] = None  # If there is a validation set.
        values["do_predict"] = bool(values["test_file"])
    if values["early_stopping_patience"]:
        _stop_early(values)
    if values["load_best_model_at_end"] and not values["metric_for_best_model"]:
        values["metric_for_best_model"] = values["metric_name"] or "accuracy"
    best = str(values["metric_for_best_model"] or "loss").removeprefix("eval_")
    if best not in (*METRICS, "loss"):
        raise InputError(
            f"--metric_for_best_model is {best}. Use accuracy or loss, or the task's own metric: "
            "checkpoints are selected on the validation set alone."
        )
    check_ranges(values)
    is_off = values["augment"] in (None, [], ["none"])
    values["augment"] = None if is_off else choose_transforms(values["augment"])
    values |= {"remove_unused_columns": False, "label_names": ["labels"]}
    values["license"] = "-".join(values["license"].lower().split())
    training = build_training(values)
    check_attention(values["attn_implementation"], training)
    return Arguments(
        run=build(RunArguments, values),
        model=build(_model_settings(), values),
        data=build(DataArguments, values),
        reading=build(ReadOptions, values),
        annotation=build(AnnotationOptions, values).with_default_cache(),
        training=training,
    )
