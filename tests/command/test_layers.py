"""The #include lines keep to the layers of docs/architecture.md."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LAYERS = [
    ["base"],
    ["kernels", "data"],
    ["num", "codec"],
    ["image", "stats"],
    ["io", "fit", "prep", "features", "learn", "report"],
    ["workflow"],
]
LEVEL = {f"src/{name}": level for level, names in enumerate(LAYERS) for name in names}
# The one folder that may see each dependency.
HOMES = {
    "pthread.h": "src/base",
    "immintrin.h": "src/kernels",
    "emmintrin.h": "src/kernels",
    "arm_neon.h": "src/kernels",
    "libdeflate.h": "src/codec",
    "dcmtk/config/osconfig.h": "src/io",
    "itkImage.h": "src/prep",
    "png.h": "src/codec",
    "yaml.h": "src/codec",
    "jansson.h": "src/codec",
    "openssl/sha.h": "src/codec",
    "zlib.h": "src/codec",
    "zip.h": "src/io",
    "expat.h": "src/io",
}


def folder_of(path):
    parts = path.relative_to(ROOT).parts
    return f"src/{parts[1]}" if parts[0] == "src" else parts[0]


def may_include(source, header):
    """Whether the file `source` may include the header written as `header`."""
    folder = folder_of(source)
    found = [
        path.resolve()
        for path in (source.parent / header, ROOT / "include" / header, ROOT / "src" / header)
        if path.is_file()
    ]
    if not found or header in HOMES:
        return HOMES.get(header, folder) == folder
    target = folder_of(found[0])
    return target in (folder, "include") or (folder in LEVEL and is_below(target, folder))


def is_below(target, folder):
    return target in LEVEL and LEVEL[target] < LEVEL[folder]


def test_every_folder_has_a_layer():
    assert {folder_of(path) for path in (ROOT / "src").iterdir()} <= set(LEVEL)


def test_includes_keep_to_the_layers():
    includes = [
        (source, header)
        for top in ("src", "cli", "include")
        for source in (ROOT / top).rglob("*")
        if source.suffix in (".c", ".cpp", ".h")
        for header in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', source.read_text(), re.M)
    ]
    assert includes
    assert [f"{path}: {header}" for path, header in includes if not may_include(path, header)] == []


@pytest.mark.parametrize(
    ("source", "header"),
    [
        ("src/base/new.c", "data/table.h"),
        ("src/learn/new.c", "io/table_file.h"),
        ("src/learn/new.c", "../io/table_file.h"),
        ("src/io/new.c", "png.h"),
        ("cli/new.c", "base/arena.h"),
        ("include/prostrad/new.h", "base/arena.h"),
    ],
)
def test_a_breach_would_be_found(source, header):
    assert not may_include(ROOT / source, header)


def test_no_study_has_its_own_code():
    authors = [path.stem[:-4] for path in (ROOT / "recipes").glob("*20[0-9][0-9].yaml")]
    assert authors
    naming = [
        source
        for top in ("src", "cli", "include")
        for source in (ROOT / top).rglob("*.[ch]*")
        if re.search("|".join(authors), source.name + source.read_text(), re.I)
    ]
    assert naming == []
