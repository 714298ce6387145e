extends: base.yaml
dataset_config_name: mrpc
text_columns: [sentence1, sentence2]
metric_name: f1
num_train_epochs: 5
output_dir: runs/glue/mrpc/{architecture}/seed-{seed}
