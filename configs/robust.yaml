# `align` on original and augmented pairs: about 25 minutes on one CPU core. See docs/robust.md.
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
architecture: align
parser: spacy
reparse: true  # Augmented pairs too, so that training sees the parser's mistakes.
# Named under train_file, so that --train_file replaces them.
train_file: [sick, snli@11000, mnli@1000]
augment: all
max_augmented_samples: 5400
validation_file: sick
eval_sets: [sick, snli, hans, med]
num_train_epochs: 1
learning_rate: 2.0e-4
head_learning_rate: 4.0e-3
head_schedule: encoder
save_steps: 200
save_total_limit: 1
seed: 1
output_dir: runs/robust
