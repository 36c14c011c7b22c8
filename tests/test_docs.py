import re
import runpy
import shlex
from pathlib import Path

import pytest

import reportgen

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.md")])

JOB_PAGES = ["ci", "combine", "dashboard", "requirements", "results", "thesis", "where-and-when"]


def test_the_generated_references_are_current():
    for path, text in runpy.run_path(str(ROOT / "docs/generate.py"))["files"]().items():
        assert path.read_text("utf-8") == text, "run python docs/generate.py"


def anchors(page):
    """Returns the anchors that GitHub gives the page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            assert anchor in anchors(target), f"{file}#{anchor}"


def test_the_index_leads_to_every_page():
    index = (ROOT / "docs/README.md").read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"]({page.name})" not in index] == ["README.md"]


def test_the_manual_names_only_real_options():
    def options(page):
        return set(re.findall(r"`(--[a-z-]+)[ `]", page.read_text("utf-8")))

    reference = options(ROOT / "docs/cli.md")
    users_pages = [page for page in ROOT.glob("docs/*.md") if page.stem not in ("speed", "development")]
    assert {option for page in users_pages for option in options(page)} - reference == set()


@pytest.mark.parametrize("page", JOB_PAGES)
def test_the_commands_of_a_job_run(cli, tmp_path, page):
    """Commands on files that only the reader has are passed over."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    text = (ROOT / f"docs/{page}.md").read_text("utf-8")
    blocks = [block for block in re.findall(r"```sh\n(.*?)```", text, re.S) if "examples/" in block]
    commands = re.findall(r"(?m)^reportgen (.*)", "".join(blocks))
    statuses = {command: cli(*shlex.split(command)).status for command in commands}
    assert set(statuses.values()) == {0}, statuses


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    exec(
        "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.S)), {}
    )
    assert (tmp_path / "laporan.pdf").exists() and (tmp_path / "comparison.html").exists()


def test_the_example_of_an_own_metric_runs():
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text("utf-8"), re.S)
    names = {}
    exec(code, names)
    assert names["costed"].metrics["cost"].value == (5 + 1) / 4


@pytest.mark.parametrize("page", ["tutorial.md", "tutorial.id.md"])
def test_the_commands_of_the_tutorial_run(cli, tmp_path, page):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    commands = re.findall(r"```sh\nreportgen (.*)", (ROOT / "docs" / page).read_text("utf-8"))
    # The fourth shows a requirement that fails.
    assert [cli(*shlex.split(command)).status for command in commands] == [0, 0, 0, 1, 0]


def test_the_commands_of_the_guide_run(cli, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    commands = re.findall(r"```sh\nreportgen (.*)", (ROOT / "docs/panduan-bab-iv.md").read_text("utf-8"))
    assert [cli(*shlex.split(command)).status for command in commands] == [0, 0, 0]
    assert len(list(tmp_path.glob("*.docx"))) == 3


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_commands_work_in_every_shell(page):
    """cmd knows no single quotes, and PowerShell 5.1 no &&."""
    commands = re.findall(r"(?m)(?:^|`)(reportgen \w+ [^`\n]*)", page.read_text("utf-8"))
    assert [command for command in commands if re.search(r" '|&&|\\$", command)] == []


def test_the_citation_names_this_version():
    assert f"\nversion: {reportgen.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
