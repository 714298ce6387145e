"""The model that a run starts from."""

import logging
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoTokenizer, PreTrainedTokenizerBase

from syntaxbert.architectures import ARCHITECTURES
from syntaxbert.core.errors import InputError, located
from syntaxbert.core.ownership import read_object
from syntaxbert.grafting.attach import graft
from syntaxbert.grafting.heads import SHIPPED_HEAD, shipped_head
from syntaxbert.inference.loading import is_checkpoint, load_stock, loading
from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.modeling_syntaxbert import SyntaxBertConfig, SyntaxBertForSequenceClassification
from syntaxbert.modeling_syntaxbert.architectures import corrects_classifier
from syntaxbert.modeling_syntaxbert.vocabularies import LABELS, dependency_clusters
from syntaxbert.preprocessing import rows
from syntaxbert.preprocessing.annotation import Annotation
from syntaxbert.preprocessing.tasks import Task, class_key
from syntaxbert.training.arguments import Arguments, RunArguments, settings_for
from syntaxbert.training.earlier_runs import open_run
from syntaxbert.training.sources import SourceFinder

logger = logging.getLogger("syntaxbert")

# A checkpoint's weights are tied to these, so continuing from one cannot change them.
FIXED_SETTINGS = (
    "architecture",
    "num_graph_layers",
    "dependency_labels",
    "graph_order",
    "num_frames",
    "role_size",
    "word_pooling",
)
_OF_A_HEAD = ("clue_width", "evidence_vocabulary", "parser", "margin")
_OF_LOADING = ("skip_label_check", "trust_remote_code")
_ALSO_FIXED = ("keep_classifier", "compare_words", "encoder_layers", "graph_size")
_ROWS_FOR_SUBTYPES = 5000  # A subtype that they lack is read as its base relation.

Start = tuple[SyntaxBertForSequenceClassification, SyntaxBertProcessor]


def _named_tokenizer(arguments: Arguments) -> PreTrainedTokenizerBase | None:
    if not (name := arguments.run.tokenizer_name):
        return None
    with loading(name):
        return AutoTokenizer.from_pretrained(name, **arguments.run.hub)


def _refuse_parts(run: RunArguments, *flags: str) -> None:
    """Refuse another tokenizer or config for a model whose weights were trained with its own."""
    for flag in flags:
        if getattr(run, flag) not in (None, run.model_name_or_path):
            raise InputError(f"{run.model_name_or_path} is taken as it is. Drop --{flag}.")


def _new_graft(arguments: Arguments, settings: dict[str, Any], earlier: Path | None) -> Start:
    """Start from the shipped head, or from zero. A run that resumes loads its own head later."""
    takes_shipped = not (earlier or settings.get("start_from_zero"))
    source = SHIPPED_HEAD if takes_shipped else earlier
    saved = read_object(Path(source, "config.json")) if source else {}
    defaults = {name: saved[name] for name in _OF_A_HEAD if name in saved}
    model, processor = load_stock(
        arguments.run.model_name_or_path,
        arguments.annotation,
        _named_tokenizer(arguments),
        skip_label_check=arguments.run.skip_label_check,
        **defaults | settings,
    )
    if takes_shipped:
        model.syntaxbert.readout = shipped_head(model)
        logger.info("The head starts from the shipped one. --start_from_zero changes that.")
    return model, processor


def _with_subtypes(arguments: Arguments, settings: dict[str, Any]) -> dict[str, Any]:
    """Give each relation of another language's training rows, such as expl:pv, its own label."""
    if settings["language"] == rows.ENGLISH or settings.get("dependency_labels", "fine") != "fine":
        return {}
    annotation = Annotation(["dependencies"], arguments.annotation.for_training_files())
    annotation.place("cpu" if arguments.training.use_cpu else None)
    records = chain.from_iterable(SourceFinder(arguments).sources.train)
    vocabulary = dependency_clusters("fine")
    for _, row in annotation(islice(records, _ROWS_FOR_SUBTYPES), name="Finding the relations"):
        for side in rows.sides_of(row):
            vocabulary |= {each.lower(): each.lower() for each in row[f"{side}_deprels"]}
    return {"dependency_vocabulary": vocabulary}


def _new_model(arguments: Arguments, given: dict[str, Any], earlier: Path | None) -> Start:
    name = arguments.run.model_name_or_path
    architecture = given.get("architecture", SyntaxBertConfig.architecture)
    settings = settings_for(architecture, given) | arguments.run.hub
    settings["meaning_version"] = arguments.annotation.meaning_version
    settings["control_seed"] = arguments.training.seed
    settings["language"] = arguments.annotation.language or rows.ENGLISH
    definition = ARCHITECTURES.get(architecture)
    if definition and "dependencies" in definition.layers and not definition.needs_english:
        settings |= _with_subtypes(arguments, settings)
    with loading(name):
        corrects = definition and corrects_classifier(definition, name, settings)
    if corrects or architecture == "graft":
        _refuse_parts(arguments.run, "config_name")
    if architecture == "graft":
        return _new_graft(arguments, settings, earlier)
    tokenizer = _named_tokenizer(arguments)
    if corrects:
        settings |= {key: getattr(arguments.run, key) for key in _OF_LOADING}
        settings["architecture"] = architecture
        return load_stock(name, arguments.annotation, tokenizer, **settings)
    with loading(arguments.run.config_name or name):
        config = AutoConfig.from_pretrained(arguments.run.config_name or name, **arguments.run.hub)
    is_other_size = config.num_labels != len(settings.get("id2label") or LABELS)
    if arguments.run.ignore_mismatched_sizes and is_other_size:
        settings.setdefault("keep_classifier", False)
    keeps = given.get("keep_classifier") or given.get("base_labels")
    if keeps and definition and not definition.backbone.is_frozen:
        settings.setdefault("id2label", dict(enumerate(LABELS)))
        settings["base_labels"] = given.get("base_labels")
    with loading(name):
        with located(name):
            kind = SyntaxBertForSequenceClassification
            model = kind.from_encoder(name, config=config, **settings)
        if tokenizer is None:
            own = model.config.encoder_config
            tokenizer = AutoTokenizer.from_pretrained(name, config=own, **arguments.run.hub)
        elif len(tokenizer) > model.config.vocab_size:
            raise ValueError("It has fewer embeddings than --tokenizer_name has tokens.")
        return model, SyntaxBertProcessor(tokenizer, model.config, arguments.annotation)


def _untrained(arguments: Arguments) -> Start:
    """Take a stock classifier as it is, or with the shipped graft head."""
    name = arguments.run.model_name_or_path
    settings = arguments.model.given()
    architecture = settings.pop("architecture", "stock")
    settings = settings_for(architecture, settings)
    options: dict[str, Any] = {
        "skip_label_check": arguments.run.skip_label_check,
        **arguments.run.hub,
    }
    tokenizer = _named_tokenizer(arguments)
    if architecture == "stock":
        return load_stock(name, arguments.annotation, tokenizer, **options, **settings)
    if architecture != "graft":
        raise InputError(
            f"{name} is a plain encoder or a stock classifier, so the layers of {architecture} "
            "would be random. Pass --do_train, or drop --architecture to score it as it is."
        )
    model = graft(name, tokenizer, base_labels=settings.pop("base_labels", None), **options)
    with loading(name):
        model.config.update(settings)
        model.config.check_settings()
    return model, SyntaxBertProcessor(model.processor.tokenizer, model.config, arguments.annotation)


def _task_changes(
    arguments: Arguments, saved: SyntaxBertConfig, task: dict[str, Any]
) -> dict[str, Any]:
    """Return what a checkpoint must change for the task of --text_columns."""
    if not task:
        return {}
    own = Task.of(saved)
    labels = task.get("id2label") or dict(enumerate(LABELS))
    is_known = set(map(class_key, labels.values())) <= set(map(class_key, own.labels))
    if task.get("problem_type", Task().kind) == own.kind and is_known:
        return {"text_columns": task["text_columns"]}
    if not arguments.run.ignore_mismatched_sizes:
        raise InputError(
            f"{saved.name_or_path} has the labels {', '.join(saved.labels)}, and the training rows "
            f"have {', '.join(list(labels.values())[:20])}. For a new classifier, pass "
            "--ignore_mismatched_sizes."
        )
    numbered = {"id2label": labels, "label2id": {label: n for n, label in labels.items()}}
    cleared = dict.fromkeys(("two_way", "merged_logits", "keep_classifier"), False)
    return {"problem_type": None, **task, **numbered, **cleared}


def _adds_layers(saved: SyntaxBertConfig, settings: dict[str, Any]) -> bool:
    """Whether the run puts new layers on one of our checkpoints, and does not continue it."""
    if not settings.get("keep_classifier"):
        return False
    is_other = settings.get("architecture", saved.architecture) != saved.architecture
    return is_other or not saved.keep_classifier


def load_model(arguments: Arguments, earlier: Path | None = None) -> Start:
    """Continue from one of our checkpoints, or put new layers on an encoder.

    Args:
        earlier: the checkpoint that the run resumes, or the folder in which it has finished.
    """
    name = arguments.run.model_name_or_path
    settings = arguments.model.given()
    defaults = open_run(earlier).defaults if earlier else {}
    hub = arguments.run.hub
    is_ours = is_checkpoint(name, **hub)
    trains = arguments.training.do_train
    task = SourceFinder(arguments).task_settings() if trains else {}
    if trains and settings.get("architecture") == "stock":
        raise InputError("A stock model is only scored. To fine-tune it, pass --architecture bert.")
    if not (is_ours or trains):
        _refuse_parts(arguments.run, "config_name")
        return _untrained(arguments)
    with loading(name):
        saved = SyntaxBertConfig.from_pretrained(name, **hub) if is_ours else None
    if saved:
        _refuse_parts(arguments.run, "config_name", "tokenizer_name")
    if saved and saved.exported and trains and saved.definition.backbone.gives_states:
        raise InputError(f"{name} is an export. Train the model that it came from.")
    if not saved or (trains and _adds_layers(saved, settings)):
        return _new_model(arguments, defaults | settings | task, earlier)
    changes = _task_changes(arguments, saved, task)
    settings = {"freeze_encoder": saved.freeze_encoder} | defaults | settings
    settings = settings_for(saved.architecture, settings)
    fixed = {key: settings.pop(key) for key in (*FIXED_SETTINGS, *_ALSO_FIXED) if key in settings}
    with loading(name):
        model = SyntaxBertForSequenceClassification.from_pretrained(
            name,
            trust_remote_code=arguments.run.trust_remote_code,
            dtype="float32" if trains else "auto",
            ignore_mismatched_sizes="id2label" in changes,
            **settings,
            **changes,
            **hub,
        )
        model.origin = model.seen = None  # The Trainer saves the processor and the rows itself.
        if "id2label" in changes:
            model.classifier.reset_parameters()  # Even one of the same size means something else.
        if "encoder_layers" in fixed:
            fixed["encoder_layers"] = saved.layer_numbers(fixed["encoder_layers"])
        for key, value in fixed.items():
            if value != getattr(model.config, key):
                raise InputError(
                    f"{name} has {key} {getattr(model.config, key)}, and its weights do not fit "
                    f"--{key} {value}. Drop the flag, or start from a plain encoder. "
                    '--keep_classifier adds layers to a "bert" checkpoint.'
                )
        options = arguments.annotation
        return model, SyntaxBertProcessor.from_pretrained(
            name, config=model.config, options=options, **hub
        )


def settle_labels(config: SyntaxBertConfig, label_ids: Iterable[int]) -> None:
    """Give a model two labels if it will never have learnt to tell neutral from contradiction.

    Args:
        label_ids: those that its training rows have.
    """
    if not config.is_nli or config.definition.backbone.is_frozen:
        return
    is_trained = config.keep_classifier or config.layer_sources is not None
    knows_three = is_trained and not config.two_way
    others = {rows.LABELS[number] for number in label_ids} - {"entailment"}
    config.two_way = not knows_three and others == {"non-entailment"}
    if config.unmerged().labels == LABELS:
        config.merge_logits(config.two_way)
