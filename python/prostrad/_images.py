"""Arrays and other libraries' images, as the library takes them."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._options import is_path
from .errors import InputError, UsageError

# A path, an array, an Image, or an image of SimpleITK or nibabel.
ImageLike: TypeAlias = Any

IDENTITY = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0)
RAS_TO_LPS = np.array([[-1.0], [-1.0], [1.0]])
MILLIMETRES_IN_NIFTI_UNIT = {1: 1e3, 3: 1e-3}


class Image(NamedTuple):
    """An array with its place in the patient.

    `spacing` is in mm, with a number for each axis of the array, in the array's own order. `axes`
    names those, as in "zyx" or "xyzt". `origin` and `direction` are as SimpleITK gives them.
    """

    array: ArrayLike
    spacing: ArrayLike | None
    axes: str | None = None
    origin: Sequence[float] = (0.0, 0.0, 0.0)
    direction: ArrayLike = IDENTITY


class Geometry(NamedTuple):
    """The fields of prad_image."""

    dimensions: int
    spacing: Sequence[float]
    origin: Sequence[float]
    direction: Sequence[float]
    direction_has_spacing: bool = False


class Held(NamedTuple):
    voxels: NDArray[Any]  # Contiguous, with the axes t, z, y and x.
    axes: str  # Of the user's array.
    geometry: Geometry
    slope: float = 1.0
    intercept: float = 0.0


@functools.cache
def _turn(axes: str) -> tuple[tuple[Any, ...], tuple[int, ...]]:
    """The index that appends the absent axes, and the order that then gives t, z, y and x."""
    absent = [axis for axis in "tzyx" if axis not in axes]
    return (..., *[None] * len(absent)), tuple(map([*axes, *absent].index, "tzyx"))


@functools.cache
def _native_type(kind: str, size: int) -> np.dtype[Any]:
    """The nearest one that the library reads, in this machine's byte order."""
    return np.dtype(
        f"f{min(max(size, 4), 8)}" if kind == "f" else f"{kind.replace('b', 'u')}{size}"
    )


def _plain_array(array: Any) -> NDArray[Any]:
    if hasattr(array, "filled") and np.ma.is_masked(array):
        raise InputError(
            "the array hides some voxels, which would count all the same. Give "
            "image.astype(float).filled(numpy.nan) to leave them out, or mask.filled(0)"
        )
    return np.asarray(array)


def _voxels(array: NDArray[Any], axes: str) -> NDArray[Any]:
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind not in "biuf":
        raise InputError(f"the voxels are of type {array.dtype}. Give real numbers")
    if array.size == 0:
        raise InputError(f"the array has the shape {array.shape}, and so no voxels")
    index, order = _turn(axes)
    turned = (array.view(np.uint8) if kind == "b" else array)[index].transpose(order)
    voxels = np.ascontiguousarray(turned, _native_type(kind, size))
    return voxels if voxels.flags.aligned else voxels.copy()


def in_own_order(voxels: NDArray[Any], axes: str) -> NDArray[Any]:
    """A view of a map whose axes are z, y and x, with those of the image that it came from."""
    kept = [axis for axis in "zyx" if axis in axes]
    lengths = [voxels.shape["zyx".index(axis)] for axis in kept]
    return voxels.reshape(lengths).transpose([kept.index(axis) for axis in axes if axis != "t"])


def _space_axes(shape: Sequence[int], spacing: Sequence[float], has_spacing: bool) -> str:
    """Slices lie along the first axis, unless the spacing shows them to lie along the last."""
    if len(shape) < 3:
        return "zyx"[3 - len(shape) :]
    first, middle, last = spacing
    axes = "xyz" if last > 1.25 * max(first, middle) else "zyx"
    length = dict(zip(axes, shape, strict=True))
    is_thick = axes == "xyz" or first > 1.25 * max(middle, last)
    is_narrow = 2 * length["x"] <= min(length["y"], length["z"])
    # A crop can have any shape, but two equal lengths are most likely those of its slices.
    if is_thick and (is_narrow or length["x"] < length["y"] == length["z"]):
        raise UsageError(
            f"a spacing of {tuple(spacing)} looks reversed for the shape {tuple(shape)}. Give it "
            "in the order of the array's axes, which for SimpleITK's arrays is GetSpacing()[::-1]. "
            f"If it is right, say so with axes='{axes}'"
        )
    if is_narrow and has_spacing:
        raise UsageError(
            f"a spacing of {tuple(spacing)} does not show which axis of the shape {tuple(shape)} "
            "holds the slices. Give axes='xyz' if it is the last, or axes='zyx' if it is the first"
        )
    return axes


def _frames_lead(shape: Sequence[int], frames: int | None, space: str | None) -> bool:
    if len(shape) > 1 and shape[0] == shape[-1] == frames:
        raise UsageError(
            f"the frames could lie along either end of the shape {tuple(shape)}. Name the axes, as "
            "in axes='xyzt' or axes='tzyx'"
        )
    return shape[0] == frames or (shape[-1] != frames and space == "zyx")


def _lengths(spacing: ArrayLike | None, count: int) -> list[float]:
    lengths = np.asarray(1.0 if spacing is None else spacing, float)
    return [float(lengths)] * count if lengths.ndim == 0 else lengths.ravel().tolist()


def _layout(
    image: Image, shape: Sequence[int], frames: int | None, is_series: bool
) -> tuple[str, dict[str, float]]:
    """The letter of each axis, and the spacing along those of space."""
    axes, count = image.axes, len(shape)
    if not (1 if is_series else 2) <= count <= 4:
        raise InputError(f"the array has the shape {tuple(shape)}. Give 2, 3 or 4 axes")
    has_frames = is_series or count == 4 or "t" in (axes or "")
    spacing = _lengths(image.spacing, count - has_frames)
    if has_frames and "t" not in (axes or ""):
        leads = _frames_lead(shape, frames, axes)
        place = 0 if leads else count - 1
    else:
        place = axes.index("t") if axes and has_frames else count
    if has_frames and len(spacing) == count and place < count:
        del spacing[place]
    if len(spacing) != count - has_frames:
        raise UsageError(f"spacing has {len(spacing)} numbers. Give one for each axis of space")
    space = (axes or "").replace("t", "") or _space_axes(
        [*shape[:place], *shape[place + 1 :]], spacing, image.spacing is not None
    )
    if sorted(space) != sorted("xyz"[: len(spacing)]) or len(axes or "") > count:
        raise UsageError(
            f"axes='{axes}' does not fit the shape {tuple(shape)}. Give a letter for each axis, "
            "as in 'zyx', 'xyz', 'yx' or 'xyzt'"
        )
    letters = space[:place] + "t" * has_frames + space[place:]
    return letters, dict(zip(space, spacing, strict=True))


def _from_array(image: Image, frames: int | None, is_series: bool) -> Held:
    if image.spacing is None and not is_series:
        raise UsageError("an array needs its spacing in mm, as in spacing=(3.0, 0.5, 0.5)")
    array = _plain_array(image.array)
    axes, spacing = _layout(image, array.shape, frames, is_series)
    geometry = Geometry(
        3 if "z" in axes else 2,
        [spacing.get(axis, 1.0) for axis in "xyz"],
        [*image.origin, 0.0][:3],
        _three_by_three(image.direction),
    )
    return Held(_voxels(array, axes), axes, geometry)


def _three_by_three(direction: Any) -> Sequence[float]:
    terms = (
        direction
        if isinstance(direction, tuple) and len(direction) > 3
        else np.ravel(direction).tolist()
    )
    if len(terms) == 4:
        return (*terms[:2], 0.0, *terms[2:], 0.0, 0.0, 0.0, 1.0)
    return (*terms[0:3], *terms[4:7], *terms[8:11]) if len(terms) == 16 else terms


def _from_simple_itk(image: Any) -> Held:
    import SimpleITK

    dimensions = image.GetDimension()
    axes = "tzyx"[-dimensions:] + "t" * (image.GetNumberOfComponentsPerPixel() > 1)
    array = SimpleITK.GetArrayViewFromImage(image)
    if array.ndim > 4:
        raise InputError("the image has more than one axis beside those of space")
    geometry = Geometry(
        min(dimensions, 3),
        (*image.GetSpacing(), 1.0)[:3],
        (*image.GetOrigin(), 0.0)[:3],
        _three_by_three(image.GetDirection()),
    )
    return Held(_voxels(array, axes[: array.ndim]), axes[: array.ndim], geometry)


def _nibabel_geometry(image: Any, dimensions: int) -> Geometry:
    """As the file would give it, if the image were saved."""
    header, affine = image.header, image.affine
    is_nifti = hasattr(header, "get_sform")
    unit = MILLIMETRES_IN_NIFTI_UNIT.get(int(header["xyzt_units"]) & 7, 1.0) if is_nifti else 1.0
    spacing = [unit * float(size) for size in (*header.get_zooms()[:dimensions], 1 / unit)[:3]]
    if is_nifti and int(header["sform_code"]) > 0:
        affine = (header.get_sform() if affine is None else affine).astype(header["srow_x"].dtype)
    elif affine is None or (
        is_nifti and header["qform_code"] <= 0 and np.allclose(affine, header.get_base_affine())
    ):
        # With no orientation nibabel makes one up, which is not the one that ITK and we take.
        return Geometry(dimensions, spacing, (0.0, 0.0, 0.0), IDENTITY)
    x, y, z = (affine[:3] * (unit * RAS_TO_LPS)).tolist()
    return Geometry(dimensions, spacing, (x[3], y[3], z[3]), (*x[:3], *y[:3], *z[:3]), True)


def _from_nibabel(image: Any) -> Held:
    data = image.dataobj
    is_stored = hasattr(data, "slope")
    array = np.asarray(data.get_unscaled() if is_stored else data)
    if array.ndim < 2 or any(length != 1 for length in array.shape[4:]):
        raise InputError(f"the image has the shape {array.shape}. Give 2, 3 or 4 axes")
    axes = "xyzt"[: array.ndim]
    return Held(
        _voxels(array.reshape(array.shape[:4]), axes),
        axes,
        _nibabel_geometry(image, min(array.ndim, 3)),
        float(data.slope) if is_stored else 1.0,
        float(data.inter) if is_stored else 0.0,
    )


def _is_placed(image: object) -> bool:
    return isinstance(image, Image) or hasattr(image, "GetSpacing") or hasattr(image, "dataobj")


def is_bare_image(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.ndim > 1


def is_image(value: object) -> bool:
    return _is_placed(value) or is_bare_image(value)


def hold(image: ImageLike, options: Mapping[str, Any], is_series: bool = False) -> Held:
    if not _is_placed(image):
        if image is None or isinstance(image, int | float | Mapping):
            raise TypeError(f"an image is a path, an array or an image object, not {image!r}")
        image = Image(image, options.get("spacing"), options.get("axes"))
    if not isinstance(image, Image):
        return _from_nibabel(image) if hasattr(image, "dataobj") else _from_simple_itk(image)
    listed = [options[name] for name in ("b_values", "echo_times", "times") if name in options]
    frames = len(listed[0]) if listed and not is_path(listed[0]) else None
    return _from_array(image, frames, is_series)


def _on_grid_of(image: Held | None, mask: ArrayLike, role: str) -> Held:
    if image is None:
        raise UsageError(
            f"the {role} is a bare array and the image a file, so nothing says how they lie on "
            "each other. Load the image too, with SimpleITK or nibabel"
        )
    array, axes = _plain_array(mask), image.axes.replace("t", "")
    shape = tuple(image.voxels.shape["tzyx".index(axis)] for axis in axes)
    if array.shape != shape:
        raise InputError(f"the {role} has the shape {array.shape}, and the image has {shape}")
    return Held(_voxels(array, axes), axes, image.geometry)


class Inputs:
    """An image and its masks. Each is passed to the library as a path, or as a name in memory."""

    def __init__(self, image: ImageLike, options: Mapping[str, Any], is_series: bool = False):
        self._is_bare = not (is_path(image) or _is_placed(image))
        if not self._is_bare and ("spacing" in options or "axes" in options):
            raise UsageError("spacing and axes go with an array. This image has its own")
        self._image = None if is_path(image) else hold(image, options, is_series)
        self.held: tuple[object, ...] = ()
        self.image = image if self._image is None else self._add("image", self._image)
        self.axes = "xyz" if self._image is None else self._image.axes

    def _add(self, role: str, held: Held) -> bytes:
        name = f"<{role}>".encode()
        self.held += ((name, held.voxels, held.slope, held.intercept, held.geometry),)
        return name

    def mask(self, mask: ImageLike, role: str = "mask") -> object:
        if mask is None:
            return None
        if not (is_path(mask) or _is_placed(mask)):
            return self._add(role, _on_grid_of(self._image, mask, role))
        if self._is_bare:
            raise UsageError(
                f"the image is a bare array, so nothing says where the {role} lies on it. Give the "
                f"{role} as an array too, or the image as a prostrad.Image with its origin"
            )
        return mask if is_path(mask) else self._add(role, hold(mask, {}))

    def place_masks(self, options: dict[str, Any]) -> None:
        """Changes the options that hold masks, or that choose a label, into the library's."""
        for role in ("gland", "zones", "mask"):
            if role in options:
                options[role] = self.mask(options[role], role)
        if "label" in options:
            options["segment"] = options.pop("label")
