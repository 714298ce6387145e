# Mid-grained dependency labels (Table 15).
extends: snli.yaml
architecture: dep
dependency_labels: mid
output_dir: runs/labels_mid/{architecture}/seed-{seed}
