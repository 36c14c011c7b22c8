import subprocess
import sys


def test_a_plain_report_of_a_classifier_does_not_load_scipy(tmp_path):
    rows = (f"{row % 3 == 0:d},{(row * 37 % 97 + 1) / 100}" for row in range(200))
    (tmp_path / "scores.csv").write_text("\n".join(["y_true,score", *rows]))
    script = "import sys, reportgen.cli.app as app; print(app.run(sys.argv[1:]), 'scipy' in sys.modules)"
    command = [sys.executable, "-c", script, "report", "scores.csv", "-o", "report.html"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert printed.split()[-2:] == ["0", "False"]
