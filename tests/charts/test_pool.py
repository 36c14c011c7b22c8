import sys
from pathlib import Path

from reportgen.cli.preloading import loading_ahead
from reportgen.worker import Worker


def test_a_killed_chart_worker_gets_a_clear_error_and_leaves_no_file(cli, examples, monkeypatch):
    start = Worker.start

    def start_when_killed(worker, job):
        worker.stop()
        return start(worker, job)

    # A process that has drawn before starts no worker.
    monkeypatch.delitem(sys.modules, "matplotlib.backends.backend_svg", raising=False)
    monkeypatch.setattr(Worker, "start", start_when_killed)
    arguments = ["report", str(examples / "rimpang.csv"), "-o", "r.html"]
    with loading_ahead(arguments):
        outcome = cli(*arguments)
    assert outcome.status == 2 and "stopped before it had finished" in outcome.err
    assert not Path("r.html").exists()
