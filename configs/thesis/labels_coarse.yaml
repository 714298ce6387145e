# Coarse dependency labels (Table 15).
extends: labels_mid.yaml
dependency_labels: coarse
output_dir: runs/labels_coarse/{architecture}/seed-{seed}
