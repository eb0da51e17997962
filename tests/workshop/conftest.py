import pytest

from forecastlab.workshop.rooms import Rooms


class Clock:
    now = 1_800_000_000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def store_path(tmp_path):
    return tmp_path / "store" / "rooms.sqlite"


@pytest.fixture
def rooms(store_path, clock):
    rooms = Rooms(store_path, clock)
    yield rooms
    rooms.database.close()
