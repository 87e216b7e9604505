"""How λ is charged. Each function gives a row's whole penalty, from its number of ratings."""

import numpy as np

from mfplay.arrays import Floats, Ints
from mfplay.settings import Settings


def factor_penalty(settings: Settings, counts: Ints) -> Floats:
    """What multiplies ‖p‖² in the objective: λ·n, or λ alone."""
    charges = counts if settings.reg_scale == "rating" else np.ones(len(counts))
    return np.multiply(charges, settings.reg, dtype=np.float64)


def bias_penalty(settings: Settings, counts: Ints) -> Floats:
    """What multiplies b² in the objective."""
    if settings.reg_bias == "same":
        return factor_penalty(settings, counts)
    return np.full(len(counts), float(settings.reg_bias))


def penalty_formula(settings: Settings, *, factors: bool, biases: bool) -> str:
    shared = biases and settings.reg_bias == "same"
    terms = []
    if factors or shared:
        sums = []
        for vector, row in (("p", "_{u}"), ("q", "_{i}")):
            parts = [f"‖{vector}{row}‖²"] * factors + [f"b{row}²"] * shared
            size = f"({' + '.join(parts)})" if len(parts) > 1 else parts[0]
            count = f"n{row} " * (settings.reg_scale == "rating")
            sums.append(f"λ Σ{row} {count}{size}")
        terms += sums
    if biases and not shared:
        terms.append("λ_{b} (Σ_{u} b_{u}² + Σ_{i} b_{i}²)")
    return " + ".join(terms)
