"""Installing with pip into a new environment, from the wheel and from source."""

import re
import sys
import zipfile

import pytest

RUN = "import prostrad, sys; prostrad.run(sys.argv[1], output=sys.argv[2])"


@pytest.fixture(scope="module")
def repository(call, checkout, tmp_path_factory):
    """The address of a repository that holds the checkout as it stands, committed or not."""
    folder = tmp_path_factory.mktemp("repository") / "prostrad.git"
    call("git", "init", "--bare", folder)
    git = ("git", "-C", checkout, "--git-dir", folder, "--work-tree", checkout)
    call(*git, "add", "--all")
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    call(*git, *author, "commit", "--no-gpg-sign", "--message", "As it stands")
    return f"git+{folder.as_uri()}"


@pytest.fixture(scope="module", params=["wheel", "repository"])
def programs(request, call, tmp_path_factory):
    """The bin folder of a new environment that has prostrad and only what that asks for."""
    folder = tmp_path_factory.mktemp(f"from_{request.param}")
    call(sys.executable, "-m", "venv", folder / "my venv")
    # With the build folder where the checkout has its own, ccache knows the sources again.
    cached = {"TMPDIR": folder, "CCACHE_BASEDIR": folder, "SKBUILD_BUILD_DIR": "build"}
    source = request.getfixturevalue(request.param)
    call(folder / "my venv/bin/pip", "install", "--no-compile", source, **cached)
    return folder / "my venv/bin"


@pytest.mark.parametrize("way", ["command", "module", "python"])
def test_the_main_job_gives_the_same_bytes(call, programs, demo, check_study, tmp_path, way):
    cohort = demo / "cohort/cohort.csv"
    words = {
        "command": [programs / "prostrad", "run", cohort, "-o"],
        "module": [programs / "python", "-m", "prostrad", "run", cohort, "-o"],
        "python": [programs / "python", "-c", RUN, cohort],
    }
    call(*words[way], tmp_path)
    check_study(tmp_path)


def test_the_command_starts_no_python_even_through_a_link(call, prostrad, programs, tmp_path):
    (tmp_path / "linked").symlink_to(programs / "prostrad")
    assert call(tmp_path / "linked", "--version", PYTHONVERBOSE=1) == prostrad("--version").stdout
    assert "is not a command" in call(tmp_path / "linked", "two words", status=2)


def test_python_chooses_among_several_copies(call, prostrad, programs):
    other = programs.parent / "lib/python3.99/site-packages/prostrad/bin/prostrad"
    other.parent.mkdir(parents=True)
    other.symlink_to("/bin/false")
    try:
        assert call(programs / "prostrad", "--version") == prostrad("--version").stdout
    finally:
        other.unlink()


def test_the_workflow_and_the_man_page_come_too(checkout, programs):
    share = programs.parent / "share"
    for name in ("Snakefile", "config.yaml", "profiles/slurm/config.yaml"):
        installed = share / "prostrad/workflow" / name
        assert installed.read_bytes() == (checkout / "workflow" / name).read_bytes()
    assert (share / "man/man1/prostrad.1").is_file()


def test_pip_knows_the_version(call, prostrad, programs):
    script = "import importlib.metadata as m; print('prostrad', m.version('prostrad'))"
    assert call(programs / "python", "-c", script) == prostrad("--version").stdout


def test_the_wheel_holds_types_and_licences(wheel):
    assert "-abi3-manylinux" in wheel.name
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert "prostrad/py.typed" in names
    licences = " ".join(name for name in names if ".dist-info/licenses/" in name)
    for owner in ("LICENSE", "dcmtk", "insighttoolkit", "qhull", "libssl", "Apache-2.0"):
        assert owner in licences


def test_without_the_libraries_pip_says_what_to_install(call, checkout, repository, tmp_path):
    pip = (sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path)
    said = call(*pip, repository, status=1, PKG_CONFIG_LIBDIR=tmp_path, PKG_CONFIG_PATH="")
    advice = said[said.index("apt-get install") :].split()
    needs = (checkout / "scripts/common.sh").read_text()
    packages = set(re.findall(r'^  "build +\S+ +\S+ +(\S+)', needs, re.MULTILINE))
    assert packages - set(advice) == {"cmake", "ninja-build"}  # pip fetches these two.
