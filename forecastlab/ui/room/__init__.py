"""The live room: its lobby, and the room as its facilitator and its participants see it."""

from forecastlab.ui.room.door import room_view
from forecastlab.ui.room.lobby import room_lobby

__all__ = ["room_lobby", "room_view"]
