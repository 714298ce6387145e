"""Save a graft or a stock NLI classifier with its base in ONNX, and check it against torch."""

from collections.abc import Sequence
from pathlib import Path

from syntaxbert.commands.flags import Parser, add_loading, loading_settings, nli_options
from syntaxbert.core.console import collect_seldom
from syntaxbert.core.errors import InputError
from syntaxbert.core.escaping import printable
from syntaxbert.core.writing import check_new_folder, reported
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source


def main(argv: Sequence[str]) -> None:
    """Write OUT whole, or not at all."""
    parser = Parser("export", __doc__, ReadOptions)
    parser.add_checkpoint()
    add_loading(parser)
    parser.add_argument("output", metavar="OUT", help="A new or empty folder.")
    parser.add_argument("--int8", action="store_true", help="Give the base 8-bit weights.")
    parser.add_argument("--check_file", metavar="FILE", help="Check it on your own pairs too.")
    flags = parser.parse_args(argv)
    collect_seldom()
    check_new_folder(flags.output)
    rows = Source(flags.check_file, nli_options(flags)).rows() if flags.check_file else []

    import syntaxbert.architectures  # noqa: F401
    from syntaxbert.inference.classifier_base import ClassifierBase
    from syntaxbert.inference.loading import load_pipeline
    from syntaxbert.inference.onnx_export import agreement, to_onnx

    pipeline = load_pipeline(flags.checkpoint, device="cpu", **loading_settings(flags))
    model, processor = pipeline.model, pipeline.processor
    if model.config.definition.backbone.gives_states:
        raise InputError(
            f"{flags.checkpoint} is a {model.config.architecture} model, which runs on torch "
            "alone. Give a graft or a stock classifier."
        )
    if model.config.exported in ("int8", "int8" if flags.int8 else "float32"):
        raise InputError(
            f"{flags.checkpoint} is an export already. Give the model that it came from."
        )
    pair_tokenizer = processor.featurizer.pair_tokenizer
    exported, on_trial = to_onnx(model, pair_tokenizer, flags.int8)
    print(f"On built-in pairs, the exported base against the original: {on_trial}")
    if rows:
        bases = ClassifierBase(model, pair_tokenizer), ClassifierBase(exported, pair_tokenizer)
        found = agreement(*bases, [(row["premise"], row["hypothesis"]) for row in rows])
        print(f"On {printable(flags.check_file)}: {found}")
    exported.processor = processor
    with reported(Path(flags.output)):
        exported.save_pretrained(flags.output)
    print(f"Saved {printable(flags.output)}. Label pairs with `syntaxbert predict`.")
