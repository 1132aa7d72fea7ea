"""Small generated inputs, and readers for the outputs."""

import csv
import json

import nibabel
import numpy as np

RECIPE = ("-r", "toivonen2019")
QUICK = ("--set", "validation.repeats=2", "--set", "validation.draws=200")
B_VALUES = np.array([0, 200, 500, 1000, 1500, 2000])


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def trainer(prostrad, folder, *recipe):
    """A function that trains on rows, and gives the output's folder or else the message."""

    def run(rows, *options, name="out", status=0):
        table = write_rows(folder / "table.csv", rows)
        process = prostrad("train", table, *recipe, *options, "-o", folder / name, status=status)
        return process.stderr if status else folder / name

    return run


def without(rows, *columns):
    return [{name: cell for name, cell in row.items() if name not in columns} for row in rows]


def features_of(row):
    names = list(row)
    return {name: row[name] for name in names[names.index("status") + 1 :]}


def feature_numbers(row):
    return {name: float(cell or "nan") for name, cell in features_of(row).items()}


def auc_of(values, positive):
    return (1 + np.sign(values[positive, None] - values[~positive]).mean()) / 2


def results(folder):
    return json.loads((folder / "results.json").read_text())


def headline(folder):
    return results(folder)["results"][0]


def scores(folder):
    return [row["score"] for row in read_rows(folder / "predictions.csv")]


def files_in(folder):
    """The outputs, of which the cache is not one."""
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.parent.name != "cache"
    }


def save_image(path, voxels, spacing=(1, 1, 3)):
    """The grid's axes are L, P and S, and its first voxel is at the origin."""
    affine = np.diag([-spacing[0], -spacing[1], spacing[2], 1.0])
    image = nibabel.Nifti1Image(voxels, affine)
    image.set_qform(affine, 1)
    nibabel.save(image, path)
    return path


def read_voxels(path):
    return nibabel.load(path).get_fdata()


def box_mask(shape=(32, 32, 4), label=1):
    mask = np.zeros(shape, np.uint8)
    mask[9:19, 12:21, 1:3] = label
    return mask


def feature_rows(patients=24, features=6, seed=0):
    """Two lesions per patient. `f0` carries the signal."""
    random = np.random.default_rng(seed)
    rows = []
    for index in range(2 * patients):
        grade = (1, 3, 2, 1, 5)[index % 5]
        values = random.normal(size=features)
        values[0] += 2.5 * (grade > 1)
        rows.append(
            {"patient": f"{index // 2:03}", "lesion": index % 2 + 1, "grade": grade}
            | {f"f{column}": repr(float(value)) for column, value in enumerate(values)}
        )
    return rows


def image_rows(folder, patients=10, seed=0):
    """One lesion per patient: brighter on Ktrans and darker on T2w if its grade is high."""
    random = np.random.default_rng(seed)
    folder.mkdir(exist_ok=True)
    lesion = box_mask()
    gland = np.zeros_like(lesion)
    gland[4:28, 4:28] = 1
    zones = gland.copy()
    zones[:, :14] *= 2
    for name, mask in {"lesion": lesion, "gland": gland, "zones": zones}.items():
        save_image(folder / f"{name}.nii.gz", mask)
    rows = []
    for index in range(patients):
        high = index % 2
        noise = random.normal(size=(2, *lesion.shape))
        save_image(folder / f"k{index}.nii.gz", 5 + noise[0] + 3 * high * lesion)
        t2w = (900 + 150 * noise[1] - 300 * high * lesion.astype(float)) * random.uniform(0.5, 2)
        save_image(folder / f"t{index}.nii.gz", t2w)
        rows.append(
            {
                "patient": f"person-{index}",
                "grade": 1 + 2 * high,
                "ktrans": f"k{index}.nii.gz",
                "t2w": f"t{index}.nii.gz",
                "lesion_mask": "lesion.nii.gz",
                "gland_mask": "gland.nii.gz",
            }
        )
    return rows


def kurtosis_signal(adc, kurtosis, s0=1000.0):
    decay = np.multiply.outer(adc, B_VALUES)
    return s0 * np.exp(-decay + decay**2 * np.asarray(kurtosis)[..., None] / 6)
