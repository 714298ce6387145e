"""The rules that compare two sentences, for the graft, `verify`, `audit` and `augment`."""
