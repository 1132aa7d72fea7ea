"""The classifier on the feature table of Toivonen et al. (PLoS ONE 2019, CC BY)."""

import os

import pytest
from samples import results

FULL = bool(os.environ.get("PROSTRAD_FULL"))


@pytest.fixture
def train(prostrad, data, tmp_path):
    def run(*options, name="out"):
        table = data / "toivonen2019/lesion_radiomics.csv.gz"
        roles = ("--column", "patient=id", "--label", "gleason_group", "--images", "ADCm,K,T2W")
        prostrad("train", table, "-r", "toivonen2019", *roles, *options, "-o", tmp_path / name)
        return tmp_path / name

    return run


@pytest.mark.parametrize("seed", range(5 if FULL else 1))
@pytest.mark.parametrize(
    ("protocol", "low", "high"), [("leak-free", 0.85, 0.90), ("published", 0.86, 0.91)]
)
def test_the_final_model_scores_as_published(train, protocol, low, high, seed):
    result = results(train("--protocol", protocol, "--seed", seed))["results"][0]
    assert (result["rows"], result["patients"], result["features"]) == (100, 62, 4193)
    assert low <= result["auc"] <= high


def test_threads_change_no_byte(train):
    one, two = train("-j", 1, name="one"), train("-j", 2, name="two")
    for path in one.rglob("*.*"):
        assert path.read_bytes() == (two / path.relative_to(one)).read_bytes()


def test_compare_fills_the_papers_tables(train):
    reduced = () if FULL else ("--set", "validation.method=k-fold", "--set", "validation.repeats=1")
    found = results(train("--compare", "--protocol", "published", *reduced))
    assert len(found["results"]) == 1 + 78
    best = {(each["image"], each["kind"]): each for each in found["single_features"]}
    paper = {
        "T2W": (0.84, 0.72),
        "ADCm": (0.80, 0.79),
        "ADCk": (0.80, 0.79),
        "K": (0.83, 0.78),
        "T2": (0.75, 0.55),
    }
    for image, (texture, first_order) in paper.items():
        assert best[image, "texture"]["auc"] == pytest.approx(texture, abs=0.01)
        assert best[image, "first order"]["auc"] == pytest.approx(first_order, abs=0.01)
