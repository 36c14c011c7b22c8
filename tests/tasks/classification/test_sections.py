"""The sentences of the sections on a classifier."""

import re

import reportgen
from tests.document.written import chapter, labelled


def test_classes_of_one_size_have_no_majority_and_one_average():
    text = chapter(reportgen.evaluate(*labelled("abc", 20, 0)))
    assert "Karena jumlah data setiap kelas sama" in text
    assert not re.search("kelas mayoritas|relatif seimbang", text)
    assert "setiap kelas sama," not in chapter(reportgen.evaluate(*labelled("abc", [20, 20, 21], 0)))
