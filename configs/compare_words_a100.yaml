# compare_words.yaml at full scale, for an A100. NOT YET RUN: its sizes and rates are untuned.
extends: compare_words.yaml
model_name_or_path: google-bert/bert-base-uncased
parser: stanza
train_file: [snli, mnli, sick]
max_augmented_samples: 270000
validation_file: null
eval_sets: [snli, mnli_matched, mnli_mismatched, sick, hans, med, breaking_nli]
num_train_epochs: 2
per_device_train_batch_size: 64
learning_rate: 3.0e-5
head_learning_rate: 1.0e-3
save_steps: 2000
output_dir: runs/compare_words_a100/{architecture}/seed-{seed}
