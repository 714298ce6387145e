"""New labelled pairs, made by editing the parses of a training set."""
