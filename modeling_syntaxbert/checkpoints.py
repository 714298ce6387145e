"""Loading that refuses a damaged checkpoint, and saving that leaves nothing behind."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

from torch import nn
from transformers import PROCESSOR_MAPPING, AutoProcessor, PreTrainedModel, initialization
from transformers.dynamic_module_utils import get_class_from_dynamic_module
from transformers.utils import cached_file, logging
from transformers.utils.hub import hf_api

from .architectures import ARCHITECTURES
from .bundling import ENTRY, IS_REMOTE_CODE, bundle_checkpoint
from .configuration_syntaxbert import SyntaxBertConfig
from .words import Dense, LabelEmbedding, ZeroLinear

logger = logging.get_logger("transformers.syntaxbert")

HUB_OPTIONS = ("cache_dir", "local_files_only", "revision", "subfolder", "token")


def register_carried(name: Any, options: dict[str, Any]) -> None:
    """Register the plugin that a checkpoint carries, if `options` say to trust its code."""
    if IS_REMOTE_CODE or name is None or not options.get("trust_remote_code"):
        return
    hub = {key: options[key] for key in HUB_OPTIONS if options.get(key) is not None}
    settings, _ = SyntaxBertConfig.get_config_dict(name, **hub)
    if settings.get("plugin") and (wanted := settings["architecture"]) not in ARCHITECTURES:
        carried = get_class_from_dynamic_module(f"{ENTRY}.ARCHITECTURES", name, **hub)
        if wanted not in carried:
            raise ValueError(f'{name} does not carry the code of "{wanted}". Import its file.')
        ARCHITECTURES[wanted] = carried[wanted]


class SyntaxBertPreTrainedModel(PreTrainedModel):
    """Initialisation, loading and saving for both models."""

    config: SyntaxBertConfig
    base_model_prefix = "syntaxbert"
    supports_gradient_checkpointing = True
    accepts_loss_kwargs = False
    _supports_sdpa = True
    _supports_flash_attn = True
    # Where the model was loaded from, which is where its processor and its card are.
    origin: tuple[str, dict[str, Any]] | None = None
    # A model that was made in memory may hold them itself.
    processor: Any = None
    card: str | None = None
    _is_resized = False

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "peft_config":
            self._add_new_layers_to(value)
        super().__setattr__(name, value)

    def _add_new_layers_to(self, adapters: dict[str, Any]) -> None:
        """Have PEFT train and save the new layers. It knows only of stock models' classifiers."""
        if self.config.definition.backbone.is_frozen:
            raise ValueError(
                "A graft never trains its base. Train the adapter on the base, merge it, and graft "
                "the result."
            )
        for adapter in adapters.values():
            saved = getattr(adapter, "modules_to_save", None) or []
            if adapter.task_type != "SEQ_CLS" or adapter.inference_mode or "readout" in saved:
                continue
            if any(hasattr(each, "base_layer") for each in self.base_model.readout.modules()):
                raise ValueError(
                    "target_modules also match the new layers, which must be trained whole. Add "
                    'modules_to_save=["readout"].'
                )
            adapter.modules_to_save = [*saved, "readout"]

    def resize_token_embeddings(self, *args: Any, **kwargs: Any) -> nn.Module:
        """Resize the encoder's table, and record its size in the encoder's config."""
        encoder = self.base_model.encoder
        embeddings = encoder.resize_token_embeddings(*args, **kwargs)
        self._is_resized |= bool(args or kwargs)
        self.config.vocab_size = encoder.config.vocab_size
        return embeddings

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, LabelEmbedding):
            initialization.normal_(module.weight, std=module.std)
        elif isinstance(module, Dense):
            initialization.normal_(module.weight, std=module.in_features**-0.5)
            initialization.zeros_(module.bias)
        elif isinstance(module, ZeroLinear):
            initialization.zeros_(module.weight)
            initialization.zeros_(module.bias)
        elif isinstance(module, nn.GRU):
            bound = module.hidden_size**-0.5
            for parameter in module.parameters():
                initialization.uniform_(parameter, -bound, bound)
        else:
            super()._init_weights(module)

    @classmethod
    def _can_set_attn_implementation(cls) -> bool:
        return True

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """Load as usual, but raise where Transformers would fill a gap with random weights."""
        name = pretrained_model_name_or_path
        register_carried(name, kwargs)
        wants_report = kwargs.pop("output_loading_info", False)
        model, report = super().from_pretrained(name, *args, output_loading_info=True, **kwargs)
        # With ignore_mismatched_sizes, a classifier for other labels is new, as in stock models.
        resized = (
            key for key, *_ in report["mismatched_keys"] if not key.startswith("classifier.")
        )
        missing = sorted({*report["missing_keys"], *resized})
        unused = sorted(key for key in report["unexpected_keys"] if "classifier." not in key)
        if missing or unused:
            problem = "lacks" if missing else "has no place in its config for"
            raise ValueError(
                f"{name} {problem} {len(missing or unused)} weights, such as "
                f"{(missing or unused)[0]}. The checkpoint is damaged or its config was changed: "
                "restore it. To start from a plain encoder, call "
                "SyntaxBertForSequenceClassification.from_encoder."
            )
        model.config.check_settings()
        if model.config.definition.backbone.is_frozen:
            model.base_model.encoder.requires_grad_(False)  # Loading has made it trainable.
        if name is not None:
            source = str(Path(name).resolve()) if Path(name).is_dir() else str(name)
            model.origin = source, {key: kwargs[key] for key in HUB_OPTIONS if key in kwargs}
        return (model, report) if wants_report else model

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> None:
        """Save as usual, with the code, and the processor that the model came with."""
        if kwargs.get("is_main_process", args[0] if args else True):
            Path(save_directory).mkdir(parents=True, exist_ok=True)
            bundle_checkpoint(self.config, save_directory)
            self._copy_processor(Path(save_directory))
        if len(args) < 2:
            # On a GPU a GRU's weights are views of one buffer, which safetensors refuses.
            weights = kwargs.get("state_dict") or self.state_dict()
            kwargs["state_dict"] = {
                name: tensor.clone() if ".gru." in name else tensor
                for name, tensor in weights.items()
            }
        super().save_pretrained(save_directory, *args, **kwargs)

    def _origin_file(self, name: str) -> str | None:
        if self.origin is None:
            return None
        try:
            return cached_file(self.origin[0], name, **self.origin[1])
        except OSError:
            return None

    def _copy_processor(self, folder: Path) -> None:
        if self.card and not (folder / "README.md").exists():
            (folder / "README.md").write_text(self.card, encoding="utf-8")
        if self.processor:
            self.processor.save_pretrained(folder)
        if self.origin is None or folder.resolve() == Path(self.origin[0]):
            return
        if self._is_resized and (folder / "processor_config.json").exists():
            return  # It may have the added tokens, which the origin's lacks.
        if self._is_resized:
            logger.warning(f"If you added tokens, save your processor to {folder} too.")
        source, options = self.origin
        has_processor_class = IS_REMOTE_CODE or SyntaxBertConfig in PROCESSOR_MAPPING
        if has_processor_class and self._origin_file("processor_config.json"):
            loaded = AutoProcessor.from_pretrained(
                source, trust_remote_code=IS_REMOTE_CODE, **options
            )
            loaded.save_pretrained(folder)
        else:
            logger.warning(
                f"The processor of {source} is not available, so {folder} gets the model alone. "
                "Call save_pretrained on a SyntaxBertProcessor as well."
            )

    def push_to_hub(
        self,
        repo_id: str,
        *,
        private: bool | None = None,
        token: bool | str | None = None,
        max_shard_size: int | str = "50GB",
        tags: list[str] | None = None,
        **commit_options: Any,
    ) -> Any:
        """Upload the whole checkpoint in one commit, with the card that it came with."""
        card = self._origin_file("README.md")
        options = {"private": private, "token": token}
        if not (card or self.card) or tags:
            return super().push_to_hub(
                repo_id, max_shard_size=max_shard_size, tags=tags or [], **options, **commit_options
            )
        repo_id = hf_api().create_repo(repo_id, exist_ok=True, **options).repo_id
        with tempfile.TemporaryDirectory() as folder:
            self.save_pretrained(folder, max_shard_size=max_shard_size)
            if card:
                shutil.copyfile(card, Path(folder, "README.md"))
            return self._upload_modified_files(folder, repo_id, {}, token=token, **commit_options)
