"""The graft: a stock NLI classifier, whose answers the parses correct."""
