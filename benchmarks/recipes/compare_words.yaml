# The shipped recipe on the local copies that docs/results-layers.md was measured on.
extends: compare_words
train_file: [data/original/SICK_train.txt]
validation_file: data/original/SICK_trial.txt
eval_sets:
  - sick=data/original/SICK_test_annotated.txt@2000
  - hans=runs/hans_1500.jsonl
  - minimal_pairs=benchmarks/minimal_pairs.tsv
