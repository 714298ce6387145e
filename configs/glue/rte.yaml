extends: base.yaml
dataset_config_name: rte
text_columns: [sentence1, sentence2]
output_dir: runs/glue/rte/{architecture}/seed-{seed}
