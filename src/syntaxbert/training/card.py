"""The model card that every training run writes."""

import re
from importlib.resources import files
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCard, ModelCardData

from syntaxbert.pages.tables import Table, accuracy_table
from syntaxbert.preprocessing.dataset_registry import DATASETS
from syntaxbert.preprocessing.escaping import markdown_text, python_text
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.writing import write_text
from syntaxbert.training.arguments import Arguments, settings_for
from syntaxbert.training.launch import effective_batch
from syntaxbert.training.scoring import main_metric
from syntaxbert.training.sources import VALIDATION

TRAINING_SETTINGS = (
    "learning_rate",
    "warmup_steps",
    "per_device_train_batch_size",
    "gradient_accumulation_steps",
    "world_size",
    "seed",
)


def public_name(name: str) -> str:
    """Keep a Hub id, and shorten a local path to its last part."""
    return Path(name).name if Path(name).exists() else name


def _dataset(name: str, source: Source | None) -> dict[str, Any]:
    """Identify a scored set. A local file goes by its own name, with `name` as its split."""
    if source and not source.is_file and (source.known or not Path(source.location).exists()):
        hub_id = source.known.hub_id if source.known else source.location
        split = source.chosen_split()
        return {"dataset_type": hub_id, "dataset_config": source.subset, "dataset_split": split}
    key = source.name if source else name
    own = DATASETS[key].hub_id if key in DATASETS else re.sub(r"[^\w.+-]", "-", key)
    return {"dataset_type": "local" if own == VALIDATION else own, "dataset_split": name}


def _description(config: Any) -> str:
    """Return the architecture's own card without its title, or a plain one."""
    text = config.definition.card
    if text is None and not config.definition.is_plugin:
        path = files("syntaxbert.model_cards") / f"{config.architecture}.md"
        text = path.read_text(encoding="utf-8")
    if text is None:
        reads = " and ".join(config.layers) or "no structure"
        text = f"The architecture is a plugin, which reads {reads}. It has no card of its own."
    return re.sub(r"\A# .*\n+", "", text.strip()) + "\n"


def write_card(
    arguments: Arguments,
    model: Any,
    train_names: list[str],
    metrics: dict[str, float],
    reports: dict[str, Any],
    into: Path | None = None,
    sources: dict[str, Source] | None = None,
) -> None:
    """Write README.md from the template, the architecture's card and this run's scores."""
    config, training, start = model.config, arguments.training, arguments.run.model_name_or_path
    folder = Path(str(training.output_dir))
    name = (training.hub_model_id or folder.resolve().name).split("/")[-1]
    metric = main_metric(config, arguments.data.metric_name)
    results = [
        EvalResult(
            task_type="text-classification",
            task_name="Natural Language Inference" if config.is_nli else "Text Classification",
            **_dataset(key, (sources or {}).get(key)),
            dataset_name=key,
            metric_type=metric,
            metric_value=scores[metric],
        )
        for key, scores in reports.items()
    ]
    metadata = ModelCardData(
        language="en",
        license=arguments.run.license,
        library_name="transformers",
        pipeline_tag="text-classification",
        tags=["syntaxbert", *["nli"] * config.is_nli, "custom_code", config.architecture],
        base_model=None if Path(start).exists() else start,
        datasets=[DATASETS[each].hub_id for each in train_names if each in DATASETS] or None,
        metrics=[metric],
        model_name=re.sub(r"[^\w.+-]", "-", name) if results else None,
        eval_results=results or None,
        inference=False,
    )
    settings = {
        "epochs": round(metrics["epoch"], 2),
        **{key: getattr(training, key) for key in TRAINING_SETTINGS},
        "effective_batch": effective_batch(training),
        "bf16": training.mixed_precision == "bf16",
        "fp16": training.mixed_precision == "fp16",
        "head_learning_rate": arguments.run.head_learning_rate,
        "head_schedule": arguments.run.head_schedule,
        "two_way_rule": arguments.data.two_way_rule,
        **settings_for(config.architecture, arguments.model.given()),
    }
    if arguments.data.augment:
        settings["augment"] = ", ".join(arguments.data.augment)
    controls = ("eval_structure_control", "eval_shuffle_words")
    settings |= {key: value for key in controls if (value := getattr(arguments.data, key))}
    cards = files("syntaxbert.model_cards")
    card = ModelCard.from_template(
        metadata,
        template_str=(cards / "template.md").read_text(encoding="utf-8"),
        name=markdown_text(name),
        checkpoint=python_text(training.hub_model_id or folder.as_posix()),
        description=_description(config),
        start=markdown_text(public_name(start)),
        config=config,
        labels=markdown_text(", ".join(config.answers)),
        srl=config.srl and markdown_text(public_name(config.srl)),
        sources={k: markdown_text(", ".join(v)) for k, v in config.layer_sources.items()},
        parameters=f"{model.num_parameters():,}",
        train_names=markdown_text(", ".join(train_names)),
        train_rows=f"{metrics['train_samples']:,}",
        in_domain=bool(arguments.data.few_shot),
        scores=accuracy_table("Scores of this one run", reports).markdown() if reports else "",
        settings=Table(
            "Settings", ["Name", "Value"], [[k, str(v)] for k, v in settings.items()]
        ).markdown(),
    )
    write_text((into or folder) / "README.md", str(card))
