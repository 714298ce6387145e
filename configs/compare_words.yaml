# The papers' layers, set up to use their trees: 5 to 10 minutes on one CPU core. They need both
# the readout and pairs in which roles matter. See docs/results-layers.md.
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
architecture: dc
compare_words: true
parser: spacy
reparse: true  # Augmented pairs too, so that training sees the parser's mistakes.
# Named under train_file, so that --train_file replaces it.
train_file: [sick]
augment: all
max_augmented_samples: 4500
augment_seed: 0
validation_file: sick
eval_sets: [sick, hans]
num_train_epochs: 1
per_device_train_batch_size: 16
learning_rate: 1.0e-4
save_steps: 200
save_total_limit: 1
seed: 1
output_dir: runs/compare_words/{architecture}/seed-{seed}
