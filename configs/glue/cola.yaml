extends: base.yaml
dataset_config_name: cola
text_columns: [sentence]
metric_name: matthews_correlation
output_dir: runs/glue/cola/{architecture}/seed-{seed}
