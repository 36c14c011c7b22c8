"""What a column's name says about its role."""

import re
import unicodedata
from functools import cache, lru_cache

from reportgen.frozen import Frozen
from reportgen.reading import limits
from reportgen.reading.cells import VOCABULARY

Words = tuple[str, ...]

_PHRASES: dict[str, set[Words]] = {
    kind: {tuple(entry.split()) for entry in entries}
    for kind, entries in (VOCABULARY["columns"] | VOCABULARY["rows"]).items()
}
_PHRASES["model"] |= _PHRASES["algorithm"]
_ROLES = ("score", "pred", "truth", "model", "weak")
_KNOWN_WORDS = {word for kind in (*_ROLES, "filler") for phrase in _PHRASES[kind] for word in phrase}
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[0-9]+|[^\s0-9!-/:-@\[-`{-~]+")
_LONGEST_NAME = 200
_CACHED = 2 * limits.COLUMNS  # every name of the widest table is asked about many times


class Name(Frozen):
    role: str  # one of _ROLES, or ""
    rest: Words  # what is left without the role's words and fillers: a model, a target or a class


def plain_words(text: str) -> Words:
    """Returns the words in lower case, cut at spaces, punctuation, digits and camelCase."""
    spaced = _CAMEL.sub(" ", unicodedata.normalize("NFKC", text[:_LONGEST_NAME]))
    return tuple(_WORD.findall(spaced.casefold()))


@lru_cache(maxsize=_CACHED)
def compact(text: str) -> str:
    """Returns one spelling for names that differ only in case, spacing or punctuation."""
    return "".join(plain_words(text))


@lru_cache(maxsize=_CACHED)
def words(name: str) -> Words:
    """Returns the plain words, with `ytrue` and `labelasli` as two words each."""
    return tuple(part for word in plain_words(name) for part in _unjoined(word))


def _unjoined(word: str) -> Words:
    if word not in _KNOWN_WORDS:
        for cut in range(1, min(len(word), 14)):
            if word[:cut] in _KNOWN_WORDS and word[cut:] in _KNOWN_WORDS:
                return word[:cut], word[cut:]
    return (word,)


def without(parts: Words, *kinds: str) -> Words:
    """Returns the words that are not part of any phrase of these kinds."""
    if _words_of(kinds).isdisjoint(parts):
        return parts
    covered = {
        position
        for start in range(len(parts))
        for length in (1, 2)
        if any(parts[start : start + length] in _PHRASES[kind] for kind in kinds)
        for position in range(start, start + length)
    }
    return tuple(word for position, word in enumerate(parts) if position not in covered)


@cache
def _words_of(kinds: tuple[str, ...]) -> set[str]:
    return {word for kind in kinds for phrase in _PHRASES[kind] for word in phrase}


def mentions(name: str, *kinds: str) -> bool:
    """Returns whether the name has a phrase that the vocabulary lists under one of these kinds."""
    parts = words(name)
    return not _words_of(kinds).isdisjoint(parts) and without(parts, *kinds) != parts


def consists_of(name: str, *kinds: str) -> bool:
    """Returns whether the name has words, and all are of these kinds."""
    return bool(words(name)) and not without(words(name), *kinds)


def says_only(name: str, kind: str, *beside: str) -> bool:
    """Returns whether the name has a word of that kind, and otherwise only fillers or words of `beside`."""
    return mentions(name, kind) and consists_of(name, kind, *beside, "filler")


def without_numbers(name: str) -> Words:
    """Returns the words that `Alpha 0.1` and `Alpha 0.5` share."""
    return tuple(word for word in words(name) if not word.isdigit())


def halves(name: str, word_break: re.Pattern[str]) -> list[tuple[str, str]]:
    """Returns each way to cut a name into a role's words and a label, which may be either half."""
    cuts = [(name[: cut.start()], name[cut.end() :]) for cut in word_break.finditer(name[:_LONGEST_NAME])]
    pairs = [*reversed(cuts), *((after, before) for before, after in cuts)]
    return [(role, label if "(" in label else label.removesuffix(")")) for role, label in pairs]


def opens_with(text: str, *kinds: str) -> bool:
    parts = words(text)
    return any(parts[:length] in _PHRASES[kind] for kind in kinds for length in (1, 2)) and bool(parts)


@lru_cache(maxsize=_CACHED)
def parse(name: str) -> Name:
    """Returns the role that the name suggests, and its other words."""
    parts = words(name)
    role = next((role for role in _ROLES if mentions(name, role)), "")
    if not role and is_setting(name):
        role = "model"
    return Name(role, without(parts, "score", "pred", "forecast", "truth", "filler"))


def is_setting(name: str) -> bool:
    """Returns whether the name is one such as `k=7`, which names one run of a sweep."""
    return bool(re.fullmatch(r"[^=<>]*\w ?= ?[^<>]+", name))


def is_algorithm(name: str) -> bool:
    return mentions(name, "algorithm") or is_setting(name)


def _numbers_something_else(before: str, cut: str) -> bool:
    """Returns whether a number after this cut is no class, as the 0 of `prob_fold_0` or `score_v1.0`."""
    return words(before)[-1:] in _PHRASES["serial"] or (cut == "." and before[-1:].isdigit())


@lru_cache(maxsize=_CACHED)
def class_readings(name: str) -> list[tuple[str, str]]:
    """Returns each way to read a name as (family, class): `prob_X`, `confidence(X)`, `p0`, `X_score`."""
    readings = []
    for cut in re.finditer(r"[_.:=( \[]+|(?<=[a-z])(?=[A-Z0-9+])|(?<=[A-Za-z])-", name[:_LONGEST_NAME]):
        before, after = name[: cut.start()], name[cut.end() :]
        if after[:1].isdigit() and _numbers_something_else(before, cut[0]):
            continue
        if mentions(before, "score", "pred", "class_prefix"):
            closed = "(" in before + cut[0] or "[" in before + cut[0]
            readings.append((f"{before} _", re.sub(r"[)\]]$", "", after) if closed else after))
        elif mentions(after, "score"):
            readings.append((f"_ {after}", before))
    # Orange names a model's scores "Tree (setosa)", beside its predictions in "Tree".
    if not readings and (bracketed := re.fullmatch(r"([^(]+) \((.+)\)", name)):
        readings.append((f"{bracketed[1]} _", bracketed[2]))
    return [(family, label) for family, label in readings if label]
