# ANLI's three rounds alone.
extends: mnli.yaml
dataset_name: anli
eval_sets: [anli, hans, med]
output_dir: runs/anli/{architecture}/seed-{seed}
