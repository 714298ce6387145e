"""Import the JSON that AllenNLP's role predictor wrote."""

import json
from typing import Any

from syntaxbert.core.errors import InputError
from syntaxbert.preprocessing.rows import Sentence, check_frames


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
