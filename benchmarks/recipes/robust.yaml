# The shipped recipe on the local copies that docs/results.md was measured on.
extends: robust
train_file:
  - ../shared/data/original/SICK_train.txt
  - ../shared/data/text/snli_train_part.jsonl.gz@11000
  - ../shared/data/text/mnli_train_part.jsonl.gz@1000
validation_file: ../shared/data/original/SICK_trial.txt
eval_sets:
  - sick=../shared/data/original/SICK_test_annotated.txt
  - snli=../shared/data/original/snli_1.0_test.csv.gz
  - hans=../shared/data/parsed/hans.jsonl.gz
  - med=../shared/data/original/MED.tsv
