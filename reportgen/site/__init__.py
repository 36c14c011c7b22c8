"""A static dashboard of models and runs, built from saved results."""

from reportgen.site.build import Built, build_site

__all__ = ["Built", "build_site"]
