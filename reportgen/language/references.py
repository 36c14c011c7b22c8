"""Citations and entries of a reference list, in APA (7th edition) and IEEE style."""

import re
from collections.abc import Sequence

from reportgen.language.catalogue import Catalogue
from reportgen.language.rich import Span, Text, joined, literal
from reportgen.language.works import Work, works

_MOST_APA_AUTHORS = 20
_MOST_IEEE_AUTHORS = 6


class Apa:
    """`cited` holds the keys of the works, in the order of their first mention."""

    def __init__(self, t: Catalogue, cited: Sequence[str]) -> None:
        self._t = t
        self.order = sorted(
            cited, key=lambda key: (self._authors(works()[key]).casefold(), works()[key].year)
        )

    def citation(self, keys: Sequence[str]) -> str:
        cited = (works()[key] for key in self.order if key in keys)
        return f"({'; '.join(f'{self._known_as(work)}, {work.year}' for work in cited)})"

    def entry(self, key: str) -> Text:
        t, work = self._t, works()[key]
        edition = _edition(t, work)
        parts: list[str | Text] = [self._authors(work), f"({work.year})"]
        if work.kind == "book":
            parts.append(joined([_italic(work.title), edition and f"({edition})"]))
        elif work.kind == "conference":
            volume = work.volume and t.plain("references.volume", number=work.volume).capitalize()
            within = ", ".join(filter(None, (volume, _pages(t, work))))
            venue = t("references.within", venue=work.venue).capitalised()
            parts += [work.title, joined([venue, within and f"({within})"])]
        else:
            volume_issue = joined([_italic(work.volume), work.issue and f"({_range(work.issue)})"], "")
            pages = _range(work.pages) if "-" in work.pages else _pages(t, work).capitalize()
            parts += [work.title, joined([_italic(work.venue), volume_issue, pages], ", ")]
        link = f"https://doi.org/{work.doi}" if work.doi else work.url
        return joined([*map(_closed, filter(None, [*parts, work.publisher])), link])

    def _known_as(self, work: Work) -> str:
        first, *others = (_names(author)[0] for author in work.authors)
        return f"{first} {self._t.plain('references.et_al')}" if others[1:] else " & ".join([first, *others])

    @staticmethod
    def _authors(work: Work) -> str:
        *names, last = (", ".join(filter(None, _names(author))) for author in work.authors)
        if len(work.authors) > _MOST_APA_AUTHORS:
            return ", ".join([*names[: _MOST_APA_AUTHORS - 1], f"… {last}"])
        return ", ".join([*names, f"& {last}"]) if names else last


class Ieee:
    def __init__(self, t: Catalogue, cited: Sequence[str]) -> None:
        self._t = t
        self.order = list(cited)

    def citation(self, keys: Sequence[str]) -> str:
        return ", ".join(f"[{place}]" for place, key in enumerate(self.order, 1) if key in keys)

    def entry(self, key: str) -> Text:
        t, work = self._t, works()[key]
        if work.kind == "book":
            publisher = ": ".join(filter(None, (work.place, work.publisher)))
            opening = _closed(joined([_italic(work.title), _edition(t, work)], ", "))
            details: list[str | Text] = [publisher, str(work.year)]
        else:
            opening = literal(f"“{work.title},”")
            volume = work.volume and t("references.volume", number=work.volume)
            issue = work.issue and t("references.issue", number=_range(work.issue))
            pages = _pages(t, work) if "-" in work.pages else ""
            article = t("references.article_ieee", number=work.pages) if work.pages and not pages else ""
            details = (
                [t("references.within", venue=work.venue), volume, str(work.year), pages, article]
                if work.kind == "conference"
                else [_italic(work.venue), volume, issue, pages, str(work.year), article]
            )
        rest = _closed(joined([*details, work.doi and f"doi: {work.doi}"], ", "))
        online = t("references.online", url=work.url) if work.url else None
        return joined([self.citation([key]), joined([self._authors(work), ","], ""), opening, rest, online])

    def _authors(self, work: Work) -> Text:
        names = [" ".join(reversed(_names(author))).strip() for author in work.authors]
        if len(names) > _MOST_IEEE_AUTHORS:
            return joined([names[0], _italic(self._t.plain("references.et_al"))])
        if len(names) < 3:
            return self._t.listing(names)
        return self._t("references.authors", first=", ".join(names[:-1]), last=names[-1])


STYLES: dict[str, type[Apa | Ieee]] = {"apa": Apa, "ieee": Ieee}


def _names(author: str) -> tuple[str, str]:
    """Returns the family name and the initials."""
    family, _, given = author.partition(", ")
    return family, re.sub(r"(\w)[\w.]*", r"\1.", given)


def _italic(text: str) -> Text:
    return Text([Span(text, italic=True)])


def _range(numbers: str) -> str:
    return numbers.replace("-", "–")


def _edition(t: Catalogue, work: Work) -> str:
    ordinals = t.plain("references.ordinals").split()
    return work.edition and t.plain("references.edition", number=ordinals[int(work.edition) - 1])


def _pages(t: Catalogue, work: Work) -> str:
    key = "references.pages" if "-" in work.pages else "references.article"
    return work.pages and t.plain(key, number=_range(work.pages))


def _closed(part: str | Text) -> Text:
    return joined([part, "" if str(part).endswith((".", "?")) else "."], "")
