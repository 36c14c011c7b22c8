"""Small synthetic results, and the words and tables of what is written about them."""

import numpy as np

from reportgen.document.build import build
from reportgen.document.model.blocks import Table, spans_of
from reportgen.language.rich import Text
from tests.settings import presentation


def words(built):
    return str(Text(spans_of(built.blocks)))


def chapter(result, **options):
    return words(build(result.data, presentation(**{"profile": "thesis", "lang": "id"} | options)))


def tables(result, **options):
    built = build(result.data, presentation(**options))
    return [block.key for block in built.blocks if isinstance(block, Table)]


def answers(error_rate, seed, size=120):
    """Returns synthetic references, and answers with that share of the words replaced."""
    references = [
        [f"w{word}" for word in row] for row in np.random.default_rng(0).integers(500, size=(size, 12))
    ]
    random = np.random.default_rng(seed)
    given = [["x" if random.random() < error_rate else word for word in row] for row in references]
    return [" ".join(row) for row in references], [" ".join(row) for row in given]


def labelled(classes, sizes, seed):
    random = np.random.default_rng(seed)
    truth = np.repeat(list(classes), sizes)
    return truth, np.where(random.random(len(truth)) < 0.8, truth, random.choice(list(classes), len(truth)))
