"""Prostate MRI radiomics, from images to a validated model and a report.

Each function is the command of the same name, and its options are keywords. An image is a path, an
image of SimpleITK or nibabel, or an array with `spacing=`: millimetres along each of the array's
axes, in the array's own order. Slices lie along the first axis, or along the last if that has the
thick spacing. `axes="zyx"` or `axes="xyz"` says so outright.
"""

from typing import TYPE_CHECKING, Unpack, overload

from . import _native, pyradiomics
from ._features import extract_labels, features_by_label
from ._images import Image, ImageLike, is_image
from ._maps import fit, maps
from ._options import CohortOptions, Document, ExtractOptions, ImageOptions
from ._studies import extract_cohort, predict, run, train
from ._tables import TableLike
from .errors import (
    Error,
    FailedRowWarning,
    InputError,
    MissingFileError,
    Note,
    OutOfMemoryError,
    OutputError,
    UsageError,
)

if TYPE_CHECKING:
    from pandas import DataFrame

__version__ = _native.version()
__all__ = [
    "Error",
    "FailedRowWarning",
    "Image",
    "InputError",
    "MissingFileError",
    "Note",
    "OutOfMemoryError",
    "OutputError",
    "UsageError",
    "extract",
    "extract_labels",
    "fit",
    "maps",
    "predict",
    "pyradiomics",
    "run",
    "train",
]


@overload
def extract(
    image: TableLike, /, *, recipe: Document | None = None, **options: Unpack[CohortOptions]
) -> "DataFrame": ...
@overload
def extract(
    image: ImageLike,
    mask: ImageLike,
    recipe: Document | None = None,
    **options: Unpack[ImageOptions],
) -> dict[str, float]: ...
def extract(
    image: ImageLike,
    mask: ImageLike = None,
    recipe: Document | None = None,
    **options: Unpack[ExtractOptions],
) -> "dict[str, float] | DataFrame":
    """The features of an image under a mask as a dict, or those of a cohort as a DataFrame.

    An undefined feature is NaN. In a mask with several labels, choose one with `label=`, or call
    `extract_labels`.
    """
    if mask is None:
        if is_image(image):
            raise TypeError("extract takes an image and its mask, or a cohort")
        return extract_cohort(image, recipe, options)
    rows = features_by_label(image, mask, recipe, options)
    if len(rows) > 1:
        raise UsageError(
            f"the mask has the labels {', '.join(rows)}. Choose one with label=, or get all from "
            "extract_labels"
        )
    return rows.popitem()[1]
