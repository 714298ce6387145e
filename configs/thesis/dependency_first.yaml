# An open question of section 3.1.6: the dependency layer before the constituency layer.
extends: snli.yaml
graph_order: dep_first
output_dir: runs/dependency_first/{architecture}/seed-{seed}
