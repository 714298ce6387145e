"""Metrics, scoring and comparisons between runs."""
