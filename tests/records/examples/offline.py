import socket

import pytest

from forecastlab.records.examples import public


@pytest.fixture(autouse=True)
def no_network(monkeypatch, tmp_path):
    """An empty folder for public records, and a closed loopback port in place of their real address."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(public, "HOST", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("FORECASTLAB_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield
