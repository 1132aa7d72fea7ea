"""Options and recipes."""

import pytest
from samples import RECIPE, feature_rows, files_in, headline, write_rows


@pytest.fixture
def table(tmp_path):
    return write_rows(tmp_path / "table.csv", feature_rows())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--unit", "gland"), "lesion, patient"),
        (("-r", "toivonen"), ", toivonen2019"),
        ((*RECIPE, "--sede", "1"), "--sede is not an option"),
        ((*RECIPE, "--mask", "m.nii"), "--mask does not go with train"),
        ((*RECIPE, "-j", "0"), "whole number from 1"),
        ((*RECIPE, "--seed", "1.5"), "not a whole number"),
        ((*RECIPE, "--protocol", "paper"), "Choose from leak-free, published"),
        ((*RECIPE, "--exclude", "a", "--exclude", "b"), "given twice"),
        ((*RECIPE, "--set", "seed"), "Write KEY=VALUE"),
        ((*RECIPE, "--set", "validation.fold=3"), "Did you mean 'validation.folds'"),
        ((*RECIPE, "--set", "penalty=l2"), "Did you mean 'pipeline.logistic.penalty'"),
        ((*RECIPE, "--set", "pipeline.logistic.penalty=l3"), "Choose from l1, l2"),
        ((*RECIPE, "--set", "pipeline.auc_filter.share=2"), "out of range"),
        ((*RECIPE, "--set", "extraction.images.K.windows=3,4"), "window 4 is even"),
        ((*RECIPE, "--column", "patent=id"), "names no role"),
        ((*RECIPE, "--column", "site=lesoin"), "Did you mean 'lesion'"),
        ((*RECIPE, "--label", "grde"), "Did you mean 'grade'"),
    ],
)
def test_wrong_usage_names_the_cause(prostrad, table, tmp_path, arguments, words):
    out = tmp_path / "out"
    assert words in prostrad("train", table, "-o", out, *arguments, status=2).stderr
    assert not out.exists()


def test_help_lists_every_command_and_its_options(prostrad):
    overview = prostrad("--help").stdout
    for name in ("run", "demo", "fit", "extract", "train", "predict", "recipes"):
        assert f"  {name} " in overview
        assert f"Usage: prostrad {name}" in prostrad(name, "--help").stdout
    assert "not a command" in prostrad("rnu", status=2).stderr
    assert "-o is missing" in prostrad("demo", status=2).stderr


def test_a_printed_recipe_reads_back_as_itself(prostrad, tmp_path):
    assert "\ntoivonen2019 " in prostrad("recipes").stdout
    title = 'title=A: "b" #c \\ 007 é'
    printed = prostrad("recipes", "toivonen2019", "--set", title).stdout
    assert "# " in printed
    (tmp_path / "copy.yaml").write_text(printed)
    assert prostrad("recipes", tmp_path / "copy.yaml").stdout == printed


@pytest.mark.parametrize("protocol", ["leak-free", "published"])
def test_the_saved_recipe_repeats_the_run(prostrad, tmp_path, protocol):
    rows = [{"who" if k == "patient" else k: v for k, v in row.items()} for row in feature_rows()]
    table = write_rows(tmp_path / "table.csv", rows)
    options = ("--column", "patient=who", "--positive", "3..5", "--exclude", "f5", "--seed", "7")
    changes = ("--set", "validation.interval=bootstrap", "--set", "pipeline.auc_filter.share=0.5")
    first, second = tmp_path / "first", tmp_path / "second"
    prostrad("train", table, *RECIPE, *options, *changes, "--protocol", protocol, "-o", first)
    prostrad("train", table, "-r", first / "recipe.yaml", "-o", second)
    assert files_in(first) == files_in(second)


def test_a_saved_published_recipe_can_be_run_leak_free(prostrad, table, tmp_path):
    prostrad("train", table, *RECIPE, "--protocol", "published", "-o", tmp_path / "published")
    saved = ("-r", tmp_path / "published/recipe.yaml")
    prostrad("train", table, *saved, "--protocol", "leak-free", "-o", tmp_path / "again")
    prostrad("train", table, *RECIPE, "-o", tmp_path / "plain")
    assert files_in(tmp_path / "again") == files_in(tmp_path / "plain")


def test_a_short_recipe_takes_defaults_however_it_is_saved(prostrad, table, tmp_path):
    text = "name: mine\npipeline:\n  - scale\n  - logistic:\n      penalty: L2\n"
    (tmp_path / "plain.yaml").write_text(text)
    (tmp_path / "windows.yaml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    for name in ("plain", "windows"):
        prostrad("train", table, "-r", tmp_path / f"{name}.yaml", "-o", tmp_path / name)
    assert headline(tmp_path / "plain")["name"] == "mine"
    assert files_in(tmp_path / "plain") == files_in(tmp_path / "windows")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "it is empty"),
        ("format: 2\nnovelty: 1\n", "Use a newer prostrad"),
        ("format: 2.0\n", "Use a newer prostrad"),
        ("name: " + "x" * 10001, "past the limit"),
        (
            "name: a\nvalidaton: {}\n",
            "line 2: validaton: no such setting. Did you mean 'validation'",
        ),
        ("name: a\nname: b\n", "line 2: 'name' was already given on line 1"),
        ("pipeline:\n  - scale\n  - logistik\n", "line 3: pipeline: 'logistik' is not known"),
        ("pipeline:\n\t- scale\n", "line 2: this is not valid YAML"),
        ("top_share: 0,5\n", "line 1: top_share: '0,5' is not a number"),
        ("name: " + "[" * 5000, "past the limit"),
        (
            "a0: &a0 [1]\n"
            + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40)),
            "past the limit",
        ),
    ],
    ids=range(11),
)
def test_a_bad_recipe_names_its_line(prostrad, table, tmp_path, text, words):
    recipe = tmp_path / "bad.yaml"
    recipe.write_text(text)
    message = prostrad("train", table, "-r", recipe, "-o", tmp_path / "out", status=1).stderr
    assert words in message
    assert "bad.yaml" in message
