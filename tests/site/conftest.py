from contextlib import nullcontext

import pytest

from reportgen.render import svg

BLANK = b'<svg xmlns="http://www.w3.org/2000/svg" width="72pt" height="72pt"/>'


@pytest.fixture
def charts(monkeypatch):
    """Collects the charts in place of drawing them, which is most of a build's time."""
    asked = []

    def collected(specs, style):
        asked.extend(specs)
        return lambda: [BLANK] * len(specs)

    monkeypatch.setattr(svg, "inline_svgs", collected)
    monkeypatch.setattr("reportgen.site.workers._MOST_WORKERS", 1)
    monkeypatch.setattr("reportgen.site.build.drawing_ahead", nullcontext)
    return asked
