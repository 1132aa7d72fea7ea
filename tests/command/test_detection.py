"""Voxel-wise detection through `run`, `demo` and `predict`."""

import json

import nibabel
import numpy as np
import pytest
from samples import auc_of, files_in, read_rows, results, save_image, without, write_rows

RECIPE = ("-r", "ginsburg2017")
# The intensity and the nine windowed statistics are enough where the bank is not under test.
QUICK = (*RECIPE, "--images", "T2W", "--features", "*intensity,*stats*")
SPACING = (0.625, 0.625, 3)
SHAPE = (36, 36, 4)
PERIPHERAL_CANCER = np.s_[8:14, 23:29, 1:3]
TRANSITION_CANCER = np.s_[20:26, 8:14, 1:3]


def exam_rows(folder, patients=12, spacing=SPACING, contrast=60):
    """Cancer is darker than the PZ and brighter than the TZ. Every fourth patient has none."""
    random = np.random.default_rng(0)
    folder.mkdir(exist_ok=True)
    zones = np.zeros(SHAPE, np.uint8)
    zones[4:32, 4:32] = 1
    zones[4:32, 4:20] = 2
    save_image(folder / "zones.nii", zones, spacing)
    rows = []
    for index in range(patients):
        cancer = np.zeros(SHAPE, np.uint8)
        if index % 4 != 3:
            cancer[PERIPHERAL_CANCER] = cancer[TRANSITION_CANCER] = 1 + index % 5
            cancer[8 : 14 + index, 23:29, 1:3] = 1 + index % 5
            cancer[8:14, 32, 1] = 1
        image = 300 + contrast * np.where(cancer > 0, 0, np.where(zones == 1, 1, -1))
        image = image + random.normal(0, 40, SHAPE)
        save_image(folder / f"t2w{index}.nii", image.astype(np.float32), spacing)
        save_image(folder / f"cancer{index}.nii", cancer, spacing)
        rows.append(
            {
                "patient": f"case{index:02}",
                "site": "ABC"[index % 3],
                "t2w": folder / f"t2w{index}.nii",
                "zones_mask": folder / "zones.nii",
                "lesion_mask": folder / f"cancer{index}.nii",
            }
        )
    return rows


def aucs(folder, kind="results"):
    return {entry["name"]: entry["auc"] for entry in results(folder)[kind]}


def site_table(folder):
    lines = results(folder)["detection"]["site_table"]
    return {(line["zone"], line["train"], line["test"]): line for line in lines}


def voxels(path):
    return np.asarray(nibabel.load(path).dataobj)


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    return exam_rows(tmp_path_factory.mktemp("exams"))


@pytest.fixture
def run(prostrad, tmp_path):
    """Runs some rows into a folder of that name, and gives it with the messages."""

    def start(name, rows, *options, status=0, command=("run",)):
        table = write_rows(tmp_path / "cohort.csv", rows)
        recipe = QUICK if command == ("run",) else ()
        process = prostrad(*command, table, *recipe, "-o", tmp_path / name, *options, status=status)
        return tmp_path / name, process.stderr

    return start


@pytest.fixture(scope="module")
def trained(prostrad, rows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    prostrad("run", write_rows(folder / "cohort.csv", rows), *QUICK, "-j", 1, "-o", folder / "out")
    return folder / "out"


@pytest.fixture
def predict(run, trained):
    def start(name, rows, status=0, model=trained / "model.json"):
        return run(name, rows, status=status, command=("predict", model))

    return start


def test_zone_models_learn_opposite_rules_and_the_files_agree(trained, rows):
    found = aucs(trained)
    assert list(found)[:2] == ["PZ", "TZ"]
    assert min(found["PZ"], found["TZ"]) > 0.95
    assert min(found["Whole gland in PZ"], found["Whole gland in TZ"]) < 0.5  # It is not flipped.
    lines = read_rows(trained / "predictions.csv")
    zones = voxels(rows[0]["zones_mask"])
    for label, (zone, direction) in enumerate({"PZ": -1, "TZ": 1}.items(), 1):
        own = [float(line["auc"]) for line in lines if line["zone"] == zone]
        assert len(own) == 9
        assert found[zone] == pytest.approx(np.mean(own))
        inside = zones == label
        exams = [(voxels(row["t2w"]), voxels(row["lesion_mask"]) > 0) for row in rows]
        raw = [auc_of(direction * t2w[inside], mask[inside]) for t2w, mask in exams if mask.any()]
        assert aucs(trained, "baselines")[zone] == pytest.approx(np.mean(raw), abs=1e-3)
    assert results(trained)["detection"]["cancer_voxels_outside_gland"] == 9 * 6
    assert sorted(path.name for path in trained.iterdir()) == [
        *("cache", "candidates.csv", "figures", "model.json", "predictions.csv"),
        *("recipe.yaml", "report.html", "results.json", "training.digests"),
    ]
    assert "case0" not in (trained / "model.json").read_text()


def test_the_report_holds_every_analysis(trained):
    figures = results(trained)["detection"]
    assert len(site_table(trained)) == 2 * (1 + 4 * 3)
    assert len(figures["training_set_tests"]) == 2 * 3 * 6
    assert all(line["holm_p"] >= line["paired_p"] for line in figures["site_table"])
    lists = [set(entry["features"]) for entry in figures["feature_lists"]]
    assert len(lists) == 12
    assert figures["overlaps"] == [[len(one & other) for other in lists] for one in lists]
    page = (trained / "report.html").read_text()
    assert page.count('type="range"') == 3
    for words in ("Zone-aware model", "Spearman", "Bonferroni", "pass percentile_icc", "PZ: A → B"):
        assert words in page


def test_small_tumours_are_compared_with_large_ones(run, rows):
    sizes = ("detection.small_tumours_cm3=[0.12]", "detection.large_tumour_cm3=0.12")
    folder, _ = run("out", without(rows, "site"), "--set", sizes[0], "--set", sizes[1])
    test = results(folder)["detection"]["tumour_sizes"][0]
    assert (test["zone"], test["small"], test["large"]) == ("PZ", 3, 6)
    assert len(test["features"]) == 10


def test_row_order_threads_and_the_saved_recipe_change_nothing(prostrad, trained, rows, tmp_path):
    table = write_rows(tmp_path / "cohort.csv", rows[::-1])
    prostrad("run", table, "-r", trained / "recipe.yaml", "-j", 3, "-o", tmp_path / "out", "-q")
    assert files_in(tmp_path / "out") == files_in(trained)


def test_label_values_reach_the_report_and_no_model(run, trained, rows, tmp_path):
    flattened = [
        row
        | {
            "lesion_mask": save_image(
                tmp_path / f"{index}.nii", np.sign(voxels(row["lesion_mask"])), SPACING
            )
        }
        for index, row in enumerate(rows)
    ]
    assert files_in(run("flat", flattened)[0]) == files_in(trained)
    folder, _ = run("graded", rows, "--set", "detection.labels_are_grades=true")
    assert aucs(folder) == aucs(trained)
    assert {line["with"] for line in results(folder)["detection"]["correlations"]} == {
        *("grade", "volume")
    }


def test_a_held_out_site_has_no_part_in_another_site_s_model(run, trained, rows, tmp_path):
    changed = [dict(row) for row in rows]
    for row in changed[2::3]:
        warped = (voxels(row["t2w"]) / 100) ** 4
        row["t2w"] = save_image(tmp_path / row["t2w"].name, warped, SPACING)
    key = ("PZ", "A", "B")
    assert site_table(run("leak-free", changed)[0])[key]["auc"] == site_table(trained)[key]["auc"]
    folder, _ = run("published", changed, "--protocol", "published")
    assert site_table(folder)[key]["auc"] != site_table(trained)[key]["auc"]
    assert all(entry["optimistic"] for entry in results(folder)["results"])
    assert "These results are optimistic" in (folder / "report.html").read_text()


def test_a_held_out_patient_is_scored_as_a_new_one(run, predict, rows):
    fixed = ("--set", "extraction.images.T2W.standardise=none")
    everyone, _ = run("everyone", without(rows, "site"), *fixed)
    others, _ = run("others", without(rows[1:], "site"), *fixed)
    new, _ = predict("new", rows[:1], model=others / "model.json")
    held_out = read_rows(everyone / "predictions.csv")[:3]
    for held, fresh in zip(held_out, read_rows(new / "predictions.csv"), strict=True):
        for column in ("auc", "peak_probability"):
            assert float(held[column]) == pytest.approx(float(fresh[column]), abs=1e-6)
    assert results(new)["results"][0]["protocol"] == "external"


def test_weights_restore_the_prevalence_of_a_small_sample(run, predict, tmp_path):
    noise = without(exam_rows(tmp_path / "noise", contrast=0), "site")
    options = ("--set", "detection.sample_voxels=200", "--exclude", "*stats*")
    folder, _ = run("out", noise, *options)
    assert abs(aucs(folder)["PZ"] - 0.5) < 0.05
    mapped, _ = predict("mapped", noise[:1], model=folder / "model.json")
    figures = results(folder)["detection"]
    probability = voxels(mapped / "maps/case00_probability.nii.gz")[4:32, 4:32].mean()
    assert probability == pytest.approx(figures["cancer_voxels"] / figures["voxels"], rel=0.1)


def test_the_sample_shrinks_to_fit_its_memory(run, rows):
    folder, _ = run("out", without(rows, "site"), "--set", "detection.sample_megabytes=1")
    assert "at most 147 voxels of each exam" in (folder / "report.html").read_text()
    assert results(folder)["results"][0]["rows"] == 9 * 28 * 12 * 4  # Scoring has every voxel.


def test_a_patient_s_exams_are_held_out_together(run, rows):
    visits = [row | {"patient": index // 2, "exam": index % 2} for index, row in enumerate(rows)]
    folder, _ = run("out", without(visits, "site"))
    assert results(folder)["results"][0]["folds"] == 6
    assert len(read_rows(folder / "predictions.csv")) == 6 * 3


def test_voxels_without_a_value_get_no_probability(predict, rows, tmp_path):
    image = voxels(rows[0]["t2w"]).copy()
    image[10:20, 10:14, :2] = np.nan
    folder, _ = predict(
        "out", [rows[0] | {"t2w": save_image(tmp_path / "gap.nii", image, SPACING)}]
    )
    probability = voxels(folder / "maps/case00_probability.nii.gz")
    image[:, :, 1] = 0  # It borrows from the slice above.
    np.testing.assert_array_equal(np.isnan(probability), np.isnan(image))
    assert "40 of the gland's 3136 voxels" in read_rows(folder / "maps.csv")[0]["notes"]


def test_cancer_without_an_outline_is_not_learned_as_benign(run, rows):
    graded = [row | {"gleason": "7" if index % 4 != 3 else ""} for index, row in enumerate(rows)]
    graded[0]["lesion_mask"] = graded[3]["lesion_mask"] = ""
    _, messages = run("out", without(graded, "site"), status=3)
    assert "case00: its grade says cancer" in messages
    assert "1 of 11 exams name no lesion_mask" in messages


def test_maps_and_candidates_lie_on_the_exam_s_own_grid(predict, tmp_path):
    spacing = (0.5, 0.7, 4)
    exams = without(exam_rows(tmp_path / "new", 1, spacing), "lesion_mask")
    # Stored with its first two axes exchanged, and one of them reversed.
    source = nibabel.load(exams[0]["t2w"]).as_reoriented([[1, -1], [0, 1], [2, 1]])
    exams[0]["t2w"] = tmp_path / "turned.nii"
    nibabel.save(source, exams[0]["t2w"])
    folder, _ = predict("out", exams)
    assert not (folder / "report.html").exists()
    written = nibabel.load(folder / read_rows(folder / "maps.csv")[0]["map"])
    np.testing.assert_allclose(written.affine, source.affine, atol=1e-5)
    upright = np.asarray(written.as_reoriented([[1, 1], [0, -1], [2, 1]]).dataobj)
    np.testing.assert_array_equal(upright > 0, voxels(exams[0]["zones_mask"]) > 0)
    strongest = read_rows(folder / "candidates.csv")[:2]
    assert {line["zone"] for line in strongest} == {"PZ", "TZ"}
    for line in strongest:
        at = tuple(
            round(float(line[axis]) / step) for axis, step in zip("xyz", spacing, strict=True)
        )
        assert voxels(tmp_path / "new/cancer0.nii")[at] > 0
        assert upright[at] == float(line["peak_probability"])
        assert 0.02 < float(line["volume_cm3"]) < 0.2


def test_map_names_are_safe_and_distinct(predict, rows):
    names = ["../up", "a/b", "a_b", "A_B", "-rf", "=1+1", "é" * 200, "plain"]
    folder, _ = predict("out", [rows[3] | {"patient": name} for name in names])
    maps = [line["map"] for line in read_rows(folder / "maps.csv")]
    assert len({name.lower() for name in maps}) == len(names)
    assert sorted(maps) == sorted(name for name in files_in(folder) if name.endswith(".gz"))
    assert "maps/plain_probability.nii.gz" in maps


def test_training_exams_are_no_external_validation(predict, rows):
    folder, _ = predict("out", rows)
    assert results(folder)["results"][0]["protocol"] == "in-sample"
    assert "PZ" in aucs(folder, "baselines")
    folder, _ = predict("some", rows[:3])
    assert results(folder)["results"][0]["protocol"] == "in-sample"


def test_failed_rows_are_listed_and_leave_no_old_map(run, predict, rows):
    broken = [rows[0] | {"t2w": "absent.nii"}, *rows[1:]]
    folder, messages = run("out", without(broken, "site"), status=3)
    assert "absent.nii" in messages
    assert results(folder)["results"][0]["patients"] == 8
    predict("maps", rows[:2])
    folder, _ = predict("maps", broken[:2], status=3)
    assert [path.name for path in (folder / "maps").iterdir()] == ["case01_probability.nii.gz"]
    assert read_rows(folder / "maps.csv")[0]["status"].startswith("failed")


def test_without_zones_the_whole_gland_s_model_serves(run, predict, rows):
    unzoned = [row | {"gland_mask": row["zones_mask"]} for row in rows]
    unzoned = without(unzoned, "zones_mask", "site")
    folder, messages = run("out", unzoned)
    assert "The PZ model is skipped: no exam has a zones_mask" in messages
    assert list(aucs(folder)) == ["Whole gland"]
    folder, messages = predict("maps", unzoned[:1])
    assert "1 of 1 exams have no zones_mask" in messages
    assert voxels(folder / "maps/case00_probability.nii.gz")[4:32, 4:32].min() > 0


def test_a_filter_that_leaves_few_features_is_told(run, rows):
    _, messages = run("out", without(rows, "site"), "--exclude", "*intensity,*sd*,*range*")
    assert "only 3 features left after percentile_icc" in messages
    _, messages = run("none", rows, "--set", "pipeline.percentile_icc.above=1", status=1)
    assert "no model could be trained: no feature has an ICC above 1" in messages


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda rows: without(rows, "lesion_mask"), "no row has a lesion_mask"),
        (lambda rows: rows[3::4], "0 have cancer there"),
        (lambda rows: [rows[0] | {"lesion": 1}, rows[0] | {"lesion": 2}], "one row per exam"),
    ],
)
def test_cohorts_that_cannot_teach_are_refused(run, rows, change, words):
    assert words in run("out", change(rows), status=1)[1]


@pytest.mark.parametrize(
    "options",
    [
        ("--permutations", 5),
        ("--compare",),
        ("--perturb", 2),
        ("--label", "site"),
        ("--set", "detection.regions=AS"),
    ],
)
def test_options_for_lesions_are_refused(run, rows, options):
    assert options[-1 if "--set" in options else 0][-2:] in run("out", rows, *options, status=2)[1]


@pytest.mark.parametrize("verb", ["train", "extract"])
def test_there_is_no_table_of_voxels(prostrad, rows, tmp_path, verb):
    table = write_rows(tmp_path / "cohort.csv", rows)
    process = prostrad(verb, table, *RECIPE, "-o", tmp_path / "out.csv", status=2)
    assert "learns from voxels" in process.stderr


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("T2W-intensity", "T2W-other"),
        ('"threshold": ', '"threshold": -'),
        ('"name": "TZ"', '"name": "CZ"'),
    ],
)
def test_a_damaged_model_is_refused(predict, trained, rows, tmp_path, old, new):
    text = json.dumps(json.loads((trained / "model.json").read_text()))
    assert old in text
    (tmp_path / "model.json").write_text(text.replace(old, new))
    assert "damaged" in predict("out", rows[:1], status=1, model=tmp_path / "model.json")[1]


def test_zone_models_beat_the_whole_gland_s_on_the_phantom(prostrad, tmp_path):
    prostrad("demo", *RECIPE, "--patients", 9, "-o", tmp_path, "-q")
    found = aucs(tmp_path)
    assert results(tmp_path)["results"][0]["features"] == 232
    assert found["PZ"] > found["Whole gland in PZ"]
    assert found["TZ"] > found["Whole gland in TZ"]
    assert {test for _, _, test in site_table(tmp_path)} == {"All sites", "A", "B", "C"}


def test_real_exams_without_cancer_in_the_transition_zone(prostrad, data, tmp_path):
    process = prostrad("run", data / "prostatex-exams/exams.csv", *RECIPE, "-o", tmp_path)
    assert "The TZ model is skipped: of 7 patients, 0 have cancer there" in process.stderr
    assert list(aucs(tmp_path)) == ["PZ", "Whole gland", "Whole gland in PZ"]
    assert results(tmp_path)["results"][0]["features"] == 226
