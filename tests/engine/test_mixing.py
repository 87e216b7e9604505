"""Both ways to SGD's 2 × 2 product, since each platform trains with only one of them."""

import numpy as np
import pytest

from mfplay.kernels.mixing import by_matmul, by_passes


@pytest.mark.parametrize("way", [by_matmul, by_passes])
@pytest.mark.parametrize("width", [1, 2, 7, 18])
def test_the_product_equals_a_plain_loop(way, width):
    random, mix_of = np.random.RandomState(width), way(9, width)
    for n in 9, 1, 4:
        old, new = random.normal(size=(2, n, width)), np.empty((2, n, width))
        kept, lr_error, before = random.normal(size=(n, 2)), random.normal(size=n), old.copy()
        mix = mix_of(old)
        product = mix.into(new)
        mix.kept[...], mix.lr_error[...] = kept, lr_error
        product()
        for t, (p, q) in enumerate(before.swapaxes(0, 1)):
            wanted = kept[t, 0] * p + lr_error[t] * q, kept[t, 1] * q + lr_error[t] * p
            np.testing.assert_allclose(new[:, t], wanted, rtol=0, atol=1e-14)
        np.testing.assert_array_equal(old, before)
