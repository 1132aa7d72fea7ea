"""The ICCs of the test-retest tables of Schwier et al. (Sci Rep 2019, MIT licence)."""

import os

import numpy as np
import pandas as pd
import pingouin
import pytest

STRIDE = 1 if os.environ.get("PROSTRAD_FULL") else 25
FORMS = {"icc": "ICC(C,1)", "icc_1_1": "ICC(1,1)", "icc_2_1": "ICC(A,1)"}


@pytest.mark.parametrize("region", ["gland", "tumour"])
def test_every_form_and_interval_agrees(prostrad, data, tmp_path, monkeypatch, region):
    monkeypatch.setitem(pingouin.options, "round.column.CI95", None)
    source = data / f"qin-repeatability/{region}.csv.gz"
    prostrad("repeatability", source, "-o", tmp_path)
    table = pd.read_csv(source, sep=";")
    found = pd.read_csv(tmp_path / "icc.csv", index_col="feature")
    assert list(found.index) == [name for name in table.columns[2:] if "general_info" not in name]
    for feature in [*found.index[::STRIDE], found["icc"].idxmin()]:
        values = table[["patient", "scan"]].assign(value=table[feature])
        peer = pingouin.intraclass_corr(values, "patient", "scan", "value").set_index("Type")
        for column, form in FORMS.items():
            ours = found.loc[feature, [column, f"{column}_low", f"{column}_high"]].to_numpy(float)
            expected = [peer.loc[form, "ICC"], *peer.loc[form, "CI95"]]
            np.testing.assert_allclose(ours, expected, rtol=0, atol=1e-8, err_msg=feature)
