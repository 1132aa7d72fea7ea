"""The grey-level matrices through the command, and against IBSI's reference values."""

import math

import nibabel
import numpy as np
import pytest
from samples import box_mask, read_rows, save_image

PREFIXES = ("cm_", "rlm_", "szm_", "dzm_", "ngt_", "ngl_")


@pytest.fixture
def extract(prostrad, tmp_path):
    def run(image, mask, settings, status=0):
        recipe = tmp_path / "recipe.yaml"
        recipe.write_text(
            "format: 1\nname: matrices\nextraction:\n  images: [{name: other}]\n"
            f"  families: [{{grey_matrices: {{{settings}}}}}]\n"
        )
        out = tmp_path / "features.csv"
        process = prostrad("extract", image, mask, "-r", recipe, "-o", out, status=status)
        if status != 0:
            return process.stderr
        row = read_rows(out)[0]
        return {name: float(row[name]) for name in row if name.startswith(PREFIXES)}

    return run


def misses(ours, table):
    """A tolerance of 0 means equal at the three digits that the table gives."""
    lines = [line.split(";") for line in table.read_text().splitlines()]
    references = {tag: (float(value), float(room)) for value, room, tag in lines if tag in ours}
    assert [tag for *_, tag in lines if tag.startswith(PREFIXES)] == list(references)
    assert set(references) == set(ours)

    def half_digit(value):
        return 0.5 * 10 ** (math.floor(math.log10(abs(value))) - 2) if value else 0

    return {
        tag: (ours[tag], value)
        for tag, (value, room) in references.items()
        if not abs(ours[tag] - value) <= (room or half_digit(value)) * (1 + 1e-9)
    }


def test_the_digital_phantom_meets_every_reference(extract, data):
    folder = data / "ibsi/ibsi_1_digital_phantom/nifti"
    ours = extract(
        folder / "image/phantom.nii.gz",
        folder / "mask/mask.nii.gz",
        "bins: 0, dimensions: [2D, 2_5D, 3D], directions: [avg, comb]",
    )
    assert len(ours) == 408
    assert not misses(ours, data / "ibsi/ibsi_1_reference_values/ibsi_1_dig_phantom.csv")


def test_the_ct_phantom_meets_every_reference_of_configuration_a(extract, data, tmp_path):
    """Voxels outside the intensity range are made missing, so the outline stays as it was drawn."""
    folder = data / "ibsi/ibsi_1_ct_radiomics_phantom/nifti"
    image = nibabel.load(folder / "image/phantom.nii.gz")
    voxels = image.get_fdata(dtype=np.float32)
    voxels[(voxels < -500) | (voxels > 400)] = np.nan
    nibabel.Nifti1Image(voxels, image.affine).to_filename(tmp_path / "ct.nii")
    ours = extract(
        tmp_path / "ct.nii",
        folder / "mask/mask.nii.gz",
        "bin_width: 25, bin_start: -500, dimensions: [2D, 2_5D], directions: [avg, comb]",
    )
    assert len(ours) == 272
    assert not misses(ours, data / "ibsi/ibsi_1_reference_values/ibsi_1_chest_config_a.csv")


@pytest.mark.parametrize(
    ("width", "words"), [(25, "in one grey level"), (1e-10, "and the limit is 16384")]
)
def test_a_hopeless_bin_width_is_refused_with_one_that_works(extract, tmp_path, width, words):
    voxels = np.random.default_rng(0).uniform(0.0005, 0.002, (32, 32, 4))
    files = save_image(tmp_path / "a.nii", voxels), save_image(tmp_path / "m.nii", box_mask())
    message = extract(*files, f"bin_width: {width}", status=1)
    assert words in message
    advice = message.split("Set bin_width to about ")[1].split()[0]
    assert extract(*files, f"bin_width: {advice}")["cm_joint_avg_3D_avg"] > 16
