"""The manual's `sh` blocks run, page by page. CONTRIBUTING.md states which are exempt."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import desk
import nibabel
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
TESTED_ELSEWHERE = {
    "docs/install.md": "tests/package",
    "docs/cluster.md": "tests/cluster",
    "docs/python.md": "tests/python",
}
OWN_SCRIPT = re.compile(r"(?:\w+=\S+ )*((?:scripts|bench|\.ci)/[\w.-]+)")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks_of(page):
    return re.findall(r"^ *```sh\n(.*?)^ *```$", page.read_text("utf-8"), re.M | re.S)


def own_scripts(block):
    """Those that the block calls, or none if it does anything else."""
    found = [OWN_SCRIPT.match(line) for line in block.splitlines()]
    return [match[1] for match in found] if all(found) else []


def scripts(on_real_data):
    """By page, the blocks that are run as one script."""
    joined = {
        name_of(page): "".join(
            block
            for block in blocks_of(page)
            if not block.startswith("# Slow:")
            and not own_scripts(block)
            and ("$PROSTRAD_DATA" in block) == on_real_data
        )
        for page in sorted(PAGES)
        if name_of(page) not in TESTED_ELSEWHERE
    }
    return {name: script for name, script in joined.items() if script}


ON_PHANTOMS, ON_REAL_DATA = scripts(False), scripts(True)


@pytest.fixture(scope="session")
def files(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    desk.lay(command, folder)
    return folder


def run(command, script, folder, **variables):
    """Any exit status but 0 fails, so no row may fail either."""
    process = subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", f'prostrad() {{ "$COMMAND" "$@"; }}\n{script}'],
        cwd=folder,
        env={**os.environ, "COMMAND": str(command), **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert process.returncode == 0, process.stdout


def follow(page, command, files, folder):
    script = ON_PHANTOMS[page]
    for path in files.iterdir():
        if path.is_dir():
            (folder / path.name).symlink_to(path)
        elif not re.search(rf"\bindex .*-o {re.escape(path.name)}", script):
            shutil.copy(path, folder)
    run(command, script, folder)


@pytest.mark.parametrize(
    "page", sorted(set(ON_PHANTOMS) - {"CONTRIBUTING.md", "docs/walkthrough.md"})
)
def test_a_page_on_phantoms(command, files, tmp_path, page):
    follow(page, command, files, tmp_path)


def test_the_walk_gives_each_lesion_its_own_grade(command, files, tmp_path):
    follow("docs/walkthrough.md", command, files, tmp_path)

    def labels(rows, is_positive):
        return {(row["patient"], row["lesion"]): is_positive(row) for row in rows}

    found = labels(
        desk.read_table(tmp_path / "out/predictions.csv"), lambda row: row["label"] == "1"
    )
    assert found == labels(desk.read_table(files / "cohort.csv"), lambda row: row["grade"] != "1")
    scored = desk.read_table(tmp_path / "scored/predictions.csv")
    assert len(scored) == len(desk.read_table(files / "new_cohort.csv"))
    assert all(0 < float(row["probability"]) < 1 for row in scored)


def test_the_examples_for_contributors(command, files, tmp_path):
    extended = command.parents[1] / "tests/docs/extended"
    follow("CONTRIBUTING.md", extended, files, tmp_path)
    steps = json.dumps(json.loads((tmp_path / "out/model.json").read_text()))
    assert '"centroids"' in steps
    assert len({row["score"] for row in desk.read_table(tmp_path / "scored/predictions.csv")}) > 1

    script = "prostrad extract t2.nii.gz lesion.nii.gz -r dark.yaml -o dark.csv"
    image, mask = (nibabel.load(files / f"{name}.nii.gz").get_fdata() for name in ("t2", "lesion"))
    limit = np.median(image[mask == 1])
    recipe = {"images": [{"name": "other"}], "families": [{"dark_share": {"below": limit}}]}
    (tmp_path / "dark.yaml").write_text(json.dumps({"extraction": recipe}))
    run(extended, script, tmp_path)
    share = float(desk.read_table(tmp_path / "dark.csv")[0]["dark_share"])
    assert share == np.mean(image[mask == 1] < limit)


@pytest.mark.parametrize("page", ON_REAL_DATA)
def test_a_page_on_real_data(command, data, tmp_path, page):
    """A page that runs a study must quote the AUC and the interval that it gives."""
    run(command, ON_REAL_DATA[page], tmp_path, PROSTRAD_DATA=str(data))
    for path in tmp_path.glob("*/results.json"):
        headline = json.loads(path.read_text())["results"][0]
        figures = [headline["auc"], *headline["auc_ci"]]
        quotes = ["{0:.{3}f} ({1:.{3}f}–{2:.{3}f})".format(*figures, digits) for digits in (2, 3)]
        assert any(quote in (ROOT / page).read_text("utf-8") for quote in quotes), quotes


def test_what_is_exempt_exists():
    called = {path for page in PAGES for block in blocks_of(page) for path in own_scripts(block)}
    assert [path for path in called if not os.access(ROOT / path, os.X_OK)] == []
    for page, tests in TESTED_ELSEWHERE.items():
        assert not (ROOT / page).exists() or any((ROOT / tests).glob("test_*.py")), page


def test_no_command_hides_outside_an_sh_block():
    for page in PAGES:
        if name_of(page) in (*TESTED_ELSEWHERE, "docs/reference/commands.md"):
            continue
        rest = re.sub(r"```(sh|text)\n.*?```", "", page.read_text("utf-8"), flags=re.S)
        assert not re.search(r"^(```\w*\n|    |\$ )prostrad ", rest, re.M), page
