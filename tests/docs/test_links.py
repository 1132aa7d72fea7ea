"""Links resolve, every page can be reached, and the generated pages are current."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """Each as a path and an anchor."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def test_links_and_anchors_resolve():
    broken = [
        f"{page.relative_to(ROOT)}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert not broken, "\n".join(broken)


def test_the_readme_leads_to_every_page():
    readme = ROOT / "README.md"
    assert set(PAGES) - {target for target, _ in links_of(readme)} == {readme}


def test_pages_that_the_code_names_exist():
    tops = ("bench", "cli", "include", "recipes", "scripts", "src", "tests")
    sources = [path for top in tops for path in (ROOT / top).rglob("*") if path.is_file()]
    named = {
        name.decode()
        for path in sources
        if path.suffix != ".pyc"
        for name in re.findall(rb"\bdocs/[\w/-]+\.md", path.read_bytes())
    }
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


@pytest.mark.parametrize("name", ["settings", "features"])
def test_a_reference_is_current(command, name):
    program = command.parents[1] / "tests/docs/reference"
    page = subprocess.run([program, name], capture_output=True, check=True).stdout
    assert page == (ROOT / f"docs/reference/{name}.md").read_bytes(), "run scripts/reference"
