# In-domain: 10 HANS rows per subcase (Figure 6).
extends: hans_5_shot.yaml
few_shot: 10
output_dir: runs/hans_10_shot/{architecture}/seed-{seed}
