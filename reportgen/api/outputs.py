"""Which files the options ask for: checked before the work starts, and rendered after it."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from reportgen.api.redaction import Data, without_rows
from reportgen.errors import InputError
from reportgen.results.classification import Classification
from reportgen.results.stored import Stored, decoded, encoded, models_of
from reportgen.settings import INPUT_PATHS, Settings

FORMATS = (".html", ".pdf", ".json", ".docx", ".tex", ".md")
_SINGLE_FILES = ("mistakes_file", "summary", "flat_metrics", "badge")


def check(options: Settings, inputs: Sequence[Path]) -> None:
    """Refuses now what would otherwise fail after a long run."""
    for path in map(Path, options.output.output):
        if path.suffix.lower() not in FORMATS:
            raise InputError("errors.unknown_format", file=str(path), known=FORMATS)
    named = [*options.output.output, *filter(None, (options.value(name) for name in _SINGLE_FILES))]
    check_targets([Path(name) for name in named], options, inputs)
    for folder in (Path(name) for name in (options.output.figures, options.output.tables) if name):
        _check_folder(folder, folder)
        if folder.resolve() in (Path(name).resolve() for name in named):
            raise InputError("errors.written_twice", file=str(folder))


def check_targets(paths: Iterable[Path], options: Settings, inputs: Sequence[Path]) -> None:
    others = [*(options.value(name) for name in INPUT_PATHS), options.run.card.logo]
    read = [path for path in (*inputs, *map(Path, filter(None, others))) if path.exists()]
    folders = {path.resolve() for path in inputs if path.is_dir()}
    taken: set[Path] = set()
    for path in paths:
        if path.exists() and not path.is_file():
            raise InputError("errors.not_a_file", file=str(path))
        if path.exists() and any(path.samefile(source) for source in read):
            raise InputError("errors.over_input", file=str(path))
        # It would overwrite a part of the data set, or be read as one next time.
        if path.resolve().parent in folders and not path.resolve().name.startswith(("_", ".")):
            raise InputError("errors.among_parts", file=str(path))
        if path.resolve() in taken:
            raise InputError("errors.written_twice", file=str(path))
        taken.add(path.resolve())
        _check_folder(path.resolve().parent, path)
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError("errors.unwritable", file=str(path))


def _check_folder(folder: Path, wanted: Path) -> None:
    nearest = next(place for place in (folder.absolute(), *folder.absolute().parents) if place.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError("errors.unwritable", file=str(wanted))


def rendered(result: Data, options: Settings) -> Iterator[tuple[Path, bytes]]:
    """Each format's module is imported only when it is asked for, since some take long to load."""
    from reportgen.document.build import build, with_every_chart

    document = cache(partial(build, result, options.presentation))
    for path in map(Path, options.output.output):
        match suffix := path.suffix.lower():
            case ".json":
                yield path, encoded(without_rows(result))
            case ".html":
                from reportgen.render.html import html

                yield path, html(document(), options.page).encode()
            case ".pdf":
                from reportgen.render.pdf import pdf

                yield path, pdf(document(), options.page)
            case ".docx":
                from reportgen.render.word import word

                yield path, word(document(), options.page)
            case _:
                from reportgen.render.latex import latex
                from reportgen.render.markdown import markdown

                folder = re.sub(r"[^\w-]", "-", path.stem) + "-figures"
                text, pictures = (latex if suffix == ".tex" else markdown)(document(), options.page, folder)
                yield path, text.encode()
                yield from _inside(path.parent / folder, pictures)
    if options.output.figures:
        from reportgen.render.exports import figure_files

        yield from _inside(
            Path(options.output.figures),
            figure_files(with_every_chart(document(), document(complete=True)), options.output.figure_format),
        )
    if options.output.tables:
        from reportgen.render.exports import table_files

        yield from _inside(
            Path(options.output.tables), table_files(document(complete=True), options.output.table_format)
        )
    if options.output.mistakes_file:
        from reportgen.render.mistakes import mistakes_csv

        models = models_of(result).values()
        if not any(model.mistakes for model in models) and any(map(_has_errors, models)):
            raise InputError("errors.no_mistakes_kept")
        yield Path(options.output.mistakes_file), mistakes_csv(result)
    if options.output.summary or options.output.flat_metrics or options.output.badge:
        yield from _for_ci(result, options)


def _has_errors(model: Classification) -> bool:
    return any(result.fp or result.fn for result in model.per_class.values())


def _inside(folder: Path, files: dict[str, bytes]) -> Iterator[tuple[Path, bytes]]:
    return ((folder / name, data) for name, data in files.items())


def _for_ci(result: Stored, options: Settings) -> Iterator[tuple[Path, bytes]]:
    from reportgen.render.ci import badge, flat_metrics, summary

    if options.output.summary:
        baseline = (
            decoded(Path(options.output.baseline).read_bytes(), options.output.baseline)
            if options.output.baseline
            else None
        )
        yield Path(options.output.summary), summary(result, baseline, options.presentation).encode()
    if options.output.flat_metrics:
        yield Path(options.output.flat_metrics), flat_metrics(result)
    if options.output.badge:
        yield Path(options.output.badge), badge(result, options.presentation).encode()
