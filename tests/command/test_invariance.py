"""The features of every built-in recipe, on one seeded exam that is stored in several ways."""

import itertools
import re
from pathlib import Path

import nibabel
import numpy as np
import pytest
from samples import feature_numbers, read_rows, write_rows

RECIPES = sorted(path.stem for path in (Path(__file__).parents[2] / "recipes").glob("*.yaml"))
OF_VOXELS = ("detect", "ginsburg2017")
SHAPE, SPACING = (80, 76, 26), (0.75, 0.75, 3)
# The first keeps the image's centre, and the place of each block of 16 pixels or 2 mm.
EVEN, UNEVEN = ((16, 16), (16, 16), (2, 2)), ((3, 6), (5, 2), (1, 2))

# The only features that may change, as docs/features/invariance.md lists them.
ON_THE_WHOLE_IMAGE = r"_img$|mask_dim_|harris|shi-tomasi|objects\(|gabor_modulus_(22|45)"
MAY_CHANGE = {
    "order": r"original_shape_(Maximum2D|MeshVolume|Sphericity|Surface)",
    "translation": r"^$",
    "even": ON_THE_WHOLE_IMAGE,
    "uneven": ON_THE_WHOLE_IMAGE + r"|haar[(_]|band\(|laws[23]d",
}
RESAMPLING = ("ibsi-b", "ibsi-c", "ibsi-d", "ibsi-e")


def exam():
    """An image, a ragged lesion and a gland."""
    random = np.random.default_rng(0)
    x, y, z = (np.indices(SHAPE).T * SPACING - (29, 28, 37)).T
    reach = np.hypot(np.hypot(x / 1.3, y + x / 4), z) + random.normal(0, 0.4, SHAPE)
    image = 120 + 30 * np.sin(x / 3) * np.cos(y / 4 + z / 5) + random.normal(0, 25, SHAPE)
    return [
        nibabel.Nifti1Image(voxels, np.diag([-SPACING[0], -SPACING[1], SPACING[2], 1]))
        for voxels in (image.astype(np.float32), np.uint8(reach < 5), np.uint8(reach < 9))
    ]


def reordered(seed):
    orders = itertools.product(
        itertools.permutations(range(3)), itertools.product((1, -1), repeat=3)
    )
    order = list(orders)[np.random.default_rng(seed).integers(1, 48)]
    return lambda image: image.as_reoriented(np.transpose(order))


def moved(image, voxels, shift):
    affine = image.affine.copy()
    affine[:3, 3] += affine[:3, :3] @ shift
    return nibabel.Nifti1Image(voxels, affine)


def translated(image):
    return moved(image, np.asanyarray(image.dataobj), (13.5, -40.25, 7.75))


def padded(widths):
    shift = [-before for before, _ in widths]
    return lambda image: moved(image, np.pad(np.asanyarray(image.dataobj), widths), shift)


CHANGES = [
    *(("order", reordered(seed)) for seed in range(3)),
    ("translation", translated),
    ("even", padded(EVEN)),
    ("uneven", padded(UNEVEN)),
]


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    """The exam, and then each change of it."""
    folder = tmp_path_factory.mktemp("exams")
    found = []
    for index, (_, change) in enumerate([("", lambda image: image), *CHANGES]):
        found.append({"patient": "p", "exam": index})
        for column, image in zip(("image:own", "lesion_mask", "gland_mask"), exam(), strict=True):
            found[-1][column] = folder / f"{index}-{column[-7:].strip(':')}.nii"
            change(image).to_filename(found[-1][column])
    return found


def changed(first, other):
    assert list(first) == list(other)
    return {
        name
        for name, values in first.items()
        if not np.allclose(values, other[name], rtol=1e-6, atol=1e-9, equal_nan=True)
    }


def assert_invariant(recipe, first, others):
    assert np.mean([np.isfinite(values).any() for values in first.values()]) > 0.8
    for (kind, _), other in zip(CHANGES, others, strict=True):
        if kind != "uneven" or recipe not in RESAMPLING:
            names = changed(first, other)
            assert {name for name in names if not re.search(MAY_CHANGE[kind], name)} == set(), kind


@pytest.mark.parametrize("recipe", [name for name in RECIPES if name not in OF_VOXELS])
def test_features_of_lesions(prostrad, rows, tmp_path, recipe):
    table, output = write_rows(tmp_path / "cohort.csv", rows), tmp_path / "features.csv"
    # A spline feels the border from afar, if barely, and rounding can make a whole unit of that.
    options = ("--set", "extraction.images.other.rounded=false") if recipe == "ibsi-e" else ()
    prostrad("extract", table, "-r", recipe, "--images", "own", *options, "-o", output)
    first, *others = map(feature_numbers, read_rows(output))
    assert_invariant(recipe, first, others)


def maps_at(folder, places):
    """Each map's values in the voxels nearest to points of the world."""
    found = {}
    for path in sorted(folder.glob("*.nii*")):
        image = nibabel.load(path)
        indices = nibabel.affines.apply_affine(np.linalg.inv(image.affine), places)
        found[path.name] = image.get_fdata()[tuple(indices.round().astype(int).T)]
    return found


@pytest.mark.parametrize("recipe", OF_VOXELS)
def test_features_of_voxels(prostrad, rows, tmp_path, recipe):
    lesion = exam()[1]
    found = []
    for row, (kind, change) in zip(rows, [("", None), *CHANGES], strict=True):
        output, files = tmp_path / str(row["exam"]), (row["image:own"], row["lesion_mask"])
        prostrad("maps", *files, "--gland", row["gland_mask"], "-r", recipe, "-o", output)
        affine = (change(lesion) if kind == "translation" else lesion).affine
        indices = np.argwhere(lesion.get_fdata()) + 0.013
        found.append(maps_at(output, nibabel.affines.apply_affine(affine, indices)))
    assert_invariant(recipe, found[0], found[1:])
