"""Training runs: arguments, data, optimisation and model cards."""
