"""A computer without Pango."""

import http.server
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from pypdf import PdfReader

from reportgen.render.pdf import browser


@pytest.fixture(autouse=True)
def without_pango(monkeypatch):
    class Failing:
        def find_spec(self, name, *_):
            if name == "weasyprint":
                raise OSError("cannot load library 'libpango-1.0-0'")

    monkeypatch.delitem(sys.modules, "weasyprint", raising=False)
    monkeypatch.setattr(sys, "meta_path", [Failing(), *sys.meta_path])
    monkeypatch.delenv("REPORTGEN_BROWSER", raising=False)
    browser._warn_once.cache_clear()


@pytest.fixture
def chromium(program):
    program("chromium", "chromium-browser", "google-chrome")


def test_a_browser_prints_an_audit_that_verifies_and_says_so(cli, examples, chromium, caplog):
    data, options = examples / "rimpang.csv", ("--profile", "audit", "--lang", "id", "--author", "Sari")
    assert cli("report", data, *options, "--paper", "letter", "-o", "a.pdf").status == 0
    assert "dicetak secara luring dengan" in caplog.text
    reader = PdfReader("a.pdf")
    assert [round(float(side)) for side in reader.pages[0].mediabox[2:]] == [612, 792]
    assert "76,19%" in reader.pages[0].extract_text() and reader.outline
    assert f"2 / {len(reader.pages)}" in reader.pages[1].extract_text()
    assert b"SourceSansPro" in Path("a.pdf").read_bytes()
    assert reader.metadata.author == "Sari" and reader.metadata.creation_date.year == 2023
    assert b"Mozilla" not in Path("a.pdf").read_bytes()
    assert cli("verify", "a.pdf", data).status == 0


def test_a_template_reaches_neither_a_server_nor_a_file(cli, examples, chromium, tmp_path):
    asked = []

    class Recorder(http.server.BaseHTTPRequestHandler):
        def handle(self):
            asked.append(self.client_address)

    with http.server.HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url, other = f"http://127.0.0.1:{server.server_port}/", tmp_path / "other.txt"
        other.write_text("private")
        Path("house").mkdir()
        Path("house/report.html.j2").write_text(
            f'<meta HTTP-EQUIV="refresh" content="0; url={other.as_uri()}"><p>about http-equiv</p>'
            f'<link rel="preconnect" href="{url}"><img src="{url}"><iframe src="{other.as_uri()}"></iframe>'
            "<script>document.write('scripted')</script>"
        )
        status = cli("report", examples / "rimpang.csv", "--templates", "house", "-o", "a.pdf").status
        server.shutdown()
    text = PdfReader("a.pdf").pages[0].extract_text()
    assert status == 0 and not asked
    assert "about http-equiv" in text and "private" not in text and "scripted" not in text


@pytest.mark.parametrize("variant", ["pdf/a-2b", "pdf/ua-1"])
def test_a_standard_is_refused(cli, examples, variant):
    status, _, err = cli("report", examples / "rimpang.csv", "--pdf-variant", variant, "-o", "a.pdf")
    assert status == 2 and f"{variant} needs the Pango library" in err and not Path("a.pdf").exists()


@pytest.mark.parametrize(
    ("system", "advice"),
    [
        ("Darwin", "DYLD_FALLBACK_LIBRARY_PATH"),
        ("Windows", "mingw-w64-ucrt-x86_64-pango"),
        ("Linux", "pango"),
    ],
)
def test_with_no_browser_it_says_what_to_install(cli, examples, monkeypatch, tmp_path, system, advice):
    monkeypatch.setattr(browser, "installed_browsers", list)
    monkeypatch.setattr("platform.system", lambda: system)
    status, _, err = cli("report", examples / "rimpang.csv", "-o", "a.html", "-o", "a.pdf")
    assert status == 2 and advice in err and "none was found" in err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs users' numbers")
@pytest.mark.parametrize("user", [0, 1000])
def test_only_root_goes_without_the_sandbox_and_a_failure_is_told(cli, examples, monkeypatch, user):
    commands = []
    monkeypatch.setenv("REPORTGEN_BROWSER", "my-browser")
    monkeypatch.setattr("os.geteuid", lambda: user)
    monkeypatch.setattr(subprocess, "run", lambda command, **_: commands.append(command))
    status, _, err = cli("report", examples / "rimpang.csv", "--sections", "data", "-o", "a.pdf")
    assert status == 2 and "my-browser could not print" in err
    assert ("--no-sandbox" in commands[-1]) == (user == 0)


def test_edge_is_found_where_windows_puts_it(monkeypatch, tmp_path):
    edge = tmp_path / "Microsoft/Edge/Application/msedge.exe"
    edge.parent.mkdir(parents=True)
    edge.touch()
    monkeypatch.setenv("PROGRAMFILES(X86)", str(tmp_path))
    assert browser.installed_browsers()[0] == str(edge)
