# The recipe adapt, on the local copies that docs/adapt.md was measured on.
extends: adapt
train_file:
  - data/text/snli_train_part.jsonl.gz@5000
  - data/text/mnli_train_part.jsonl.gz@5000
eval_sets:
  - hans=data/parsed/hans.jsonl.gz
  - med=data/original/MED.tsv
  - mnli_matched=data/text/mnli_dev_matched.jsonl.gz
  - breaking_nli=data/original/breaking_nli.jsonl.gz
  # The development sets, which chose the settings.
  - data/dev/conjnli_dev.jsonl.gz
  - data/dev/glue_diagnostic.jsonl.gz
  - data/dev/wanli_test.jsonl.gz
  - data/dev/paws_dev.jsonl.gz
  - data/dev/veridicality.jsonl.gz
  - data/dev/nope.jsonl.gz
  - data/dev/counterfactual_snli.jsonl.gz
  - data/dev/mnli_dev_mismatched_hard.jsonl.gz
  - data/dev/cad.jsonl.gz
  - data/dev/comparisons.jsonl.gz
  - data/dev/temporal_expressions.jsonl.gz
  - data/dev/stress_numerical.jsonl.gz
  - data/dev/propres.jsonl.gz
  - data/dev/spacenli.jsonl.gz
  - data/dev/cxnli.jsonl.gz
  - data/dev/everyday.jsonl.gz
