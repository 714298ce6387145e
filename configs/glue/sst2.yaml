extends: base.yaml
dataset_config_name: sst2
text_columns: [sentence]
output_dir: runs/glue/sst2/{architecture}/seed-{seed}
