extends: base.yaml
dataset_config_name: stsb
text_columns: [sentence1, sentence2]
metric_name: pearson
output_dir: runs/glue/stsb/{architecture}/seed-{seed}
