"""The card template, and a card per architecture. Training fills them in."""

if __name__ == "model_cards":
    from syntaxbert._aliases import alias

    alias(__name__)
