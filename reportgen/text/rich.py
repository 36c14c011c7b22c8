"""Text with emphasis. Markup is read from the catalogue only, so users' text is never markup."""

from collections.abc import Iterable
from typing import NamedTuple


class Span(NamedTuple):
    text: str
    italic: bool = False
    bold: bool = False
    code: bool = False
    ref: str = ""  # the key of the table, figure or formula that this span names


class Text(tuple[Span, ...]):
    """A run of spans. `str()` gives the plain text."""

    __slots__ = ()

    def __str__(self) -> str:
        return "".join(span.text for span in self)

    def bolded(self) -> "Text":
        return Text(span._replace(bold=True) for span in self)

    def lowered(self) -> "Text":
        """For a name in mid-sentence. Abbreviations such as AUC and F1 keep their capitals."""
        first = self[0]
        if not first.text[1:2].islower():
            return self
        return Text((first._replace(text=first.text[0].lower() + first.text[1:]), *self[1:]))


def literal(text: "str | Text") -> Text:
    """Text exactly as given."""
    return text if isinstance(text, Text) else Text((Span(text),) if text else ())


def joined(parts: Iterable[str | Text], separator: str = " ") -> Text:
    """The non-empty parts, one after another."""
    spans: list[Span] = []
    for part in filter(None, parts):
        if spans and separator:
            spans.append(Span(separator))
        spans += literal(part)
    return Text(spans)


def ref(key: str) -> Text:
    """Stands for "Table 3" or "Gambar 4.1" until the document is numbered."""
    return Text((Span(key, ref=key),))
