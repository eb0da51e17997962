import numpy as np
import pytest
from scipy import stats

from forecastlab.core.intervals import standard_error, t_margin

FIRST = np.array([1.0, 4, 2, 8, 5])


@pytest.mark.parametrize("comparisons", [1, 4])
def test_the_margins_are_those_of_scipys_t_tests(comparisons):
    level = 1 - 0.05 / comparisons
    one = stats.ttest_1samp(FIRST, 0).confidence_interval(level)
    assert t_margin(standard_error(FIRST), 4, comparisons) == pytest.approx((one.high - one.low) / 2)


def test_one_value_gives_no_interval():
    assert np.isnan(t_margin(standard_error(FIRST[:1]), 0))
