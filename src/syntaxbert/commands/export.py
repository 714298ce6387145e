"""Save a model with its encoder in ONNX, checked against torch, or a bert as a plain classifier."""

from collections.abc import Sequence
from pathlib import Path

from syntaxbert.commands.flags import Parser, collect, load_model
from syntaxbert.core.errors import InputError
from syntaxbert.core.escaping import printable
from syntaxbert.core.writing import check_new_folder, reported
from syntaxbert.inference.options import LoadingOptions
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source


def main(argv: Sequence[str]) -> None:
    """Write OUT whole, or not at all."""
    parser = Parser("export", __doc__, ReadOptions, LoadingOptions)
    parser.add_model()
    parser.add_argument("output", metavar="OUT", help="A new or empty folder.")
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument("--int8", action="store_true", help="Give the encoder 8-bit weights.")
    kinds.add_argument("--stock", action="store_true", help="Save a bert for plain Transformers.")
    parser.add_argument("--check_file", metavar="FILE", help="Check it on your own pairs too.")
    flags = parser.parse_args(argv)
    check_new_folder(flags.output)
    if flags.stock and flags.check_file:
        raise InputError("--stock copies the weights as they are. Drop --check_file.")

    from syntaxbert.inference.export_checks import agreement
    from syntaxbert.inference.onnx_export import to_onnx
    from syntaxbert.inference.stock_export import save_as_stock

    pipeline = load_model(flags, device="cpu", int8=False)
    model, processor = pipeline.model, pipeline.processor
    if flags.stock:
        with reported(Path(flags.output)):
            save_as_stock(model, processor.tokenizer, Path(flags.output))
        print(f"Saved {printable(flags.output)}. AutoModelForSequenceClassification loads it.")
        return
    if model.config.exported in ("int8", "int8" if flags.int8 else "float32"):
        raise InputError(
            f"{flags.checkpoint} is an export already. Give the model that it came from."
        )
    options = collect(ReadOptions, flags).for_model(model.config.text_columns)
    records = []
    if flags.check_file:
        source = Source(flags.check_file, options)
        source.task = None  # Labels are not needed.
        records = list(source)
    exported, on_trial = to_onnx(model, processor, flags.int8)
    print(f"On built-in pairs, the export against the original: {on_trial}")
    if records:
        if model.config.definition.backbone.gives_states:
            records = list(processor.annotation(records))
        found = agreement(model, exported, processor, [row for _, row in records])
        print(f"On {printable(flags.check_file)}: {found}")
    exported.processor = processor
    with reported(Path(flags.output)):
        exported.save_pretrained(flags.output)
    print(f"Saved {printable(flags.output)}. Label pairs with `syntaxbert predict`.")
