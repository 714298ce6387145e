"""What a parse came from, and whether it still fits its text and a model's rules.

A side's `sources` name the parser and the conversion behind each layer, and hold a digest of the
`text` that was parsed. A layer with no such record is the user's own, and only its words can tell
which text it is for.
"""

import hashlib
import re
from collections.abc import Sequence
from functools import lru_cache

from syntaxbert.preprocessing.alignment import align_words, spelling
from syntaxbert.preprocessing.rows import Sentence, check_lists, read_tree, source_of
from syntaxbert.preprocessing.trees import unescape

PARSED_COLUMNS = {
    "words": ("words",),
    "xpos": ("xpos",),
    "dependencies": ("heads", "deprels"),
    "tree": ("tree",),
}
# Stanza's signature names no conversion where it is the first.
_OUR_PARSER = re.compile(r"stanza \S+ \S+ [0-9a-f]{12}$|. rules (\d+)$")
_NAMED_PARSER = re.compile(r"\b(?:spacy (?P<spacy>\S+)|stanza \S+ (?P<stanza>\S+)) ")
# Stored scores come from version 1's models on version 2's parses, so those must stay as they are.
_READ_BY_EVERY_MODEL = 2
# Tokenisers respell most punctuation. These marks they keep, and an edit to one changes the sense.
_MEANINGFUL = re.compile(r"[^\W_]|[?%<>+]|[-.,:](?=\d)")
_WORD = re.compile(r"\w+(?:['-]\w+)*|\S")
# A user's own parse may cover only the start of a long text, but no fewer words than this.
LEAST_WORDS_OF_A_CUT_PARSE = 100


def text_digest(text: str) -> str:
    """Name a text, whatever the width of its spaces."""
    spaced = " ".join(text.split()).encode(errors="surrogatepass")
    return hashlib.blake2b(spaced, digest_size=6).hexdigest()


@lru_cache(maxsize=256)
def conversion_of(source: str) -> int | None:
    """Return the version of our conversion that a source names, or None if it is not ours."""
    found = _OUR_PARSER.search(source)
    return int(found[1] or 1) if found else None


def parser_of(source: str) -> tuple[str, str | None] | None:
    """Return the `parser` and `parser_model` that a source names, unless it was a folder."""
    found = _NAMED_PARSER.search(source)
    if not found or conversion_of(source) is None:
        return None
    parser, model = ("spacy", found["spacy"]) if found["spacy"] else ("stanza", found["stanza"])
    return None if model == "folder" else (parser, None if model == "default" else model)


def _visible(text: str) -> str:
    return "".join(filter(str.isprintable, "".join(text.split())))


def _essence(words: Sequence[str]) -> str:
    joined = "".join(spelling(unescape(word)) for word in words)
    return "".join(_MEANINGFUL.findall(joined))


def _words_spell(words: Sequence[str], text: str) -> bool:
    return "".join(words) == "".join(text.split()) or _essence(words) == _essence(text.split())


def take_words_from_tree(sentence: Sentence, prefix: str) -> None:
    """Give a sentence its tree's words and tags. Where only repeats differ, the text decides."""
    tree = read_tree(sentence, prefix)
    sentence.update(words=tree.leaves, xpos=tree.tags)
    if _words_spell(tree.leaves, sentence["text"]):
        return
    words = _WORD.findall(sentence["text"])
    if spans := align_words(words, tree.leaves):
        sentence.update(words=words, xpos=[tree.tags[first] for first, _ in spans])


def is_of_other_text(sentence: Sentence) -> bool:
    """Whether the text was changed after its layers were made."""
    if recorded := sentence.get("sources", {}).get("text"):
        return recorded != text_digest(sentence["text"])
    words, text = sentence.get("words"), sentence["text"]
    if words is None:
        return False
    if conversion_of(str(source_of(sentence, "words"))) == 1:
        return _visible("".join(words)) != _visible(text)  # Those rules respell nothing.
    if _words_spell(words, text):
        return False
    may_be_cut = len(words) >= LEAST_WORDS_OF_A_CUT_PARSE and source_of(sentence, "words") == "file"
    return not (may_be_cut and _essence(text.split()).startswith(_essence(words)))


def check_shape(sentence: Sentence, prefix: str) -> None:
    """Check the columns that this module reads, which is quicker than to check them all."""
    words, sources = sentence.get("words", []), sentence.get("sources", {})
    has_words = isinstance(words, list) and set(map(type, words)) <= {str}
    if not (has_words and isinstance(sources, dict)):
        check_lists(sentence, prefix)


def stale_layers(sentence: Sentence, conversion: int, *, newer_too: bool) -> list[str]:
    """List the layers that our rules made before version `conversion`, or also after it.

    The words are not among them while a layer that stays is counted in them.
    """

    def is_stale(layer: str) -> bool:
        made_by = conversion_of(str(source_of(sentence, layer))) or conversion
        is_newer = made_by > max(conversion, _READ_BY_EVERY_MODEL)
        return made_by < conversion or (newer_too and is_newer)

    present = [layer for layer, names in PARSED_COLUMNS.items() if names[0] in sentence]
    stale = list(filter(is_stale, present))
    return stale if stale == present else [layer for layer in stale if layer != "words"]


def without_layers(sentence: Sentence, layers: Sequence[str]) -> Sentence:
    """Return a sentence less some of the parser's layers. Without words, only its text is left."""
    if "words" in layers:
        return {"text": sentence["text"]}
    columns = {name for layer in layers for name in PARSED_COLUMNS[layer]}
    kept = {name: value for name, value in sentence.items() if name not in columns}
    sources = {layer: name for layer, name in sentence["sources"].items() if layer not in layers}
    return kept | {"sources": sources}
