"""From files to features: readers, annotators, the annotation cache and the map stage."""

if __name__ == "preprocessing":
    from syntaxbert._aliases import alias

    alias(__name__)
