"""Text with emphasis. Markup is read from the catalogue only, so users' text is never markup."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from reportgen.language.values import Citation, Interval, Label, Number

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

# Words that some documents leave out: those about an interval or a test, and those about using the program.
Aside = Literal["", "inference", "console"]


class Span(NamedTuple):
    text: str
    italic: bool = False
    bold: bool = False
    code: bool = False
    ref: str = ""  # the key of the table, figure or formula that this span names
    source: Number | Interval | Label | Citation | None = None  # what the text prints
    aside: Aside = ""
    whole: str = ""  # the name that the text is a shortened form of
    content: str = ""  # the kind of content that its sentence is, if only some profiles keep it


class Text(tuple[Span, ...]):
    """A run of spans. `str()` gives the plain text."""

    __slots__ = ()

    def __str__(self) -> str:
        return "".join(span.text for span in self)

    def bolded(self) -> "Text":
        return Text(span._replace(bold=True) for span in self)

    def capitalised(self) -> "Text":
        """Returns it with a capital first letter, unless its first word has its own, as chrF has."""
        first = self[0]
        if re.match(r"[a-z]+[A-Z]", first.text):
            return self
        return Text((first._replace(text=first.text[0].upper() + first.text[1:]), *self[1:]))


class Term(Text):
    """A name in its mid-sentence form, which the catalogue capitalises where it opens a sentence."""

    __slots__ = ()


def literal(text: "str | Text") -> Text:
    """Text as given, but for control characters, which no document format can hold."""
    if isinstance(text, Text):
        return text
    return Text((Span(_CONTROL.sub("\ufffd", text)),) if text else ())


def standing_for(short: str, whole: str) -> Text:
    """Returns a shortened name that remembers the whole one, which a page shows on hover and copies."""
    if short == whole:
        return literal(whole)
    return Text([Span(str(literal(short)), whole=str(literal(whole)))])


def joined(parts: Iterable[str | Text | None], separator: str = " ") -> Text:
    """The non-empty parts, one after another."""
    spans: list[Span] = []
    for part in filter(None, parts):
        if spans and separator:
            spans.append(Span(separator))
        spans += literal(part)
    return Text(spans)


def code(text: str) -> Text:
    return Text([Span(str(literal(text)), code=True)])


def cite(*works: str) -> Text:
    """Returns a citation, which follows a word without a space and is empty until the document is built."""
    return Text([Span("", source=Citation(works))] if works else [])


def cited(sentence: Text, source: Text) -> Text:
    """Returns the sentence with the citation before its closing full stop."""
    *rest, last = sentence
    if not (source and last.text.endswith(".")):
        return sentence
    return Text(
        s for s in (*rest, last._replace(text=last.text[:-1]), *source, Span(".")) if s.text or s.source
    )


def without_asides(text: Text, kind: Aside, dropped: Callable[[Sequence[Span]], bool] = bool) -> Text:
    """Without the asides of one kind that are to be `dropped`, and without the spaces that they leave."""
    if not any(span.aside == kind for span in text):
        return text
    kept: list[Span] = []
    for is_aside, group in groupby(text, lambda span: span.aside == kind):
        spans = list(group)
        if is_aside and dropped(spans):
            continue
        if spans[0].text.startswith(" ") and (not kept or kept[-1].text.endswith(" ")):
            spans[0] = spans[0]._replace(text=spans[0].text[1:])
        kept += (span for span in spans if span.text or span.source)
    if kept and kept[-1].text.endswith(" "):
        kept[-1] = kept[-1]._replace(text=kept[-1].text.rstrip())
    return Text(span for span in kept if span.text or span.source)


def sentences_of(text: Text) -> list[Text]:
    """Returns the sentences of a text. A full stop within quotation marks ends none."""
    sentences: list[list[Span]] = [[]]
    before = ""
    for span in text:
        start = 0
        for space in re.finditer(" ", span.text):
            words = before + span.text[: space.start()]
            if words.endswith(".") and words.count("“") == words.count("”"):
                sentences[-1].append(span._replace(text=span.text[start : space.start()]))
                sentences.append([])
                start = space.end()
        sentences[-1].append(span._replace(text=span.text[start:]))
        before += span.text
    return [Text(span for span in spans if span.text or span.source) for spans in sentences]


def without_sentences(text: Text, is_dropped: Callable[[Text], bool]) -> Text:
    """Returns the text without the sentences for which `is_dropped` is true."""
    return joined(sentence for sentence in sentences_of(text) if not is_dropped(sentence))


def ref(key: str) -> Text:
    """Returns a placeholder that becomes "Table 3" or "Gambar 4.1" when the document is numbered."""
    return Text((Span(key, ref=key),))
