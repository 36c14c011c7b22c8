"""A `reportgen.toml` that is found in the current folder may be someone else's."""

import shutil
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

from tests.site.saving import contents

BRIEF = ("--profile", "brief")


@pytest.fixture
def report(cli, examples, tmp_path, monkeypatch):
    """Runs in `project`, beside a folder `private` that its settings have no business with."""
    (tmp_path / "private/en").mkdir(parents=True)
    (tmp_path / "private/en/report.toml").write_text('title = "Private"')
    (tmp_path / "private/notes.txt").write_text('h1::after { content: " private" }')
    Image.new("RGB", (4, 4)).save(tmp_path / "private/photo.png")
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    shutil.copy(examples / "rimpang.csv", "data.csv")

    def call(settings, *arguments):
        Path("reportgen.toml").write_text(settings)
        before = contents(tmp_path)
        outcome = cli("report", "data.csv", *arguments)
        assert outcome.status == 0 or contents(tmp_path) == before
        return outcome

    return call


def refused(outcome):
    return outcome.status == 2 and "--config reportgen.toml" in outcome.err


@pytest.mark.parametrize("way", ["../private", "~/private", "{}/private", "link"])
@pytest.mark.parametrize(
    "setting",
    [
        *(f"{name} = '@/notes.txt'" for name in ("css", "truth_file", "baseline")),
        *(f"{name} = '@/new.md'" for name in ("output", "summary", "badge", "flat_metrics", "mistakes_file")),
        *(f"{name} = '@'" for name in ("templates", "locales", "figures", "tables")),
        "card.logo = '@/photo.png'",
    ],
)
def test_no_path_leaves_the_folder(report, tmp_path, monkeypatch, setting, way):
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("link").symlink_to("../private")
    assert refused(report(setting.replace("@", way.format(tmp_path)), *json_unless(setting)))


def json_unless(setting):
    """JSON is quick to write, but -o would win over the setting of the same name."""
    return () if setting.startswith("output") else ("-o", "r.json")


@pytest.mark.parametrize(
    ("setting", "link", "target"),
    [
        ("templates = 'in'", "in/report.css", "notes.txt"),
        ("templates = 'in'", "in/blocks.html.j2", "notes.txt"),
        ("locales = 'in'", "in/en/report.toml", "en/report.toml"),
        ("locales = 'in'", "in/en", "en"),
        ("truth_file = 'in'", "in/1.csv", "notes.txt"),
        ("tables = 'in'", "in/per-class.csv", "new.csv"),
        ("output = 'r.md'\nprofile = 'standard'", "r-figures", "."),
        ("summary = 's.md'", ".reportgen-files.json", "new.json"),
        ("", "data.html", "new.html"),
        ("", "reportgen.toml", "en/report.toml"),
    ],
)
def test_no_link_inside_leads_out(report, tmp_path, setting, link, target):
    Path(link).parent.mkdir(parents=True, exist_ok=True)
    Path(link).symlink_to(tmp_path / "private" / target)
    assert refused(report(setting))


def test_gits_own_files_are_out_of_reach(report):
    Path(".git").mkdir()
    Path(".git/config").write_text("[core]")
    assert refused(report("css = '.git/config'"))


@pytest.mark.parametrize(
    ("setting", "name", "text"),
    [
        ("css = 'a.css'", "a.css", "h1 { background: url(../private/photo.png) }"),
        ("css = 'a.css'", "a.css", "h1 { background: url(URL/photo.png) }"),
        ("css = 'a.css'", "a.css", "h1 { background: url(link/photo.png) }"),
        ("templates = '.'", "report.html.j2", "<style>@import 'URL/notes.txt';</style>"),
        ("templates = '.'", "report.html.j2", "<link rel='attachment' href='URL/notes.txt'>"),
    ],
)
def test_a_pdf_takes_in_no_file_from_outside(report, tmp_path, setting, name, text):
    Path("link").symlink_to("../private")
    Path(name).write_text(text.replace("URL", (tmp_path / "private").as_uri()))
    assert refused(report(setting, "-o", "r.pdf", "--sections", "data"))


def test_a_pdf_takes_in_files_from_inside(report):
    Image.new("RGB", (4, 4)).save("our mark.png")
    Path("a.css").write_text('h1::after { content: url("our mark.png") }')
    assert report("css = 'a.css'", "-o", "r.pdf", "--sections", "data").status == 0
    assert len(PdfReader("r.pdf").pages[0].images) == 1


def test_a_named_file_and_typed_paths_reach_anywhere(report):
    settings = "css = '../private/notes.txt'\nsummary = '../summary.md'"
    assert report(settings, "--config", "reportgen.toml", *BRIEF).status == 0
    assert " private" in Path("data.html").read_text("utf-8") and Path("../summary.md").exists()
    assert report(settings, "--css", "../private/notes.txt", "--summary", "../s.md", *BRIEF).status == 0


@pytest.mark.parametrize(
    ("setting", "name"),
    [
        ("summary = 'notes.md'", "notes.md"),
        ("output = 'r.json'", "r.json"),
        ("tables = '.'", "per-class.csv"),
    ],
)
def test_it_replaces_only_what_reportgen_wrote(report, setting, name):
    arguments = (setting, *json_unless(setting), "--skip", "matrix")
    assert [report(*arguments).status for _ in range(2)] == [0, 0]
    Path(name).write_text("mine")
    status, _, err = report(*arguments)
    assert status == 2 and f"{name} already exists" in err


@pytest.mark.parametrize("lang", ["en", "id"])
def test_it_is_always_named_and_opens_nothing(report, monkeypatch, lang):
    opened = []
    monkeypatch.setattr("typer.launch", opened.append)
    Path("words", lang).mkdir(parents=True)
    Path("words", lang, "cli.toml").write_text('config = ""')
    status, _, err = report(f"open = true\nlocales = 'words'\nlang = '{lang}'", "-q", "-o", "r.json")
    assert (status, opened) == (0, []) and "reportgen.toml" in err


@pytest.mark.parametrize("setting", ['summary = "a\\u0000b"', "summary = 'loop'", "tables = 'loop'"])
def test_a_path_that_leads_nowhere_is_bad_input(report, setting):
    Path("loop").symlink_to("loop")
    assert report(setting, "-o", "r.json").status == 2
