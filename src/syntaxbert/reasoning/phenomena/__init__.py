"""What a graft can tell about a pair: one file for each phenomenon."""
