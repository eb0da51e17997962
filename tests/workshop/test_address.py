"""The computer's interfaces are mocked throughout: nothing here touches a network."""

import socket
from types import SimpleNamespace

import pytest

from forecastlab.workshop import address
from forecastlab.workshop.address import Obstacle, reach

LOCAL = "http://localhost:8501/workshop"


@pytest.fixture(autouse=True)
def interfaces(monkeypatch):
    table = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "wlan0": "192.168.1.23",
        "en5": "169.254.3.4",
        "down": "10.0.0.9",
    }

    def links():
        ipv6 = SimpleNamespace(family=socket.AF_INET6, address="fe80::1")
        return {name: [ipv6, SimpleNamespace(family=socket.AF_INET, address=text)] for name, text in table.items()}

    monkeypatch.setattr(address.psutil, "net_if_addrs", links)
    monkeypatch.setattr(address.psutil, "net_if_stats", lambda: {n: SimpleNamespace(isup=n != "down") for n in table})
    return table


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "[::1]"])
def test_a_server_on_loopback_cannot_be_reached(host):
    url = f"http://{host}:8501/workshop"
    assert reach(url, "127.0.0.1", 8501, False) == ([url], Obstacle.LOOPBACK)


@pytest.mark.parametrize("listens_on", [None, "0.0.0.0", "::"])
@pytest.mark.parametrize("url", [LOCAL, "http://0.0.0.0:8501/workshop"])
def test_a_server_on_all_interfaces_gives_its_network_address(listens_on, url):
    urls = ["http://192.168.1.23:8501/workshop", "http://172.17.0.1:8501/workshop"]
    assert reach(url, listens_on, 8501, False) == (urls, None)


@pytest.mark.parametrize("name", ["VMware Network Adapter VMnet8", "vEthernet (WSL)", "VirtualBox Host-Only Network"])
def test_the_virtual_adapters_of_windows_come_after_its_real_one(interfaces, name):
    interfaces[name] = interfaces.pop("docker0")
    assert reach(LOCAL, "0.0.0.0", 8501, False).urls[0] == "http://192.168.1.23:8501/workshop"


def test_a_computer_without_a_network_says_so(interfaces):
    del interfaces["wlan0"], interfaces["docker0"]
    assert reach(LOCAL, "0.0.0.0", 8501, False) == ([LOCAL], Obstacle.NO_NETWORK)


@pytest.mark.parametrize("url", ["https://example.org/lab/workshop", "http://192.168.1.23:8501/workshop"])
def test_an_address_that_the_facilitator_reached_from_outside_is_kept(url):
    assert reach(url, "127.0.0.1", 8501, True) == ([url], None)


@pytest.mark.parametrize(("url", "forwarded"), [(LOCAL, True), ("http://127.0.0.1/lab/workshop", False)])
def test_a_proxy_is_not_mistaken_for_loopback(url, forwarded):
    assert reach(url, "127.0.0.1", 8501, forwarded) == ([url], Obstacle.LOCAL_NAME)
