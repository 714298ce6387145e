# MultiNLI (Table 4 of Liu, Jindal and Li).
extends: base.yaml
dataset_name: mnli
eval_sets: [mnli_mismatched, hans, breaking_nli]
output_dir: runs/roles_mnli/{architecture}/seed-{seed}
