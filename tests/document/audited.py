"""Builds audit documents, and picks them apart."""

import numpy as np

from reportgen.document.build import build
from reportgen.document.model.blocks import Bullets, Formula, Heading, Prose, Table
from reportgen.document.model.math import linear
from reportgen.settings import Settings
from reportgen.study.evaluate import evaluate_predictions


def rng(seed=0):
    return np.random.default_rng(seed)


def audited(predictions, *, complete=False, **options):
    chosen = Settings().changed(**{"profile": "audit"} | options)
    return build(evaluate_predictions(predictions, chosen.analysis), chosen.presentation, complete=complete)


def block(document, key):
    return next(block for block in document.blocks if getattr(block, "key", None) == key)


def rows(document, key):
    return [[str(cell.text).replace("\u00a0", " ") for cell in row] for row in block(document, key).rows]


def sections(document):
    return [block.key for block in document.blocks if isinstance(block, Heading) and block.level == 1]


def lines(document):
    return [linear(line) for block in document.blocks if isinstance(block, Formula) for line in block.lines]


def words(document):
    texts = [block.text for block in document.blocks if isinstance(block, Prose)]
    texts += [item for block in document.blocks if isinstance(block, Bullets) for item in block.items]
    texts += [block.note for block in document.blocks if isinstance(block, Table)]
    return " ".join(map(str, texts)).replace("\u00a0", " ")
