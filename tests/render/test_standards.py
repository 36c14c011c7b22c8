"""PDF/UA, PDF/A and Office Open XML, as their validators judge them: pytest -m standards"""

import json
import subprocess
from xml.etree import ElementTree

import pytest
from PIL import Image

import reportgen
from reportgen.document.profiles import PROFILES

pytestmark = pytest.mark.standards
ARCHIVES = ("pdf/a-2b", "pdf/a-2u", "pdf/a-3b", "pdf/a-3u")


# Between them, these have every kind of block and nearly every section.
RUNS = {
    "monitoring.csv": (
        reportgen.evaluate,
        {"by": "region", "date": "date", "slices": True, "mistakes": 5, "require": "recall>=0.6"},
    ),
    "credit.csv": (reportgen.evaluate, {"truth": "default", "score": "pd", "sample": "sample"}),
    "sentimen.csv": (reportgen.evaluate, {"lang": "id", "citations": "ieee"}),
    "house-prices.csv": (reportgen.evaluate, {"truth": "price", "pred": "predicted_price", "by": "region"}),
    "three-models.csv": (reportgen.compare, {"fold": "fold", "id": "id"}),
    "skenario.csv": (reportgen.compare, {"scenario": "Algoritma,Rasio,Oversampling", "lang": "id"}),
}


@pytest.fixture(scope="module", params=RUNS)
def result(request, examples, tmp_path_factory):
    logo = tmp_path_factory.mktemp("card") / "logo.png"
    Image.new("RGBA", (60, 40), (200, 0, 0, 128)).save(logo)
    call, options = RUNS[request.param]
    card = {"logo": logo, "model": "A model", "signatures": ["Prepared by"]}
    return call(examples / request.param, card=card, **options)


def broken_rules(verapdf, files):
    report = ElementTree.fromstring(subprocess.run([verapdf, *files], capture_output=True).stdout)
    verdicts = {job.findtext("item/name"): job.find("validationReport") for job in report.iter("job")}
    assert len(verdicts) == len(files)
    for name, verdict in verdicts.items():
        # A file that claims no standard is judged as PDF/A-1, and fails.
        if verdict.get("isCompliant") != "true":
            yield name, [rule.findtext("description") for rule in verdict.iter("rule")]


def test_every_profile_is_pdf_ua_and_pdf_a(program, result, tmp_path):
    verapdf, files = program("verapdf"), []
    for index, profile in enumerate(PROFILES):
        # An audit has a contents list of its own, and only PDF/A-3 can hold its result.
        archive = "pdf/a-3u" if profile == "audit" else ARCHIVES[index % len(ARCHIVES)]
        for variant, lists in (
            ("pdf/ua-1", True),
            (archive, True),
            *[("pdf/ua-1", False)] * (profile == "audit"),
        ):
            path = tmp_path / f"{profile}-{variant[4:]}-{lists}.pdf"
            files += result.save(path, profile=profile, pdf_variant=variant, lists=lists)
    assert dict(broken_rules(verapdf, files)) == {}


@pytest.mark.parametrize("profile", PROFILES)
def test_every_profile_is_valid_in_word(program, result, tmp_path, profile):
    validator = program("ooxml-validator")
    [path] = result.save(tmp_path / "report.docx", profile=profile, lists=True, cover=True)
    verdict = json.loads(subprocess.run([validator, path], capture_output=True).stdout)
    assert verdict["errors"] == [] and verdict["ok"]
