"""Annotators by name. A new one is one file and one line here."""

from pathlib import Path

from preprocessing.annotators.allennlp_native import NativeAllenNlpLabeller
from preprocessing.annotators.allennlp_process import AllenNlpProcessLabeller
from preprocessing.annotators.base import RoleLabeller
from preprocessing.annotators.parser import Parser
from preprocessing.annotators.role_rules import RuleLabeller
from preprocessing.annotators.spacy_parser import SpacyParser
from preprocessing.annotators.stanza_parser import StanzaParser
from preprocessing.annotators.tagger import TrainedLabeller
from preprocessing.errors import InputError

PARSERS: dict[str, type[Parser]] = {"stanza": StanzaParser, "spacy": SpacyParser}
LABELLERS: dict[str, type[RoleLabeller]] = {
    "allennlp": NativeAllenNlpLabeller,
    "allennlp-process": AllenNlpProcessLabeller,
    "rules": RuleLabeller,
}


def absolute(choice: str | None) -> str | None:
    """Make a path in `--parser_model` or `--srl` absolute, so that it holds from any folder."""
    name, colon, model = (choice or "").partition(":")
    if name in LABELLERS:
        return f"{name}:{absolute(model)}" if colon and model else name
    return str(Path(choice).resolve()) if choice and Path(choice).exists() else choice


def get_parser(name: str | None, model: str | None) -> Parser:
    """Return the parser that `--parser` and `--parser_model` name."""
    name = name or "stanza"
    if name not in PARSERS:
        raise InputError(f'--parser "{name}" is not one of {", ".join(PARSERS)}.')
    return PARSERS[name](model)


def get_labeller(srl: str | None) -> RoleLabeller:
    """Return the labeller that `--srl` names: NAME, NAME:ARCHIVE, an archive or a folder."""
    name, _, model = (srl or "allennlp").partition(":")
    if name in LABELLERS:
        return LABELLERS[name](model or None)
    if Path(str(srl)).is_dir():
        return TrainedLabeller(srl)
    if name in ("http", "https") or Path(str(srl)).is_file():
        return NativeAllenNlpLabeller(srl)
    raise InputError(
        f'--srl "{srl}" does not exist. Give one of {", ".join(LABELLERS)}, an AllenNLP archive, '
        "or a folder that `syntaxbert train-srl` wrote."
    )
