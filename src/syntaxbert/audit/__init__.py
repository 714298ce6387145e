"""Where an NLI model fails, on minimal pairs that are made from the user's own sentences."""
