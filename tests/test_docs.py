"""The manual's examples run, and its links and file names lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def examples(page):
    return "\n".join(re.findall(r"^```python\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, request, monkeypatch):
    if "SERVER" in examples(page):
        server = request.getfixturevalue("server")
        monkeypatch.setenv("SERVER", server.url)
        monkeypatch.setenv("TOKEN", server.user("owner").token)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    ran = subprocess.run([sys.executable, "-c", examples(page)], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_resolve(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
    packages = "|".join(path.name for path in ROOT.iterdir() if (path / "__init__.py").exists())
    for path in re.findall(rf"`((?:{packages})/[\w/]*\.py)`", page.read_text()):
        assert (ROOT / path).exists(), path


def test_the_manual_lists_the_environment_variables_that_the_code_reads():
    packages = [path.parent for path in ROOT.glob("*/__init__.py") if path.parent.name not in ("tests", "benchmarks")]
    source = "".join(path.read_text() for package in packages for path in package.rglob("*.py"))
    read = set(re.findall(r'\b(?:text|number|parsed|getenv|environ\.get)\(\s*"([A-Z_]+)"', source))
    manual = (ROOT / "docs/deployment.md").read_text()
    assert set(re.findall(r"^\| `([A-Z_]+)` \|", manual, re.MULTILINE)) == read
    deployed = manual + (ROOT / "docker-compose.yml").read_text() + (ROOT / "Dockerfile").read_text()
    assert set(re.findall(r"BAYESKEEP_[A-Z_]+", deployed)) <= read
    assert {"BAYESKEEP_HOME", "BAYESKEEP_SECRET_KEY", "BAYESKEEP_URL", "DATABASE_URL", "REDIS_URL", "PORT"} <= read


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text()))
    assert listed == {page.name for page in ROOT.glob("docs/*.md")}
