from pathlib import Path

import pytest
import scipy.linalg  # noqa: F401  (only the thread pools that are loaded can be limited)
from hypothesis import settings
from threadpoolctl import threadpool_limits

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
threadpool_limits(1)


@pytest.fixture(autouse=True)
def shown_figures(monkeypatch):
    """What `figure.show()` was called on, where it would open a browser."""
    figures = []
    monkeypatch.setattr("plotly.graph_objects.Figure.show", lambda figure: figures.append(figure))
    return figures


@pytest.fixture(scope="session")
def real_data():
    """The folder of real forecast records, which are not ours to ship."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the real forecast records are not beside this checkout")
    return SHARED / "data"


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "browser":
            item.add_marker(pytest.mark.slow)
