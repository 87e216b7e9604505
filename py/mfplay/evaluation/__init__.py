"""How good a model is: errors, ranking metrics and sweeps."""
