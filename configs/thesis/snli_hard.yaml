# SNLI train-hard (Tables 13, 26 and 27). First: syntaxbert analyze hard snli data/snli_hard.jsonl
extends: base.yaml
train_file: data/snli_hard.jsonl
num_train_epochs: 2
reparse: true
eval_sets: [snli, snli_hard=data/snli_1.0_test_hard.jsonl, hans, med]
output_dir: runs/snli_hard/{architecture}/seed-{seed}
