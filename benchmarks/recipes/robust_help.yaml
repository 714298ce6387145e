# The shipped recipe on the local copies that docs/results.md was measured on.
extends: robust_help
train_file:
  - help=../shared/data/text/help.jsonl.gz@2400
  - ../shared/data/original/SICK_train.txt@200
  - ../shared/data/text/snli_train_part.jsonl.gz@300
validation_file: ../shared/data/original/SICK_trial.txt
eval_sets:
  - med=../shared/data/original/MED.tsv
