# An open question of section 3.1.6: layers that see more than one arc away.
extends: snli.yaml
num_graph_layers: 3
output_dir: runs/deeper/{architecture}/seed-{seed}
