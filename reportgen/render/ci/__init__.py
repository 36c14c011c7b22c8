"""What a CI job publishes beside the report: a Markdown summary, flat metrics and a badge."""

from reportgen.render.ci.flat import flat_metrics
from reportgen.render.ci.job_summary import summary
from reportgen.render.ci.shield import badge

__all__ = ["badge", "flat_metrics", "summary"]
