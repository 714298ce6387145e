"""Role frames in other tools' files: AllenNLP's JSON, and a treebank's single sentences."""

import json
from pathlib import Path
from typing import Any

from syntaxbert.core.errors import InputError
from syntaxbert.core.writing import note_input
from syntaxbert.preprocessing.readers.files import readable
from syntaxbert.preprocessing.readers.json_files import read_json
from syntaxbert.preprocessing.rows import Sentence, check_frames, check_lists


def read_prediction(value: Any, column: str) -> Sentence:
    """Turn `{"words": [...], "verbs": [{"verb", "tags"}, ...]}` into words and frames."""
    try:
        prediction = json.loads(value) if isinstance(value, str) else value
        words, frames, after = prediction["words"], [], 0
        for verb in prediction["verbs"]:
            # The predictor does not record the position, and sometimes tags no word as V.
            tags = verb["tags"]
            places = [n for n in range(after, len(words)) if words[n] == verb["verb"]]
            tagged = [n for n, tag in enumerate(tags) if tag == "B-V"]
            predicate = ([n for n in places if n in tagged] or places or tagged)[0]
            frames.append({"predicate": predicate, "tags": tags})
            after = predicate + 1
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(
            f'{column} is not what AllenNLP\'s predictor writes: JSON with "words", and "verbs" '
            'that each have a "verb" among the words and "tags". Correct it.'
        ) from None
    check_frames(frames, len(words), column)
    return {"words": words, "frames": frames}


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
