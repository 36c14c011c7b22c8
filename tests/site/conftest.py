from contextlib import nullcontext
from pathlib import Path

import pytest

from reportgen.charts.specs import Drawing
from reportgen.render import svg
from tests.site.saving import broken_links

BLANK = Drawing('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 72 72"/>', 1, ())


@pytest.fixture
def charts(monkeypatch):
    """Collects the charts in place of drawing them."""
    asked = []

    def collected(specs, style, screen):
        asked.extend(specs)
        return lambda: [[BLANK]] * len(specs)

    monkeypatch.setattr(svg, "inline_svgs", collected)
    monkeypatch.setattr("reportgen.site.workers._MOST_WORKERS", 1)
    monkeypatch.setattr("reportgen.site.build.drawing_ahead", nullcontext)
    return asked


@pytest.fixture
def build(cli, charts):
    """Builds `public` from these results and any that are in `results` already."""

    def built(results, *options):
        for index, result in enumerate(results):
            result.save(f"results/{index}.json")
        status, _, err = cli("site", "results", *options)
        assert status == 0, err
        assert broken_links(Path("public")) == []

    return built
