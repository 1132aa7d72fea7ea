"""What `cmake --install` gives, after the tree has been moved."""

import re
import shlex

import pytest


@pytest.fixture(scope="module")
def prefix(call, command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    call("cmake", "--install", command.parents[1], "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def library(prefix):
    (path,) = prefix.rglob("libprostrad.so")
    return path


@pytest.fixture(scope="module")
def options(prostrad):
    """The long options of each command, as its help lists them."""
    names = re.findall(r"^  (\w+) ", prostrad("--help").stdout, re.MULTILINE)
    assert "run" in names
    pattern = re.compile(r"^  .{4}(--\S+)", re.MULTILINE)
    return {name: sorted(pattern.findall(prostrad(name, "--help").stdout)) for name in names}


@pytest.fixture
def check_example(call, prostrad, demo, tmp_path):
    def check(program, **variables):
        inputs = [demo / f"cohort/phantom001/{name}.nii.gz" for name in ("t2w", "lesion_mask")]
        prostrad("extract", *inputs, "-r", "ibsi", "-o", tmp_path / "expected.csv")
        call(program, *inputs, tmp_path / "found.csv", **variables)
        assert (tmp_path / "found.csv").read_bytes() == (tmp_path / "expected.csv").read_bytes()
        assert "absent.nii" in call(
            program, "absent.nii", inputs[1], "x.csv", status=1, **variables
        )

    return check


def test_the_command_does_the_main_job(call, prefix, demo, check_study, tmp_path):
    call(prefix / "bin/prostrad", "run", demo / "cohort/cohort.csv", "-o", tmp_path)
    check_study(tmp_path)


def test_the_example_builds_through_pkg_config(call, checkout, library, check_example, tmp_path):
    folder = library.parent
    flags = call(
        "pkg-config", "--cflags", "--libs", "prostrad", PKG_CONFIG_PATH=folder / "pkgconfig"
    )
    call("cc", checkout / "examples/c/lesions.c", *shlex.split(flags), "-o", tmp_path / "lesions")
    check_example(tmp_path / "lesions", LD_LIBRARY_PATH=folder)


def test_the_example_builds_through_find_package(call, checkout, prefix, check_example, tmp_path):
    call(
        "cmake", "-GNinja", "-S", checkout / "examples/c", "-B", tmp_path, CMAKE_PREFIX_PATH=prefix
    )
    call("cmake", "--build", tmp_path)
    check_example(tmp_path / "lesions")


def test_the_library_is_versioned(call, prostrad, library):
    major, minor, _ = prostrad("--version").stdout.split()[1].split(".")
    assert f"soname: [libprostrad.so.{major}.{minor}]" in call("readelf", "-d", library, LC_ALL="C")


def test_the_library_exports_just_what_the_headers_declare(call, prefix, library):
    headers = "".join(path.read_text() for path in prefix.glob("include/prostrad/*.h"))
    declared = re.findall(r"^PRAD_API [^(]*\b(\w+)\(", headers, re.MULTILINE)
    exported = call("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
    assert "prad_run" in exported
    assert sorted(exported) == sorted(declared)


@pytest.mark.parametrize(("compiler", "language"), [("cc", "c"), ("c++", "c++")])
def test_each_header_stands_alone(call, prefix, compiler, language):
    headers = prefix.glob("include/prostrad/*.h")
    flags = ("-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "-I", prefix / "include")
    assert call(compiler, *flags, "-x", language, *headers) == ""


def test_the_man_page_renders_with_every_option(call, prefix, options):
    page = prefix / "share/man/man1/prostrad.1"
    assert call("groff", "-man", "-ww", "-z", page) == ""
    sections = re.split(r"\n   prostrad (?=\w)", call("groff", "-man", "-Tascii", "-P-cbou", page))
    pattern = re.compile(r"^ {7}(?:-\w, )?(--\S+)", re.MULTILINE)
    assert {text.split()[0]: sorted(pattern.findall(text)) for text in sections[1:]} == options


def complete_in_bash(call, prefix, *words):
    script = """source "$0"; COMP_WORDS=(prostrad "$@") COMP_CWORD=$#
                _prostrad prostrad "${!#}"; echo "${COMPREPLY[@]}" """
    path = prefix / "share/bash-completion/completions/prostrad"
    return call("bash", "-c", script, path, *words).split()


def complete_in_fish(call, prefix, *words):
    script = "source $argv[1]; complete --do-complete $argv[2]"
    path = prefix / "share/fish/vendor_completions.d/prostrad.fish"
    lines = call("fish", "--no-config", "-c", script, path, " ".join(["prostrad", *words]))
    return [line.split("\t")[0] for line in lines.splitlines()]


def complete_in_zsh(call, prefix, *words):
    """Its completion system runs only at a terminal, so this lists what it would be handed."""
    script = """compadd() { print -l -- ${(M)@:#$words[-1]*} }
                _arguments() { compadd ${${@#\\*}%%\\[*} }
                words=(prostrad $@) CURRENT=$(($# + 1)); source $0"""
    path = prefix / "share/zsh/site-functions/_prostrad"
    return call("zsh", "-fc", script, path, *words).split()


@pytest.mark.parametrize("complete", [complete_in_bash, complete_in_fish, complete_in_zsh])
def test_a_shell_completes_commands_and_their_options(call, prefix, options, complete):
    assert sorted(complete(call, prefix, "re")) == ["recipes", "repeatability"]
    assert {name: sorted(complete(call, prefix, name, "--")) for name in options} == options
