import hashlib
import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reportgen.site import build_site, paths
from reportgen.site.folder import MANIFEST
from tests.settings import presentation
from tests.site.saving import broken_links, contents, evaluated

PUBLIC, RESULTS = Path("public"), Path("results")
pytestmark = pytest.mark.usefixtures("charts")


@pytest.fixture
def site(cli):
    for day, name in enumerate(("forest", "forest", "tree"), 1):
        evaluated(name, day).save(RESULTS / f"{day}.json")
    return lambda *options: cli("site", RESULTS, "-o", PUBLIC, *options)


def rendered(outcome):
    assert outcome.status == 0, outcome.err
    return int(re.findall(r"\d+", outcome.out)[1])


def times():
    return {file: file.stat().st_mtime_ns for file in PUBLIC.rglob("*") if file.is_file()}


def test_building_again_touches_nothing(site):
    assert rendered(site()) == 3
    before = times()
    assert rendered(site()) == 0
    assert times() == before


def test_a_site_built_in_steps_equals_one_built_at_once_from_elsewhere(site, cli, monkeypatch):
    site("--lang", "id", "--lang", "en")
    evaluated("forest", 9, test_set=1).save(RESULTS / "9.json")
    site()
    (RESULTS / "3.json").unlink()
    site()
    monkeypatch.delenv("SOURCE_DATE_EPOCH")
    moved = sorted(Path(shutil.copytree(RESULTS, "elsewhere")).iterdir(), reverse=True)
    cli("site", *moved, moved[0], "-o", "fresh")
    assert contents(PUBLIC) == contents(Path("fresh"))
    assert not list(PUBLIC.rglob("tree*"))


def test_a_new_run_leaves_other_runs_and_models_alone(site):
    site()
    before = times()
    evaluated("forest", 9).save(RESULTS / "9.json")
    assert rendered(site()) == 1
    after = times()
    changed = {file.name for file in before if after[file] != before[file]}
    assert changed == {"index.html", "forest.html", MANIFEST}


def test_options_styles_and_lost_pages_are_noticed(site):
    site()
    assert rendered(site("--digits", "1")) == 3
    for colour in ("teal", "plum"):
        Path("house.css").write_text(f"h1 {{ color: {colour} }}")
        assert rendered(site("--css", "house.css")) == 3
        assert colour in (PUBLIC / "index.html").read_text()
    next(PUBLIC.glob("runs/*.html")).unlink()
    assert rendered(site("--css", "house.css")) == 1


def test_a_changed_template_is_noticed(site):
    style = Path("mine/site/bar.css")
    style.parent.mkdir(parents=True)
    for colour in ("teal", "plum"):
        style.write_text(f".site-bar {{ color: {colour} }}")
        assert rendered(site("--templates", "mine")) == 3


def test_other_files_stay(site):
    site()
    theirs = [PUBLIC / "CNAME", PUBLIC / "runs/notes.html", PUBLIC / "models/tree.html"]
    for file in theirs:
        file.write_text("mine")
    (RESULTS / "3.json").unlink()
    assert site().status == 0
    assert [file.read_text() for file in theirs] == ["mine"] * 3


@pytest.mark.parametrize("name", ["index.html", "models/tree.html", "runs", MANIFEST])
def test_a_file_in_the_way_is_refused(site, name):
    (PUBLIC / name).parent.mkdir(parents=True)
    (PUBLIC / name).write_text("mine")
    status, _, err = site()
    assert (status, contents(PUBLIC)) == (2, {name: b"mine"})
    assert str(PUBLIC / name) in err


def test_an_edited_page_is_not_overwritten(site):
    site()
    (PUBLIC / "index.html").write_text("mine")
    assert site().status == 2
    assert (PUBLIC / "index.html").read_text() == "mine"


@pytest.mark.parametrize("name", ["../kept.json", "runs/../../kept.json", "{}/kept.json", "runs/kept.json"])
def test_the_manifest_reaches_nothing_outside(site, name):
    site()
    kept = Path("kept.json")
    kept.write_text("mine")
    (PUBLIC / "runs/kept.json").symlink_to(kept.absolute())
    manifest = json.loads((PUBLIC / MANIFEST).read_text())
    manifest[name.format(Path.cwd())] = {hashlib.sha256(b"mine").hexdigest()[:32]: ""}
    (PUBLIC / MANIFEST).write_text(json.dumps(manifest))
    assert site().status == (0 if name == "runs/kept.json" else 2)
    assert kept.read_text() == (PUBLIC / "runs/kept.json").read_text() == "mine"


def test_a_linked_subfolder_is_refused(site):
    PUBLIC.mkdir()
    (PUBLIC / "runs").symlink_to(RESULTS.absolute())
    assert site().status == 2
    assert len(contents(RESULTS)) == 3


@pytest.mark.parametrize("output", [RESULTS, RESULTS / "public", Path()])
def test_results_and_site_may_share_a_folder(site, cli, output):
    before = contents(RESULTS)
    cli("site", RESULTS, "-o", output)
    (RESULTS / "3.json").unlink()
    assert "2 results; 0 needed" in cli("site", RESULTS, "-o", output).out
    assert [(RESULTS / name).read_bytes() for name in ("1.json", "2.json")] == [
        before["1.json"],
        before["2.json"],
    ]


def test_the_published_results_can_serve_as_the_history(site, cli):
    site()
    evaluated("tree", 9).save("new.json")
    assert "4 results; 1 needed" in cli("site", PUBLIC / "runs", "new.json", "-o", PUBLIC).out


def test_a_build_stopped_at_any_step_leaves_a_working_site(site, monkeypatch):
    (RESULTS / "1.json").unlink()
    site()
    shutil.copytree(PUBLIC, "old")
    (RESULTS / "3.json").unlink()
    evaluated("net", 9).save(RESULTS / "9.json")
    options = ("--title", "Renamed", "--profile", "brief")
    site(*options)
    whole = contents(PUBLIC)

    def stopping(action, steps, last):
        def step(path, *arguments):
            if next(steps) == last:
                raise KeyboardInterrupt
            return action(path, *arguments)

        return step

    # A build ends with moves and removals: stop it at each in turn, until it gets through.
    for last in count():
        shutil.rmtree(PUBLIC)
        shutil.copytree("old", PUBLIC)
        with monkeypatch.context() as patch:
            steps = count()
            for name in ("replace", "unlink"):
                patch.setattr(Path, name, stopping(getattr(Path, name), steps, last))
            if site(*options).status == 0:
                break
        assert broken_links(PUBLIC) == []
        assert site(*options).status == 0
        assert contents(PUBLIC) == whole
    assert last > 10


def test_the_drafts_of_a_killed_build_go(site):
    site()
    whole = contents(PUBLIC)
    (PUBLIC / ".reportgen-draft-abc").mkdir()
    (PUBLIC / ".reportgen-draft-abc/0.part").write_text("half a page")
    site()
    assert contents(PUBLIC) == whole
    assert not list(PUBLIC.glob(".reportgen-draft*"))


def test_builds_into_one_folder_take_turns(site):
    def build(title, folder=PUBLIC):
        build_site([RESULTS], folder, presentation(title=title, profile="brief"))
        return folder

    titles = ["One", "Two", "Three"]
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(build, titles))
    assert contents(PUBLIC) in (contents(build(title, Path(title))) for title in titles)


def test_a_full_disk_names_the_page(site, full_disk):
    status, _, err = site()
    assert status == 2 and str(PUBLIC / "runs" / "forest-") in err and "No space" in err
    assert not PUBLIC.exists()


def edited(**fields):
    return lambda text: json.dumps(json.loads(text) | fields)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:500], "not a whole"),
        (lambda text: "", "not a whole"),
        (lambda text: '{"format": 1}', "not a whole"),
        (edited(format=99), "format 99"),
        (edited(metrics={"mcc": {"value": 0.5}}), "not a whole"),
        (edited(findings=[{"code": "accuracy_paradox", "severity": "info"}]), "not a whole"),
        (edited(classes=["x"]), "not a whole"),
        (edited(run={"model": "m", "time": "noon"}), "not a whole"),
        (edited(findings=[{"code": "unheard_of", "severity": "info"}]), "not a whole"),
    ],
)
def test_a_bad_result_is_named_and_nothing_is_written(site, damage, words):
    bad = RESULTS / "2.json"
    bad.write_text(damage(bad.read_text()))
    status, _, err = site()
    assert status == 2
    assert str(bad) in err and words in err
    assert not PUBLIC.exists()


@pytest.mark.parametrize(
    "options",
    [("--metric", "f2"), ("--metric", "brier"), ("--lang", "en", "--lang", "xx"), ("--css", "no.css")],
)
def test_bad_options_are_refused(site, options):
    status, _, err = site(*options)
    assert status == 2 and options[-1] in err


def test_other_json_in_a_folder_is_passed_over(site, cli):
    evaluated().save(flat_metrics=RESULTS / "flat" / "metrics.json")
    assert "3 results" in site().out
    assert "No saved result" in cli("site", RESULTS / "flat").err
    assert cli("site", RESULTS / "flat" / "metrics.json").status == 2


AWKWARD = [
    "Forest",
    "forest",
    "CON",
    "nul",
    "../../up",
    "a/b",
    "a-b",
    "模型",
    "模形",
    "é",
    "e",
    "x" * 300,
    ".",
]


def test_any_name_gets_a_page_of_its_own(cli):
    for index, name in enumerate(AWKWARD):
        evaluated(name).save(RESULTS / f"{index}.json")
    assert cli("site", RESULTS).status == 0
    assert len({page.name.casefold() for page in PUBLIC.glob("models/*.html")}) == len(AWKWARD)
    assert not {page.stem.lower() for page in PUBLIC.rglob("*")} & {"con", "nul"}
    assert sorted(Path().iterdir()) == [PUBLIC, RESULTS]
    assert broken_links(PUBLIC) == []


@given(st.text(), st.text())
def test_slugs_are_safe_and_distinct(one, other):
    page = paths.file_of(paths.model_page(one), "id", "en")
    assert re.match(paths.PATTERN, page) and len(page) < 80
    assert (paths.slug(one) == paths.slug(other)) == (one == other)
