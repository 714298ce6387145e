"""Recognise columns by name."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from syntaxbert.core.errors import InputError
from syntaxbert.preprocessing.readers.options import (
    DocumentOptions,
    ModelColumns,
    ReadOptions,
    TableOptions,
)
from syntaxbert.preprocessing.rows import COLUMNS, SIDES

# Each list runs from the most to the least telling name.
ALIASES = {
    "premise": "premise sentence1 sentencea orisentence context text1 texta sent1 text "
    "evidence prem s1",
    "hypothesis": "hypothesis sentence2 sentenceb newsentence text2 textb sent2 textpair "
    "claim hyp hypo s2",
    "label": "goldlabel label entailmentjudgment entailmentlabel gold labels",
    "id": "id pairid uid",
    "premise_tree": "premisetree sentence1parse premiseparse parsepremise",
    "hypothesis_tree": "hypothesistree sentence2parse hypothesisparse parsehypothesis",
    "premise_srl": "premisesrl sentence1srl taga",
    "hypothesis_srl": "hypothesissrl sentence2srl tagb",
}
_DOCUMENT_ALIASES = {
    "premise": "premise retrievedcontexts retrievalcontext contexts doc document documents source "
    "sources",
    "hypothesis": "hypothesis response actualoutput answer claim summary output",
}
# In documents, a column may also hold a side if its name ends in one of these words.
_SIDE_WORDS = {
    "premise": "context|document|doc|source|passage|chunk|content|article|knowledge|evidence",
    "hypothesis": "answer|response|output|summary|claim|prediction|completion|generation|result"
    "|generatedtext",
}
_NO_SIDE = re.compile("^(expected|reference|gold|ground|true|correct)|(file|name|path)$")
_VAGUE = ("context", "text", "evidence", "claim")
_UNNAMED = "unnamed_"
# Columns of public sets, which keep one spelling however a header writes them.
_FAMILIAR = """
    index promptID captionID genre heuristic subcase template category relatedness_score
    sentence1_binary_parse sentence2_binary_parse label1 label2 label3 label4 label5
    annotator_labels filename determiner monotonicity replace_target replace_source replace_mode
    model_label graft_label emturk reason tag format_version
"""


def squash(name: Any) -> str:
    """Drop case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", str(name).casefold())


SPELLINGS = {
    squash(name): name
    for name in (*_FAMILIAR.split(), *(f"{side}_{name}" for side in SIDES for name in COLUMNS))
}


def _key(name: str) -> str:
    """SemBERT's files head each column of tags with AllenNLP's output for "sentence1" or 2."""
    if name.startswith("{") and '"verbs"' in name:
        try:
            return squash(json.loads(name)["words"][0]) + "srl"
        except (ValueError, LookupError):
            pass
    return squash(name)


def _wanted(role: str, options: ReadOptions, keys: Collection[str]) -> tuple[bool, list[str]]:
    """Return whether a flag names a role's column, and the names to look for, best first."""
    texts = dict(zip(SIDES, options.text_names(), strict=False))
    if role == SIDES[1] and len(texts) == 1:
        return False, []
    if not (chosen := texts.get(role) or getattr(options, f"{role}_column", None)):
        first = _DOCUMENT_ALIASES.get(role, "") if isinstance(options, DocumentOptions) else ""
        return False, first.split() + ALIASES[role].split()
    wanted = [squash(chosen)]
    # `annotate` has given the columns the row format's names.
    is_annotated = "formatversion" in keys and (SIDES[1] in keys) == (len(texts) > 1)
    if texts and role != "id" and is_annotated:
        wanted.append(role)
    if role in texts and isinstance(options, ModelColumns):
        wanted += ALIASES[role].split() if len(texts) > 1 else ["sentence", "text"]
    return True, wanted


def match_columns(names: Iterable[str], options: ReadOptions) -> dict[str, str]:
    """Map each of a file's columns to its name in the row format."""
    names = list(names)
    keys = {_key(name): name for name in reversed(names)}
    wanted = {role: _wanted(role, options, keys) for role in ALIASES}
    mapping: dict[str, str] = {}
    for role in sorted(ALIASES, key=lambda role: not wanted[role][0]):
        found = [keys[key] for key in wanted[role][1] if key in keys and keys[key] not in mapping]
        if found:
            mapping[found[0]] = role
    # Parses belong to the side that they are named for, and not to a text that takes its place.
    usual = {role for name, role in mapping.items() if squash(name) in ALIASES[role].split()}
    foreign = tuple(f"{side}_" for side in SIDES if options.text_columns and side not in usual)
    mapping = {name: role for name, role in mapping.items() if not role.startswith(foreign)}
    for name in names:
        if name not in mapping:
            plain = SPELLINGS.get(squash(name), name.strip())
            taken = plain in ALIASES or plain in mapping.values() or plain.startswith(foreign)
            mapping[name] = f"original_{plain}" if taken else plain
    return mapping


def _may_hold(side: str, key: str, cell: object) -> bool:
    """Whether a column of a row of documents is named like a side, as `generated_summary` is."""
    is_prose = isinstance(cell, str) and cell.count(" ") > 1
    ending = "" if is_prose else "s?$"
    return bool(re.search(f"(?:{_SIDE_WORDS[side]}){ending}", key)) and not _NO_SIDE.search(key)


def refuse_rivals(raw: Mapping[str, Any], mapping: Mapping[str, str], options: ReadOptions) -> None:
    """Refuse two columns that could be one side, unless a flag or the row format's name decides."""
    keys = {_key(name): name for name in raw}
    unused = {key: name for key, name in keys.items() if mapping[name] not in ALIASES}
    for name, side in mapping.items():
        is_named, aliases = _wanted(side, options, keys) if side in SIDES else (True, [])
        if is_named or _key(name) == side:
            continue
        if isinstance(options, DocumentOptions):
            rivals = [k for k in unused if k in aliases or _may_hold(side, k, raw[unused[k]])]
            # DeepEval's `context` is the ideal one, and serves only where nothing was retrieved.
            rivals = [key for key in rivals if (_key(name), key) != ("retrievalcontext", "context")]
        else:
            rivals = [
                k for k in unused if k in aliases and (_key(name) in _VAGUE or k not in _VAGUE)
            ]
        if rivals:
            raise InputError(
                f'the {side} may be the column "{name}" or the column "{unused[rivals[0]]}". '
                f"Choose with --{side}_column."
            )


def is_header(cells: Sequence[str], options: ReadOptions) -> bool:
    """Whether these cells name every column of text."""
    if isinstance(options, TableOptions):
        return options.is_header(cells)
    return set(options.sides) <= set(match_columns(cells, options).values())


def no_columns(
    cells: Iterable[str], role: str = "premise and hypothesis", options: ReadOptions | None = None
) -> InputError:
    """Explain that a column was not found."""
    flags = " and ".join(f"--{each}_column" for each in role.split(" and "))
    found = ", ".join(f'"{cell[:30]}"' for cell in list(cells)[:12])
    if isinstance(options, TableOptions):
        return InputError(f"has no header, and begins with {found}. {options.fix}")
    example = ",".join((options and options.text_names()) or SIDES)
    if options and options.text_columns and role not in ("label", "id"):
        role, flags = " and ".join(options.text_names()), "--text_columns"
    return InputError(
        f"found no {role} column among {found}. If the header has other names, "
        f"say which they are with {flags}. If there is no header, name every column in order, as "
        f"in --columns {example},label."
        + ("" if "--text" in flags else " For a task other than NLI, pass --text_columns.")
    )


def as_row(names: Sequence[str], cells: Iterable[str], strips: bool = True) -> dict[str, str]:
    """Pair cells with their names. An empty cell under no name is a margin, and not a column."""
    pairs = zip(names, map(str.strip, cells) if strips else cells, strict=True)
    return {name: cell for name, cell in pairs if not name.startswith(_UNNAMED) or cell.strip()}


def repeats_header(row: Mapping[str, str]) -> bool:
    """Whether a row is the header again, as where files were joined. One cell cannot show that."""
    for name, cell in row.items():
        if cell.strip(' "\ufeff').casefold() != name.casefold():
            return False
    return len(row) > 1


def name_cells(header: Sequence[str]) -> list[str]:
    """Name unnamed columns by their position, and refuse a name that is used twice."""
    names = [cell.strip() for cell in header]
    while names and not names[-1]:
        names.pop()
    keys = [_key(name) for name in names if _key(name)]
    counts = Counter(keys)
    if repeated := [name for name in names if counts[_key(name)] > 1]:
        raise InputError(f'the header has "{repeated[0]}" twice. Rename one of the two columns.')
    return [name or f"{_UNNAMED}{number}" for number, name in enumerate(names, 1)]
