"""The family `contrast`, against plain NumPy."""

import numpy as np
import pytest
from samples import feature_numbers, read_rows, save_image, write_rows

MEASURES = "[mean, p10, p90, deviation, ring, zone, gland]"
SPACING = np.array([0.75, 1.25, 3])


def extract(prostrad, folder, row, *options):
    table = write_rows(folder / "cohort.csv", [{"patient": "a"} | row])
    prostrad("extract", table, *options, "-o", folder / "out.csv")
    found = feature_numbers(read_rows(folder / "out.csv")[0])
    return {name.split("-", 1)[1]: value for name, value in found.items()}


def expected(image, lesion, zones):
    places = np.moveaxis(np.indices(image.shape), 0, -1) * SPACING
    centre = places[lesion].mean(0)
    centre[2] = SPACING[2] * np.floor(centre[2] / SPACING[2] + 0.5)
    # A voxel within a micrometre of a surface counts as inside.
    distance = np.linalg.norm(places - centre, axis=-1) - 1e-3
    gaps = places[:, :, :, None] - places[lesion]
    rim = ((np.linalg.norm(gaps, axis=-1) <= 5) & (gaps[..., 2] == 0)).any(-1) & ~lesion
    shapes = {"lesion": (lesion, rim)}
    for radius in (2.5, 5, 8):
        shapes[radius] = (distance <= radius, (distance > radius) & (distance <= 2 * radius))
    values = {}
    for size, (core, ring) in shapes.items():
        mean = np.nanmean(image[core])
        if size != "lesion":
            values[f"ball({size},mean)"] = mean
            values[f"ball({size},p10)"] = np.nanpercentile(image[core], 10)
            values[f"ball({size},p90)"] = np.nanpercentile(image[core], 90)
            values[f"ball({size},deviation)"] = np.nanstd(image[core])
        values[f"contrast({size},ring)"] = mean - np.nanmean(image[ring])
        values[f"contrast({size},zone)"] = mean - np.nanmedian(image[(zones == 2) & ~lesion])
        values[f"contrast({size},gland)"] = mean - np.nanmedian(image[(zones > 0) & ~lesion])
    return values


@pytest.mark.parametrize("slices", [1, 9])
def test_every_measure_follows_its_definition(prostrad, tmp_path, slices):
    random = np.random.default_rng(0)
    image = random.normal(size=(40, 30, slices))
    image[random.random(image.shape) < 0.02] = np.nan
    lesion = np.zeros(image.shape, bool)
    lesion[6:15, 9:14, slices // 2 : slices // 2 + 2] = True
    lesion[12:18, 13:17, slices // 2] = True
    zones = np.zeros(image.shape, np.uint8)
    zones[3:35, 4:26] = 1
    zones[3:35, 4:15] = 2
    files = {"image:own": image, "lesion_mask": lesion.astype(np.uint8), "zones_mask": zones}
    row = {
        role: save_image(tmp_path / f"{index}.nii", voxels, SPACING).name
        for index, (role, voxels) in enumerate(files.items())
    }
    only = f"extraction.families=[{{contrast: {{measures: {MEASURES}}}}}]"
    found = extract(prostrad, tmp_path, row, "--set", only, "--set", "extraction.where_given={}")
    assert found == pytest.approx(expected(image, lesion, zones), rel=1e-9)


def test_a_blob_has_the_same_contrast_on_any_grid_and_at_any_gain(prostrad, tmp_path):
    found = []
    for pixel, gain in ((0.25, 1), (0.5, 1), (0.5, 1000)):
        x, y = np.indices((round(48 / pixel) + 1,) * 2) * pixel - 24
        blob = gain * (1 + 9 * np.exp(-(x**2 + y**2) / 50))
        save_image(tmp_path / "k.nii", blob[..., None], (pixel, pixel, 3))
        row = {"ktrans": "k.nii", "x": 24, "y": 24, "z": 0}
        features = extract(prostrad, tmp_path, row)
        assert not any("morph" in name or "gland" in name for name in features)
        found.append([features[f"contrast({radius},ring)"] for radius in (2.5, 5, 8)])
    assert min(found[0]) > 0.2
    assert found[1] == pytest.approx(found[0], rel=0.03)
    assert found[2] == pytest.approx(found[1], rel=1e-9)


def test_an_unknown_measure_is_refused(prostrad):
    wrong = "extraction.families=[{contrast: {measures: [halo]}}]"
    assert "'halo' is not a" in prostrad("recipes", "default", "--set", wrong, status=2).stderr
