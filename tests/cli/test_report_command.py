import json
import os
import re
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from reportgen.settings import OPTIONS

OPENING_OF_0_1_0 = """<!DOCTYPE html>
<html lang="en" class="standard screen">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; \
script-src 'unsafe-inline'; img-src data:; font-src data:">
"""


def command(*arguments):
    return [sys.executable, "-m", "reportgen", *map(str, arguments)]


def test_the_published_example_in_every_first_format_twice_gives_the_same_bytes(examples, tmp_path):
    names = ["laporan.html", "laporan.pdf", "hasil.json"]
    for folder, seed in (("first", "1"), ("second", "2")):
        outputs = [word for name in names for word in ("-o", tmp_path / folder / name)]
        done = subprocess.run(
            command("report", examples / "rimpang.csv", "--lang", "id", *outputs),
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"PYTHONHASHSEED": seed, "POLARS_MAX_THREADS": seed, "PYTHONUTF8": "1"},
        )
        assert done.returncode == 0 and "76,19%" in done.stdout and "Data uji sedikit" in done.stderr
    for name in names:
        assert (tmp_path / "first" / name).read_bytes() == (tmp_path / "second" / name).read_bytes()
    metrics = json.loads((tmp_path / "first/hasil.json").read_text("utf-8"))["metrics"]
    values = [round(metrics[key]["value"], 3) for key in ("accuracy", "precision_macro", "f1_macro")]
    assert values == [0.762, 0.759, 0.753]


def test_the_fraud_example_shows_the_accuracy_paradox(cli, examples):
    assert cli("report", examples / "fraud.csv", "--positive", "fraud", "-o", "r.json").status == 0
    result = json.loads(Path("r.json").read_text())
    assert result["baseline"]["metrics"]["accuracy"] == 0.995
    assert result["findings"][0]["code"] == "accuracy_paradox"


def test_the_default_output_is_named_after_the_input_and_can_be_opened(cli, examples, monkeypatch):
    opened = []
    monkeypatch.setattr("typer.launch", opened.append)
    assert cli("report", examples / "latihan.csv", "--open").status == 0
    assert opened == ["latihan.html"] and "64.29%" in Path("latihan.html").read_text("utf-8")


@pytest.mark.parametrize("profile", ["standard", "audit"])
def test_a_saved_result_renders_as_the_data_did_and_says_so(cli, examples, profile):
    data = (examples / "screening.csv", "--by", "clinic")
    cli("report", *data, "-o", "saved.json")
    cli("report", *data, "--lang", "id", "--profile", profile, "-o", "direct.html", "-o", "id.json")
    assert cli("report", "saved.json", "--lang", "id", "--profile", profile, "-o", "again.html").status == 0
    direct, again = (Path(f"{name}.html").read_text("utf-8") for name in ("direct", "again"))
    before, after = (Counter(re.split(r"[<>\s]+", page)) for page in (direct, again))
    assert not before - after and not re.search(r"\d", " ".join(after - before))
    assert "hasil tersimpan" in again and "hasil tersimpan" not in direct
    assert Path("id.json").read_bytes() == Path("saved.json").read_bytes()


def test_a_saved_result_takes_gates_but_not_options_that_need_the_data(cli, examples):
    cli("report", examples / "screening.csv", "-o", "saved.json")
    assert cli("report", "saved.json", "--require", "recall>=0.9", "-o", "gated.json").status == 1
    status, _, err = cli("report", "saved.json", "--threshold", "0.3")
    assert status == 2 and "--threshold needs the predictions" in err


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:200], "not a whole reportgen result"),
        (lambda text: re.sub(r'"format": ?\d+', '"format": 99', text), "Upgrade"),
        (lambda text: re.sub(r'"n": ?21', '"n": "many"', text), "not a whole reportgen result"),
        (lambda text: text.replace('"Jahe"', '"Temu"', 1), "not a whole reportgen result"),
    ],
)
def test_a_damaged_or_newer_result_is_named(cli, examples, change, message):
    cli("report", examples / "rimpang.csv", "-o", "saved.json")
    Path("saved.json").write_text(change(Path("saved.json").read_text()))
    status, _, err = cli("report", "saved.json")
    assert status == 2 and "saved.json" in err and message in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "a.xyz"], ".html"),
        (["-o", "old.html/a.html"], "cannot be written"),
        (["-o", "a.md", "--summary", "a.md"], "Two outputs"),
        (["--badge", "data.csv"], "is an input"),
        (["--digits", "many"], "whole number"),
        (["--threshold", "nan"], "must be a number"),
        (["--profile", "skripsi", "--lang", "id"], "Gunakan audit"),
        (["--lang", "fr"], "en or id"),
        (["--titel", "x"], "--title"),
        (["--lang", "id", "--threshold"], "belum diisi"),
        (["--lang", "id", "-z"], "tidak berlaku"),
        (["--skip", "matrik"], "matrix"),
        (["--margins", "9"], "1 to 5"),
        (["--css", "missing.css"], "missing.css"),
        (["--time", "yesterday"], "not a time"),
        (["--metric", "acuracy"], "accuracy"),
    ],
)
def test_bad_usage_names_the_cause_and_touches_nothing(cli, examples, tmp_path, arguments, message):
    before = {"old.html": b"old", "data.csv": (examples / "rimpang.csv").read_bytes()}
    for name, data in before.items():
        Path(name).write_bytes(data)
    status, _, err = cli("report", "data.csv", "-o", "old.html", *arguments)
    assert status == 2 and message in err
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_export_never_lands_on_the_input(cli, examples):
    Path("per-class.csv").write_bytes((examples / "rimpang.csv").read_bytes())
    status, _, err = cli("report", "per-class.csv", "--tables", ".")
    assert status == 2 and "is an input" in err


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_an_interruption_leaves_no_file_and_no_process(tmp_path):
    process = subprocess.Popen(
        command("report", "-", "-o", "a.html"),
        cwd=tmp_path,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    # More than a pipe holds, so the write returns only once the command is reading.
    process.stdin.write(b"y_true,y_pred\n" + b"a,b\n" * 500_000)
    os.killpg(process.pid, signal.SIGINT)
    _, err = process.communicate()
    assert (process.returncode, err, list(tmp_path.iterdir())) == (130, b"", [])
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)


def test_help_and_import_load_no_heavy_library():
    script = "import sys, reportgen.cli.app as app; app.run(['report', '--help']); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "--truth" in words and not {"numpy", "polars", "matplotlib", "jinja2", "rich"} & set(words)


def test_init_writes_every_option_and_the_command_line_wins(cli, examples):
    assert cli("init", "--lang", "id").status == 0
    text = Path("reportgen.toml").read_text("utf-8")
    assert all(re.search(rf"^(# )?{name} = |^\[{name}\]", text, re.M) for name in set(OPTIONS) - {"config"})
    assert cli("init").status == 2
    Path("reportgen.toml").write_text(text.replace("# digits = 2", "digits = 1"), "utf-8")
    assert "76,2%" in cli("report", examples / "rimpang.csv", "-o", "r.json").out
    assert (
        "76.190%"
        in cli("report", examples / "rimpang.csv", "-o", "r.json", "--lang", "en", "--digits", 3).out
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [("titel = 'x'", "“title”"), ("[card]\nlang = 'id'", "above the [card]"), ("digits = ", "TOML")],
)
def test_a_bad_settings_file_is_an_error(cli, examples, text, message):
    Path("reportgen.toml").write_text(text)
    status, _, err = cli("report", examples / "rimpang.csv")
    assert status == 2 and "reportgen.toml" in err and message in err


@pytest.mark.parametrize("saved", [False, True])
def test_anonymous_comparisons_lose_the_names_that_came_from_files(cli, examples, saved):
    rows = (examples / "rimpang.csv").read_text().splitlines(keepends=True)
    files = {"rahasia-knn.csv": rows, "rahasia-svm.csv": rows, "rahasia-nb.csv": rows[:-2]}
    for name, lines in files.items():
        Path(name).write_text("".join(lines))
    cli("compare", *files, "-o", "saved.json")
    source = ("report", "saved.json") if saved else ("compare", *files)
    assert cli(*source, "--anonymous", "--profile", "audit", "-o", "a.html", "-o", "a.json").status == 0
    assert list(json.loads(Path("a.json").read_text())["models"]) == ["A", "B", "C"]
    assert "rahasia" not in Path("a.html").read_text("utf-8") + Path("a.json").read_text("utf-8")


def test_a_forgotten_command_is_suggested(cli, examples):
    status, _, err = cli(examples / "rimpang.csv", "--lang", "id")
    assert status == 2 and "jalankan: reportgen report" in err


@pytest.mark.parametrize(
    "arguments",
    [
        ("--mistakes-file", "parts/1.csv"),
        ("-o", "parts/new.json"),
        ("--tables", "parts"),
        ("--badge", "reportgen.toml"),
    ],
)
def test_no_output_lands_among_the_parts_or_on_the_settings(cli, examples, tmp_path, arguments):
    Path("parts").mkdir()
    Path("parts/1.csv").write_bytes((examples / "rimpang.csv").read_bytes())
    Path("reportgen.toml").write_text("digits = 1")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert cli("report", "parts", *arguments).status == 2
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_the_current_folder_can_be_the_data_set_again_and_again(cli, examples):
    Path("1.csv").write_bytes((examples / "rimpang.csv").read_bytes())
    assert ["76.19%" in cli("report", ".").out for _ in range(2)] == [True, True]


def test_anonymous_results_lose_the_time_and_folds_named_after_files(cli, examples):
    header, *rows = (examples / "screening.csv").read_text().splitlines(keepends=True)
    for part in (0, 1):
        Path(f"rahasia{part}.csv").write_text("".join([header, *rows[part::2]]))
    cli("report", "rahasia0.csv", "rahasia1.csv", "--fold", "file", "--anonymous", "-o", "a.json")
    assert cli("report", "a.json", "--profile", "audit", "-o", "a.md").status == 0
    assert cli("site", "a.json").status == 0
    for text in (Path("a.json").read_text("utf-8"), Path("a.md").read_text("utf-8")):
        assert "rahasia" not in text and "2023-11" not in text and "November" not in text


def test_a_mistakes_file_needs_the_predictions(cli, examples):
    cli("report", examples / "screening.csv", "-o", "saved.json")
    status, _, err = cli("report", "saved.json", "--mistakes-file", "m.csv")
    assert status == 2 and "no list of mistakes" in err


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file name that is not text")
def test_a_file_name_that_is_not_text(cli, examples):
    name = os.fsdecode(b"caf\xe9.csv")
    Path(name).write_bytes((examples / "rimpang.csv").read_bytes())
    assert cli("report", name, "-o", "r.json", "-o", "r.html", "-q").status == 0
    assert json.loads(Path("r.json").read_text("utf-8"))["run"]["model"] == "caf\ufffd"


def test_a_closed_pipe_leaves_the_exit_status_alone(examples, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        command("report", examples / "rimpang.csv", "-o", tmp_path / "r.json"), stdout=writer, stderr=writer
    )
    os.close(writer)
    assert done.returncode == 0 and (tmp_path / "r.json").exists()


def test_the_default_output_replaces_only_a_report(cli, examples):
    arguments = ("report", examples / "latihan.csv", "--profile", "brief")
    Path("latihan.html").write_text("<!DOCTYPE html><title>My notebook</title>")
    status, _, err = cli(*arguments)
    assert status == 2 and "latihan.html" in err and "My notebook" in Path("latihan.html").read_text()
    assert [cli(*arguments, *more).status for more in (("-o", "latihan.html"), ())] == [0, 0]
    Path("latihan.html").write_text(OPENING_OF_0_1_0)
    assert cli(*arguments).status == 0 and list(Path().iterdir()) == [Path("latihan.html")]


def test_a_report_from_the_users_template_is_known_again(cli, examples):
    Path("report.html.j2").write_text("{{ document.title }}")
    arguments = ("report", examples / "latihan.csv", "--templates", ".", "--profile", "brief")
    assert [cli(*arguments).status for _ in range(2)] == [0, 0]


def test_anonymous_keeps_no_title_footer_card_or_house_style(cli, examples):
    rows = (examples / "rimpang.csv").read_text()
    Path("p.csv").write_text(f"Hasil uji Sarimin\n\n{rows}\nSumber: diolah oleh Sarimin\n")
    Path("a.css").write_text('@page { @bottom-center { content: "Sarimin" } }')
    Path("a.toml").write_text("title = 'Uji Sarimin'\ncss = 'a.css'\ncard.model = 'Dilatih oleh Sarimin'")
    options = ("--config", "a.toml", "--profile", "audit", "--summary", "a.md", "-o", "a.html")
    assert cli("report", "p.csv", *options, "-o", "saved.json").status == 0
    assert Path("saved.json").read_text().count("Sarimin") >= 1
    for source in ("p.csv", "saved.json"):
        assert cli("report", source, *options, "-o", "a.json", "--anonymous").status == 0
        assert [name for name in ("a.html", "a.json", "a.md") if b"Sarimin" in Path(name).read_bytes()] == []


def test_the_terminal_prints_no_interval_that_the_report_withholds(cli, examples):
    def intervals(*options):
        _, out, err = cli("report", examples / "rimpang.csv", "-o", "r.json", *options)
        return re.findall(r"[\d%]–\d", out + err)

    assert intervals() and not intervals("--intervals", "none")


@pytest.mark.parametrize("words", [["--all-mistakes"], ["--carry", "clinic"]])
def test_an_option_of_the_file_of_mistakes_needs_that_file(cli, examples, words):
    status, _, err = cli("report", examples / "screening.csv", *words)
    assert status == 2 and err.startswith(words[0]) and "--mistakes-file" in err


def test_compare_prints_who_leads_and_whether_that_is_more_than_chance(cli):
    truth = [0, 1] * 30
    rows = [f"{label},{label},{label if at < 40 else 1 - label}" for at, label in enumerate(truth)]
    Path("two.csv").write_text("\n".join(["y_true,pred_good,pred_poor", *rows]))
    out = cli("compare", "two.csv", "--metric", "accuracy", "-o", "a.json").out
    assert "“pred_good” leads on accuracy" in out and "p < 0.001" in out
    assert "0.001" not in cli("compare", "two.csv", "--intervals", "none", "-o", "a.json").out


def test_an_output_that_is_named_twice_is_written_once(cli, examples, tmp_path):
    path = tmp_path / "a.json"
    assert cli("report", examples / "rimpang.csv", "--output", path, "-o", path).status == 0
    assert path.exists()
