# MultiNLI (Tables 10 to 12, 16, 17 and 25). Genres are in breakdowns.json.
extends: base.yaml
dataset_name: mnli
num_train_epochs: 3
per_device_train_batch_size: 24
eval_sets: [mnli_mismatched, hans, med]
output_dir: runs/mnli/{architecture}/seed-{seed}
