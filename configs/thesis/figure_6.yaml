# Figure 6, from a public NLI model whose classifier every architecture keeps. In-domain: it trains
# on HANS. The rates and epochs are untuned. See docs/results-layers.md for the sweep.
extends: base.yaml
model_name_or_path: cross-encoder/nli-MiniLM2-L6-H768
parser: spacy
dataset_name: hans
few_shot: 5
num_train_epochs: 5
head_schedule: encoder
eval_sets: [hans_in_domain=hans]
max_eval_samples: 1500
seed: 1
output_dir: runs/figure_6/{architecture}/seed-{seed}
