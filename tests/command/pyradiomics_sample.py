"""A small oblique exam, stored with its axes turned, on which PyRadiomics' answers are recorded."""

from pathlib import Path

import nibabel
import numpy as np


def write(folder: Path) -> tuple[Path, Path]:
    """The mask has a lesion valued 1, and a flat patch valued 2."""
    x, y, z = np.indices((26, 23, 9))
    voxels = 90 + 3 * x + 2 * y + (x * x * 31 + y * y * y * 17 + z * 101 + x * y * z * 7) % 113
    labels = ((x - 13) ** 2 + (y - 11) ** 2 + 9 * (z - 4) ** 2 + x * y % 5 < 50).astype(np.uint8)
    labels[1:4, 1:5, 2] = 2
    affine = [[0, -0.5, 0, 11.3], [0.48, 0, -0.84, -7.7], [0.14, 0, 2.88, 3.1], [0, 0, 0, 1]]
    paths = folder / "image.nii.gz", folder / "mask.nii.gz"
    for array, path in zip((voxels.astype(np.int16), labels), paths, strict=True):
        nibabel.save(nibabel.Nifti1Image(array, np.array(affine)), path)
    return paths
