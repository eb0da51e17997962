"""The live room."""


def room_lobby() -> None: ...


def room_view(code: str) -> None: ...
