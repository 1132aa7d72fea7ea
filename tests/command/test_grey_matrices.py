"""The grey-level matrices through the command."""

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
