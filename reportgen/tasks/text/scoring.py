"""Each row's terms of every metric."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import pairwise

import numpy as np
import polars as pl
from rapidfuzz.distance import LCSseq, Levenshtein
from sacrebleu import BLEU, CHRF

from reportgen.frozen import Frozen
from reportgen.stats.arrays import Codes, Floats
from reportgen.stats.intervals import divide
from reportgen.tasks.text import ngrams, scripts
from reportgen.tasks.text.metrics import CHARACTER_ORDERS, WORD_ORDERS, chrf

_BATCH_CHARACTERS = 100_000
Words = list[list[str]]
Tokenize = Callable[[str], list[str]]


class Pairs(Frozen):
    """Answers, and the references of each in turn. A pair is one reference with its answer."""

    answers: pl.Series
    references: pl.Series
    sizes: Codes  # how many references each answer has, at least one

    @cached_property
    def owners(self) -> Codes:
        """The answer of each reference."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def firsts(self) -> Codes:
        """The first reference of each answer."""
        return np.cumsum(self.sizes) - self.sizes

    def best(self, merits: Floats) -> Codes:
        """Returns each answer's pair with the highest merit, or the first of equals."""
        return np.lexsort((-merits, self.owners))[self.firsts]

    def highest(self, scores: Floats) -> Floats:
        """Returns each answer's highest score among its pairs."""
        return scores[self.best(scores)]


def row_statistics(
    answers: pl.Series, references: pl.Series, tokenizer: str, progress: Callable[[int, int], None]
) -> dict[str, Floats]:
    """Returns the terms by metric, with a row for each answer. `references` holds a list for each.

    Beside the metrics, `normalised_wer` ignores case and punctuation, and `closest` is the position of the
    reference with the highest chrF.
    """
    sizes = references.list.len().to_numpy().astype(np.int64)
    characters = (
        references.list.join("").str.len_chars().to_numpy() + answers.str.len_chars().to_numpy() * sizes
    )
    starts = np.unique(np.cumsum(characters) // _BATCH_CHARACTERS, return_index=True)[1].tolist()
    tokenize, batches = _bleu_tokenize(tokenizer), []
    for start, stop in pairwise([*starts, len(sizes)]):
        listed = [text for texts in references[start:stop].to_list() for text in texts]
        pairs = Pairs(answers[start:stop], pl.Series(listed), sizes[start:stop])
        batches.append(_statistics(pairs, tokenize))
        progress(stop, len(sizes))
    return {key: np.concatenate([batch[key] for batch in batches]).astype(np.float64) for key in batches[0]}


def signatures(tokenizer: str, references: pl.Series) -> dict[str, str]:
    """Returns sacreBLEU's signatures, which tell how BLEU and chrF were computed."""
    sizes = references.list.len().unique()
    scorers = {"bleu": BLEU(tokenize=tokenizer), "chrf": CHRF()}
    for scorer in scorers.values():
        scorer.num_refs = sizes[0] if len(sizes) == 1 else -1  # -1 is printed as "var"
    return {key: str(scorer.get_signature()) for key, scorer in scorers.items()}


def _bleu_tokenize(name: str) -> Tokenize:
    """Returns a function that splits a text as sacreBLEU's tokenizer of this name does."""
    tokenizer = BLEU(tokenize=name).tokenizer
    if name != "13a":
        return lambda text: tokenizer(text).split()
    # No rule of 13a looks past a space, and tokenizing each different word once is far quicker.
    tokens_of = cache(lambda word: tokenizer(word).split())
    return lambda text: [token for word in text.split(" ") for token in tokens_of(word)]


def _statistics(pairs: Pairs, tokenize: Tokenize) -> dict[str, Floats]:
    """Returns the terms by metric for one batch of answers, each against its best reference."""
    paired = pairs.answers.gather(pairs.owners)
    answers, references = paired.to_list(), pairs.references.to_list()
    is_exact = (paired == pairs.references).to_numpy()
    plain_answers = scripts.normalised_words(paired)
    plain_references = scripts.normalised_words(pairs.references)
    # Texts of nothing but punctuation match only if they are the same.
    is_alike = [
        bool(one) and one == other for one, other in zip(plain_answers, plain_references, strict=True)
    ]
    scores = {
        "exact_match": is_exact,
        "normalised_match": is_exact | is_alike,
        "token_f1": np.maximum(is_exact, _ngram_f1(plain_answers, plain_references, 1)[:, 0]),
        **_rouge(scripts.rouge_words(paired), scripts.rouge_words(pairs.references)),
    }
    edits = {
        "wer": _edits([text.split() for text in answers], [text.split() for text in references]),
        "normalised_wer": _edits(plain_answers, plain_references),
        "cer": _edits(answers, references),
    }
    character_ngrams = _chrf_terms(answers, references)
    closest = pairs.best(chrf(*character_ngrams.T))
    return {
        **{key: pairs.highest(values.astype(np.float64)) for key, values in scores.items()},
        **{key: terms[pairs.best(-_error_rates(terms))] for key, terms in edits.items()},
        "bleu": _bleu_terms(pairs, tokenize),
        "chrf": character_ngrams[closest],
        "closest": (closest - pairs.firsts).astype(np.float64),
    }


def _f_measure(shared: Codes, in_answers: Codes, in_references: Codes) -> Floats:
    return np.asarray(np.nan_to_num(divide(2 * shared, in_answers + in_references)))


def _pair_counts(tokens: ngrams.Tokens, orders: int) -> tuple[Codes, Codes, Codes]:
    """Returns each pair's shared n-grams, those of its answer, and those of its reference."""
    in_answers, in_references = np.split(ngrams.ngram_counts(tokens.lengths, orders), 2)
    return ngrams.shared_ngrams(tokens, np.arange(len(in_answers)), orders), in_answers, in_references


def _ngram_f1(answers: Words, references: Words, orders: int) -> Floats:
    """Returns each pair's F-measure of n-grams, with a column for each n up to `orders`."""
    return _f_measure(*_pair_counts(ngrams.of_words([*answers, *references]), orders))


def _rouge(answers: Words, references: Words) -> dict[str, Floats]:
    unigrams, bigrams = _ngram_f1(answers, references, 2).T
    counts = [
        (LCSseq.similarity(answer, reference), len(answer), len(reference))
        for answer, reference in zip(answers, references, strict=True)
    ]
    return {"rouge_1": unigrams, "rouge_2": bigrams, "rouge_l": _f_measure(*np.array(counts).T)}


def _edits(answers: Sequence[Sequence[str]], references: Sequence[Sequence[str]]) -> Floats:
    """Returns each pair's substitutions, deletions and insertions, and the length of its reference."""
    terms = []
    for answer, reference in zip(answers, references, strict=True):
        kinds = [edit[0] for edit in Levenshtein.editops(reference, answer).as_list()]
        terms.append((kinds.count("replace"), kinds.count("delete"), kinds.count("insert"), len(reference)))
    return np.array(terms, np.float64)


def _error_rates(edits: Floats) -> Floats:
    return np.asarray(edits[:, :3].sum(axis=1) / np.maximum(edits[:, 3], 1))


def _chrf_terms(answers: list[str], references: list[str]) -> Floats:
    """Returns each pair's shared character n-grams by order, then its answer's, then its reference's."""
    tokens = ngrams.of_characters(["".join(text.split()) for text in (*answers, *references)])
    shared, in_answers, in_references = _pair_counts(tokens, CHARACTER_ORDERS)
    # As in sacreBLEU, an answer's n-grams do not count where the reference is too short to have any.
    return np.hstack([shared, np.where(in_references > 0, in_answers, 0), in_references], dtype=np.float64)


def _bleu_terms(pairs: Pairs, tokenize: Tokenize) -> Floats:
    """Returns each answer's length, the nearest length of a reference, its matches, and its n-grams."""
    texts = [*pairs.answers.to_list(), *pairs.references.to_list()]
    tokens = ngrams.of_words([tokenize(text) for text in texts])
    lengths, reference_lengths = np.split(tokens.lengths, [len(pairs.sizes)])
    gaps = reference_lengths - lengths[pairs.owners]
    nearest = pairs.best(-np.abs(gaps + 0.25))  # the shorter of two that are equally near
    shared = ngrams.shared_ngrams(tokens, pairs.owners, WORD_ORDERS)
    terms = [lengths, reference_lengths[nearest], shared, ngrams.ngram_counts(lengths, WORD_ORDERS)]
    return np.column_stack(terms).astype(np.float64)
