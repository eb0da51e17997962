"""A run of figures as the frames of an animation."""

import json
from collections.abc import Sequence

from plotly.io.json import to_json_plotly

from forecastlab.scenes.style import Figure, Spec


def differences(figures: Sequence[Figure]) -> list[Spec]:
    """For each figure, the parts of its `traces` and `layout` that are not the same in all of them.

    Laid over any one of the figures, a frame gives its own. The figures must all have as many traces.
    """
    specs = [json.loads(to_json_plotly(figure)) for figure in figures]
    by_trace = [_varying(versions) for versions in zip(*(spec["data"] for spec in specs), strict=True)]
    layouts = _varying([spec["layout"] for spec in specs])
    return [{"traces": traces, "layout": layout} for *traces, layout in zip(*by_trace, layouts, strict=True)]


def _varying(versions: Sequence[Spec]) -> list[Spec]:
    keys = [key for key in set().union(*versions) if any(each.get(key) != versions[0].get(key) for each in versions)]
    return [{key: each.get(key) for key in keys} for each in versions]
