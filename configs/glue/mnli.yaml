extends: base.yaml
dataset_config_name: mnli
text_columns: [premise, hypothesis]
eval_sets:
  - matched=nyu-mll/glue:mnli:validation_matched
  - mismatched=nyu-mll/glue:mnli:validation_mismatched
output_dir: runs/glue/mnli/{architecture}/seed-{seed}
