# MultiNLI train-hard (Tables 13, 31 and 32). First: syntaxbert analyze hard mnli data/mnli_hard.jsonl
extends: mnli.yaml
dataset_name: null
train_file: data/mnli_hard.jsonl
validation_file: mnli_matched
num_train_epochs: 2
output_dir: runs/mnli_hard/{architecture}/seed-{seed}
