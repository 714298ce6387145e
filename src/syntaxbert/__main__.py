"""`python -m syntaxbert`."""

from syntaxbert.cli import main

if __name__ == "__main__":
    main()
