"""The bytes of each output. A format's module is imported only when it is asked for, since some are slow."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from reportgen.api.redaction import anonymised, without_authorship
from reportgen.contract.registry import register_described
from reportgen.errors import InputError
from reportgen.settings import Presentation, flag
from reportgen.settings.output import OutputSettings
from reportgen.storage.saving import saved_bytes
from reportgen.storage.stored import Stored, decoded, models_of

if TYPE_CHECKING:
    from reportgen.document.model.blocks import Document

FORMATS = (".html", ".pdf", ".json", ".docx", ".tex", ".md")


class DocumentOutputs(ABC):
    """The outputs that are made from a document."""

    def __init__(self, settings: Presentation) -> None:
        self.settings = without_authorship(settings) if settings.document.anonymous else settings
        self._built: dict[bool, Document] = {}

    @abstractmethod
    def _build(self, *, complete: bool) -> "Document": ...

    def html(self) -> str:
        from reportgen.render.html import html

        return html(self._document(), self.settings.page)

    def with_every_chart(self) -> "Document":
        from reportgen.document.build import with_every_chart

        return with_every_chart(self._document(), self._document(complete=True))

    def table(self, name: str) -> dict[str, list[Any]]:
        from reportgen.render.exports import tables_of

        tables = tables_of(self._with_every_table())
        if name not in tables:
            raise InputError("errors.unknown_table", name=name, known=", ".join(tables))
        columns: dict[str, list[Any]] = {}
        for position, (head, *entries) in enumerate(tables[name], 1):
            key = str(head.value or "")
            if not key or key in columns:
                key = f"{key} {position}".strip()
            columns[key] = [entry.value for entry in entries]
        return columns

    def files(self, option: str, path: Path, settings: OutputSettings) -> dict[Path, bytes]:
        """Returns the files, by path, that one output option writes for `path`."""
        match option:
            case "output":
                return self._report(path)
            case "figures":
                from reportgen.render.exports import figure_files

                return _inside(path, figure_files(self.with_every_chart(), settings.figure_format))
            case "tables":
                from reportgen.render.exports import table_files

                return _inside(path, table_files(self._with_every_table(), settings.table_format))
            case "bibliography":
                from reportgen.render.bibliography import WRITERS

                return {path: WRITERS[path.suffix.lower()](self._document().works).encode()}
        raise InputError("combine.errors.one_result", option=flag(option))

    def _document(self, *, complete: bool = False) -> "Document":
        if complete not in self._built:
            self._built[complete] = self._build(complete=complete)
        return self._built[complete]

    def _with_every_table(self) -> "Document":
        from reportgen.document.build import with_every_table

        return with_every_table(self._document(), self._document(complete=True))

    def _report(self, path: Path) -> dict[Path, bytes]:
        """Returns the report in the format of the path's suffix, with any files that it needs beside it."""
        page = self.settings.page
        match suffix := path.suffix.lower():
            case ".json":
                raise InputError("combine.errors.no_json", file=str(path))
            case ".html":
                return {path: self.html().encode()}
            case ".pdf":
                from reportgen.render.pdf.typesetting import pdf

                return {path: pdf(self._document(), page)}
            case ".docx":
                from reportgen.render.word import word

                return {path: word(self._document(), page)}
            case _:
                from reportgen.render.bibliography import bibtex
                from reportgen.render.latex import latex
                from reportgen.render.markdown import markdown

                document, stem = self._document(), re.sub(r"[^\w-]", "-", path.stem)
                text, pictures = (latex if suffix == ".tex" else markdown)(document, page, f"{stem}-figures")
                files = {path: text.encode()} | _inside(path.parent / f"{stem}-figures", pictures)
                if suffix == ".tex" and document.lists_references:
                    # Not STEM.bib, which may be the bibliography of the user's own thesis.
                    files[path.with_name(f"{stem}-references.bib")] = bibtex(document.works).encode()
                return files


class Rendering(DocumentOutputs):
    """One result in one presentation. Everything shown passes through here, so nothing escapes redaction."""

    def __init__(self, result: Stored, settings: Presentation) -> None:
        register_described(models_of(result).values())
        from_python = settings.python or bool(result.run and result.run.time and not result.run.command)
        super().__init__(replace(settings, python=from_python))
        self.result = anonymised(result) if settings.document.anonymous else result

    def files(self, option: str, path: Path, settings: OutputSettings) -> dict[Path, bytes]:
        match option:
            case "output" if path.suffix.lower() == ".json":
                return {path: saved_bytes(self.result)}
            case "mistakes_file":
                return {path: self._mistakes()}
            case "summary" | "badge" | "flat_metrics":
                return {path: self._for_ci(option, settings.baseline)}
        return super().files(option, path, settings)

    def _build(self, *, complete: bool) -> "Document":
        from reportgen.document.build import build

        return build(self.result, self.settings, complete=complete)

    def _mistakes(self) -> bytes:
        from reportgen.render.mistakes import mistakes_csv

        models = models_of(self.result).values()
        are_kept = any(model.mistake_records() for model in models)
        if not are_kept and any(model.has_mistakes for model in models):
            raise InputError("errors.no_mistakes_kept")
        return mistakes_csv(self.result)

    def _for_ci(self, option: str, baseline: str | None) -> bytes:
        from reportgen.render.ci import badge, flat_metrics, summary

        if option == "summary":
            earlier = decoded(Path(baseline).read_bytes(), baseline) if baseline else None
            return summary(self.result, earlier, self.settings).encode()
        if option == "badge":
            return badge(self.result, self.settings).encode()
        return flat_metrics(self.result)


class CombinedRendering(DocumentOutputs):
    """Several results as one document. Each is redacted as it would be alone."""

    def __init__(self, results: Sequence[Stored], headings: Sequence[str], settings: Presentation) -> None:
        register_described(model for result in results for model in models_of(result).values())
        super().__init__(settings)
        self._parts = [Rendering(result, settings) for result in results]
        self._headings = headings

    def _build(self, *, complete: bool) -> "Document":
        from reportgen.document.combining.build import build_combined

        parts = [(part.result, part.settings) for part in self._parts]
        return build_combined(parts, self._headings, self.settings, complete=complete)


def _inside(folder: Path, files: dict[str, bytes]) -> dict[Path, bytes]:
    return {folder / name: data for name, data in files.items()}
