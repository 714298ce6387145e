"""The shipped recipes and launch settings."""
