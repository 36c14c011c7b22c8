"""Plans every file of the site, and makes those that are out of date."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from reportgen.charts.fonts import package_folder
from reportgen.charts.pool import drawing_ahead
from reportgen.document.context import catalogue_for
from reportgen.errors import InputError
from reportgen.render.ci import badge
from reportgen.results.comparison import Comparison
from reportgen.settings import Presentation
from reportgen.site import paths, saved
from reportgen.site.folder import Folder, claimed
from reportgen.site.frame import Frame
from reportgen.site.front_page import front_page
from reportgen.site.model_page import model_page
from reportgen.site.run_page import run_page, run_pdf
from reportgen.site.workers import Job, performed
from reportgen.study.history import Entry, Recorded, by_model, history
from reportgen.study.standing import main_metric


class Built(NamedTuple):
    runs: int  # saved results
    rendered: int  # those whose report was made in this build


class _File(NamedTuple):
    path: str
    key: str  # changes whenever its bytes might
    job: Job


def build_site(
    paths: Sequence[Path],
    folder: Path,
    settings: Presentation,
    languages: Sequence[str] = ("en",),
    pdf: bool = False,
) -> Built:
    """`paths` are saved results, or folders of them."""
    frames = _frames(settings, languages, pdf)
    # matplotlib loads on another core while the results are read.
    with drawing_ahead(), claimed(folder) as site:
        return _built(paths, site, frames)


def _built(paths: Sequence[Path], site: Folder, frames: Sequence[Frame]) -> Built:
    settings = frames[0].settings
    inputs = saved.find(paths, site.root, site.own_files())
    results = saved.opened(inputs)
    entries = history(Recorded(one.page, one.result, one.models) for one in results)
    _check_metric(entries, settings.metric)
    setup = _key(_software(settings), frames)
    reports = [list(_run_files(result, frames, setup)) for result in results]
    files = [*(file for report in reports for file in report), *_pages(results, entries, frames, setup)]
    keys = {file.path: file.key for file in files}
    outdated = set(site.outdated(keys))
    due = {file.path: file.job for file in files if file.path in outdated}
    with closing(performed(list(due.values()))) as made:
        site.publish(keys, zip(due, made, strict=True), {path.resolve() for path in inputs})
    return Built(len(results), sum(any(file.path in due for file in report) for report in reports))


def _frames(settings: Presentation, languages: Sequence[str], pdf: bool) -> list[Frame]:
    spoken = {lang: replace(settings, document=replace(settings.document, lang=lang)) for lang in languages}
    names = {lang: catalogue_for(chosen).plain("common.language") for lang, chosen in spoken.items()}
    return [Frame(chosen, names, pdf) for chosen in spoken.values()]


def _check_metric(entries: Sequence[Entry], asked: str | None) -> None:
    key = main_metric(entries[0].evaluation, asked)
    if asked and not any(key in entry.evaluation.metrics for entry in entries):
        raise InputError("site.errors.no_metric", name=key)


def _run_files(result: saved.Saved, frames: Sequence[Frame], setup: str) -> Iterator[_File]:
    key = _key(setup, result.digest, list(result.models))
    yield _File(f"{result.page}.json", result.digest[:32], partial(bytes, result.data))
    for frame in frames:
        if frame.pdf:
            yield _File(frame.file(result.page, "pdf"), key, partial(run_pdf, frame, result))
        yield _File(frame.file(result.page), key, partial(run_page, frame, result))


def _pages(
    results: Sequence[saved.Saved], entries: Sequence[Entry], frames: Sequence[Frame], setup: str
) -> Iterator[_File]:
    for name, runs in by_model(entries).items():
        page, key = paths.model_page(name), _key(setup, name, _outline(runs))
        yield _File(f"{page}.svg", key, partial(_badge, runs[-1], frames[0].settings))
        yield from (_File(frame.file(page), key, partial(model_page, frame, runs)) for frame in frames)
    comparisons = [result for result in results if isinstance(result.result, Comparison)]
    key = _key(setup, _outline(entries), [result.page for result in comparisons])
    for frame in reversed(frames):
        yield _File(frame.file(paths.INDEX), key, partial(front_page, frame, entries, comparisons))


def _badge(entry: Entry, settings: Presentation) -> bytes:
    return badge(replace(entry.evaluation, gates=tuple(entry.gates)), settings).encode()


def _outline(entries: Iterable[Entry]) -> list[tuple[str, str, str]]:
    """A run's page is named after its content, so it stands for all of that content."""
    return [(entry.model, entry.address, entry.test_set) for entry in entries]


def _software(settings: Presentation) -> list[object]:
    """Code, words and templates by content: an install from git changes without a new version number."""
    folders = [package_folder("reportgen"), package_folder("reportgen.templates")]
    folders += [Path(folder) for folder in (settings.page.templates, settings.document.locales) if folder]
    contents = [
        (file.relative_to(folder).as_posix(), file.read_bytes())
        for folder in folders
        for file in sorted(folder.rglob("*"))
        if file.suffix in (".py", ".toml", ".j2", ".css", ".js") and file.is_file()
    ]
    versions = [metadata.version(library) for library in ("matplotlib", "weasyprint")]
    return [contents, versions, settings.page.css and Path(settings.page.css).read_bytes()]


def _key(*parts: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()[:32]
