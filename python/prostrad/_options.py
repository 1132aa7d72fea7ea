"""The keywords of each function, and how they become the library's options."""

import functools
import json
import operator
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from .errors import UsageError

FilePath: TypeAlias = str | os.PathLike[str]
Texts: TypeAlias = str | Iterable[str]
Document: TypeAlias = FilePath | Mapping[str, Any]


class Common(TypedDict, total=False):
    spacing: ArrayLike | None
    axes: str | None
    seed: int | None
    threads: int | None
    isa: str | None
    quiet: bool
    progress: Callable[[str, int, int], object] | None


class Settable(Common, total=False):
    set: Mapping[str, Any] | Texts | None


class SeriesAxes(TypedDict, total=False):
    b_values: ArrayLike | FilePath | None
    echo_times: ArrayLike | FilePath | None
    times: ArrayLike | FilePath | None


class FitOptions(Common, SeriesAxes, total=False):
    arrival: float | None
    label: int | str | None
    output: FilePath | None


class ImageOptions(Settable, SeriesAxes, total=False):
    model: Document | None
    image_name: str | None
    as_: str | None
    gland: Any
    label: int | str | None
    output: FilePath | None


class MapOptions(ImageOptions, total=False):
    zones: Any
    features: Texts | None
    exclude: Texts | None


class TableOptions(Settable, total=False):
    column: Mapping[str, str] | Texts | None
    encoding: str | None
    folder: FilePath | None


class CohortOptions(TableOptions, total=False):
    model: Document | None
    images: Texts | None
    perturb: int | None
    output: FilePath | None


class ExtractOptions(ImageOptions, CohortOptions, total=False):
    pass


class PredictOptions(TableOptions, total=False):
    label: str | None
    positive: Any
    unit: str | None


class TrainOptions(PredictOptions, total=False):
    recipe: Document | None
    images: Texts | None
    features: Texts | None
    exclude: Texts | None
    protocol: str | None
    compare: bool
    permutations: int | None


class RunOptions(TrainOptions, total=False):
    perturb: int | None
    shard: str | None
    stage: str | None


MOST_THREADS = 100_000
PATH_TYPES = (str, bytes, os.PathLike)


@functools.cache
def _names(kind: type) -> frozenset[str]:
    return frozenset(kind.__annotations__)


def given(function: str, kind: type, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that have a value. One that `kind` lacks is refused."""
    found = {name: value for name, value in options.items() if value is not None}
    if unknown := found.keys() - _names(kind):
        known = ", ".join(sorted(_names(kind)))
        raise TypeError(f"{function} has no option '{min(unknown)}'. It takes {known}")
    if "as_" in found:
        found["image_name"] = found.pop("as_")
    return found


def is_path(value: object) -> bool:
    return isinstance(value, PATH_TYPES)


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"{type(value).__name__} cannot be the value of a setting")


to_json = json.JSONEncoder(default=_plain, ensure_ascii=False).encode


def text_of(value: Any) -> bytes:
    """A value as it would be typed, with commas between the items of a list."""
    if is_path(value):
        return os.fsencode(value)
    if isinstance(value, np.ndarray | np.generic):
        return text_of(value.tolist())
    if isinstance(value, Iterable):
        return b",".join(map(text_of, value))
    return (str(value).lower() if isinstance(value, bool) else str(value)).encode()


def assignments(value: Any) -> tuple[bytes, ...]:
    """KEY=VALUE for each item of a mapping, or those texts themselves."""
    if not isinstance(value, Mapping):
        return tuple(map(text_of, [value] if isinstance(value, str) else value))
    nested = (list, tuple, Mapping, np.ndarray)
    return tuple(
        text_of(key)
        + b"="
        + text_of(to_json(item) if isinstance(item, nested) else "" if item is None else item)
        for key, item in value.items()
    )


def encode(options: Mapping[str, Any]) -> dict[str, object]:
    encoded: dict[str, object] = {}
    for name, value in options.items():
        if name in ("set", "column"):
            encoded[name] = assignments(value)
        elif name == "compare":
            encoded[name] = bool(value)
        elif name == "threads":
            if not 1 <= value <= MOST_THREADS:
                raise UsageError(f"threads: give a whole number from 1 to {MOST_THREADS}")
            encoded[name] = operator.index(value)
        elif name not in ("quiet", "progress", "spacing", "axes"):
            encoded[name] = text_of(value)
    return encoded
