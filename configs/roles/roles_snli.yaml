# SNLI (Tables 3 and 5 of Liu, Jindal and Li).
extends: base.yaml
dataset_name: snli
eval_sets: [snli, hans, breaking_nli]
output_dir: runs/roles_snli/{architecture}/seed-{seed}
