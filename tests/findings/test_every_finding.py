"""Every finding has an input that raises it, and a similar one that does not.

Each `*_pairs.py` beside this file has `PAIRS`: a finding's code, and two functions that return a result.
"""

import re
from importlib import import_module
from pathlib import Path

import pytest

from reportgen.language.catalogue import Catalogue, built_in_sentences
from reportgen.language.terms import Terms

MODULES = [
    import_module(f"tests.findings.{path.stem}") for path in sorted(Path(__file__).parent.glob("*_pairs.py"))
]
PAIRS = [pytest.param(code, *pair, id=code) for module in MODULES for code, pair in module.PAIRS.items()]


def worded_codes():
    """A finding cannot be shown without its title, so the catalogue lists them all."""
    keys = built_in_sentences("en")
    return {match[1] for key in keys if (match := re.fullmatch(r"(?:\w+\.)?findings\.(\w+)\.title", key))}


def test_every_finding_has_a_pair():
    assert {code for module in MODULES for code in module.PAIRS} == worded_codes()


@pytest.mark.parametrize(("code", "faulty", "sound"), PAIRS)
def test_a_finding_is_raised_for_its_fault_only(code, faulty, sound):
    assert code not in [finding.code for finding in sound().findings]
    result = faulty()
    raised = [finding for finding in result.findings if finding.code == code]
    assert raised
    for lang in ("en", "id"):
        assert all(Terms(Catalogue(lang)).finding(raised[0], getattr(result, "data", result)))
