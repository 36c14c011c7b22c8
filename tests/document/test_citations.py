# ruff: noqa: E501
import re

import pytest

from reportgen.contract.registry import METRICS
from reportgen.document.build import build
from reportgen.document.model.blocks import Prose, spans_of
from reportgen.language.catalogue import CITATION, Catalogue, built_in_sentences
from reportgen.language.references import Apa, Ieee
from reportgen.language.values import Citation
from reportgen.language.works import PUBLISHED, works
from tests import shapes
from tests.settings import presentation


def document(**options):
    return build(shapes.result("three").data, presentation(**options))


def citations(built):
    return [span for span in spans_of(built.blocks) if isinstance(span.source, Citation)]


def entries(built):
    return [str(b.text) for b in built.blocks if isinstance(b, Prose) and b.role == "reference"]


def cited_by(lang):
    found = {key: CITATION.findall(text) for key, text in built_in_sentences(lang).items()}
    return {key: {work for keys in own for work in keys.split(",")} for key, own in found.items() if own}


@pytest.mark.parametrize(
    ("style", "lang", "key", "expected"),
    [
        (Apa, "en", "sokolova2009", "Sokolova, M., & Lapalme, G. (2009). A systematic analysis of performance measures for classification tasks. Information Processing & Management, 45(4), 427–437. https://doi.org/10.1016/j.ipm.2009.03.002"),
        (Apa, "en", "vanrijsbergen1979", "van Rijsbergen, C. J. (1979). Information retrieval (2nd ed.). Butterworths."),
        (Apa, "id", "brodersen2010", "Brodersen, K. H., Ong, C. S., Stephan, K. E., & Buhmann, J. M. (2010). The balanced accuracy and its posterior distribution. Dalam 2010 20th International Conference on Pattern Recognition (hlm. 3121–3124). IEEE. https://doi.org/10.1109/ICPR.2010.764"),
        (Apa, "en", "student1908", "Student. (1908). The probable error of a mean. Biometrika, 6(1), 1–25. https://doi.org/10.1093/biomet/6.1.1"),
        (Ieee, "en", "delong1988", "[1] E. R. DeLong, D. M. DeLong, and D. L. Clarke-Pearson, “Comparing the areas under two or more correlated receiver operating characteristic curves: A nonparametric approach,” Biometrics, vol. 44, no. 3, pp. 837–845, 1988, doi: 10.2307/2531595."),
        (Ieee, "en", "chicco2020", "[1] D. Chicco and G. Jurman, “The advantages of the Matthews correlation coefficient (MCC) over F1 score and accuracy in binary classification evaluation,” BMC Genomics, vol. 21, no. 1, 2020, Art. no. 6, doi: 10.1186/s12864-019-6413-7."),
        (Ieee, "id", "pedregosa2011", "[1] F. Pedregosa dkk., “Scikit-learn: Machine learning in Python,” Journal of Machine Learning Research, vol. 12, hlm. 2825–2830, 2011. [Daring]. Tersedia: https://jmlr.csail.mit.edu/papers/v12/pedregosa11a.html"),
    ],
)  # fmt: skip
def test_an_entry_follows_its_style(style, lang, key, expected):
    assert str(style(Catalogue(lang), [key]).entry(key)) == expected


def test_apa_cites_in_the_order_of_its_list_and_shortens_three_authors():
    keys = ["wilson1927", "delong1988", "hand2001"]
    assert Apa(Catalogue("id"), keys).citation(keys) == "(DeLong dkk., 1988; Hand & Till, 2001; Wilson, 1927)"


def test_the_list_holds_just_the_works_that_are_cited():
    whole, part = document(profile="thesis"), document(profile="thesis", sections="matrix")
    for built in (whole, part):
        years = {
            pair
            for span in citations(built)
            for pair in re.findall(r"[(;] ?([^,&]+?)(?: &|,| et)[^;]*?(\d{4})", span.text)
        }
        assert years == {
            (re.split("[,.]", entry)[0], re.search(r"\((\d{4})\)", entry)[1]) for entry in entries(built)
        }
        assert entries(built) == sorted(entries(built), key=str.casefold)
    assert 0 < len(entries(part)) < len(entries(whole))


def test_ieee_numbers_the_works_as_they_first_appear():
    built = document(profile="thesis", citations="ieee")
    numbers = list(dict.fromkeys(n for span in citations(built) for n in re.findall(r"\[\d+\]", span.text)))
    assert (
        numbers
        == [entry.split()[0] for entry in entries(built)]
        == [f"[{n + 1}]" for n in range(len(numbers))]
    )


def test_without_citations_no_trace_is_left():
    for built in (document(), document(profile="thesis", citations="none")):
        assert citations(built) == entries(built) == []
        assert not re.search(
            r" [.,]|\(\)", " ".join(str(b.text) for b in built.blocks if isinstance(b, Prose))
        )


def test_both_languages_cite_the_same_works_and_none_is_shipped_unused():
    assert cited_by("en") == cited_by("id")
    declared = [
        *cited_by("en").values(),
        *PUBLISHED.values(),
        *(metric.sources for metric in METRICS.values()),
    ]
    assert {work for keys in declared for work in keys} == works().keys()
