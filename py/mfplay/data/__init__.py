"""Ratings, splits, file readers and the built-in data sets."""
