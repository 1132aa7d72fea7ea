"""The custom recipe in examples/ runs, and does what its comments say."""

from samples import features_of, read_rows, results


def test_the_example_recipe_runs(prostrad, pytestconfig, tmp_path):
    recipe, out = pytestconfig.rootpath / "examples/adc_histogram.yaml", tmp_path / "out"
    prostrad("demo", "--patients", 16, "-r", recipe, "-o", tmp_path)
    prostrad("run", tmp_path / "cohort/cohort.csv", "-r", recipe, "-o", out)
    names = {f"ADC-stat_{name}" for name in ("mean", "p10", "iqr", "skew")}
    assert set(features_of(read_rows(out / "features.csv")[0])) == names
    assert results(out)["results"][0]["name"] == "adc_histogram"
    assert [each["name"] for each in results(out)["baselines"]] == ["Mean ADC alone"]
    assert "name: adc_histogram" in prostrad("recipes", recipe).stdout
