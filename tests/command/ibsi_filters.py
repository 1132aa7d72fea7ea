"""IBSI 2's tests of filters, through the command.

python tests/command/ibsi_filters.py COMMAND DATA prints how many of them are met.
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import ibsi_tables
import nibabel
import numpy as np


def laws_tests(series, phantom, padding, kernels):
    steps = [{}, {"pooling": "maximum"}, {"pooling": "maximum", "energy_distance": 7}]
    return {
        f"3_{series}_{number}": (phantom, padding, "laws", {"kernels": kernels, **step})
        for number, step in enumerate(steps, 1)
    }


def wavelet(name, band, level=1, pooling="mean"):
    return "wavelet", {"wavelet": name, "bands": [band], "level": level, "pooling": pooling}


def gabor(sigma, wavelength, ellipticity, **more):
    settings = {"sigma_mm": sigma, "wavelength_mm": wavelength, "ellipticity": ellipticity}
    return "gabor", settings | more


# By test: the phantom, the padding, the filter and its other settings.
MAPS = {
    **{
        f"1_a_{number}": ("checkerboard", padding, "mean", {"side": 15})
        for number, padding in enumerate(["zero", "nearest", "periodic", "mirror"], 1)
    },
    "1_b_1": ("impulse", "zero", "mean", {"side": 15, "dimensions": 2}),
    "2_a": ("impulse", "zero", "log", {"sigma_mm": 3}),
    "2_b": ("checkerboard", "mirror", "log", {"sigma_mm": 5}),
    "2_c": ("checkerboard", "mirror", "log", {"sigma_mm": 5, "dimensions": 2}),
    **laws_tests("a", "impulse", "zero", "E5L5S5"),
    **laws_tests("b", "checkerboard", "mirror", "E3W5R5"),
    **laws_tests("c", "checkerboard", "mirror", "L5S5"),
    "4_a_1": ("impulse", "zero", *gabor(10, 4, 0.5, angle_deg=60)),
    "4_a_2": ("impulse", "zero", *gabor(10, 4, 0.5, orientations=4, three_planes=True)),
    "4_b_1": ("sphere", "mirror", *gabor(20, 8, 2.5, angle_deg=225)),
    "4_b_2": ("sphere", "mirror", *gabor(20, 8, 2.5, orientations=8, three_planes=True)),
    "5_a_1": ("impulse", "zero", *wavelet("db2", "LHL", pooling="none")),
    "5_a_2": ("impulse", "zero", *wavelet("db2", "LHL")),
    "6_a_1": ("sphere", "periodic", *wavelet("coif1", "HHL", pooling="none")),
    "6_a_2": ("sphere", "periodic", *wavelet("coif1", "HHL")),
    "7_a_1": ("checkerboard", "mirror", *wavelet("haar", "LLL", 2)),
    "7_a_2": ("checkerboard", "mirror", *wavelet("haar", "HHH", 2)),
    **{
        f"8_a_{level}": ("checkerboard", "periodic", "simoncelli", {"level": level})
        for level in (1, 2, 3)
    },
}


def feature_filters(dimensions):
    """By test number."""
    flat = {"dimensions": dimensions}
    laws = {"kernels": "L5E5E5"[: 2 * dimensions], "pooling": "maximum", "energy_distance": 7}
    return {
        1: ("original", {}),
        2: ("mean", {"side": 5, **flat}),
        3: ("log", {"sigma_mm": 1.5, **flat}),
        4: ("laws", laws),
        5: gabor(5, 2, 1.5, orientations=8, three_planes=dimensions == 3),
        6: wavelet("db3", "LLH"[-dimensions:]),
        7: wavelet("db3", "H" * dimensions, 2),
        8: ("simoncelli", {"level": 1, **flat}),
        9: ("simoncelli", {"level": 2, **flat}),
    }


def write_recipe(folder, families, **image):
    recipe = {
        "format": 1,
        "name": "filters",
        "extraction": {"images": [{"name": "other", **image}], "families": families},
        "pipeline": ["scale", "logistic"],
        "validation": {"method": "k-fold", "folds": 2},
    }
    (folder / "recipe.yaml").write_text(json.dumps(recipe))
    return folder / "recipe.yaml"


def filtered(name, kind, settings, of="intensity"):
    return {"filtered": {"name": name, "filters": [{kind: settings}], "of": [of]}}


def map_errors(run, data, folder):
    """By test: the greatest difference from the reference map, as a share of its range."""
    errors = {}
    for phantom in sorted({test[0] for test in MAPS.values()}):
        tests = {name: test[1:] for name, test in MAPS.items() if test[0] == phantom}
        families = [
            filtered(name, kind, settings | {"padding": padding})
            for name, (padding, kind, settings) in tests.items()
        ]
        image = data / f"ibsi/ibsi_2_digital_phantom/nifti/{phantom}/image/{phantom}.nii.gz"
        run("maps", image, "-r", write_recipe(folder, families), "-o", folder / phantom)
        for name in tests:
            ours = nibabel.load(folder / phantom / f"{name}_intensity.nii.gz").get_fdata()
            path = data / f"ibsi/ibsi_2_reference/reference_response_maps/{name}-ValidCRM.nii.gz"
            reference = nibabel.load(path).get_fdata()
            errors[name] = np.abs(ours - reference).max() / np.ptp(reference)
    return errors


def feature_values(run, data, folder):
    """By test and feature that has a reference: our values, and the references with tolerances."""
    phantom = data / "ibsi/ibsi_1_ct_radiomics_phantom/nifti"
    inputs = phantom / "image/phantom.nii.gz", phantom / "mask/mask.nii.gz"
    cubes = {"spacing_mm": [1, 1, 1], "interpolation": "cubic", "rounded": True}
    ours = {}
    for letter, dimensions, image in [("A", 2, {}), ("B", 3, cubes | {"mask_threshold": 0.5})]:
        families = [
            filtered(f"{number}.{letter}", kind, settings, "statistics")
            for number, (kind, settings) in feature_filters(dimensions).items()
        ]
        recipe = write_recipe(folder, families, keep_range=[-1000, 400], **image)
        run("extract", *inputs, "-r", recipe, "-o", folder / f"{letter}.csv")
        with (folder / f"{letter}.csv").open() as table:
            ours |= next(csv.DictReader(table))
    path = data / "ibsi/ibsi_2_reference/reference_feature_values/reference_values.csv"
    with path.open(encoding="utf-8-sig") as table:
        rows = {
            f"{row['filter_id']}_{row['feature_tag']}": row
            for row in csv.DictReader(table, delimiter=";")
        }
    expected = {
        name: (float(row["consensus_value"]), float(row["tolerance"]))
        for name, row in rows.items()
        if row["consensus_value"]
    }
    return {name: float(ours[name]) for name in expected}, expected


def main(command, data):
    def run(*arguments):
        subprocess.run([command, *map(str, arguments)], check=True, capture_output=True)

    with tempfile.TemporaryDirectory() as folder:
        errors = map_errors(run, Path(data), Path(folder))
        passed = sum(error <= 0.01 for error in errors.values())
        worst = max(errors, key=errors.get)
        print(f"Response maps: {passed} of {len(errors)}; {worst} is worst, at {errors[worst]:.2%}")
        ours, expected = feature_values(run, Path(data), Path(folder))
    misses = ibsi_tables.misses(ours, expected)
    print(f"Feature values: {len(expected) - len(misses)} of {len(expected)}")
    for name, (value, reference) in misses.items():
        print(f"{name} is {value:.4g}, not {reference:g}")


if __name__ == "__main__":
    main(*sys.argv[1:])
