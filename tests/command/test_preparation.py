"""Registration, bias correction, resampling, z-scores and squares, as recipes ask for them."""

import json

import nibabel
import numpy as np
import pytest
from samples import B_VALUES, box_mask, read_rows, save_image, write_rows

SHAPE = (64, 64, 20)
SPACING = (1.5, 1.5, 3)
STATISTICS = ["mean", "sd", "minimum", "maximum", "count"]


@pytest.fixture
def extract(prostrad, tmp_path):
    """The rows that `extract` writes for a cohort's rows and a recipe's images."""

    def run(rows, images, *options, status=0, **settings):
        recipe = {
            "format": 1,
            "name": "plain",
            "default_images": [image["name"] for image in images],
            "extraction": {
                "images": images,
                "families": [{"summary": {"of": ["intensity"], "statistics": STATISTICS}}],
            }
            | settings,
            "pipeline": ["scale", "logistic"],
        }
        (tmp_path / "recipe.yaml").write_text(json.dumps(recipe))
        cohort = write_rows(tmp_path / "cohort.csv", rows)
        output = tmp_path / "features.csv"
        process = prostrad(
            "extract", cohort, "-r", tmp_path / "recipe.yaml", "-o", output, *options, status=status
        )
        run.said = process.stdout + process.stderr
        return read_rows(output) if status in (0, 3) else None

    return run


def value(row, image, statistic="mean"):
    return float(row[f"{image}-intensity-{statistic}"])


def positions(shift=(0, 0, 0)):
    """In millimetres from the middle of the image."""
    return [
        (index - (size - 1) / 2) * step - moved
        for index, size, step, moved in zip(np.indices(SHAPE), SHAPE, SPACING, shift, strict=True)
    ]


def anatomy(shift=(0, 0, 0)):
    """0 is fat, 1 muscle, 2 the PZ, 3 the TZ and 4 a lesion."""
    x, y, z = positions(shift)
    tissue = (np.sin(x / 6 + z / 9) + np.sin(y / 5 - z / 7) > 0).astype(int)
    tissue[(x / 23) ** 2 + (y / 19) ** 2 + (z / 20) ** 2 < 1] = 2
    tissue[(x / 15) ** 2 + ((y + 5) / 12) ** 2 + (z / 15) ** 2 < 1] = 3
    tissue[(x - 10) ** 2 + (y - 10) ** 2 + z**2 < 36] = 4
    return tissue


def scan(levels, shift=(0, 0, 0), seed=0):
    noise = np.random.default_rng(seed).normal(1, 0.03, SHAPE)
    return (np.take(levels, anatomy(shift)) * noise).astype(np.float32)


T2W = (700, 200, 900, 500, 300)
OTHER = (20, 60, 100, 140, 300)
SHIFT = (4.5, -3, 3)


@pytest.fixture
def exam(tmp_path):
    """The patient moved by whole voxels between the T2w and the Ktrans image."""
    for name, voxels in {
        "t2w": scan(T2W),
        "ktrans": scan(OTHER, SHIFT, 1),
        "gland": (anatomy() >= 2).astype(np.uint8),
        "lesion": (anatomy() == 4).astype(np.uint8),
    }.items():
        save_image(tmp_path / f"{name}.nii", voxels, SPACING)
    files = {"t2w": "t2w.nii", "ktrans": "ktrans.nii"}
    return {"patient": "a", **files, "gland_mask": "gland.nii", "lesion_mask": "lesion.nii"}


def ktrans(name, **settings):
    return {"name": name, "columns": ["ktrans"]} | settings


@pytest.mark.threads
def test_registration_brings_the_lesion_under_its_mask(extract, exam):
    images = [ktrans(kind, registration=kind) for kind in ("none", "rigid", "affine")]
    rows = [exam, exam | {"patient": "b"}]
    found = extract(rows, images, "-j", 2)
    assert value(found[0], "none") < 220
    assert value(found[0], "rigid") == pytest.approx(300, rel=0.01)
    assert value(found[0], "affine") == pytest.approx(300, rel=0.01)
    assert found[0] | {"patient": "b"} == found[1]
    assert extract(rows[:1], images, "-j", 1) == found[:1]


def test_a_contrast_series_is_registered_by_its_enhancement(extract, exam, tmp_path):
    before = np.random.default_rng(0).uniform(0, 3000, SHAPE)
    after = before + scan(OTHER, SHIFT)
    save_image(tmp_path / "dce.nii", np.stack([before, after, after], axis=3), SPACING)
    image = {"name": "A", "columns": ["dce"], "map": "uptake_rate", "registration": "affine"}
    times = ("--set", "input.times_s=0,10,20", "--set", "input.arrival_s=10")
    (row,) = extract([exam | {"dce": "dce.nii"}], [image], *times)
    assert value(row, "A") == pytest.approx(300 / 10, rel=0.01)


def test_a_mask_that_was_drawn_on_an_image_moves_with_it(extract, exam, tmp_path):
    save_image(tmp_path / "own.nii", (anatomy(SHIFT) == 4).astype(np.uint8), SPACING)
    (row,) = extract(
        [exam | {"ktrans_lesion_mask": "own.nii"}], [ktrans("A"), ktrans("B", registration="rigid")]
    )
    assert value(row, "B") == value(row, "A") == pytest.approx(300, rel=0.01)


def test_a_rejected_registration_is_reported_and_changes_nothing(extract, exam, tmp_path):
    save_image(tmp_path / "ktrans.nii", np.random.default_rng(0).normal(size=SHAPE), SPACING)
    (row,) = extract([exam], [ktrans("B", registration="affine"), ktrans("A")])
    assert "registration to T2w was rejected" in row["extraction_notes"]
    assert value(row, "B") == value(row, "A")


def test_check_lists_each_transform_or_why_there_is_none(prostrad, exam, tmp_path):
    save_image(tmp_path / "noise.nii", np.random.default_rng(0).normal(size=SHAPE), SPACING)
    rows = [exam, exam | {"patient": "b", "ktrans": "noise.nii"}]
    cohort = write_rows(
        tmp_path / "cohort.csv", [row | {"patient": "a", "exam": row["patient"]} for row in rows]
    )
    prostrad("check", cohort, "-r", "ginsburg2017", "--images", "ktrans", "-o", tmp_path / "out")
    kept, rejected = read_rows(tmp_path / "out/registrations.csv")

    def matrix(line):
        return np.array([[float(line[a + b]) for b in ("x", "y", "z", "_mm")] for a in "xyz"])

    assert (kept["exam"], kept["image"], kept["status"]) == ("a", "ktrans", "kept")
    to_lps = np.diag([-1, -1, 1, 1]) @ nibabel.load(tmp_path / "t2w.nii").affine
    voxels = np.c_[np.argwhere(anatomy() >= 2), np.ones((anatomy() >= 2).sum())]
    moved = voxels + [*np.divide(SHIFT, SPACING), 0]
    assert np.abs(matrix(kept) @ to_lps @ voxels.T - to_lps[:3] @ moved.T).max() < 0.5
    assert rejected["status"] == "rejected: the images have too little in common"
    assert (matrix(rejected) == np.eye(4)[:3]).all()


def test_without_t2w_nothing_is_registered(extract, exam):
    del exam["t2w"]
    (row,) = extract([exam], [ktrans("A"), ktrans("B", registration="affine")])
    assert "no t2w column" in extract.said
    assert value(row, "B") == value(row, "A")


@pytest.mark.threads
def test_n4_removes_most_of_an_endorectal_coil_s_field(extract, exam, tmp_path):
    x, y, z = positions()
    field = 0.5 + 2.5 / (1 + (x**2 + (y - 32) ** 2 + z**2 / 4) / 25**2)
    save_image(tmp_path / "t2w.nii", scan(T2W) * field, SPACING)
    save_image(tmp_path / "zones.nii", anatomy().astype(np.uint8), SPACING)
    exam |= {"lesion_mask": "zones.nii"}
    rows = [
        exam | {"patient": coil, "lesion": label, "mask_label": label, "endorectal": coil}
        for coil in ("yes", "no")
        for label in (2, 3)
    ]
    images = [
        {"name": when, "columns": ["t2w"], "bias_correction": when}
        for when in ("never", "endorectal", "always")
    ]
    found = extract(rows, images, "-j", 2)
    assert found == extract(rows, images, "-j", 1)

    def unevenness(row, image):
        """Beyond the noise."""
        return np.sqrt((value(row, image, "sd") / value(row, image)) ** 2 - 0.029**2)

    for row in found:
        like = "always" if row["patient"] == "yes" else "never"
        assert value(row, "endorectal") == value(row, like)
        assert unevenness(row, "always") < 0.4 * unevenness(row, "never")
    peripheral, transition = (value(row, "always") for row in found[:2])
    assert peripheral / transition == pytest.approx(900 / 500, rel=0.15)

    extract([rows[0] | {"endorectal": "maybe"}], images[1:2], status=1)
    assert "Write yes or no" in extract.said


@pytest.mark.parametrize("strength", [0, 0.008])
def test_n4_removes_a_mild_field_and_spares_the_zones(prostrad, tmp_path, strength):
    x, y, _ = positions()
    gland = anatomy() >= 2
    noise = np.random.default_rng(0).normal(0, 20, SHAPE)
    field = strength * (x + y / 2)
    image = np.take((250, 250, 900, 500, 300), anatomy()) * np.exp(field) + noise
    save_image(tmp_path / "t2w.nii", image.astype(np.float32), SPACING)
    save_image(tmp_path / "gland.nii", gland.astype(np.uint8), SPACING)
    settings = ("bias_correction=always", "standardise=none")
    prostrad(
        *("maps", tmp_path / "t2w.nii", tmp_path / "gland.nii", "-o", tmp_path / "out"),
        *("-r", "ginsburg2017", "--as", "T2W", "--features", "*intensity"),
        *(word for each in settings for word in ("--set", f"extraction.images.T2W.{each}")),
    )
    (written,) = (tmp_path / "out").glob("*.nii.gz")
    found = np.log(image[gland] / nibabel.load(written).get_fdata()[gland])
    assert (found - field[gland]).std() < max(0.02, 0.3 * field[gland].std())


def ramp(x, y, z):
    return 100 + 2 * x + 3 * y + 5 * z


@pytest.fixture
def slope(tmp_path):
    """A linear image, whose mean over a region is its value at the region's centre."""
    x, y, z = np.indices((32, 32, 4))
    save_image(tmp_path / "ramp.nii", ramp(x, y, 3.0 * z))
    save_image(tmp_path / "box.nii", box_mask())
    return {"patient": "a", "ktrans": "ramp.nii", "lesion_mask": "box.nii"}


def test_resampling_keeps_an_image_and_its_mask_in_place(extract, slope):
    (row,) = extract([slope], [ktrans("A", spacing_mm=[0.5, 0.25, 0])])
    assert value(row, "A", "count") == 8 * box_mask().sum()
    assert value(row, "A") == pytest.approx(ramp(13.5, 16, 4.5))
    assert value(row, "A", "minimum") == pytest.approx(ramp(8.75, 11.625, 3))


@pytest.mark.parametrize("spacing", [[1, 1], [0.01, 1, 1]])
def test_an_unusable_spacing_is_refused(extract, slope, spacing):
    extract([slope], [ktrans("A", spacing_mm=spacing)], status=1)
    assert "spacing_mm needs three numbers" in extract.said


def test_z_scores_are_of_the_whole_volume(extract, slope, tmp_path):
    voxels = np.random.default_rng(0).gamma(2, 100, (32, 32, 4))
    voxels[0, 0, 0] = np.nan
    save_image(tmp_path / "ramp.nii", voxels)
    (row,) = extract([slope], [ktrans("A", standardise="zscore")])
    expected = (voxels[box_mask() > 0].mean() - np.nanmean(voxels)) / np.nanstd(voxels)
    assert value(row, "A") == pytest.approx(expected, rel=1e-12)
    save_image(tmp_path / "ramp.nii", np.ones((32, 32, 4)))
    extract([slope], [ktrans("A", standardise="zscore")], status=1)
    assert "flat" in extract.said


@pytest.mark.parametrize("point", [(16.2, 15.7, 4.4), (3.3, 29.1, 4.6), None])
def test_a_square_is_bilinear_on_the_nearest_slice(extract, slope, tmp_path, point):
    voxels = np.random.default_rng(0).normal(size=(32, 32, 4))
    save_image(tmp_path / "ramp.nii", voxels)
    row = slope | ({"lesion_mask": "", **dict(zip("xyz", point, strict=True))} if point else {})
    (found,) = extract([row], [ktrans("A")], square={"pixels": 61, "pixel_mm": 0.5})
    centre = point or (13.5, 16, 4.5)
    square = voxels[:, :, int(centre[2] / 3 + 0.5)]
    for axis in (0, 1):
        at = centre[axis] + np.arange(-30, 31) / 2
        square = np.apply_along_axis(
            lambda line, at=at: np.interp(at, range(32), line), axis, square
        )
    expected = (square.mean(), square.std(), square.min(), square.max(), 61 * 61)
    assert [value(found, "A", each) for each in STATISTICS] == pytest.approx(expected, rel=1e-9)
    assert ("square overruns" in found["extraction_notes"]) == (centre[0] < 15)


def test_high_b_is_the_mean_of_the_highest_frames(extract, slope, tmp_path):
    series = np.random.default_rng(0).uniform(1, 2, (32, 32, 4, 1)) * [90, 9, 70, 50, 30, 11]
    save_image(tmp_path / "dwi.nii", series)
    np.savetxt(tmp_path / "dwi.bval", np.where(B_VALUES == 200, 1995, B_VALUES))
    images = [{"name": "A", "columns": ["high_b", "dwi"], "map": "high_b"}]
    (row,) = extract([slope | {"dwi": "dwi.nii"}], images)
    assert value(row, "A") == pytest.approx(series[box_mask() > 0][:, [1, 5]].mean())


def test_an_optional_image_is_left_out_unless_it_is_asked_for(extract, slope):
    own = [{"summary": {"of": ["intensity"], "statistics": ["median"]}}]
    images = [ktrans("A"), {"name": "B", "columns": ["high_b"], "optional": True, "families": own}]
    full = slope | {"high_b": "ramp.nii"}
    assert [name for name in extract([full], images)[0] if name[:2] == "B-"] == [
        "B-intensity-median"
    ]
    for rows in ([slope], [full, full | {"patient": "b", "high_b": ""}]):
        assert not [name for name in extract(rows, images)[0] if name[:2] == "B-"]
        assert "goes on without B" in extract.said
        assert ("empty in 1 of 2 rows (the first is line 3" in extract.said) == (len(rows) == 2)
    extract([slope], images, "--images", "A,B", status=1)


def test_each_preparation_has_its_own_fingerprint(extract, exam):
    def fingerprint(image, **settings):
        return extract([exam], [ktrans("A", grey_range=[0, 1], **image)], **settings)[0][
            "image_settings"
        ]

    plain = fingerprint({})
    assert fingerprint({"optional": True}, perturbation={"noise": 2}) == plain
    others = [fingerprint({}, square={"pixels": 9})] + [
        fingerprint(image)
        for image in (
            {"spacing_mm": [1, 1, 0]},
            {"bias_correction": "endorectal"},
            {"standardise": "zscore"},
            {"registration": "rigid"},
        )
    ]
    assert len({plain, *others}) == 6


def copies_of(rows, patient, lesion="1"):
    return [row for row in rows if (row["patient"], row["lesion"]) == (patient, lesion)]


@pytest.mark.threads
def test_perturbed_copies_follow_their_lesion_in_any_order(extract, exam):
    rows = [exam | {"patient": patient, "lesion": lesion} for patient in "ab" for lesion in "12"]
    images = [{"name": "A", "columns": ["t2w"]}]
    plain = extract(rows, images)
    found = extract(rows, images, "--perturb", 3, "-j", 1)
    first = copies_of(found, "a")
    assert [(row["scan"], row["perturbation"]) for row in first] == [
        ("1", "0"),
        ("1-p1", "1"),
        ("1-p2", "2"),
        ("1-p3", "3"),
    ]
    assert first[0] == plain[0] | {"scan": "1", "perturbation": "0"}
    assert len({value(row, "A") for row in found}) == 1 + 4 * 3
    again = extract(rows[::-1], images, "--perturb", 3, "-j", 2)
    assert copies_of(again, "a") == first
    assert copies_of(extract(rows, images, "--perturb", 3, "--seed", 5), "a")[1:] != first[1:]


def test_perturbed_outlines_keep_their_area_on_average(extract, slope):
    """Radii that moved evenly in and out would add 8% here. The standard error is about 1%."""
    rows = [slope | {"lesion": lesion} for lesion in range(12)]
    found = extract(rows, [ktrans("A")], perturbation={"copies": 100, "contour_mm": 1.5})
    sizes = [value(row, "A", "count") for row in found]
    assert np.mean(sizes) == pytest.approx(box_mask().sum(), rel=0.03)


def test_each_kind_of_perturbation_has_the_size_that_is_set(extract, slope, tmp_path):
    def copies(statistic, **sizes):
        still = {"noise": 0, "shift_voxels": 0, "rotation_degrees": 0, "contour_mm": 0}
        rows = extract([slope], [ktrans("A")], perturbation={"copies": 60} | still | sizes)
        return np.array([value(row, "A", statistic) for row in rows])

    assert np.ptp(copies("mean")) < 1e-9
    shifted = copies("mean", shift_voxels=0.4)
    # Along each axis the ramp rises by 2, 3 and 5 per width of a pixel.
    assert np.std(shifted) == pytest.approx(0.4 * np.sqrt((4 + 9 + 25) / 3), rel=0.25)
    turned = copies("mean", rotation_degrees=30)
    assert np.ptp(copies("sd", rotation_degrees=30)) > 0.01
    assert turned == pytest.approx(turned[0], abs=0.5)
    sizes = copies("count", contour_mm=1)
    assert sizes.min() < 0.9 * sizes[0] < 1.1 * sizes[0] < sizes.max()
    assert sizes.mean() == pytest.approx(sizes[0], rel=0.1)
    save_image(tmp_path / "ramp.nii", np.random.default_rng(0).normal(50, 4, (32, 32, 4)))
    noisy = copies("sd", noise=2)
    assert np.sqrt(noisy[1:].mean() ** 2 - noisy[0] ** 2) == pytest.approx(2 * 4, rel=0.1)


def test_copies_keep_the_contrast_of_their_original(extract, slope, tmp_path):
    """The lesion spans two whole waves, so that their deviation does not depend on a shift."""
    save_image(tmp_path / "ramp.nii", 50 + np.sin(np.indices((32, 32, 4))[0] * np.pi / 2.5))
    shifts = {"copies": 20, "noise": 0, "rotation_degrees": 0, "contour_mm": 0}
    original, *copies = extract([slope], [ktrans("A")], perturbation=shifts)
    # Linear interpolation would take about an eighth of these waves.
    for copy in copies:
        assert value(copy, "A", "sd") == pytest.approx(value(original, "A", "sd"), rel=0.02)


def test_lesions_without_names_keep_their_copies_apart(extract, prostrad, slope, tmp_path):
    del slope["lesion_mask"]
    rows = [slope | {"patient": name, "x": x, "y": 15, "z": 3} for name in "abc" for x in (9, 20)]
    found = extract(rows, [ktrans("A")], "--perturb", 2)
    assert len({(row["patient"], row["lesion"], row["scan"]) for row in found}) == 18
    said = prostrad("repeatability", tmp_path / "features.csv", "-o", tmp_path / "out").stdout
    assert "6 lesions" in said


def test_one_image_and_its_mask_can_be_perturbed(prostrad, slope, tmp_path):
    files = (tmp_path / slope["ktrans"], tmp_path / slope["lesion_mask"])
    prostrad("extract", *files, "-r", "toivonen2019", "--perturb", 2, "-o", tmp_path / "out.csv")
    assert [row["perturbation"] for row in read_rows(tmp_path / "out.csv")] == ["0", "1", "2"]


def test_whole_exams_are_checked_with_any_cancer_mask(prostrad, tmp_path):
    gland = np.zeros((32, 32, 4), np.uint8)
    gland[4:28, 4:28] = 1
    masks = {
        "gland": gland,
        "none": 0 * gland,
        "two": box_mask() + np.roll(box_mask(label=3), 11, 0),
    }
    for name, mask in masks.items():
        save_image(tmp_path / f"{name}.nii", mask)
    rows = []
    for index, (width, zones, cancer) in enumerate(
        [(32, "gland", "two"), (24, "gland", "none"), (9, "gland", "two"), (32, "none", "none")]
    ):
        random = np.random.default_rng(index)
        save_image(tmp_path / f"t{index}.nii", random.uniform(1, 2, (32, 32, 4)))
        save_image(tmp_path / f"k{index}.nii", random.uniform(1, 2, (width, 32, 4)))
        files = {
            "t2w": f"t{index}",
            "ktrans": f"k{index}",
            "zones_mask": zones,
            "lesion_mask": cancer,
        }
        rows.append({"patient": index} | {role: f"{name}.nii" for role, name in files.items()})
    options = ("-r", "ginsburg2017", "--images", "T2W,ktrans")
    unmoved = ("--set", "extraction.images.other.registration=none")
    process = prostrad(
        "check", write_rows(tmp_path / "exams.csv", rows), *options, *unmoved, status=3
    )
    said = process.stdout + process.stderr
    assert "found 2 problems" in said
    assert "k2.nii: it covers only" in said
    assert "t3.nii: no gland lies on this image" in said
    assert "voxels lie beyond the image" in said
