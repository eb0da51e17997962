"""Where app.py and pages/ are: a wheel carries its own copy, and an editable install uses the checkout's."""

from pathlib import Path

_BUNDLED = Path(__file__).parents[1] / "dashboard"
DASHBOARD = _BUNDLED if _BUNDLED.is_dir() else Path(__file__).parents[2]
