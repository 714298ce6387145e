# What GLUE's tasks share. The rate and the epochs are those of Transformers' run_glue.py example.
model_name_or_path: google-bert/bert-base-uncased
architecture: dc
dataset_name: nyu-mll/glue
id_column: idx
learning_rate: 2.0e-5
num_train_epochs: 3
save_strategy: epoch
seed: 1
