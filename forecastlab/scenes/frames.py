"""A scene as player.js takes it. A reel is the frames of one handle; the browser shows them, and holds no formulas."""

import base64
import hashlib
import math
import time
import zlib
from collections.abc import Callable
from typing import Any

import orjson

from forecastlab.core.checks import InputError
from forecastlab.scenes import markup
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle
from forecastlab.scenes.scene import Scene


def as_json(content: Any) -> str:
    """Of anything that holds arrays, such as a figure."""
    return orjson.dumps(content, lambda each: each.tolist(), orjson.OPT_SERIALIZE_NUMPY).decode()


def at_rest(scene: Scene, given: Given) -> dict[str, Any]:
    """What the player needs before it has any frames."""
    return {"handles": [_described(each, given) for each in scene.handles], "taps": scene.taps and scene.taps.places}


def reel_id(handle: Handle, given: Given) -> str:
    """It stays the same while only this handle moves."""
    start = given | handle.sets(handle.stops[0])
    settings = sorted((key, texts) for key, texts in {**start.link, **start.private}.items() if texts)
    return hashlib.sha256(repr((handle.label, handle.all_stops, settings, id(given.dataset))).encode()).hexdigest()[:16]


def reel(make: Callable[[Given], Scene], handle: Handle, given: Given, most_seconds: float = math.inf) -> str | None:
    """Packed, since frames differ little. None if they take too long, or one cannot be shown."""
    deadline, frames = time.thread_time() + most_seconds, []
    for stop in handle.all_stops:
        there = given | handle.sets(stop)
        try:
            scene = make(there)
        except InputError:
            return None
        if time.thread_time() > deadline:
            return None
        frames.append(frame(scene, there))
    return packed(frames)


def frame(scene: Scene, given: Given) -> dict[str, Any]:
    places = [each.place and each.place(each.now) for each in scene.handles]
    return {"words": markup.opening(scene), "figure": scene.figure, "places": places, "query": given.query}


def packed(content: Any, level: int = 4) -> str:
    """As deflated JSON in base 64, for the player's `unpack`."""
    return base64.b64encode(zlib.compress(as_json(content).encode(), level)).decode()


def _described(handle: Handle, given: Given) -> dict[str, Any]:
    stops = handle.all_stops
    return {
        "label": handle.label,
        "stops": stops,
        "now": stops.index(handle.now),
        "words": [handle.words(stop) for stop in stops],
        "path": handle.place and [handle.place(stop) for stop in stops],
        "colour": handle.colour,
        "seconds": handle.seconds,
        "again": handle.again is not None,
        "tapped": handle.tapped is not None,
        "reel": reel_id(handle, given),
    }
