"""Train and evaluate: `accelerate launch run_nli.py [RECIPE.yaml] [flags]`. See --help."""

from syntaxbert.training.run import main

if __name__ == "__main__":
    main()
