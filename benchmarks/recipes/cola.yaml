# CoLA's acceptability judgements, from the authors' files, which have no header.
extends: sick_relatedness.yaml
train_file: data/original/cola_train.tsv
eval_sets: [cola=data/original/cola_dev.tsv]
columns: [source, label, mark, sentence]
text_columns: [sentence]
label_column: label
metric_name: matthews_correlation
output_dir: runs/cola
