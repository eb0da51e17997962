import base64
import io

import numpy as np
import pytest
from PIL import Image

from forecastlab.core.checks import InputError
from forecastlab.export import film


def png(pixels):
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
    return base64.b64encode(file.getvalue()).decode()


def test_a_gif_too_large_to_post_loses_frames_but_not_its_end(monkeypatch):
    monkeypatch.setattr(film, "MOST_BYTES", 20_000)
    noise = 16 * np.random.default_rng(0).integers(0, 16, (12, 80, 80), np.uint8)
    file = film.gif(list(map(png, noise)), 3)
    with Image.open(io.BytesIO(file)) as result:
        assert len(file) <= 20_000 and 1 < result.n_frames < 12
        result.seek(result.n_frames - 1)
        assert (np.array(result.convert("L")) == noise[-1]).all()


@pytest.mark.parametrize("shapes", [[], [(2, 2)] * 61, [(2, 2), (2000, 2000)], [(2, 2), (3, 3)], [None]])
def test_too_many_too_large_or_broken_frames_are_refused(shapes):
    with pytest.raises(InputError, match="up to 60"):
        film.gif([png(np.zeros(shape, np.uint8)) if shape else "no picture" for shape in shapes], 3)
