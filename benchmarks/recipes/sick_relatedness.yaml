# Regression on SICK's relatedness scores, from 1 to 5.
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
train_file: data/original/SICK_train.txt
eval_sets: [sick=data/original/SICK_test_annotated.txt]
text_columns: [sentence_A, sentence_B]
label_column: relatedness_score
parser: spacy
drop_overlap: false  # As measured. docs/results-layers.md gives the scores without those rows.
learning_rate: 1.0e-4
head_learning_rate: 1.0e-3
head_schedule: encoder
num_train_epochs: 1
save_strategy: no
seed: 1
output_dir: runs/sick_relatedness
