"""The works that a report can cite, and the methods that come from them."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

from msgspec import Struct, convert

# Intervals by their `method`, and tests by their name. Only these are printed with `--intervals published`.
# Each is defined for the reader by `inference.defined.NAME` in the catalogue.
PUBLISHED: dict[str, tuple[str, ...]] = {
    "wilson": ("wilson1927",),
    "wilson_searched": ("wilson1927",),
    "delong_newcombe": ("delong1988", "newcombe2006"),
    "plain_delong": ("delong1988",),
    "bonett_price": ("bonett2012",),
    "paired_t": ("student1908",),
    "jeffreys": ("brown2001",),
    "mcnemar": ("mcnemar1947", "fagerland2013"),
    "delong": ("delong1988",),
    "corrected_t": ("nadeau2003",),
    "diebold_mariano": ("diebold1995",),
}
# reportgen's own constructions, which a report names as such.
OWN_METHODS = {
    "bootstrap",
    "paired_bootstrap",
    "correlated",
    "gamma",
    "gamma_ratio",
    "student",
    "delong_average",
    "wilson_positives",
    "ece_bound",
    "ks_band",
}


class Work(Struct, frozen=True):
    authors: tuple[str, ...]  # each "Family, Given"
    year: int
    title: str
    kind: Literal["article", "conference", "book"] = "article"
    venue: str = ""  # the journal or the proceedings
    volume: str = ""
    issue: str = ""
    pages: str = ""  # a range, or the number of an article
    edition: str = ""
    publisher: str = ""
    place: str = ""
    doi: str = ""
    url: str = ""


@cache
def works() -> dict[str, Work]:
    return convert(tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")), dict[str, Work])
