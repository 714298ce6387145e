# `align` on original and augmented pairs: about 25 minutes on one CPU core. See docs/robust.md.
# The paths are relative to the working folder, and flags of the same names override them.
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
architecture: align
parser: spacy
reparse: true  # Augmented pairs too, so that training sees the parser's mistakes.
train_file:
  - ../shared/data/original/SICK_train.txt
  - ../shared/data/text/snli_train_part.jsonl.gz@11000
  - ../shared/data/text/mnli_train_part.jsonl.gz@1000
augment: all
max_augmented_samples: 5400
validation_file: ../shared/data/original/SICK_trial.txt
eval_sets:
  - sick=../shared/data/original/SICK_test_annotated.txt
  - snli=../shared/data/original/snli_1.0_test.csv.gz
  - hans=../shared/data/parsed/hans.jsonl.gz
  - med=../shared/data/original/MED.tsv
drop_overlap: true
num_train_epochs: 1
learning_rate: 2.0e-4
head_learning_rate: 4.0e-3
head_schedule: encoder
save_steps: 200
save_total_limit: 1
seed: 1
output_dir: runs/robust
