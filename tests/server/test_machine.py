import psutil
import pytest

import forecastlab as fl
from forecastlab.records.reading import limits
from forecastlab.server.machine import detected_memory, limits_alone, memory

MACHINE = psutil.virtual_memory().total
CONTROL_GROUPS = {
    "version 2 in a container": ("0::/", {"memory.max": "500000000\n"}, 500_000_000),
    "version 2, limited above": ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": "600000000"}, 600_000_000),
    "version 1 in a container": ("4:memory:/docker/1f\n0::/", {"memory/memory.limit_in_bytes": "7000000"}, 7_000_000),
    "version 1, unlimited": ("4:memory:/", {"memory/memory.limit_in_bytes": "9223372036854771712"}, MACHINE),
    "another group's limit": ("0::/a", {"b/memory.max": "1"}, MACHINE),
}


@pytest.mark.parametrize(("groups", "files", "expected"), CONTROL_GROUPS.values(), ids=CONTROL_GROUPS)
def test_a_containers_limit_is_found(tmp_path, groups, files, expected):
    for name, text in {"proc/self/cgroup": groups, **{f"sys/fs/cgroup/{name}": files[name] for name in files}}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert detected_memory(tmp_path) == expected


def test_without_control_groups_it_is_the_machines_memory(tmp_path):
    assert detected_memory(tmp_path) == MACHINE


def test_the_setting_overrides_it_and_the_limits_follow(monkeypatch):
    monkeypatch.setenv("FORECASTLAB_MEMORY", "690")
    assert memory() == 690_000_000
    with (
        limits.applied(limits_alone()),
        pytest.raises(fl.InputError, match=r"limit of 1,300,000 forecasts\. .* more memory.* up to 2,000,000"),
    ):
        fl.read_forecasts(b"p,y,count\n0.5,1,1300001\n0.2,0,7", count="count")
    monkeypatch.setenv("FORECASTLAB_MEMORY", "2000")
    assert limits_alone()[:5] == (100, 2_000_000, 25_000, 25_000_000, 10_000_000)


@pytest.mark.parametrize("value", ["2", "2GB", "690.5", "-700", "lots", "9" * 5000], ids=lambda value: value[:5])
def test_a_bad_setting_is_named(monkeypatch, value):
    monkeypatch.setenv("FORECASTLAB_MEMORY", value)
    with pytest.raises(fl.InputError, match="FORECASTLAB_MEMORY must be a whole number of megabytes"):
        memory()
