# The shipped recipe on the local copies that docs/results-layers.md was measured on.
extends: robust
max_words: 100
train_file:
  - data/original/SICK_train.txt
  - data/text/snli_train_part.jsonl.gz@11000
  - data/text/mnli_train_part.jsonl.gz@1000
validation_file: data/original/SICK_trial.txt
eval_sets:
  - sick=data/original/SICK_test_annotated.txt
  - snli=data/original/snli_1.0_test.csv.gz
  - hans=data/parsed/hans.jsonl.gz
  - med=data/original/MED.tsv
