"""Where each file of the site lives. No name that a user chose reaches a path as it is."""

import hashlib
import re
import unicodedata

INDEX = "index"
# Every path of a site, and so every path that its manifest may name.
PATTERN = r"\A(index|(models|runs)/[a-z0-9][a-z0-9_-]*)(\.[a-z0-9_-]+)?\.(html|json|pdf|svg)\Z"
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
_LONGEST_STEM = 40


def slug(name: str) -> str:
    """Returns a file-safe name that depends on `name` alone, so that a page keeps its address.

    Only a name that had to be changed has an underscore, followed by a hash of the whole name.
    """
    stem = _stem(name)
    if stem == name and not _WINDOWS_DEVICES.fullmatch(stem):
        return stem
    return f"{stem}_{hashlib.sha256(name.encode(errors='surrogatepass')).hexdigest()[:12]}"


def _stem(name: str) -> str:
    """Returns the name's ASCII letters and digits, in lower case with hyphens."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", letters))[:_LONGEST_STEM].rstrip("-") or "model"


def model_page(name: str) -> str:
    return f"models/{slug(name)}"


def run_page(name: str, digest: str) -> str:
    return f"runs/{_stem(name)}-{digest[:16]}"


def file_of(page: str, lang: str, first: str, extension: str = "html") -> str:
    """Returns a page's file name, which holds the language unless that is the `first`."""
    return f"{page}.{extension}" if lang == first else f"{page}.{slug(lang)}.{extension}"
