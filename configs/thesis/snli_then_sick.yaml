# SICK, continuing from snli.yaml (Tables 20 to 22 and 28). Table 22 is HANS's two passive subcases.
extends: base.yaml
model_name_or_path: runs/snli/{architecture}/seed-{seed}
dataset_name: sick
num_train_epochs: 3
eval_sets: [sick, hans, med]
output_dir: runs/snli_then_sick/{architecture}/seed-{seed}
