# The shipped head's recipe, on the local copies that docs/results.md was measured on.
extends: graft
train_file:
  - ../shared/data/text/snli_train_part.jsonl.gz
  - ../shared/data/text/mnli_train_part.jsonl.gz
  - ../shared/data/text/mnli_train_more.jsonl.gz
  - ../shared/data/text/lingnli_train.jsonl.gz
  - ../shared/data/text/new_protocols_train.jsonl.gz
