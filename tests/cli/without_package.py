"""Use checkpoints as someone who has only Transformers would. Arguments: ROWS CHECKPOINT..."""

import json
import sys
from pathlib import Path

for package in ("syntaxbert", "preprocessing", "data_collators", "modeling_syntaxbert", "stanza"):
    sys.modules[package] = None  # Importing it now fails.

from transformers import AutoModel, AutoModelForSequenceClassification, AutoProcessor, pipeline  # noqa: E402

rows = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
remote = {"trust_remote_code": True}
for name in sys.argv[2:]:
    model = AutoModelForSequenceClassification.from_pretrained(name, **remote)
    assert type(model).__module__.startswith("transformers_modules")
    model.save_pretrained(again := f"{Path(name).name}-again")
    model = AutoModelForSequenceClassification.from_pretrained(again, **remote)
    batch = AutoProcessor.from_pretrained(again, **remote)(rows)
    assert len(AutoModel.from_pretrained(again, **remote)(**batch).pooler_output) == len(rows)
    piped = pipeline("syntax-nli", model=name, **remote)(rows, top_k=None)
    scores = {
        "model": model(**batch).logits.softmax(-1).tolist(),
        "pipeline": [{each["label"]: each["score"] for each in row} for row in piped],
    }
    print(json.dumps(scores))
