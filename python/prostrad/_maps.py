"""Feature maps and fitted maps, as arrays."""

import os
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from ._call import call, scratch_folder, with_files
from ._features import with_series_settings
from ._images import Geometry, ImageLike, Inputs, in_own_order
from ._options import Document, FitOptions, MapOptions, given
from .errors import OutOfMemoryError


class Rooms:
    """Makes the arrays that the library fills."""

    def __init__(self) -> None:
        self.arrays: dict[str, NDArray[Any]] = {}
        self.geometries: dict[str, Geometry] = {}
        self._free_bytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")

    def __call__(self, name: str, kind: str, shape: tuple[int, ...], grid: Any) -> NDArray[Any]:
        array = np.empty(shape, kind)
        # The system promises any amount, and then kills the process that uses it.
        self._free_bytes -= array.nbytes
        if self._free_bytes < 0:
            raise OutOfMemoryError(
                f"only {len(self.arrays)} maps of this size fit this machine's memory. Choose "
                "fewer features, crop the image, or write files with the command"
            )
        self.arrays[name], self.geometries[name] = array, Geometry(*grid)
        return array

    def in_order(self, axes: str) -> dict[str, NDArray[np.float32]]:
        return {name: in_own_order(array, axes) for name, array in self.arrays.items()}


def maps(
    image: ImageLike,
    mask: ImageLike = None,
    recipe: Document | None = None,
    **options: Unpack[MapOptions],
) -> dict[str, NDArray[np.float32]]:
    """A map of each local feature, with the image's own shape and NaN outside the mask.

    For a file, the axes are x, y and z, as nibabel would give them.
    """
    chosen = given("maps", MapOptions, options)
    inputs, rooms = Inputs(image, chosen), Rooms()
    region = inputs.mask(mask)
    chosen = with_series_settings(chosen if recipe is None else chosen | {"recipe": recipe})
    inputs.place_masks(chosen)
    with scratch_folder() as scratch:
        files = with_files(chosen, scratch)
        call("maps", (inputs.image, region), files, inputs.held, None, rooms, scratch)
    return rooms.in_order(inputs.axes)


def fit(
    model: str, series: ImageLike, mask: ImageLike = None, **options: Unpack[FitOptions]
) -> dict[str, NDArray[np.float32]]:
    """The maps of "adc", "kurtosis", "t2" or "dce", with the shape of one frame of the series.

    An array needs no spacing. Its frames lie along the end that is as long as the list of
    `b_values`, `echo_times` or `times`.
    """
    if not isinstance(model, str):
        raise TypeError("fit takes the model's name first, as in fit('adc', series)")
    chosen = given("fit", FitOptions, options)
    inputs, rooms = Inputs(series, chosen, is_series=True), Rooms()
    if mask is not None:
        chosen["mask"] = mask
    inputs.place_masks(chosen)
    call("fit", (model, inputs.image), chosen, inputs.held, None, rooms)
    return rooms.in_order(inputs.axes)
