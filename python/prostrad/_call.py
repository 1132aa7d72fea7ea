"""One call of the library: its failure becomes an exception, and its messages warnings."""

import contextlib
import logging
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from . import _native, errors
from ._options import encode, is_path, text_of, to_json

LOGGER = logging.getLogger("prostrad")
PACKAGE = str(Path(__file__).parent)
ERRORS = {
    1: errors.InputError,
    2: errors.UsageError,
    3: errors.OutputError,
    4: errors.OutOfMemoryError,
}


class Reply(NamedTuple):
    labels: list[str]  # Of each row.
    names: bytes  # Of the features, each followed by a zero.
    values: bytes  # Doubles, row by row.
    diagnostics: str
    prepared: object


def _warn(text: str, category: type[Warning]) -> None:
    """Points at the user's own line."""
    level, frame = 1, sys._getframe()
    while frame.f_back is not None and frame.f_code.co_filename.startswith(PACKAGE):
        level, frame = level + 1, frame.f_back
    warnings.warn(text, category, stacklevel=level)


def _failure(status: int, text: str) -> errors.Error:
    # The library speaks in the C locale, so these words do not change.
    is_missing = status == 1 and "(No such file or directory)" in text
    return (errors.MissingFileError if is_missing else ERRORS[status])(text)


def call(
    function: str,
    inputs: tuple[object, object],
    options: Mapping[str, Any],
    images: tuple[object, ...] = (),
    prepared: object = None,
    room_for_map: Callable[..., object] | None = None,
    scratch: Path | None = None,
) -> Reply:
    """Messages name the files in `scratch` without that folder."""
    first, second = inputs
    status, error, messages, names, values, made = _native.call(
        function,
        None if first is None else text_of(first),
        None if second is None else text_of(second),
        encode(options),
        images,
        prepared,
        room_for_map,
        options.get("progress"),
        threading.current_thread() is threading.main_thread(),
    )
    if scratch is not None:
        folder = os.fsencode(scratch) + b"/"
        error, messages = error.replace(folder, b""), messages.replace(folder, b"")
    labels, diagnostics = [], "{}"
    for message in messages.decode(errors="replace").split("\0")[:-1]:
        kind, text = message[0], message[1:]
        if kind == "L":
            labels.append(text)
        elif kind == "D":
            diagnostics = text
        elif kind == "F":
            # With no row left, the exception tells the cause.
            if status == 0 or function != "extract_image":
                _warn(text, errors.FailedRowWarning)
        elif kind == "R":
            LOGGER.info("%s", text)
        elif not options.get("quiet"):
            _warn(text, errors.Note)
    if status != 0:
        raise _failure(status, error.decode(errors="replace"))
    return Reply(labels, names, values, diagnostics, made)


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    import tempfile

    with tempfile.TemporaryDirectory(prefix="prostrad-") as folder:
        yield Path(folder).absolute()


def model_of(model: Any) -> Any:
    """The document or its file, also from the results or the folder of a training run."""
    if is_path(model):
        path = Path(os.fsdecode(model))
        return path / "model.json" if path.is_dir() else model
    if not isinstance(model, Mapping):
        raise TypeError("a model is what train or run returned, or the path of its model.json")
    return model["model"] if "results" in model and "model" in model else model


def with_files(options: Mapping[str, Any], scratch: Path) -> dict[str, Any]:
    """The options with a file in the place of a recipe or a model that is a dict."""
    changed = dict(options)
    if "model" in changed:
        changed["model"] = model_of(changed["model"])
    for name in ("recipe", "model"):
        if isinstance(changed.get(name), Mapping):
            path = scratch / f"{name}.json"
            path.write_text(to_json(changed[name]), encoding="utf-8")
            changed[name] = path
    return changed


class Names:
    """Keeps the features' names as strings while they stay the same from call to call."""

    def __init__(self) -> None:
        self._latest: tuple[bytes, dict[str, Any]] = (b"", {})

    def of(self, reply: Reply) -> dict[str, Any]:
        """A dict with those keys, which is quicker to copy than to build. Do not change it."""
        joined, keys = self._latest
        if joined != reply.names:
            keys = dict.fromkeys(reply.names.decode().split("\0")[:-1])
            self._latest = (reply.names, keys)
        return keys
