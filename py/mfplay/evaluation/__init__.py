"""How good a model is: errors and ranking metrics."""
