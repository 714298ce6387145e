extends: base.yaml
dataset_config_name: qnli
text_columns: [question, sentence]
output_dir: runs/glue/qnli/{architecture}/seed-{seed}
