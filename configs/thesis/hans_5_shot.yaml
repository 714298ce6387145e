# In-domain: 5 HANS rows per subcase, continuing from mnli.yaml (Figure 6). Compare with --seeds 5.
extends: base.yaml
model_name_or_path: runs/mnli/{architecture}/seed-42
dataset_name: hans
few_shot: 5
num_train_epochs: 10
head_schedule: encoder
eval_sets: [hans_in_domain=hans]
output_dir: runs/hans_5_shot/{architecture}/seed-{seed}
