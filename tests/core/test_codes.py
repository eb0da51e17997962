import numpy as np
import pytest

from forecastlab.core.codes import sorting_order


@pytest.mark.parametrize("kind", [np.int8, np.int64, float, bool])
@pytest.mark.parametrize("span", [3, 2**62])
def test_the_sorting_order_is_numpys_stable_one(kind, span):
    rng = np.random.default_rng(0)
    first, second = rng.integers(-100, 100, 500).astype(kind), rng.integers(-span, span, 500)
    assert sorting_order(first, second).tolist() == np.lexsort((second, first)).tolist()
