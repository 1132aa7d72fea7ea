"""The features of one image's lesions."""

import functools
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from . import _native
from ._call import Names, call, model_of, scratch_folder, with_files
from ._images import ImageLike, Inputs
from ._options import Document, ImageOptions, assignments, given, is_path, text_of, to_json
from .errors import UsageError

SERIES_SETTINGS = {
    "b_values": "input.b_values",
    "echo_times": "input.echo_times_ms",
    "times": "input.times_s",
}
# Two versions of a file can have one time stamp, so a small one is compared too.
COMPARED_BYTES = 1 << 16


def with_series_settings(options: Mapping[str, Any]) -> dict[str, Any]:
    """For extract and maps, the b-values or times of a series are settings of the recipe."""
    changed = dict(options)
    for name in SERIES_SETTINGS.keys() & options.keys():
        values = changed.pop(name)
        if is_path(values):
            raise UsageError(f"{name}: give the numbers themselves")
        listed = assignments({SERIES_SETTINGS[name]: np.ravel(values)})
        changed["set"] = assignments(changed.get("set", ())) + listed
    return changed


class _Settings:
    """A recipe or a model as the library has read it."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        with scratch_folder() as scratch:
            files = with_files(options, scratch)
            self.prepared = call(
                "prepare_extraction", (None, None), files, scratch=scratch
            ).prepared
        self.names = Names()


def _identity(document: Any) -> tuple[Any, ...] | None:
    """All that decides what a recipe or a model holds."""
    if document is None:
        return None
    if isinstance(document, Mapping):
        return (None, to_json(document))
    path = text_of(document)
    if not os.path.isfile(path):  # noqa: PTH113 (pathlib would take a tenth of a small call.)
        return (path,)
    with Path(os.fsdecode(path)).open("rb", buffering=0) as file:
        facts = os.fstat(file.fileno())
        return (path, facts.st_ino, facts.st_size, facts.st_ctime_ns, file.read(COMPARED_BYTES))


@functools.lru_cache(maxsize=16)
def _settings(recipe: Any, model: Any, **others: Any) -> _Settings:
    options = {name: value for name, value in others.items() if value is not None}
    for name, identity in (("recipe", recipe), ("model", model)):
        if identity is not None:
            options[name] = json.loads(identity[1]) if identity[0] is None else identity[0]
    return _Settings(options)


def features_by_label(
    image: ImageLike, mask: ImageLike, recipe: Document | None, options: Mapping[str, Any]
) -> dict[str, dict[str, float]]:
    options = given("extract(image, mask)", ImageOptions, options)
    inputs = Inputs(image, options)
    lesions = inputs.mask(mask)
    options = with_series_settings(options)
    inputs.place_masks(options)
    model = model_of(options["model"]) if "model" in options else None
    settings = _settings(
        _identity(recipe),
        _identity(model),
        set=assignments(options.pop("set")) if "set" in options else None,
        seed=options.get("seed"),
        image_name=options.get("image_name"),
        gland="<gland>" if "gland" in options else None,
        quiet=True,  # Each call gives the same notes again.
    )
    if model is not None:
        options["model"] = model if is_path(model) else "<model>"
    reply = call("extract_image", (inputs.image, lesions), options, inputs.held, settings.prepared)
    names = settings.names.of(reply)
    return {
        label: _native.row_of(names, reply.values, number)
        for number, label in enumerate(reply.labels)
    }


def extract_labels(
    image: ImageLike,
    mask: ImageLike,
    recipe: Document | None = None,
    **options: Unpack[ImageOptions],
) -> dict[int | str, dict[str, float]]:
    """As `extract`, for every label or segment of the mask, by its value or its name."""
    if mask is None:
        raise TypeError("extract_labels needs a mask")
    rows = features_by_label(image, mask, recipe, options)
    return {
        int(label) if label.removeprefix("-").isdecimal() else label: row
        for label, row in rows.items()
        if label
    }
