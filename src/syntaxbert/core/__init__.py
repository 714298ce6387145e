"""Errors, limits, and writing files safely."""
