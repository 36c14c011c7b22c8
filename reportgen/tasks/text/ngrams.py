"""How many n-grams answers share with their references, counted for many texts at once."""

from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reportgen.stats.arrays import Codes


class Tokens(NamedTuple):
    """Texts end to end, with a number for each word or character."""

    codes: Codes
    lengths: Codes  # of each text


def of_words(texts: Sequence[Sequence[str]]) -> Tokens:
    """Returns the texts with a number for each different word."""
    words = list(chain.from_iterable(texts))
    numbers = dict(zip(dict.fromkeys(words), count()))
    return Tokens(np.fromiter(map(numbers.get, words), np.int64, len(words)), _lengths(texts))


def of_characters(texts: Sequence[str]) -> Tokens:
    """Returns the texts with each character's code point."""
    codes = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32)
    return Tokens(codes.astype(np.int64), _lengths(texts))


def _lengths(texts: Sequence[Sequence[str]]) -> Codes:
    return np.fromiter(map(len, texts), np.int64, len(texts))


def ngram_counts(lengths: Codes, orders: int) -> Codes:
    """Returns how many n-grams each text has: a row for each text, and a column for each n from 1."""
    return np.asarray(np.maximum(lengths[:, None] - np.arange(orders), 0))


def shared_ngrams(tokens: Tokens, owners: Codes, orders: int) -> Codes:
    """Returns each answer's n-grams that a reference has too, laid out as by `ngram_counts`.

    `tokens` holds the answers and then the references, and `owners` the answer of each reference. A repeated
    n-gram counts at most as often as any one reference has it.
    """
    answers = len(tokens.lengths) - len(owners)
    owner_of_text = np.concatenate([np.arange(answers), owners])
    texts = np.repeat(np.arange(len(tokens.lengths)), tokens.lengths)
    starts, ends = np.arange(len(texts)), np.cumsum(tokens.lengths)
    alphabet = tokens.codes.max(initial=0) + 1
    ngrams = owner_of_text[texts]  # numbered so that no two answers share a number
    shared = np.zeros((answers, orders), np.int64)
    for order in range(orders):
        fits = starts + order < ends[texts]
        texts, starts = texts[fits], starts[fits]
        distinct, ngrams = np.unique(
            ngrams[fits] * alphabet + tokens.codes[starts + order], return_inverse=True
        )
        matches = _clipped_counts(ngrams, len(distinct), texts, texts < answers)
        owner_of_ngram = np.empty(len(distinct), np.int64)
        owner_of_ngram[ngrams] = owner_of_text[texts]
        shared[:, order] = np.bincount(owner_of_ngram, matches, answers)
        # Only a shared n-gram can begin a longer one that is shared.
        is_shared = matches[ngrams] > 0
        texts, starts, ngrams = texts[is_shared], starts[is_shared], ngrams[is_shared]
    return shared


def _clipped_counts(ngrams: Codes, size: int, texts: Codes, is_answer: NDArray[np.bool_]) -> Codes:
    """Returns each n-gram's count in its answer, or its highest count in one reference if that is lower."""
    in_references = np.zeros(size, np.int64)
    pairs, counts = np.unique((texts * size + ngrams)[~is_answer], return_counts=True)
    np.maximum.at(in_references, pairs % size, counts)
    return np.minimum(np.bincount(ngrams[is_answer], minlength=size), in_references)
