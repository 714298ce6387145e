"""The card template, and a card per architecture. Training fills them in."""
