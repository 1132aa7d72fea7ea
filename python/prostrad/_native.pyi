from collections.abc import Callable

def version() -> str: ...
def row_of(names: dict[str, None], values: bytes, number: int, /) -> dict[str, float]: ...
def parameters(prepared: object, /) -> bytes: ...

# Doubles as cells of a CSV row, with NaN as an empty one.
def join_numbers(doubles: bytes, /) -> str: ...

# Fills `doubles` from the last cells of a CSV row, and returns the cells before them.
def split_numbers(row: str, doubles: memoryview, /) -> str: ...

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
