# HELP, continuing from mnli.yaml (Tables 18 and 19). Table 19 is MED's conjunction and disjunction tags.
extends: base.yaml
model_name_or_path: runs/mnli/{architecture}/seed-{seed}
dataset_name: help
num_train_epochs: 1
eval_sets: [hans, med]
output_dir: runs/mnli_then_help/{architecture}/seed-{seed}
