# The study of the papers' five on a frozen base: half of the recipe's epochs, and samples of the sets.
extends: adapt.yaml
num_train_epochs: 3
srl: rules
save_strategy: no
eval_sets:
  - hans=data/parsed/hans.jsonl.gz@3000
  - med=data/original/MED.tsv@2000
  - mnli_matched=data/text/mnli_dev_matched.jsonl.gz@1500
  - data/dev/glue_diagnostic.jsonl.gz
