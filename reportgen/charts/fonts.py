"""The bundled typeface, so that a report looks the same on any machine."""

from importlib.util import find_spec
from pathlib import Path

SANS = "Source Sans Pro"


def package_folder(name: str) -> Path:
    """Returns where a package is installed, without the cost of importing it."""
    spec = find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).parent


def sans_file(face: str) -> Path:
    return package_folder("font_source_sans_pro") / "files" / f"SourceSansPro-{face}.ttf"


def serif_file(face: str) -> Path:
    """Returns a file of STIX, a Times-like typeface that comes with matplotlib."""
    return package_folder("matplotlib") / "mpl-data" / "fonts" / "ttf" / f"STIXGeneral{face}.ttf"
