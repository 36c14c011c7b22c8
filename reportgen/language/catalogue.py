"""Sentences from `locales/LANG/FILE.toml`, looked up as `FILE.table.key`.

The shared sentences are in this package's `locales`, and a task's are in a folder of that name in its own
package. Files of one name are read as one.

A sentence may hold *italic*, **bold** and `code`, and placeholders with an optional style:

    {x}        by type: text as it is, a whole number grouped, a list joined with "and"
    {x:pct}    64.29%        {x:dec}  0.643       {x:pts}  percentage points
    {x:p}      "= 0.027"     {x:raw}  ungrouped, as for a line number
    {x:count}  rows or a sum of weights           {x:qty}  a quantity in the truth's unit
    {x:word}   a small count spelled out          {x:lines}  a list, one item a line
    {x:or}     a list joined with "or"            {x:row/rows}  the word that suits the count
    {threshold}  in full, so that it parts the rows as printed

`{@cohen1960}` or `{@a,b}` cites works of `works.toml`. `[[...]]` holds words about an interval or a test,
which go when it is not printed; without them, the whole sentence around such a value goes. A sentence
with `code` or the word JSON is about using the program, and is left out of a thesis or a paper.
`<<...>>` holds sentences of advice to the author, which a paper leaves out.

Options are written as on the command line, and `language/keywords.py` says how Python callers read them. The
placeholders `{option}` and `{setting}` are for an option as it is typed, such as "--digits 3".
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from reportgen.errors import InputError, Param
from reportgen.language.keywords import as_keyword, for_python
from reportgen.language.numbers import Numbers
from reportgen.language.rich import Aside, Span, Term, Text, cite, joined, literal
from reportgen.language.values import P_VALUE, Number, Style, Unit, inferred
from reportgen.language.works import works

_PACKAGE = Path(__file__).parents[1]
LOCALES = Path(__file__).with_name("locales")
BUILT_IN_LOCALES = (LOCALES, *sorted(_PACKAGE.glob("tasks/*/locales")))
PLACEHOLDER = re.compile(r"\{(\w+)(?::([^{}]*))?\}")
CITATION = re.compile(r" ?\{@([\w,]+)\}")
_TOKEN = re.compile(r"(\{\w+(?::[^{}]*)?\}| ?\{@[\w,]+\}|\[\[|\]\]|\*\*|\*|`)")
_SENTENCE_BREAK = re.compile(r"(?<=[.?!])( )")
_ADVICE = re.compile(r" <<(.*?)>>")
_WORD_BREAK = re.compile(r"(\W+)")
_OPTION_PLACEHOLDERS = ("option", "setting")
_LONGEST_LIST = 8
_FILLED_IN_THE_BROWSER = {"site.filter.count"}
_STYLES: dict[str, Style] = {
    "pct": "percent",
    "dec": "decimal",
    "qty": "quantity",
    "pts": "points",
    "p": "p",
    "count": "count",
    "raw": "raw",
    "threshold": "threshold",
}

# What fills a placeholder. None is a value that is undefined, and is called so.
Filling = Param | Text | None


def _flattened(table: Mapping[str, Any], prefix: str) -> dict[str, str]:
    entries: dict[str, str] = {}
    for key, value in table.items():
        name = f"{prefix}.{key}"
        entries |= _flattened(value, name) if isinstance(value, dict) else {name: str(value)}
    return entries


@cache
def _entries(path: Path) -> dict[str, str]:
    if not path.is_file():
        return {}
    try:
        return _flattened(tomllib.loads(path.read_text("utf-8-sig")), path.stem)
    except ValueError as error:
        raise InputError("errors.bad_toml", file=str(path), detail=str(error)) from None


@cache
def _find(folders: tuple[Path, ...], key: str) -> tuple[str, Path] | None:
    """Returns the sentence and the first file that has it, or None."""
    files = (folder / f"{key.partition('.')[0]}.toml" for folder in folders)
    return next(((_entries(file)[key], file) for file in files if key in _entries(file)), None)


@cache
def catalogue_files() -> list[str]:
    """Returns the names of the built-in files, with which their keys begin."""
    return sorted({path.stem for root in BUILT_IN_LOCALES for path in root.glob("en/*.toml")})


def built_in_sentences(lang: str) -> dict[str, str]:
    """Returns every built-in sentence of a language, under its key."""
    files = (file for root in BUILT_IN_LOCALES for file in root.glob(f"{lang}/*.toml"))
    return {key: sentence for file in files for key, sentence in _entries(file).items()}


def _is_built_in(file: Path) -> bool:
    return file.parents[1] in BUILT_IN_LOCALES


@cache
def _terms(file: Path, wordings: tuple[str, ...]) -> dict[str, str]:
    """Returns the terms that the wordings exchange in a built-in file. A user's is left as written."""
    if not (wordings and _is_built_in(file)):
        return {}
    lists = _entries(LOCALES / file.parent.name / "wordings.toml")
    for wording in wordings:
        if preferred := lists.get(f"wordings.terms_{wording}"):
            return dict(zip(lists["wordings.terms"].split(), preferred.split(), strict=True))
    return {}


def _with_terms(words: str, terms: Mapping[str, str]) -> str:
    return "".join(terms.get(word, word) for word in _WORD_BREAK.split(words)) if terms else words


def _placeholder_error(file: Path, key: str, placeholder: str) -> Exception:
    """Returns the error for an unknown placeholder: a bug in a built-in file, bad input in a user's."""
    if _is_built_in(file):
        return KeyError(f"{placeholder} in {key}")
    return InputError(
        "common.unknown_placeholder", file=str(file), key=key.partition(".")[2], name=placeholder
    )


def _aside_kind(span: Span, from_catalogue: bool) -> Aside:
    """Returns the kind of aside that a span makes of its whole sentence, or ""."""
    if from_catalogue and (span.code or "JSON" in span.text):
        return "console"
    return "inference" if not span.aside and inferred(span.source) else ""


def _mark_asides(spans: Sequence[Span], from_catalogue: Sequence[bool]) -> Text:
    """Returns the spans, with whole sentences marked as asides where one of their spans calls for it.

    Only the catalogue's words can end a sentence: a class may be called "St. Louis".
    """
    done: list[Span] = []
    sentence: list[tuple[Span, bool]] = []

    def close() -> None:
        # A phrase is judged with the sentence that it is put into.
        whole = "".join(span.text for span, _ in sentence).endswith((".", "?", "!"))
        kinds = {_aside_kind(*pair) for pair in sentence} if whole else set()
        kind: Aside = "inference" if "inference" in kinds else ""
        if "console" in kinds:
            kind = "console"
        done.extend(span._replace(aside=kind or span.aside) for span, _ in sentence)
        sentence.clear()

    for span, is_from_catalogue in zip(spans, from_catalogue, strict=True):
        # After a bold or bracketed sentence, the full stop is in the span before.
        before = sentence[-1][0].text[-1:] if sentence and sentence[-1][1] else ""
        pieces = (
            _SENTENCE_BREAK.split(before + span.text)
            if is_from_catalogue and not span.code
            else [before + span.text]
        )
        for at, piece in enumerate([pieces[0][len(before) :], *pieces[1:]]):
            if at % 2:
                close()
                done.append(span._replace(text=piece))
            elif piece or span.source:
                sentence.append((span._replace(text=piece), is_from_catalogue))
    close()
    return Text(done)


class Catalogue:
    """One language, with one way of writing numbers. Files are read when first needed.

    With `wordings` such as "formal", it takes `KEY_formal` in place of `KEY` wherever there is one.
    A wording may also have terms of its own, in `wordings.toml`: a "paper" calls rows samples.
    With `python`, options are written as keywords and commands as functions.
    """

    def __init__(
        self,
        lang: str = "en",
        *,
        digits: int = 2,
        decimal: str | None = None,
        locales: str | None = None,
        wordings: Sequence[str] = (),
        python: bool = False,
    ) -> None:
        roots = [Path(locales), *BUILT_IN_LOCALES] if locales else BUILT_IN_LOCALES
        known = sorted({file.parent.name for root in roots for file in root.glob("*/*.toml")})
        if lang not in known:
            raise InputError("errors.unknown_language", lang=lang, known=known)
        self.lang = lang
        self._wordings = tuple(wordings)
        self._python = python
        self._folders = (*(root / lang for root in roots), *(root / "en" for root in BUILT_IN_LOCALES))
        self.numbers = Numbers((decimal or self.plain("common.decimal")) == "comma", digits)

    def __contains__(self, key: str) -> bool:
        return _find(self._folders, key) is not None

    def __call__(self, key: str, /, **params: Filling) -> Text:
        """Returns the sentence under `key`, with its markup read and its placeholders filled."""
        if (entry := _find(self._folders, key)) is None:
            raise KeyError(key)
        variants = (_find(self._folders, f"{key}_{wording}") for wording in self._wordings)
        # A user's own wording of the sentence is not passed over for ours.
        sentence, file = next((variant for variant in variants if variant and variant[1] == entry[1]), entry)
        terms = _terms(file, self._wordings)
        sentence = _ADVICE.sub("" if "paper" in self._wordings else r" \1", sentence)
        if self._python:
            sentence = for_python(sentence)
        spans: list[Span] = []
        from_catalogue: list[bool] = []  # false for a span that fills a placeholder
        italic = bold = code = False
        aside: Aside = ""
        for token in filter(None, _TOKEN.split(sentence)):
            filling: Text | None = None
            if token == "`":
                code = not code
            elif token == "**" and not code:
                bold = not bold
            elif token == "*" and not code:
                italic = not italic
            elif token in ("[[", "]]") and not code:
                aside = "inference" if token == "[[" else ""
            elif match := CITATION.fullmatch(token):
                if set(keys := match[1].split(",")) - works().keys():
                    raise _placeholder_error(file, key, token.strip())
                filling = cite(*keys)
            elif (match := PLACEHOLDER.fullmatch(token)) and key not in _FILLED_IN_THE_BROWSER:
                if match[1] not in params:
                    raise _placeholder_error(file, key, token)
                value = params[match[1]]
                if isinstance(value, Term) and (not spans or spans[-1].text.endswith((". ", "? "))):
                    value = value.capitalised()
                if self._python and match[1] in _OPTION_PLACEHOLDERS and isinstance(value, str):
                    value = as_keyword(value)
                usual = "threshold" if match[1] == "threshold" else ""
                filling = literal(self._format_placeholder(value, _with_terms(match[2] or usual, terms)))
            else:
                spans.append(
                    Span(token if code else _with_terms(token, terms), italic, bold, code, aside=aside)
                )
                from_catalogue.append(True)
            for span in filling or ():
                style = span.italic or italic, span.bold or bold, span.code or code
                spans.append(Span(span.text, *style, span.ref, span.source, span.aside or aside))
                from_catalogue.append(False)
        return (
            _mark_asides(spans, from_catalogue)
            if any(map(_aside_kind, spans, from_catalogue))
            else Text(spans)
        )

    def plain(self, key: str, /, **params: Filling) -> str:
        return str(self(key, **params))

    def error(self, error: InputError) -> str:
        return self.plain(error.code, **error.params)

    def listing(self, items: Sequence[str | Text], word: str = "and", *, whole: bool = False) -> Text:
        """Returns "A, B and C", cut short when it is long, unless `whole`."""
        shown = list(items)
        if len(shown) > _LONGEST_LIST and not whole:
            kept = _LONGEST_LIST - 2
            shown[kept:] = [self("common.list.more", count=len(shown) - kept)]
        if len(shown) < 2:
            return joined(shown)
        key = f"common.list.{word}_{'two' if len(shown) == 2 else 'many'}"
        return self(key, first=joined(shown[:-1], ", "), last=literal(shown[-1]))

    def p_value(self, p: float, test: str | None = None) -> Text:
        """Returns a p-value with its relation, such as "= 0.027", to follow "p"."""
        return Text([Span(self.numbers.p_value(p), source=Number(p, P_VALUE, test))])

    def _format_placeholder(self, value: Filling, style: str) -> str | Text:
        """Returns a placeholder's value as text, in a style such as "pct" or "row/rows"."""
        if value is None:
            return self("common.undefined")
        if isinstance(value, (str, Text)):
            return value
        if "/" in style:
            one, many = style.split("/")
            count = value if isinstance(value, int | float) else len(value)
            return one if count == 1 else many
        if isinstance(value, Sequence):
            if style == "lines":
                return "".join(f"\n  {item}" for item in value)
            return self.listing([str(item) for item in value], style or "and")
        if style == "word" and value in range(1, 10):
            return self.plain("common.small_numbers").split()[int(value) - 1]
        unit = Unit(_STYLES.get(style, "count" if value == int(value) else "general"))
        return self.p_value(value) if style == "p" else self.numbers.written(value, unit)
