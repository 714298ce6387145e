# The shipped head's recipe, on the local copies that docs/results.md was measured on.
extends: graft
train_file:
  - ../shared/data/text/snli_train_part.jsonl.gz
  - ../shared/data/text/mnli_train_part.jsonl.gz
  - ../shared/data/text/mnli_train_more.jsonl.gz
  - ../shared/data/text/lingnli_train.jsonl.gz
  - ../shared/data/text/new_protocols_train.jsonl.gz
eval_sets:
  - hans=../shared/data/parsed/hans.jsonl.gz
  - med=../shared/data/original/MED.tsv
  - snli=../shared/data/original/snli_1.0_test.csv.gz
  - mnli_matched=../shared/data/text/mnli_dev_matched.jsonl.gz
  - breaking_nli=../shared/data/original/breaking_nli.jsonl.gz
  - benchmarks/held_out_pairs.tsv
  # The development sets, which chose the settings and the seed.
  - ../shared/data/dev/conjnli_dev.jsonl.gz
  - ../shared/data/dev/veridicality.jsonl.gz
  - ../shared/data/dev/glue_diagnostic.jsonl.gz
  - ../shared/data/dev/counterfactual_snli.jsonl.gz
  - ../shared/data/dev/mnli_dev_mismatched_hard.jsonl.gz
  - ../shared/data/dev/wanli_test.jsonl.gz
  - ../shared/data/dev/paws_dev.jsonl.gz
  - ../shared/data/dev/qags_cnndm.jsonl.gz
  - ../shared/data/dev/qags_xsum.jsonl.gz
  - benchmarks/minimal_pairs.tsv
  - benchmarks/scope_pairs.tsv
per_device_eval_batch_size: 256
drop_overlap: true
