# SNLI mixed with HELP (Tables 18 and 19).
extends: snli.yaml
dataset_name: [snli, help]
train_sampling_strategy: random
output_dir: runs/snli_help/{architecture}/seed-{seed}
