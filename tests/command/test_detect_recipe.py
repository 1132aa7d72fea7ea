"""The recipe `detect`, its families, and the figures of whole lesions, each beside a naive twin."""

import itertools

import nibabel
import numpy as np
import pytest
from samples import files_in, read_rows, read_voxels, results, save_image, write_rows

SPACING = (1, 1, 3)
SHAPE = (34, 30, 7)
PLACES = np.stack(np.indices(SHAPE), axis=-1) * SPACING
RECIPE = ("-r", "detect")


def ball(centre_mm, radii_mm):
    return (((PLACES - centre_mm) / radii_mm) ** 2).sum(axis=-1) <= 1


GLAND = ball((16.3, 14, 9), (15, 12, 10))
ZONES = GLAND * (1 + ball((17, 11, 9), (9, 8, 7))).astype(np.uint8)


def exam_rows(folder, patients, contrast, seed=0):
    """Each exam has its own gain. Two in three have cancer, and some a benign spot like it."""
    random = np.random.default_rng(seed)
    save_image(folder / "zones.nii", ZONES, SPACING)
    rows = []
    for index in range(patients):
        spots = [ball(random.choice(PLACES[GLAND]), random.uniform(3, 6)) for _ in range(3)]
        cancer = np.any([np.zeros(SHAPE, bool), *spots[: index % 3]], axis=0)
        image = 5 + ZONES + contrast * (cancer + random.random() * spots[2])
        image = (image + random.normal(size=SHAPE)) * random.uniform(1, 50)
        save_image(folder / f"image{index}.nii", image.astype(np.float32), SPACING)
        save_image(folder / f"cancer{index}.nii", cancer.astype(np.uint8), SPACING)
        rows.append(
            {
                "patient": f"case{index:02}",
                "ktrans": folder / f"image{index}.nii",
                "zones_mask": folder / "zones.nii",
                "lesion_mask": folder / f"cancer{index}.nii",
            }
        )
    return rows


def run(prostrad, folder, rows, *options, command=("run",)):
    table = write_rows(folder.with_suffix(".csv"), rows)
    prostrad(*command, table, *(RECIPE if command == ("run",) else ()), "-o", folder, *options)
    return folder


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    return exam_rows(tmp_path_factory.mktemp("exams"), 30, contrast=1)


@pytest.fixture(scope="module")
def trained(prostrad, rows, tmp_path_factory):
    return run(prostrad, tmp_path_factory.mktemp("trained") / "out", rows, "-j", 1)


@pytest.fixture(scope="module")
def new_rows(tmp_path_factory):
    return exam_rows(tmp_path_factory.mktemp("new"), 18, contrast=1, seed=1)


@pytest.fixture(scope="module")
def predicted(prostrad, trained, new_rows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("predicted") / "out"
    return run(prostrad, folder, new_rows, command=("predict", trained / "model.json"))


def mapped(prostrad, folder, image, zones=ZONES):
    """The values of every map in the gland."""
    folder.mkdir()
    save_image(folder / "image.nii", image, SPACING)
    save_image(folder / "zones.nii", zones, SPACING)
    files = (folder / "image.nii", folder / "zones.nii", "--zones", folder / "zones.nii")
    prostrad("maps", *files, *RECIPE, "-o", folder / "out")
    lines = read_rows(folder / "out" / "maps.csv")
    return {
        line["feature"]: read_voxels(folder / "out" / line["file"])[zones > 0] for line in lines
    }


def robust_scores(image, members):
    low, median, high = np.percentile(image[members], [25, 50, 75])
    return np.arcsinh((image - median) / (high - low) * 1.349)


def gaussian_mean(values, members, sigma_mm):
    sums = np.stack([np.where(members, values, 0), members])
    for axis, spacing in enumerate(SPACING):
        steps = np.subtract.outer(*[np.arange(SHAPE[axis])] * 2)
        bell = np.exp(-((steps * spacing / sigma_mm) ** 2) / 2)
        bell *= abs(steps) <= int(3 * sigma_mm / spacing + 0.5)
        sums = np.moveaxis(np.tensordot(bell, sums, (1, axis + 1)), 0, axis + 1)
    with np.errstate(invalid="ignore"):
        return sums[0] / sums[1]


def mirrored(values):
    columns = np.nonzero(GLAND)[0]
    places = np.clip(2 * columns.mean() - np.arange(SHAPE[0]), columns.min(), columns.max())
    share = (places % 1)[:, None, None]
    return (1 - share) * values[np.floor(places).astype(int)] + share * values[
        np.ceil(places).astype(int)
    ]


def test_scores_match_their_definition_whatever_the_gain(prostrad, tmp_path):
    image = np.random.default_rng(2).lognormal(size=SHAPE) + ZONES
    image[16, 14, 3] = np.nan
    known = GLAND & ~np.isnan(image)
    found = mapped(prostrad, tmp_path / "maps", 40 * image + 7)
    scores = robust_scores(image, known)
    expected = {"score(0,gland)": scores}
    for scale in (2, 4):
        mean = gaussian_mean(scores, known, scale)
        zones = [known & (label == ZONES) for label in (1, 2)]
        in_zone = [gaussian_mean(robust_scores(image, zone), zone, scale) for zone in zones]
        expected |= {
            f"score({scale},gland)": mean,
            f"score({scale},gland,by_zone)": mean * (2.0 * ZONES - 3),
            f"score({scale},zone)": np.where(ZONES == 1, *in_zone),
            f"score({scale},contrast)": mean - gaussian_mean(scores, known, 2.5 * scale),
            f"score({scale},asymmetry)": mean - mirrored(mean),
            f"score({scale},spread)": abs(gaussian_mean(scores**2, known, scale) - mean**2) ** 0.5,
        }
    for name, values in expected.items():
        wanted = np.where(known, values, np.nan)[GLAND]
        np.testing.assert_allclose(found[name], wanted, atol=1e-5, err_msg=name)


def nearness(points, others):
    squares = (points**2).sum(1)[:, None] + (others**2).sum(1) - 2 * points @ others.T
    return np.exp(-np.sqrt(squares.min(axis=1)) / 4)


def test_positions_match_their_definition_and_a_flat_image_scores_zero(prostrad, tmp_path):
    found = mapped(prostrad, tmp_path / "maps", np.ones(SHAPE))
    assert all((values == 0).all() for name, values in found.items() if name.startswith("score"))
    points = PLACES[GLAND]
    side = 2.0 * ZONES[GLAND] - 3
    affine = nibabel.load(tmp_path / "maps" / "image.nii").affine
    to_lps = np.sign(np.diag(affine)[:3]) * (-1, -1, 1)
    units = to_lps * np.sqrt(points.var(axis=0) + np.square(SPACING) / 12)
    x, y, z = ((points - points.mean(axis=0)) / units).T
    to_zones = [nearness(points, PLACES[label == ZONES]) for label in (1, 2)]
    expected = {
        "lateral": abs(x),
        "posterior": y,
        "superior": z,
        "superior_squared": z**2,
        "border": nearness(points, (np.argwhere(~np.pad(GLAND, 1)) - 1) * SPACING),
        "zone_border": np.where(side > 0, *to_zones),
    }
    assert (found["position(zone)"] == side).all()
    for name, values in expected.items():
        np.testing.assert_allclose(found[f"position({name})"], values, atol=1e-5, err_msg=name)
        np.testing.assert_allclose(found[f"position({name},by_zone)"], values * side, atol=1e-5)


def test_a_lesion_s_feature_is_the_median_of_its_map(prostrad, rows, tmp_path):
    row = rows[1]
    files = (row["ktrans"], row["lesion_mask"], "--gland", row["zones_mask"])
    recipe = tmp_path / "scores.yaml"
    recipe.write_text(
        "format: 1\nname: scores\npipeline: [logistic]\n"
        "extraction: {images: [{name: other}], families: [gland_scores, gland_position]}\n"
    )
    prostrad("extract", *files, "-r", recipe, "-o", tmp_path / "table.csv")
    prostrad("maps", *files, "-r", recipe, "-o", tmp_path / "maps")
    (features,) = read_rows(tmp_path / "table.csv")
    lines = read_rows(tmp_path / "maps" / "maps.csv")
    assert len(lines) == 32
    for line in lines:
        median = np.nanmedian(read_voxels(tmp_path / "maps" / line["file"]))
        assert float(features[line["feature"]]) == pytest.approx(median, abs=1e-5)


def test_a_gland_of_one_voxel_has_every_map(prostrad, tmp_path):
    zones = np.zeros(SHAPE, np.uint8)
    zones[0, 0, 0] = 2
    found = mapped(prostrad, tmp_path / "maps", np.ones(SHAPE), zones)
    assert np.isfinite(list(found.values())).all()


def test_one_model_serves_both_zones_and_beats_the_intensity(trained, predicted):
    for folder in (trained, predicted):
        document = results(folder)
        models = {entry["name"]: entry["auc"] for entry in document["results"]}
        assert list(models) == ["PZ", "TZ", "Whole gland"]
        assert all(models[raw["name"]] > raw["auc"] + 0.1 for raw in document["baselines"])
        page = (folder / "report.html").read_text()
        assert "Sensitivity at 0.5 false positives per exam" in page
        assert "Calibration of voxels" in page


def test_row_order_threads_and_label_values_change_nothing(prostrad, trained, rows, tmp_path):
    graded = [{**row, "lesion_mask": tmp_path / row["lesion_mask"].name} for row in rows]
    for index, (row, copy) in enumerate(zip(rows, graded, strict=True)):
        labels = read_voxels(row["lesion_mask"]) * (1 + index % 5)
        save_image(copy["lesion_mask"], labels.astype(np.uint8), SPACING)
    again = run(prostrad, tmp_path / "out", graded[::-1], "-j", 3)
    for name in ("model.json", "candidates.csv", "predictions.csv", "results.json"):
        assert files_in(again)[name] == files_in(trained)[name]


def test_position_is_listed_once_for_several_images(prostrad, rows, tmp_path):
    both = [{**row, "high_b": row["ktrans"]} for row in rows[:6]]
    assert results(run(prostrad, tmp_path / "out", both))["results"][0]["features"] == 2 * 15 + 17


def test_noise_gives_chance_and_few_hits(prostrad, tmp_path):
    """Position is left out, as it truly tells where balls around random voxels fall."""
    rows = exam_rows(tmp_path, 30, contrast=0)
    document = results(run(prostrad, tmp_path / "out", rows, "--features", "*score(*,zone)"))
    for entry in document["results"]:
        assert entry["auc_ci"][0] < 0.5 < entry["auc_ci"][1]
    assert document["detection"]["lesions"]["average_precision"] < 0.1


def test_pooled_candidates_do_not_betray_how_much_cancer_was_held_out(prostrad, rows, tmp_path):
    """The model knows only that cancer lies in the PZ, so every exam deserves the same peak."""
    cohort = [{**row, "lesion_mask": tmp_path / row["lesion_mask"].name} for row in rows[:4]]
    for index, row in enumerate(cohort):
        cancer = (ZONES == 1) & (PLACES[..., 0] < 3 + index**2 / 2)
        save_image(row["lesion_mask"], cancer.astype(np.uint8), SPACING)
    folder = run(prostrad, tmp_path / "out", cohort, "--features", "*position(zone)")
    as_fitted, pooled = (
        [
            float(line["peak_probability"])
            for line in read_rows(folder / name)
            if line["zone"] == "PZ"
        ]
        for name in ("predictions.csv", "candidates.csv")
    )
    assert len(pooled) == 4
    assert max(as_fitted) > 2 * min(as_fitted)
    assert max(pooled) < 1.05 * min(pooled)


def grown(seed, allowed):
    """The voxels of `allowed` that are connected to the seed."""
    piece = {seed}
    front = [seed]
    while front:
        x, y, z = front.pop()
        near = set(itertools.product((x - 1, x, x + 1), (y - 1, y, y + 1), (z - 1, z, z + 1)))
        front += (near & allowed) - piece
        piece |= near & allowed
    return piece


def voxel_set(flags):
    return set(map(tuple, np.argwhere(flags).tolist()))


def tumours_of(path):
    left = voxel_set(read_voxels(path))
    while left:
        piece = grown(min(left), left)
        left -= piece
        yield piece


def outline_of(line, path, threshold):
    image = nibabel.load(path)
    ras = [-float(line["x"]), -float(line["y"]), float(line["z"]), 1]
    peak = tuple(np.rint(np.linalg.solve(image.affine, ras)[:3]).astype(int).tolist())
    return grown(peak, voxel_set(read_voxels(path) >= max(threshold, read_voxels(path)[peak] / 2)))


def test_hits_follow_from_the_written_maps(trained, predicted, new_rows):
    model = (trained / "model.json").read_text()
    threshold = float(model.split('"threshold":')[1].split(",")[0])
    lines = read_rows(predicted / "candidates.csv")
    tumours = {row["patient"]: list(tumours_of(row["lesion_mask"])) for row in new_rows}
    for line in lines:
        path = predicted / "maps" / f"{line['patient']}_probability.nii.gz"
        outline = outline_of(line, path, threshold)
        overlaps = [len(outline & each) / len(outline | each) for each in tumours[line["patient"]]]
        assert float(line["overlap"]) == pytest.approx(max(overlaps, default=0))
        assert (line["counts_as"] == "false positive") == (max(overlaps, default=0) < 0.1)
    assert {"hit", "false positive"} <= {line["counts_as"] for line in lines}
    lesions = results(predicted)["detection"]["lesions"]
    assert lesions["tumours"] == sum(map(len, tumours.values()))
    assert (lesions["exams"], lesions["exams_without_cancer"]) == (18, 6)


def test_froc_and_average_precision_follow_from_the_candidates(trained, predicted):
    for folder in (trained, predicted):
        lesions = results(folder)["detection"]["lesions"]
        lines = read_rows(folder / "candidates.csv")
        hits, false = (
            np.array([float(line["peak_probability"]) for line in lines if line["counts_as"] == of])
            for of in ("hit", "false positive")
        )
        precisions = [(hits >= at).sum() / (np.r_[hits, false] >= at).sum() for at in hits]
        assert lesions["average_precision"] == pytest.approx(sum(precisions) / lesions["tumours"])
        for point in lesions["froc"]:
            allowed = point["false_positives_per_exam"] * lesions["exams"]
            found = sum((false >= at).sum() <= allowed for at in hits)
            assert point["sensitivity"] == pytest.approx(found / lesions["tumours"])


def test_exams_without_a_mask_are_no_false_positives(prostrad, trained, new_rows, tmp_path):
    some = [{**row, "lesion_mask": ""} for row in new_rows[:3]] + new_rows[3:6]
    folder = run(prostrad, tmp_path / "out", some, command=("predict", trained / "model.json"))
    assert results(folder)["detection"]["lesions"]["exams"] == 3


def test_probabilities_are_calibrated_on_new_exams(predicted, new_rows):
    maps = [predicted / "maps" / f"{row['patient']}_probability.nii.gz" for row in new_rows]
    chances = np.concatenate([read_voxels(path)[GLAND] for path in maps])
    cancer = np.concatenate([read_voxels(row["lesion_mask"])[GLAND] for row in new_rows])
    for entry in results(predicted)["detection"]["calibration"]:
        inside = (entry["from"] <= chances) & (chances < entry["to"])
        assert entry["predicted"] == pytest.approx(chances[inside].mean(), rel=1e-2)
        assert entry["observed"] == pytest.approx(cancer[inside].mean(), abs=1e-2)
    assert chances.mean() == pytest.approx(cancer.mean(), rel=0.3)
    assert chances[chances > 0.2].mean() == pytest.approx(cancer[chances > 0.2].mean(), abs=0.15)
    (curve,) = (predicted / "figures").glob("*decision-curve*.csv")
    benefits = [row for row in read_rows(curve) if row["series"] == "Model"]
    assert len(benefits) == 12
    for row in benefits:
        threshold = float(row["Threshold probability"])
        gains = np.where(cancer > 0, 1, -threshold / (1 - threshold)) * (chances >= threshold)
        assert float(row["Net benefit"]) == pytest.approx(gains.mean(), abs=1e-4)
