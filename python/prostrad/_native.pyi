from collections.abc import Callable

def version() -> str: ...
def row_of(names: dict[str, None], values: bytes, number: int, /) -> dict[str, float]: ...
def parameters(prepared: object, /) -> bytes: ...

# Returns the status, the error, the messages, the features' names and values, and any preparation.
def call(
    function: str,
    first: bytes | None,
    second: bytes | None,
    options: dict[str, object],
    images: tuple[object, ...],
    prepared: object,
    room_for_map: Callable[..., object] | None,
    progress: Callable[[str, int, int], object] | None,
    hears_signals: bool,
    /,
) -> tuple[int, bytes, bytes, bytes, bytes, object]: ...
