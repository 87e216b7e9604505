"""What a model has learned, in forms that a person can read."""
