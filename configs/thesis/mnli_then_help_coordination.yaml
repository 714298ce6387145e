# As mnli_then_help.yaml, on HELP's conjunction and disjunction subsets alone.
extends: mnli_then_help.yaml
dataset_name: null
train_file: [data/help_and.tsv, data/help_or.tsv]
output_dir: runs/mnli_then_help_coordination/{architecture}/seed-{seed}
