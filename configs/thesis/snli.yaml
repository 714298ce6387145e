# SNLI, unshuffled (Tables 10, 16, 17 and 25).
extends: base.yaml
dataset_name: snli
num_train_epochs: 2
train_sampling_strategy: sequential
eval_sets: [snli, hans, med]
output_dir: runs/snli/{architecture}/seed-{seed}
