# Continue runs/robust on HELP, with some of its earlier data so that it keeps what it knows.
extends: robust.yaml
model_name_or_path: runs/robust
train_file: [help@2400, sick@200, snli@300]
max_augmented_samples: 540
eval_sets: [med]
learning_rate: 1.0e-4
head_learning_rate: 1.0e-3
output_dir: runs/robust_help
