"""Train and evaluate: `accelerate launch run_nli.py [RECIPE] [flags]`. See --help."""

from syntaxbert.core.console import command_line

with command_line():  # A package that is missing gets one message.
    from syntaxbert.training.run import main

if __name__ == "__main__":
    main()
