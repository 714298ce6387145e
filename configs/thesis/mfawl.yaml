# MultiNLI, FEVER-NLI, ANLI, WANLI and LingNLI together (Tables 14 and 30).
extends: mnli.yaml
dataset_name: [mnli, fever, anli, wanli, lingnli]
skip_blank: true  # FEVER-NLI has claims without evidence.
eval_sets: [mnli_mismatched, anli, wanli, lingnli, hans, med]
output_dir: runs/mfawl/{architecture}/seed-{seed}
