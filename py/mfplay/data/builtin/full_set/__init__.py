"""Holds films-full.npz. It is a package so that the page downloads it only on import."""
