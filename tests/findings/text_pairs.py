"""Inputs that raise each finding about text, and similar ones that do not."""

import random

import reportgen

WORDS = [
    "river",
    "bank",
    "school",
    "market",
    "early",
    "late",
    "stops",
    "leaves",
    "every",
    "hour",
    "near",
    "old",
]


def sentences(seed, shortest=6, longest=20):
    rng = random.Random(seed)
    return [" ".join(rng.choices(WORDS, k=rng.randint(shortest, longest))) + "." for _ in range(60)]


def scored(answers, references=None):
    return lambda: reportgen.evaluate(references or sentences(0), answers, task="text")


PAIRS = {
    "empty_answers": (scored(["", *sentences(1)[1:]]), scored(sentences(1))),
    "answers_cut_off": (scored([text[:80] for text in sentences(1)]), scored(sentences(1))),
    "case_and_punctuation": (scored([text.upper() for text in sentences(0)]), scored(sentences(1))),
    "answers_contain_reference": (
        scored([f"It is the {word}." for word in WORDS], WORDS),
        scored([f"It is the {word}side." for word in WORDS], WORDS),
    ),
    "answers_copy_reference": (scored(sentences(0)), scored(sentences(0)[:30] + sentences(1)[30:])),
}
