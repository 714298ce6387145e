"""Analyses of parses and predictions."""
