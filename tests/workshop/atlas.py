"""Where cities are, read and measured in another way than the quiz's."""

import re
from functools import cache
from importlib.resources import files

import numpy as np

from forecastlab.workshop.topics import SPELLINGS


@cache
def positions():
    lines = files("tzdata").joinpath("zoneinfo/zone.tab").read_text(encoding="utf-8").splitlines()
    places = {}
    for _, where, zone, *_ in (line.split("\t") for line in lines if not line.startswith("#")):
        north, east = re.findall(r"[+-]\d+", where)
        places[zone.split("/")[-1].replace("_", " ")] = degrees(north.ljust(7, "0")), degrees(east.ljust(8, "0"))
    return places | {ours: places[theirs] for theirs, ours in SPELLINGS.items() if theirs in places}


def degrees(text):
    return int(f"{text[0]}1") * (int(text[1:-4]) + int(text[-4:-2]) / 60 + int(text[-2:]) / 3600)


def crow_flies(one, other):
    """In kilometres, from the straight line through the Earth."""
    north, east = np.radians([positions()[one], positions()[other]]).T
    points = np.array([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
    return 2 * 6371 * np.arcsin(np.linalg.norm(np.diff(points)) / 2)
