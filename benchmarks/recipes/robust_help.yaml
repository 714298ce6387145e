# The shipped recipe on the local copies that docs/results-layers.md was measured on.
extends: robust_help
train_file:
  - help=data/text/help.jsonl.gz@2400
  - data/original/SICK_train.txt@200
  - data/text/snli_train_part.jsonl.gz@300
validation_file: data/original/SICK_trial.txt
eval_sets:
  - med=data/original/MED.tsv
