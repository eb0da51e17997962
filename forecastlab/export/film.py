"""An animation as a GIF, from frames that a browser has drawn."""

import base64
import io
from collections.abc import Sequence

import numpy as np
from PIL import Image

from forecastlab.core.checks import InputError

MOST_FRAMES, MOST_PIXELS, MOST_BYTES = 60, 864 * 720, 2_900_000
LAST_FRAME_MILLISECONDS = 3000


def gif(frames: Sequence[str], seconds: float) -> bytes:
    """From PNGs in base 64. If it would be too large to post, every other frame goes."""
    try:
        opened = [Image.open(io.BytesIO(base64.b64decode(each)), formats=["PNG"]) for each in frames[: MOST_FRAMES + 1]]
        if not 0 < len(opened) <= MOST_FRAMES or max(each.width * each.height for each in opened) > MOST_PIXELS:
            raise ValueError
        # One palette, so that nothing flickers, and a pixel that stays the same need not be written again.
        samples = [np.array(opened[place].convert("RGB")) for place in (0, len(opened) // 2, -1)]
        palette = Image.fromarray(np.vstack(samples)).quantize(255)
        pictures = [opened.pop(0).convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE) for _ in frames]
    except (OSError, ValueError, Image.DecompressionBombError):
        raise InputError(f"A GIF is made of up to {MOST_FRAMES} pictures of {MOST_PIXELS:,} pixels each.") from None
    while True:
        times = [1000 * seconds / len(pictures)] * (len(pictures) - 1) + [LAST_FRAME_MILLISECONDS]
        pictures[0].save(file := io.BytesIO(), "GIF", save_all=True, append_images=pictures[1:], duration=times, loop=0)
        if file.tell() <= MOST_BYTES:
            return file.getvalue()
        pictures = pictures[::-2][::-1]
