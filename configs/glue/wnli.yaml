extends: base.yaml
dataset_config_name: wnli
text_columns: [sentence1, sentence2]
num_train_epochs: 5
output_dir: runs/glue/wnli/{architecture}/seed-{seed}
