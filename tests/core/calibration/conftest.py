import numpy as np
import pytest
from scipy.special import expit


@pytest.fixture
def private_evidence():
    """50 forecasters on 30 questions. Each sees their own signal and applies Bayes' rule, so each is calibrated."""

    def draw(seed):
        random = np.random.default_rng(seed)
        y = np.repeat(random.random(30) < 0.5, 50).astype(float)
        return expit(1.2 * (1.2 * (y - 0.5) + random.standard_normal(y.size))), y, np.repeat(np.arange(30), 50)

    return draw
