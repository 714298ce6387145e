"""Single sentences with gold frames, for training a role labeller."""

from pathlib import Path

from syntaxbert.core.errors import InputError
from syntaxbert.core.writing import note_input
from syntaxbert.preprocessing.readers.files import readable
from syntaxbert.preprocessing.readers.json_files import read_json
from syntaxbert.preprocessing.rows import Sentence, check_lists

MAX_WORDS = 250


def read_treebank(path: str | Path) -> list[Sentence]:
    """Read and check JSON Lines that have `words` and `frames`."""
    note_input(path)
    with readable(path):
        sentences = [sentence for _, sentence in read_json(Path(path))]
    if not sentences:
        raise InputError(f"{path} is empty. Give a file with one sentence per line.")
    for number, sentence in enumerate(sentences, 1):
        place = f"{path}, row {number}: "
        if "words" not in sentence or "frames" not in sentence:
            raise InputError(f'{place}needs both "words" and "frames". Add them.')
        check_lists({name: sentence[name] for name in ("words", "frames")}, place)
        if len(sentence["words"]) > MAX_WORDS:
            raise InputError(f"{place}has more than {MAX_WORDS} words. Split the sentence.")
    return sentences
