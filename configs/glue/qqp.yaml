extends: base.yaml
dataset_config_name: qqp
text_columns: [question1, question2]
metric_name: f1
output_dir: runs/glue/qqp/{architecture}/seed-{seed}
